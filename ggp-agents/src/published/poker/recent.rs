//! A table of bounded size.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A map that makes room by forgetting the entries that have gone longest without a [use](Self::entry).
///
/// Those in use go to a young half. When that is full it becomes the old half, and what was old is dropped.
pub(super) struct Recent<K, V> {
    young: FxHashMap<K, V>,
    old: FxHashMap<K, V>,
    young_bytes: usize,
    most_bytes: usize,
}

impl<K: Hash + Eq, V> Recent<K, V> {
    /// What an entry takes in a map that has just grown.
    const SLOT: usize = 3 * size_of::<(K, V)>();

    pub fn new(most_bytes: usize) -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, most_bytes }
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.young.get(key).or_else(|| self.old.get(key))
    }

    /// This does not count as a use.
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.young.get_mut(key).or_else(|| self.old.get_mut(key))
    }

    /// The value of `key`, from `make` if it has none. `heap` is the most bytes that the value will ever point to.
    pub fn entry(&mut self, key: K, heap: usize, make: impl FnOnce() -> V) -> &mut V {
        let mut known = None;
        if !self.young.contains_key(&key) {
            known = self.old.remove(&key);
            if self.young_bytes + Self::SLOT + heap > self.most_bytes / 2 {
                (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
            }
            self.young_bytes += Self::SLOT + heap;
        }
        self.young.entry(key).or_insert_with(|| known.unwrap_or_else(make))
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    #[test]
    fn it_keeps_what_is_in_use_and_no_more_than_fits() {
        // An entry takes 3 * 8 + 76 bytes, so ten fit.
        let mut table = Recent::<u32, u32>::new(1000);
        for key in 1..=100 {
            *table.entry(key, 76, || 0) += 1;
            *table.entry(0, 76, || 0) += 1;
            assert!(table.young.len() + table.old.len() <= 10);
        }
        assert_eq!([0, 1, 100].map(|key| table.get(&key).copied()), [Some(100), None, Some(1)]);
    }
}
