//! The front end: from the bytes of a sheet to its checked [`Rules`].

mod brackets;
mod clause;
mod decode;
mod dependence;
mod expand;
mod graph;
mod heads;
mod hints;
mod infix_in_prefix;
mod keywords;
mod knows;
pub(crate) mod limits;
mod lints;
mod lower;
mod parse;
mod percept_slips;
mod percepts;
mod print;
mod recursion;
mod report;
mod safety;
mod semicolons;
mod sentences;
mod standard;
#[cfg(test)]
mod tests;
mod tree;
pub(crate) mod written;

pub(crate) use decode::{decode, normalise};
use graph::RuleGraph;
use heads::Heads;
pub(crate) use lints::arguments;
use report::Report;
pub(crate) use sentences::sentences;
pub(crate) use standard::{Constant, Extent, constants};

use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, Rules, Span};

/// Only decodes and parses, so that a fuzzer can spend all its time there.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz_parser(bytes: &[u8]) -> Result<usize, crate::Error> {
    let source = std::sync::Arc::new(crate::diagnostics::render::Source::new("fuzz.kif", normalise(&decode(bytes))));
    let sentences = parse::parse(&source.text).map(|sentences| sentences.len());
    sentences.map_err(|faults| crate::Error::new(crate::ErrorKind::Fault, &source, &faults))
}

/// A sheet that has no faults.
pub(crate) struct Accepted {
    pub rules: Rules,
    pub warnings: Vec<Diagnostic>,
    /// Whether its sentences are standard GDL as they stand, but for their syntax.
    pub is_standard: bool,
    pub extent: Option<Extent>,
}

/// Checks a sheet. It keeps the rules that play depends on, and those that the relations in `kept` do.
pub(crate) fn check(text: &str, kept: &[RelationId]) -> Result<Accepted, Vec<Diagnostic>> {
    let report = &mut Report::default();
    let trees = parse::parse(text)?;
    infix_in_prefix::check(text, &trees)?;
    semicolons::check(text, &trees, report);
    let standard = standard::standardise(text, trees, report);
    // Later checks would only miss the sentences that had these faults.
    if report.has_faults() {
        report.finish()?;
    }
    let mut program = lower::lower(text, standard.sentences, report);
    program.made = standard.made;
    let roles = keywords::check(&program, report);
    percepts::settle(&mut program, &roles, report);
    safety::bind_roles(&mut program, report);

    let heads = Heads::new(&program);
    let graph = RuleGraph::new(&program, &heads, kept).map_err(|fault| report.fatal(fault))?;
    knows::check(&program, &graph, report);
    safety::check(&program, &graph, report);
    recursion::check(&program, &graph, report);
    let dependence = dependence::check(&program, &graph, report);
    lints::check(&program, &graph, &heads, report);

    let warnings = report.finish()?;
    let rules = program.into_rules(&graph, dependence, roles);
    Ok(Accepted {
        is_standard: standard.is_as_written && !rules.reads_percepts(),
        rules,
        warnings,
        extent: standard.extent,
    })
}

/// The places of the sentences of a checked sheet that are more than plain facts.
pub(crate) fn rule_spans(text: &str) -> Vec<Span> {
    let trees = parse::parse(text).expect("a checked sheet parses").into_iter();
    trees.filter(|it| !it.body().is_empty() || it.is_operator(tree::OPERATION)).map(|it| it.span).collect()
}
