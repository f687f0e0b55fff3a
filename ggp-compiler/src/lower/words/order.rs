//! Puts coordinates in order, by the game's own successor relations.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ground::{Names, TermId, compare};
use crate::support::FxIndexMap;

/// The values of one coordinate, each with its rank.
#[derive(Debug, PartialEq)]
pub(super) struct Ranks {
    ranks: FxHashMap<TermId, u32>,
    /// Whether a successor relation gave the order.
    pub is_line: bool,
}

impl Ranks {
    pub(super) fn len(&self) -> usize {
        self.ranks.len()
    }

    pub(super) fn of(&self, value: TermId) -> Option<u32> {
        self.ranks.get(&value).copied()
    }
}

pub(super) struct Orders<'a> {
    names: &'a Names,
    symbols: &'a [String],
    /// The paths and cycles of the static relations that pair values one to one.
    chains: Vec<FxHashMap<TermId, u32>>,
    chains_with: FxHashMap<TermId, Vec<usize>>,
}

impl<'a> Orders<'a> {
    pub(super) fn new(names: &'a Names, symbols: &'a [String]) -> Self {
        let mut orders = Self { names, symbols, chains: Vec::new(), chains_with: FxHashMap::default() };
        for atoms in &names.static_atoms {
            // A relation of three, such as addition, is tried with each argument held at each value.
            let mut slices: FxIndexMap<(usize, TermId), Vec<[TermId; 2]>> = FxIndexMap::default();
            for &atom in atoms {
                let pairs = match *names.args(atom) {
                    [a, b] => &[((0, 0), [a, b])][..],
                    [a, b, c] => &[((0, a), [b, c]), ((1, b), [a, c]), ((2, c), [a, b])],
                    _ => break,
                };
                pairs.iter().for_each(|&(slice, pair)| slices.entry(slice).or_default().push(pair));
            }
            slices.values().for_each(|pairs| orders.add_chains(pairs));
        }
        orders
    }

    fn add_chains(&mut self, pairs: &[[TermId; 2]]) {
        // A last value that leads to itself, as in a counter that saturates, does not spoil the order.
        let steps = || pairs.iter().filter(|[from, to]| from != to);
        let mut next: FxHashMap<TermId, TermId> = steps().map(|&[from, to]| (from, to)).collect();
        let reached: FxHashSet<TermId> = steps().map(|&[_, to]| to).collect();
        if next.len() != steps().count() || reached.len() != next.len() {
            return;
        }
        let (starts, others): (Vec<TermId>, Vec<TermId>) =
            steps().map(|&[from, _]| from).partition(|from| !reached.contains(from));
        for start in starts.into_iter().chain(others) {
            let walk = std::iter::successors(Some(start), |value| next.remove(value).filter(|&next| next != start));
            let chain: FxHashMap<TermId, u32> = walk.zip(0..).collect();
            if chain.len() > 2 {
                chain.keys().for_each(|&value| self.chains_with.entry(value).or_default().push(self.chains.len()));
                self.chains.push(chain);
            }
        }
    }

    /// Ranks the values of a column. The chain in which they lie closest together decides.
    pub(super) fn rank(&self, values: impl Iterator<Item = TermId>) -> Arc<Ranks> {
        let mut values: Vec<TermId> = values.collect();
        values.sort_unstable();
        values.dedup();
        let span = |chain: &FxHashMap<TermId, u32>| {
            let widen = |(low, high): (u32, u32), value| chain.get(value).map(|&at| (low.min(at), high.max(at)));
            values.iter().try_fold((u32::MAX, 0), widen).map(|(low, high)| high - low)
        };
        let chains = values.first().and_then(|value| self.chains_with.get(value)).into_iter().flatten();
        let best = chains.filter_map(|&chain| Some((span(&self.chains[chain])?, chain))).min();
        match best {
            Some((_, chain)) => values.sort_by_key(|value| self.chains[chain][value]),
            None => values.sort_by(|&a, &b| compare(&self.names.terms, self.symbols, a, b)),
        }
        Arc::new(Ranks { is_line: best.is_some() && values.len() > 2, ranks: values.into_iter().zip(0..).collect() })
    }
}
