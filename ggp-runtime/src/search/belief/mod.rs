//! The states that a role must reckon with when it is shown only percepts.

mod fork;
mod rebuild;
mod stepper;
mod world;

use std::collections::HashMap;

pub(crate) use self::fork::{Fork, Seen};
use self::rebuild::Rebuild;
use self::stepper::{Effort, Stepper};
pub use self::world::{Decision, View, World};
use super::Budget;
use crate::{Limits, Move, Observation, Rng, Start};

/// The [worlds](World) that fit a role's own moves and percepts.
///
/// While they are few, it holds them all with their exact weights. Past its capacity it holds a sample. When that
/// runs thin, it looks for more by a random search from the start of the match, whose finds are weighted alike.
/// If it finds none in time, it holds one guess, and the search goes on at the next update.
///
/// ```
/// use ggp_runtime::search::{Belief, Budget};
/// use ggp_runtime::{Limits, Move, Observation, Start};
///
/// fn legal_after(start: &Start, observations: &[Observation]) -> Vec<Move> {
///     let mut belief = Belief::new(start);
///     observations.iter().for_each(|&observation| belief.observe(observation));
///     belief.update(&mut Budget::new(&Limits::default()));
///     belief.legal()
/// }
/// ```
pub struct Belief {
    stepper: Stepper,
    origin: World,
    history: Vec<Seen>,
    view: View,
    /// After the first `followed` steps of the history. Never empty.
    worlds: Vec<World>,
    followed: usize,
    capacity: usize,
    fit: Fit,
    rebuild: Rebuild,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    Sample,
    Guess,
}

impl Belief {
    /// The worlds that it holds unless it is told otherwise.
    pub const DEFAULT_CAPACITY: usize = 1024;
    /// The joint moves tried in following one step, for each world of its capacity.
    const TRIES_PER_WORLD: u64 = 64;
    /// The joint moves tried in one update for a first world, when none is left.
    const TRIES_FOR_FIRST: u64 = 1 << 20;
    /// The joint moves tried in one step of a guess, whatever the clock says.
    const TRIES_FOR_GUESS: u64 = 256;

    /// The belief at the start of a match, when the state is known.
    pub fn new(start: &Start) -> Self {
        let origin = World { state: start.state.clone(), weight: 1.0, views: Vec::new(), decisions: Vec::new() };
        Self {
            stepper: Stepper::new(start),
            worlds: vec![origin.clone()],
            origin,
            history: Vec::new(),
            view: View::START,
            followed: 0,
            capacity: Self::DEFAULT_CAPACITY,
            fit: Fit::Exact,
            rebuild: Rebuild::default(),
        }
    }

    /// Sets the most worlds to hold. That is at least one.
    #[must_use]
    pub fn with_capacity(self, capacity: usize) -> Self {
        Self { capacity: capacity.clamp(1, 1 << 24), ..self }
    }

    /// Tells worlds apart by what each player knows and did, and not by the state alone.
    #[must_use]
    pub fn with_histories(mut self) -> Self {
        self.origin.views = vec![View::START; self.stepper.machine.role_count()];
        let worlds = vec![self.origin.clone()];
        Self { worlds, followed: 0, fit: Fit::Exact, rebuild: Rebuild::default(), ..self }
    }

    /// Notes one step. The work is left to [`Belief::update`]. Joint moves are for a [`Seat`](super::Seat).
    pub fn observe(&mut self, observation: Observation<'_>) {
        let Observation::Percepts(action, percepts) = observation else { return };
        self.view = self.view.after(action, percepts);
        self.history.push(Seen { action, percepts: percepts.to_vec() });
    }

    /// The role's own view.
    pub fn view(&self) -> View {
        self.view
    }

    /// Catches up with the steps observed, given that the game goes on.
    ///
    /// It keeps to the time and the flag of `budget`. It spends none of the count, and has bounds of its own.
    pub fn update(&mut self, budget: &mut Budget) {
        self.catch_up(false, budget);
    }

    /// The same as [`Belief::update`], given that the game is over.
    pub fn conclude(&mut self, budget: &mut Budget) {
        self.catch_up(true, budget);
    }

    /// The worlds as of the last update: at least one, with weights that add up to 1.
    pub fn worlds(&self) -> &[World] {
        &self.worlds
    }

    /// Whether those are all the worlds that fit.
    pub fn is_exact(&self) -> bool {
        self.fit == Fit::Exact
    }

    /// Whether it found no world that fits, and holds a guess.
    pub fn is_lost(&self) -> bool {
        self.fit == Fit::Guess
    }

    /// One of the worlds, by their weights. This walks the list.
    pub fn sample(&self, rng: &mut Rng) -> &World {
        let mut rest = rng.fraction();
        let is_hit = |world: &&World| {
            rest -= world.weight;
            rest < 0.0
        };
        self.worlds.iter().find(is_hit).unwrap_or(&self.worlds[0])
    }

    /// The role's moves that are the likeliest to be legal. On a sound sheet they are legal in every world.
    pub fn legal(&mut self) -> Vec<Move> {
        /// Enough to notice a sheet that hides a role's own legal moves from it.
        const WORLDS: usize = 32;
        let Stepper { machine, role, .. } = &mut self.stepper;
        let (mut moves, mut weights) = (Vec::new(), HashMap::new());
        for world in self.worlds.iter().step_by(self.worlds.len().div_ceil(WORLDS)) {
            machine.load(&world.state);
            for &action in machine.legal(*role) {
                let first = || {
                    moves.push(action);
                    0.0
                };
                *weights.entry(action).or_insert_with(first) += world.weight;
            }
        }
        let most = weights.values().copied().fold(0.0, f64::max);
        moves.retain(|action| weights[action] >= most);
        moves
    }

    fn catch_up(&mut self, is_over: bool, budget: &Budget) {
        let had_news = self.followed < self.history.len();
        while self.followed < self.history.len() {
            // An even share for each step, with two kept back for a rebuild.
            self.follow(budget.part(1.0 / (self.history.len() - self.followed + 2) as f64));
            self.followed += 1;
        }
        let mut worlds = std::mem::take(&mut self.worlds);
        let spare = worlds[0].clone();
        worlds.retain(|world| self.stepper.is_terminal(world) == is_over);
        self.settle(worlds, |_| spare);
        if self.fit == Fit::Guess || had_news && self.fit == Fit::Sample && self.worlds.len() < self.thin() {
            self.refill(is_over, budget);
        }
    }

    /// Below so many worlds, a sample is filled up.
    fn thin(&self) -> usize {
        self.capacity.div_ceil(16)
    }

    /// Takes the worlds through the next step of the history.
    fn follow(&mut self, budget: Budget) {
        let (mut parents, seen) = (std::mem::take(&mut self.worlds), &self.history[self.followed]);
        // So that those left out for want of time are no special ones.
        self.stepper.rng.shuffle(&mut parents);
        let mut effort = Effort { left: (self.capacity as u64).max(64) * Self::TRIES_PER_WORLD, budget };
        let mut children = Vec::new();
        for parent in parents.iter().filter(|_| self.fit != Fit::Guess) {
            let Some(mut fork) = self.stepper.fork(parent, seen) else { continue };
            while let Some(child) = self.stepper.next_fit(parent, &mut fork, seen, &mut effort) {
                children.push(child);
                effort.left = if children.len() < 16 * self.capacity { effort.left } else { 0 };
            }
            if effort.left == 0 {
                self.fit = Fit::Sample;
                break;
            }
        }
        self.settle(children, |this| {
            let mut effort = Effort { left: Self::TRIES_FOR_GUESS, budget: Budget::new(&Limits::default()) };
            this.stepper.nearest_fit(&parents[0], &this.history[this.followed], &mut effort)
        });
    }

    fn refill(&mut self, is_over: bool, budget: &Budget) {
        let guess = self.worlds[0].clone();
        let mut worlds = if self.is_lost() { Vec::new() } else { std::mem::take(&mut self.worlds) };
        let weight = 1.0 / worlds.len().max(1) as f64;
        let mut find = |effort: &mut Effort| {
            let world = self.rebuild.find(&mut self.stepper, &self.origin, &self.history, is_over, effort)?;
            Some(World { weight, ..world })
        };
        if worlds.is_empty() {
            worlds.extend(find(&mut Effort { left: Self::TRIES_FOR_FIRST, budget: budget.part(0.9) }));
        }
        let mut effort = Effort { left: self.capacity as u64 * Self::TRIES_PER_WORLD, budget: budget.part(0.3) };
        while (1..self.capacity.div_ceil(4)).contains(&worlds.len())
            && let Some(world) = find(&mut effort)
        {
            worlds.push(world);
        }
        self.fit = Fit::Sample;
        self.settle(worlds, |_| guess);
    }

    /// Holds `worlds`, merged, thinned and with weights that add up to 1, or the guess if there are none.
    fn settle(&mut self, worlds: Vec<World>, guess: impl FnOnce(&mut Self) -> World) {
        let mut worlds = merge(worlds);
        if worlds.is_empty() {
            self.fit = Fit::Guess;
            worlds.push(World { weight: 1.0, ..guess(self) });
        }
        let total: f64 = worlds.iter().map(|world| world.weight).sum();
        worlds.iter_mut().for_each(|world| world.weight = (world.weight / total).max(1e-200));
        if worlds.len() > self.capacity {
            self.fit = Fit::Sample;
            thin_out(&mut worlds, self.capacity, &mut self.stepper.rng);
        }
        self.worlds = worlds;
    }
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
