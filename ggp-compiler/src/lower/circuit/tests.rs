//! Folding, factoring, sharing, scheduling and cutting, against the words that each signal should have.

use ggp_core::Rng;
use ggp_core::program::{Kernel, Op, Unary};

use super::{Circuit, Netlist, Output, Signal, Table, split_long_blocks};

/// Runs a kernel that reads no table.
fn run(kernel: &Kernel, frame: &mut [u64]) {
    for block in &kernel.0 {
        loop {
            let mut values: Vec<u64> = Vec::with_capacity(block.ops.len());
            for &op in &block.ops {
                values.push(match op {
                    Op::Load(slot) => frame[slot as usize],
                    Op::Store(slot, a) => std::mem::replace(&mut frame[slot as usize], values[a as usize]),
                    Op::Const(word) => word,
                    Op::Unary(op, a) => op.apply(values[a as usize]),
                    Op::Binary(op, a, b) => op.apply(values[a as usize], values[b as usize]),
                    _ => unreachable!("{op:?}"),
                });
            }
            if block.repeat_while.is_none_or(|value| values[value as usize] == 0) {
                break;
            }
        }
    }
}

const INPUTS: usize = 10;

/// Signals, each with its value as plain word arithmetic gives it.
struct Pool {
    circuit: Circuit,
    signals: Vec<(Signal, u64)>,
    rng: Rng,
}

impl Pool {
    fn any(&mut self) -> (Signal, u64) {
        let (signal, word) = *self.rng.choose(&self.signals).unwrap();
        if self.rng.below(3) == 0 { (!signal, !word) } else { (signal, word) }
    }

    fn some(&mut self, most: usize) -> Vec<(Signal, u64)> {
        (0..self.rng.below(most + 1)).map(|_| self.any()).collect()
    }

    fn grow(&mut self) {
        let ((a, x), (b, y), bits) = (self.any(), self.any(), self.rng.below(64) as u8);
        let new = match self.rng.below(10) {
            0 => (self.circuit.xor(a, b), x ^ y),
            1 => {
                let word = self.rng.next_u64() >> bits;
                (self.circuit.constant(word), word)
            }
            2 | 3 => {
                let op = [Unary::Any, Unary::Spread(bits), Unary::Left(bits), Unary::Right(bits)][self.rng.below(4)];
                (self.circuit.unary(op, a), op.apply(x))
            }
            4 => self.flood((a, x), (b, y)),
            _ => {
                // Products drawn from a few signals have much in common.
                let factors: Vec<_> = (0..6).map(|_| self.any()).collect();
                let products: Vec<Vec<(Signal, u64)>> = (0..1 + self.rng.below(6))
                    .map(|_| self.some(1).into_iter().chain((0..3).map(|_| factors[self.rng.below(6)])).collect())
                    .collect();
                let word =
                    products.iter().fold(0, |sum, product| sum | product.iter().fold(!0, |all, (_, word)| all & word));
                (
                    self.circuit.sum(
                        products.iter().map(|product| product.iter().map(|(signal, _)| *signal).collect()).collect(),
                    ),
                    word,
                )
            }
        };
        self.signals.push(new);
    }

    /// Spreads the seeds upwards through the open bits, in a loop of two members.
    fn flood(&mut self, (seeds, mut word): (Signal, u64), (open, open_word): (Signal, u64)) -> (Signal, u64) {
        let carried = self.circuit.open_loop([!0, !0].into_iter());
        let reached = self.circuit.or([seeds, carried[1]]);
        let shifted = self.circuit.unary(Unary::Left(1), reached);
        let front = self.circuit.and([shifted, open]);
        (0..64).for_each(|_| word |= word << 1 & open_word);
        (self.circuit.close_loop(vec![reached, front])[0], word)
    }
}

#[test]
fn every_pass_keeps_the_value_of_every_output() {
    for seed in 0..400 {
        let mut pool = Pool { circuit: Circuit::new(), signals: Vec::new(), rng: Rng::new(seed) };
        for slot in 0..INPUTS {
            let ones = !0 >> (pool.rng.below(2) * pool.rng.below(64));
            pool.signals.push((pool.circuit.input(slot, ones), pool.rng.next_u64() & ones));
        }
        (0..60).for_each(|_| pool.grow());
        // The first kernel writes slots of its own; the second overwrites the inputs.
        let wanted: Vec<(Signal, u64)> = (0..2 * INPUTS).map(|_| pool.any()).collect();
        let output = |slot: usize| Output {
            slot,
            signal: wanted[slot].0,
            replaces: (slot < INPUTS).then(|| pool.signals[slot].0),
        };
        let outputs: Vec<Output> = (0..2 * INPUTS).map(output).collect();

        let mut netlist = Netlist::from(pool.circuit);
        for (shared, longest) in [(false, usize::MAX), (true, usize::MAX), (true, 7)] {
            if shared {
                let roots = Vec::from_iter(wanted.iter().map(|(signal, _)| *signal));
                netlist.share(&roots);
                netlist.factor(&roots);
            }
            let mut free = 2 * INPUTS;
            let kernels = netlist.schedule([&outputs[INPUTS..], &outputs[..INPUTS]], &mut Table::default(), &mut free);
            let kernels = kernels.map(|kernel| split_long_blocks(&kernel, longest, &mut free));
            let mut frame: Vec<u64> = pool.signals[..INPUTS].iter().map(|(_, word)| *word).collect();
            frame.resize(free, 0x5555);
            kernels.iter().for_each(|kernel| run(kernel, &mut frame));
            let words: Vec<u64> = wanted.iter().map(|(_, word)| *word).collect();
            assert_eq!(frame[..2 * INPUTS], words, "seed {seed}, shared: {shared}, blocks of {longest}");
        }
    }
}

#[test]
fn a_sum_that_sharing_brings_out_is_factored() {
    let mut circuit = Circuit::new();
    let inputs: Vec<Signal> = (0..4).map(|slot| circuit.input(slot, !0)).collect();
    let products: Vec<Signal> = (1..4).map(|own| circuit.and([inputs[0], inputs[own]])).collect();
    let roots = [circuit.or(products)];
    let mut netlist = Netlist::from(circuit);
    assert_eq!((netlist.cost(roots), netlist.factor(&roots), netlist.cost(roots)), (3 + 2, true, 2 + 1));
}

#[test]
fn inputs_that_gates_have_in_common_are_combined_once() {
    let mut circuit = Circuit::new();
    let inputs: Vec<Signal> = (0..7).map(|slot| circuit.input(slot, !0)).collect();
    let roots: Vec<Signal> = (4..7).map(|own| circuit.and(inputs[..4].iter().copied().chain([inputs[own]]))).collect();
    let mut netlist = Netlist::from(circuit);
    assert_eq!(netlist.cost(roots.iter().copied()), 3 * 4);
    netlist.share(&roots);
    assert_eq!(netlist.cost(roots), 3 + 3);
}
