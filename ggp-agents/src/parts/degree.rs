//! The degree to which ground rules hold, under any operators for "and", "or" and "not".

use std::ops::Range;

use ggp_compiler::view::{GroundRules, Literal, Node};

/// Graded values may never settle, so rules that read each other are applied at most this often.
const MOST_SWEEPS: usize = 8;

/// A logic of degrees.
pub(crate) trait Operators {
    /// A degree, or one for each of several states.
    type Value: Copy + PartialEq;

    /// The degree of what is certainly true, or certainly false.
    fn constant(&self, holds: bool) -> Self::Value;

    fn not(&self, value: Self::Value) -> Self::Value;

    /// The degree of a body with these conditions: two or more.
    fn and(&self, parts: impl ExactSizeIterator<Item = Self::Value>) -> Self::Value;

    /// The degree of an atom with these bodies: two or more.
    fn or(&self, parts: impl ExactSizeIterator<Item = Self::Value>) -> Self::Value;
}

/// A place in the list of values, where each is followed by its negation.
#[derive(Clone, Copy)]
struct Wire(u32);

impl Wire {
    const TRUE: Self = Self(0);
    const FALSE: Self = Self(1);

    fn of_slot(slot: usize) -> Self {
        Self(2 * slot as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }

    fn negated_if(self, negated: bool) -> Self {
        Self(self.0 ^ u32::from(negated))
    }
}

struct Gate {
    is_and: bool,
    operands: Range<u32>,
}

/// The part of the ground rules that some roots read, such as the goals and `terminal`, laid out for fast evaluation.
///
/// Its values are the constant, then the facts, then the gates.
pub(crate) struct Cone {
    facts: Vec<usize>,
    gates: Vec<Gate>,
    operands: Vec<Wire>,
    /// The gates in order, as runs, each with the most times that it is evaluated.
    runs: Vec<(Range<usize>, usize)>,
    roots: Vec<Wire>,
}

impl Cone {
    /// The cone of `roots`. No move is taken to be played.
    pub fn new(rules: &GroundRules, roots: &[Literal]) -> Self {
        let (nodes, inside) = (rules.nodes(), rules.cone(roots.iter().copied()));
        let (facts, gates, operands, runs) = Default::default();
        let mut cone = Self { facts, gates, operands, runs, roots: Vec::new() };
        let mut wires = vec![Wire::FALSE; nodes.len()];
        for &node in &inside {
            match nodes[node] {
                Node::True => wires[node] = Wire::TRUE,
                Node::Fact(fact) => {
                    wires[node] = cone.wire_after(0);
                    cone.facts.push(fact);
                }
                _ => {}
            }
        }
        for (step, is_cycle) in rules.steps() {
            let members = step.filter(|node| inside.binary_search(node).is_ok());
            let rules = members.filter_map(|node| match &nodes[node] {
                Node::Derived(bodies) => Some((node, &bodies[..])),
                _ => None,
            });
            cone.add_step(&rules.collect::<Vec<_>>(), is_cycle, &mut wires);
        }
        cone.roots = roots.iter().map(|&root| wire_of(root, &wires)).collect();
        cone
    }

    /// The facts that it reads, as places in [`GroundRules::facts`].
    pub fn facts(&self) -> &[usize] {
        &self.facts
    }

    /// The most operands that one evaluation reads.
    pub fn cost(&self) -> usize {
        let operands = |gates: &Range<usize>| self.gates[gates.clone()].iter().map(|gate| gate.operands.len());
        self.facts.len()
            + self.runs.iter().map(|(gates, sweeps)| sweeps * operands(gates).sum::<usize>()).sum::<usize>()
    }

    /// The degree of each root, given that of each of [`Cone::facts`]. `values` is scratch space.
    pub fn evaluate<'a, O: Operators>(
        &'a self,
        operators: &O,
        facts: impl IntoIterator<Item = O::Value>,
        values: &'a mut Vec<O::Value>,
    ) -> impl Iterator<Item = O::Value> + 'a {
        let set = |values: &mut [O::Value], wire: Wire, value| {
            values[wire.index()..][..2].copy_from_slice(&[value, operators.not(value)]);
        };
        values.resize(self.wire_after(self.gates.len()).index(), operators.constant(false));
        values[..2].copy_from_slice(&[true, false].map(|holds| operators.constant(holds)));
        for (slot, value) in (1..=self.facts.len()).zip(facts) {
            set(values, Wire::of_slot(slot), value);
        }
        for (gates, sweeps) in &self.runs {
            let is_cycle = *sweeps > 1;
            if is_cycle {
                gates.clone().for_each(|gate| set(values, self.wire_after(gate), operators.constant(false)));
            }
            for _ in 0..*sweeps {
                let mut has_changed = false;
                for gate in gates.clone() {
                    let (wire, value) = (self.wire_after(gate), self.apply(&self.gates[gate], operators, values));
                    has_changed |= is_cycle && value != values[wire.index()];
                    set(values, wire, value);
                }
                if !has_changed {
                    break;
                }
            }
        }
        self.roots.iter().map(|root| values[root.index()])
    }

    #[inline]
    fn apply<O: Operators>(&self, Gate { is_and, operands }: &Gate, operators: &O, values: &[O::Value]) -> O::Value {
        let operands = &self.operands[operands.start as usize..operands.end as usize];
        let parts = operands.iter().map(|operand| values[operand.index()]);
        match operands {
            [] => operators.constant(*is_and),
            [only] => values[only.index()],
            _ if *is_and => operators.and(parts),
            _ => operators.or(parts),
        }
    }

    /// The wire that follows the facts and so many gates.
    fn wire_after(&self, gates: usize) -> Wire {
        Wire::of_slot(1 + self.facts.len() + gates)
    }

    fn add_step(&mut self, atoms: &[(usize, &[Vec<Literal>])], is_cycle: bool, wires: &mut [Wire]) {
        let first = self.gates.len();
        if is_cycle {
            // Its atoms are read before they are made, so each has a gate of its own, at a place known now.
            let mut end = first;
            for &(node, bodies) in atoms {
                end += bodies.iter().filter(|body| body.len() != 1).count() + 1;
                wires[node] = self.wire_after(end - 1);
            }
        }
        for &(node, bodies) in atoms {
            let body = |body: &Vec<Literal>| match body[..] {
                [only] => wire_of(only, wires),
                _ => self.add_gate(true, body.iter().map(|&literal| wire_of(literal, wires))),
            };
            let bodies: Vec<Wire> = bodies.iter().map(body).collect();
            wires[node] = match bodies[..] {
                [only] if !is_cycle => only,
                _ => self.add_gate(false, bodies),
            };
        }
        match self.runs.last_mut() {
            _ if first == self.gates.len() => {}
            Some((gates, 1)) if !is_cycle => gates.end = self.gates.len(),
            _ => self.runs.push((first..self.gates.len(), if is_cycle { MOST_SWEEPS } else { 1 })),
        }
    }

    fn add_gate(&mut self, is_and: bool, operands: impl IntoIterator<Item = Wire>) -> Wire {
        let first = self.operands.len() as u32;
        self.operands.extend(operands);
        self.gates.push(Gate { is_and, operands: first..self.operands.len() as u32 });
        self.wire_after(self.gates.len() - 1)
    }
}

fn wire_of(literal: Literal, wires: &[Wire]) -> Wire {
    wires[literal.node()].negated_if(literal.is_negated())
}

#[cfg(test)]
mod tests {
    use ggp_compiler::{Allowance, Sheet};

    use super::*;

    /// The product for "and", and the maximum for "or".
    struct Likeliest;

    impl Operators for Likeliest {
        type Value = f32;

        fn constant(&self, holds: bool) -> f32 {
            f32::from(u8::from(holds))
        }

        fn not(&self, value: f32) -> f32 {
            1.0 - value
        }

        fn and(&self, parts: impl Iterator<Item = f32>) -> f32 {
            parts.product()
        }

        fn or(&self, parts: impl Iterator<Item = f32>) -> f32 {
            parts.fold(0.0, f32::max)
        }
    }

    #[test]
    fn graded_facts_pass_through_negation_and_recursion() {
        let sheet = "(role r) (link a b) (link b a) (link b c) (link c b) (link a c) (link c a) (link c d)
            (<= (legal r (pave ?x ?y)) (link ?x ?y)) (<= (next (road ?x ?y)) (does r (pave ?x ?y)))
            (<= (next (road ?x ?y)) (true (road ?x ?y))) (<= (next unread) (does r (pave a b)))
            (<= (reached ?y) (true (road a ?y))) (<= (reached ?y) (reached ?x) (true (road ?x ?y)))
            (<= (goal r 100) (reached d)) (<= terminal (not (reached c)))";
        let rules = Sheet::parse("roads.kif", sheet).unwrap().ground_rules(&Allowance::new()).unwrap();
        let cone = Cone::new(&rules, &[rules.goals()[0].holds, rules.terminal(), Literal::TRUE]);
        let mut values = Vec::new();
        // The way to c is through b or direct, and what one evaluation found must not last into the next.
        for (through_b, to_c) in [(0.75, 0.375), (0.25, 0.25)] {
            let facts = cone.facts().iter().map(|&fact| match &*rules.facts()[fact].term {
                "(road a b)" => through_b,
                "(road a c)" => 0.25,
                "unread" => panic!("it is outside the cone"),
                _ => 0.5,
            });
            let degrees: Vec<_> = cone.evaluate(&Likeliest, facts, &mut values).collect();
            assert_eq!(degrees, [to_c * 0.5, 1.0 - to_c, 1.0]);
        }
    }
}
