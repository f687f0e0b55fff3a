//! A sentence as nested lists, whichever syntax it was written in.

use std::borrow::Cow;

use super::clause::fold_case;
use crate::rules::Span;

/// What the parser puts first in `MOVE :: CONDITIONS ==> EFFECTS`. The conditions may be missing.
pub(super) const OPERATION: &str = "::";
/// The same for conditions that have no head.
pub(super) const HEADLESS: &str = ":-";
/// The same for `LOW..HIGH`.
pub(super) const RANGE: &str = "..";

/// A name in lower case, with its number of arguments.
pub(super) type Signature = (String, usize);

#[derive(Clone)]
pub(super) struct Tree<'a> {
    pub node: Node<'a>,
    pub span: Span,
}

/// Names are as the sheet spells them.
#[derive(Clone)]
pub(super) enum Node<'a> {
    Name(Cow<'a, str>),
    Variable(Cow<'a, str>),
    List(Vec<Tree<'a>>),
}

/// What a tree is as a condition.
pub(super) enum Shape<'t, 'a> {
    Not(&'t Tree<'a>),
    All(&'t [Tree<'a>]),
    Any(&'t [Tree<'a>]),
    /// `distinct` is one too.
    Atom(Cow<'t, str>, &'t [Tree<'a>]),
    Malformed,
}

impl<'a> Tree<'a> {
    pub(super) fn word(name: impl Into<Cow<'a, str>>, span: &Span) -> Self {
        Self { node: Node::Name(name.into()), span: span.clone() }
    }

    pub(super) fn variable(name: impl Into<Cow<'a, str>>, span: &Span) -> Self {
        Self { node: Node::Variable(name.into()), span: span.clone() }
    }

    /// A list that starts with an [operator](Self::is_operator).
    pub(super) fn list(name: impl Into<Cow<'a, str>>, args: impl IntoIterator<Item = Self>, span: &Span) -> Self {
        Self { node: Node::List(std::iter::once(Self::word(name, span)).chain(args).collect()), span: span.clone() }
    }

    /// A relation or a function with its arguments, if it has any.
    pub(super) fn apply(name: &str, args: impl IntoIterator<Item = Self>, span: &Span) -> Self {
        let list = Self::list(name.to_owned(), args, span);
        if list.args().is_empty() { Self::word(name.to_owned(), span) } else { list }
    }

    pub(super) fn rule(head: Self, body: impl IntoIterator<Item = Self>, span: &Span) -> Self {
        Self::list("<=", std::iter::once(head).chain(body), span)
    }

    pub(super) fn negated(self) -> Self {
        let span = self.span.clone();
        Self::list("not", [self], &span)
    }

    /// Its spelling, if it is a single name.
    pub(super) fn name(&self) -> Option<&str> {
        if let Node::Name(name) = &self.node { Some(name) } else { None }
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Node::List(items) = &self.node { items } else { &[] }
    }

    pub(super) fn items_mut(&mut self) -> &mut [Self] {
        if let Node::List(items) = &mut self.node { items } else { &mut [] }
    }

    pub(super) fn args(&self) -> &[Self] {
        self.items().get(1..).unwrap_or_default()
    }

    pub(super) fn args_mut(&mut self) -> &mut [Self] {
        self.items_mut().get_mut(1..).unwrap_or_default()
    }

    /// A name in lower case with its arguments. `(terminal)` is `terminal`.
    pub(super) fn as_call(&self) -> Option<(Cow<'_, str>, &[Self])> {
        Some((fold_case(self.items().first().unwrap_or(self).name()?), self.args()))
    }

    pub(super) fn signature(&self) -> Option<Signature> {
        self.as_call().map(|(name, args)| (name.into_owned(), args.len()))
    }

    pub(super) fn calls(&self, name: &str, arity: usize) -> bool {
        self.args().len() == arity && self.as_call().is_some_and(|(it, _)| it == name)
    }

    /// Whether it is a list that starts with `name` as part of the syntax, which no name in a sheet can imitate.
    ///
    /// Such a name has the span of the whole list.
    pub(super) fn is_operator(&self, name: &str) -> bool {
        self.items().first().is_some_and(|first| first.span == self.span && first.name() == Some(name))
    }

    /// Gives a relation or a function another name.
    pub(super) fn rename(&mut self, name: &str) {
        let node = Node::Name(name.to_owned().into());
        match self.items_mut().first_mut() {
            Some(first) => first.node = node,
            None => self.node = node,
        }
    }

    /// What tells a variable from the others. Infix variables keep their case, as in Prolog, and each `_` is a new one.
    pub(super) fn variable_key(&self) -> Option<Cow<'a, str>> {
        let Node::Variable(spelling) = &self.node else { return None };
        Some(match spelling {
            _ if spelling == "_" => Cow::Owned(format!("_ {}", self.span.start)),
            Cow::Borrowed(spelling) if spelling.starts_with('?') => fold_case(spelling),
            _ => spelling.clone(),
        })
    }

    /// Itself and everything inside it, from left to right.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|tree| pending.extend(tree.items().iter().rev())))
    }

    /// Each use of a variable, with its key.
    pub(super) fn variables(&self) -> impl Iterator<Item = (Cow<'a, str>, &Self)> {
        self.parts().filter_map(|part| Some((part.variable_key()?, part)))
    }

    pub(super) fn shape(&self) -> Shape<'_, 'a> {
        match self.as_call() {
            Some((name, [negated])) if name == "not" => Shape::Not(negated),
            Some((name, parts)) if name == "or" => Shape::Any(parts),
            Some((_, parts)) if self.is_operator("and") => Shape::All(parts),
            Some((name, args)) => Shape::Atom(name, args),
            None => Shape::Malformed,
        }
    }

    /// The head and the body of a rule or a fact.
    pub(super) fn split_rule(&self) -> Option<(&Self, &[Self])> {
        match self.items().first().and_then(Self::name) {
            Some("<=") => self.args().split_first(),
            Some("=>") => self.args().split_last(),
            _ => Some((self, &[])),
        }
    }

    pub(super) fn split_rule_mut(&mut self) -> Option<(&mut Self, &mut [Self])> {
        match self.items().first().and_then(Self::name) {
            Some("<=") => self.args_mut().split_first_mut(),
            Some("=>") => self.args_mut().split_last_mut(),
            _ => Some((self, &mut [])),
        }
    }

    pub(super) fn head(&self) -> Option<&Self> {
        self.split_rule().map(|(head, _)| head)
    }

    pub(super) fn body(&self) -> &[Self] {
        self.split_rule().map_or(&[], |(_, body)| body)
    }
}

/// The conditions that must all hold, with every `and` among them opened.
pub(super) fn conjuncts<'t, 'a>(conditions: &'t [Tree<'a>]) -> Vec<&'t Tree<'a>> {
    let open = |condition: &'t Tree<'a>| match condition.shape() {
        Shape::All(parts) => conjuncts(parts),
        _ => vec![condition],
    };
    conditions.iter().flat_map(open).collect()
}
