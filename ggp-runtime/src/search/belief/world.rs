//! One way that a match may have gone.

use std::collections::HashMap;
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

    /// A key for a table of every role's views.
    #[inline]
    pub(crate) fn key(self, role: Role) -> u64 {
        mix(self.0, role.index() as u64)
    }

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
    fn key(&self) -> u64 {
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

/// Merges equal worlds, makes the weights add up to 1, and keeps at most `capacity`. Says whether it kept them all.
pub(super) fn condense(worlds: &mut Vec<World>, capacity: usize, rng: &mut Rng) -> bool {
    *worlds = merge(std::mem::take(worlds));
    let total: f64 = worlds.iter().map(|world| world.weight).sum();
    worlds.iter_mut().for_each(|world| world.weight = (world.weight / total).max(1e-200));
    let fits = worlds.len() <= capacity;
    if !fits {
        thin_out(worlds, capacity, rng);
    }
    fits
}

fn merge(worlds: Vec<World>) -> Vec<World> {
    let (mut merged, mut places) = (Vec::<World>::new(), HashMap::with_capacity(worlds.len()));
    for world in worlds {
        let place = *places.entry(world.key()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(known) => known.weight += world.weight,
            None => merged.push(world),
        }
    }
    merged
}

/// Systematic resampling: `count` evenly spaced points fall on the weights, and each world is worth those that hit it.
fn thin_out(worlds: &mut Vec<World>, count: usize, rng: &mut Rng) {
    // Siblings lie side by side, and even spacing could pick the same one of each.
    rng.shuffle(worlds);
    let mut position = rng.fraction() * 0.999_999 + 0.000_000_5;
    worlds.retain_mut(|world| {
        let before = position.floor();
        position += world.weight * count as f64;
        world.weight = (position.floor() - before) / count as f64;
        world.weight > 0.0
    });
}
