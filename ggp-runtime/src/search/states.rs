//! A table that tells states apart by all their words, for searches whose results are proofs.

use super::table::{SHARDS, key_of, shard_of};

const FEWEST_SLOTS: usize = 8;

/// A map from states, which are numbered in the order of their arrival.
///
/// A hash only says where to look. The index grows one shard at a time, so that no insertion pauses long enough to
/// miss a clock.
pub(crate) struct StateTable<V> {
    shards: Box<[Shard; SHARDS]>,
    words: Vec<u64>,
    /// Where each state ends in `words`. It stays empty for as long as every state has `width` words.
    ends: Vec<usize>,
    width: usize,
    values: Vec<V>,
}

/// Open addressing with linear probing. It is empty, or has a power of two of slots, at most three quarters in use.
#[derive(Default)]
struct Shard {
    slots: Vec<Slot>,
    used: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The low half of the state's hash.
    tag: u32,
    number: u32,
}

impl Slot {
    const FREE: Self = Self { tag: 0, number: u32::MAX };

    fn is_free(self) -> bool {
        self.number == Self::FREE.number
    }
}

impl Shard {
    fn add(&mut self, slot: Slot) {
        self.used += 1;
        if 4 * self.used > 3 * self.slots.len() {
            let larger = vec![Slot::FREE; FEWEST_SLOTS.max(2 * self.slots.len())];
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|slot| !slot.is_free()).for_each(|slot| self.place(slot));
        }
        self.place(slot);
    }

    fn place(&mut self, slot: Slot) {
        let (mut at, mask) = (slot.tag as usize, self.slots.len() - 1);
        while !self.slots[at & mask].is_free() {
            at = at.wrapping_add(1);
        }
        self.slots[at & mask] = slot;
    }
}

impl<V> Default for StateTable<V> {
    fn default() -> Self {
        let shards = Box::new(std::array::from_fn(|_| Shard::default()));
        Self { shards, words: Vec::new(), ends: Vec::new(), width: 0, values: Vec::new() }
    }
}

impl<V> StateTable<V> {
    /// Numbers have 32 bits, so a table with more states counts as too large for any memory.
    const MOST_STATES: usize = 1 << 31;

    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn state(&self, number: usize) -> &[u64] {
        match self.ends.get(number) {
            None => &self.words[number * self.width..][..self.width],
            Some(&end) => &self.words[number.checked_sub(1).map_or(0, |before| self.ends[before])..end],
        }
    }

    pub fn value(&self, number: usize) -> &V {
        &self.values[number]
    }

    #[inline]
    pub fn get(&self, state: &[u64]) -> Option<&V> {
        self.find(key_of(state), state).map(|number| &self.values[number])
    }

    /// Sets the value of `state`, in place of any that it had.
    #[inline]
    pub fn insert(&mut self, state: &[u64], value: V) {
        let key = key_of(state);
        match self.find(key, state) {
            Some(number) => self.values[number] = value,
            None => self.push(key, state, value),
        }
    }

    /// Adds `state` unless it is there already, and says whether it was new.
    #[inline]
    pub fn insert_if_new(&mut self, state: &[u64], value: V) -> bool {
        let key = key_of(state);
        let is_new = self.find(key, state).is_none();
        if is_new {
            self.push(key, state, value);
        }
        is_new
    }

    /// The memory taken just after growing, when only 3 slots in 8 are used.
    pub fn bytes(&self) -> usize {
        if self.len() >= Self::MOST_STATES {
            return isize::MAX as usize;
        }
        let slots = self.len() * (size_of::<Slot>() * 8).div_ceil(3);
        slots + size_of_val(&*self.words) + size_of_val(&*self.ends) + size_of_val(&*self.values)
    }

    #[inline]
    fn find(&self, key: u64, state: &[u64]) -> Option<usize> {
        let slots = &self.shards[shard_of(key)].slots;
        let (mut at, mask) = (key as u32 as usize, slots.len().checked_sub(1)?);
        loop {
            let slot = slots[at & mask];
            if slot.is_free() {
                return None;
            }
            if slot.tag == key as u32 && self.state(slot.number as usize) == state {
                return Some(slot.number as usize);
            }
            at = at.wrapping_add(1);
        }
    }

    fn push(&mut self, key: u64, state: &[u64], value: V) {
        let number = self.len();
        self.shards[shard_of(key)].add(Slot { tag: key as u32, number: number as u32 });
        self.words.extend_from_slice(state);
        self.values.push(value);
        if number == 0 {
            self.width = state.len();
        } else if state.len() != self.width || !self.ends.is_empty() {
            self.ends.extend((self.ends.len()..number).map(|earlier| (earlier + 1) * self.width));
            self.ends.push(self.words.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Rng;

    #[test]
    fn it_agrees_with_an_ordered_map_on_states_of_one_length_and_then_of_several() {
        let (mut rng, mut table, mut map) = (Rng::new(1), StateTable::default(), BTreeMap::new());
        for step in 0..20_000 {
            let length = if step < 5_000 { 3 } else { rng.below(5) };
            let state: Vec<u64> = (0..length).map(|_| rng.below(12) as u64).collect();
            assert_eq!(table.get(&state), map.get(&state));
            table.insert(&state, step);
            map.insert(state, step);
        }
        assert_eq!(table.len(), map.len());
        assert!((0..table.len()).all(|number| map[table.state(number)] == *table.value(number)));
    }
}
