//! Reading the facts of all lanes at once.

use std::collections::BTreeMap;

use ggp_runtime::{Game, Lanes, Mask};

use crate::encoding::Tables;

pub struct FactReader {
    /// The bit of each fact that has one.
    bits: Vec<Option<usize>>,
    /// The other facts that hold, for each phase that has been met.
    by_phase: BTreeMap<usize, Vec<usize>>,
}

impl FactReader {
    pub fn new(game: &dyn Game, tables: &Tables) -> Self {
        let mut bits = vec![None; tables.facts.len()];
        for (bit, fact) in game.fact_bits().iter().filter_map(|(bit, term)| Some((*bit, tables.facts.find(term)?))) {
            bits[fact] = Some(bit);
        }
        Self { bits, by_phase: BTreeMap::new() }
    }

    /// Adds the running lanes to the masks of the facts that hold in them.
    pub fn add(&mut self, game: &dyn Game, tables: &Tables, lanes: &Lanes, facts: &mut [Mask]) {
        let running = lanes.running();
        let Some(any) = running.iter().next() else { return };
        for (holds, bit) in facts.iter_mut().zip(&self.bits) {
            if let Some(bit) = *bit {
                *holds |= lanes.fact(bit) & running;
            }
        }
        let implied = self.by_phase.entry(lanes.phase()).or_insert_with(|| {
            let terms = game.facts(&lanes.state(any));
            terms.iter().filter_map(|term| tables.facts.find(term)).filter(|&fact| self.bits[fact].is_none()).collect()
        });
        implied.iter().for_each(|&fact| facts[fact] |= running);
    }
}
