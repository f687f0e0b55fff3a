//! Between a mask for each column, and a row for each lane.

use std::array;

use ggp_runtime::{Mask, Simd};

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// The scratch space of a transposition.
///
/// Only whole bytes are transposed. That gives words with a byte for each of eight columns, and a bit in it for each
/// of eight lanes. Eight bytes of a row are then one shift of such a word.
#[derive(Default)]
pub struct Transposer(Vec<u64>);

impl Transposer {
    /// Fills `rows` for the first lanes, each with a 1 for every column whose mask has that lane.
    pub fn write(&mut self, columns: &[Mask], rows: &mut [u8]) {
        Simd::best().run(
            #[inline(always)]
            || {
                self.gather(columns.iter(), columns.len().div_ceil(8));
                self.spread(columns.len(), rows);
            },
        );
    }

    /// Makes `groups` words for the first eight lanes, then for the next eight, and so on.
    #[inline(always)]
    fn gather<'m>(&mut self, mut columns: impl Iterator<Item = &'m Mask>, groups: usize) {
        self.0.resize(Mask::LANES / 8 * groups, 0);
        for group in 0..groups {
            let mut masks = array::from_fn(|_| columns.next().copied().unwrap_or_default());
            transpose_bytes(&mut masks);
            for (byte, mask) in masks.iter().enumerate() {
                for (word, &bits) in mask.0.iter().enumerate() {
                    self.0[(8 * word + byte) * groups + group] = bits;
                }
            }
        }
    }

    #[inline(always)]
    fn spread(&self, width: usize, rows: &mut [u8]) {
        let groups = width.div_ceil(8);
        for lane in 0..rows.len().checked_div(width).unwrap_or(0) {
            let words = self.0[lane / 8 * groups..][..groups].iter();
            let bytes = words.map(|word| (word >> (lane % 8) & LOWEST_BITS).to_le_bytes());
            // A row's last word may run over into the next row, which is written later.
            match rows[lane * width..].get_mut(..8 * groups) {
                Some(row) => row.as_chunks_mut().0.iter_mut().zip(bytes).for_each(|(place, bytes)| *place = bytes),
                None => rows[lane * width..].iter_mut().zip(bytes.flatten()).for_each(|(place, byte)| *place = byte),
            }
        }
    }
}

/// A mask for each bit of `rows`, which have `width` words each.
pub fn slice(rows: &[u64], width: usize) -> Vec<Mask> {
    let mut bits = vec![Mask::NONE; 64 * width];
    for (word, square) in bits.as_chunks_mut().0.iter_mut().enumerate() {
        for (lane, row) in rows.chunks_exact(width).enumerate() {
            square[lane % 64].0[lane / 64] = row[word];
        }
        transpose_bits(square);
    }
    bits
}

/// The opposite of [`slice`], for as many lanes as `rows` has room for.
pub fn unslice(bits: &[Mask], rows: &mut [u64]) {
    for (word, mut square) in bits.as_chunks().0.iter().copied().enumerate() {
        transpose_bits(&mut square);
        for (lane, row) in rows.chunks_exact_mut(bits.len() / 64).enumerate() {
            row[word] = square[lane % 64].0[lane / 64];
        }
    }
}

/// In each word, exchanges bit `i` of mask `j` with bit `j` of mask `i`.
fn transpose_bits(masks: &mut [Mask; 64]) {
    Simd::best().run(
        #[inline(always)]
        || {
            for distance in [32, 16, 8, 4, 2, 1] {
                exchange(masks, distance, distance);
            }
        },
    );
}

/// In each word, exchanges byte `i` of mask `j` with byte `j` of mask `i`: by halves, then quarters, then bytes.
#[inline(always)]
fn transpose_bytes(masks: &mut [Mask; 8]) {
    for distance in [4, 2, 1] {
        exchange(masks, distance, 8 * distance);
    }
}

/// Between masks that are `distance` apart, exchanges every second run of `shift` bits.
#[inline(always)]
fn exchange(masks: &mut [Mask], distance: usize, shift: usize) {
    let lower = u64::MAX / ((1 << shift) + 1);
    for pair in masks.chunks_exact_mut(2 * distance) {
        let (firsts, seconds) = pair.split_at_mut(distance);
        for (first, second) in firsts.iter_mut().zip(seconds) {
            for (first, second) in first.0.iter_mut().zip(&mut second.0) {
                let change = (*first >> shift ^ *second) & lower;
                *first ^= change << shift;
                *second ^= change;
            }
        }
    }
}
