//! A finished circuit, whose gates may be rewritten in place.

use super::{Circuit, Gate, GateId, LoopId, Scans, Signal};

/// Unlike a [`Circuit`]'s, its gates are in no order, and may be equal.
#[derive(Clone)]
pub(crate) struct Netlist {
    pub(super) gates: Vec<Gate>,
    pub(super) loops: Vec<Vec<Signal>>,
    pub(super) scans: Vec<Scans>,
    pub(super) lists: Vec<Vec<u64>>,
}

impl From<Circuit> for Netlist {
    fn from(Circuit { gates, loops, scans, lists, .. }: Circuit) -> Self {
        Self { gates: gates.into_iter().collect(), loops, scans, lists }
    }
}

impl Netlist {
    /// What a gate reads. For a member of a loop, that is its new value.
    pub(super) fn inputs(&self, gate: GateId) -> &[Signal] {
        match &self.gates[gate] {
            Gate::Const(_) | Gate::Input(..) | Gate::Column(_) => &[],
            Gate::And(inputs) => inputs,
            Gate::Xor(inputs) => inputs,
            Gate::Unary(_, input) | Gate::Scanned(input, _) | Gate::Entry(input, _) => std::slice::from_ref(input),
            Gate::Scans(id) => &self.scans[*id].inputs,
            Gate::Carried(id, member) | Gate::Settled(id, member) => std::slice::from_ref(self.update(*id, *member)),
        }
    }

    pub(super) fn update(&self, id: LoopId, member: u32) -> &Signal {
        &self.loops[id][member as usize]
    }

    /// How often each gate is read on the way to `roots`; zero if they do not need it.
    pub(super) fn uses(&self, roots: impl IntoIterator<Item = Signal>) -> Vec<u32> {
        let mut uses = vec![0; self.gates.len()];
        let mut open: Vec<Signal> = roots.into_iter().collect();
        while let Some(signal) = open.pop() {
            uses[signal.gate()] += 1;
            if uses[signal.gate()] == 1 {
                open.extend(self.inputs(signal.gate()));
            }
        }
        uses
    }

    /// About how many operations `roots` take.
    pub(crate) fn cost(&self, roots: impl IntoIterator<Item = Signal>) -> usize {
        let cost = |gate: &Gate| match gate {
            Gate::Scans(id) => self.scans[*id].scans.iter().map(|(_, work)| work).sum(),
            _ => gate.cost(),
        };
        self.gates.iter().zip(self.uses(roots)).filter(|(_, uses)| *uses > 0).map(|(gate, _)| cost(gate)).sum()
    }

    pub(crate) fn has_scans(&self) -> bool {
        !self.scans.is_empty()
    }

    /// The columns of the move tables that `roots` read, in ascending order.
    pub(crate) fn columns(&self, roots: impl IntoIterator<Item = Signal>) -> Vec<usize> {
        let live = self.gates.iter().zip(self.uses(roots)).filter(|(_, uses)| *uses > 0);
        let mut columns: Vec<usize> = live
            .filter_map(|(gate, _)| if let Gate::Column(column) = gate { Some(*column as usize) } else { None })
            .collect();
        columns.sort_unstable();
        columns
    }
}
