//! Choosing a move by the state that it leads to.

use ggp_runtime::search::Turn;
use ggp_runtime::{Machine, Move, Role};

/// A role with more moves looks at a random sample, so that no step of a playout takes long.
const WIDTH: usize = 16;

/// Scratch space for trying moves. The other roles' moves are drawn at random, once for all that are tried.
#[derive(Clone, Default)]
pub(super) struct Lookahead {
    here: Vec<u64>,
    joint: Vec<Move>,
    /// In a random order, so that ties fall at random.
    candidates: Vec<Move>,
    states: Vec<u64>,
    values: Vec<f32>,
    tried: usize,
}

impl Lookahead {
    /// How many moves were tried since this was last asked.
    pub fn take_tried(&mut self) -> usize {
        std::mem::take(&mut self.tried)
    }

    /// The move after which `value` is highest.
    pub fn best(&mut self, turn: &mut Turn<'_>, mut value: impl FnMut(&mut dyn Machine) -> f32) -> Move {
        self.try_moves(turn, |this, next| this.values.push(value(next)));
        self.highest(turn)
    }

    /// The same, where `evaluate` takes all the states end to end, and pushes a value for each.
    pub fn best_of_all(&mut self, turn: &mut Turn<'_>, evaluate: impl FnOnce(&[u64], &mut Vec<f32>)) -> Move {
        self.states.clear();
        self.try_moves(turn, |this, next| this.states.extend_from_slice(next.state()));
        evaluate(&self.states, &mut self.values);
        self.highest(turn)
    }

    fn try_moves(&mut self, turn: &mut Turn<'_>, mut visit: impl FnMut(&mut Self, &mut dyn Machine)) {
        let (machine, rng) = (&mut *turn.machine, &mut *turn.rng);
        self.values.clear();
        self.joint.clear();
        for role in Role::all(machine.role_count()) {
            let moves = if role == turn.role { turn.legal } else { machine.legal(role) };
            let Some(&drawn) = rng.choose(moves) else { return };
            self.joint.push(drawn);
        }
        machine.state().clone_into(&mut self.here);
        turn.legal.clone_into(&mut self.candidates);
        let count = self.candidates.len();
        for index in 0..count.min(WIDTH) {
            self.candidates.swap(index, index + rng.below(count - index));
            self.joint[turn.role.index()] = self.candidates[index];
            machine.advance(&self.joint);
            self.tried += 1;
            visit(self, machine);
            machine.load(&self.here);
        }
    }

    fn highest(&self, turn: &mut Turn<'_>) -> Move {
        let best = self.candidates.iter().zip(&self.values).max_by(|(_, one), (_, other)| one.total_cmp(other));
        best.map_or_else(|| turn.random_move(), |(&action, _)| action)
    }
}
