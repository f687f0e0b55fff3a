//! Random bits and numbers for every lane at once.

use super::adders::full_adder;
use super::arithmetic::Arithmetic;
use super::vector::Part;
use super::vector::Portable;
use crate::{Mask, Rng};

/// A fraction that multiplies a large count has this many more bits than it, which bounds the bias by `2^-10`.
const EXTRA_BITS: usize = 10;

/// Eight xorshift128+ generators side by side. They need no multiplication, which AVX2 lacks for words.
pub(super) struct Noise([Mask; 2]);

/// The generators of one part.
struct Stream<V>(V, V);

impl Noise {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self(std::array::from_fn(|_| Mask(std::array::from_fn(|_| rng.next_u64()))))
    }

    #[inline(always)]
    pub(super) fn mask(&mut self) -> Mask {
        let mut mask = Mask::NONE;
        Part::<Portable>::each(
            #[inline(always)]
            |part| {
                let mut stream = self.open(part);
                // The lowest bit of a sum is the weakest, so the upper half of another covers it.
                part.set(&mut mask, stream.next() ^ stream.next().right(32));
                self.close(part, stream);
            },
        );
        mask
    }

    /// In each lane that is `running`, a uniformly random number below its `count`. Numbers are bit-sliced, low bit first.
    ///
    /// Every part takes the same number of steps, so the result does not depend on how wide a part is.
    #[inline(always)]
    pub(super) fn below<V: Arithmetic, const BITS: usize>(
        &mut self,
        part: Part<V>,
        count: [V; BITS],
        running: V,
    ) -> [V; BITS] {
        let (none, mut stream, narrow) = (part.get(&Mask::NONE), self.open(part), BITS.min(8));
        let (mut bytes, mut rank) = ([none; 8], [none; BITS]);
        bytes[..narrow].copy_from_slice(&count[..narrow]);
        rank[..narrow].copy_from_slice(&stream.below_bytes(part, bytes)[..narrow]);
        if BITS > 8 {
            let (mut fork, mut is_large) = (Stream(stream.next(), stream.next()), none);
            for &digit in &count[narrow..] {
                is_large = is_large | (digit & running);
            }
            if part.any(is_large) {
                for (digit, large) in rank.iter_mut().zip(fork.below_any(part, count)) {
                    *digit = (*digit & !is_large) | (large & is_large);
                }
            }
        }
        self.close(part, stream);
        rank
    }

    #[inline(always)]
    fn open<V: Arithmetic>(&self, part: Part<V>) -> Stream<V> {
        Stream(part.get(&self.0[0]), part.get(&self.0[1]))
    }

    #[inline(always)]
    fn close<V: Arithmetic>(&mut self, part: Part<V>, stream: Stream<V>) {
        part.set(&mut self.0[0], stream.0);
        part.set(&mut self.0[1], stream.1);
    }
}

impl<V: Arithmetic> Stream<V> {
    #[inline(always)]
    fn next(&mut self) -> V {
        let (a, b) = (self.0 ^ self.0.left(23), self.1);
        *self = Self(b, a ^ a.right(18) ^ b ^ b.right(5));
        self.1.plus(b)
    }

    /// Turns each count into a byte, which the processor multiplies by a fraction of 24 bits.
    ///
    /// A lane's first eight bits are its own, and the rest are those of two other lanes. That ties lanes slightly to each other,
    /// but biases none, and halves the random bits.
    #[inline(always)]
    fn below_bytes(&mut self, part: Part<V>, mut digits: [V; 8]) -> [V; 8] {
        exchange::<V, 1>(part, &mut digits);
        exchange::<V, 2>(part, &mut digits);
        exchange::<V, 4>(part, &mut digits);
        let (lower, mut rest) = (part.get(&Mask([0x00ff_00ff_00ff_00ff; Mask::WORDS])), self.next());
        for counts in &mut digits {
            let (first, even, odd) = (self.next(), *counts & lower, counts.upper_bytes());
            let even = even.times_low(first & lower).plus(even.times_high(rest));
            let odd = odd.times_low(first.upper_bytes()).plus(odd.times_high(rest));
            (*counts, rest) = (even.upper_bytes() | (odd & !lower), first);
        }
        exchange::<V, 4>(part, &mut digits);
        exchange::<V, 2>(part, &mut digits);
        exchange::<V, 1>(part, &mut digits);
        digits
    }

    /// Multiplies without leaving the slices, by adding and halving for each bit of a fraction.
    #[inline(always)]
    fn below_any<const BITS: usize>(&mut self, part: Part<V>, count: [V; BITS]) -> [V; BITS] {
        let none = part.get(&Mask::NONE);
        let mut rank = [none; BITS];
        for _ in 0..BITS + EXTRA_BITS {
            let (bit, mut carry) = (self.next(), none);
            for digit in 0..BITS {
                (rank[digit.saturating_sub(1)], carry) = full_adder(rank[digit], count[digit] & bit, carry);
            }
            rank[BITS - 1] = carry;
        }
        rank
    }
}

/// Swaps the bit `STEP` of a vector's number with that of a place in a byte. All three transpose each square of 8 by 8 bits.
#[inline(always)]
fn exchange<V: Arithmetic, const STEP: usize>(part: Part<V>, rows: &mut [V; 8]) {
    let lower = part.get(&const { Mask([u64::MAX / ((1 << STEP) + 1); Mask::WORDS]) });
    for pair in 0..4 {
        let row = pair / STEP * 2 * STEP + pair % STEP;
        let differences = (rows[row].right(STEP as i32) ^ rows[row + STEP]) & lower;
        rows[row + STEP] = rows[row + STEP] ^ differences;
        rows[row] = rows[row] ^ differences.left(STEP as i32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers in one lane of some slices.
    fn number(digits: &[Portable], lane: usize) -> u64 {
        digits.iter().rev().fold(0, |number, digit| 2 * number + (digit.0 >> lane & 1))
    }

    #[test]
    fn a_rank_is_the_integer_part_of_the_count_times_a_fraction() {
        let mut rng = Rng::new(1);
        for _ in 0..50 {
            Part::<Portable>::each(|part| {
                let [a, b, count @ ..]: [Portable; 14] = std::array::from_fn(|_| Portable(rng.next_u64()));
                let mut stream = Stream(a, b);
                let bits: [Portable; 12 + EXTRA_BITS] = std::array::from_fn(|_| stream.next());
                let any = Stream(a, b).below_any(part, count);
                let bytes = Stream(a, b).below_bytes(part, *count.first_chunk().unwrap());
                for lane in 0..64 {
                    assert_eq!(number(&any, lane), (number(&count, lane) * number(&bits, lane)) >> bits.len());
                    let first = bits[1 + lane % 8].0 >> (lane / 8 * 8) & 0xff;
                    let fraction = first << 16 | bits[lane % 8].0 >> (lane / 16 * 16) & 0xffff;
                    assert_eq!(number(&bytes, lane), (number(&count[..8], lane) * fraction) >> 24);
                }
            });
        }
    }
}
