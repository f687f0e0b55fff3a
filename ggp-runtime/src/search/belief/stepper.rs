//! Takes worlds one step on.

use super::{Decision, Fork, Seen, World};
use crate::search::Budget;
use crate::{Machine, Rng, Role, Start};

/// The joint moves that a belief may still try. It holds the clock too, so work ends with or without one.
pub(super) struct Effort {
    pub left: u64,
    pub budget: Budget,
}

impl Effort {
    /// Spends one, if there is one left.
    pub fn take(&mut self) -> bool {
        let has_more = self.left > 0 && self.budget.has_more();
        self.left = if has_more { self.left - 1 } else { 0 };
        has_more
    }
}

pub(super) struct Stepper {
    pub machine: Box<dyn Machine>,
    pub rng: Rng,
    pub role: Role,
    chance: Option<Role>,
}

impl Stepper {
    pub fn new(start: &Start) -> Self {
        // Apart from the stream that the agent draws from the same seed.
        let rng = Rng::new(!start.seed);
        Self { machine: start.game.machine(), rng, role: start.role, chance: start.game.chance() }
    }

    pub fn is_terminal(&mut self, world: &World) -> bool {
        self.machine.load(&world.state);
        self.machine.is_terminal()
    }

    /// The joint moves from `world` that have the role's own move.
    pub fn fork(&mut self, world: &World, seen: &Seen) -> Option<Fork> {
        self.machine.load(&world.state);
        Fork::open(&mut *self.machine, self.role, seen.action, &mut self.rng)
    }

    /// The world after the next joint move of `fork` that shows the role just what it saw.
    pub fn next_fit(&mut self, world: &World, fork: &mut Fork, seen: &Seen, effort: &mut Effort) -> Option<World> {
        self.machine.load(&world.state);
        while effort.take() && fork.step() {
            if self.machine.percepts(self.role, &fork.joint) == seen.percepts {
                return Some(self.child(world, fork));
            }
        }
        None
    }

    /// The world after the joint move that comes nearest to what the role saw, of a few. It is `world` if none does.
    pub fn nearest_fit(&mut self, world: &World, seen: &Seen, effort: &mut Effort) -> World {
        self.machine.load(&world.state);
        let legal = self.machine.legal(self.role);
        let action = legal.iter().find(|&&action| action == seen.action).or(legal.first()).copied();
        let fork = action.and_then(|action| Fork::open(&mut *self.machine, self.role, action, &mut self.rng));
        let Some(mut fork) = fork else { return world.clone() };
        let mut best = (usize::MAX, fork.joint.clone());
        while best.0 > 0 && effort.take() && fork.step() {
            let percepts = self.machine.percepts(self.role, &fork.joint);
            let shared = percepts.iter().filter(|percept| seen.percepts.contains(percept)).count();
            let distance = percepts.len() + seen.percepts.len() - 2 * shared;
            if distance < best.0 {
                best = (distance, fork.joint.clone());
            }
        }
        fork.joint = best.1;
        self.child(world, &fork)
    }

    /// Plays the joint move of `fork`. The machine must be at `world`.
    fn child(&mut self, world: &World, fork: &Fork) -> World {
        let (mut views, mut decisions) = (world.views.clone(), world.decisions.clone());
        for (role, view) in Role::all(views.len()).zip(&mut views).filter(|(role, _)| Some(*role) != self.chance) {
            let (action, legal) = (fork.joint[role.index()], &fork.legal[role.index()]);
            if legal.len() > 1 {
                decisions.push(Decision { role, view: *view, legal: legal.clone(), action });
            }
            *view = view.after(action, self.machine.percepts(role, &fork.joint));
        }
        self.machine.advance(&fork.joint);
        World { state: self.machine.state().to_vec(), weight: world.weight / fork.width as f64, views, decisions }
    }
}
