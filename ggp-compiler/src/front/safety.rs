//! Safety: a positive condition must give each variable its values.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::graph::RuleGraph;
use super::hints;
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Rule, Term, Variable, variables};

fn unbound(rule: &Rule) -> impl Iterator<Item = Variable> + use<> {
    let mut bound = vec![false; rule.variables.len()];
    let positive = rule.body.iter().filter(|literal| matches!(literal, Literal::Holds(_)));
    variables(positive.flat_map(Literal::terms)).for_each(|variable| bound[variable] = true);
    (0..bound.len()).map(Variable::new).filter(move |&variable| !bound[variable])
}

/// The variable that stands for the role in a head for `legal`, `goal` or `sees`.
pub(super) fn role_variable(head: &Atom) -> Option<Variable> {
    match (head.relation, &head.args[..]) {
        (RelationId::LEGAL | RelationId::GOAL | RelationId::SEES, &[Term::Variable(role), _]) => Some(role),
        _ => None,
    }
}

pub(super) fn is_role(role: Variable) -> Literal {
    Literal::Holds(Atom { relation: RelationId::ROLE, args: vec![Term::Variable(role)] })
}

/// Lets an unbound role in `legal`, `goal` or `sees` range over the roles, as it does for a prover that is asked about each.
pub(super) fn bind_roles(program: &mut Program<'_>, report: &mut Report) {
    for index in 0..program.clauses.len() {
        let clause = &program.clauses[index];
        let Some(role) = role_variable(&clause.rule.head) else { continue };
        if unbound(&clause.rule).all(|variable| variable != role) {
            continue;
        }
        let span = program.mention(clause, role, &clause.head);
        let name = &program.text[span.clone()];
        let warning = Diagnostic::warning(format!("the role `{name}` is never bound in this rule"));
        let warning = if clause.rule.head.relation == RelationId::SEES {
            let help =
                format!("if that is meant, add the condition `(role {name})`; if not, check how `{name}` is spelt");
            warning.at(span.clone(), "so every role is shown this percept").help(help).about_percepts()
        } else {
            warning.at(span.clone(), "taken to range over all roles").help(format!("add the condition `(role {name})`"))
        };
        report.add(warning.within(clause.rule.span.clone()));

        let clause = &mut program.clauses[index];
        clause.rule.body.insert(0, is_role(role));
        clause.conditions.insert(0, span);
    }
}

/// An unsafe rule is a fault if play depends on it, and otherwise a warning.
pub(super) fn check(program: &Program<'_>, graph: &RuleGraph, report: &mut Report) {
    let mut warned = FxHashSet::default();
    for (id, clause) in program.numbered().filter(|(_, clause)| clause.rule.head.relation != RelationId::ROLE) {
        // One warning does for all the facts of a relation.
        let is_unread_fact = !graph.is_needed(id) && clause.rule.body.is_empty() && !clause.is_fact();
        if is_unread_fact && !warned.insert(clause.rule.head.relation) {
            continue;
        }
        // A few are enough to go on, and each costs a search of the rule.
        for variable in unbound(&clause.rule).take(4) {
            report.add(describe(program, clause, variable, graph.is_needed(id)));
        }
    }
}

fn describe(program: &Program<'_>, clause: &Clause, variable: Variable, is_needed: bool) -> Diagnostic {
    let rule = &clause.rule;
    let in_head = variables(&rule.head.args).any(|it| it == variable);
    let test = rule.body.iter().position(|literal| variables(literal.terms()).any(|it| it == variable));
    let place = test.filter(|_| !in_head).map_or(&clause.head, |test| &clause.conditions[test]);
    let span = program.mention(clause, variable, place);
    let name = &program.text[span.clone()];

    let label = match (in_head, test.map(|test| &rule.body[test])) {
        _ if clause.is_alternative => "unbound in at least one branch of `or`",
        (_, None) => "appears only in the head",
        (true, Some(Literal::Not(_))) => "appears only in the head and under `not`",
        (true, Some(_)) => "appears only in the head and in `distinct`",
        (false, Some(Literal::Not(_))) => "`not` tests a value, and gives none",
        (false, Some(_)) => "`distinct` tests a value, and gives none",
    };
    let message = format!("`{name}` is never bound in this rule");
    let diagnostic = if is_needed && hints::looks_like_a_sum(name) {
        Diagnostic::error(message).help(hints::ARITHMETIC)
    } else if is_needed {
        Diagnostic::error(message).help(format!("add a positive condition that lists the values of `{name}`"))
    } else {
        Diagnostic::warning(message).help("play never depends on this rule, so it is left out")
    };
    diagnostic.at(span, label).within(rule.span.clone())
}
