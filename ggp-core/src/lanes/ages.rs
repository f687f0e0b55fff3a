//! Finds the lanes that have played for too long, without a counter for each.

use crate::{MAX_PLAYOUT_LENGTH, Mask};

/// A log of starts, oldest first. A lane's latest entry is the one that counts.
#[derive(Default)]
pub(super) struct Ages {
    starts: Vec<(u64, Mask)>,
    now: u64,
}

/// The log is compacted at this length. Live entries have distinct lanes, so half of it goes.
const LONGEST_LOG: usize = 2 * Mask::LANES;

impl Ages {
    #[inline(always)]
    pub(super) fn start(&mut self, lanes: Mask, running: Mask) {
        if running.is_empty() {
            self.starts.clear();
        } else if self.starts.len() >= LONGEST_LOG {
            self.compact(running);
        }
        self.starts.push((self.now, lanes));
    }

    #[inline(always)]
    pub(super) fn tick(&mut self) {
        self.now += 1;
    }

    /// The running lanes that have made [`MAX_PLAYOUT_LENGTH`] moves.
    #[inline(always)]
    pub(super) fn expired(&mut self, running: Mask) -> Mask {
        let now = self.now;
        let is_old = |entry: &(u64, Mask)| entry.0 + u64::from(MAX_PLAYOUT_LENGTH) <= now;
        if !self.starts.first().is_some_and(is_old) {
            return Mask::NONE;
        }
        self.compact(running);
        self.starts.iter().filter(|entry| is_old(entry)).fold(Mask::NONE, |all, entry| all | entry.1)
    }

    #[inline(always)]
    fn compact(&mut self, mut unclaimed: Mask) {
        for (_, lanes) in self.starts.iter_mut().rev() {
            *lanes &= unclaimed;
            unclaimed ^= *lanes;
        }
        self.starts.retain(|(_, lanes)| !lanes.is_empty());
    }
}
