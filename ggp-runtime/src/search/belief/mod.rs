//! The states that a role must reckon with when it is shown only percepts.

mod constraints;
mod doubts;
mod fork;
mod rebuild;
mod repair;
mod stepper;
mod world;

use std::collections::HashMap;
use std::sync::Arc;

use self::constraints::Constraints;
pub(crate) use self::doubts::Doubts;
pub(crate) use self::fork::{Fork, Seen};
use self::rebuild::{Observed, Rebuild};
use self::stepper::{Effort, Evidence, Spread, Stepper};
use self::world::condense;
pub use self::world::{Decision, View, World};
use super::Budget;
use crate::{Move, Observation, Rng, Start};

/// The [worlds](World) that fit a role's own moves and percepts.
///
/// While they are few, it holds them all with their exact weights. Past its capacity it holds a sample. When that
/// runs thin, it looks for more by random searches from the start of the match, whose finds are weighted alike.
/// When none is left, it solves for the unseen moves with a SAT solver, which finds a world however unlikely it is.
/// If the time ends first, it holds one guess, and the search goes on at the next update.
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
    /// How many draws the weights rest on. Equal worlds merge, so a good sample may be few worlds.
    draws: f64,
    rebuild: Rebuild,
    constraints: Constraints,
    doubts: Option<Doubts>,
    /// The first step at which it gave the legal moves of a guess.
    first_guess: Option<usize>,
    /// Whether its worlds have ever differed on the legal moves.
    has_wavered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Exact,
    Sample,
    Guess,
}

impl Belief {
    /// The worlds that it holds unless it is told otherwise.
    pub const DEFAULT_CAPACITY: usize = 1024;
    /// A sample is filled up when it is below one part in so many of the capacity.
    const THIN: usize = 16;
    /// The joint moves tried in one update for a first world: before the solver is asked, and if that finds none.
    const TRIES_BEFORE_SOLVING: u64 = 1 << 12;
    const TRIES_FOR_FIRST: u64 = 1 << 20;
    /// The joint moves tried in one step of a guess or a glance, whatever the clock says.
    const TRIES_FOR_GUESS: u64 = 256;
    /// The same for a first world when the guess has ended too soon, and so tells nothing of the legal moves.
    const TRIES_WHEN_ASTRAY: u64 = 1024;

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
            draws: f64::INFINITY,
            rebuild: Rebuild::default(),
            constraints: Constraints::new(Arc::clone(&start.game)),
            doubts: None,
            first_guess: None,
            has_wavered: false,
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
        Self { worlds, followed: 0, fit: Fit::Exact, draws: f64::INFINITY, rebuild: Rebuild::default(), ..self }
    }

    /// Keeps only the last `decisions` in each world, so that its memory does not grow with the match.
    #[must_use]
    pub fn with_recall(mut self, decisions: usize) -> Self {
        self.stepper.recall = decisions;
        self
    }

    /// Keeps histories, and follows the rivals' [`Doubts`] too.
    pub(crate) fn with_doubts(self) -> Self {
        let belief = self.with_histories();
        let has_rivals = !belief.stepper.rivals.is_empty();
        Self { doubts: has_rivals.then(|| Doubts { worlds: belief.worlds.clone(), is_whole: true }), ..belief }
    }

    /// As of the last update. `None` if they are not followed, or hold nothing that the role itself rules out.
    pub(crate) fn doubts(&self) -> Option<&Doubts> {
        let own = |world: &World| world.views[self.stepper.role.index()];
        self.doubts.as_ref().filter(|doubts| doubts.worlds.iter().any(|world| own(world) != own(&self.worlds[0])))
    }

    /// The role's only move, if a glance finds a world that fits and has just one. This is much less work than an update.
    pub(crate) fn forced_move(&mut self, budget: &Budget) -> Option<Move> {
        let history = &self.history[self.followed..];
        let mut effort = Effort {
            left: Self::TRIES_FOR_GUESS * (4 + history.len() as u64),
            budget: budget.without_count().part(0.25),
        };
        let mut origins = self.worlds.iter().filter(|_| self.fit != Fit::Guess);
        let world = origins.find_map(|origin| {
            Rebuild::default().find(&mut self.stepper, Observed { origin, history, is_over: false }, &mut effort)
        })?;
        self.stepper.machine.load(&world.state);
        if let &[forced] = self.stepper.machine.legal(self.stepper.role) { Some(forced) } else { None }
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

    /// Says so if [`Belief::legal`] has had to answer from a guess. An agent gives this as its
    /// [shortfall](crate::Agent::shortfall).
    pub fn shortfall(&self) -> Option<String> {
        let step = self.first_guess? + 1;
        Some(format!("within its limits it found no state that fits its percepts, and guessed its move in step {step}"))
    }

    /// Whether each answer of [`Belief::legal`] held in all the worlds that it looked at, and none was a guess.
    pub(crate) fn has_been_sure(&self) -> bool {
        !self.has_wavered && self.first_guess.is_none()
    }

    /// One of the worlds, by their weights. This walks the list.
    pub fn sample(&self, rng: &mut Rng) -> &World {
        &self.worlds[rng.weighted(self.worlds.iter().map(|world| world.weight as f32))]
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
        self.has_wavered |= moves.len() < weights.len();
        self.first_guess = self.first_guess.or(self.is_lost().then_some(self.followed));
        moves
    }

    fn catch_up(&mut self, is_over: bool, budget: &Budget) {
        // A count of 0, or one that is spent, must not cost it its worlds.
        let budget = &budget.without_count();
        let had_news = self.followed < self.history.len();
        while self.followed < self.history.len() {
            // An even share for each step, with two kept back for a rebuild.
            let share = 1.0 / (self.history.len() - self.followed + 2) as f64;
            self.follow(budget.part(share));
            if let Some(doubts) = &mut self.doubts {
                doubts.follow(&mut self.stepper, &self.worlds, self.capacity, budget.part(share / 2.0));
                doubts.is_whole &= self.fit == Fit::Exact;
            }
            self.followed += 1;
        }
        let mut worlds = std::mem::take(&mut self.worlds);
        let (spare, count) = (worlds[0].clone(), worlds.len());
        // Where even this takes too long, the worlds that there is no time for are dropped.
        let (mut clock, mut checked, mut has_one) = (budget.part(0.5), 0, false);
        worlds.retain(|world| {
            let is_checked = !has_one || clock.has_more();
            let fits = is_checked && self.stepper.is_terminal(world) == is_over;
            (checked, has_one) = (checked + usize::from(is_checked), has_one || fits);
            fits
        });
        self.discount(worlds.iter().map(|world| world.weight).sum());
        if checked < count {
            self.narrow_to(worlds.len());
        }
        self.settle(worlds, |_| spare);
        if self.fit == Fit::Guess || had_news && self.sample_size() < self.capacity.div_ceil(Self::THIN) as f64 {
            self.refill(is_over, budget);
        }
    }

    /// Infinite while it is exact.
    fn sample_size(&self) -> f64 {
        self.draws.max(self.worlds.len() as f64)
    }

    /// Notes that only `count` worlds now stand for all.
    fn narrow_to(&mut self, count: usize) {
        self.fit = Fit::Sample;
        self.draws = self.draws.min(count as f64);
    }

    /// Notes that only a `share` of the weight has survived.
    fn discount(&mut self, share: f64) {
        if self.fit != Fit::Exact {
            self.draws *= share;
        }
    }

    /// Takes the worlds through the next step of the history.
    fn follow(&mut self, budget: Budget) {
        let (mut parents, seen) = (std::mem::take(&mut self.worlds), &self.history[self.followed]);
        let Spread { children, surviving, is_whole } = match self.fit {
            Fit::Guess => Spread::default(),
            _ => self.stepper.spread(&mut parents, Evidence::Own(seen), self.capacity, budget),
        };
        self.discount(surviving);
        if !is_whole {
            self.narrow_to(children.len());
        }
        self.settle(children, |this| {
            let mut effort = Effort::unhurried(Self::TRIES_FOR_GUESS);
            this.stepper.nearest_fit(&parents[0], &this.history[this.followed], &mut effort)
        });
    }

    fn refill(&mut self, is_over: bool, budget: &Budget) {
        let (guess, weight) = (self.worlds[0].clone(), 1.0 / self.sample_size());
        let mut worlds = if self.is_lost() { Vec::new() } else { std::mem::take(&mut self.worlds) };
        let is_astray = self.stepper.is_terminal(&guess) != is_over;
        let observed = Observed { origin: &self.origin, history: &self.history, is_over };
        let Self { stepper, rebuild, constraints, .. } = self;
        let known = worlds.len();
        let effort = |left, share| Effort { left, budget: budget.part(share) };
        if worlds.is_empty() && is_astray {
            worlds.extend(rebuild.find(stepper, observed, &mut Effort::unhurried(Self::TRIES_WHEN_ASTRAY)));
        }
        if worlds.is_empty() {
            worlds.extend(rebuild.find(stepper, observed, &mut effort(Self::TRIES_BEFORE_SOLVING, 0.1)));
        }
        if worlds.is_empty() {
            worlds = constraints.find(stepper, observed, &budget.part(0.8));
        }
        if worlds.is_empty() {
            worlds.extend(rebuild.find(stepper, observed, &mut effort(Self::TRIES_FOR_FIRST, 0.9)));
        }
        let mut effort = effort(self.capacity as u64 * Stepper::TRIES_PER_WORLD, 0.3);
        while (1..self.capacity.div_ceil(4)).contains(&worlds.len())
            && let Some(world) = rebuild.find(stepper, observed, &mut effort)
        {
            worlds.push(world);
        }
        worlds[known..].iter_mut().for_each(|world| world.weight = weight);
        self.fit = Fit::Sample;
        self.settle(worlds, |_| guess);
    }

    /// Holds `worlds`, merged, thinned and with weights that add up to 1, or the guess if there are none.
    fn settle(&mut self, mut worlds: Vec<World>, guess: impl FnOnce(&mut Self) -> World) {
        if worlds.is_empty() {
            (self.fit, self.draws) = (Fit::Guess, 0.0);
            worlds.push(World { weight: 1.0, ..guess(self) });
        }
        if !condense(&mut worlds, self.capacity, &mut self.stepper.rng) {
            self.narrow_to(self.capacity);
        }
        self.worlds = worlds;
    }
}
