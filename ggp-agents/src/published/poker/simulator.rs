//! Plays a world to its end.

use ggp_runtime::search::{Budget, View, World};
use ggp_runtime::{MAX_PLAYOUT_LENGTH, Machine, Move, Rng, Role, Start};

/// A choice that a player has among several moves.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub role: Role,
    /// What it knows, if the world has views.
    pub view: View,
    pub legal: &'a [Move],
}

pub(super) struct Simulator {
    pub rng: Rng,
    machine: Box<dyn Machine>,
    role: Role,
    chance: Option<Role>,
    views: Vec<View>,
    joint: Vec<Move>,
}

impl Simulator {
    pub fn new(start: &Start) -> Self {
        Self {
            rng: Rng::new(start.seed),
            machine: start.game.machine(),
            role: start.role,
            chance: start.game.chance(),
            views: Vec::new(),
            joint: vec![Move::default(); start.game.roles().len()],
        }
    }

    /// The role's score in a world that is over.
    pub fn score(&mut self, world: &World) -> f64 {
        self.machine.load(&world.state);
        self.machine.goal(self.role).into()
    }

    /// The role's score when `choose` makes every player's choices. `None` if the budget ends on the way.
    pub fn run(
        &mut self,
        world: &World,
        budget: &mut Budget,
        mut choose: impl FnMut(Turn<'_>, &mut Rng) -> Move,
    ) -> Option<f64> {
        self.machine.load(&world.state);
        self.views.clone_from(&world.views);
        for _ in 0..MAX_PLAYOUT_LENGTH {
            if self.machine.is_terminal() || self.fill_joint(&mut choose).is_none() {
                break;
            }
            for (role, view) in Role::all(self.views.len()).zip(&mut self.views) {
                if Some(role) != self.chance {
                    *view = view.after(self.joint[role.index()], self.machine.percepts(role, &self.joint));
                }
            }
            budget.has_more().then(|| self.machine.advance(&self.joint))?;
        }
        budget.spend(1);
        Some(self.machine.goal(self.role).into())
    }

    /// `None` if a role has no move.
    fn fill_joint(&mut self, choose: &mut impl FnMut(Turn<'_>, &mut Rng) -> Move) -> Option<()> {
        for (role, action) in Role::all(self.joint.len()).zip(&mut self.joint) {
            let legal = self.machine.legal(role);
            *action = if legal.len() > 1 && Some(role) != self.chance {
                let view = self.views.get(role.index()).copied().unwrap_or(View::START);
                choose(Turn { role, view, legal }, &mut self.rng)
            } else {
                *self.rng.choose(legal)?
            };
        }
        Some(())
    }
}

/// A place in `shares`, drawn by its share.
pub(super) fn draw(shares: &[f64], rng: &mut Rng) -> usize {
    rng.weighted(shares.iter().map(|&share| share as f32))
}

/// Scales positive numbers so that they add up to 1.
pub(super) fn normalise(shares: &mut [f64]) {
    let total: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
}

/// Turns logarithms of odds into shares.
pub(super) fn softmax(logs: &mut [f64]) {
    let most = logs.iter().copied().fold(f64::MIN, f64::max);
    logs.iter_mut().for_each(|log| *log = (*log - most).exp());
    normalise(logs);
}
