//! Meets the conditions of one rule in turn, asking the interpreter about each.

use super::bindings::{Bindings, TooLarge};
use crate::front::written::{Condition, Pattern, Sentence};
use crate::interpreter::Inspector;
use crate::rules::{Atom, Literal, Span, Term, Variable};
use crate::{Error, ErrorKind};

/// The steps that one answer may take. Copying a variable or a condition is one.
const STEPS: u64 = 1 << 25;
/// The steps after which the search for a failing rule's furthest attempt settles for what it has.
const STEPS_FOR_A_FAILURE: u64 = 1 << 19;
/// The interpreter's steps that count as one, since they are that much quicker.
const INTERPRETER_STEPS: u64 = 8;

/// An attempt at a conjunction, part of the way through.
#[derive(Clone)]
pub(super) struct Progress<'s> {
    pub bindings: Bindings,
    pub met: Vec<(&'s Literal, &'s Span)>,
    pending: Vec<&'s Condition>,
    /// How many conditions are behind it. An `or` counts as one.
    passed: usize,
}

/// An attempt, and the condition that stopped it.
pub(super) struct Failure<'s> {
    pub progress: Progress<'s>,
    pub condition: &'s Condition,
    /// If that is an `or`, the furthest attempt at each branch.
    pub branches: Vec<Failure<'s>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    OneProof,
    AllProofs,
    /// Conditions are then taken in the order written, as the author would take them.
    FurthestFailure,
}

#[derive(Default)]
pub(super) struct Outcome<'s> {
    /// Inside an `or`, these may still have tests that wait for a variable.
    pub proofs: Vec<Progress<'s>>,
    pub furthest: Option<Failure<'s>>,
    pub cut_short: bool,
}

pub(super) struct Search<'o> {
    pub inspector: &'o mut Inspector,
    spent: u64,
}

impl<'o> Search<'o> {
    pub(super) fn new(inspector: &'o mut Inspector) -> Self {
        Self { inspector, spent: 0 }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.spent += steps as u64;
        if self.spent > STEPS {
            let message = format_args!("explaining this takes more than the limit of {STEPS} steps");
            return Err(Error::plain(ErrorKind::Limit, message));
        }
        Ok(())
    }

    pub(super) fn answers(&mut self, step: usize, atom: &Atom) -> Result<Vec<Vec<(Variable, Term)>>, Error> {
        self.spend(1)?;
        let before = self.inspector.work();
        let answers = self.inspector.answers(step, atom);
        self.spent += (self.inspector.work() - before) / INTERPRETER_STEPS;
        answers
    }

    /// The start of an attempt to get `claim` from `sentence`, if its head fits.
    pub(super) fn start<'s>(&mut self, sentence: &'s Sentence, claim: &Pattern) -> Result<Option<Progress<'s>>, Error> {
        self.spend(1 + sentence.head.variables.len())?;
        let bindings = Bindings::unify(&sentence.head, claim).map_err(|TooLarge| {
            Error::plain(ErrorKind::Limit, "fitting this to the head of a rule gives a term too large to explain")
        })?;
        let pending = || sentence.body.iter().collect();
        Ok(bindings.map(|bindings| Progress { bindings, met: Vec::new(), pending: pending(), passed: 0 }))
    }

    pub(super) fn run<'s>(&mut self, step: usize, start: Progress<'s>, aim: Aim) -> Result<Outcome<'s>, Error> {
        let (mut outcome, mut stack) = (Outcome::default(), vec![start]);
        let patience = self.spent + STEPS_FOR_A_FAILURE;
        while let Some(mut progress) = stack.pop() {
            if aim == Aim::FurthestFailure && outcome.furthest.is_some() && self.spent > patience {
                outcome.cut_short = true;
                break;
            }
            let Some(condition) = progress.take_next(aim) else {
                outcome.proofs.push(progress);
                if aim == Aim::OneProof {
                    break;
                }
                continue;
            };
            let (ways, branches) = self.meet(step, &progress, condition)?;
            if ways.is_empty() && outcome.furthest.as_ref().is_none_or(|best| best.progress.passed < progress.passed) {
                let is_last = progress.pending.is_empty();
                outcome.furthest = Some(Failure { progress, condition, branches });
                if is_last && aim == Aim::FurthestFailure {
                    break;
                }
            }
            stack.extend(ways.into_iter().rev());
        }
        Ok(outcome)
    }

    /// Each way to meet one more condition, and the failures of its branches if it has any.
    fn meet<'s>(
        &mut self,
        step: usize,
        progress: &Progress<'s>,
        condition: &'s Condition,
    ) -> Result<(Vec<Progress<'s>>, Vec<Failure<'s>>), Error> {
        let bindings = &progress.bindings;
        let size = 8 + bindings.len() + progress.met.len() + progress.pending.len();
        let (mut ways, mut failures) = (Vec::new(), Vec::new());
        match condition {
            Condition::Literal(literal, span) => {
                let test = |passes: bool| if passes { vec![Vec::new()] } else { Vec::new() };
                let answers = match literal {
                    Literal::Holds(atom) => self.answers(step, &bindings.instance(atom))?,
                    Literal::Not(atom) => test(self.answers(step, &bindings.instance(atom))?.is_empty()),
                    Literal::Distinct(left, right) => test(bindings.apply(left) != bindings.apply(right)),
                    Literal::Same(left, right) => test(bindings.apply(left) == bindings.apply(right)),
                };
                self.spend(size * answers.len())?;
                for answer in answers {
                    let mut way = Progress { passed: progress.passed + 1, ..progress.clone() };
                    answer.into_iter().for_each(|(variable, value)| way.bindings.bind(variable, value));
                    way.met.push((literal, span));
                    ways.push(way);
                }
            }
            Condition::Any(branches, _) => {
                for branch in branches {
                    let pending = branch.iter().collect();
                    let start = Progress { bindings: bindings.clone(), met: Vec::new(), pending, passed: 0 };
                    let outcome = self.run(step, start, Aim::AllProofs)?;
                    self.spend(size * (1 + outcome.proofs.len()))?;
                    failures.extend(outcome.furthest);
                    ways.extend(outcome.proofs.into_iter().map(|way| Progress {
                        bindings: way.bindings,
                        met: [&progress.met[..], &way.met].concat(),
                        pending: [&way.pending[..], &progress.pending].concat(),
                        passed: progress.passed + 1,
                    }));
                    // The other branches could add nothing but copies of this way.
                    if !ways.is_empty() && progress.is_ground(condition, &|_| true) && condition.literals().all(is_test)
                    {
                        break;
                    }
                }
            }
        }
        Ok((ways, failures))
    }
}

fn is_test(literal: &Literal) -> bool {
    literal.positive().is_none()
}

impl<'s> Progress<'s> {
    /// Removes the condition to try next. A test waits until its variables have values.
    fn take_next(&mut self, aim: Aim) -> Option<&'s Condition> {
        let first = |test: &dyn Fn(&Condition) -> bool| self.pending.iter().position(|condition| test(condition));
        let place = first(&|condition| aim != Aim::FurthestFailure && self.is_ground(condition, &|_| true))
            .or_else(|| first(&|condition| self.is_ground(condition, &is_test)))
            .or_else(|| first(&|condition| matches!(condition, Condition::Any(..))))?;
        Some(self.pending.remove(place))
    }

    /// Whether the variables have values in those literals of `condition` that pass `filter`.
    fn is_ground(&self, condition: &Condition, filter: &dyn Fn(&Literal) -> bool) -> bool {
        match condition {
            Condition::Literal(it, _) => !filter(it) || it.terms().all(|term| self.bindings.is_ground(term)),
            Condition::Any(branches, _) => branches.iter().flatten().all(|inner| self.is_ground(inner, filter)),
        }
    }
}
