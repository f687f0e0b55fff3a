//! The sequence-form linear program of Koller, Megiddo and von Stengel.

use std::sync::Arc;
use std::time::Duration;

use ggp_runtime::search::{Budget, DEFAULT_MEMORY, Equilibrium, EquilibriumError, SequenceForm};
use ggp_runtime::{Game, Limits};
use microlp::{ComparisonOp, Constraint, OptimizationDirection, Problem, Solution, SolveOutcome, Variable};

/// The memory for a row or a column, and for a payoff, with room for the factors to fill in.
const BYTES_PER_LINE: f64 = 2048.0;
const BYTES_PER_PAYOFF: f64 = 512.0;
/// On the hopeful side, since the clock ends a program that proves slower.
const READS_PER_SECOND: f64 = 1e9;
const READS_PER_STATE: f64 = 1e3;
/// How long the simplex method runs between looks at a stop flag.
const SLICE: Duration = Duration::from_millis(50);
/// Payoffs below this share of the largest are what rounding leaves of terms that cancel.
const NOISE: f64 = 1e-12;
/// A solution that is more exploitable than this is put down to rounding, and refused.
const MOST_EXPLOITABILITY: f64 = 1e-3;

/// Finds an [`Equilibrium`] by the simplex method, exactly but for rounding.
///
/// It takes the same kinds of game as [`Cfr`](ggp_runtime::search::Cfr), but only smaller ones.
///
/// ```
/// use ggp_agents::LinearProgram;
/// use ggp_runtime::Limits;
///
/// let rules = ggp_games::find("kuhn-poker").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("kuhn-poker.kif", rules)?.load(None)?;
/// let equilibrium = LinearProgram::new().solve(&*game, &Limits::default())?;
/// assert!((equilibrium.values()[0] - (50.0 - 25.0 / 18.0)).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinearProgram {
    memory: usize,
}

impl Default for LinearProgram {
    fn default() -> Self {
        Self { memory: DEFAULT_MEMORY }
    }
}

impl LinearProgram {
    /// With the default memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most memory to use, in bytes.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory }
    }

    /// An equilibrium of `game`.
    ///
    /// A count is of states, and the program counts as some by its size. With no limit set, the count is 100,000.
    ///
    /// # Errors
    ///
    /// The game does not suit, or is too large for the limits.
    pub fn solve(&self, game: &dyn Game, limits: &Limits) -> Result<Equilibrium, EquilibriumError> {
        self.solve_from(game, game.initial(), limits)
    }

    /// The same for play that begins in `state`, which every role knows.
    ///
    /// # Errors
    ///
    /// As for [`Self::solve`].
    pub fn solve_from(&self, game: &dyn Game, state: &[u64], limits: &Limits) -> Result<Equilibrium, EquilibriumError> {
        let (form, mut budget) = SequenceForm::new(game, state, limits, self.memory)?;
        check_size(&form, &budget)?;
        let (problem, plan, replies) = pose(&form);
        let solution = simplex(problem, limits.stop.as_ref().map(|_| SLICE), &mut budget)?;
        let weights = [
            plan.iter().map(|&sequence| solution.var_value(sequence)).collect(),
            replies.iter().map(|&reply| solution.dual(reply).unwrap_or(0.0)).collect(),
        ];
        let equilibrium = Equilibrium::from_weights(Arc::new(form), weights);
        if equilibrium.exploitability() > MOST_EXPLOITABILITY {
            return Err(failure("rounding has spoilt its answer"));
        }
        Ok(equilibrium)
    }
}

/// The simplex method cannot be told a limit on memory, so it is not begun on a program that looks too large.
fn check_size(form: &SequenceForm, budget: &Budget) -> Result<(), EquilibriumError> {
    let [rows, columns] = [0, 1].map(|side| (form.choices(side).len() + form.sequences(1 - side)) as f64);
    let (lines, payoffs) = (rows + columns, form.payoffs().len() as f64);
    if lines * BYTES_PER_LINE + payoffs * BYTES_PER_PAYOFF > form.spare_memory() as f64 {
        return Err(EquilibriumError::OutOfMemory);
    }
    // It takes about a pivot for each row or column, whichever are fewer, and a pivot reads much of the matrix.
    let reads = rows.min(columns) * (rows + payoffs);
    if budget.time_left().is_some_and(|time| reads > time.as_secs_f64() * READS_PER_SECOND)
        || budget.count_left().is_some_and(|count| reads > count as f64 * READS_PER_STATE)
    {
        return Err(EquilibriumError::OutOfBudget);
    }
    Ok(())
}

/// The first side picks the plan that leaves it most after the second's best reply.
///
/// A variable for each of the second side's choices holds what the first wins from there on, and each sequence on offer
/// bounds it. The prices of those bounds are the second side's plan. Both plans are returned by sequence.
fn pose(form: &SequenceForm) -> (Problem, Vec<Variable>, Vec<Constraint>) {
    const FREE: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let plan: Vec<_> = (0..form.sequences(0)).map(|_| problem.add_var(0.0, (0.0, f64::INFINITY))).collect();
    problem.add_constraint([(plan[0], 1.0)], ComparisonOp::Eq, 1.0);
    for (parent, sequences) in form.choices(0) {
        let terms = plan[sequences].iter().map(|&sequence| (sequence, 1.0));
        problem.add_constraint(terms.chain([(plan[parent], -1.0)]), ComparisonOp::Eq, 0.0);
    }

    let mut rows = vec![Vec::new(); form.sequences(1)];
    rows[0].push((problem.add_var(1.0, FREE), 1.0));
    for (parent, sequences) in form.choices(1) {
        let winnings = problem.add_var(0.0, FREE);
        rows[parent].push((winnings, -1.0));
        rows[sequences].iter_mut().for_each(|row| row.push((winnings, 1.0)));
    }
    let mut payoffs = form.payoffs().to_vec();
    payoffs.sort_unstable_by_key(|entry| entry.0);
    let largest = payoffs.iter().map(|entry| entry.1.abs()).fold(0.0, f64::max);
    for run in payoffs.chunk_by(|one, other| one.0 == other.0) {
        let ([own, reply], payoff) = (run[0].0, run.iter().map(|entry| entry.1).sum::<f64>());
        if payoff.abs() > NOISE * largest {
            rows[reply as usize].push((plan[own as usize], -payoff / largest));
        }
    }
    let replies = rows.into_iter().map(|row| problem.add_constraint(row, ComparisonOp::Le, 0.0)).collect();
    (problem, plan, replies)
}

fn simplex(mut problem: Problem, slice: Option<Duration>, budget: &mut Budget) -> Result<Solution, EquilibriumError> {
    if let Some(time) = budget.time_left().into_iter().chain(slice).min() {
        problem.set_time_limit(time);
    }
    let mut outcome = problem.solve();
    loop {
        outcome = match outcome.map_err(failure)? {
            SolveOutcome::Solution(solution) => return Ok(solution),
            paused if slice.is_some() && budget.has_more() => paused.resume(),
            SolveOutcome::Interrupted(_) => return Err(EquilibriumError::OutOfBudget),
        };
    }
}

fn failure(reason: impl std::fmt::Display) -> EquilibriumError {
    EquilibriumError::Failure(format!("the linear program failed: {reason}"))
}
