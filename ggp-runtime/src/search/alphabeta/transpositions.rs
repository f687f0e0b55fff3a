//! What alpha-beta remembers of the states that it has searched.
//!
//! Threads share the table without locks. A slot is two words, the first being the key mixed with the
//! second, so an entry that two threads wrote at once reads as absent. A new entry always replaces the old.
//!
//! A slot knows its state only by a hash. So an entry on which a proof could rest is also kept under its whole state.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::search::{Budget, StateTable, mix};

/// The depth stored for a value that no horizon affects.
pub(super) const TO_THE_END: u32 = (1 << DEPTH_BITS) - 1;
const DEPTH_BITS: u32 = 10;
const BEST_BITS: u32 = 13;
const REACH_BITS: u32 = 7;
/// The reach stored for any that is greater.
pub(super) const FAR: u32 = (1 << REACH_BITS) - 1;
/// About how many entries a search makes in a second, and for each state that it visits.
const ENTRIES_A_SECOND: f64 = 1e6;
const STATES_AN_ENTRY: u64 = 2;
const FEWEST_SLOTS: u64 = 1 << 10;
const SLOTS_WITHOUT_LIMIT: u64 = 1 << 20;
/// The conclusive entries are in so many parts, each with its own lock.
const PARTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub value: f32,
    /// Whether the true value is at least `value`, and whether it is at most that.
    pub bounds: [bool; 2],
    pub depth: u32,
    /// The most steps below its state on which the value rests, or [`FAR`].
    pub reach: u32,
    /// The number of the best joint move. It is only a hint, and a very large one is forgotten.
    pub best: usize,
}

impl Entry {
    /// Whether a proof could rest on it. Estimates stay inside the scale, so a value at either end is never one.
    pub fn is_conclusive(&self) -> bool {
        self.depth == TO_THE_END || self.value <= 0.0 || self.value >= 100.0
    }

    #[inline]
    fn pack(self) -> u64 {
        let Self { value, bounds, depth, reach, best } = self;
        u64::from(value.to_bits()) << 32
            | u64::from(bounds[0]) << 31
            | u64::from(bounds[1]) << 30
            | u64::from(depth) << (BEST_BITS + REACH_BITS)
            | u64::from(reach.min(FAR)) << BEST_BITS
            | if best < 1 << BEST_BITS { best as u64 } else { 0 }
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        Self {
            value: f32::from_bits((data >> 32) as u32),
            bounds: [data >> 31 & 1 == 1, data >> 30 & 1 == 1],
            depth: (data >> (BEST_BITS + REACH_BITS)) as u32 & TO_THE_END,
            reach: (data >> BEST_BITS) as u32 & FAR,
            best: data as usize & ((1 << BEST_BITS) - 1),
        }
    }
}

#[derive(Default)]
pub(in crate::search) struct Transpositions {
    slots: Box<[[AtomicU64; 2]]>,
    salt: u64,
    /// Packed entries by their whole state. A part that outgrows its bytes is emptied.
    conclusive: Box<[Mutex<StateTable<u64>>]>,
    bytes_a_part: usize,
}

impl Transpositions {
    /// Grows to suit a search within `budget`, up to `memory` bytes. Growing forgets everything.
    pub fn prepare(&mut self, budget: &Budget, memory: usize) {
        let by_time = budget.time_left().map(|time| (time.as_secs_f64() * ENTRIES_A_SECOND) as u64);
        let by_count = budget.count_left().map(|count| count / STATES_AN_ENTRY);
        let wanted = by_time.into_iter().chain(by_count).min().unwrap_or(SLOTS_WITHOUT_LIMIT);
        let slots = 1 << wanted.min((memory / 2 / size_of::<[AtomicU64; 2]>()) as u64).max(FEWEST_SLOTS).ilog2();
        if slots > self.slots.len() {
            self.slots = Box::default();
            self.slots = std::iter::repeat_with(Default::default).take(slots).collect();
            self.conclusive = std::iter::repeat_with(Mutex::default).take(PARTS).collect();
        }
        self.bytes_a_part = memory.saturating_sub(size_of_val(&*self.slots)) / PARTS;
    }

    /// Makes every entry read as absent.
    pub fn forget(&mut self) {
        self.conclusive.fill_with(Mutex::default);
        self.salt = mix(self.salt);
    }

    #[inline]
    fn slot(&self, key: u64) -> Option<&[AtomicU64; 2]> {
        self.slots.get(key as usize & self.slots.len().wrapping_sub(1))
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let [check, data] = self.slot(key)?.each_ref().map(|word| word.load(Relaxed));
        (check ^ data == key ^ self.salt).then(|| Entry::unpack(data))
    }

    fn part(&self, key: u64) -> Option<MutexGuard<'_, StateTable<u64>>> {
        let part = self.conclusive.get((key >> 56) as usize % PARTS)?;
        Some(part.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The conclusive entry of the state that has this `key` and these `words`.
    pub(super) fn get_conclusive(&self, key: u64, words: &[u64]) -> Option<Entry> {
        self.part(key)?.get(words).copied().map(Entry::unpack)
    }

    pub(super) fn insert_conclusive(&self, key: u64, words: &[u64], entry: Entry) {
        let Some(mut part) = self.part(key) else { return };
        if part.bytes() >= self.bytes_a_part {
            *part = StateTable::default();
        }
        part.insert(words, entry.pack());
    }

    #[inline]
    pub(super) fn insert(&self, key: u64, entry: Entry) {
        let Some([check, stored]) = self.slot(key) else { return };
        let data = entry.pack();
        check.store(key ^ self.salt ^ data, Relaxed);
        stored.store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    #[test]
    fn an_entry_comes_back_whole_until_it_is_replaced_or_forgotten() {
        let mut table = Transpositions::default();
        table.prepare(&Budget::new(&Limits::playouts(1)), 1 << 20);
        let entry = Entry { value: 62.5, bounds: [false, true], depth: TO_THE_END, reach: FAR, best: 8_191 };
        let same_slot = 7 + FEWEST_SLOTS;
        table.insert(7, entry);
        assert_eq!((table.get(7), table.get(same_slot)), (Some(entry), None));
        table.insert(same_slot, entry);
        assert_eq!((table.get(7), table.get(same_slot)), (None, Some(entry)));
        table.forget();
        assert_eq!(table.get(same_slot), None);
    }
}
