//! What a role is shown in one step, as a set of bits.

use std::fmt;

use super::cursor::Words;
use super::{Generated, Percept};
use crate::native::ones;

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
    pub fn iter(&self) -> impl Iterator<Item = Percept<G>> + use<G> {
        let Self { role, bits } = *self;
        (0..G::PerceptWords::LENGTH)
            .flat_map(move |nth| ones(bits.as_ref()[nth]).map(move |bit| Percept::new(role, 64 * nth + bit)))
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
