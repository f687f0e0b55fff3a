//! What a reader of the rules can tell a search, in terms of the bits of a state.

use std::sync::Arc;
use std::time::Duration;

use super::Budget;
use super::table::{key_of_words, mix};
use crate::native::ones;
use crate::{Limits, Scores, Start};

/// The share of the start clock in which hints are worked out.
const START_SHARE: f64 = 0.1;
/// A shorter start clock gets no hints, since an adviser cannot stop at every moment.
const SHORTEST_START: Duration = Duration::from_millis(100);

/// Works out [`Hints`] for the game of a start, within its limits.
pub(super) type Adviser = Arc<dyn Fn(&Start) -> Hints + Send + Sync>;

/// Structures of a game that save a search work. Bits are numbered as in [`Game::fact_bits`](crate::Game::fact_bits).
///
/// A search trusts them: a false hint can make it report a wrong value, though never play an illegal move.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub(super) counter: Option<StepCounter>,
    pub(super) subgames: Vec<Bits>,
    ceilings: Vec<Ceiling>,
}

/// No score above `score` can follow a state that has one of the bits `set`, or lacks one of `clear`.
#[derive(Clone, Debug, Default)]
struct Ceiling {
    score: u8,
    set: Bits,
    clear: Bits,
}

impl Hints {
    /// Each bit of `steps` holds after its number of steps, and no rule but its own reads one before step `horizon`.
    ///
    /// Several counters make one, with the lowest horizon.
    #[must_use]
    pub fn with_counter(mut self, steps: impl IntoIterator<Item = (usize, u32)>, horizon: u32) -> Self {
        let counter = self.counter.get_or_insert(StepCounter { horizon, ..StepCounter::default() });
        counter.horizon = counter.horizon.min(horizon);
        for (bit, step) in steps {
            counter.bits.insert(bit);
            counter.steps.resize(counter.steps.len().max(bit + 1), 0);
            counter.steps[bit] = step;
        }
        self
    }

    /// These bits are a part of the game that the other such parts do not affect.
    #[must_use]
    pub fn with_subgame(mut self, bits: impl IntoIterator<Item = usize>) -> Self {
        self.subgames.push(bits.into_iter().collect());
        self
    }

    /// Once `bit` has `value`, the role of a puzzle can score no more than `score`.
    #[must_use]
    pub fn with_ceiling(mut self, bit: usize, value: bool, score: u8) -> Self {
        let place = self.ceilings.binary_search_by_key(&score, |ceiling| ceiling.score).unwrap_or_else(|place| {
            self.ceilings.insert(place, Ceiling { score, ..Ceiling::default() });
            place
        });
        let ceiling = &mut self.ceilings[place];
        if value { &mut ceiling.set } else { &mut ceiling.clear }.insert(bit);
        self
    }

    /// Asks `adviser` within a share of the start's time, and gives back the start with what is left of that.
    pub(super) fn seek(adviser: Option<&Adviser>, start: &Start) -> (Self, Start) {
        let has_time = start.limits.is_set() && start.limits.time.is_none_or(|time| time >= SHORTEST_START);
        let Some(adviser) = adviser.filter(|_| has_time) else { return (Self::default(), start.clone()) };
        let with_time = |time| start.clone().with_limits(Limits { time, ..start.limits.clone() });
        let budget = Budget::new(&start.limits);
        let before = budget.time_left();
        let hints = adviser(&with_time(before.map(|time| time.mul_f64(START_SHARE))));
        let taken = before.zip(budget.time_left()).map(|(before, after)| before.saturating_sub(after));
        (hints, with_time(start.limits.time.map(|time| time.saturating_sub(taken.unwrap_or_default()))))
    }

    /// The highest score that may follow `state`.
    #[inline]
    pub(super) fn ceiling(&self, state: &[u64]) -> u8 {
        let applies = |Ceiling { set, clear, .. }: &&Ceiling| {
            set.first_in(state.iter().copied()).or_else(|| clear.first_in(state.iter().map(|word| !word))).is_some()
        };
        self.ceilings.iter().find(applies).map_or(Scores::MAX, |ceiling| ceiling.score)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct StepCounter {
    pub bits: Bits,
    /// By bit.
    steps: Vec<u32>,
    horizon: u32,
}

impl StepCounter {
    /// How many more steps can be played from `state` before one reaches a state in which the counter is read.
    #[inline]
    pub fn room(&self, state: &[u64]) -> Option<u32> {
        self.horizon.checked_sub(self.steps[self.bits.first_in(state.iter().copied())?].saturating_add(1))
    }
}

/// Some of the bits of a state.
#[derive(Clone, Debug, Default)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    fn insert(&mut self, bit: usize) {
        self.0.resize(self.0.len().max(bit / 64 + 1), 0);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(nth, &word)| ones(word).map(move |bit| 64 * nth + bit))
    }

    #[inline]
    fn first_in(&self, words: impl Iterator<Item = u64>) -> Option<usize> {
        let (nth, word) = self.0.iter().zip(words).map(|(own, word)| own & word).enumerate().find(|it| it.1 != 0)?;
        Some(64 * nth + word.trailing_zeros() as usize)
    }

    /// A hash of the other bits of `state`. It is not the key of the state that has only those.
    #[inline]
    pub fn key_without(&self, state: &[u64]) -> u64 {
        mix(key_of_words(self.cleared_in(state)))
    }

    /// The words of `state`, without these bits.
    #[inline]
    pub fn cleared_in(&self, state: &[u64]) -> impl Iterator<Item = u64> {
        state.iter().enumerate().map(|(nth, word)| word & !self.0.get(nth).unwrap_or(&0))
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut all = Self::default();
        bits.into_iter().for_each(|bit| all.insert(bit));
        all
    }
}
