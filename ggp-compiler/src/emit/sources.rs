//! The rules that each kernel came from, for its documentation.

use std::collections::BTreeSet;

use super::module::spaced;
use super::names::fenced;
use crate::Sheet;
use crate::rules::{Dependence, Literal, RelationId};

/// A generated sheet may have thousands of rules.
const MOST_LINES: usize = 200;

/// The documentation for each stage of a step.
#[derive(Default)]
pub(crate) struct Sources(Vec<(&'static str, Vec<String>)>);

impl Sources {
    pub(super) fn of(sheet: &Sheet) -> Self {
        let stages = [
            (
                "look",
                "Finds whether the game is over, and the legal moves.",
                &[RelationId::TERMINAL, RelationId::LEGAL][..],
            ),
            ("advance", "Turns the state into the next one.", &[RelationId::NEXT]),
            ("score", "Finds the goal values.", &[RelationId::GOAL]),
            ("perceive", "Finds what each role is shown.", &[RelationId::SEES]),
        ];
        let document = |(stage, about, roots): (_, &str, _)| {
            let about = format!("{about} It comes from these rules. Those that never change are in its masks.");
            (stage, [about, String::new()].into_iter().chain(fenced(&lines(sheet, roots))).collect())
        };
        Self(stages.into_iter().map(document).collect())
    }

    /// The lines for a stage's kernel in one phase. Only the first phase quotes the rules.
    pub(super) fn docs(&self, stage: &str, phase: usize) -> Vec<String> {
        let Some((_, lines)) = self.0.iter().find(|(name, _)| *name == stage) else { return Vec::new() };
        spaced(if phase == 0 { lines.clone() } else { vec![format!("The rules of [`{stage}_0`], in phase {phase}.")] })
    }
}

/// The sentences that `roots` read, as they are written, each after its line's number.
fn lines(sheet: &Sheet, roots: &[RelationId]) -> Vec<String> {
    let rules = sheet.rules();
    let mut by_head = vec![Vec::new(); rules.relations.len()];
    rules.rules.iter().for_each(|rule| by_head[rule.head.relation].push(rule));
    let (mut open, mut spans) = (roots.to_vec(), BTreeSet::new());
    while let Some(relation) = open.pop() {
        for rule in std::mem::take(&mut by_head[relation]) {
            spans.insert((rule.span.start, rule.span.end));
            let read = rule.body.iter().filter_map(Literal::atom).map(|atom| atom.relation);
            open.extend(read.filter(|&read| rules.relations[read].dependence != Dependence::Static));
        }
    }
    let mut lines = Vec::new();
    for (start, end) in spans {
        if lines.len() >= MOST_LINES {
            lines.push("and more".to_owned());
            break;
        }
        let first = sheet.source().location(&(start..end)).line;
        let text = sheet.text().get(start..end).unwrap_or_default().lines().take(MOST_LINES);
        lines.extend(text.zip(first..).map(|(line, number)| format!("{number:4} | {}", line.replace('\t', "    "))));
    }
    lines
}
