//! Bit-sliced sums: a number is one vector for each digit, low bit first.

use super::vector::Vector;

/// A digit and a carry.
#[inline(always)]
pub(super) fn full_adder<V: Vector>(a: V, b: V, carry: V) -> (V, V) {
    let differ = a ^ b;
    (differ ^ carry, (a & b) | (differ & carry))
}

/// A digit and a borrow.
#[inline(always)]
pub(super) fn subtract<V: Vector>(a: V, b: V, borrow: V) -> (V, V) {
    let differ = a ^ b;
    (differ ^ borrow, (b & differ) | (borrow & !differ))
}

/// How many of the first 15 bits are set, or of the first 30 if that has five `DIGITS`.
#[inline(always)]
pub(super) fn count<V: Vector, const DIGITS: usize>(bit: impl Fn(usize) -> V, none: V) -> [V; DIGITS] {
    let mut sum = [none; DIGITS];
    match DIGITS {
        4 => sum.copy_from_slice(&fifteen(&bit, 0)),
        _ => sum.copy_from_slice(&merge::<V, 4, 5>(fifteen(&bit, 0), fifteen(&bit, 15), none)),
    }
    sum
}

#[inline(always)]
fn fifteen<V: Vector>(bit: &impl Fn(usize) -> V, at: usize) -> [V; 4] {
    merge(seven(bit, at), seven(bit, at + 7), bit(at + 14))
}

#[inline(always)]
fn seven<V: Vector>(bit: &impl Fn(usize) -> V, at: usize) -> [V; 3] {
    let low: [V; 2] = merge([bit(at)], [bit(at + 1)], bit(at + 2));
    merge(low, merge([bit(at + 3)], [bit(at + 4)], bit(at + 5)), bit(at + 6))
}

/// Adds two counts, with one more bit as the first carry.
#[inline(always)]
fn merge<V: Vector, const N: usize, const WIDER: usize>(a: [V; N], b: [V; N], carry: V) -> [V; WIDER] {
    let mut sum = [carry; WIDER];
    for digit in 0..N {
        (sum[digit], sum[digit + 1]) = full_adder(a[digit], b[digit], sum[digit]);
    }
    sum
}
