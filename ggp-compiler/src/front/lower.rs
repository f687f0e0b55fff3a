//! Trees to clauses: says which list is a rule, a condition or a term.

use std::borrow::Cow;

use super::clause::{Program, RESERVED, fold_case};
use super::expand::{Condition, Expander, Sentence};
use super::limits;
use super::parse::{Node, Tree};
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, GoalValue, Literal, RelationId, Span, Symbol, Term, Variable};
use crate::support::FxIndexMap;

pub(super) type Lowered<T> = Result<T, Box<Diagnostic>>;

/// Reports and skips each malformed sentence.
pub(super) fn lower<'a>(text: &'a str, trees: Vec<Tree<'a>>, report: &mut Report) -> Program<'a> {
    let defines_and = defines_and(&trees);
    let mut lowerer = Lowerer { program: Program::new(text), variables: FxIndexMap::default(), defines_and };
    let mut expander = Expander::default();
    for tree in trees {
        let sentence = lowerer.sentence(&tree);
        if let Err(fault) = sentence.and_then(|sentence| expander.expand(sentence, &mut lowerer.program)) {
            report.add(fault.within(tree.span));
        }
    }
    let mut program = lowerer.program;
    program.mentions.sort_by_key(|(_, span)| span.start);
    program.drop_repeats();
    program
}

/// The head and the body of a rule or a fact.
pub(super) fn split_rule<'t, 'a>(tree: &'t Tree<'a>) -> (Option<&'t Tree<'a>>, &'t [Tree<'a>]) {
    let split = match &tree.node {
        Node::List(items) => match &items[..] {
            [Tree { node: Node::Name("<="), .. }, rest @ ..] => rest.split_first(),
            [Tree { node: Node::Name("=>"), .. }, rest @ ..] => rest.split_last(),
            _ => Some((tree, &[][..])),
        },
        _ => Some((tree, &[][..])),
    };
    split.map_or((None, &[]), |(head, body)| (Some(head), body))
}

/// A name in lower case with its arguments. `(terminal)` is `terminal`.
pub(super) fn call<'t, 'a>(tree: &'t Tree<'a>) -> Lowered<(Cow<'a, str>, &'t [Tree<'a>])> {
    let (first, args) = match &tree.node {
        Node::List(items) => {
            items.split_first().ok_or_else(|| fault("empty brackets", tree, "a name must come first"))?
        }
        _ => (tree, &[][..]),
    };
    match first.node {
        Node::Name(name) => Ok((fold_case(name), args)),
        Node::Variable(name) => {
            let fault = fault(
                format!("the variable `{name}` stands where a name must"),
                first,
                "only an argument can be a variable",
            );
            let help = "in infix syntax a capital starts a variable, and there are no operators: write `distinct(X,Y)`";
            Err(if name.starts_with('?') { fault } else { Box::new(fault.help(help)) })
        }
        Node::List(_) => Err(fault("a list must start with a name", first, "this has one pair of brackets too many")),
    }
}

pub(super) fn defines_and(sentences: &[Tree<'_>]) -> bool {
    sentences.iter().filter_map(|tree| call(split_rule(tree).0?).ok()).any(|(name, _)| name == "and")
}

/// The parser gives an operator that it made up the span of the whole list.
pub(super) fn is_infix_operator(tree: &Tree<'_>) -> bool {
    matches!(&tree.node, Node::List(items) if items[0].span == tree.span)
}

/// What tells a variable from the others. Infix variables keep their case, as in Prolog, and each `_` is a new one.
pub(super) fn variable_key<'a>(spelling: &'a str, span: &Span) -> Cow<'a, str> {
    match spelling {
        "_" => Cow::Owned(format!("_ {}", span.start)),
        _ if spelling.starts_with('?') => fold_case(spelling),
        _ => Cow::Borrowed(spelling),
    }
}

fn fault(message: impl Into<String>, tree: &Tree<'_>, label: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).at(tree.span.clone(), label))
}

fn wrong_arity(name: &str, arity: usize, example: &str, tree: &Tree<'_>, found: usize) -> Box<Diagnostic> {
    let wanted = ["no arguments", "one argument", "two arguments"][arity];
    Box::new(
        fault(format!("`{name}` takes {wanted}"), tree, format!("this has {found}")).help(format!("as in `{example}`")),
    )
}

struct Lowerer<'a> {
    program: Program<'a>,
    /// The current sentence's variables, by their spelling.
    variables: FxIndexMap<Cow<'a, str>, Symbol>,
    /// `and` is not in the GDL standard, so a sheet may have a relation of that name.
    defines_and: bool,
}

impl<'a> Lowerer<'a> {
    fn sentence(&mut self, tree: &Tree<'a>) -> Lowered<Sentence> {
        self.variables.clear();
        let (Some(head_tree), conditions) = split_rule(tree) else {
            return Err(fault("this rule has no head", tree, "it concludes nothing"));
        };
        let head = self.head(head_tree)?;
        let mut body = Vec::new();
        for condition in conditions {
            self.condition(condition, true, &mut body)?;
        }
        let variables = self.variables.values().copied().collect();
        Ok(Sentence { head, head_span: head_tree.span.clone(), body, variables, span: tree.span.clone() })
    }

    fn head(&mut self, tree: &Tree<'a>) -> Lowered<Atom> {
        let (name, args) = call(tree)?;
        let help = match &*name {
            "true" => "`init` says what is true at the start, and `next` what is true after a move",
            "does" => "the players choose their moves: `legal` says what they may do",
            "not" => "whatever no rule concludes is false already",
            "or" | "distinct" | "<=" | "=>" => "a head is one relation with its arguments",
            _ => {
                let head = self.atom(tree, &name, args)?;
                return if head.relation == RelationId::GOAL { check_score(&args[1]).map(|()| head) } else { Ok(head) };
            }
        };
        Err(Box::new(fault(format!("no rule or fact may conclude `{name}`"), tree, "concluded here").help(help)))
    }

    /// Adds to a conjunction, with each `not` pushed down to an atom.
    fn condition(&mut self, tree: &Tree<'a>, positive: bool, body: &mut Vec<Condition>) -> Lowered<()> {
        let (name, args) = call(tree)?;
        let is_any = match (&*name, args) {
            ("not", [negated]) => return self.condition(negated, !positive, body),
            ("or", _) => positive,
            ("and", _) if !self.defines_and || is_infix_operator(tree) => !positive,
            _ => return self.literal(tree, positive).map(|it| body.push(Condition::Literal(it, tree.span.clone()))),
        };
        if !is_any || args.len() == 1 {
            return args.iter().try_for_each(|part| self.condition(part, positive, body));
        }
        let mut branches = Vec::new();
        for part in args {
            let mut branch = Vec::new();
            self.condition(part, positive, &mut branch)?;
            match &mut branch[..] {
                [Condition::Any(nested, _)] => branches.append(nested),
                _ => branches.push(branch),
            }
        }
        body.push(Condition::Any(branches, tree.span.clone()));
        Ok(())
    }

    fn literal(&mut self, tree: &Tree<'a>, positive: bool) -> Lowered<Literal> {
        let (name, args) = call(tree)?;
        match (&*name, args) {
            ("distinct", [left, right]) if positive => Ok(Literal::Distinct(self.term(left)?, self.term(right)?)),
            ("distinct", [left, right]) => Ok(Literal::Same(self.term(left)?, self.term(right)?)),
            ("distinct", _) => Err(wrong_arity("distinct", 2, "(distinct ?x ?y)", tree, args.len())),
            ("not", _) => Err(wrong_arity("not", 1, "(not (true (turn ?p)))", tree, args.len())),
            ("<=" | "=>", _) => Err(Box::new(
                fault("a rule stands inside another", tree, "a condition belongs here")
                    .help("a `)` may be missing before it"),
            )),
            _ => self.atom(tree, &name, args).map(if positive { Literal::Holds } else { Literal::Not }),
        }
    }

    fn atom(&mut self, tree: &Tree<'a>, name: &str, args: &[Tree<'a>]) -> Lowered<Atom> {
        if let Some(&(_, arity, example)) = RESERVED.iter().find(|it| it.0 == name && it.1 != args.len()) {
            return Err(wrong_arity(name, arity, example, tree, args.len()));
        }
        let name = self.program.symbol(name);
        Ok(Atom { relation: self.program.relation(name, args.len()), args: self.terms(args)? })
    }

    fn terms(&mut self, trees: &[Tree<'a>]) -> Lowered<Vec<Term>> {
        let mut terms = Vec::with_capacity(trees.len());
        for tree in trees {
            terms.push(self.term(tree)?);
        }
        Ok(terms)
    }

    fn term(&mut self, tree: &Tree<'a>) -> Lowered<Term> {
        if let Node::Variable(spelling) = tree.node {
            return self.variable(spelling, &tree.span).map(Term::Variable);
        }
        let (name, args) = call(tree)?;
        let name = self.program.symbol(&name);
        if !args.is_empty() {
            return Ok(Term::Compound(name, self.terms(args)?));
        }
        *self.program.bracketed.entry(name).or_insert(true) &= matches!(tree.node, Node::List(_));
        Ok(Term::Constant(name))
    }

    fn variable(&mut self, spelling: &'a str, span: &Span) -> Lowered<Variable> {
        let key = variable_key(spelling, span);
        let index = match self.variables.get_index_of(&key) {
            Some(index) => index,
            None if self.variables.len() == limits::VARIABLES => {
                let message = format!("this rule has more variables than the limit of {}", limits::VARIABLES);
                return Err(Box::new(Diagnostic::error(message).at(span.clone(), "one too many")));
            }
            None => {
                let stem = format!("?{}", spelling.strip_prefix('?').unwrap_or(spelling));
                let mut name = self.program.symbol(&stem);
                let mut suffix = self.variables.len();
                while self.variables.values().any(|&taken| taken == name) {
                    name = self.program.symbol(&format!("{stem}{suffix}"));
                    suffix += 1;
                }
                self.variables.insert_full(key, name).0
            }
        };
        self.program.mentions.push((self.variables[index], span.clone()));
        Ok(Variable::new(index))
    }
}

fn check_score(value: &Tree<'_>) -> Lowered<()> {
    if let Node::Variable(_) = value.node {
        return Ok(());
    }
    match call(value)? {
        (name, []) if GoalValue::of(&name).is_valid() => Ok(()),
        (name, _) => Err(Box::new(
            fault(format!("`{name}` is not a score"), value, "a goal value")
                .help("a goal value is a whole number from 0 to 100"),
        )),
    }
}
