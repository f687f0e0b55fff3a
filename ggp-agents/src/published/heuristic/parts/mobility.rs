//! How much a role can do.

use std::hash::{DefaultHasher, Hash, Hasher};

use ggp_runtime::{Machine, Move, Role};

/// The states are counted for this many moves, and the others are taken to differ as often.
const MOST_MOVES_TRIED: usize = 32;

/// Scratch space for counting moves and states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mobility {
    joint: Vec<Move>,
    moves: Vec<Move>,
    state: Vec<u64>,
    keys: Vec<u64>,
}

impl Mobility {
    /// The number of `role`'s moves at its next turn, where the machine is left. It is 0 if the game ends first.
    ///
    /// A role that waits has one move whatever the position, so the others make their first moves, for up to a round.
    pub fn actions(&mut self, machine: &mut dyn Machine, role: Role) -> usize {
        for _ in 1..machine.role_count() {
            if machine.legal(role).len() != 1 {
                break;
            }
            let goes_on = self.take_first_moves(machine).is_some_and(|()| {
                machine.advance(&self.joint);
                !machine.is_terminal()
            });
            if !goes_on {
                return 0;
            }
        }
        machine.legal(role).len()
    }

    /// The number of different states that `role`'s moves lead to, if the others make their first.
    pub fn states(&mut self, machine: &mut dyn Machine, role: Role) -> f32 {
        if self.take_first_moves(machine).is_none() {
            return 0.0;
        }
        machine.legal(role).clone_into(&mut self.moves);
        machine.state().clone_into(&mut self.state);
        self.keys.clear();
        for &action in self.moves.iter().take(MOST_MOVES_TRIED) {
            self.joint[role.index()] = action;
            machine.load(&self.state);
            machine.advance(&self.joint);
            let mut hasher = DefaultHasher::new();
            machine.state().hash(&mut hasher);
            self.keys.push(hasher.finish());
        }
        let tried = self.keys.len();
        self.keys.sort_unstable();
        self.keys.dedup();
        (self.keys.len() * self.moves.len()) as f32 / tried as f32
    }

    fn take_first_moves(&mut self, machine: &mut dyn Machine) -> Option<()> {
        self.joint.clear();
        Role::all(machine.role_count()).try_for_each(|role| machine.legal(role).first().map(|&it| self.joint.push(it)))
    }
}
