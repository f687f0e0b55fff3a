//! Numbers for each role's moves, or percepts, given as they are met and the same on every machine of a game.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ggp_core::Role;

use super::terms::TermId;
use crate::support::FxIndexSet;

/// A machine copies this many of a role's numbers at most, and takes the lock for later ones.
const MOST_COPIED: usize = 1 << 15;

type Numbering = FxIndexSet<TermId>;

/// Every such term that a game has met, by role.
pub(super) struct Registry(Vec<Mutex<Numbering>>);

impl Registry {
    pub(super) fn new(roles: usize) -> Self {
        Self((0..roles).map(|_| Mutex::default()).collect())
    }

    /// A registry that starts with the same numbers, and goes its own way.
    pub(super) fn fork(&self) -> Self {
        Self(self.0.iter().map(|numbering| Mutex::new(lock(numbering).clone())).collect())
    }

    /// The term of a number, if there is such a role and it has such a number.
    pub(super) fn term(&self, role: Role, number: usize) -> Option<TermId> {
        lock(self.0.get(role.index())?).get_index(number).copied()
    }

    /// The number of a term, if there is such a role.
    pub(super) fn number(&self, role: Role, term: TermId) -> Option<usize> {
        Some(lock(self.0.get(role.index())?).insert_full(term).0)
    }
}

fn lock(numbering: &Mutex<Numbering>) -> MutexGuard<'_, Numbering> {
    numbering.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One machine's copy of one role's first numbers, which spares it the lock for those it has met.
pub(super) struct Numbers {
    role: Role,
    copy: Numbering,
}

impl Numbers {
    pub(super) fn new(role: Role) -> Self {
        Self { role, copy: Numbering::default() }
    }

    pub(super) fn number(&mut self, term: TermId, registry: &Registry) -> usize {
        self.copy.get_index_of(&term).unwrap_or_else(|| {
            let mut original = lock(&registry.0[self.role.index()]);
            let (number, _) = original.insert_full(term);
            self.catch_up(&original);
            number
        })
    }

    pub(super) fn term(&mut self, number: usize, registry: &Registry) -> Option<TermId> {
        self.copy.get_index(number).copied().or_else(|| {
            let original = lock(&registry.0[self.role.index()]);
            self.catch_up(&original);
            original.get_index(number).copied()
        })
    }

    fn catch_up(&mut self, original: &Numbering) {
        self.copy.extend(&original[self.copy.len()..original.len().min(MOST_COPIED)]);
    }
}
