//! The size of a join, without running it. This is Knuth's estimate: the mean, over random paths, of the product of the choices met.

use ggp_core::Rng;

use super::Join;
use crate::cost::budget::Exceeded;
use crate::ground::store::Store;
use crate::ground::terms::{TermId, UNBOUND};
use crate::rules::Variable;

const PATHS: usize = 160;
/// The paths are dealt into this many batches, each of which gives an estimate.
const BATCHES: usize = 4;
const DEAD_END_WEIGHT: f64 = 0.1;
/// A low estimate is made only if the tables have this many rows together, and allows for a join this many times smaller.
const WORTH_FORESEEING: f64 = 1e6;
const MOST_OVERESTIMATE: f64 = 2.0;
/// An atom is not counted if it takes more bindings than this to find all its solutions.
const MOST_BINDINGS: u64 = 500;

/// What a solution with these values counts for.
type Worth<'w, 'a> = &'w mut dyn FnMut(&mut Store<'a>, &[TermId]) -> Result<f64, Exceeded>;

impl Join<'_> {
    /// About how many solutions there are, plus a share for the dead ends on the way to them.
    pub(in crate::ground) fn estimate(&mut self, store: &mut Store) -> Result<f64, Exceeded> {
        Ok(self.sample(store, DEAD_END_WEIGHT, &mut |_, _| Ok(1.0))?.iter().sum::<f64>() / BATCHES as f64)
    }

    /// The `worth` of all solutions, erring far on the low side. One lucky path can inflate a mean, so the least batch counts.
    pub(in crate::ground) fn low_estimate<'a>(
        &mut self,
        store: &mut Store<'a>,
        worth: Worth<'_, 'a>,
    ) -> Result<usize, Exceeded> {
        let rows = self.sources.iter().map(|source| store.tables[source.table].rows.len() as f64);
        if rows.product::<f64>() < WORTH_FORESEEING {
            return Ok(0);
        }
        Ok((self.sample(store, 0.0, worth)?.into_iter().fold(f64::INFINITY, f64::min) / MOST_OVERESTIMATE) as usize)
    }

    /// A low estimate of the instances of the wanted atom. Each solution counts for its share among those with its atom.
    pub(in crate::ground) fn low_estimate_of_atoms(&mut self, store: &mut Store) -> Result<usize, Exceeded> {
        let head: Vec<Variable> = self.wanted.iter().flat_map(|(_, variables)| variables).copied().collect();
        let mut twin = Join::new(self.values.len(), self.sources.clone(), self.tests.clone());
        self.low_estimate(store, &mut |store, values| {
            twin.values.fill(UNBOUND);
            head.iter().for_each(|&variable| twin.values[variable] = values[variable.index()]);
            let count = if twin.start_from_values(store)? { twin.count_solutions(store)? } else { None };
            Ok(count.map_or(0.0, |count| 1.0 / f64::from(count.max(1))))
        })
    }

    /// `None` if that takes too many bindings.
    fn count_solutions(&mut self, store: &mut Store) -> Result<Option<u32>, Exceeded> {
        let Some(nth) = self.narrowest() else { return Ok(Some(1)) };
        let (matches, bound, replaced, mut total) = (self.matches[nth], self.bound.len(), self.replaced.len(), 0);
        for choice in 0..matches.count {
            let row = store.tables[self.sources[nth].table].row(matches, choice);
            let count = if self.bind(store, nth, row)? { self.count_solutions(store)? } else { Some(0) };
            self.undo(bound, replaced);
            match count.filter(|_| self.bindings - self.run_start <= MOST_BINDINGS) {
                Some(count) => total += count,
                None => return Ok(None),
            }
        }
        Ok(Some(total))
    }

    fn sample<'a>(
        &mut self,
        store: &mut Store<'a>,
        dead_end: f64,
        worth: Worth<'_, 'a>,
    ) -> Result<[f64; BATCHES], Exceeded> {
        let (mut rng, mut totals) = (Rng::new(0), [0.0; BATCHES]);
        if !self.start(store, None)? {
            return Ok(totals);
        }
        if self.narrowest().is_none() {
            return Ok([1.0; BATCHES]);
        }
        for path in 0..PATHS {
            let (mut weight, mut is_first, mut is_alive) = (1.0, true, true);
            while let Some(nth) = self.narrowest().filter(|_| is_alive) {
                let matches = self.matches[nth];
                // The first choice is spread evenly, which makes small joins nearly exact.
                let fraction = if is_first { (path as f64 + rng.fraction()) / PATHS as f64 } else { rng.fraction() };
                is_first = false;
                weight *= f64::from(matches.count);
                let choice = ((fraction * f64::from(matches.count)) as u32).min(matches.count - 1);
                let row = store.tables[self.sources[nth].table].row(matches, choice);
                is_alive = self.bind(store, nth, row)?;
            }
            totals[path % BATCHES] += weight * if is_alive { worth(store, &self.values)? } else { dead_end };
            self.undo(0, 0);
        }
        Ok(totals.map(|total| total / (PATHS / BATCHES) as f64))
    }
}
