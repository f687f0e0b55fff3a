//! One bit for each lane.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Range};

use crate::native::ones;

/// A set of lanes: bit `i % 64` of word `i / 64` stands for lane `i`.
///
/// ```
/// use ggp_core::Mask;
///
/// let overlap = Mask::range(0..100) & Mask::range(90..512);
/// assert_eq!(overlap.count(), 10);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub struct Mask(pub [u64; Mask::WORDS]);

impl Mask {
    /// The number of lanes. It is the same on every machine, so a seed means the same too.
    pub const LANES: usize = 512;
    /// The number of words.
    pub const WORDS: usize = Self::LANES / 64;
    /// No lane.
    pub const NONE: Self = Self([0; Self::WORDS]);
    /// Every lane.
    pub const ALL: Self = Self([u64::MAX; Self::WORDS]);

    /// The lanes in a range.
    #[inline]
    pub fn range(lanes: Range<usize>) -> Self {
        let below = |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word).min(64) as u32);
        Self(std::array::from_fn(|word| below(lanes.end, word) & !below(lanes.start, word)))
    }

    /// Whether `lane` is in the set.
    #[inline]
    pub fn contains(&self, lane: usize) -> bool {
        self.0.get(lane / 64).is_some_and(|word| word >> (lane % 64) & 1 == 1)
    }

    /// Whether no lane is in the set.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    /// How many lanes are in the set.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lanes, in ascending order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..Self::WORDS).flat_map(move |word| ones(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

/// Stops LLVM from vectorising the enclosing loop.
///
/// With AVX-512 it would turn a loop over masks into gathers of one word from each of eight masks,
/// which is twenty times slower than the one instruction for each mask that it makes otherwise.
#[inline(always)]
#[allow(unsafe_code, reason = "an empty asm block is the only stable way to say this")]
fn keep_masks_whole() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it has no instructions.
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

macro_rules! bitwise {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident;)*) => {$(
        impl $trait for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }

        impl $assign_trait for Mask {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                keep_masks_whole();
                for word in 0..Self::WORDS {
                    self.0[word].$assign(other.0[word]);
                }
            }
        }
    )*};
}

bitwise! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
