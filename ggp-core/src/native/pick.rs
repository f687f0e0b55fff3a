//! Operations on words for scalar kernels, above all choosing a random set bit.

#![allow(unsafe_code, reason = "instructions that are found at run time")]

use std::hint::select_unpredictable;

/// The way to find the `n`th set bit on this machine.
#[derive(Clone, Copy)]
pub struct Bits {
    /// True only if the machine has BMI2, and its `pdep` is quick.
    deposit: bool,
}

impl Bits {
    #[inline(always)]
    fn nth(self, mut word: u64, n: u32) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.deposit {
            // SAFETY: `deposit` is set only after BMI2 was detected.
            return unsafe { std::arch::x86_64::_pdep_u64(1_u64.wrapping_shl(n), word) }.trailing_zeros() as usize;
        }
        let _ = self.deposit;
        (0..n).for_each(|_| word &= word.wrapping_sub(1));
        word.trailing_zeros() as usize
    }
}

/// The random numbers of one playout, at one multiplication each.
///
/// This is Lehmer's generator, with a multiplier from Steele and Vigna's tables of 2022. Its low bits are weak, so only the
/// top ones are used, and each playout gets a new seed.
#[repr(transparent)]
pub struct Dice(u64);

impl Dice {
    /// `seed` should be random in all its bits.
    #[inline(always)]
    pub fn new(seed: u64) -> Self {
        Self(seed | 1)
    }

    #[inline(always)]
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(0xf135_7aea_2e62_a9c5);
        ((u128::from(self.0) * bound as u128) >> 64) as usize
    }
}

/// Runs `work`, which should be `#[inline(always)]`, compiled for the bit instructions that this machine has.
///
/// Those include AVX2 if it `wants_vectors`. rustc then also packs other work into vectors, which is mostly slower.
#[inline(always)]
pub fn with_best_bits<R>(wants_vectors: bool, work: impl FnOnce(Bits) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "popcnt,bmi1,bmi2")]
        fn with_bmi<R>(work: impl FnOnce(Bits) -> R) -> R {
            work(Bits { deposit: has_quick_deposit() })
        }
        #[target_feature(enable = "popcnt,bmi1,bmi2,avx2")]
        fn with_vectors<R>(work: impl FnOnce(Bits) -> R) -> R {
            work(Bits { deposit: has_quick_deposit() })
        }
        if is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
            // SAFETY: the features were just detected.
            return unsafe {
                if wants_vectors && is_x86_feature_detected!("avx2") { with_vectors(work) } else { with_bmi(work) }
            };
        }
    }
    let _ = wants_vectors;
    work(Bits { deposit: false })
}

/// Before Zen 3, whose family is 0x19, AMD runs `pdep` as microcode, and a plain loop is quicker. So does Hygon.
#[cfg(target_arch = "x86_64")]
#[inline]
fn has_quick_deposit() -> bool {
    static ANSWER: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        #[allow(unused_unsafe, reason = "older Rust asks for it")]
        // SAFETY: every x86-64 processor has these two leaves.
        let [maker, model] = [0, 1].map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
        let family = (model.eax >> 8 & 0xf) + (model.eax >> 20 & 0xff);
        family >= 0x19 || ![*b"Auth", *b"Hygo"].contains(&maker.ebx.to_le_bytes())
    });
    *ANSWER
}

/// The move behind a uniformly random set bit of `legal`, or `None` if no bit is set.
#[inline(always)]
pub fn pick(bits: Bits, legal: &[u64], likely: &[u8], moves: &[[u32; 64]], dice: &mut Dice) -> Option<u64> {
    moves.as_flattened().get(pick_bit(bits, legal, likely, dice)? as usize).map(|&action| action.into())
}

/// A uniformly random set bit of `legal`, counted across its words, or `None` if no bit is set.
///
/// Unless it is empty, `likely` lists every bit that can be set, and one is tried first. That does not depend on the state, so
/// the processor can start on the move before it knows that it is legal.
#[inline(always)]
pub fn pick_bit(bits: Bits, legal: &[u64], likely: &[u8], dice: &mut Dice) -> Option<u64> {
    if let ([word], [_, ..]) = (legal, likely) {
        let guess = likely[dice.below(likely.len())] % 64;
        if word >> guess & 1 == 1 {
            return Some(guess.into());
        }
    }
    let mut total = 0;
    for word in legal {
        total += word.count_ones();
    }
    if total == 0 {
        return None;
    }
    let rank = dice.below(total as usize) as u32;
    let (first, mut before) = if legal.len() > 2 * BLOCK { block_of(legal, rank) } else { (0, 0) };
    let words = if legal.len() > 2 * BLOCK { &legal[first..legal.len().min(first + BLOCK)] } else { legal };
    // Which word holds the bit is a coin toss, so a branch would often be mispredicted.
    let mut found = (0, legal[0], 0);
    for (index, &word) in words.iter().enumerate() {
        found = select_unpredictable(before <= rank, (index, word, before), found);
        before += word.count_ones();
    }
    let (index, word, before) = found;
    Some((64 * (first + index) + bits.nth(word, rank - before) % 64) as u64)
}

/// A long list of words is searched in blocks of this many.
const BLOCK: usize = 12;

/// The first word of the block that holds set bit number `rank`, and the set bits before that block.
#[inline(always)]
fn block_of(legal: &[u64], rank: u32) -> (usize, u32) {
    let (mut first, mut before) = (0, 0);
    for block in legal.as_chunks::<BLOCK>().0 {
        let after = block.iter().fold(before, |count, word| count + word.count_ones());
        if after > rank {
            break;
        }
        (first, before) = (first + BLOCK, after);
    }
    (first, before)
}

/// The set bits of a word, lowest first.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// All ones if `word` is not zero.
#[inline(always)]
pub fn any(word: u64) -> u64 {
    u64::from(word != 0).wrapping_neg()
}

/// All ones if the bit of `word` is set.
#[inline(always)]
pub fn spread(word: u64, bit: u32) -> u64 {
    (word.wrapping_shr(bit) & 1).wrapping_neg()
}

/// Where the row of a move starts in a table. A number past the `last` move reads the last row.
#[inline(always)]
pub fn row(action: u64, last: u64, width: u64) -> usize {
    action.min(last).wrapping_mul(width) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_bit_that_is_picked_has_the_rank_that_was_drawn() {
        let mut rng = Rng::new(1);
        for length in (0..=5 * BLOCK).cycle().take(3000) {
            let sparseness = 1 + rng.below(20);
            let mut word = |_| if rng.below(sparseness) == 0 { rng.next_u64() & rng.next_u64() } else { 0 };
            let (legal, seed) = (Vec::from_iter((0..length).map(&mut word)), rng.next_u64());
            let set: Vec<u64> =
                (0..64 * length as u64).filter(|bit| legal[*bit as usize / 64] >> (bit % 64) & 1 == 1).collect();
            let expected = set.get(Dice::new(seed).below(set.len())).copied();
            assert_eq!(with_best_bits(false, |bits| pick_bit(bits, &legal, &[], &mut Dice::new(seed))), expected);
        }
    }
}
