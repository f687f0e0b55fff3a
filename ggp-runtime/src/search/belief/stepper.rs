//! Takes worlds one step on.

use std::collections::HashSet;

use super::{Decision, Fork, Seen, View, World};
use crate::search::Budget;
use crate::{Limits, Machine, Rng, Role, Start};

/// The joint moves that a belief may still try. It holds the clock too, so work ends with or without one.
pub(super) struct Effort {
    pub left: u64,
    pub budget: Budget,
}

impl Effort {
    /// So many, whatever the clock says.
    pub fn unhurried(left: u64) -> Self {
        Self { left, budget: Budget::new(&Limits::default()) }
    }

    /// Spends one, if there is one left.
    pub fn take(&mut self) -> bool {
        let has_more = self.left > 0 && self.budget.has_more();
        self.left = if has_more { self.left - 1 } else { 0 };
        has_more
    }
}

/// What a step must agree with.
#[derive(Clone, Copy)]
pub(super) enum Evidence<'a> {
    /// The role's own move and percepts.
    Own(&'a Seen),
    /// It must leave some player with one of these views.
    Views(&'a HashSet<(Role, View)>),
}

/// Worlds one step on.
#[derive(Default)]
pub(super) struct Spread {
    pub children: Vec<World>,
    /// The weight of the parents that have a child.
    pub surviving: f64,
    /// Whether these are all the children there are.
    pub is_whole: bool,
}

pub(super) struct Stepper {
    pub machine: Box<dyn Machine>,
    pub rng: Rng,
    pub role: Role,
    /// The other players.
    pub rivals: Vec<Role>,
    /// The most decisions that a world keeps.
    pub recall: usize,
    chance: Option<Role>,
}

impl Stepper {
    /// The joint moves tried in following one step, and the worlds kept of them, for each world of a capacity.
    pub const TRIES_PER_WORLD: u64 = 64;
    const CHILDREN_PER_WORLD: usize = 8;
    /// One world may take this many even shares of a step's work, so that uneven ones are still followed exactly.
    const SHARES: usize = 4;

    pub fn new(start: &Start) -> Self {
        // Apart from the stream that the agent draws from the same seed.
        let rng = Rng::new(!start.seed);
        let Start { game, role, .. } = start;
        let rivals = game.player_roles().into_iter().filter(|other| other != role).collect();
        Self { machine: game.machine(), rng, role: *role, rivals, recall: usize::MAX, chance: game.chance() }
    }

    pub fn is_terminal(&mut self, world: &World) -> bool {
        self.machine.load(&world.state);
        self.machine.is_terminal()
    }

    /// The joint moves from `world`, with the role's own move if that is part of the evidence.
    pub fn fork(&mut self, world: &World, evidence: Evidence<'_>) -> Option<Fork> {
        self.machine.load(&world.state);
        let known = if let Evidence::Own(seen) = evidence { Some((self.role, seen.action)) } else { None };
        Fork::open(&mut *self.machine, known, &mut self.rng)
    }

    /// The world after the next joint move of `fork` that agrees with the evidence.
    pub fn next_fit(
        &mut self,
        world: &World,
        fork: &mut Fork,
        evidence: Evidence<'_>,
        effort: &mut Effort,
    ) -> Option<World> {
        if fork.is_spent() {
            return None;
        }
        self.machine.load(&world.state);
        while !fork.is_spent() && effort.take() && fork.step() {
            let fits = match evidence {
                Evidence::Own(seen) => self.machine.percepts(self.role, &fork.joint) == seen.percepts,
                Evidence::Views(views) => self.rivals.iter().chain([&self.role]).any(|&player| {
                    let percepts = self.machine.percepts(player, &fork.joint);
                    views.contains(&(player, world.views[player.index()].after(fork.joint[player.index()], percepts)))
                }),
            };
            if fits {
                return Some(self.child(world, fork));
            }
        }
        None
    }

    /// The worlds one step on from `parents` that agree with the evidence.
    pub fn spread(&mut self, parents: &mut [World], evidence: Evidence<'_>, capacity: usize, budget: Budget) -> Spread {
        // So that those left out for want of time are no special ones.
        self.rng.shuffle(parents);
        let capacity = capacity.max(64);
        let (mut tries, room) = (capacity as u64 * Self::TRIES_PER_WORLD, capacity * Self::CHILDREN_PER_WORLD);
        let (mut children, mut is_whole, mut effort) = (Vec::<World>::new(), true, Effort { left: 0, budget });
        let mut surviving = 0.0;
        for (index, parent) in parents.iter().enumerate() {
            if tries == 0 || children.len() >= room || !effort.budget.has_more() {
                return Spread { children, surviving, is_whole: false };
            }
            let Some(mut fork) = self.fork(parent, evidence) else { continue };
            // Without shares, one wide step would leave only the children of a single world.
            let (first, parts) = (children.len(), (parents.len() - index).div_ceil(Self::SHARES));
            effort.left = tries.div_ceil(parts as u64);
            while children.len() - first < (room - first).div_ceil(parts)
                && let Some(child) = self.next_fit(parent, &mut fork, evidence, &mut effort)
            {
                children.push(child);
            }
            // The joint moves that were tried stand for all.
            children[first..].iter_mut().for_each(|child| child.weight = parent.weight / fork.tried() as f64);
            surviving += if children.len() > first { parent.weight } else { 0.0 };
            tries -= fork.tried();
            is_whole &= fork.is_spent();
        }
        Spread { children, surviving, is_whole }
    }

    /// The world after the joint move that comes nearest to what the role saw, of a few. It is `world` if none does.
    pub fn nearest_fit(&mut self, world: &World, seen: &Seen, effort: &mut Effort) -> World {
        self.machine.load(&world.state);
        let legal = self.machine.legal(self.role);
        let action = legal.iter().find(|&&action| action == seen.action).or(legal.first()).copied();
        let fork = action.and_then(|action| Fork::open(&mut *self.machine, Some((self.role, action)), &mut self.rng));
        let Some(mut fork) = fork else { return world.clone() };
        let mut best = (usize::MAX, fork.joint.clone());
        while best.0 > 0 && effort.take() && fork.step() {
            let distance = seen.distance(self.machine.percepts(self.role, &fork.joint));
            if distance < best.0 {
                best = (distance, fork.joint.clone());
            }
        }
        fork.joint = best.1;
        self.child(world, &fork)
    }

    /// Plays the joint move of `fork`. The machine must be at `world`.
    pub fn child(&mut self, world: &World, fork: &Fork) -> World {
        let (mut views, mut decisions) = (world.views.clone(), world.decisions.clone());
        for (role, view) in Role::all(views.len()).zip(&mut views).filter(|(role, _)| Some(*role) != self.chance) {
            let (action, legal) = (fork.joint[role.index()], &fork.legal[role.index()]);
            if legal.len() > 1 {
                decisions.push(Decision { role, view: *view, legal: legal.clone(), action });
            }
            *view = view.after(action, self.machine.percepts(role, &fork.joint));
        }
        decisions.drain(..decisions.len().saturating_sub(self.recall));
        self.machine.advance(&fork.joint);
        World { state: self.machine.state().to_vec(), weight: world.weight / fork.width as f64, views, decisions }
    }
}
