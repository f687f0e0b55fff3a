//! How `auto` chooses between the tape and the interpreter: by counts, and so alike on every machine.
//!
//! Ground code must list every instance of a rule, and the interpreter meets only those that hold. So
//! rules over wide ranges of numbers can be quicker to interpret, and long to compile as well.

use crate::cost::budget::{Exceeded, Limit};
use crate::{Allowance, Compilation, Error, ErrorKind, Event, Sheet, interpreter};

/// A game that grounds within this work, to no more operations a step than this, is not tried on the interpreter.
const LITTLE_WORK: usize = 1_000_000;
const FEW_OPERATIONS: usize = 4_000;
/// The operations of a large tape that take as long as one step of the interpreter.
const OPERATIONS_A_STEP: u64 = 64;
/// A grounding that takes more work than this, for each step that the interpreter takes in a state, gives slower code.
const WORK_A_STEP: u64 = 100_000;

impl Sheet {
    /// The same as [`Sheet::compile_within`], but a game that would run faster on the interpreter gets an
    /// [`ErrorKind::Limit`] too, as soon as that is clear.
    pub fn compile_if_faster(
        &self,
        allowance: &Allowance,
        observe: &mut dyn FnMut(Event),
    ) -> Result<Compilation, Error> {
        let within = |work: usize| allowance.clone().with_work(allowance.work.map_or(work, |most| most.min(work)));
        let small = match self.try_to_compile(&within(LITTLE_WORK), observe) {
            Ok(compilation) if compilation.stats().scalar_operations <= FEW_OPERATIONS => return Ok(compilation),
            Err(exceeded @ Exceeded { limit: Limit::Cancelled, .. }) => return Err(self.too_large(exceeded)),
            outcome => outcome.ok(),
        };
        let Some(steps) = interpreter::steps_a_state(self, allowance) else {
            return small.map_or_else(|| self.compile_within(allowance, observe), Ok);
        };
        let most_work = usize::try_from(steps * WORK_A_STEP).unwrap_or(usize::MAX);
        let refusal = |exceeded: Exceeded| match exceeded.limit {
            Limit::Work(most) if most == most_work => {
                let reason = format_args!("grounding takes more than {most} steps, and the interpreter is faster");
                Error::plain(ErrorKind::Limit, reason)
            }
            _ => self.too_large(exceeded),
        };
        let compilation =
            small.map_or_else(|| self.try_to_compile(&within(most_work), observe), Ok).map_err(refusal)?;
        let operations = compilation.stats().scalar_operations;
        if operations as u64 <= OPERATIONS_A_STEP * steps {
            return Ok(compilation);
        }
        let reason = format_args!("a step takes {operations} operations when compiled, and the interpreter is faster");
        Err(Error::plain(ErrorKind::Limit, reason))
    }
}

#[cfg(test)]
mod tests {
    use ggp_core::Engine;

    use super::*;

    /// The one move ends the game. The interpreter finds its score by trying every three of `count` numbers.
    fn costly_score(count: usize) -> Sheet {
        let numbers: String = (0..count).map(|number| format!("(number {number})")).collect();
        let rules =
            "(role r) (legal r end) (legal r stop) (<= (next (did ?m)) (does r ?m)) (<= terminal (true (did ?m)))
            (<= (ready ?n) (true (did ?m)) (number ?n)) (<= (fits ?a ?b ?c) (ready ?a) (ready ?b) (ready ?c))
            (<= (goal r 100) (number ?a) (number ?b) (number ?c) (not (fits ?a ?b ?c)))";
        Sheet::parse("score.kif", &(numbers + rules)).unwrap()
    }

    #[test]
    fn the_cost_of_the_goals_counts_against_the_interpreter() {
        let sheet = costly_score(48);
        assert!(interpreter::steps_a_state(&sheet, &Allowance::new()).is_none_or(|steps| steps > 10_000));
        assert_eq!(sheet.load(None).unwrap().engine(), Engine::Tape);
    }
}
