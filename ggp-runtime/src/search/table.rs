//! Tables keyed by hash, and by move.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::{Move, Role};

const FIRST_KEY: u64 = 0x243f_6a88_85a3_08d3;

/// A 64-bit hash of a state. Among ten million states, two share one with odds of 1 in 370,000.
///
/// So a proof never rests on it alone: see [`StateTable`](super::states::StateTable).
#[inline]
pub(crate) fn key_of(state: &[u64]) -> u64 {
    key_of_words(state.iter().copied())
}

/// A hash of `state` without `bits`. It is not the key of the state that has only the other bits.
#[inline]
pub(crate) fn key_without(bits: &ggp_core::BitSet, state: &[u64]) -> u64 {
    mix(key_of_words(bits.cleared_in(state)))
}

#[inline]
pub(crate) fn key_of_words(words: impl Iterator<Item = u64>) -> u64 {
    mix(words.fold(FIRST_KEY, |key, word| mix(key ^ word)))
}

/// The word that gives a state of two words the same hash, whatever its `first` is.
#[cfg(test)]
pub(crate) fn word_that_collides(first: u64) -> u64 {
    mix(FIRST_KEY ^ first)
}

#[inline]
pub(crate) fn mix(word: u64) -> u64 {
    let wide = u128::from(word ^ 0x1319_8a2e_0370_7344) * 0x9e37_79b9_7f4a_7c15;
    (wide >> 64) as u64 ^ wide as u64
}

/// Keys are hashes already.
#[derive(Clone, Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are u64");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub(super) const SHARDS: usize = 64;

/// The shard for a hash. A shard's own map uses the lowest and the highest bits.
#[inline]
pub(super) fn shard_of(key: u64) -> usize {
    (key >> 40) as usize % SHARDS
}

/// A map from hashes. It grows one shard at a time, so that no insertion pauses long enough to miss a clock.
#[derive(Clone)]
pub(crate) struct Table<V> {
    shards: Box<[HashMap<u64, V, BuildHasherDefault<Unchanged>>; SHARDS]>,
    len: usize,
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self { shards: Box::new(std::array::from_fn(|_| HashMap::default())), len: 0 }
    }
}

impl<V> Table<V> {
    #[inline]
    pub fn get(&self, key: u64) -> Option<&V> {
        self.shards[shard_of(key)].get(&key)
    }

    /// Says whether the key is new.
    #[inline]
    pub fn insert(&mut self, key: u64, value: V) -> bool {
        let is_new = self.shards[shard_of(key)].insert(key, value).is_none();
        self.len += usize::from(is_new);
        is_new
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            self.shards.iter_mut().for_each(HashMap::clear);
        }
    }

    /// The memory taken just after growing, when only 7 slots in 16 are used.
    pub fn bytes(&self) -> usize {
        self.len * (size_of::<(u64, V)>() + 1) * 16 / 7
    }
}

/// A value for each move of each role. It grows on demand, since the interpreter numbers moves as it meets them.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByMove<T>(Vec<Vec<T>>);

impl<T: Copy + Default> ByMove<T> {
    #[inline]
    pub fn get(&self, role: Role, action: Move) -> T {
        self.row(role).get(action.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn get_mut(&mut self, role: Role, action: Move) -> &mut T {
        &mut self.row_mut(role, action.index() + 1)[action.index()]
    }

    #[inline]
    pub fn row(&self, role: Role) -> &[T] {
        self.0.get(role.index()).map_or(&[], Vec::as_slice)
    }

    /// The role's row, with at least `len` values.
    #[inline]
    pub fn row_mut(&mut self, role: Role, len: usize) -> &mut [T] {
        if self.0.len() <= role.index() {
            self.0.resize(role.index() + 1, Vec::new());
        }
        let row = &mut self.0[role.index()];
        if row.len() < len {
            row.resize(len, T::default());
        }
        row
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten()
    }
}

/// A weighted sum of scores from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Samples {
    /// How many samples, not always a whole number.
    pub weight: f32,
    /// The sum of their scores.
    pub sum: f32,
}

impl Samples {
    /// Past this weight an `f32` would start to lose single samples.
    const HEAVIEST: f32 = 1e6;

    /// One sample.
    #[inline]
    pub fn of(score: f32) -> Self {
        Self { weight: 1.0, sum: score }
    }

    /// Adds other samples. A sum that grows very heavy is halved.
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.weight += other.weight;
        self.sum += other.sum;
        if self.weight > Self::HEAVIEST {
            self.scale(0.5);
        }
    }

    /// Multiplies the weight, and keeps the mean.
    #[inline]
    pub fn scale(&mut self, factor: f32) {
        self.weight *= factor;
        self.sum *= factor;
    }

    /// The mean score, or `unknown` if there are no samples.
    #[inline]
    pub fn mean_or(self, unknown: f32) -> f32 {
        if self.weight > 0.0 { self.sum / self.weight } else { unknown }
    }
}

/// The natural logarithm of a number from 1 on, to within 0.06. The bits of a float give that without a call.
#[inline]
pub(crate) fn rough_log(number: f32) -> f32 {
    (number.to_bits() - 1.0_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// The index of the first of the highest `values`, or 0 if there are none.
#[inline]
pub(crate) fn best_index(values: impl Iterator<Item = f32>) -> usize {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, value) in values.enumerate() {
        best = std::hint::select_unpredictable(value > highest, index, best);
        highest = if value > highest { value } else { highest };
    }
    best
}
