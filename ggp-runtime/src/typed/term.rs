//! Moves, percepts and facts: numbers that print and parse as GDL.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use super::Generated;
use crate::Term;

/// Defines a term that each role numbers for itself.
macro_rules! term_of_role {
    ($(#[$doc:meta])* $type:ident, $noun:literal, $view:ident: $enum:ident in $table:ident, |$program:ident, $role:ident| $terms:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type<G: Generated> {
            role: G::Role,
            index: u32,
        }

        impl<G: Generated> $type<G> {
            #[inline]
            pub(super) fn new(role: G::Role, index: usize) -> Self {
                Self { role, index: index as u32 }
            }

            /// All those of `role`, by [`index`](Self::index). Some may never come up in play.
            pub fn all(role: G::Role) -> impl ExactSizeIterator<Item = Self> + Clone {
                (0..Self::terms(role).len()).map(move |index| Self::new(role, index))
            }

            /// The one of `role` that `text` spells, in any case and spacing.
            pub fn parse(role: G::Role, text: &str) -> Result<Self, ParseError> {
                let unknown = || ParseError::new(text, format!("a {} of {role}", $noun));
                let index = Term::parse(text).and_then(|term| term.find_in(Self::terms(role)));
                index.map(|index| Self::new(role, index)).ok_or_else(unknown)
            }

            /// The one of `role` that a value of the module's enum stands for.
            ///
            /// # Errors
            ///
            /// The role never has it, as when an argument is outside its domain.
            pub fn of(role: G::Role, $view: G::$enum) -> Result<Self, ParseError> {
                let index = G::tables().$table[role.into().index()].number($view);
                let unknown = || ParseError::new(&$view.to_string(), format!("a {} of {role}", $noun));
                index.map(|index| Self::new(role, index)).ok_or_else(unknown)
            }

            /// It as a value of the module's enum, to match on.
            #[inline]
            pub fn $view(self) -> G::$enum {
                G::tables().$table[self.role.into().index()].values[self.index()]
            }

            /// What an agent or a machine of [`to_dyn`](Generated::to_dyn) means by this number for `role`, if
            /// anything. The way back is [`From`].
            pub fn from_dyn(role: G::Role, number: crate::$type) -> Option<Self> {
                (number.index() < Self::terms(role).len()).then(|| Self::new(role, number.index()))
            }

            /// Whose it is.
            #[inline]
            pub fn role(self) -> G::Role {
                self.role
            }

            /// Its number among those of its role, which run from 0 without gaps.
            #[inline]
            pub fn index(self) -> usize {
                self.index as usize
            }

            /// Its term.
            pub fn term(self) -> &'static Term {
                &Self::terms(self.role)[self.index()]
            }

            fn terms(role: G::Role) -> &'static [Term] {
                let ($program, $role) = (G::ground().program(), role.into().index());
                $terms
            }
        }

        impl<G: Generated> From<$type<G>> for crate::$type {
            #[inline]
            fn from(term: $type<G>) -> Self {
                Self::new(term.index())
            }
        }
    };
}

term_of_role! {
    /// A move of one role. It prints as GDL, as in `(mark 1 2)`.
    Move, "move", action: Action in actions, |program, role| &program.moves[role]
}

term_of_role! {
    /// Something that one role may be shown in a step. It prints as GDL, as in `(card ace)`.
    Percept, "percept", sight: Sight in sights, |program, role| program.percept_terms(role)
}

/// Something that may hold in a state. It prints and parses as GDL, as in `(cell 1 2 x)`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact<G: Generated>(u32, PhantomData<G>);

impl<G: Generated> Fact<G> {
    #[inline]
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// The fact that a value of the module's enum stands for.
    ///
    /// # Errors
    ///
    /// No state can have it, as when an argument is outside its domain.
    pub fn of(fluent: G::Fluent) -> Result<Self, ParseError> {
        let unknown = || ParseError::new(&fluent.to_string(), "a fact of this game");
        G::tables().fluents.number(fluent).map(Self::new).ok_or_else(unknown)
    }

    /// It as a value of the module's enum, to match on.
    #[inline]
    pub fn fluent(self) -> G::Fluent {
        G::tables().fluents.values[self.index()]
    }

    /// The facts of the game, by [`index`](Self::index). Some may never hold.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..G::ground().program().facts.len()).map(Self::new)
    }

    /// Its number. The numbers run from 0 without gaps.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its term.
    pub fn term(self) -> &'static Term {
        &G::ground().program().facts[self.index()].0
    }
}

impl<G: Generated> FromStr for Fact<G> {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let index = Term::parse(text).and_then(|term| term.find_in(Self::all().map(Self::term)));
        index.map(Self::new).ok_or_else(|| ParseError::new(text, "a fact of this game"))
    }
}

macro_rules! terms {
    ($($type:ident),*) => {$(
        impl<G: Generated> $type<G> {
            /// Its text in GDL.
            pub fn as_str(self) -> &'static str {
                self.term()
            }

            /// The name that it starts with: `at` for `(at (square 1 2) king)`.
            pub fn name(self) -> &'static str {
                self.term().name()
            }

            /// What follows the name: `(square 1 2)` and `king` for `(at (square 1 2) king)`.
            pub fn args(self) -> impl Iterator<Item = &'static str> {
                self.term().args().iter().map(Term::as_str)
            }
        }

        impl<G: Generated> fmt::Display for $type<G> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl<G: Generated> fmt::Debug for $type<G> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    )*};
}

terms!(Move, Percept, Fact);

/// Text, or a value of an enum, that names no role, move, percept or fact of a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{text:.200}` is not {expected}")]
pub struct ParseError {
    text: String,
    expected: String,
}

impl ParseError {
    pub(super) fn new(text: &str, expected: impl Into<String>) -> Self {
        Self { text: text.trim().to_owned(), expected: expected.into() }
    }
}
