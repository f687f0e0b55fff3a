//! A rule as a loop over the bits that are set, and how that is written into the table.

use std::ops::Range;

use crate::native::scan::{MOST_CONDITIONS, MOST_LEVELS, SPREAD};

/// One bit of a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotBit {
    /// The slot.
    pub slot: u32,
    /// From 0 to 63.
    pub bit: u8,
}

/// A word that narrows the lanes of an [`Update`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Condition {
    /// A slot, rotated so that this bit comes first.
    Rotated(SlotBit),
    /// All ones if this bit is set.
    Spread(SlotBit),
}

/// If its triggers are set, it sets those of its lanes in a slot that all its conditions have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Update {
    /// Only the first [`Scan::levels`] count.
    pub triggers: [SlotBit; MOST_LEVELS],
    /// The slot that it writes.
    pub target: u32,
    /// Only the first [`Scan::conditions`] count.
    pub conditions: [Condition; MOST_CONDITIONS],
    /// The bits that it can set.
    pub lanes: u64,
}

/// Updates, of which only those whose triggers are set cost time. None may read a slot that one writes.
#[derive(Clone, Debug)]
pub struct Scan {
    /// The triggers of each update: 1 or 2.
    pub levels: usize,
    /// The conditions of each update.
    pub conditions: usize,
    /// In any order.
    pub updates: Vec<Update>,
}

impl Scan {
    /// The most triggers of an update.
    pub const MOST_LEVELS: usize = MOST_LEVELS;
    /// The most conditions of an update.
    pub const MOST_CONDITIONS: usize = MOST_CONDITIONS;

    /// Appends it to `table`, and gives the start for [`Op::Scan`](super::Op::Scan). It first empties the slots `cleared`.
    pub fn write(mut self, cleared: Range<usize>, table: &mut Vec<u64>) -> u32 {
        self.updates.sort_unstable();
        let probes = self.list(&self.updates, 0, table);
        table.extend([halves(cleared.start, cleared.end), halves(self.levels, self.conditions), probes]);
        table.len() as u32 - 3
    }

    /// Writes the list for `updates`, which agree in their triggers before `level`.
    fn list(&self, updates: &[Update], level: usize, table: &mut Vec<u64>) -> u64 {
        let words: Vec<u64> = if level == self.levels {
            updates.iter().flat_map(|update| self.words(update)).collect()
        } else {
            let by_slot = updates.chunk_by(|a, b| a.triggers[level].slot == b.triggers[level].slot);
            by_slot.flat_map(|updates| self.probe(updates, level, table)).collect()
        };
        table.extend(&words);
        halves(table.len() - words.len(), table.len())
    }

    fn probe(&self, updates: &[Update], level: usize, table: &mut Vec<u64>) -> [u64; 2] {
        let (SlotBit { slot, bit: lowest }, mut lists, mut mask) = (updates[0].triggers[level], [0; 64], 0_u64);
        for updates in updates.chunk_by(|a, b| a.triggers[level] == b.triggers[level]) {
            let bit = updates[0].triggers[level].bit;
            lists[usize::from(bit)] = self.list(updates, level + 1, table);
            mask |= 1 << bit;
        }
        let first = table.len().wrapping_sub(lowest.into());
        table.extend(&lists[lowest.into()..=mask.ilog2() as usize]);
        [mask, halves(slot as usize, first)]
    }

    fn words(&self, update: &Update) -> impl Iterator<Item = u64> {
        let mut fields = [update.target as usize; 1 + MOST_CONDITIONS];
        for (field, &condition) in fields[1..].iter_mut().zip(&update.conditions) {
            *field = match condition {
                Condition::Rotated(SlotBit { slot, bit }) => slot << 8 | u32::from(bit),
                Condition::Spread(SlotBit { slot, bit }) => slot << 8 | SPREAD | ((u32::from(bit) + 1) % 64),
            } as usize;
        }
        let pairs = (0..=self.conditions / 2).map(move |nth| halves(fields[2 * nth], fields[2 * nth + 1]));
        std::iter::once(update.lanes).chain(pairs)
    }
}

impl Update {
    /// The same update, with other slots for those that it reads, and for the one that it writes.
    #[must_use]
    pub fn map(self, read: impl Fn(u32) -> u32, written: impl Fn(u32) -> u32) -> Self {
        let moved = |SlotBit { slot, bit }| SlotBit { slot: read(slot), bit };
        let conditions = self.conditions.map(|condition| match condition {
            Condition::Rotated(place) => Condition::Rotated(moved(place)),
            Condition::Spread(place) => Condition::Spread(moved(place)),
        });
        Self { triggers: self.triggers.map(moved), target: written(self.target), conditions, lanes: self.lanes }
    }
}

fn halves(low: usize, high: usize) -> u64 {
    u64::from(low as u32) | (high as u64) << 32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::native::scan;

    const INPUTS: usize = 6;
    const SLOTS: usize = 10;

    fn random_update(rng: &mut Rng) -> Update {
        let place = |rng: &mut Rng| SlotBit { slot: rng.below(INPUTS) as u32, bit: rng.below(64) as u8 };
        Update {
            triggers: std::array::from_fn(|_| place(rng)),
            target: (INPUTS + rng.below(SLOTS - INPUTS)) as u32,
            conditions: std::array::from_fn(|_| [Condition::Rotated, Condition::Spread][rng.below(2)](place(rng))),
            lanes: rng.next_u64() & rng.next_u64() & rng.next_u64(),
        }
    }

    #[test]
    fn a_scan_does_what_its_updates_say_bit_by_bit() {
        for seed in 0..600 {
            let mut rng = Rng::new(seed);
            let (levels, conditions) = (1 + rng.below(MOST_LEVELS), rng.below(MOST_CONDITIONS + 1));
            let updates: Vec<Update> = (0..rng.below(80)).map(|_| random_update(&mut rng)).collect();
            let mut frame: Vec<u64> = (0..SLOTS).map(|_| rng.next_u64() | rng.next_u64()).collect();
            let (mut expected, cleared) = (frame.clone(), INPUTS..SLOTS - 1);
            expected[cleared.clone()].fill(0);
            let is_set = |place: SlotBit, past: u8| frame[place.slot as usize] >> ((place.bit + past) % 64) & 1 == 1;
            for update in updates.iter().filter(|it| it.triggers[..levels].iter().all(|&place| is_set(place, 0))) {
                for lane in (0..64).filter(|lane| update.lanes >> lane & 1 == 1) {
                    let holds = update.conditions[..conditions].iter().all(|&condition| match condition {
                        Condition::Rotated(place) => is_set(place, lane),
                        Condition::Spread(place) => is_set(place, 0),
                    });
                    expected[update.target as usize] |= u64::from(holds) << lane;
                }
            }
            let mut table = vec![0; rng.below(3)];
            let start = Scan { levels, conditions, updates }.write(cleared, &mut table);
            assert_eq!((scan(&mut frame, &table, start as usize), frame), (Some(()), expected), "seed {seed}");
        }
    }

    #[test]
    fn a_scan_that_leaves_its_frame_or_table_stops() {
        let updates = vec![random_update(&mut Rng::new(1))];
        let mut table = Vec::new();
        let start = Scan { levels: 1, conditions: 0, updates }.write(0..0, &mut table) as usize;
        assert_eq!(scan(&mut [!0; INPUTS], &table, start), None);
        assert_eq!(scan(&mut [!0; SLOTS], &table, start + 1), None);
    }
}
