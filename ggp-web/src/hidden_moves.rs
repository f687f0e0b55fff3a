//! The joint moves that the page may not read. It holds a token for each, which says nothing of the moves.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use ggp_runtime::MAX_PLAYOUT_LENGTH;

use crate::lock;
use crate::thought::Thought;

/// Enough for the longest line, and as much again in branches.
const MOST_KEPT: usize = 2 * MAX_PLAYOUT_LENGTH as usize;

/// One joint move. It is kept as terms, so that it outlives an edit of the rules.
#[derive(Default)]
pub struct JointMove {
    pub moves: Vec<String>,
    pub thoughts: Vec<Thought>,
    /// The roles whose agents gave no legal move, and had one drawn for them.
    pub lapses: Vec<usize>,
}

pub struct HiddenMoves {
    /// Starts every token, so that one from an earlier server opens nothing.
    pub prefix: String,
    /// In the order of their numbers, which have no gaps.
    kept: Mutex<VecDeque<(usize, Arc<JointMove>)>>,
}

impl HiddenMoves {
    pub fn new() -> Self {
        Self { prefix: format!("{:016x}-", RandomState::new().hash_one(())), kept: Mutex::default() }
    }

    /// A new token, even for moves that are here already.
    pub fn seal(&self, sealed: JointMove) -> String {
        let mut kept = lock(&self.kept);
        let number = kept.back().map_or(0, |(last, _)| last + 1);
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back((number, Arc::new(sealed)));
        format!("{}{number}", self.prefix)
    }

    pub fn open(&self, token: &str) -> Option<Arc<JointMove>> {
        let number: usize = token.strip_prefix(&self.prefix)?.parse().ok()?;
        let kept = lock(&self.kept);
        let (_, sealed) = kept.get(number.checked_sub(kept.front()?.0)?)?;
        Some(Arc::clone(sealed))
    }
}
