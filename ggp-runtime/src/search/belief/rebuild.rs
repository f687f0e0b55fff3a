//! Finds worlds afresh, from the start of the match.

use std::collections::HashSet;

use super::repair::Repair;
use super::stepper::{Effort, Evidence, Stepper};
use super::world::mix;
use super::{Fork, Seen, World};

/// What a world must fit.
#[derive(Clone, Copy)]
pub(super) struct Observed<'a> {
    pub origin: &'a World,
    pub history: &'a [Seen],
    pub is_over: bool,
}

/// A random depth-first search, in turns with a [`Repair`]. It can be put down and taken up again, also after the
/// history has grown.
///
/// The first is complete, but when a percept tells of a move made long before, it tries all that lies between.
#[derive(Default)]
pub(super) struct Rebuild {
    /// The world at each step so far, with the joint moves not yet tried from it.
    path: Vec<(World, Option<Fork>)>,
    /// Hashes of the steps and states from which the history cannot go on.
    dead_ends: HashSet<u64>,
    repair: Repair,
    is_repairing: bool,
    is_over: bool,
}

impl Rebuild {
    const MOST_DEAD_ENDS: usize = 1 << 19;
    /// The joint moves that each search tries in its turn.
    const TURN: u64 = 512;

    /// One world that fits.
    pub fn find(&mut self, stepper: &mut Stepper, observed: Observed<'_>, effort: &mut Effort) -> Option<World> {
        if self.is_over != observed.is_over {
            *self = Self { is_over: observed.is_over, ..Self::default() };
        }
        while effort.left > 0 && !self.dead_ends.contains(&place(0, observed.origin)) {
            let floor = effort.left.saturating_sub(Self::TURN);
            let found = if self.is_repairing {
                self.repair.find(stepper, observed, effort, floor)
            } else {
                self.descend(stepper, observed, effort, floor)
            };
            if found.is_some() {
                return found;
            }
            self.is_repairing = !self.is_repairing;
        }
        None
    }

    /// Searches depth first, until the effort left has sunk to `floor`.
    fn descend(
        &mut self,
        stepper: &mut Stepper,
        observed: Observed<'_>,
        effort: &mut Effort,
        floor: u64,
    ) -> Option<World> {
        if self.path.is_empty() {
            self.path.push((observed.origin.clone(), None));
        }
        while let Some(depth) = self.path.len().checked_sub(1) {
            let (world, fork) = &mut self.path[depth];
            let child = match observed.history.get(depth).map(Evidence::Own) {
                None if stepper.is_terminal(world) == observed.is_over => {
                    return self.path.drain(..).next_back().map(|it| it.0);
                }
                None => None,
                Some(_) if effort.left <= floor => return None,
                Some(evidence) => {
                    *fork = fork.take().or_else(|| stepper.fork(world, evidence));
                    fork.as_mut().and_then(|fork| stepper.next_fit(world, fork, evidence, effort))
                }
            };
            match child {
                Some(child) if self.dead_ends.contains(&place(depth + 1, &child)) => {}
                Some(child) => self.path.push((child, None)),
                None if effort.left == 0 => return None,
                None => {
                    if self.dead_ends.len() >= Self::MOST_DEAD_ENDS {
                        self.dead_ends.clear();
                    }
                    self.dead_ends.insert(place(depth, world));
                    self.path.pop();
                }
            }
        }
        None
    }
}

fn place(depth: usize, world: &World) -> u64 {
    world.state.iter().copied().fold(depth as u64, mix)
}
