//! The sentences of a checked sheet in standard GDL as they are written, in the prefix syntax that other programs read.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::clause::fold_case;
use super::parse::parse;
use super::tree::{Node, Shape, Tree, conjuncts};
use crate::rules::{Rule, Rules};
use crate::transcript::renaming::FreshNames;

/// `rules` are what checking `text` gave.
pub(crate) fn sentences(text: &str, rules: &Rules) -> Vec<String> {
    let trees = parse(text).expect("a checked sheet parses");
    let mut expanded: FxHashMap<usize, Vec<&Rule>> = FxHashMap::default();
    rules.rules.iter().for_each(|rule| expanded.entry(rule.span.start).or_default().push(rule));
    let mut printer = Printer {
        constants: rules.symbols.iter().zip(&rules.constants).map(|(name, shown)| (&**name, &**shown)).collect(),
        variables: FxHashMap::default(),
        fresh: FreshNames::default(),
    };
    let mut sentences = Vec::new();
    for tree in &trees {
        let body = conjuncts(tree.body());
        // An `and` below `or` or `not` can only be removed by multiplying out.
        match expanded.get(&tree.span.start).filter(|_| body.iter().any(|condition| has_and(condition))) {
            Some(alternatives) => sentences.extend(alternatives.iter().map(|rule| rules.show_rule(rule))),
            None => sentences.extend(tree.head().map(|head| printer.sentence(head, &body))),
        }
    }
    sentences
}

fn has_and(condition: &Tree<'_>) -> bool {
    match condition.shape() {
        Shape::Not(negated) => has_and(negated),
        Shape::Any(parts) => parts.iter().any(has_and),
        shape => matches!(shape, Shape::All(_)),
    }
}

struct Printer<'a> {
    /// Other programs tell `noop` from `(noop)`, so each name gets one spelling.
    constants: FxHashMap<&'a str, &'a str>,
    /// The names given to the current sentence's variables.
    variables: FxHashMap<Cow<'a, str>, String>,
    fresh: FreshNames,
}

impl<'a> Printer<'a> {
    fn sentence(&mut self, head: &Tree<'a>, body: &[&Tree<'a>]) -> String {
        self.variables.clear();
        self.fresh = FreshNames::default();
        let parts: Vec<String> = [head].iter().chain(body).map(|part| self.tree(part)).collect();
        if body.is_empty() { parts.concat() } else { format!("(<= {})", parts.join(" ")) }
    }

    fn tree(&mut self, tree: &Tree<'a>) -> String {
        if let (Node::Variable(spelling), Some(key)) = (&tree.node, tree.variable_key()) {
            return self.variable(spelling, key).to_owned();
        }
        match tree.as_call().expect("each list of a checked sheet starts with a name") {
            (name, []) => self.constants.get(&*name).copied().unwrap_or(&name).to_owned(),
            (name, args) => format!("({name} {})", Vec::from_iter(args.iter().map(|arg| self.tree(arg))).join(" ")),
        }
    }

    /// Infix variables that differ only in case, and each `_`, get names of their own.
    fn variable(&mut self, spelling: &str, key: Cow<'a, str>) -> &str {
        self.variables.entry(key).or_insert_with(|| {
            self.fresh.like(&format!("?{}", fold_case(spelling.strip_prefix('?').unwrap_or(spelling))))
        })
    }
}
