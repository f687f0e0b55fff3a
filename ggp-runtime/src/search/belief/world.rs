//! One way that a match may have gone.

use std::sync::Arc;

use crate::{Move, Percept, Rng, Role};

/// A hash of all that one role has done and been shown in a match: its information set.
///
/// It rests on the numbers of moves and percepts, so it means something only for as long as its game lives.
///
/// ```
/// use ggp_runtime::{Move, Percept, search::View};
///
/// let after = |card| View::START.after(Move::new(0), &[Percept::new(card)]);
/// assert!(after(1) == after(1) && after(1) != after(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct View(u64);

impl View {
    /// Before the first step.
    pub const START: Self = Self(0);

    /// After one more step, in which the role played `action` and was shown `percepts`.
    #[inline]
    #[must_use]
    pub fn after(self, action: Move, percepts: &[Percept]) -> Self {
        let step = mix(self.0, (percepts.len() as u64) << 32 | action.index() as u64);
        Self(percepts.iter().fold(step, |hash, percept| mix(hash, percept.index() as u64)))
    }
}

#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    Rng::new(hash.rotate_left(23) ^ word.wrapping_mul(0x9e37_79b9_7f4a_7c15)).next_u64()
}

/// A state that fits what a role has been shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct World {
    /// The state.
    pub state: Vec<u64>,
    /// Its probability, if every other role has played at random.
    pub weight: f64,
    /// Each role's view. Empty unless the belief [keeps histories](super::Belief::with_histories).
    pub views: Vec<View>,
    /// The choices that the other players made, oldest first. Empty as `views` is.
    pub decisions: Vec<Decision>,
}

impl World {
    /// Equal for worlds that a belief need not tell apart.
    pub(super) fn key(&self) -> u64 {
        self.state.iter().copied().chain(self.views.iter().map(|view| view.0)).fold(0, mix)
    }
}

/// A move that a player picked from several.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// Who chose.
    pub role: Role,
    /// What it knew.
    pub view: View,
    /// What it could have played.
    pub legal: Arc<[Move]>,
    /// What it played.
    pub action: Move,
}
