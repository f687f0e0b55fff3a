//! The findings that the runtime's searches can use.

use ggp_runtime::Scores;
use ggp_runtime::search::Hints;

use crate::{Analysis, Evidence, Latch};

/// A puzzle with more subgames than this is given none, since each costs a search.
const MOST_SUBGAMES: usize = 64;

impl Analysis {
    /// The proved counters, the subgames and a puzzle's latches, as bits of a state.
    ///
    /// There are none on the interpreter, whose facts have no bits, and only counters with chance or percepts.
    pub fn hints(&self) -> Hints {
        let bit = |term: &String| self.facts.bit(self.facts.find(term)?);
        let mut hints = Hints::default();
        for counter in self.counters.iter().filter(|counter| counter.evidence == Evidence::Proved) {
            let steps: Vec<_> = counter.facts.iter().zip(0..).filter_map(|(it, step)| Some((bit(it)?, step))).collect();
            if !steps.is_empty() {
                hints = hints.with_counter(steps, counter.horizon as u32);
            }
        }
        // The others serve searches that pick a whole line of play in advance.
        if self.chance.is_some() || self.has_percepts {
            return hints;
        }
        for subgame in self.subgames.iter().filter(|_| self.subgames.len() <= MOST_SUBGAMES) {
            hints = hints.with_subgame(subgame.facts.iter().filter_map(bit));
        }
        for latch in self.latches.iter().filter(|_| self.roles.len() == 1) {
            if let Some((bit, score)) = bit(&latch.fact).zip(self.ceiling(latch)) {
                hints = hints.with_ceiling(bit, latch.stays, score);
            }
        }
        hints
    }

    /// The highest score that `latch` leaves open, if it rules out the top one.
    fn ceiling(&self, latch: &Latch) -> Option<u8> {
        latch.settles.first()?;
        let is_open = |value: &u8| latch.settles.iter().all(|goal| goal.holds || goal.value != *value);
        let values = self.ground_rules.as_ref()?.goals().iter().map(|goal| goal.value);
        Some(values.filter(is_open).max().unwrap_or(0)).filter(|&score| score < Scores::MAX)
    }
}
