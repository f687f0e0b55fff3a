//! Rewrites wide `and` gates so that inputs which several of them have in common are combined once.

use std::cmp::Reverse;

use super::{Gate, GateId, Netlist, Signal, Signals};

/// How many inputs the search for common ones may visit.
const SEARCH_BUDGET: usize = 20_000_000;

impl Netlist {
    /// Keeps the value of every gate that `roots` need.
    pub(crate) fn share(&mut self, roots: &[Signal]) {
        self.flatten(roots);
        let mut readers = vec![Vec::new(); 2 * self.gates.len()];
        for (gate, uses) in self.uses(roots.iter().copied()).into_iter().enumerate() {
            if let (Gate::And(inputs), 1..) = (&self.gates[gate], uses) {
                inputs.iter().for_each(|input| readers[input.0 as usize].push(GateId::new(gate)));
            }
        }
        Sharing { together: vec![0; readers.len()], netlist: self, readers, budget: SEARCH_BUDGET }.run();
    }

    /// Merges each `and` that is read once, by another, into that one.
    fn flatten(&mut self, roots: &[Signal]) {
        let uses = self.uses(roots.iter().copied());
        // Readers come last, and take their whole tree at once, so no input moves twice.
        for gate in (0..self.gates.len()).rev().filter(|&gate| uses[gate] > 0) {
            let Gate::And(inputs) = &mut self.gates[gate] else { continue };
            let (mut open, mut flat) = (std::mem::take(inputs), Signals::new());
            while let Some(input) = open.pop() {
                match &mut self.gates[input.gate()] {
                    Gate::And(inner) if !input.is_negated() && uses[input.gate()] == 1 => {
                        open.extend(std::mem::take(inner))
                    }
                    _ => flat.push(input),
                }
            }
            flat.sort_unstable();
            flat.dedup();
            self.gates[gate] = Gate::And(flat);
        }
    }
}

struct Sharing<'n> {
    netlist: &'n mut Netlist,
    /// For each signal, the `and` gates that read it, in ascending order. Some may no longer do so.
    readers: Vec<Vec<GateId>>,
    /// Scratch: in how many gates each signal stands beside the one in hand.
    together: Vec<u32>,
    budget: usize,
}

impl Sharing<'_> {
    /// Takes the pairs that the most gates share first, by halving the number asked for.
    fn run(&mut self) {
        let most = self.readers.iter().map(Vec::len).max().unwrap_or(0);
        for least in [256, 64, 16, 8, 5, 3, 2].into_iter().filter(|&least| least <= most) {
            let mut signal = 0;
            while signal < self.readers.len() && self.budget > 0 {
                if self.readers[signal].len() >= least {
                    self.share_around(Signal(signal as u32), least);
                }
                signal += 1;
            }
        }
    }

    fn inputs(&self, gate: GateId) -> &[Signal] {
        self.netlist.inputs(gate)
    }

    fn reads(&self, gate: GateId, signal: Signal) -> bool {
        self.inputs(gate).binary_search(&signal).is_ok()
    }

    fn share_around(&mut self, signal: Signal, least: usize) {
        let mut readers = std::mem::take(&mut self.readers[signal.0 as usize]);
        readers.retain(|&gate| self.reads(gate, signal));
        let mut partners = Vec::new();
        for &gate in &readers {
            let inputs = self.netlist.inputs(gate);
            self.budget = self.budget.saturating_sub(inputs.len());
            for &other in inputs.iter().filter(|&&other| other != signal) {
                partners.extend((self.together[other.0 as usize] == 0).then_some(other));
                self.together[other.0 as usize] += 1;
            }
        }
        self.readers[signal.0 as usize] = readers;
        let counted =
            partners.into_iter().map(|other| (Reverse(std::mem::take(&mut self.together[other.0 as usize])), other));
        let mut partners: Vec<_> = counted.filter(|(count, _)| count.0 as usize >= least).collect();
        partners.sort_unstable();
        for (_, other) in partners {
            let [ours, theirs] = [signal, other].map(|signal| &self.readers[signal.0 as usize]);
            let fewer = std::cmp::min_by_key(ours, theirs, |gates| gates.len());
            let reads_both = |&gate: &GateId| self.reads(gate, signal) && self.reads(gate, other);
            let gates: Vec<GateId> = fewer.iter().copied().filter(reads_both).collect();
            self.budget = self.budget.saturating_sub(fewer.len());
            if gates.len() >= least {
                self.extract(&gates);
            }
        }
    }

    /// Moves all that `gates` have in common into a new gate.
    fn extract(&mut self, gates: &[GateId]) {
        let mut common = Signals::from_slice(self.inputs(gates[0]));
        gates.iter().for_each(|&gate| common.retain(|signal| self.reads(gate, *signal)));
        let new = GateId::new(self.netlist.gates.len());
        for &gate in gates {
            if let Gate::And(inputs) = &mut self.netlist.gates[gate] {
                self.budget = self.budget.saturating_sub(inputs.len());
                inputs.retain(|input| common.binary_search(input).is_err());
                inputs.push(Signal::of(new));
            }
        }
        common.iter().for_each(|input| self.readers[input.0 as usize].push(new));
        self.readers.extend([gates.to_vec(), Vec::new()]);
        self.together.extend([0, 0]);
        self.netlist.gates.push(Gate::And(common));
    }
}
