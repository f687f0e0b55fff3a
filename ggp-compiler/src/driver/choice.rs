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
/// More work than this, or more steps of joining, take too long to wait for, where the interpreter can play at once.
const MOST_WORK: u64 = 60_000_000;
const MOST_JOIN_STEPS: usize = 20_000_000;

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
        let most_work = (steps * WORK_A_STEP).min(MOST_WORK) as usize;
        let refusal = |exceeded: Exceeded| match exceeded.limit {
            Limit::Work(most) if most == most_work || most == MOST_JOIN_STEPS => {
                let reason = format_args!("grounding takes more than {most} steps, which is not worth the wait");
                Error::plain(ErrorKind::Limit, reason)
            }
            _ => self.too_large(exceeded),
        };
        let worth_the_wait = Allowance { join_steps: Some(MOST_JOIN_STEPS), ..within(most_work) };
        let compilation = small.map_or_else(|| self.try_to_compile(&worth_the_wait, observe), Ok).map_err(refusal)?;
        let operations = compilation.stats().scalar_operations;
        if operations as u64 <= OPERATIONS_A_STEP * steps {
            return Ok(compilation);
        }
        let reason = format_args!("a step takes {operations} operations when compiled, and the interpreter is faster");
        Err(Error::plain(ErrorKind::Limit, reason))
    }
}
