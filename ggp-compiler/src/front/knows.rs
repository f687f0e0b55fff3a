//! GDL-III's `knows`, which as an undefined relation would be false and so give another game.

use super::clause::Program;
use super::graph::RuleGraph;
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, Symbol};

/// Refuses `(knows ROLE FACT)` and `(knows FACT)` where play reads them, unless the sheet defines that relation.
pub(super) fn check(program: &Program<'_>, graph: &RuleGraph, report: &mut Report) {
    let Some(name) = program.symbols.get_index_of("knows") else { return };
    let relations = [1, 2].into_iter().filter_map(|arity| program.relations.get_index_of(&(Symbol::new(name), arity)));
    let is_defined = |relation| program.clauses.iter().any(|clause| clause.rule.head.relation == relation);
    for relation in relations.map(RelationId::new).filter(|&relation| !is_defined(relation)) {
        let mut needed = program.numbered().filter(|&(id, _)| graph.is_needed(id));
        let first_use = needed.find_map(|(_, clause)| {
            clause.atoms().find(|(_, atom)| atom.relation == relation).map(|(position, _)| &clause.conditions[position])
        });
        if let Some(span) = first_use {
            let fault = Diagnostic::error("`knows` is a keyword of GDL-III, which ggp does not support")
                .at(span.clone(), "this asks what players know")
                .help("keep what a role has learned as facts of the state, or define `knows` as an ordinary relation");
            report.add(fault);
        }
    }
}
