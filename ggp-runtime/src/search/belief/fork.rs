//! The joint moves of a state in which one role's move is known.

use std::sync::Arc;

use crate::{Machine, Move, Percept, Rng, Role};

/// What a role learned in one step.
pub(crate) struct Seen {
    pub action: Move,
    pub percepts: Vec<Percept>,
}

/// Yields each of those joint moves once, in a random order, without listing them.
pub(crate) struct Fork {
    pub legal: Vec<Arc<[Move]>>,
    pub joint: Vec<Move>,
    /// How many joint moves there are, up to [`Self::WIDEST`].
    pub width: u64,
    left: u64,
    number: u64,
    /// Has no factor in common with `width`.
    stride: u64,
}

impl Fork {
    const WIDEST: u64 = 1 << 62;

    /// `None` if the machine's game is over, `role` may not play `action`, or a role has no move.
    pub fn open(machine: &mut dyn Machine, role: Role, action: Move, rng: &mut Rng) -> Option<Self> {
        if machine.is_terminal() || !machine.legal(role).contains(&action) {
            return None;
        }
        let roles = Role::all(machine.role_count());
        let legal: Vec<Arc<[Move]>> =
            roles.map(|other| if other == role { Arc::from([action]) } else { machine.legal(other).into() }).collect();
        let joint = legal.iter().map(|moves| moves.first().copied()).collect::<Option<_>>()?;
        let width = legal.iter().fold(1_u64, |width, moves| width.saturating_mul(moves.len() as u64)).min(Self::WIDEST);
        let stride = (rng.next_u64() % width..).find(|&stride| gcd(stride, width) == 1)?;
        Some(Self { legal, joint, width, left: width, number: rng.next_u64() % width, stride })
    }

    /// Sets `joint` to the next joint move, if there is one.
    pub fn step(&mut self) -> bool {
        if self.left == 0 {
            return false;
        }
        self.left -= 1;
        self.number = (self.number + self.stride) % self.width;
        let mut rest = self.number;
        for (action, moves) in self.joint.iter_mut().zip(&self.legal) {
            *action = moves[(rest % moves.len() as u64) as usize];
            rest /= moves.len() as u64;
        }
        true
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
