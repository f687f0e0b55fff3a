//! The front end: from the bytes of a sheet to its checked [`Rules`].

mod brackets;
mod clause;
mod decode;
mod dependence;
mod expand;
mod graph;
mod heads;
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
#[cfg(test)]
mod tests;
pub(crate) mod written;

pub(crate) use decode::{decode, normalise};
use graph::RuleGraph;
use heads::Heads;
pub(crate) use lints::arguments;
use report::Report;
pub(crate) use sentences::sentences;

use crate::diagnostics::render::Diagnostic;
use crate::rules::Rules;

/// Only decodes and parses, so that a fuzzer can spend all its time there.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn fuzz_parser(bytes: &[u8]) -> Result<usize, crate::Error> {
    let source = std::sync::Arc::new(crate::diagnostics::render::Source::new("fuzz.kif", normalise(&decode(bytes))));
    let sentences = parse::parse(&source.text).map(|sentences| sentences.len());
    sentences.map_err(|faults| crate::Error::new(crate::ErrorKind::Fault, &source, &faults))
}

/// The rules of a sheet with its warnings, or its faults.
pub(crate) fn check(text: &str) -> Result<(Rules, Vec<Diagnostic>), Vec<Diagnostic>> {
    let report = &mut Report::default();
    let trees = parse::parse(text)?;
    infix_in_prefix::check(text, &trees)?;
    semicolons::check(text, &trees, report);
    let mut program = lower::lower(text, trees, report);
    let roles = keywords::check(&program, report);
    percepts::settle(&mut program, &roles, report);
    safety::bind_roles(&mut program, report);

    let heads = Heads::new(&program);
    let graph = RuleGraph::new(&program, &heads).map_err(|fault| report.fatal(fault))?;
    knows::check(&program, &graph, report);
    safety::check(&program, &graph, report);
    recursion::check(&program, &graph, report);
    let dependence = dependence::check(&program, &graph, report);
    lints::check(&program, &graph, &heads, report);

    let warnings = report.finish()?;
    Ok((program.into_rules(&graph, dependence, roles), warnings))
}
