//! Numbers for each role's moves, given as the moves are met and the same on every machine of a game.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ggp_runtime::{Move, Role};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::terms::TermId;

type Numbering = IndexSet<TermId, FxBuildHasher>;

/// Every move that any machine of a game has found legal, by role.
pub(super) struct Registry(Vec<Mutex<Numbering>>);

impl Registry {
    pub(super) fn new(roles: usize) -> Self {
        Self((0..roles).map(|_| Mutex::default()).collect())
    }

    /// The term of a move, if there is such a role and it has such a move.
    pub(super) fn term(&self, role: Role, action: Move) -> Option<TermId> {
        lock(self.0.get(role.index())?).get_index(action.index()).copied()
    }
}

fn lock(numbering: &Mutex<Numbering>) -> MutexGuard<'_, Numbering> {
    numbering.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One machine's copy of one role's moves, which spares it the lock for those it has met.
pub(super) struct Moves {
    role: Role,
    copy: Numbering,
}

impl Moves {
    pub(super) fn new(role: Role) -> Self {
        Self { role, copy: Numbering::default() }
    }

    pub(super) fn number(&mut self, term: TermId, registry: &Registry) -> Move {
        Move::new(self.copy.get_index_of(&term).unwrap_or_else(|| {
            let mut original = lock(&registry.0[self.role.index()]);
            let (number, _) = original.insert_full(term);
            self.catch_up(&original);
            number
        }))
    }

    pub(super) fn term(&mut self, action: Move, registry: &Registry) -> Option<TermId> {
        if action.index() >= self.copy.len() {
            self.catch_up(&lock(&registry.0[self.role.index()]));
        }
        self.copy.get_index(action.index()).copied()
    }

    fn catch_up(&mut self, original: &Numbering) {
        self.copy.extend(&original[self.copy.len()..]);
    }
}
