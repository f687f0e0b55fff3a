//! The findings that a search can use, as bits of a state.

use ggp_core::{Hints, Limits, Term};
use rustc_hash::FxHashMap;

use super::{Clocks, Counter, Evidence, Latch, Proofs, Subgame, Work};
use crate::Sheet;

/// A puzzle with more subgames than this is given none, since each costs a search.
const MOST_SUBGAMES: usize = 64;

/// Puts findings in terms of the bits that `bit` gives for facts. Counters that are only sampled are left out.
pub fn to_hints(
    counters: &[Counter],
    subgames: &[Subgame],
    latches: &[Latch],
    bit: impl Fn(&Term) -> Option<usize>,
) -> Hints {
    let mut hints = Hints::default();
    for counter in counters.iter().filter(|counter| counter.evidence == Evidence::Proved) {
        let steps: Vec<_> = counter.facts.iter().zip(0..).filter_map(|(it, step)| Some((bit(it)?, step))).collect();
        if !steps.is_empty() {
            hints = hints.with_counter(steps, counter.horizon as u32);
        }
    }
    for subgame in subgames.iter().filter(|_| subgames.len() <= MOST_SUBGAMES) {
        hints = hints.with_subgame(subgame.facts.iter().filter_map(&bit));
    }
    for latch in latches {
        if let Some((bit, score)) = bit(&latch.fact).zip(latch.ceiling) {
            hints = hints.with_ceiling(bit, latch.stays, score);
        }
    }
    hints
}

impl Sheet {
    /// The answer to [`Game::hints`](ggp_core::Game::hints), for a game of this sheet that has these bits.
    pub(crate) fn hints(&self, fact_bits: &[(usize, Term)], limits: &Limits) -> Option<Hints> {
        let [_] = self.role_terms()[..] else { return None };
        let work = Work::new(limits);
        let counters = Clocks::of(self, &work).map(|(clocks, _)| clocks.counters).unwrap_or_default();
        // Subgames and latches serve searches that pick a whole line of play in advance.
        let Proofs { subgames, latches, .. } =
            if self.rules().has_percepts() { Proofs::default() } else { Proofs::find(self, None, &counters, &work) };
        let bits: FxHashMap<_, _> = fact_bits.iter().map(|(bit, fact)| (fact, *bit)).collect();
        Some(to_hints(&counters, &subgames, &latches, |fact| bits.get(fact).copied()))
    }
}
