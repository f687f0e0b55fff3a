//! The joint moves of a state, in which one role's move may be known.

use std::sync::Arc;

use crate::{Machine, Move, Percept, Rng, Role};

/// What a role learned in one step.
#[derive(Clone)]
pub(crate) struct Seen {
    pub action: Move,
    pub percepts: Vec<Percept>,
}

impl Seen {
    /// How many percepts are in only one of its list and `percepts`.
    pub fn distance(&self, percepts: &[Percept]) -> usize {
        let shared = percepts.iter().filter(|percept| self.percepts.binary_search(percept).is_ok()).count();
        (percepts.len() + self.percepts.len()).saturating_sub(2 * shared)
    }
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

    /// `None` if the machine's game is over, the `known` move is not legal, or a role has no move.
    pub fn open(machine: &mut dyn Machine, known: Option<(Role, Move)>, rng: &mut Rng) -> Option<Self> {
        if machine.is_terminal() || known.is_some_and(|(role, action)| !machine.legal(role).contains(&action)) {
            return None;
        }
        let roles = Role::all(machine.role_count());
        let moves = |role| match known {
            Some((owner, action)) if owner == role => Arc::from([action]),
            _ => machine.legal(role).into(),
        };
        let legal: Vec<Arc<[Move]>> = roles.map(moves).collect();
        let joint = legal.iter().map(|moves| moves.first().copied()).collect::<Option<_>>()?;
        let width = legal.iter().fold(1_u64, |width, moves| width.saturating_mul(moves.len() as u64)).min(Self::WIDEST);
        let stride = (rng.next_u64() % width..).find(|&stride| gcd(stride, width) == 1)?;
        Some(Self { legal, joint, width, left: width, number: rng.next_u64() % width, stride })
    }

    /// How many joint moves it has yielded.
    pub fn tried(&self) -> u64 {
        self.width - self.left
    }

    /// Whether it has yielded them all.
    pub fn is_spent(&self) -> bool {
        self.left == 0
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
