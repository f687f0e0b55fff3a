//! A set of small numbers, laid out as the bits of a state are.

use crate::native::ones;

/// A set that grows as needed. Number `n` is bit `n % 64` of word `n / 64`.
///
/// ```
/// let bits: ggp_core::BitSet = [1, 64].into_iter().collect();
/// assert_eq!(bits.among([3, 0]).collect::<Vec<_>>(), [1]);
/// assert_eq!(bits.cleared_in(&[3, 1, 7]).collect::<Vec<_>>(), [1, 0, 7]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BitSet(pub(crate) Vec<u64>);

impl BitSet {
    /// Adds a number.
    pub fn insert(&mut self, bit: usize) {
        self.0.resize(self.0.len().max(bit / 64 + 1), 0);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// Whether it has this number.
    pub fn contains(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    /// Its words. Those after the last are all 0.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// Its numbers, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.among(std::iter::repeat(u64::MAX))
    }

    /// Those of its numbers whose bits are set in `words`, in ascending order.
    #[inline]
    pub fn among(&self, words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .zip(words)
            .enumerate()
            .flat_map(|(nth, (own, word))| ones(own & word).map(move |bit| 64 * nth + bit))
    }

    /// The words of `state`, without these bits.
    #[inline]
    pub fn cleared_in(&self, state: &[u64]) -> impl Iterator<Item = u64> {
        state.iter().enumerate().map(|(nth, word)| word & !self.0.get(nth).unwrap_or(&0))
    }
}

impl FromIterator<usize> for BitSet {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut all = Self::default();
        bits.into_iter().for_each(|bit| all.insert(bit));
        all
    }
}
