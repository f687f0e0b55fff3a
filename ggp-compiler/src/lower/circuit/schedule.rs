//! Puts gates in order, as operations of two inputs.
//!
//! The walk is depth-first and folds each input of a wide gate in as soon as it is ready, which keeps
//! few values alive at once. Complements ride along in `or` and `and-not`, and cost an operation
//! only where a value is stored or shifted.

use ggp_core::program::{Binary, Kernel, Op, Scan, Unary, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Piece, cut};
use super::{Gate, GateId, LoopId, Netlist, Scans, Signal};
use crate::support::for_each_component;

/// A slot that a kernel writes.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub slot: usize,
    pub signal: Signal,
    /// The input that the slot held until then, if the kernel may read it.
    pub replaces: Option<Signal>,
}

impl Output {
    pub(crate) fn new(slot: usize, signal: Signal) -> Self {
        Self { slot, signal, replaces: None }
    }

    pub(crate) fn replacing(self, input: Signal) -> Self {
        Self { replaces: Some(input), ..self }
    }
}

/// The signals of some lists of outputs.
pub(crate) fn signals<const N: usize>(outputs: [&[Output]; N]) -> Vec<Signal> {
    outputs.into_iter().flatten().map(|output| output.signal).collect()
}

/// How to read a column of a move table.
#[derive(Clone, Copy)]
pub(crate) struct TableRead {
    /// An [`Op::Row`].
    pub row: Op,
    pub offset: u32,
}

/// The table of scalar code.
#[derive(Default)]
pub(crate) struct Table {
    pub words: Vec<u64>,
    /// For the circuit in hand.
    pub columns: FxHashMap<usize, TableRead>,
}

impl Netlist {
    /// Kernels that write `outputs`, to be run in this order: each may use what those before it computed.
    ///
    /// They keep such values in slots from `free` on, which moves past them.
    pub(crate) fn schedule<const N: usize>(
        &self,
        outputs: [&[Output]; N],
        table: &mut Table,
        free: &mut usize,
    ) -> [Kernel; N] {
        let mut scheduler = Scheduler::new(self, self.uses(signals(outputs)), table, *free);
        let ends = outputs.map(|outputs| {
            // Scans read the state where it is, so they run before anything overwrites it.
            scheduler.run_scans(outputs);
            for output in outputs.iter().filter(|output| output.replaces != Some(output.signal)) {
                scheduler.write(output);
            }
            scheduler.end_piece(None);
            scheduler.pieces.len()
        });
        *free = scheduler.free;
        let (mut blocks, mut start) = (cut(&scheduler.ops, &scheduler.pieces, false, free).into_iter(), 0);
        ends.map(|end| Kernel(blocks.by_ref().take(end - std::mem::replace(&mut start, end)).collect()))
    }
}

/// A value, and whether the signal is its complement.
type Ready = (Value, bool);

struct Scheduler<'a> {
    netlist: &'a Netlist,
    uses: Vec<u32>,
    table: &'a mut Table,
    /// The slots that hold signals for scans and look-ups to read.
    parked: FxHashMap<Signal, u32>,
    /// The first of the slots that the scans of a gate have written.
    scanned: FxHashMap<GateId, u32>,
    /// Whether a gate changes from one round of its loop to the next.
    varies: Vec<bool>,
    /// The `Carried` and `Settled` gates of each loop that are needed.
    members: Vec<Vec<GateId>>,
    ready: Vec<Option<Ready>>,
    /// Constants, rows and complements, which are worth making only once.
    made: FxHashMap<Op, Value>,
    ops: Vec<Op>,
    pieces: Vec<Piece>,
    free: usize,
}

struct Visit {
    gate: GateId,
    /// The inputs still to be read, last first.
    inputs: Vec<Signal>,
    so_far: Option<Ready>,
}

impl<'a> Scheduler<'a> {
    fn new(netlist: &'a Netlist, uses: Vec<u32>, table: &'a mut Table, free: usize) -> Self {
        let count = netlist.gates.len();
        let (mut varies, mut members) = (vec![false; count], vec![Vec::new(); netlist.loops.len()]);
        let reads = |gate: usize| {
            let is_member = matches!(netlist.gates[gate], Gate::Carried(..) | Gate::Settled(..));
            netlist.inputs(GateId::new(gate)).iter().filter(move |_| !is_member).map(|input| input.gate().index())
        };
        let live = (0..count).filter(|&gate| uses[gate] > 0 && !netlist.loops.is_empty());
        for_each_component(count, live, reads, |found, _| {
            let gate = found[0];
            varies[gate] = matches!(netlist.gates[gate], Gate::Carried(..)) || reads(gate).any(|input| varies[input]);
            if let Gate::Carried(id, _) | Gate::Settled(id, _) = netlist.gates[gate] {
                members[id].push(GateId::new(gate));
            }
        });
        let ((made, parked, scanned, ops, pieces), ready) = (Default::default(), vec![None; count]);
        Self { netlist, uses, table, parked, scanned, varies, members, ready, made, ops, pieces, free }
    }

    /// Emits the scans that `outputs` need, and that have not run. Each was made after those that it reads.
    fn run_scans(&mut self, outputs: &[Output]) {
        let netlist = self.netlist;
        let uses = if netlist.has_scans() { netlist.uses(signals([outputs])) } else { Vec::new() };
        for gate in (0..uses.len()).filter(|&gate| uses[gate] > 0).map(GateId::new) {
            if let (&Gate::Scans(id), None) = (&netlist.gates[gate], self.ready[gate]) {
                self.scan(gate, &netlist.scans[id]);
            }
        }
    }

    fn scan(&mut self, gate: GateId, Scans { inputs, words, scans }: &Scans) {
        let inputs: Vec<u32> = inputs.iter().map(|&input| self.park(input)).collect();
        self.end_piece(None);
        let first = self.free as u32;
        let mut cleared = self.free..self.free + words;
        self.free += words;
        for (scan, work) in scans {
            let placed = scan.updates.iter().map(|it| it.map(|input| inputs[input as usize], |word| first + word));
            let placed = Scan { updates: placed.collect(), ..*scan };
            let start = placed.write(std::mem::take(&mut cleared), &mut self.table.words);
            self.ready[gate] = Some((self.push(Op::Scan { start, work: *work as u32 }), false));
        }
        self.end_piece(None);
        self.scanned.insert(gate, first);
    }

    /// A slot that holds `signal`.
    fn park(&mut self, signal: Signal) -> u32 {
        match self.netlist.gates[signal.gate()] {
            Gate::Input(slot, _) if !signal.is_negated() => slot,
            Gate::Scanned(scans, nth) if !signal.is_negated() => self.scanned[&scans.gate()] + nth,
            _ => self.parked.get(&signal).copied().unwrap_or_else(|| {
                let (value, slot) = (self.plain(signal), self.free as u32);
                self.free += 1;
                self.push(Op::Store(slot, value));
                self.parked.insert(signal, slot);
                slot
            }),
        }
    }

    fn write(&mut self, output: &Output) {
        let value = self.plain(output.signal);
        if let Some(old) = output.replaces.filter(|old| self.uses[old.gate()] > 0) {
            self.visit(old);
        }
        self.push(Op::Store(output.slot as u32, value));
    }

    /// The value of a signal itself, as against its complement.
    fn plain(&mut self, signal: Signal) -> Value {
        let ready = self.visit(signal);
        self.uncomplemented(ready)
    }

    fn uncomplemented(&mut self, (value, negated): Ready) -> Value {
        if negated { self.once(Op::Unary(Unary::Not, value)) } else { value }
    }

    fn visit(&mut self, root: Signal) -> Ready {
        let mut path: Vec<Visit> = Vec::new();
        loop {
            let wanted = match path.last() {
                Some(visit) => visit.inputs.last().copied(),
                None => Some(root),
            };
            match wanted.map(|signal| (signal, self.known(signal))) {
                Some((signal, None)) => path.push(self.begin(signal.gate())),
                Some((_, Some(input))) => match path.last_mut() {
                    Some(visit) => self.take_input(visit, input),
                    None => return input,
                },
                None => path.pop().into_iter().for_each(|visit| self.finish(&visit)),
            }
        }
    }

    fn known(&mut self, signal: Signal) -> Option<Ready> {
        if let Gate::Const(word) = self.netlist.gates[signal.gate()] {
            return Some((self.once(Op::Const(if signal.is_negated() { !word } else { word })), false));
        }
        self.ready[signal.gate()].map(|(value, negated)| (value, negated != signal.is_negated()))
    }

    fn begin(&self, gate: GateId) -> Visit {
        let mut inputs = match self.netlist.gates[gate] {
            Gate::Settled(id, _) => self.invariants(id),
            _ => self.netlist.inputs(gate).to_vec(),
        };
        inputs.reverse();
        // What needs computing goes first, so that the running result is not held through it.
        let is_at_hand =
            |input: &Signal| self.ready[input.gate()].is_some() || self.netlist.inputs(input.gate()).is_empty();
        if let Some(first) = inputs.iter().rposition(|input| !is_at_hand(input)) {
            inputs[first..].rotate_left(1);
        }
        Visit { gate, inputs, so_far: None }
    }

    fn take_input(&mut self, visit: &mut Visit, input: Ready) {
        visit.inputs.pop();
        let Some(so_far) = visit.so_far.replace(input) else { return };
        let (op, a, b, negated) = match (&self.netlist.gates[visit.gate], so_far, input) {
            (Gate::Xor(_), (a, first), (b, second)) => (Binary::Xor, a, b, first != second),
            (Gate::And(_), (a, false), (b, false)) => (Binary::And, a, b, false),
            (Gate::And(_), (a, true), (b, true)) => (Binary::Or, a, b, true),
            (Gate::And(_), (a, false), (b, true)) | (Gate::And(_), (b, true), (a, false)) => {
                (Binary::AndNot, a, b, false)
            }
            _ => return,
        };
        visit.so_far = Some((self.push(Op::Binary(op, a, b)), negated));
    }

    fn finish(&mut self, visit: &Visit) {
        self.ready[visit.gate] = match (&self.netlist.gates[visit.gate], visit.so_far) {
            (Gate::Input(slot, _), _) => Some((self.push(Op::Load(*slot)), false)),
            (Gate::Scanned(scans, nth), _) => Some((self.push(Op::Load(self.scanned[&scans.gate()] + nth)), false)),
            (Gate::Column(column), _) => {
                let read = self.table.columns[&(*column as usize)];
                let row = self.once(read.row);
                Some((self.push(Op::Lookup(row, read.offset)), false))
            }
            (&Gate::Entry(index, id), _) => {
                let (slot, list, offset) = (self.park(index), &self.netlist.lists[id], self.table.words.len() as u32);
                self.table.words.extend(list);
                let row = self.push(Op::Row { slot, rows: list.len() as u32, width: 1 });
                Some((self.push(Op::Lookup(row, offset)), false))
            }
            (Gate::Unary(op, _), Some(input)) => {
                let input = self.uncomplemented(input);
                Some((self.push(Op::Unary(*op, input)), false))
            }
            (Gate::Settled(id, _), _) => return self.settle(*id),
            // A loop is emitted whole, so it may read scans that the outputs do not need.
            (Gate::Scans(id), _) => {
                let netlist = self.netlist;
                return self.scan(visit.gate, &netlist.scans[*id]);
            }
            (_, so_far) => so_far.or_else(|| self.known(Signal::TRUE)),
        };
    }

    /// The inputs of a loop that are the same in every round.
    fn invariants(&self, id: LoopId) -> Vec<Signal> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut open = self.members[id].clone();
        while let Some(gate) = open.pop() {
            for &input in self.netlist.inputs(gate).iter().filter(|input| seen.insert(input.gate())) {
                if self.varies[input.gate()] { open.push(input.gate()) } else { found.push(input) }
            }
        }
        found
    }

    /// Emits a loop, whose invariants are ready.
    fn settle(&mut self, id: LoopId) {
        let mut members = std::mem::take(&mut self.members[id]);
        members.sort_unstable();
        let carried: Vec<(GateId, u32)> =
            members.iter().copied().filter(|&gate| self.varies[gate]).zip(self.free as u32..).collect();
        self.free += carried.len();
        let zero = self.once(Op::Const(0));
        carried.iter().for_each(|&(_, slot)| _ = self.push(Op::Store(slot, zero)));
        self.end_piece(None);

        let old: Vec<Value> = carried.iter().map(|&(_, slot)| self.push(Op::Load(slot))).collect();
        carried.iter().zip(&old).for_each(|(&(gate, _), &old)| self.ready[gate] = Some((old, false)));
        let mut changed = None;
        for (&(gate, slot), old) in carried.iter().zip(old) {
            let new = self.plain(self.netlist.inputs(gate)[0]);
            let grew = self.push(Op::Binary(Binary::AndNot, new, old));
            changed = Some(changed.map_or(grew, |changed| self.push(Op::Binary(Binary::Or, changed, grew))));
            self.push(Op::Store(slot, new));
        }
        // In the last round nothing changes, so whatever it computes is final.
        for gate in members {
            if !self.varies[gate] {
                self.ready[gate] = Some(self.visit(self.netlist.inputs(gate)[0]));
            }
        }
        self.end_piece(changed);
    }

    fn end_piece(&mut self, repeat_while: Option<Value>) {
        if self.pieces.last().map_or(0, |piece| piece.end) < self.ops.len() {
            self.pieces.push(Piece { end: self.ops.len(), repeat_while });
        }
    }

    fn once(&mut self, op: Op) -> Value {
        *self.made.entry(op).or_insert_with(|| {
            self.ops.push(op);
            self.ops.len() as Value - 1
        })
    }

    fn push(&mut self, op: Op) -> Value {
        self.ops.push(op);
        self.ops.len() as Value - 1
    }
}
