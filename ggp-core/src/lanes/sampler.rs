//! Chooses among a role's moves in every lane, with loops.
//!
//! The compiler unrolls a sampler into the `sample` kernel where a role has few moves. For hundreds,
//! that code would outgrow the instruction cache, and these loops over rows of moves are faster.
//! Numbers are bit-sliced, low bit first.

use crate::native::{Part, Vector, VectorWork};
use crate::program::LaneChoice;
use crate::{Mask, Simd};

const ROW: usize = LaneChoice::LOOPED_WIDTH;
const ROW_BITS: usize = 5;
/// The random fraction has this many more bits than the count, which bounds the bias by `2^-10`.
const EXTRA_BITS: usize = 10;

/// How many random masks a choice among `moves` takes.
pub(super) fn random_bits(moves: usize) -> usize {
    count_bits(moves) + EXTRA_BITS
}

/// The slots of so many places, with their columns and rows.
pub(crate) fn looped_slots(places: usize) -> usize {
    places + ROW + places.div_ceil(ROW)
}

fn count_bits(moves: usize) -> usize {
    if moves < 1 << 12 { 12 } else { 24 }
}

#[derive(Default)]
pub(super) struct Sampler {
    /// How many moves of each row are legal.
    counts: Vec<[Mask; ROW_BITS]>,
    /// The moves after the last full row, filled up with illegal ones.
    last_row: Box<[Mask; ROW]>,
}

struct Choice<'a, const BITS: usize> {
    counts: &'a mut [[Mask; ROW_BITS]],
    /// The full rows, and the last one.
    moves: (&'a [[Mask; ROW]], &'a [Mask; ROW]),
    fraction: &'a [Mask],
    picks: &'a mut [Mask],
    can_move: &'a mut Mask,
}

impl Sampler {
    /// Picks one of the moves set in each lane, given [`random_bits`] masks. Returns the lanes that had any.
    ///
    /// `picks` gets a mask for each column, and then one for each row.
    pub(super) fn choose(&mut self, simd: Simd, moves: &[Mask], fraction: &[Mask], picks: &mut [Mask]) -> Mask {
        let (bits, mut any) = (count_bits(moves.len()), Mask::NONE);
        let (full, rest) = moves.as_chunks();
        self.counts.resize(moves.len().div_ceil(ROW), Default::default());
        self.last_row[..rest.len()].copy_from_slice(rest);
        self.last_row[rest.len()..].fill(Mask::NONE);
        let (counts, moves, can_move) = (&mut self.counts[..], (full, &*self.last_row), &mut any);
        match bits {
            12 => simd.instruction_set().each_part(&mut Choice::<12> { counts, moves, fraction, picks, can_move }),
            _ => simd.instruction_set().each_part(&mut Choice::<24> { counts, moves, fraction, picks, can_move }),
        }
        any
    }
}

impl<const BITS: usize> VectorWork for Choice<'_, BITS> {
    #[inline(always)]
    fn run<V: Vector>(&mut self, part: Part<V>) {
        let Self { counts, moves: (full, last), fraction, picks, can_move } = self;
        let (none, (picked_columns, hits)) = (part.get(&Mask::NONE), picks.split_at_mut(ROW));
        // The passes go back and forth, so that each starts on what the one before left in the cache.
        let mut total = [none; BITS];
        for (nth, stored) in counts.iter_mut().enumerate().rev() {
            let row = full.get(nth).unwrap_or(last);
            let count = count_row(
                #[inline(always)]
                |column| part.get(&row[column]),
            );
            let mut carry = none;
            for digit in 0..BITS {
                (total[digit], carry) =
                    full_adder(total[digit], if digit < ROW_BITS { count[digit] } else { none }, carry);
            }
            for digit in 0..ROW_BITS {
                part.set(&mut stored[digit], count[digit]);
            }
        }

        // The rank is the integer part of the total times a random fraction.
        let mut rank = [none; BITS];
        for bit in *fraction {
            let mut carry = none;
            for digit in 0..BITS {
                (rank[digit.saturating_sub(1)], carry) = full_adder(rank[digit], total[digit] & part.get(bit), carry);
            }
            rank[BITS - 1] = carry;
        }

        // The row is the first whose count the rank cannot pay.
        let (mut found, mut within) = (none, [none; ROW_BITS]);
        for (count, stored) in counts.iter().zip(&mut *hits) {
            let (before, mut borrow) = (rank, none);
            for digit in 0..BITS {
                (rank[digit], borrow) =
                    subtract(rank[digit], if digit < ROW_BITS { part.get(&count[digit]) } else { none }, borrow);
            }
            let hit = borrow & !found;
            found = found | hit;
            part.set(stored, hit);
            for digit in 0..ROW_BITS {
                within[digit] = within[digit] | (before[digit] & hit);
            }
        }
        part.set(can_move, found);

        let mut columns = [none; ROW];
        for (nth, hit) in hits.iter().enumerate() {
            let (row, hit) = (full.get(nth).unwrap_or(last), part.get(hit));
            for column in 0..ROW {
                columns[column] = columns[column] | (hit & part.get(&row[column]));
            }
        }
        // The column is the one that takes the rank below zero, which cannot happen twice within a row.
        for (mut column, picked) in columns.into_iter().zip(picked_columns) {
            for digit in &mut within {
                (*digit, column) = (*digit ^ column, column & !*digit);
            }
            part.set(picked, column);
        }
    }
}

#[inline(always)]
fn full_adder<V: Vector>(a: V, b: V, carry: V) -> (V, V) {
    let differ = a ^ b;
    (differ ^ carry, (a & b) | (differ & carry))
}

#[inline(always)]
fn subtract<V: Vector>(a: V, b: V, borrow: V) -> (V, V) {
    let differ = a ^ b;
    (differ ^ borrow, (b & differ) | (borrow & !differ))
}

/// Each step adds two counts, with one more bit as the first carry.
#[inline(always)]
fn count_row<V: Vector>(bit: impl Fn(usize) -> V) -> [V; ROW_BITS] {
    #[inline(always)]
    fn merge<V: Vector, const N: usize, const WIDER: usize>(a: [V; N], b: [V; N], carry: V) -> [V; WIDER] {
        let mut sum = [carry; WIDER];
        for digit in 0..N {
            (sum[digit], sum[digit + 1]) = full_adder(a[digit], b[digit], sum[digit]);
        }
        sum
    }
    #[inline(always)]
    fn seven<V: Vector>(bit: &impl Fn(usize) -> V, at: usize) -> [V; 3] {
        let low: [V; 2] = merge([bit(at)], [bit(at + 1)], bit(at + 2));
        merge(low, merge([bit(at + 3)], [bit(at + 4)], bit(at + 5)), bit(at + 6))
    }
    let low: [V; 4] = merge(seven(&bit, 0), seven(&bit, 7), bit(14));
    merge(low, merge(seven(&bit, 15), seven(&bit, 22), bit(29)), bit(30))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::lanes::noise::Noise;

    #[test]
    fn each_lane_chooses_uniformly_among_its_own_legal_moves() {
        const ROUNDS: usize = 150;
        let mut rng = Rng::new(1);
        for (count, density) in [(31, 1.0), (100, 0.5), (1_023, 1.0), (1_500, 0.02), (4_200, 0.01)] {
            // Lane 0 has no move, and the odd lanes have others than the even ones.
            let patterns =
                [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa].map(|word| Mask([word; 8]) & Mask::range(1..512));
            let mut lanes =
                || patterns.iter().filter(|_| rng.fraction() < density).fold(Mask::NONE, |all, &lanes| all | lanes);
            let legal: Vec<Mask> = (0..count).map(|_| lanes()).collect();
            let (mut noise, mut times) = (Noise::new(&mut rng), vec![0; count]);
            for simd in Simd::available().collect::<Vec<_>>().iter().cycle().take(ROUNDS) {
                let mut fraction = vec![Mask::NONE; random_bits(count)];
                let mut picks = vec![Mask::NONE; ROW + count.div_ceil(ROW)];
                noise.fill(&mut fraction);
                assert_eq!(Sampler::default().choose(*simd, &legal, &fraction, &mut picks), Mask::range(1..512));
                let moves: Vec<Mask> =
                    (0..count).map(|action| picks[action % ROW] & picks[ROW + action / ROW]).collect();
                assert_eq!(moves.iter().fold(Mask::NONE, |all, &lanes| all | lanes), Mask::range(1..512));
                assert_eq!(moves.iter().map(Mask::count).sum::<usize>(), 511);
                for ((times, &chosen), &legal) in times.iter_mut().zip(&moves).zip(&legal) {
                    assert!((chosen & !legal).is_empty());
                    *times += (chosen & patterns[1]).count();
                }
            }
            let observed: Vec<f64> =
                (0..count).filter(|&action| legal[action].contains(1)).map(|action| times[action] as f64).collect();
            let (expected, freedom) = ((256 * ROUNDS) as f64 / observed.len() as f64, observed.len() as f64 - 1.0);
            let chi_square: f64 = observed.iter().map(|times| (times - expected).powi(2) / expected).sum();
            assert!(chi_square < freedom + 4.5 * (2.0 * freedom).sqrt(), "{count} moves: {chi_square} for {freedom}");
        }
    }
}
