//! The ground rules in a form that depends little on how they were written.
//!
//! A sheet may name its rows and spell out its columns. Here all is conjunction and negation, nested conjunctions are
//! flat, and equal gates are one, so that both come to the same shape.

use crate::structure::Steps;
use crate::support::{FxIndexSet, id};
use crate::view::{GroundRules, Literal, Node};

/// A larger conjunction stays a gate of its own, since each reader would get a copy of it.
const MOST_FLATTENED: usize = 256;

id! {
    /// A gate of a [`Circuit`].
    GateId
}

/// A gate's output, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Wire {
    pub gate: GateId,
    pub is_negated: bool,
}

impl Wire {
    fn negated_if(self, negate: bool) -> Self {
        Self { is_negated: self.is_negated != negate, ..self }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Gate {
    Fact(usize),
    /// One of these moves is played.
    Played(Vec<usize>),
    /// With no wires it is true.
    And(Vec<Wire>),
    /// This node of the rules, which is in a cycle. [`Circuit::definition`] says when it holds.
    Looped(usize),
}

pub(super) struct Circuit {
    /// Each but a looped one reads only those before it.
    pub gates: FxIndexSet<Gate>,
    /// For each node of the rules: how it is read, and what it is defined as. They differ only in a cycle.
    nodes: Vec<[Wire; 2]>,
}

impl Circuit {
    pub(super) fn new(rules: &GroundRules, steps: &mut Steps) -> Option<Self> {
        let mut circuit = Self { gates: FxIndexSet::default(), nodes: Vec::new() };
        for (nodes, is_cycle) in rules.steps() {
            for node in nodes.clone().filter(|_| is_cycle) {
                let looped = circuit.add(Gate::Looped(node));
                circuit.nodes.push([looped; 2]);
            }
            for node in nodes {
                let wire = circuit.define(&rules.nodes()[node], steps)?;
                if is_cycle { circuit.nodes[node][1] = wire } else { circuit.nodes.push([wire; 2]) }
            }
        }
        Some(circuit)
    }

    pub(super) fn wire(&self, literal: Literal) -> Wire {
        self.nodes[literal.node()][0].negated_if(literal.is_negated())
    }

    pub(super) fn definition(&self, node: usize) -> Wire {
        self.nodes[node][1]
    }

    fn add(&mut self, gate: Gate) -> Wire {
        Wire { gate: GateId::new(self.gates.insert_full(gate).0), is_negated: false }
    }

    fn define(&mut self, node: &Node, steps: &mut Steps) -> Option<Wire> {
        Some(match node {
            Node::True => self.add(Gate::And(Vec::new())),
            Node::Fact(fact) => self.add(Gate::Fact(*fact)),
            Node::Played(moves) => self.add(Gate::Played(moves.clone())),
            Node::Derived(bodies) => {
                let fails = |body: &Vec<Literal>| {
                    let wires = body.iter().map(|&literal| self.wire(literal)).collect();
                    Some(self.and(wires, steps)?.negated_if(true))
                };
                let failures = bodies.iter().map(fails).collect::<Option<_>>()?;
                self.and(failures, steps)?.negated_if(true)
            }
        })
    }

    fn and(&mut self, wires: Vec<Wire>, steps: &mut Steps) -> Option<Wire> {
        if let [only] = wires[..] {
            return Some(only);
        }
        let (mut pending, mut flat, mut unplayed) = (wires, Vec::new(), Vec::new());
        while let Some(wire) = pending.pop() {
            match (&self.gates[wire.gate.index()], wire.is_negated) {
                (Gate::And(inner), false) if inner.len() <= MOST_FLATTENED => pending.extend(inner),
                (Gate::Played(moves), true) => unplayed.extend(moves),
                _ => flat.push(wire),
            }
        }
        steps.take(1 + flat.len() + unplayed.len())?;
        if !unplayed.is_empty() {
            unplayed.sort_unstable();
            unplayed.dedup();
            flat.push(self.add(Gate::Played(unplayed)).negated_if(true));
        }
        flat.sort_unstable();
        flat.dedup();
        Some(if let [only] = flat[..] { only } else { self.add(Gate::And(flat)) })
    }
}
