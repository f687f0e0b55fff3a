//! Random playouts as a second opinion on the leaves of a network's search.
//!
//! The two err in different ways, so a mix of them judges better than either. The search does not wait for the playouts:
//! they run once there are enough leaves to fill the lanes, and then correct the paths to those.

use std::time::{Duration, Instant};

use super::examples::Examples;
use super::network::{Network, Sums};
use super::tree::{Path, Tree};
use crate::search::Budget;
use crate::{Game, Lanes, Mask, Rng, Role, Simd};

const PLAYOUTS_A_LEAF: usize = 8;
/// Under a clock it gives up if, once they have taken this long, their time over that of the rest of the search is more
/// than so many times their share. One pause of the thread must not decide that.
const TIME_ON_TRIAL: Duration = Duration::from_millis(40);
const TIME_FOR_A_SHARE: f32 = 2.0;
/// A state's playouts when their share is measured. Means in the tree have about as little noise.
const PLAYOUTS_A_SAMPLE: usize = 32;
const LEAST_STATES: usize = 96;
/// Playouts get this much more than their measured share, since matches of the network against itself flatter it.
const SHARE_ADDED: f32 = 0.12;

pub(super) struct Blend {
    lanes: Lanes,
    players: Vec<Role>,
    rng: Rng,
    /// Each waiting leaf's node, and where its path ends in `paths`.
    leaves: Vec<(usize, usize)>,
    paths: Path,
    /// For each waiting leaf: each player's value, as the network has it.
    estimates: Vec<f32>,
    costs: Costs,
}

#[derive(Default)]
struct Costs {
    /// When the first waiting leaf came.
    since: Option<Instant>,
    searching: Duration,
    playing: Duration,
}

fn mean_value(goals: u32, playouts: usize) -> f32 {
    goals as f32 / (50 * playouts) as f32 - 1.0
}

impl Blend {
    /// `None` if the network's share of playouts was never measured, or the engine has no lanes.
    pub fn new(game: &dyn Game, network: &Network, rng: Rng) -> Option<Self> {
        let lanes = (network.playout_share > 0.0).then(|| game.lanes(Simd::best()))??;
        let (leaves, paths, estimates, costs) = Default::default();
        Some(Self { lanes, players: game.player_roles(), rng, leaves, paths, estimates, costs })
    }

    /// Drops the waiting leaves, whose nodes are about to be renumbered.
    pub fn forget(&mut self) {
        self.leaves.clear();
        self.paths.clear();
        self.estimates.clear();
    }

    /// Whether the playouts have turned out to cost more than they can be worth.
    pub fn is_too_slow(&self, share: f32) -> bool {
        let Costs { searching, playing, .. } = self.costs;
        playing >= TIME_ON_TRIAL && playing.as_secs_f32() > TIME_FOR_A_SHARE * share * searching.as_secs_f32()
    }

    /// Takes a leaf, whose values were just passed up along `path`.
    #[inline(always)]
    pub fn add(&mut self, tree: &mut Tree, path: &Path, leaf: usize, budget: &mut Budget) {
        let Some(&(_, place)) = path.last().filter(|_| !tree.nodes[leaf].is_closed) else {
            return tree.correct(path, |_| 0.0);
        };
        if self.leaves.is_empty() {
            self.costs.since = budget.is_timed().then(Instant::now);
        }
        self.paths.extend_from_slice(path);
        self.leaves.push((leaf, self.paths.len()));
        self.estimates.extend_from_slice(&tree.values[place * tree.players..][..tree.players]);
        if self.leaves.len() * PLAYOUTS_A_LEAF == Mask::LANES {
            self.play_out(tree, budget);
            self.forget();
        }
    }

    fn play_out(&mut self, tree: &mut Tree, budget: &mut Budget) -> Option<()> {
        let searched = self.costs.since.map(|since| (since, since.elapsed()));
        let states: Vec<_> = self.leaves.iter().map(|&(leaf, _)| tree.state(leaf)).collect();
        budget.forget_pace();
        let goals = self.lanes.evaluate_while(&states, PLAYOUTS_A_LEAF, &mut self.rng, || budget.has_more());
        if let Some((since, searching)) = searched {
            self.costs.searching += searching;
            self.costs.playing += since.elapsed() - searching;
        }
        let (goals, mut first) = (goals?, 0);
        let of_leaves = goals.chunks(goals.len() / self.leaves.len()).zip(self.estimates.chunks(tree.players));
        for (&(_, end), (goals, estimates)) in self.leaves.iter().zip(of_leaves) {
            let played = |player: usize| mean_value(goals[self.players[player].index()], PLAYOUTS_A_LEAF);
            tree.correct(&self.paths[std::mem::replace(&mut first, end)..end], |player| {
                played(player) - estimates[player]
            });
        }
        Some(())
    }
}

/// How well a network and random playouts foresee the results of matches that it has not learned from.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecasts {
    pub states: usize,
    /// Over those states: the playouts' difference from the network times the result's, and times itself.
    agreement: f32,
    disagreement: f32,
}

impl Forecasts {
    /// The states to give [`Forecasts::add`] at a time, which fill the lanes.
    pub const BATCH: usize = Mask::LANES / PLAYOUTS_A_SAMPLE;

    /// Takes in states whose targets are results, unless the budget ends first.
    pub fn add(
        &mut self,
        game: &dyn Game,
        lanes: &mut Lanes,
        network: &Network,
        results: &Examples,
        rng: &mut Rng,
        budget: &mut Budget,
    ) {
        let (players, mut sums) = (game.player_roles(), Sums::default());
        let mut estimates = vec![0.0; players.len()];
        let states: Vec<_> = (0..results.len()).map(|at| results.get(at).state).collect();
        let goals = lanes.evaluate_while(&states, PLAYOUTS_A_SAMPLE, rng, || budget.has_more()).unwrap_or_default();
        for (at, goals) in goals.chunks(game.roles().len()).enumerate() {
            let example = results.get(at);
            network.sum(example.state, &mut sums);
            network.judge(&mut sums, [example.state; 2], example.turn.into(), &mut estimates);
            for ((result, estimate), role) in example.targets.iter().zip(&estimates).zip(&players) {
                let difference = mean_value(goals[role.index()], PLAYOUTS_A_SAMPLE) - estimate;
                self.agreement += difference * (result - estimate);
                self.disagreement += difference * difference;
            }
            self.states += 1;
        }
    }

    /// The playouts' share in the mix that errs least, and a little more. `None` if too few states tell.
    pub fn playout_share(&self) -> Option<f32> {
        (self.states >= LEAST_STATES && self.disagreement > 0.0)
            .then(|| (self.agreement / self.disagreement + SHARE_ADDED).clamp(SHARE_ADDED, 1.0))
    }
}
