//! Monte Carlo tree search.

mod batch;
mod crew;
mod cutoff;
mod lanes;
mod node;
mod predicted;
mod proof;
mod scalar;
mod selection;
mod tree;
mod verdict;
mod worker;

pub use self::cutoff::Cutoff;
use self::lanes::InLanes;
pub use self::lanes::LanePlayouts;
pub use self::node::Arm;
use self::predicted::{Predicted, SharedPredictor};
use self::scalar::Scalar;
pub use self::selection::{
    Bandit, BestMean, FinalChoice, MostVisits, Pick, Puct, Rave, RegretMatching, Selection, Ucb1, Ucb1Tuned,
};
use self::tree::Tree;
use self::worker::{Rules, Worker};
use super::{
    Budget, Checked, DEFAULT_MEMORY, Evaluator, GoalValue, MOST_THREADS, Mast, Policy, Predictor, Seat, Survey,
};
use crate::{Agent, Declined, Limits, Move, Observation, Report, Rng, Start};

const SURVEY_PLAYOUTS: u32 = 32;
/// The tree is recycled between moves once it holds this many searches' worth, so that it stays in warm memory.
const SEARCHES_A_GENERATION: usize = 2;
const SMALLEST_GENERATION: usize = 1 << 20;
const LARGEST_BATCH: usize = 4096;
const LEAST_MEMORY: usize = 1 << 16;

/// An evaluator that studies the game once, and is then copied for each thread.
trait Prototype: Evaluator {
    fn copy(&self) -> Box<dyn Prototype>;
}

impl<E: Evaluator + Clone + 'static> Prototype for E {
    fn copy(&self) -> Box<dyn Prototype> {
        Box::new(self.clone())
    }
}

/// Monte Carlo tree search, for any number of roles and any scores.
///
/// Each role selects for its own score. Where roles move together they select independently. Chance
/// plays each of its moves equally often, whatever the parts.
/// [`Mcts::new`] is plain UCT, and each `with_` method replaces or adds one part.
///
/// ```
/// use ggp_runtime::search::{Mast, Mcts, Rave};
///
/// let agent = Mcts::new().with_selection(Rave::new(0.2, 0.01)).with_policy(Mast::greedy(0.4)).with_solver(true);
/// ```
pub struct Mcts {
    selection: Box<dyn Selection>,
    simultaneous: Option<Box<dyn Selection>>,
    final_choice: Box<dyn FinalChoice>,
    policy: Option<Box<dyn Fn() -> Box<dyn Policy> + Send>>,
    evaluator: Option<Box<dyn Prototype>>,
    /// With the most positions that it is given at once.
    predictor: Option<(Box<dyn SharedPredictor>, usize)>,
    lanes: Option<LanePlayouts>,
    cutoff: Option<Cutoff>,
    proves: bool,
    shares_nodes: bool,
    reuses_tree: bool,
    memory: usize,
    session: Option<Session>,
    report: Report,
}

/// What lasts for one match.
struct Session {
    /// Without its limits, which a thread that joins during a move must not spend again.
    start: Start,
    /// It has been started.
    evaluator: Box<dyn Prototype>,
    seat: Seat,
    tree: Tree,
    workers: Vec<Worker>,
    survey: Option<Survey>,
    has_moved: bool,
    /// The bytes that the last search added to the tree.
    growth: usize,
}

impl Default for Mcts {
    fn default() -> Self {
        Self::new()
    }
}

impl Mcts {
    /// The exploration constant of plain UCT, for scores from 0 to 1.
    #[doc(hidden)]
    pub const EXPLORATION: f32 = 0.6;

    /// Plain UCT: UCB1, one uniform playout a leaf, and a new tree for each move.
    pub fn new() -> Self {
        Self {
            selection: Box::new(Ucb1::new(Self::EXPLORATION)),
            simultaneous: None,
            final_choice: Box::new(MostVisits),
            policy: None,
            evaluator: None,
            predictor: None,
            lanes: None,
            cutoff: None,
            proves: false,
            shares_nodes: false,
            reuses_tree: false,
            memory: DEFAULT_MEMORY,
            session: None,
            report: Report::default(),
        }
    }

    /// Sets the rule for choosing moves in the tree.
    #[must_use]
    pub fn with_selection(self, selection: impl Selection + 'static) -> Self {
        Self { selection: Box::new(selection), ..self }
    }

    /// Sets another rule for the nodes in which several roles have a choice, such as [`RegretMatching`].
    #[must_use]
    pub fn with_simultaneous(self, selection: impl Selection + 'static) -> Self {
        Self { simultaneous: Some(Box::new(selection)), ..self }
    }

    /// Sets the rule for the move to play.
    #[must_use]
    pub fn with_final_choice(self, rule: impl FinalChoice + 'static) -> Self {
        Self { final_choice: Box::new(rule), ..self }
    }

    /// Sets how moves are chosen in playouts.
    #[must_use]
    pub fn with_policy(self, policy: impl Policy + Clone + 'static) -> Self {
        Self { policy: Some(Box::new(move || Box::new(policy.clone()))), ..self }
    }

    /// Plays out many leaves at once, in lanes.
    ///
    /// A [policy](Mcts::with_policy) or an [evaluator](Mcts::with_evaluator) needs a machine, so with
    /// either the agent declines to play. On an engine without lanes the same playouts run one at a time.
    #[must_use]
    pub fn with_lanes(self, playouts: LanePlayouts) -> Self {
        Self { lanes: Some(playouts), ..self }
    }

    /// Sets when playouts stop early.
    #[must_use]
    pub fn with_cutoff(self, cutoff: Cutoff) -> Self {
        Self { cutoff: Some(cutoff), ..self }
    }

    /// Sets what scores a playout that was [cut off](Mcts::with_cutoff). The default is [`GoalValue`].
    ///
    /// If no cut-off is set, it judges each leaf itself. With [`Cutoff::Never`] the agent declines to play.
    /// A value outside 0 to 100 is reported as a [shortfall](Agent::shortfall).
    #[must_use]
    pub fn with_evaluator(self, evaluator: impl Evaluator + Clone + 'static) -> Self {
        Self { evaluator: Some(Box::new(Checked::new(evaluator))), ..self }
    }

    /// Has `predictor` judge each leaf and give its moves their priors, in batches of up to `batch` leaves,
    /// and at most 4,096.
    ///
    /// There are then no playouts, so with a part for those the agent declines to play. [`Puct`] reads the priors. A value
    /// outside 0 to 100, or a prior that is negative, is reported as a [shortfall](Agent::shortfall).
    #[must_use]
    pub fn with_predictor(self, predictor: impl Predictor + Clone + 'static, batch: usize) -> Self {
        Self { predictor: Some((Box::new(predictor), batch.clamp(1, LARGEST_BATCH))), ..self }
    }

    /// Sets whether results at the end of the game are passed up as proofs (MCTS-Solver).
    #[must_use]
    pub fn with_solver(self, proves: bool) -> Self {
        Self { proves, ..self }
    }

    /// Sets whether the paths that reach one state share its node.
    #[must_use]
    pub fn with_transpositions(self, shares_nodes: bool) -> Self {
        Self { shares_nodes, ..self }
    }

    /// Sets whether the tree is kept from move to move. Only then does it use the start clock, or ponder.
    #[must_use]
    pub fn with_reuse(self, reuses_tree: bool) -> Self {
        Self { reuses_tree, ..self }
    }

    /// Sets the most memory for the tree, in bytes. At the limit it recycles the nodes least recently visited.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory: memory.max(LEAST_MEMORY), ..self }
    }

    fn cutoff(&self) -> Cutoff {
        self.cutoff.unwrap_or(if self.evaluator.is_some() { Cutoff::After(0) } else { Cutoff::Never })
    }

    /// Refuses parts of which one would go unused.
    fn check_parts(&self) -> Result<(), Declined> {
        if self.evaluator.is_some() && self.cutoff() == Cutoff::Never {
            return Err(Declined::new("its evaluator would never be asked, since its playouts are never cut off"));
        }
        let has_playouts = self.policy.is_some() || self.lanes.is_some() || self.cutoff() != Cutoff::Never;
        if self.predictor.is_some() && has_playouts {
            return Err(Declined::new("its predictor judges every leaf, so its parts for playouts would go unused"));
        }
        if self.lanes.is_some() && (self.policy.is_some() || self.evaluator.is_some()) {
            return Err(Declined::new(
                "it cannot play out in lanes with a policy or an evaluator, which need a machine",
            ));
        }
        Ok(())
    }

    fn worker(&self, start: &Start, evaluator: &dyn Prototype, rng: &mut Rng) -> Worker {
        if let Some((predictor, most_leaves)) = &self.predictor {
            let (predictor, machine) = (predictor.copy(), start.game.machine());
            let simulator = Predicted { predictor, most_leaves: *most_leaves, machine, fault: None, pace: None };
            return Worker::new(Box::new(simulator), start.game.machine(), rng.fork());
        }
        let evaluator = evaluator.copy();
        let mast = self.lanes.and_then(|lanes| lanes.epsilon).map(|epsilon| Box::new(Mast::greedy(epsilon)) as _);
        let mut policy = self.policy.as_ref().map(|make| make()).or(mast);
        policy.iter_mut().for_each(|policy| policy.start(start));
        let keeps_credits = self.selections().iter().any(|selection| selection.amaf_threshold().is_some());
        let scalar = Scalar::new(&*start.game, policy, evaluator, keeps_credits);
        let simulator = match self.lanes {
            Some(lanes) => InLanes::or_scalar(&*start.game, lanes, scalar, keeps_credits),
            None => Box::new(scalar),
        };
        Worker::new(simulator, start.game.machine(), rng.fork())
    }

    fn selections(&self) -> [&dyn Selection; 2] {
        [&*self.selection, self.simultaneous.as_deref().unwrap_or(&*self.selection)]
    }

    /// Searches from the state of the match, and chooses among the moves that are `allowed`.
    pub(crate) fn search(
        &mut self,
        budget: &mut Budget,
        threads: usize,
        allowed: impl Fn(Move) -> bool,
    ) -> Option<Move> {
        let mut session = self.session.take()?;
        let threads = threads.clamp(1, MOST_THREADS);
        self.prepare(&mut session, budget, threads);
        let before = session.tree.young_bytes();
        let [turns, joints] = self.selections();
        let rules = Rules { turns, joints, proves: self.proves, threads };
        crew::search(&mut session.workers[..crew::workers_for(threads)], &mut session.tree, rules, budget);

        let (role, mut rng) = (session.seat.role, session.seat.rng.fork());
        session.growth = session.tree.young_bytes().checked_sub(before).unwrap_or(self.memory);
        let chosen = session.tree.best_move(role, &allowed, [turns, joints], &*self.final_choice, &mut rng);
        let chosen = chosen.or_else(|| any_move(&mut session.seat, allowed, &mut rng));
        self.report = session.tree.report(role, chosen, budget.spent());
        self.session = Some(session);
        chosen
    }

    fn prepare(&self, session: &mut Session, budget: &mut Budget, threads: usize) {
        let Session { start, evaluator, seat, tree, workers, survey, .. } = session;
        if !self.reuses_tree {
            tree.reset(seat.rewind());
        } else if session.has_moved
            && tree.young_bytes() > SMALLEST_GENERATION.max(session.growth.saturating_mul(SEARCHES_A_GENERATION))
        {
            tree.recycle();
        }
        if self.cutoff() == Cutoff::Early && survey.is_none() {
            *survey = Some(Survey::take(seat, Some(&start.state), SURVEY_PLAYOUTS, budget, 0.25));
        }
        while workers.len() < crew::workers_for(threads) {
            workers.push(self.worker(start, &**evaluator, &mut seat.rng));
        }
        let cutoff = self.cutoff().steps(survey.as_ref(), tree.roles);
        let has_moved = std::mem::take(&mut session.has_moved);
        workers.iter_mut().for_each(|worker| worker.simulator.prepare(cutoff, has_moved));
    }
}

fn any_move(seat: &mut Seat, allowed: impl Fn(Move) -> bool, rng: &mut Rng) -> Option<Move> {
    let moves: Vec<Move> = seat.legal().iter().copied().filter(|&action| allowed(action)).collect();
    rng.choose(&moves).copied()
}

impl Agent for Mcts {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        let mut budget = Budget::new(&start.limits);
        (self.session, self.report) = (None, Report::default());
        self.check_parts()?;
        let mut evaluator = self.evaluator.as_deref().unwrap_or(&GoalValue).copy();
        evaluator.start(start)?;
        self.predictor.iter_mut().try_for_each(|(predictor, _)| predictor.start(start))?;
        let mut seat = Seat::new(start);
        let tree = Tree::new(seat.rewind(), start.game.chance(), self.shares_nodes, self.memory);
        // An engine may build its code for lanes on first use, which should not fall in a move's time.
        let workers = vec![self.worker(start, &*evaluator, &mut seat.rng)];
        self.session = Some(Session {
            start: start.clone().with_limits(Limits::default()),
            evaluator,
            seat,
            tree,
            workers,
            survey: None,
            has_moved: false,
            growth: 0,
        });
        if start.limits.is_set() && self.reuses_tree {
            self.search(&mut budget, start.limits.threads, |_| true);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let Some(session) = &mut self.session else { return };
        let Observation::Joint(joint) = observation else { return };
        session.seat.observe(observation);
        session.has_moved = true;
        let tree = &mut session.tree;
        if self.reuses_tree {
            tree.root = tree.child_by_moves(tree.root, joint).unwrap_or_else(|| tree.enter(session.seat.rewind()));
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        if let &[forced] = self.session.as_mut()?.seat.legal() {
            self.report = Report::default();
            return Some(forced);
        }
        self.search(&mut budget, limits.threads, |_| true)
    }

    fn ponder(&mut self, limits: &Limits) {
        if self.reuses_tree {
            self.search(&mut Budget::new(limits), limits.threads, |_| true);
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        let Session { evaluator, survey, seat, workers, .. } = self.session.as_ref()?;
        let never_cuts = survey.is_some() && self.cutoff().steps(survey.as_ref(), seat.game.roles().len()).is_none();
        if self.evaluator.is_some() && never_cuts {
            return Some("its evaluator was never asked, since this game has no place for an early cut-off".to_owned());
        }
        evaluator.shortfall().or_else(|| workers.iter().find_map(|worker| worker.simulator.fault()))
    }
}
