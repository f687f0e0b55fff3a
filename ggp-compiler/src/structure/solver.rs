//! A SAT solver that pays for its work in [`Steps`], and stops when they have run out.

use std::cell::RefCell;
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};

use super::Steps;

/// In a large formula one conflict can follow many thousands of assignments, so both are charged for.
const STEPS_FOR_A_CONFLICT: usize = 500;
const ASSIGNMENTS_FOR_A_STEP: usize = 2;
/// The solver may go through a clause that it has learned for each literal in it.
const PAIRS_FOR_A_STEP: usize = 64;

pub(super) struct Solver {
    sat: batsat::Solver<Meter>,
    trail: Trail,
}

/// The steps that are left, or `None` once they are spent.
#[derive(Clone)]
struct Meter(Rc<RefCell<Option<Steps>>>);

/// Counts assignments. The solver shows them only to a theory, so this is one that never objects.
struct Trail {
    meter: Meter,
    /// How many assignments have been paid for: now, and when each level of decisions began.
    paid: usize,
    levels: Vec<usize>,
}

impl Solver {
    pub(super) fn new(steps: Steps) -> Self {
        let meter = Meter(Rc::new(RefCell::new(Some(steps))));
        // The deep minimising of clauses takes quadratic time on long chains, and cannot be counted.
        let sat = batsat::Solver::new(SolverOpts { ccmin_mode: 1, ..SolverOpts::default() }, meter.clone());
        Self { sat, trail: Trail { meter, paid: 0, levels: Vec::new() } }
    }

    /// Lets it take these steps from now on, in place of what was left.
    pub(super) fn allow(&mut self, steps: Steps) {
        self.trail.meter.0.replace(Some(steps));
    }

    pub(super) fn steps_left(&self) -> usize {
        self.trail.meter.0.borrow().as_ref().map_or(0, Steps::left)
    }

    pub(super) fn charge(&self, steps: usize) -> Option<()> {
        self.trail.meter.charge(steps)
    }

    pub(super) fn variable(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    /// A variable of which the solver tries truth first.
    pub(super) fn choice(&mut self) -> Lit {
        Lit::new(self.sat.new_var(lbool::TRUE, true), true)
    }

    pub(super) fn require(&mut self, mut one_of: Vec<Lit>) {
        self.sat.add_clause_reuse(&mut one_of);
    }

    /// `None` if the steps ran out.
    pub(super) fn is_possible(&mut self, claims: &[Lit]) -> Option<bool> {
        let answer = self.sat.solve_limited_th(&mut self.trail, claims);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }
}

impl Meter {
    fn charge(&self, count: usize) -> Option<()> {
        let steps = &mut *self.0.borrow_mut();
        steps.take_if(|steps| steps.take(count).is_none());
        steps.is_some().then_some(())
    }
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.charge(STEPS_FOR_A_CONFLICT + clause.len().saturating_pow(2) / PAIRS_FOR_A_STEP);
        }
    }

    fn stop(&self) -> bool {
        self.0.borrow().is_none()
    }
}

impl Theory for Trail {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let steps = solver.model().len().saturating_sub(self.paid) / ASSIGNMENTS_FOR_A_STEP;
        self.paid += steps * ASSIGNMENTS_FOR_A_STEP;
        self.meter.charge(steps);
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push(self.paid);
    }

    fn pop_levels(&mut self, count: usize) {
        self.paid = self.levels.drain(self.levels.len() - count..).next().unwrap_or(self.paid);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("it assigns nothing")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_without_conflicts_is_paid_for_too() {
        let answer = |steps| {
            let mut solver = Solver::new(Steps::new(steps));
            let pairs = Vec::from_iter((0..5_000).map(|_| vec![solver.variable(), solver.variable()]));
            pairs.into_iter().for_each(|pair| solver.require(pair));
            solver.is_possible(&[])
        };
        assert_eq!([1_000, 10_000].map(answer), [None, Some(true)]);
    }
}
