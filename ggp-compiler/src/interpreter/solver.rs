//! Answers questions about one state at a time, compiling procedures as proofs come to need them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shared;
use super::database::Database;
use super::limits::{Limit, Limits, Overrun};
use super::plan;
use super::program::{Clause, Procedure};
use super::proof::{Proof, Stop};
use super::shape::{Shape, ShapeId};
use super::tables::RowId;
use super::terms::TermId;
use crate::rules::RelationId;

/// The words of static tables at which they are first reviewed.
const FIRST_REVIEW: usize = 4096;

/// The steps that evaluating a static relation in full may take, for each word that its calls have filled.
const STEPS_PER_WORD: u64 = 8;

/// It may take one step for this much other work, since its steps store rows, and one that fails would stall play.
const WORK_PER_STEP: u64 = 4;

/// The work of a solver so far, in units of about one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub total: u64,
    /// Grows whenever some of it need not be done again: compiling, and filling static tables.
    pub lasting: u64,
}

pub(super) struct Solver {
    shared: Arc<Shared>,
    pub database: Database,
    /// By shape, once it has been called.
    procedures: Vec<Option<Procedure>>,
    proof: Proof,
    /// The size of the static tables.
    static_words: usize,
    /// The size at which they are next reviewed.
    review_at: usize,
    /// The size of the static relations that are stored in full.
    stored_words: usize,
    /// The most steps that each static relation has been given to evaluate in full.
    budgets_tried: FxHashMap<RelationId, u64>,
    /// The part of the work that went into those.
    review_work: u64,
    pub work: Work,
}

impl Solver {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self {
            shared: Arc::clone(shared),
            database: Database::new(shared),
            procedures: Vec::new(),
            proof: Proof::default(),
            static_words: 0,
            review_at: FIRST_REVIEW.min(shared.limits.words / 4),
            stored_words: 0,
            budgets_tried: FxHashMap::default(),
            review_work: 0,
            work: Work::default(),
        }
    }

    /// The shape that asks for the last `wanted` arguments of `relation`, given the others.
    pub(super) fn question(&mut self, relation: RelationId, given: usize, wanted: usize) -> ShapeId {
        self.database.intern(Shape::flat(self.database.source(relation), given, wanted))
    }

    /// Evaluates a call, and gives its first answer.
    pub(super) fn solve(&mut self, shape: ShapeId, key: &[TermId], limits: Limits) -> Result<Option<RowId>, Overrun> {
        if self.static_words > self.review_at {
            self.review_statics();
        }
        self.attempt(shape, key, limits)
    }

    /// Evaluates in full each static relation for which that costs little more than its calls have.
    /// An index then replaces tables that could grow for ever, most of them empty.
    #[cold]
    fn review_statics(&mut self) {
        let usual = self.shared.limits;
        let room = usual.words / 4;
        let other_work = self.work.total.saturating_sub(self.review_work);
        let affordable = (other_work / WORK_PER_STEP).max(STEPS_PER_WORD * FIRST_REVIEW as u64).min(usual.steps / 16);
        for (relation, words) in self.database.derived_statics() {
            let steps = (STEPS_PER_WORD * words as u64).min(affordable);
            let tried = self.budgets_tried.entry(relation).or_default();
            if steps <= 2 * *tried {
                continue;
            }
            *tried = steps;
            let arity = self.shared.rules().relations[relation].arity;
            let everything = self.question(relation, 0, arity);
            let limits = Limits { steps, words: room.saturating_sub(self.stored_words) };
            if let Ok(first) = self.attempt(everything, &[], limits) {
                let extension: Vec<TermId> = self.answers(everything, first).collect();
                self.stored_words += extension.len();
                self.database.store(relation, extension);
            }
        }
        self.review_work = self.work.total - other_work;
        if self.static_words > room {
            self.static_words = 0;
            self.database.release();
        }
        self.review_at = (2 * self.static_words).max(FIRST_REVIEW).min(room);
    }

    fn attempt(&mut self, shape: ShapeId, key: &[TermId], limits: Limits) -> Result<Option<RowId>, Overrun> {
        let result = self.evaluate(shape, key, limits);
        self.account();
        if let Err(overrun) = result {
            self.proof.abandon(&mut self.database);
            if overrun.limit == Limit::Memory {
                self.database.release();
            }
        }
        result
    }

    /// Adds what has been done to the totals, which leaves a full budget for the next question.
    fn account(&mut self) {
        let Proof { steps, words, static_words, .. } = &mut self.proof;
        self.work.total += std::mem::take(steps) + std::mem::take(words) as u64 / 2;
        self.work.total += 3 * std::mem::take(&mut self.database.filed);
        self.work.lasting += *static_words as u64;
        self.static_words += std::mem::take(static_words);
    }

    /// The terms of each answer in turn, from the row that [`Solver::solve`] has just given.
    pub(super) fn answers(&self, shape: ShapeId, first: Option<RowId>) -> impl Iterator<Item = TermId> {
        let tables = &self.database.memos[shape].tables;
        std::iter::successors(first, |&row| tables.after(row)).flat_map(|row| tables.answer(row)).copied()
    }

    fn evaluate(&mut self, shape: ShapeId, key: &[TermId], limits: Limits) -> Result<Option<RowId>, Overrun> {
        loop {
            let memo = self.database.current(shape).map_err(|limit| Overrun { limit, rule: None })?;
            match memo.tables.find(key) {
                Some(table) => return Ok(memo.tables.table(table).first),
                None if memo.is_stored() => return Ok(None),
                None => {}
            }

            self.prepare(shape)?;
            self.proof.start(shape, key, &self.procedures, &mut self.database);
            while let Err(stop) = self.proof.run(&self.procedures, &mut self.database, limits, &self.shared.stop) {
                match stop {
                    Stop::Compile(shape) => self.prepare(shape)?,
                    Stop::Limit(limit) => return Err(Overrun { limit, rule: self.proof.rule(&self.procedures) }),
                }
            }
        }
    }

    fn prepare(&mut self, shape: ShapeId) -> Result<(), Overrun> {
        if self.procedures.len() <= shape.index() {
            self.procedures.resize_with(shape.index() + 1, || None);
        }
        if self.procedures[shape].is_none() {
            self.work.lasting += 1;
            let procedure = plan::compile(shape, &self.shared, &mut self.database, &mut self.proof.steps)?;
            self.procedures[shape] = Some(procedure);
        }
        Ok(())
    }

    /// Every clause compiled so far.
    pub(super) fn clauses(&self) -> impl Iterator<Item = (ClauseId, &Clause)> {
        self.procedures.iter().enumerate().flat_map(|(shape, procedure)| {
            let clauses = procedure.iter().flat_map(|procedure| &procedure.clauses).enumerate();
            clauses.map(move |(index, clause)| (ClauseId { shape: ShapeId::new(shape), index }, clause))
        })
    }

    pub(super) fn clause(&self, id: ClauseId) -> &Clause {
        &self.procedures[id.shape].as_ref().expect("the clause exists").clauses[id.index]
    }

    /// Compiles a clause again, with the literals at the places in `start` first. It is not yet in use.
    pub(super) fn reorder(&mut self, id: ClauseId, start: &[usize]) -> Option<Clause> {
        let rule = self.clause(id).rule;
        let clause = plan::join(rule, id.shape, start, &self.shared, &mut self.database, &mut self.proof.steps);
        self.account();
        clause.ok()?
    }

    /// Puts `clause` to use, and gives back the one that it replaces.
    pub(super) fn replace(&mut self, id: ClauseId, clause: Clause) -> Clause {
        let procedure = self.procedures[id.shape].as_mut().expect("the clause exists");
        procedure.registers = procedure.registers.max(clause.registers);
        std::mem::replace(&mut procedure.clauses[id.index], clause)
    }

    /// Drops every procedure, so that each is planned anew.
    pub(super) fn forget_plans(&mut self) {
        self.procedures.clear();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ClauseId {
    shape: ShapeId,
    index: usize,
}
