//! The worlds that a rival must reckon with, although the role itself may know better.

use super::stepper::{Evidence, Stepper};
use super::world::{World, condense};
use crate::search::Budget;

/// The worlds in which some rival has a view that it has in one of the role's own. In poker, those are all the
/// deals with the same betting.
pub(crate) struct Doubts {
    /// Never empty. Their weights and decisions include the role's own choices.
    pub worlds: Vec<World>,
    /// Whether none has been left out.
    pub is_whole: bool,
}

impl Doubts {
    /// Takes the worlds through the step that led to the role's `own`.
    pub(super) fn follow(&mut self, stepper: &mut Stepper, own: &[World], capacity: usize, budget: Budget) {
        let rivals = &stepper.rivals;
        let views = own.iter().flat_map(|world| rivals.iter().map(|&rival| (rival, world.views[rival.index()])));
        let views = views.collect();
        let (mut worlds, is_whole) = stepper.spread(&mut self.worlds, Evidence::Rivals(&views), capacity, budget);
        self.is_whole &= condense(&mut worlds, capacity, &mut stepper.rng) && is_whole && !worlds.is_empty();
        self.worlds = if worlds.is_empty() { own.to_vec() } else { worlds };
    }
}
