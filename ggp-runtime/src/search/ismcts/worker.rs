//! One thread's search: a world is drawn, each player descends its own tree, and a playout gives the scores.

use super::tree::{NodeId, Tree, key};
use crate::search::belief::Doubts;
use crate::search::playout::play_out_within;
use crate::search::{Budget, View, World};
use crate::{Engine, MAX_PLAYOUT_LENGTH, Machine, Move, Rng, Role, Start};

/// Where simulations begin.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    /// The worlds that the role holds possible.
    pub worlds: &'a [World],
    /// The role's moves in them, if it is about to choose.
    pub legal: Option<&'a [Move]>,
    pub doubts: Option<&'a Doubts>,
}

pub(super) struct Worker {
    pub tree: Tree,
    /// For each role, the sum of its scores in the last search's simulations from the role's own worlds.
    pub sums: Vec<f64>,
    pub simulations: u64,
    machine: Box<dyn Machine>,
    rng: Rng,
    role: Role,
    players: Vec<Role>,
    exploration: f32,
    /// Whether even a plain playout must look at the clock.
    is_slow: bool,
    /// For each role, its view for as long as it is in its tree.
    views: Vec<Option<View>>,
    /// The arms that are to learn the result.
    path: Vec<(Role, NodeId, usize)>,
    joint: Vec<Move>,
    scores: Vec<f32>,
}

/// Draws worlds by their weights, and by how well their decisions agree with the players' strategies.
struct Urn<'a> {
    worlds: &'a [World],
    totals: Vec<f64>,
}

impl<'a> Urn<'a> {
    fn new(worlds: &'a [World], tree: &Tree) -> Self {
        let add = |total: &mut f64, world: &World| {
            *total += world.weight * world.decisions.iter().map(|decision| tree.likelihood(decision)).product::<f64>();
            Some(*total)
        };
        Self { worlds, totals: worlds.iter().scan(0.0, add).collect() }
    }

    fn draw(&self, rng: &mut Rng) -> &'a World {
        let last = self.worlds.len() - 1;
        let point = rng.fraction() * self.totals[last];
        &self.worlds[self.totals.partition_point(|&total| total <= point).min(last)]
    }
}

impl Worker {
    pub fn new(start: &Start, exploration: f32, rng: Rng) -> Self {
        let (game, roles) = (&start.game, start.game.roles().len());
        Self {
            tree: Tree::default(),
            sums: vec![0.0; roles],
            simulations: 0,
            machine: game.machine(),
            rng,
            role: start.role,
            players: game.player_roles(),
            exploration,
            is_slow: game.engine() == Engine::Interpreter,
            views: vec![None; roles],
            path: Vec::new(),
            joint: vec![Move::default(); roles],
            scores: vec![0.0; roles],
        }
    }

    /// Gets ready for a search, in which its tree may take `memory` bytes.
    pub fn prepare(&mut self, memory: usize) {
        self.tree.limit(memory);
        self.sums.fill(0.0);
        self.simulations = 0;
    }

    /// Every other simulation begins in the rivals' doubts, if they have any.
    pub fn search(&mut self, scene: Scene<'_>, budget: &mut Budget) {
        if !budget.has_more() {
            return;
        }
        let own = Urn::new(scene.worlds, &self.tree);
        let doubts = scene.doubts.map(|doubts| Urn::new(&doubts.worlds, &self.tree));
        self.tree.make_room();
        // A rival that learned from the role's own worlds would play as if it saw the role's cards. But where its
        // doubts are only a sample, it would otherwise meet most of those worlds with no strategy at all.
        let rivals_learn = scene.doubts.is_none_or(|doubts| !doubts.is_whole);
        while budget.has_more() {
            if let Some(doubts) = doubts.as_ref().filter(|_| budget.spent() % 2 == 1) {
                let world = doubts.draw(&mut self.rng);
                self.simulate(world, None, true, budget);
            } else {
                let world = own.draw(&mut self.rng);
                if self.simulate(world, scene.legal, rivals_learn, budget).is_some() {
                    self.sums.iter_mut().zip(&self.scores).for_each(|(sum, &score)| *sum += f64::from(score));
                    self.simulations += 1;
                }
            }
            budget.spend(1);
        }
    }

    /// `None` if the budget ends on the way.
    fn simulate(
        &mut self,
        world: &World,
        mut legal: Option<&[Move]>,
        rivals_learn: bool,
        budget: &mut Budget,
    ) -> Option<()> {
        self.machine.load(&world.state);
        self.path.clear();
        self.players.iter().for_each(|role| self.views[role.index()] = Some(world.views[role.index()]));
        let mut is_legal = true;
        for _ in 0..MAX_PLAYOUT_LENGTH {
            if self.views.iter().all(Option::is_none) {
                if self.is_slow {
                    play_out_within(&mut *self.machine, &mut self.rng, budget)?;
                } else {
                    self.machine.playout(&mut self.rng);
                }
                break;
            }
            if self.machine.is_terminal() || self.choose_joint(legal, rivals_learn).is_none() {
                break;
            }
            // On a sheet that hides a role's own moves from it, those that may be illegal are worth least.
            is_legal = legal.take().is_none() || self.machine.legal(self.role).contains(&self.joint[self.role.index()]);
            if !is_legal {
                break;
            }
            for (role, view) in Role::all(self.joint.len()).zip(&mut self.views) {
                *view = view.map(|view| view.after(self.joint[role.index()], self.machine.percepts(role, &self.joint)));
            }
            budget.has_more().then(|| self.machine.advance(&self.joint))?;
        }
        for (role, score) in Role::all(self.joint.len()).zip(&mut self.scores) {
            *score = if is_legal || role != self.role { f32::from(self.machine.goal(role)) / 100.0 } else { 0.0 };
        }
        self.path.iter().for_each(|&(role, node, arm)| self.tree.learn(node, arm, self.scores[role.index()]));
        Some(())
    }

    /// Fills in `joint`, with one of `own` for the role if they are given. `None` if a role has no move.
    fn choose_joint(&mut self, own: Option<&[Move]>, rivals_learn: bool) -> Option<()> {
        for (role, view) in Role::all(self.joint.len()).zip(&mut self.views) {
            let legal = own.filter(|_| role == self.role).unwrap_or_else(|| self.machine.legal(role));
            let learns = rivals_learn || role == self.role;
            let node = view.filter(|_| legal.len() > 1).and_then(|seen| {
                let key = key(role, seen, legal);
                self.tree.find(key).or_else(|| {
                    // Each tree grows by one node a simulation.
                    *view = None;
                    learns.then(|| self.tree.add(key, legal, &mut self.rng)).flatten()
                })
            });
            self.joint[role.index()] = match node {
                None => *self.rng.choose(legal)?,
                Some(node) if learns => {
                    let arm = self.tree.select(node, self.exploration, &mut self.rng);
                    self.path.push((role, node, arm));
                    self.tree.arms(node)[arm].action
                }
                Some(node) => self.tree.arms(node)[self.tree.habit(node, &mut self.rng)].action,
            };
        }
        Some(())
    }
}
