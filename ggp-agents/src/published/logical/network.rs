//! C-IL²P, by Garcez and Zaverucha: rules as a network of bipolar neurons, one for each body and each atom.

use ggp_compiler::view::{GroundRules, Node};

use super::graded::Logic;
use super::nearness::Level;
use crate::parts::Operators;

/// The weights of the network, whose wiring is that of the rules. A negated condition has its weight negated.
///
/// A neuron's output is at least `least_true` if its rule holds, and at most minus that if not.
#[derive(Default)]
pub(super) struct Network {
    least_true: f64,
    /// By the number of inputs.
    neurons: Vec<Neuron>,
}

struct Neuron {
    weight: f64,
    /// That of a conjunction. A disjunction's is its negative.
    threshold: f64,
}

impl Network {
    /// For neurons of up to `widest` inputs. `least_true` must exceed (widest - 1) / (widest + 1).
    fn new(widest: usize, least_true: f64) -> Self {
        let neuron = |inputs: f64| {
            let margin = inputs * (least_true - 1.0) + least_true + 1.0;
            // The least weight that is sound, since a greater one flattens what the outputs say of near misses.
            let weight = 2.0 * (least_true.ln_1p() - (-least_true).ln_1p()) / margin;
            Neuron { weight, threshold: (1.0 + least_true) * (inputs - 1.0) / 2.0 * weight }
        };
        Self { least_true, neurons: (0..=widest).map(|inputs| neuron(inputs as f64)).collect() }
    }

    fn fire(&self, inputs: impl ExactSizeIterator<Item = f64>, sign: f64) -> f64 {
        let Neuron { weight, threshold } = self.neurons[inputs.len()];
        2.0 / (1.0 + (sign * threshold - weight * inputs.sum::<f64>()).exp()) - 1.0
    }
}

impl Operators for Network {
    type Value = f64;

    fn constant(&self, holds: bool) -> f64 {
        if holds { 1.0 } else { -1.0 }
    }

    fn not(&self, value: f64) -> f64 {
        -value
    }

    fn and(&self, parts: impl ExactSizeIterator<Item = f64>) -> f64 {
        self.fire(parts, 1.0)
    }

    fn or(&self, parts: impl ExactSizeIterator<Item = f64>) -> f64 {
        self.fire(parts, -1.0)
    }
}

impl Logic for Network {
    const READS_TERMINAL: bool = false;

    fn fit(&mut self, rules: &GroundRules, nodes: &[usize]) {
        let width = |&node: &usize| match &rules.nodes()[node] {
            Node::Derived(bodies) => bodies.iter().map(Vec::len).fold(bodies.len(), usize::max),
            _ => 1,
        };
        let widest = nodes.iter().map(width).fold(1, usize::max);
        *self = Self::new(widest, widest as f64 / (widest + 1) as f64);
    }

    /// The weakest input that is sound, as it leaves the first neurons furthest from saturation.
    fn fact(&self, level: Level) -> f64 {
        self.least_true * self.constant(level == Level::HOLDS)
    }

    fn promise(&self, goal: f64, _terminal: f64) -> f64 {
        (goal + 1.0) / 2.0
    }

    /// Each layer shrinks the differences between states, until an `f32` could not tell them apart.
    fn stretch(change: f64) -> f64 {
        change.cbrt()
    }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::{Allowance, Sheet};

    use super::*;
    use crate::parts::Cone;

    #[test]
    fn weights_and_thresholds_follow_the_formulas() {
        // With three inputs and 0.7: W = 2 (ln 1.7 - ln 0.3) / (3 (0.7 - 1) + 0.7 + 1), and θ = 1.7 (3 - 1) W / 2.
        let network = Network::new(3, 0.7);
        let Neuron { weight, threshold } = network.neurons[3];
        assert!((weight - 4.3365).abs() < 1e-4 && (threshold - 7.3721).abs() < 1e-4, "{weight}, {threshold}");
        // The least weight leaves no slack in the worst cases.
        assert!((network.and([0.7; 3].into_iter()) - 0.7).abs() < 1e-9);
        assert!((network.and([1.0, 1.0, -0.7].into_iter()) + 0.7).abs() < 1e-9);
        assert!((network.or([-1.0, -1.0, 0.7].into_iter()) - 0.7).abs() < 1e-9);
    }

    #[test]
    fn the_network_computes_its_rules_on_every_input() {
        let sheet = "(role r) (lamp a) (lamp b) (lamp c) (lamp d) (lamp e) (lamp f)
            (<= (legal r (flip ?x)) (lamp ?x))
            (<= (next ?x) (does r (flip ?x)) (not (true ?x))) (<= (next ?x) (true ?x) (not (does r (flip ?x))))
            (<= p (true a) (true b) (not (true c))) (<= p (true d) (true e)) (<= p (true f) (not (true a)))
            (<= (goal r 100) p (not (true b))) (<= (goal r 100) (not p) (true c) (true f)) (<= terminal p)";
        let rules = Sheet::parse("lamps.kif", sheet).unwrap().ground_rules(&Allowance::new()).unwrap();
        let goal = rules.goals()[0].holds;
        let (cone, mut network, mut values) = (Cone::new(&rules, &[goal]), Network::default(), Vec::new());
        network.fit(&rules, &rules.cone([goal]));
        for lit in 0..64 {
            let lamps @ [a, b, c, d, e, f] = std::array::from_fn(|lamp| lit >> lamp & 1 == 1);
            let p = a && b && !c || d && e || f && !a;
            let is_lit = |fact: usize| lamps["abcdef".find(&*rules.facts()[fact].term).unwrap()];
            let inputs =
                cone.facts().iter().map(|&it| network.fact(if is_lit(it) { Level::HOLDS } else { Level::FAR }));
            let output = cone.evaluate(&network, inputs, &mut values).next().unwrap();
            let sign = network.constant(if p { !b } else { c && f });
            assert!(sign * output >= network.least_true - 1e-9, "{lamps:?} gives {output}");
        }
    }
}
