//! A match with its past.

use super::{Generated, Move, State};
use crate::PlayError;

/// A match of a generated game: the moves so far, with undo and redo. It accepts only legal moves.
///
/// `to_string` saves it as text, and `parse` loads that. The text has only GDL, so it outlives the compiler's version.
/// The moves that could be redone are not saved.
#[derive(Clone, Debug)]
pub struct Match<G: Generated> {
    /// One more than there are joint moves, of which those after `length` have been undone.
    states: Vec<State<G>>,
    joints: Vec<G::ByRole<Move<G>>>,
    length: usize,
}

impl<G: Generated> Match<G> {
    /// A match at the initial state.
    pub fn new() -> Self {
        Self::starting_at(G::default().initial())
    }

    /// A match that begins in `state`.
    pub fn starting_at(state: State<G>) -> Self {
        Self { states: vec![state], joints: Vec::new(), length: 0 }
    }

    /// The current state.
    pub fn state(&self) -> &State<G> {
        &self.states[self.length]
    }

    /// The states so far, from the first to the current one.
    pub fn states(&self) -> &[State<G>] {
        &self.states[..=self.length]
    }

    /// The joint moves so far.
    pub fn history(&self) -> &[G::ByRole<Move<G>>] {
        &self.joints[..self.length]
    }

    /// The mover's move in each step so far. A step in which several roles had a choice is left out.
    pub fn turns(&self) -> impl DoubleEndedIterator<Item = Move<G>> {
        self.states.iter().zip(self.history()).filter_map(|(state, joint)| Some(joint[G::default().mover(state)?]))
    }

    /// Whose turn it is: see [`Generated::mover`].
    pub fn mover(&self) -> Option<G::Role> {
        G::default().mover(self.state())
    }

    /// Each role's score, once the game is over.
    pub fn result(&self) -> Option<G::ByRole<u8>> {
        G::default().is_terminal(self.state()).then(|| G::default().goals(self.state()))
    }

    /// Plays a joint move, and forgets the moves that could have been redone.
    ///
    /// # Errors
    ///
    /// As for [`Generated::play`]. The match is then as it was.
    pub fn play(&mut self, joint: &G::ByRole<Move<G>>) -> Result<(), PlayError> {
        let mut next = *self.state();
        G::default().play(&mut next, joint).map(|()| self.push(*joint, next))
    }

    /// Plays the mover's move, and gives the whole joint move.
    ///
    /// # Errors
    ///
    /// As for [`Generated::play_turn`]. The match is then as it was.
    pub fn play_turn(&mut self, action: impl Into<super::Turn<G>>) -> Result<G::ByRole<Move<G>>, PlayError> {
        let mut next = *self.state();
        G::default().play_turn(&mut next, action).inspect(|&joint| self.push(joint, next))
    }

    /// Takes back the last joint move, if there is one, and gives it.
    pub fn undo(&mut self) -> Option<G::ByRole<Move<G>>> {
        self.length = self.length.checked_sub(1)?;
        Some(self.joints[self.length])
    }

    /// Takes back the last choice of `role`, and all that followed. Says whether there was one.
    pub fn undo_choice(&mut self, role: G::Role) -> bool {
        let step = self.states[..self.length].iter().rposition(|state| G::default().legal(state, role).len() > 1);
        self.length = step.unwrap_or(self.length);
        step.is_some()
    }

    /// Plays again the last joint move that was taken back, if nothing has been played since, and gives it.
    pub fn redo(&mut self) -> Option<G::ByRole<Move<G>>> {
        self.joints.get(self.length).copied().inspect(|_| self.length += 1)
    }

    fn push(&mut self, joint: G::ByRole<Move<G>>, next: State<G>) {
        self.joints.splice(self.length.., [joint]);
        self.length += 1;
        self.states.splice(self.length.., [next]);
    }
}

impl<G: Generated> Default for Match<G> {
    fn default() -> Self {
        Self::new()
    }
}

/// Two matches are equal if they have the same start and the same moves so far.
impl<G: Generated> PartialEq for Match<G> {
    fn eq(&self, other: &Self) -> bool {
        self.states() == other.states()
            && self.history().iter().zip(other.history()).all(|(a, b)| a.as_ref() == b.as_ref())
    }
}

impl<G: Generated> Eq for Match<G> {}
