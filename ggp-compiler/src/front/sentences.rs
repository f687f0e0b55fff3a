//! The sentences of a checked sheet as they are written, in the prefix syntax that other programs read.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::clause::fold_case;
use super::lower::{call, defines_and, is_infix_operator, split_rule, variable_key};
use super::parse::{Node, Tree, parse};
use crate::rules::{Rule, Rules};
use crate::transcript::renaming::FreshNames;

/// `rules` are what checking `text` gave.
pub(crate) fn sentences(text: &str, rules: &Rules) -> Vec<String> {
    let trees = parse(text).expect("a checked sheet parses");
    let mut expanded: FxHashMap<usize, Vec<&Rule>> = FxHashMap::default();
    rules.rules.iter().for_each(|rule| expanded.entry(rule.span.start).or_default().push(rule));
    let mut printer = Printer {
        constants: rules.symbols.iter().zip(&rules.constants).map(|(name, shown)| (&**name, &**shown)).collect(),
        defines_and: defines_and(&trees),
        variables: FxHashMap::default(),
        fresh: FreshNames::default(),
    };
    let mut sentences = Vec::new();
    for tree in &trees {
        let (head, written) = split_rule(tree);
        let mut body = Vec::new();
        printer.flatten(written, &mut body);
        // An `and` below `or` or `not` can only be removed by multiplying out.
        match expanded.get(&tree.span.start).filter(|_| body.iter().any(|condition| printer.has_and(condition))) {
            Some(alternatives) => sentences.extend(alternatives.iter().map(|rule| rules.show_rule(rule))),
            None => sentences.extend(head.map(|head| printer.sentence(head, &body))),
        }
    }
    sentences
}

struct Printer<'a> {
    /// Other programs tell `noop` from `(noop)`, so each name gets one spelling.
    constants: FxHashMap<&'a str, &'a str>,
    defines_and: bool,
    /// The names given to the current sentence's variables.
    variables: FxHashMap<Cow<'a, str>, String>,
    fresh: FreshNames,
}

impl<'a> Printer<'a> {
    fn conjuncts<'t>(&self, condition: &'t Tree<'a>) -> Option<&'t [Tree<'a>]> {
        let (name, parts) = call(condition).ok()?;
        (name == "and" && (!self.defines_and || is_infix_operator(condition))).then_some(parts)
    }

    fn flatten<'t>(&self, conditions: &'t [Tree<'a>], body: &mut Vec<&'t Tree<'a>>) {
        for condition in conditions {
            match self.conjuncts(condition) {
                Some(parts) => self.flatten(parts, body),
                None => body.push(condition),
            }
        }
    }

    fn has_and(&self, condition: &Tree<'a>) -> bool {
        match call(condition) {
            Ok((name, parts)) if name == "or" || name == "not" => parts.iter().any(|part| self.has_and(part)),
            _ => self.conjuncts(condition).is_some(),
        }
    }

    fn sentence(&mut self, head: &Tree<'a>, body: &[&Tree<'a>]) -> String {
        self.variables.clear();
        self.fresh = FreshNames::default();
        let parts: Vec<String> = [head].iter().chain(body).map(|part| self.tree(part)).collect();
        if body.is_empty() { parts.concat() } else { format!("(<= {})", parts.join(" ")) }
    }

    fn tree(&mut self, tree: &Tree<'a>) -> String {
        if let Node::Variable(spelling) = tree.node {
            return self.variable(spelling, tree).to_owned();
        }
        match call(tree).expect("each list of a checked sheet starts with a name") {
            (name, []) => self.constants.get(&*name).copied().unwrap_or(&name).to_owned(),
            (name, args) => format!("({name} {})", Vec::from_iter(args.iter().map(|arg| self.tree(arg))).join(" ")),
        }
    }

    /// Infix variables that differ only in case, and each `_`, get names of their own.
    fn variable(&mut self, spelling: &'a str, tree: &Tree<'a>) -> &str {
        self.variables.entry(variable_key(spelling, &tree.span)).or_insert_with(|| {
            self.fresh.like(&format!("?{}", fold_case(spelling.strip_prefix('?').unwrap_or(spelling))))
        })
    }
}
