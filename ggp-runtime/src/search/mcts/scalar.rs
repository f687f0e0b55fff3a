//! One playout a leaf, on a machine.

use super::batch::{Batch, Credits, Simulator};
use crate::search::{Budget, Evaluator, Play, Policy, Samples, Turn};
use crate::{Engine, Game, MAX_PLAYOUT_LENGTH, Machine, Move, Rng, Role};

/// With several threads, each takes this many leaves at a time, so that batches change hands less often.
const LEAVES_WHEN_SHARED: usize = 16;
/// Few leaves are taken at once from a small tree, where each result should steer the next descent.
const VISITS_FOR_A_LEAF: u32 = 64;

pub(super) struct Scalar {
    machine: Box<dyn Machine>,
    /// `None` is uniform, on the engine's own fused playout if no moves need recording.
    policy: Option<Box<dyn Policy>>,
    evaluator: Box<dyn Evaluator>,
    chance: Option<Role>,
    cutoff: Option<u32>,
    keeps_credits: bool,
    /// Whether even a plain playout must look at the clock.
    is_slow: bool,
    /// The choices of each leaf's simulation.
    histories: Vec<Vec<Play>>,
    joint: Vec<Move>,
    legal: Vec<Move>,
    state: Vec<u64>,
}

impl Scalar {
    pub fn new(
        game: &dyn Game,
        policy: Option<Box<dyn Policy>>,
        evaluator: Box<dyn Evaluator>,
        keeps_credits: bool,
    ) -> Self {
        let (machine, is_slow) = (game.machine(), game.engine() == Engine::Interpreter);
        let joint = vec![Move::default(); machine.role_count()];
        let (histories, legal, state) = Default::default();
        Self {
            machine,
            policy,
            evaluator,
            chance: game.chance(),
            cutoff: None,
            keeps_credits,
            is_slow,
            histories,
            joint,
            legal,
            state,
        }
    }

    /// Plays on from the machine's state, and says whether it was cut off before the end. `None` if the budget ends.
    fn play_out(&mut self, leaf: usize, rng: &mut Rng, budget: &mut Budget) -> Option<bool> {
        let (machine, history) = (&mut *self.machine, &mut self.histories[leaf]);
        for _ in 0..self.cutoff.unwrap_or(u32::MAX).min(MAX_PLAYOUT_LENGTH) {
            if machine.is_terminal() {
                return Some(false);
            }
            let seen = history.len();
            for (role, chosen) in Role::all(self.joint.len()).zip(&mut self.joint) {
                *chosen = match (machine.legal(role), &mut self.policy) {
                    ([], _) => return Some(false),
                    (&[forced], _) => {
                        *chosen = forced;
                        continue;
                    }
                    (legal, _) if Some(role) == self.chance => {
                        *chosen = legal[rng.below(legal.len())];
                        continue;
                    }
                    (legal, None) => legal[rng.below(legal.len())],
                    (legal, Some(policy)) => {
                        legal.clone_into(&mut self.legal);
                        policy.choose(&mut Turn { role, legal: &self.legal, history: &history[..seen], machine, rng })
                    }
                };
                history.push(Play { role, action: *chosen, seen });
            }
            budget.has_more().then(|| machine.advance(&self.joint))?;
        }
        Some(self.cutoff.is_some() && !machine.is_terminal())
    }
}

impl Simulator for Scalar {
    fn leaves_wanted(&mut self, budget: &Budget, visits: u32, threads: usize) -> usize {
        if threads == 1 {
            return 1;
        }
        let left = budget.count_left().unwrap_or(u64::MAX).min(u64::from(visits / VISITS_FOR_A_LEAF));
        (left as usize).clamp(1, LEAVES_WHEN_SHARED)
    }

    fn run(&mut self, batch: &mut Batch, rng: &mut Rng, budget: &mut Budget) {
        let roles = Role::all(self.joint.len());
        let is_plain = self.policy.is_none() && self.cutoff.is_none() && !self.keeps_credits && !self.is_slow;
        self.histories.resize_with(self.histories.len().max(batch.leaves.len()), Vec::new);
        for (index, leaf) in batch.leaves.iter().enumerate() {
            if index > 0 && !budget.has_more() {
                return;
            }
            self.machine.load(batch.state(leaf));
            let was_cut = if is_plain {
                self.machine.playout(rng);
                false
            } else {
                batch.plays[leaf.plays.range()].clone_into(&mut self.histories[index]);
                let Some(was_cut) = self.play_out(index, rng, budget) else { return };
                was_cut
            };
            if was_cut {
                self.machine.state().clone_into(&mut self.state);
                batch.scores.extend(roles.clone().map(|role| {
                    if Some(role) == self.chance {
                        return 0.0;
                    }
                    self.machine.load(&self.state);
                    self.evaluator.evaluate(&mut *self.machine, role, rng) / 100.0
                }));
            } else {
                batch.scores.extend(roles.clone().map(|role| f32::from(self.machine.goal(role)) / 100.0));
            }
            if let Some(policy) = &mut self.policy {
                policy.learn(&self.histories[index], &batch.scores[index * roles.len()..]);
            }
            budget.spend(1);
        }
    }

    fn credit(&self, batch: &Batch, leaf: usize, credits: &mut Credits) {
        credits.values_mut().for_each(|samples| *samples = Samples::default());
        let scores = &batch.scores[leaf * self.joint.len()..];
        for play in &self.histories[leaf][batch.leaves[leaf].plays.len as usize..] {
            *credits.get_mut(play.role, play.action) = Samples::of(scores[play.role.index()]);
        }
    }

    fn wants_plays(&self) -> bool {
        self.policy.is_some()
    }

    fn prepare(&mut self, cutoff: Option<u32>, has_moved: bool) {
        self.cutoff = cutoff;
        if let Some(policy) = self.policy.as_mut().filter(|_| has_moved) {
            policy.age();
        }
    }
}
