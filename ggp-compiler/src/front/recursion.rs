//! Refuses recursion that has no meaning, or no end.

use std::collections::BTreeMap;

use super::clause::Program;
use super::graph::{RuleGraph, Step, show_steps};
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Literal, Rule, Term, Variable, variables};

/// Reports at most one fault in each stratum.
pub(super) fn check(program: &Program<'_>, graph: &RuleGraph, report: &mut Report) {
    for stratum in graph.strata.iter().filter(|stratum| stratum.recursive) {
        let mut steps = stratum.rules.iter().flat_map(|&id| graph.recursive_literals(id).map(move |at| (id, at)));
        let fault =
            steps.find_map(|step| negative_cycle(program, graph, step).or_else(|| endless_terms(program, step)));
        if let Some(fault) = fault {
            report.add(fault);
        }
    }
}

fn negative_cycle(program: &Program<'_>, graph: &RuleGraph, step @ (id, position): Step) -> Option<Diagnostic> {
    let clause = &program.clauses[id];
    let Literal::Not(atom) = &clause.rule.body[position] else { return None };
    let fault = Diagnostic::error(format!("`{}` depends on its own negation", program.name(atom.relation)))
        .at(clause.conditions[position].clone(), "negated here")
        .within(clause.rule.span.clone())
        .help("recursion must not pass through `not`; to read the previous state, use `true`");
    Some(show_steps(program, fault, graph.cycle(step).into_iter()))
}

fn endless_terms(program: &Program<'_>, (id, position): Step) -> Option<Diagnostic> {
    let clause = &program.clauses[id];
    let growing = growing_variable(&clause.rule, position)?;
    let fault = Diagnostic::error(format!("`{}` has endlessly many answers", program.name(clause.rule.head.relation)))
        .at(program.mention(clause, growing, &clause.head), "wrapped in a larger term each time")
        .at(clause.conditions[position].clone(), "the larger term matches this again")
        .within(clause.rule.span.clone())
        .help("add a condition that bounds the recursion, or list the values as facts");
    Some(fault)
}

/// A variable that grows for ever once `rule` has fired: the head matches the atom at `position` again, with the
/// variable wrapped in a function, and no other condition can tell the difference.
///
/// This is narrower than GDL's recursion restriction, which also forbids rules that end.
/// It errs towards silence, and the engines' budgets stop what it misses.
fn growing_variable(rule: &Rule, position: usize) -> Option<Variable> {
    let Literal::Holds(atom) = &rule.body[position] else { return None };
    let mut images = BTreeMap::new();
    if atom.relation != rule.head.relation || !match_all(&atom.args, &rule.head.args, &mut images) {
        return None;
    }
    images.retain(|&variable, image| **image != Term::Variable(variable));
    let (&growing, _) = images.iter().find(|&(variable, &image)| variables([image]).any(|it| it == *variable))?;
    let others = rule.body.iter().enumerate().filter(|&(other, _)| other != position);
    let mut tested = variables(others.flat_map(|(_, literal)| literal.terms()));
    tested.all(|variable| !images.contains_key(&variable)).then_some(growing)
}

/// Whether `terms` are an instance of `patterns`, and what that makes of each variable.
fn match_all<'t>(patterns: &[Term], terms: &'t [Term], images: &mut BTreeMap<Variable, &'t Term>) -> bool {
    patterns.len() == terms.len()
        && patterns.iter().zip(terms).all(|pair| match pair {
            (Term::Variable(variable), term) => *images.entry(*variable).or_insert(term) == term,
            (Term::Compound(f, patterns), Term::Compound(g, terms)) => f == g && match_all(patterns, terms, images),
            (pattern, term) => pattern == term,
        })
}
