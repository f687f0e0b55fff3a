//! What the second argument of `goal` is worth.

use ggp_core::Scores;

/// A goal value, as play counts it.
///
/// The front end refuses an invalid constant in the head of a `goal` rule. A variable there may still range over a
/// table with values that play never reaches, so an engine must not refuse a sheet for those in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum GoalValue {
    /// A whole number from 0 to 100.
    Valid(u8),
    /// Any other decimal number, with the valid score that is nearest to it.
    Nearest(u8),
    /// No score is nearest to a word or a compound term, so it does not count.
    NoNumber,
}

impl GoalValue {
    /// `text` is a term as it prints.
    pub(crate) fn of(text: &str) -> Self {
        let name = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        // Rust would also read `inf`, `nan` and `1e3`, which are words in a sheet.
        let is_decimal = name.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
        match (name.parse::<u8>(), name.parse::<f64>()) {
            (Ok(score), _) if score <= Scores::MAX && !name.starts_with('+') => Self::Valid(score),
            (_, Ok(number)) if is_decimal => Self::Nearest(number.round().clamp(0.0, Scores::MAX.into()) as u8),
            _ => Self::NoNumber,
        }
    }

    pub(crate) fn is_valid(self) -> bool {
        matches!(self, Self::Valid(_))
    }

    /// The score that play counts.
    pub(crate) fn score(self) -> Option<u8> {
        match self {
            Self::Valid(score) | Self::Nearest(score) => Some(score),
            Self::NoNumber => None,
        }
    }
}

impl FromIterator<GoalValue> for Scores {
    fn from_iter<I: IntoIterator<Item = GoalValue>>(values: I) -> Self {
        let mut scores = Self::default();
        for value in values {
            if let Some(score) = value.score() {
                scores.insert(score);
            }
            if !value.is_valid() {
                scores.mark_adjusted();
            }
        }
        scores
    }
}
