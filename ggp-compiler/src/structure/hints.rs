//! The findings that a search can use, as bits of a state.

use ggp_core::{Hints, Limits, Role, Term};
use rustc_hash::FxHashMap;

use super::{Clocks, Counter, Evidence, Latch, Proofs, Subgame, Symmetry, Work, find_symmetries, scopes};
use crate::Sheet;

/// A puzzle with more subgames than this is given none, since each costs a search.
const MOST_SUBGAMES: usize = 64;

/// Puts findings in terms of the bits that `bit` gives for facts. Counters that are only sampled are left out.
pub fn to_hints(
    counters: &[Counter],
    subgames: &[Subgame],
    latches: &[Latch],
    symmetries: &[Symmetry],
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
    for Symmetry { facts, roles, .. } in symmetries {
        // Facts without a bit follow from the turn cycle, so they may go to each other.
        let pairs = facts.iter().map(|(fact, image)| (bit(fact), bit(image))).filter(|&pair| pair != (None, None));
        if let Some(bits) = pairs.map(|(bit, image)| bit.zip(image)).collect::<Option<Vec<_>>>() {
            hints = hints.with_symmetry(bits, roles.iter().copied().map(Role::new));
        }
    }
    hints
}

impl Sheet {
    /// The answer to [`Game::hints`](ggp_core::Game::hints), for a game of this sheet that has these bits.
    pub(crate) fn hints(&self, fact_bits: &[(usize, Term)], limits: &Limits) -> Option<Hints> {
        let bits: FxHashMap<_, _> = fact_bits.iter().map(|(bit, fact)| (fact, *bit)).collect();
        let (work, bit) = (Work::new(limits), |fact: &Term| bits.get(fact).copied());
        if self.role_terms().len() > 1 {
            let rules = self.ground_rules(&work.allowance(0.8)).ok()?;
            let (scopes, mut found) = (scopes::find(&rules, bit, &mut work.steps(0.5)), Vec::new());
            find_symmetries(self, &work, &mut found);
            let hints = to_hints(&[], &[], &[], &found, bit);
            return Some(scopes.into_iter().fold(hints, |hints, (bits, kind)| hints.with_scope(kind, bits)));
        }
        let counters = Clocks::of(self, &work).map(|(clocks, _)| clocks.counters).unwrap_or_default();
        // Subgames and latches serve searches that pick a whole line of play in advance.
        let Proofs { subgames, latches, .. } =
            if self.rules().has_percepts() { Proofs::default() } else { Proofs::find(self, None, &counters, &work) };
        Some(to_hints(&counters, &subgames, &latches, &[], bit))
    }
}
