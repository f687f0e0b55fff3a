//! The goal values that hold for a role.

use std::fmt;

use crate::{Role, Term};

/// Where a program lists goal values, this one stands for [`Scores::is_adjusted`].
pub const ADJUSTED_GOAL: u8 = Scores::MAX + 1;

/// The set of goal values, from 0 to 100, that the rules give one role in one state.
///
/// A sound sheet gives exactly one at the end of a game. Published sheets sometimes give two or
/// none, so [`Scores::goal`] settles what counts. A number that is no valid score is here as the
/// nearest one, and [`Scores::is_adjusted`] says so.
///
/// ```
/// use ggp_core::Scores;
///
/// let scores: Scores = [0, 50].into_iter().collect();
/// assert_eq!((scores.len(), scores.goal()), (2, 50));
/// assert_eq!(Scores::default().goal(), 0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scores(u128);

impl Scores {
    /// The highest goal value that GDL allows.
    pub const MAX: u8 = 100;

    /// The values whose bits are set, as scalar kernels give them.
    #[inline]
    pub fn from_words([low, high]: [u64; 2]) -> Self {
        Self((u128::from(high) << 64 | u128::from(low)) & ((2 << ADJUSTED_GOAL) - 1))
    }

    /// Adds a value. One above [`Scores::MAX`] is [adjusted](Scores::is_adjusted) to that maximum.
    pub fn insert(&mut self, value: u8) {
        self.0 |= 1 << value.min(Self::MAX) | u128::from(value > Self::MAX) << ADJUSTED_GOAL;
    }

    /// Notes that the rules gave a value that is no valid score.
    pub fn mark_adjusted(&mut self) {
        self.0 |= 1 << ADJUSTED_GOAL;
    }

    /// Whether the rules gave a value that is not a whole number from 0 to 100, which is a fault of the sheet.
    ///
    /// Such a number counts as the nearest valid score, and a value that is no number does not count.
    /// [`Game::invalid_scores`](crate::Game::invalid_scores) names the value and its rule.
    pub fn is_adjusted(self) -> bool {
        self.0 >> ADJUSTED_GOAL != 0
    }

    fn values(self) -> u128 {
        self.0 & !(1 << ADJUSTED_GOAL)
    }

    /// The score that counts: the highest value, or 0 if there is none.
    #[inline]
    pub fn goal(self) -> u8 {
        self.values().checked_ilog2().unwrap_or(0) as u8
    }

    /// How many values hold.
    pub fn len(self) -> usize {
        self.values().count_ones() as usize
    }

    /// Whether no value holds.
    pub fn is_empty(self) -> bool {
        self.values() == 0
    }

    /// The values, lowest first.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..=Self::MAX).filter(move |value| self.0 >> value & 1 == 1)
    }
}

impl FromIterator<u8> for Scores {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        let mut scores = Self::default();
        values.into_iter().for_each(|value| scores.insert(value));
        scores
    }
}

/// A goal value that is not a whole number from 0 to 100, and the rule that gave it.
///
/// It prints as a sentence that names the role, the value and `FILE:LINE:COLUMN`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InvalidScore {
    /// The role that gets the value.
    pub role: Role,
    /// That role's name.
    pub role_name: String,
    /// The value as written.
    pub value: Term,
    /// The valid score that play counts instead, or `None` if the value is no number.
    pub nearest: Option<u8>,
    /// The name of the rule sheet.
    pub file: String,
    /// The line on which the rule starts, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl fmt::Display for InvalidScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role_name, value, file, line, column, .. } = self;
        write!(f, "the rule at {file}:{line}:{column} gives `{role_name:.200}` the score `{value:.200}`, ")?;
        write!(f, "which is not a whole number from 0 to {}", Scores::MAX)
    }
}

impl std::error::Error for InvalidScore {}
