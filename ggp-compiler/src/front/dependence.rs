//! Which relations read the state or the moves, and whether they may.

use std::collections::VecDeque;

use super::clause::Program;
use super::graph::{RuleGraph, Step, show_steps};
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Dependence, RelationId};

/// The dependence of each relation.
pub(super) fn check(program: &Program<'_>, graph: &RuleGraph, report: &mut Report) -> Vec<Dependence> {
    let mut readers = vec![Vec::new(); program.relations.len()];
    for (id, clause) in program.numbered().filter(|&(id, _)| graph.is_needed(id)) {
        clause.atoms().for_each(|(position, atom)| readers[atom.relation].push((id, position)));
    }

    let mut dependence = vec![Dependence::Static; readers.len()];
    // For each relation, the first step of a shortest way to `does`, or else to `true`.
    let mut reasons: Vec<Option<Step>> = vec![None; readers.len()];
    for (source, level) in [(RelationId::DOES, Dependence::Moves), (RelationId::TRUE, Dependence::State)] {
        dependence[source] = level;
        let mut queue = VecDeque::from([source]);
        while let Some(read) = queue.pop_front() {
            for &step in &readers[read] {
                let reader = program.clauses[step.0].rule.head.relation;
                if dependence[reader] < level {
                    (dependence[reader], reasons[reader]) = (level, Some(step));
                    queue.push_back(reader);
                }
            }
        }
    }

    for (_, clause) in program.numbered() {
        let (allowed, help) = match clause.rule.head.relation {
            RelationId::INIT => (Dependence::Static, "the first state is made before there is any state or move"),
            RelationId::LEGAL | RelationId::GOAL | RelationId::TERMINAL => {
                (Dependence::State, "it is decided before the moves are: let `next` record them, and read `true`")
            }
            _ => continue,
        };
        if let Some((position, atom)) = clause.atoms().find(|(_, atom)| dependence[atom.relation] > allowed) {
            let (source, label) = match dependence[atom.relation] {
                Dependence::Moves => ("does", "reads the moves"),
                _ => ("true", "reads the state"),
            };
            let name = program.name(clause.rule.head.relation);
            let fault = Diagnostic::error(format!("`{name}` must not depend on `{source}`"))
                .at(clause.conditions[position].clone(), label)
                .within(clause.rule.span.clone())
                .help(help);
            let chain = std::iter::successors(reasons[atom.relation], |&(rule, position)| {
                let (_, read) = program.clauses[rule].atoms().find(|&(at, _)| at == position)?;
                reasons[read.relation]
            });
            report.add(show_steps(program, fault, chain));
        }
    }
    dependence
}
