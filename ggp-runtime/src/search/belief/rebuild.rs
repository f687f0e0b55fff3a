//! Finds worlds afresh, by a random depth-first search from the start of the match.

use std::collections::HashSet;

use super::stepper::{Effort, Stepper};
use super::world::mix;
use super::{Fork, Seen, World};

/// A search that can be put down and taken up again, also after the history has grown.
#[derive(Default)]
pub(super) struct Rebuild {
    /// The world at each step so far, with the joint moves not yet tried from it.
    path: Vec<(World, Option<Fork>)>,
    /// Hashes of the steps and states from which the history cannot go on.
    dead_ends: HashSet<u64>,
}

impl Rebuild {
    const MOST_DEAD_ENDS: usize = 1 << 19;

    /// One world that fits all of `history`, and in which the game `is_over` or not.
    pub fn find(
        &mut self,
        stepper: &mut Stepper,
        origin: &World,
        history: &[Seen],
        is_over: bool,
        effort: &mut Effort,
    ) -> Option<World> {
        if self.path.is_empty() {
            self.path.push((origin.clone(), None));
        }
        while let Some(depth) = self.path.len().checked_sub(1) {
            let (world, fork) = &mut self.path[depth];
            let child = match history.get(depth) {
                None if stepper.is_terminal(world) == is_over => return self.path.drain(..).next_back().map(|it| it.0),
                None => None,
                Some(seen) => {
                    *fork = fork.take().or_else(|| stepper.fork(world, seen));
                    fork.as_mut().and_then(|fork| stepper.next_fit(world, fork, seen, effort))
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
