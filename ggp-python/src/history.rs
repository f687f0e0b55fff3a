//! The steps that led to a state.

use std::iter;
use std::sync::Arc;

use ggp_runtime::{Move, Percept, Role};

/// A list that shares its beginning with the histories of earlier states.
#[derive(Clone, Default)]
pub struct History(Option<Arc<Step>>);

pub struct Step {
    before: History,
    pub joint: Vec<Move>,
    /// By role, or empty in a game that has none.
    percepts: Vec<Vec<Percept>>,
}

impl Step {
    pub fn percepts(&self, role: Role) -> &[Percept] {
        self.percepts.get(role.index()).map_or(&[], Vec::as_slice)
    }
}

impl History {
    pub fn then(&self, joint: &[Move], percepts: Vec<Vec<Percept>>) -> Self {
        Self(Some(Arc::new(Step { before: self.clone(), joint: joint.to_vec(), percepts })))
    }

    pub fn last(&self) -> Option<&Step> {
        self.0.as_deref()
    }

    /// Oldest first.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        iter::successors(self.last(), |step| step.before.last()).collect::<Vec<_>>().into_iter().rev()
    }
}

impl Drop for History {
    /// In a loop, since recursion would overflow the stack after a long match.
    fn drop(&mut self) {
        while let Some(mut step) = self.0.take().and_then(Arc::into_inner) {
            self.0 = step.before.0.take();
        }
    }
}
