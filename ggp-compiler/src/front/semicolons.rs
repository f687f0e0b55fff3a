//! Prolog's "or" is `;`, which in GDL hides the rest of the line.

use super::brackets::{self, Syntax};
use super::report::Report;
use super::tree::{OPERATION, Tree};
use crate::diagnostics::render::Diagnostic;

pub(super) const HELP: &str = "write `|` for \"or\", and `%` before a comment";

/// Warns of each `;` in an infix rule that hides what could be a condition.
pub(super) fn check(text: &str, sentences: &[Tree<'_>], report: &mut Report) {
    if Syntax::of(text) == Syntax::Prefix {
        return;
    }
    for at in brackets::comments(text, Syntax::Infix).filter(|&at| text[at..].starts_with(';')) {
        let earlier = &sentences[..sentences.partition_point(|sentence| sentence.span.start < at)];
        let hidden = text[at + 1..].lines().next().unwrap_or_default();
        if earlier.last().is_some_and(|last| is_rule(last) && reaches(text, last, at)) && may_be_a_branch(hidden) {
            let warning = Diagnostic::warning("this `;` starts a comment, and does not mean \"or\"")
                .at(at..at + 1 + hidden.len(), "the rule does not include this");
            report.add(warning.help(HELP));
        }
    }
}

fn is_rule(sentence: &Tree<'_>) -> bool {
    sentence.is_operator("<=") || sentence.is_operator(OPERATION)
}

/// Whether `at` is inside a rule, or follows one that has no full stop: on its last line, or indented on the next.
fn reaches(text: &str, rule: &Tree<'_>, at: usize) -> bool {
    let code_end = |end: usize| text[..end].trim_end_matches([' ', '\t']).len();
    let mut before = code_end(at);
    if before < at && text[..before].ends_with('\n') {
        before = code_end(before - 1);
    }
    at < rule.span.end || before == rule.span.end && !text[..before].ends_with('.')
}

/// Errs towards yes. Prose has a capital, or a second word.
fn may_be_a_branch(hidden: &str) -> bool {
    let start = hidden.trim_start_matches([' ', '\t', '~', '(']);
    let rest = start.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').trim_start();
    start.is_empty()
        || start.starts_with(char::is_lowercase) && rest.chars().next().is_none_or(|next| "().,&|;%".contains(next))
}
