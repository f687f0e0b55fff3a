//! A network of bitwise gates. Both modes are built as one: in lanes a signal is one truth value
//! for each playout, and in scalar code it is up to 64 truth values of one state.

mod cut;
mod factor;
mod netlist;
mod schedule;
mod share;
#[cfg(test)]
mod tests;

use std::ops::Not;

use ggp_core::program::{Scan, Unary};
use smallvec::SmallVec;

pub(crate) use self::cut::split_long_blocks;
pub(crate) use self::netlist::Netlist;
pub(crate) use self::schedule::{Output, Table, TableRead, signals};
use crate::support::{FxIndexSet, id};

id! {
    /// A gate of a [`Circuit`].
    GateId
}
id! {
    /// A least fixed point in a [`Circuit`].
    LoopId
}
id! {
    /// Some [`Scans`] of a [`Circuit`].
    ScansId
}

id! {
    /// A list of words that a [`Circuit`] indexes.
    ListId
}

/// The output of a gate, or its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Signal(u32);

pub(crate) type Signals = SmallVec<[Signal; 4]>;

impl Signal {
    pub(crate) const FALSE: Self = Self(0);
    pub(crate) const TRUE: Self = Self(1);

    fn of(gate: GateId) -> Self {
        Self(gate.0 << 1)
    }

    fn gate(self) -> GateId {
        GateId(self.0 >> 1)
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Gate {
    /// Its top bit is clear; the other constants are complements.
    Const(u64),
    /// What a slot holds when the first kernel that reads this gate starts. The number keeps it distinct.
    Input(u32, GateId),
    /// A column of a move table, at the row of the move played.
    Column(u32),
    /// The word of a list at an index.
    Entry(Signal, ListId),
    And(Signals),
    Xor([Signal; 2]),
    Unary(Unary, Signal),
    /// What a member of a loop was after the last round; false in the first.
    Carried(LoopId, u32),
    /// What it is once nothing changes.
    Settled(LoopId, u32),
    /// Runs some scans. It has no value.
    Scans(ScansId),
    /// One of the words that such a gate writes.
    Scanned(Signal, u32),
}

/// Scans that write the same words. They read slots as places in `inputs`, and number those that they write from 0.
#[derive(Clone)]
pub(crate) struct Scans {
    pub inputs: Vec<Signal>,
    pub words: usize,
    /// Each with about how many operations take as long.
    pub scans: Vec<(Scan, usize)>,
}

impl Gate {
    /// About how many operations it takes, unless it runs scans.
    fn cost(&self) -> usize {
        /// A guess at the rounds of a loop, times its operations for each member.
        const LOOP_COST: usize = 40;
        /// It often misses the nearest cache.
        const ENTRY_COST: usize = 12;
        match self {
            Self::Const(_) | Self::Input(..) | Self::Settled(..) | Self::Scans(_) | Self::Scanned(..) => 0,
            Self::And(inputs) => inputs.len().saturating_sub(1),
            Self::Column(_) | Self::Xor(_) | Self::Unary(..) => 1,
            Self::Entry(..) => ENTRY_COST,
            Self::Carried(..) => LOOP_COST,
        }
    }
}

/// The bits of a signal that can be one, and those that can be zero.
#[derive(Clone, Copy)]
struct Possible {
    ones: u64,
    zeros: u64,
}

/// A circuit under construction. Equal gates are made once, and constants are folded, bit by bit.
pub(crate) struct Circuit {
    gates: FxIndexSet<Gate>,
    possible: Vec<Possible>,
    /// For each loop, the new value of each member.
    loops: Vec<Vec<Signal>>,
    scans: Vec<Scans>,
    lists: Vec<Vec<u64>>,
}

impl Circuit {
    pub(crate) fn new() -> Self {
        let (gates, possible, loops, scans, lists) = Default::default();
        let mut circuit = Self { gates, possible, loops, scans, lists };
        circuit.constant(0);
        circuit
    }

    pub(crate) fn len(&self) -> usize {
        self.gates.len()
    }

    /// Drops the gates after the first `length`, and gives about how many operations they took. None may be of a loop or a scan.
    pub(crate) fn take_back(&mut self, length: usize) -> usize {
        let cost = self.gates[length..].iter().map(Gate::cost).sum();
        self.gates.truncate(length);
        self.possible.truncate(length);
        cost
    }

    pub(crate) fn constant(&mut self, word: u64) -> Signal {
        let negated = word >> 63 == 1;
        let word = if negated { !word } else { word };
        self.intern(Gate::Const(word), Possible { ones: word, zeros: !word }).negated_if(negated)
    }

    /// A new input, in which only the bits of `ones` can be set.
    pub(crate) fn input(&mut self, slot: usize, ones: u64) -> Signal {
        self.intern(Gate::Input(slot as u32, GateId::new(self.len())), Possible { ones, zeros: !0 })
    }

    pub(crate) fn column(&mut self, column: usize, ones: u64) -> Signal {
        self.gate(Gate::Column(column as u32), Possible { ones, zeros: !0 })
    }

    /// The word of `list`, which is not empty, at `index`.
    pub(crate) fn entry(&mut self, list: Vec<u64>, index: Signal) -> Signal {
        let ones = list.iter().fold(0, |all, word| all | word);
        self.lists.push(list);
        self.gate(Gate::Entry(index, ListId::new(self.lists.len() - 1)), Possible { ones, zeros: !0 })
    }

    /// The bits of `signal` that can be one.
    pub(crate) fn ones(&self, signal: Signal) -> u64 {
        let possible = self.possible[signal.gate()];
        if signal.is_negated() { possible.zeros } else { possible.ones }
    }

    pub(crate) fn and(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        let (mut mask, mut rest) = (!0, Possible { ones: !0, zeros: 0 });
        let mut varying = Signals::new();
        for input in inputs {
            let (ones, zeros) = (self.ones(input), self.ones(!input));
            if ones == !zeros {
                mask &= ones;
            } else {
                rest = Possible { ones: rest.ones & ones, zeros: rest.zeros | zeros };
                varying.push(input);
            }
        }
        if rest.ones & !mask != 0 {
            varying.push(self.constant(mask));
        }
        varying.sort_unstable();
        varying.dedup();
        match varying[..] {
            _ if varying.windows(2).any(|pair| pair[0] == !pair[1]) => Signal::FALSE,
            [only] => only,
            _ => self.gate(Gate::And(varying), Possible { ones: rest.ones & mask, zeros: rest.zeros | !mask }),
        }
    }

    pub(crate) fn or(&mut self, inputs: impl IntoIterator<Item = Signal>) -> Signal {
        !self.and(inputs.into_iter().map(Not::not))
    }

    pub(crate) fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let mut pair = [a, b].map(|signal| Signal::of(signal.gate()));
        pair.sort_unstable();
        let plain = match pair {
            [a, b] if a == b => Signal::FALSE,
            [Signal::FALSE, b] => b,
            _ => self.intern(Gate::Xor(pair), Possible { ones: !0, zeros: !0 }),
        };
        plain.negated_if(a.is_negated() != b.is_negated())
    }

    pub(crate) fn select(&mut self, by: Signal, set: Signal, clear: Signal) -> Signal {
        let halves = [self.and([by, set]), self.and([!by, clear])];
        self.or(halves)
    }

    /// Any operation but `Not`, which is free.
    pub(crate) fn unary(&mut self, op: Unary, input: Signal) -> Signal {
        if matches!(op, Unary::Left(0) | Unary::Right(0)) {
            return input;
        }
        if matches!(op, Unary::Spread(_)) && input.is_negated() {
            return !self.unary(op, !input);
        }
        let possible = Possible { ones: op.apply(self.ones(input)), zeros: !op.apply(!self.ones(!input)) };
        self.gate(Gate::Unary(op, input), possible)
    }

    /// Starts a least fixed point. Returns the members' values from the last round, whose possible `ones` are given.
    pub(crate) fn open_loop(&mut self, ones: impl Iterator<Item = u64>) -> Vec<Signal> {
        let id = LoopId::new(self.loops.len());
        ones.zip(0..)
            .map(|(ones, member)| self.intern(Gate::Carried(id, member), Possible { ones, zeros: !0 }))
            .collect()
    }

    /// Ends the open loop with each member's new value, which may only grow. Returns the final values.
    pub(crate) fn close_loop(&mut self, updates: Vec<Signal>) -> Vec<Signal> {
        let id = LoopId::new(self.loops.len());
        let settled = updates.iter().zip(0..).map(|(&update, member)| {
            self.gate(Gate::Settled(id, member), Possible { ones: self.ones(update), zeros: !0 })
        });
        let settled = settled.collect();
        self.loops.push(updates);
        settled
    }

    /// The words that `scans` write. None of their inputs may belong to a loop that is open.
    pub(crate) fn scan(&mut self, scans: Scans) -> Vec<Signal> {
        let mut ones = vec![0; scans.words];
        let updates = scans.scans.iter().flat_map(|(scan, _)| &scan.updates);
        updates.for_each(|update| ones[update.target as usize] |= update.lanes);
        let run = self.intern(Gate::Scans(ScansId::new(self.scans.len())), Possible { ones: !0, zeros: !0 });
        self.scans.push(scans);
        ones.into_iter()
            .zip(0..)
            .map(|(ones, nth)| self.gate(Gate::Scanned(run, nth), Possible { ones, zeros: !0 }))
            .collect()
    }

    fn gate(&mut self, gate: Gate, possible: Possible) -> Signal {
        if possible.ones == !possible.zeros { self.constant(possible.ones) } else { self.intern(gate, possible) }
    }

    fn intern(&mut self, gate: Gate, possible: Possible) -> Signal {
        let (index, new) = self.gates.insert_full(gate);
        self.possible.extend(new.then_some(possible));
        Signal::of(GateId::new(index))
    }
}
