//! The worlds that a rival must reckon with, although the role itself may know better.

use std::collections::HashSet;

use super::stepper::{Evidence, Spread, Stepper};
use super::world::{View, World, condense};
use crate::Role;
use crate::search::Budget;

/// How often the doubts may be widened by what the players doubt in them.
const WIDENINGS: usize = 3;

/// The worlds in which some rival has a view that it has in one of the role's own. While there is room, those too
/// that any player cannot rule out in these, and so on. In poker, that is all the deals with the same betting.
pub(crate) struct Doubts {
    /// Never empty. Their weights and decisions include the role's own choices.
    pub worlds: Vec<World>,
    /// Whether they hold all that the rivals reckon with.
    pub is_whole: bool,
}

impl Doubts {
    /// Takes the worlds through the step that led to the role's `own`.
    pub(super) fn follow(&mut self, stepper: &mut Stepper, own: &[World], capacity: usize, budget: Budget) {
        let mut known = views(own, &stepper.rivals);
        let players = [&stepper.rivals[..], &[stepper.role]].concat();
        let mut step = |known: &HashSet<_>| {
            let Spread { children: mut worlds, is_whole, .. } =
                stepper.spread(&mut self.worlds, Evidence::Views(known), capacity, budget.part(1.0));
            let is_whole = condense(&mut worlds, capacity, &mut stepper.rng) && is_whole && !worlds.is_empty();
            (worlds, is_whole)
        };
        let (mut worlds, is_whole) = step(&known);
        self.is_whole &= is_whole;
        // Otherwise the role would learn to bluff as if it knew which cards the rival cannot have.
        for _ in 0..if self.is_whole { WIDENINGS } else { 0 } {
            known = views(&worlds, &players);
            match step(&known) {
                (wider, true) if wider.len() > worlds.len() => worlds = wider,
                _ => break,
            }
        }
        self.worlds = if worlds.is_empty() { own.to_vec() } else { worlds };
    }
}

fn views(worlds: &[World], roles: &[Role]) -> HashSet<(Role, View)> {
    worlds.iter().flat_map(|world| roles.iter().map(|&role| (role, world.views[role.index()]))).collect()
}
