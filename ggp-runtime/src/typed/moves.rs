//! The legal moves of a role, as a set of bits.

use std::fmt;
use std::iter::FusedIterator;

use super::cursor::Words;
use super::{Generated, Move};
use crate::{PlayError, Rng};

/// The moves that one role may make in one state. It counts them without listing them, and never allocates.
///
/// Their order depends on the state alone.
#[derive(Clone, Copy)]
pub struct Moves<G: Generated> {
    role: G::Role,
    bits: G::LegalWords,
    /// The words before this one are empty.
    first: usize,
    /// The number of the move for each bit, less any zeros at the end. Without it, that is the bit's own number.
    numbers: Option<&'static [u32]>,
}

impl<G: Generated> Moves<G> {
    #[inline]
    pub(super) fn none(role: G::Role) -> Self {
        Self::packed(role, Words::ZERO, &[])
    }

    #[inline]
    pub(super) fn packed(role: G::Role, bits: G::LegalWords, numbers: &'static [u32]) -> Self {
        Self { role, bits, first: 0, numbers: Some(numbers) }
    }

    pub(super) fn listed(role: G::Role, moves: &[crate::Move]) -> Self {
        let mut bits = G::LegalWords::ZERO;
        moves.iter().for_each(|action| bits.as_mut()[action.index() / 64] |= 1 << (action.index() % 64));
        Self { role, bits, first: 0, numbers: None }
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.bits.as_ref().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bits == Words::ZERO
    }

    /// Whether `action` is one of them.
    #[inline]
    pub fn contains(&self, action: Move<G>) -> bool {
        self.iter().any(|legal| legal == action)
    }

    /// The move at `index`, counted from 0.
    #[inline]
    pub fn get(&self, mut index: usize) -> Option<Move<G>> {
        for (at, &word) in self.bits.as_ref().iter().enumerate() {
            match index.checked_sub(word.count_ones() as usize) {
                Some(rest) => index = rest,
                None => return Some(self.lowest(at, (0..index).fold(word, |word, _| word & (word - 1)))),
            }
        }
        None
    }

    /// One of them, each as likely as any other.
    #[inline]
    pub fn choose(&self, rng: &mut Rng) -> Option<Move<G>> {
        self.get(rng.below(self.len()))
    }

    /// Each in turn.
    #[inline]
    pub fn iter(&self) -> MovesIter<G> {
        MovesIter(*self)
    }

    /// Each in turn, as the module's `Action`.
    #[inline]
    pub fn actions(&self) -> impl ExactSizeIterator<Item = G::Action> + Clone + use<G> {
        self.iter().map(Move::action)
    }

    /// The error for a move that is not among these.
    #[cold]
    pub(super) fn refusal(&self, action: impl fmt::Display) -> PlayError {
        let mut legal: Vec<_> = self.iter().map(|action| action.to_string()).collect();
        legal.sort_unstable();
        PlayError::Illegal { role: self.role.to_string(), action: action.to_string(), legal }
    }

    #[inline]
    fn pop(&mut self) -> Option<Move<G>> {
        loop {
            let word = *self.bits.as_ref().get(self.first)?;
            if word != 0 {
                self.bits.as_mut()[self.first] = word & (word - 1);
                return Some(self.lowest(self.first, word));
            }
            self.first += 1;
        }
    }

    /// The move behind the lowest bit of `word`, which stands at `at`.
    #[inline]
    fn lowest(&self, at: usize, word: u64) -> Move<G> {
        let bit = 64 * at + word.trailing_zeros() as usize;
        Move::new(self.role, self.numbers.map_or(bit, |numbers| numbers.get(bit).map_or(0, |&number| number as usize)))
    }
}

/// Every way to take one move from each set. The last role's move changes fastest.
#[inline]
pub(super) fn product<G: Generated>(legal: G::ByRole<Moves<G>>) -> impl Iterator<Item = G::ByRole<Move<G>>> + use<G> {
    let mut rest = legal;
    let exists = !legal.as_ref().iter().any(Moves::is_empty);
    let first = exists.then(|| G::by_role(|role| rest[role].pop().expect("no set is empty")));
    std::iter::successors(first, move |&(mut joint)| {
        for &role in G::ROLES.iter().rev() {
            if let Some(action) = rest[role].pop() {
                joint[role] = action;
                return Some(joint);
            }
            rest[role] = legal[role];
            joint[role] = rest[role].pop()?;
        }
        None
    })
}

impl<G: Generated> fmt::Debug for Moves<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl<G: Generated> IntoIterator for Moves<G> {
    type Item = Move<G>;
    type IntoIter = MovesIter<G>;

    #[inline]
    fn into_iter(self) -> MovesIter<G> {
        MovesIter(self)
    }
}

impl<G: Generated> IntoIterator for &Moves<G> {
    type Item = Move<G>;
    type IntoIter = MovesIter<G>;

    #[inline]
    fn into_iter(self) -> MovesIter<G> {
        self.iter()
    }
}

/// An iterator over [`Moves`].
#[derive(Clone, Debug)]
pub struct MovesIter<G: Generated>(Moves<G>);

impl<G: Generated> Iterator for MovesIter<G> {
    type Item = Move<G>;

    #[inline]
    fn next(&mut self) -> Option<Move<G>> {
        self.0.pop()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<G: Generated> ExactSizeIterator for MovesIter<G> {}

impl<G: Generated> FusedIterator for MovesIter<G> {}
