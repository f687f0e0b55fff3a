//! What a role is shown in one step, as a set of bits.

use std::fmt;

use super::cursor::Words;
use super::{Generated, Percept};

/// What one role is shown in one step. It never allocates, and prints as GDL.
///
/// Two histories look the same to a role if its moves and these sets are equal, so they can key a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percepts<G: Generated> {
    role: G::Role,
    bits: G::PerceptWords,
}

impl<G: Generated> Percepts<G> {
    /// The empty set, to [`insert`](Self::insert) percepts that came from outside.
    #[inline]
    pub fn new(role: G::Role) -> Self {
        Self { role, bits: Words::ZERO }
    }

    /// Adds a percept.
    ///
    /// # Panics
    ///
    /// If it is another role's.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, percept: Percept<G>) {
        assert!(percept.role() == self.role, "`{percept}` is a percept of {}, not of {}", percept.role(), self.role);
        self.bits.as_mut()[percept.index() / 64] |= 1 << (percept.index() % 64);
    }

    /// Whose they are.
    #[inline]
    pub fn role(&self) -> G::Role {
        self.role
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

    /// Whether `percept` is one of them.
    #[inline]
    pub fn contains(&self, percept: Percept<G>) -> bool {
        percept.role() == self.role && self.bits.as_ref()[percept.index() / 64] >> (percept.index() % 64) & 1 == 1
    }

    /// Each in turn, in the order of [`Percept::all`].
    #[inline]
    pub fn iter(&self) -> PerceptsIter<G> {
        PerceptsIter(*self)
    }

    /// Each in turn, as the module's `Sight`.
    #[inline]
    pub fn sights(&self) -> impl Iterator<Item = G::Sight> + use<G> {
        self.iter().map(Percept::sight)
    }
}

impl<G: Generated> IntoIterator for Percepts<G> {
    type Item = Percept<G>;
    type IntoIter = PerceptsIter<G>;

    fn into_iter(self) -> PerceptsIter<G> {
        self.iter()
    }
}

impl<G: Generated> IntoIterator for &Percepts<G> {
    type Item = Percept<G>;
    type IntoIter = PerceptsIter<G>;

    fn into_iter(self) -> PerceptsIter<G> {
        self.iter()
    }
}

/// An iterator over [`Percepts`].
#[derive(Clone, Debug)]
pub struct PerceptsIter<G: Generated>(Percepts<G>);

impl<G: Generated> Iterator for PerceptsIter<G> {
    type Item = Percept<G>;

    #[inline]
    fn next(&mut self) -> Option<Percept<G>> {
        let (nth, word) = self.0.bits.as_mut().iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(Percept::new(self.0.role, 64 * nth + bit))
    }
}

impl<G: Generated> fmt::Display for Percepts<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(nth, percept)| write!(f, "{}{percept}", if nth > 0 { " " } else { "" }))
    }
}

impl<G: Generated> fmt::Debug for Percepts<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
