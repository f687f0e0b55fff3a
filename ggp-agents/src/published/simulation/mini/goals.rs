//! Approximate goal evaluation: how nearly a state satisfies a role's goal rules.

use std::array::from_fn;
use std::sync::Arc;

use ggp_analysis::features::Facts;
use ggp_compiler::view::GroundRules;
use ggp_runtime::{Game, Role};

use crate::parts::{Cone, Operators};

/// The states that are evaluated at once, in the processor's vectors.
const BATCH: usize = 8;
/// Goal rules with more conditions would make one step of a playout too long for a short clock.
const MOST_COST: usize = 50_000;
/// The share of an "or" that its mean has, which breaks ties among states with equal best parts.
const TIE_BREAK: f32 = 1.0 / 16.0;

type Degrees = [f32; BATCH];

/// An "and" is the mean of its parts, and an "or" is nearly the best of them.
struct Progress;

impl Operators for Progress {
    type Value = Degrees;

    fn constant(&self, holds: bool) -> Degrees {
        [f32::from(u8::from(holds)); BATCH]
    }

    fn not(&self, value: Degrees) -> Degrees {
        value.map(|degree| 1.0 - degree)
    }

    fn and(&self, parts: impl ExactSizeIterator<Item = Degrees>) -> Degrees {
        let share = 1.0 / parts.len() as f32;
        parts.fold([0.0; BATCH], |sum, part| from_fn(|at| sum[at] + part[at])).map(|sum| sum * share)
    }

    fn or(&self, parts: impl ExactSizeIterator<Item = Degrees>) -> Degrees {
        let share = TIE_BREAK / parts.len() as f32;
        let (best, sum) = parts.fold(([0.0; BATCH], [0.0; BATCH]), |(best, sum): (Degrees, Degrees), part| {
            (from_fn(|at| if part[at] > best[at] { part[at] } else { best[at] }), from_fn(|at| sum[at] + part[at]))
        });
        from_fn(|at| (1.0 - TIE_BREAK) * best[at] + share * sum[at])
    }
}

/// One role's goal rules.
struct Goals {
    cone: Cone,
    /// For each fact of the cone, its bit. Those of the turn cycle have none, and count as half true.
    bits: Vec<Option<usize>>,
    /// For each goal, how far its value is above the mean of the role's values.
    weights: Vec<f32>,
}

#[derive(Clone)]
pub(super) struct GoalDegree {
    roles: Arc<[Goals]>,
    words: usize,
    scratch: Vec<Degrees>,
}

impl GoalDegree {
    /// `None` if the goal rules are too large.
    pub fn new(game: &dyn Game, rules: &GroundRules) -> Option<Self> {
        let facts = Facts::new(game);
        let goals = |role| {
            let own = rules.goals().iter().filter(|goal| goal.role == role);
            let (roots, values): (Vec<_>, Vec<_>) = own.map(|goal| (goal.holds, f32::from(goal.value))).unzip();
            let cone = Some(Cone::new(rules, &roots)).filter(|cone| cone.cost() <= MOST_COST)?;
            let bits = cone.facts().iter().map(|&fact| facts.bit(facts.find(&rules.facts()[fact].term)?)).collect();
            let mean = values.iter().sum::<f32>() / values.len() as f32;
            Some(Goals { cone, bits, weights: values.iter().map(|value| value - mean).collect() })
        };
        let roles = Role::all(game.roles().len()).map(goals).collect::<Option<_>>()?;
        Some(Self { roles, words: game.initial().len(), scratch: Vec::new() })
    }

    /// Pushes a value for each of `states`, which lie end to end.
    pub fn evaluate(&mut self, role: Role, states: &[u64], values: &mut Vec<f32>) {
        let Goals { cone, bits, weights } = &self.roles[role.index()];
        for batch in states.chunks(BATCH * self.words) {
            let count = batch.len() / self.words;
            let starts: [usize; BATCH] = from_fn(|at| at.min(count - 1) * self.words);
            let holds = |bit: usize| starts.map(|start| f32::from((batch[start + bit / 64] >> (bit % 64)) as u8 & 1));
            let facts = bits.iter().map(|bit| bit.map_or([0.5; BATCH], holds));
            let goals = cone.evaluate(&Progress, facts, &mut self.scratch).zip(weights);
            let sums = goals.fold([0.0; BATCH], |sums, (goal, weight)| from_fn(|at| sums[at] + weight * goal[at]));
            values.extend(&sums[..count]);
        }
    }
}
