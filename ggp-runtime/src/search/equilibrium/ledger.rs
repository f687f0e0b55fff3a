//! Counts memory before it is allocated.

use std::collections::HashMap;
use std::hash::Hash;

use super::EquilibriumError;

/// The bytes that may still be allocated. A collection that grows needs its old and its new block at once.
pub(super) struct Ledger {
    pub left: usize,
}

impl Ledger {
    /// So that an index fits in 32 bits.
    const MOST_ITEMS: usize = u32::MAX as usize;

    pub fn take(&mut self, bytes: usize) -> Result<(), EquilibriumError> {
        self.left = self.left.checked_sub(bytes).ok_or(EquilibriumError::OutOfMemory)?;
        Ok(())
    }

    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), EquilibriumError> {
        self.reserve(list, 1)?;
        list.push(item);
        Ok(())
    }

    pub fn extend<T: Copy>(&mut self, list: &mut Vec<T>, items: &[T]) -> Result<(), EquilibriumError> {
        self.reserve(list, items.len())?;
        list.extend_from_slice(items);
        Ok(())
    }

    pub fn replace<T: Copy>(&mut self, list: &mut Vec<T>, items: &[T]) -> Result<(), EquilibriumError> {
        list.clear();
        self.extend(list, items)
    }

    pub fn insert<K: Eq + Hash, V>(
        &mut self,
        map: &mut HashMap<K, V>,
        key: K,
        value: V,
    ) -> Result<(), EquilibriumError> {
        if map.len() == map.capacity() {
            // A table has eight buckets for seven entries and a control byte for each, and grows by doubling.
            let bytes = map.capacity().div_ceil(7) * 8 * (size_of::<(K, V)>() + 1);
            self.take(bytes.saturating_mul(2))?;
            self.left += bytes;
        }
        map.insert(key, value);
        Ok(())
    }

    fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), EquilibriumError> {
        let (needed, old) = (list.len() + more, list.capacity());
        if needed > old {
            let new = needed.max(old + old / 2);
            if new > Self::MOST_ITEMS {
                return Err(EquilibriumError::OutOfMemory);
            }
            self.take(new.saturating_mul(size_of::<T>()))?;
            list.try_reserve_exact(new - list.len()).map_err(|_| EquilibriumError::OutOfMemory)?;
            self.left += old * size_of::<T>();
        }
        Ok(())
    }
}
