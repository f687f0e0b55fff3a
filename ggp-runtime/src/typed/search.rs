//! Evaluators and reports in a generated game's types.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cursor::Words;
use super::{Generated, Move, State};
use crate::search::{Auto, Evaluator};
use crate::{Declined, Game, Machine, Rng, Role, Start};

/// An [`Evaluator`] that is a closure over a generated [`State`]. It estimates a role's score, from 0 to 100.
///
/// An estimate outside that range counts as the nearest end of it. One that is not a number counts as 50, and is
/// reported as a [shortfall](crate::Agent::shortfall). An agent with this evaluator declines any other game.
#[derive(Clone, Debug)]
pub struct StateEvaluator<G, F> {
    estimate: F,
    gave_no_number: bool,
    game: PhantomData<G>,
}

impl<G: Generated, F: FnMut(&State<G>, G::Role) -> f32 + Send> StateEvaluator<G, F> {
    /// For any search that takes an evaluator. [`Auto::with_state_evaluator`] takes the closure itself.
    pub fn new(estimate: F) -> Self {
        Self { estimate, gave_no_number: false, game: PhantomData }
    }
}

impl<G: Generated, F: FnMut(&State<G>, G::Role) -> f32 + Send> Evaluator for StateEvaluator<G, F> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let (own, given) = (G::ground(), &start.game);
        self.gave_no_number = false;
        if (own.rules(), own.initial(), own.fact_bits()) == (given.rules(), given.initial(), given.fact_bits()) {
            return Ok(());
        }
        Err(Declined::new("its evaluator reads the states of another game, or of another engine"))
    }

    #[inline]
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        let estimate = (self.estimate)(&State::of(Words::from_prefix(machine.state())), G::ROLES[role.index()]);
        self.gave_no_number |= estimate.is_nan();
        if estimate.is_nan() { 50.0 } else { estimate.clamp(0.0, 100.0) }
    }

    fn shortfall(&self) -> Option<String> {
        self.gave_no_number.then(|| "its evaluator gave NaN, which counted as 50".to_owned())
    }
}

impl Auto {
    /// [`Auto::with_evaluator`] for a closure over the `State` and a `Role` of a generated module. See [`StateEvaluator`].
    #[must_use]
    pub fn with_state_evaluator<G: Generated>(
        self,
        estimate: impl Fn(&State<G>, G::Role) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let estimate = Arc::new(estimate);
        self.with_evaluator(move || {
            let estimate = Arc::clone(&estimate);
            StateEvaluator::new(move |state: &State<G>, role| estimate(state, role))
        })
    }
}

/// What a search found: a [`Report`](crate::Report) in a generated game's types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<G: Generated> {
    /// The agent's own moves, best first.
    pub candidates: Vec<Candidate<G>>,
    /// The joint moves expected from here on, as far as nothing is left to chance or hidden.
    pub line: Vec<G::ByRole<Move<G>>>,
    /// The score expected for each role, from 0 to 100, if the agent has an opinion.
    pub values: Option<G::ByRole<f32>>,
    /// Whether `values` are proved.
    pub solved: bool,
    /// The playouts run, or the states visited by a search that has none.
    pub playouts: u64,
    /// The depth that a depth-first search completed.
    pub depth: Option<u32>,
    /// From an agent that chooses its method: which it used and why, in words that may change.
    pub method: Option<String>,
}

/// What a search thinks of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<G: Generated> {
    /// The move.
    pub action: G::Action,
    /// The score expected after it, from 0 to 100.
    pub value: f32,
    /// How often the search tried it.
    pub visits: u64,
}

impl<G: Generated> Report<G> {
    /// The report of an agent that plays `role` in [`to_dyn`](Generated::to_dyn).
    pub fn from_dyn(role: G::Role, report: crate::Report) -> Self {
        let candidate = |it: &crate::Candidate| {
            Some(Candidate {
                action: Move::<G>::from_dyn(role, it.action)?.action(),
                value: it.value,
                visits: it.visits,
            })
        };
        let joint = |joint: &Vec<crate::Move>| {
            let moves = G::by_role(|role| Move::from_dyn(role, *joint.get(role.into().index())?));
            moves.as_ref().iter().all(Option::is_some).then(|| G::by_role(|role| moves[role].expect("none is missing")))
        };
        let has_values = report.values.len() == G::ROLES.len();
        Self {
            candidates: report.candidates.iter().filter_map(candidate).collect(),
            line: report.line.iter().map_while(joint).collect(),
            values: has_values.then(|| G::by_role(|role| report.values[role.into().index()])),
            solved: report.solved,
            playouts: report.playouts,
            depth: report.depth,
            method: report.method,
        }
    }

    /// The move that the agent likes best.
    pub fn best(&self) -> Option<G::Action> {
        self.candidates.first().map(|candidate| candidate.action)
    }
}

/// A window on a player's search, for another thread. Its clones look at the same player.
///
/// While one exists, the player searches in several stretches, and shows its report after each. An agent that does not
/// [ponder](crate::Agent::ponder) has only the last.
#[derive(Clone, Debug)]
pub struct Progress<G: Generated>(Arc<Mutex<Shown<G>>>);

#[derive(Debug)]
struct Shown<G: Generated> {
    report: Option<Report<G>>,
    is_thinking: bool,
}

impl<G: Generated> Progress<G> {
    /// What the current search has found so far, or what the last one found. `None` until it has anything to show.
    pub fn report(&self) -> Option<Report<G>> {
        self.lock().report.clone()
    }

    /// Whether the player is searching.
    pub fn is_thinking(&self) -> bool {
        self.lock().is_thinking
    }

    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(Shown { report: None, is_thinking: false })))
    }

    pub(super) fn is_watched(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub(super) fn show(&self, report: Option<Report<G>>, is_thinking: bool) {
        *self.lock() = Shown { report, is_thinking };
    }

    fn lock(&self) -> MutexGuard<'_, Shown<G>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
