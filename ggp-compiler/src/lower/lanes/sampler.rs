//! Chooses one set bit among many, uniformly and in every lane, without leaving the vectors.
//!
//! Count the bits with bit-sliced adders, scale a random fraction by the count to get a rank, and
//! find the bit of that rank. The bits are laid out in rows: first a tree over the rows' counts finds
//! the row, then that row is copied out and searched in the same way. Each lane takes one path, so a
//! level of the tree needs one comparison, not one for each node. In all, a bit costs about three
//! three-input gates.

use crate::lower::circuit::{Circuit, Signal, Signals};

/// The random fraction has this many more bits than the count, which bounds the bias by `2^-10`.
const EXTRA_BITS: usize = 10;

/// A number in each lane, low bit first.
type Number = Vec<Signal>;

pub(super) struct Choice {
    /// Where `any` is set, so is exactly one row and one column. The rows have [`row_length`] bits.
    pub rows: Vec<Signal>,
    pub columns: Vec<Signal>,
    pub any: Signal,
}

/// How many random bits a choice among `count` takes at most.
pub(super) fn random_bits(count: usize) -> usize {
    width(count) + EXTRA_BITS
}

/// Full adders count 2^k - 1 bits without waste. Long rows make the tree small, but the second search large.
pub(super) fn row_length(count: usize) -> usize {
    let longest = (1.6 * (count as f64).sqrt()) as usize;
    if count <= 4 { 1 } else { (1 << (longest + 1).ilog2()) - 1 }
}

/// `random` gives a new fair bit at each call.
pub(super) fn choose(circuit: &mut Circuit, bits: &[Signal], mut random: impl FnMut(&mut Circuit) -> Signal) -> Choice {
    if let [] | [_] = bits {
        return Choice { rows: vec![Signal::TRUE], columns: vec![Signal::TRUE], any: circuit.or(bits.iter().copied()) };
    }
    let rows = Rows::new(circuit, bits);
    let total = rows.levels[0][0].0.clone();
    let fraction: Number = (0..random_bits(bits.len())).map(|_| random(circuit)).collect();
    let rank = scale(circuit, &total, &fraction);
    let (rows, columns) = rows.find(circuit, rank);
    Choice { rows, columns, any: circuit.or(total) }
}

struct Rows<'b> {
    bits: &'b [Signal],
    length: usize,
    /// From the root down to the rows: each node's count, and the most that it can be.
    levels: Vec<Vec<(Number, usize)>>,
}

impl<'b> Rows<'b> {
    fn new(circuit: &mut Circuit, bits: &'b [Signal]) -> Self {
        let length = row_length(bits.len());
        let mut level: Vec<_> =
            bits.chunks(length).map(|row| (add(circuit, vec![row.to_vec()], row.len()), row.len())).collect();
        let mut levels = Vec::new();
        while level.len() > 1 {
            let sum = |pair: &[(Number, usize)]| {
                let column = |bit| pair.iter().filter_map(|(number, _)| number.get(bit).copied()).collect();
                let most = pair.iter().map(|(_, most)| most).sum();
                (add(circuit, (0..pair[0].0.len()).map(column).collect(), most), most)
            };
            let above = level.chunks(2).map(sum).collect();
            levels.push(std::mem::replace(&mut level, above));
        }
        levels.push(level);
        levels.reverse();
        Self { bits, length, levels }
    }

    /// Marks the row and the column of the bit that has `rank` set bits before it.
    fn find(&self, circuit: &mut Circuit, mut rank: Number) -> (Vec<Signal>, Vec<Signal>) {
        let mut path = vec![Signal::TRUE];
        for level in &self.levels[1..] {
            let lefts: Vec<&[Signal]> = level.iter().step_by(2).map(|(count, _)| &count[..]).collect();
            let left = selected(circuit, &path, &lefts);
            let (rest, is_left) = subtract(circuit, &rank, &left);
            let width = width(level[0].1 - 1);
            rank = rank.iter().zip(rest).take(width).map(|(&same, rest)| circuit.select(is_left, same, rest)).collect();
            path = (0..level.len())
                .map(|node| match (node % 2, node + 1 < level.len()) {
                    (0, false) => path[node / 2],
                    (side, _) => circuit.and([path[node / 2], is_left.negated_if(side == 1)]),
                })
                .collect();
        }
        if self.length == 1 {
            return (path, vec![Signal::TRUE]);
        }
        let row = selected(circuit, &path, &self.bits.chunks(self.length).collect::<Vec<_>>());
        let (outer, inner) = Rows::new(circuit, &row).find(circuit, rank);
        let column = |bit: usize| circuit.and([outer[bit / inner.len()], inner[bit % inner.len()]]);
        (path, (0..self.length).map(column).collect())
    }
}

fn width(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

/// In each lane, the option whose signal in `path` is set. The first option is the longest.
fn selected(circuit: &mut Circuit, path: &[Signal], options: &[&[Signal]]) -> Vec<Signal> {
    let bit = |bit: usize| {
        let terms =
            path.iter().zip(options).filter_map(|(&taken, option)| Some(circuit.and([taken, *option.get(bit)?])));
        let terms: Signals = terms.collect();
        circuit.or(terms)
    };
    (0..options[0].len()).map(bit).collect()
}

/// Sums bits, given by weight, whose total is at most `most`.
fn add(circuit: &mut Circuit, mut columns: Vec<Vec<Signal>>, most: usize) -> Number {
    columns.resize(width(most) + 1, Vec::new());
    let mut sum = Number::new();
    for weight in 0..width(most) {
        let mut column = std::mem::take(&mut columns[weight]).into_iter();
        let mut so_far = column.next().unwrap_or(Signal::FALSE);
        while let Some(second) = column.next() {
            let (bit, carry) = full_adder(circuit, so_far, second, column.next().unwrap_or(Signal::FALSE));
            so_far = bit;
            columns[weight + 1].push(carry);
        }
        sum.push(so_far);
    }
    sum
}

fn full_adder(circuit: &mut Circuit, a: Signal, b: Signal, c: Signal) -> (Signal, Signal) {
    let differ = circuit.xor(a, b);
    let carries = [circuit.and([a, b]), circuit.and([differ, c])];
    (circuit.xor(differ, c), circuit.or(carries))
}

/// `a - b`, and whether that is negative.
fn subtract(circuit: &mut Circuit, a: &[Signal], b: &[Signal]) -> (Number, Signal) {
    let (mut difference, mut borrow) = (Number::new(), Signal::FALSE);
    for bit in 0..a.len().max(b.len()) {
        let [a, b] = [a, b].map(|number| number.get(bit).copied().unwrap_or(Signal::FALSE));
        let (flipped, carry) = full_adder(circuit, !a, b, borrow);
        difference.push(!flipped);
        borrow = carry;
    }
    (difference, borrow)
}

/// The integer part of `count` times a fraction, by adding and halving for each of the fraction's bits.
fn scale(circuit: &mut Circuit, count: &[Signal], fraction: &[Signal]) -> Number {
    let mut product = vec![Signal::FALSE; count.len()];
    for &bit in fraction {
        let mut carry = Signal::FALSE;
        for (sum, &digit) in product.iter_mut().zip(count) {
            let addend = circuit.and([bit, digit]);
            (*sum, carry) = full_adder(circuit, *sum, addend, carry);
        }
        product.remove(0);
        product.push(carry);
    }
    product
}
