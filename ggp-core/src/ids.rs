//! The numbers of roles, moves and percepts.

/// A role, numbered from 0 in the order of the sheet's `role` facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Role(u32);

impl Role {
    /// The role at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in a joint move, and in any other list by role.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The roles of a game that has `count` of them.
    pub fn all(count: usize) -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }
}

/// One of a role's moves. Each role numbers its moves from 0 without gaps, so a move can index a table.
///
/// A number keeps its meaning for as long as its [`Game`](crate::Game) lives, on every thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Move(u32);

impl Move {
    /// The move numbered `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that a role may be shown in a step: the second argument of `sees`.
///
/// Each role numbers its percepts as it does its [moves](Move).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percept(u32);

impl Percept {
    /// The percept numbered `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
