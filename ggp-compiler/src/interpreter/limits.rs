//! What one question may cost, and the message for one that costs more.

use crate::diagnostics::render::Diagnostic;
use crate::rules::{RuleId, Rules};

/// The most symbols in one term, as printed. This ends rules that build ever larger terms.
pub(super) const MAX_TERM_SIZE: u32 = 1 << 18;

/// The most words, of 4 bytes, in all the terms that a game has met. A state may name any of them,
/// so none is ever dropped.
pub(super) const MAX_TERM_WORDS: usize = 1 << 25;

/// The budget of one question: whether the game is over, a role's moves or scores, or the next state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// Steps of joins.
    pub steps: u64,
    /// Words, of 4 bytes, of new tables and stack. Static tables are dropped when they reach a quarter of this.
    pub words: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1 << 28, words: 1 << 26 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Limit {
    Steps,
    Memory,
    TermSize,
    Terms,
    Cancelled,
}

/// A limit, and the rule that was running when it was passed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overrun {
    pub limit: Limit,
    pub rule: Option<RuleId>,
}

impl Overrun {
    pub(super) fn describe(self, rules: &Rules, limits: Limits) -> Diagnostic {
        const JOIN: &str = "split a rule with many variables into smaller rules, each of which drops some";
        const GROWTH: &str = "a rule that wraps a term that it reads needs a condition that ends the growth";
        let mebibytes = |words: usize| (words * 4).div_ceil(1 << 20);
        let (excess, help) = match self.limit {
            Limit::Steps => (format!("takes more than {} steps for one question", limits.steps), JOIN),
            Limit::Memory => (format!("needs more than {} MiB for one question", mebibytes(limits.words)), JOIN),
            Limit::TermSize => (format!("builds a term of more than {MAX_TERM_SIZE} symbols"), GROWTH),
            Limit::Terms => (format!("brings the game's terms to over {} MiB", mebibytes(MAX_TERM_WORDS)), GROWTH),
            Limit::Cancelled => return Diagnostic::error("the interpreter was cancelled".to_owned()),
        };
        let Some(rule) = self.rule.map(|rule| &rules.rules[rule]) else {
            return Diagnostic::error(format!("the sheet {excess}, which is the interpreter's limit"));
        };
        let name = rules.name(rule.head.relation);
        Diagnostic::error(format!("a rule for `{name}` {excess}, which is the interpreter's limit"))
            .at(rule.span.clone(), "the limit was reached in this rule")
            .help(help)
    }
}
