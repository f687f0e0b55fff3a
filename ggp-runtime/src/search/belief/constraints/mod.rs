//! Finds worlds by solving for the moves that a role did not see, however unlikely they were.
//!
//! The game's own scalar code is run over the history with those moves as unknowns (`words`). That gives a circuit, with
//! the conditions that each move was legal and each step showed what it did (`unrolling`). A SAT solver finds values
//! for the unknowns (`formula`). A solution counts only once a machine has played it and shown the same percepts.

mod formula;
mod grounding;
mod unrolling;
mod words;

use std::sync::Arc;
use std::time::Duration;

use self::grounding::Grounding;
use self::unrolling::Unrolling;
use super::World;
use super::rebuild::Observed;
use super::stepper::{Evidence, Stepper};
use crate::search::Budget;
use crate::{Game, Move, Role};

/// The solver's conflicts in one update: for a first world, and for all the others together.
const CONFLICTS_FOR_FIRST: u64 = 200_000;
const CONFLICTS_FOR_MORE: u64 = 2_000;
/// After the first world it asks this often for another, in which some move is picked at random.
const VARIATIONS: usize = 15;
/// The share of the time left that those may take.
const VARIATION_SHARE: f64 = 0.25;

/// A complete search. It does nothing until it is first asked, and keeps its work from one update to the next.
pub(super) struct Constraints {
    game: Arc<dyn Game>,
    problem: Option<Box<(Grounding, Unrolling)>>,
    /// The most time in which the game has failed to ground.
    failed_in: Option<Duration>,
}

impl Constraints {
    pub fn new(game: Arc<dyn Game>) -> Self {
        Self { game, problem: None, failed_in: None }
    }

    /// A few worlds that fit, with weights that mean nothing.
    ///
    /// It gives none if none fits, if the game does not ground, or if time, conflicts or memory run out.
    pub fn find(&mut self, stepper: &mut Stepper, observed: Observed<'_>, budget: &Budget) -> Vec<World> {
        self.prepare(stepper, observed.origin, budget);
        let Some((grounding, unrolling)) = self.problem.as_deref_mut() else { return Vec::new() };
        let lines = lines(grounding, unrolling, stepper, observed, budget).unwrap_or_default();
        let worlds = lines.iter().filter_map(|line| replay(line, grounding, stepper, observed)).collect();
        // A history only grows, so it will never fit in the memory again.
        if unrolling.formula.is_full() {
            (self.problem, self.failed_in) = (None, Some(Duration::MAX));
        }
        worlds
    }

    fn prepare(&mut self, stepper: &mut Stepper, origin: &World, budget: &Budget) {
        let time = budget.time_left();
        let patience = time.unwrap_or(Duration::MAX);
        if self.problem.is_some() || self.failed_in.is_some_and(|failed_in| patience / 2 <= failed_in) {
            return;
        }
        self.problem = Grounding::new(&self.game, time).and_then(|grounding| {
            let state = grounding.state(&origin.state)?;
            let unrolling = Unrolling::new(grounding.program(), &state, stepper.role, &mut stepper.rng);
            Some(Box::new((grounding, unrolling)))
        });
        self.failed_in = self.problem.is_none().then_some(patience);
    }
}

/// Different lines of joint moves that explain the history, in the program's numbers.
fn lines(
    grounding: &Grounding,
    unrolling: &mut Unrolling,
    stepper: &mut Stepper,
    observed: Observed<'_>,
    budget: &Budget,
) -> Option<Vec<Vec<Vec<Move>>>> {
    unrolling.formula.allow(budget.part(1.0), CONFLICTS_FOR_FIRST);
    for seen in &observed.history[unrolling.step_count()..] {
        (!unrolling.formula.is_refuted()).then_some(())?;
        unrolling.extend(grounding.program(), &grounding.seen(stepper.role, seen)?)?;
    }
    let is_terminal = unrolling.is_terminal(grounding.program())?;
    let ending = if observed.is_over { is_terminal } else { !is_terminal };
    let mut lines = vec![unrolling.line(&[ending])?];

    unrolling.formula.allow(budget.part(VARIATION_SHARE), CONFLICTS_FOR_MORE);
    let mut open = unrolling.open_moves();
    stepper.rng.shuffle(&mut open);
    for &made in open.iter().take(VARIATIONS) {
        let line = unrolling.formula.has_more().then(|| unrolling.line(&[ending, made])).flatten();
        lines.extend(line.filter(|line| !lines.contains(line)));
    }
    Some(lines)
}

/// The world at the end of `line`, if the game itself agrees that it fits.
fn replay(line: &[Vec<Move>], grounding: &Grounding, stepper: &mut Stepper, observed: Observed<'_>) -> Option<World> {
    let world = line.iter().zip(observed.history).try_fold(observed.origin.clone(), |world, (joint, seen)| {
        let mut fork = stepper.fork(&world, Evidence::Own(seen))?;
        let moves = Role::all(joint.len()).zip(joint).zip(&fork.legal);
        fork.joint =
            moves.map(|((role, &action), legal)| grounding.among(legal, role, action)).collect::<Option<_>>()?;
        (stepper.machine.percepts(stepper.role, &fork.joint) == seen.percepts).then(|| stepper.child(&world, &fork))
    })?;
    (stepper.is_terminal(&world) == observed.is_over).then_some(world)
}
