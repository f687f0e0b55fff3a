//! A variable that occurs only under one `not` means "there is none", as in Prolog.
//!
//! ```text
//! (<= full (not (true (cell ?x blank))))      (<= full (not some_1))
//!                                             (<= some_1 (true (cell ?x blank)))
//! ```

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::diagnostics::render::Diagnostic;
use crate::front::limits;
use crate::front::tree::{Node, Shape, Tree, conjuncts};
use crate::support::FxIndexMap;

type Keys<'a> = FxHashSet<Cow<'a, str>>;

pub(super) fn name_what_is_absent<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    // The new rules are appended, and get their turn.
    let (mut index, mut copied) = (0, 0);
    while let Some(sentence) = sentences.get_mut(index) {
        index += 1;
        if !sentence.body().iter().flat_map(Tree::parts).any(|part| part.calls("not", 1)) {
            continue;
        }
        let uses = count_uses([&*sentence]);
        let Some((head, body)) = sentence.split_rule_mut() else { continue };
        // Such a sentence is refused, and may be large enough to keep this busy.
        if uses.len() > limits::VARIABLES || conjuncts(body).len() > limits::CONDITIONS {
            continue;
        }
        let mut in_the_open = Keys::from_iter(head.variables().map(|(key, _)| key));
        body.iter().for_each(|condition| gather_outside_not(condition, &mut in_the_open));
        let binders = conjuncts(body).into_iter().filter(|it| !has_not(it)).map(|it| (bound(it, true), it));
        let binders = binders.filter(|(keys, _)| !keys.is_empty()).map(|(keys, it)| (keys, it.clone())).collect();
        let mut rule = Rule { uses, in_the_open, binders, helpers: Vec::new(), copied: &mut copied, context };
        body.iter_mut().for_each(|condition| rule.visit(condition, true));
        if *rule.copied > limits::EXPANSION {
            let message = format!("expanding `not` copies more terms than the limit of {}", limits::EXPANSION);
            return context.report.add(Diagnostic::error(message).at(sentence.span.clone(), "in this rule"));
        }
        sentences.append(&mut rule.helpers);
    }
}

fn has_not(condition: &Tree<'_>) -> bool {
    condition.parts().any(|part| part.calls("not", 1))
}

fn count_uses<'t, 'a: 't>(trees: impl IntoIterator<Item = &'t Tree<'a>>) -> FxHashMap<Cow<'a, str>, usize> {
    let mut uses = FxHashMap::default();
    trees.into_iter().flat_map(Tree::variables).for_each(|(key, _)| *uses.entry(key).or_default() += 1);
    uses
}

fn gather_outside_not<'a>(condition: &Tree<'a>, keys: &mut Keys<'a>) {
    match condition.shape() {
        Shape::Not(_) => {}
        Shape::All(parts) | Shape::Any(parts) => parts.iter().for_each(|part| gather_outside_not(part, keys)),
        _ => keys.extend(condition.variables().map(|(key, _)| key)),
    }
}

/// The variables that `condition` gives a value, whichever way it holds, or fails if it is not `positive`.
fn bound<'a>(condition: &Tree<'a>, positive: bool) -> Keys<'a> {
    let (parts, needs_all) = match condition.shape() {
        Shape::Not(negated) => return bound(negated, !positive),
        Shape::All(parts) => (parts, positive),
        Shape::Any(parts) => (parts, !positive),
        Shape::Atom(name, _) if positive && name != "distinct" => {
            return condition.variables().map(|it| it.0).collect();
        }
        _ => return Keys::default(),
    };
    let each = parts.iter().map(|part| bound(part, positive));
    if needs_all { each.flatten().collect() } else { each.reduce(|a, b| &a & &b).unwrap_or_default() }
}

struct Rule<'c, 'a, 'r> {
    uses: FxHashMap<Cow<'a, str>, usize>,
    /// The variables that occur outside every `not`.
    in_the_open: Keys<'a>,
    /// The conditions that give variables their values, each after those variables.
    binders: Vec<(Keys<'a>, Tree<'a>)>,
    helpers: Vec<Tree<'a>>,
    /// The terms that were copied from binders to helpers, over the whole sheet.
    copied: &'c mut usize,
    context: &'c mut Context<'a, 'r>,
}

impl<'a> Rule<'_, 'a, '_> {
    fn visit(&mut self, condition: &mut Tree<'a>, positive: bool) {
        let is_not = matches!(condition.shape(), Shape::Not(_));
        if *self.copied > limits::EXPANSION
            || !(positive || is_not) && self.name(condition)
            || matches!(condition.shape(), Shape::Atom(..) | Shape::Malformed)
        {
            return;
        }
        condition.args_mut().iter_mut().for_each(|part| self.visit(part, positive != is_not));
    }

    /// Gives a negated condition a relation of its own, if it has variables of its own.
    fn name(&mut self, condition: &mut Tree<'a>) -> bool {
        let (inside, binds) = (count_uses([&*condition]), bound(condition, true));
        // In Epilog, two negations do not share a variable that nothing else mentions.
        let is_own = |key: &Cow<'a, str>| {
            inside.get(key) == self.uses.get(key) || self.context.is_stanford && !self.in_the_open.contains(key)
        };
        let (own, shared): (FxIndexMap<_, _>, FxIndexMap<_, _>) =
            condition.variables().map(|(key, tree)| (key, tree.clone())).partition(|(key, _)| is_own(key));
        // Two negations make a positive condition, which standard GDL reads in another way.
        let is_bound_outwards = bound(condition, false);
        if !own.keys().any(|key| binds.contains(key) && !is_bound_outwards.contains(key)) {
            return false;
        }
        self.warn(own.values());

        let span = condition.span.clone();
        let mut lacking: Keys<'a> = shared.keys().filter(|&key| !binds.contains(key)).cloned().collect();
        let useful = self.binders.iter().filter(|(keys, _)| keys.iter().filter(|&key| lacking.remove(key)).count() > 0);
        let mut body: Vec<_> = useful.map(|(_, binder)| binder.clone()).collect();
        *self.copied += body.iter().flat_map(Tree::parts).count();
        let head = Tree::apply(&self.context.new_relation("some_"), shared.into_values(), &span);
        body.push(std::mem::replace(condition, head.clone()));
        self.helpers.push(Tree::rule(head, body, &span));
        true
    }

    /// Epilog and clingo's `_` mean this by definition.
    fn warn<'t>(&mut self, mut own: impl Iterator<Item = &'t Tree<'a>>)
    where
        'a: 't,
    {
        let is_doubtful = |name: &str| !(self.context.is_stanford || name == "_" || self.context.made.contains(name));
        if let Some(Tree { node: Node::Variable(name), span }) =
            own.find(|tree| matches!(&tree.node, Node::Variable(name) if is_doubtful(name)))
        {
            let warning = Diagnostic::warning(format!("`{name}` occurs only under this `not`"))
                .at(span.clone(), "taken to mean that there is no such value")
                .help("standard GDL says so with a rule for the opposite, which this rule then negates");
            self.context.report.add(warning);
        }
    }
}
