//! The bits in which two states differ. They are listed once, for all the parts of a network to read.

use ggp_core::native::ones;

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub bit: u32,
    /// 1 if the later state has the bit, or else -1.
    pub sign: f32,
}

#[derive(Default)]
pub(super) struct Changes(Vec<Change>);

impl Changes {
    /// Lists those from one state to another, in place of the last.
    #[inline(always)]
    pub fn list(&mut self, from: &[u64], to: &[u64]) {
        self.0.clear();
        for (chunk, (from, to)) in from.chunks(64).zip(to.chunks(64)).enumerate() {
            // A branch for each word would often be mispredicted.
            let differing = from.iter().zip(to).rev().fold(0, |words, (from, to)| words << 1 | u64::from(from != to));
            for word in ones(differing) {
                for bit in ones(from[word] ^ to[word]) {
                    let sign = (to[word] >> bit & 1) as f32 * 2.0 - 1.0;
                    self.0.push(Change { bit: (64 * (64 * chunk + word) + bit) as u32, sign });
                }
            }
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Change] {
        &self.0
    }
}
