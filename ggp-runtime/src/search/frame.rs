//! A position and its moves, held while a depth-first search is below it.

use crate::{Machine, Move, Role};

/// A depth-first search goes no deeper than this, which keeps it within any thread's stack.
pub(crate) const DEEPEST: u32 = 1000;

/// Joint moves are numbered with each role's pick as a digit, the first role's highest.
#[derive(Default)]
pub(crate) struct Frame {
    pub state: Vec<u64>,
    pub legal: Vec<Vec<Move>>,
    pub joint: Vec<Move>,
}

impl Frame {
    /// How many joint moves there are. It saturates.
    pub fn width(&self) -> usize {
        self.legal.iter().fold(1, |product, moves| product.saturating_mul(moves.len()))
    }

    /// The only role that has a choice, the first if none has, and `None` if several have.
    pub fn mover(&self) -> Option<Role> {
        let mut choosers = Role::all(self.legal.len()).filter(|role| self.legal[role.index()].len() > 1);
        let first = choosers.next().unwrap_or(Role::new(0));
        choosers.next().is_none().then_some(first)
    }

    /// The digit of `role` in a joint move's number.
    pub fn digit(&self, role: Role) -> Digit {
        let later = &self.legal[role.index() + 1..];
        let place = later.iter().fold(1, |product, moves| moves.len().saturating_mul(product));
        Digit { place, count: self.legal[role.index()].len() }
    }

    /// Sets `joint` to the joint move numbered `number`.
    #[inline]
    pub fn select(&mut self, mut number: usize) {
        for (action, moves) in self.joint.iter_mut().zip(&self.legal).rev() {
            if moves.len() > 1 {
                *action = moves[number % moves.len()];
                number /= moves.len();
            }
        }
    }

    /// Puts the machine in the state that the joint move numbered `number` leads to.
    #[inline]
    pub fn play(&mut self, machine: &mut dyn Machine, number: usize) {
        self.select(number);
        machine.advance_from(&self.state, &self.joint);
    }
}

/// One role's part of the numbers of a frame's joint moves.
#[derive(Clone, Copy)]
pub(crate) struct Digit {
    /// The value of one unit.
    pub place: usize,
    /// The role's moves.
    pub count: usize,
}

impl Digit {
    /// The role's pick in the joint move numbered `number`.
    pub fn of(self, number: usize) -> usize {
        number / self.place % self.count
    }

    /// The joint moves that differ from `number` in this role's pick at most.
    pub fn variants(self, number: usize) -> impl Iterator<Item = usize> {
        let others = number - self.of(number) * self.place;
        (0..self.count).map(move |pick| others.saturating_add(pick.saturating_mul(self.place)))
    }
}

/// Spare frames, so that a search allocates only when it goes deeper than before.
#[derive(Default)]
#[expect(clippy::vec_box, reason = "frames move in and out at every node, and boxed they keep the call stack small")]
pub(crate) struct Frames(Vec<Box<Frame>>);

impl Frames {
    /// The machine's position, or `None` if the game is over or a role has no move.
    #[inline]
    pub fn open(&mut self, machine: &mut dyn Machine) -> Option<Box<Frame>> {
        if machine.is_terminal() {
            return None;
        }
        let mut frame = self.0.pop().unwrap_or_default();
        frame.legal.resize_with(machine.role_count(), Vec::new);
        frame.joint.clear();
        for (role, moves) in Role::all(frame.legal.len()).zip(&mut frame.legal) {
            machine.legal(role).clone_into(moves);
            frame.joint.push(*moves.first()?);
        }
        machine.state().clone_into(&mut frame.state);
        Some(frame)
    }

    #[inline]
    pub fn close(&mut self, frame: Box<Frame>) {
        self.0.push(frame);
    }
}
