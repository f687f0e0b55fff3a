//! The questions of play, put to the solver.

use std::sync::Arc;

use ggp_core::{Machine, Move, Percept, Role, Scores};

use super::numbers::Numbers;
use super::shape::{Shape, ShapeId, Source};
use super::solver::{Solver, Work};
use super::tables::RowId;
use super::terms::TermId;
use super::tuner::Tuner;
use super::{Shared, state};
use crate::rules::{GoalValue, RelationId, RuleId};

struct RoleAnswers {
    role: TermId,
    moves: Numbers,
    percepts: Numbers,
    legal: Vec<Move>,
    /// Whether `legal` is for the current state.
    knows_legal: bool,
}

pub(super) struct Prover {
    shared: Arc<Shared>,
    solver: Solver,
    /// Dismissed when a question passes a limit, in case one of its orders is to blame.
    tuner: Option<Tuner>,
    by_role: Vec<RoleAnswers>,
    words: Vec<u64>,
    terminal: ShapeId,
    legal: ShapeId,
    goal: ShapeId,
    next: ShapeId,
    sees: ShapeId,
    answers: Vec<TermId>,
    /// Room for sorting moves.
    by_fingerprint: Vec<(u64, TermId)>,
    percepts: Vec<Percept>,
    /// The joint move that the solver has for the current state, or nothing.
    joint: Vec<Move>,
    /// After passing a limit nothing is answered until the next load, or each question would pay it again.
    failure: Option<String>,
}

impl Prover {
    pub(super) fn new(shared: &Arc<Shared>, roles: &[TermId], initial: &[u64]) -> Self {
        let mut solver = Solver::new(shared);
        let known = |(role, &term)| RoleAnswers {
            role: term,
            moves: Numbers::new(role),
            percepts: Numbers::new(role),
            legal: Vec::new(),
            knows_legal: false,
        };
        let mut prover = Self {
            shared: Arc::clone(shared),
            by_role: Role::all(roles.len()).zip(roles).map(known).collect(),
            words: initial.to_vec(),
            terminal: solver.question(RelationId::TERMINAL, 0, 0),
            legal: solver.question(RelationId::LEGAL, 1, 1),
            goal: solver.question(RelationId::GOAL, 1, 1),
            next: solver.question(RelationId::NEXT, 0, 1),
            sees: solver.question(RelationId::SEES, 1, 1),
            solver,
            tuner: Some(Tuner::new(shared.limits)),
            answers: Vec::new(),
            by_fingerprint: Vec::new(),
            percepts: Vec::new(),
            joint: Vec::new(),
            failure: None,
        };
        prover.enter_state();
        prover
    }

    pub(super) fn work(&self) -> Work {
        self.solver.work
    }

    fn enter_state(&mut self) {
        if let Some(tuner) = &mut self.tuner {
            tuner.between_states(&mut self.solver);
        }
        self.solver.database.set_state(state::decode(&self.words));
        self.by_role.iter_mut().for_each(|known| known.knows_legal = false);
        self.joint.clear();
    }

    /// Tables that read the moves last while the joint move stays the same.
    fn enter_moves(&mut self, joint: &[Move]) {
        if self.joint != joint || joint.is_empty() {
            joint.clone_into(&mut self.joint);
            let registry = &self.shared.moves;
            let played = |(known, action): (&mut RoleAnswers, &Move)| {
                Some([known.role, known.moves.term(action.index(), registry)?])
            };
            self.solver.database.set_moves(self.by_role.iter_mut().zip(joint).filter_map(played));
        }
    }

    /// The first answer to a call. It has none if it passes a limit.
    fn solve(&mut self, shape: ShapeId, key: &[TermId]) -> Option<RowId> {
        while self.failure.is_none() {
            match self.solver.solve(shape, key, self.shared.limits) {
                Ok(first) => {
                    self.tuner.iter_mut().for_each(|tuner| tuner.note(shape, key));
                    return first;
                }
                Err(_) if self.tuner.take().is_some_and(|tuner| tuner.has_changed_plans()) => {
                    self.solver.forget_plans()
                }
                Err(overrun) => {
                    self.failure = Some(self.shared.refusal(overrun).reason());
                }
            }
        }
        None
    }

    /// Puts the answers to a call in `answers`.
    fn ask(&mut self, shape: ShapeId, key: &[TermId]) {
        let first = self.solve(shape, key);
        self.answers.clear();
        self.answers.extend(self.solver.answers(shape, first));
    }

    /// The scores that `shape` gives `role`. The values as written stay in `answers`.
    fn ask_scores(&mut self, shape: ShapeId, role: Role) -> Scores {
        let Some(&RoleAnswers { role, .. }) = self.by_role.get(role.index()) else { return Scores::default() };
        self.ask(shape, &[role]);
        let (terms, symbols) = (&self.solver.database.terms, &self.shared.rules().symbols);
        let worth = |&value| terms.constant(value).map_or(GoalValue::NoNumber, |name| GoalValue::of(&symbols[name]));
        self.answers.iter().map(worth).collect()
    }

    /// The scores that one fact or rule for `goal` gives `role`.
    pub(super) fn scores_from(&mut self, rule: RuleId, role: Role) -> Scores {
        let shape = self.solver.database.intern(Shape::flat(Source::Rule(rule), 1, 1));
        self.ask_scores(shape, role)
    }

    /// The values that are no valid scores, among those that one fact or rule for `goal` gives `role`.
    pub(super) fn invalid_values_from(&mut self, rule: RuleId, role: Role) -> Vec<ggp_core::Term> {
        self.scores_from(rule, role);
        let values = self.answers.iter().filter_map(|&value| self.shared.terms.spelled(value, self.shared.rules()));
        values.filter(|value| !GoalValue::of(value).is_valid()).collect()
    }
}

impl Machine for Prover {
    fn role_count(&self) -> usize {
        self.by_role.len()
    }

    fn load(&mut self, state: &[u64]) {
        if self.words != state || self.failure.is_some() {
            state.clone_into(&mut self.words);
            self.enter_state();
        }
        self.failure = None;
    }

    fn state(&self) -> &[u64] {
        &self.words
    }

    fn is_terminal(&mut self) -> bool {
        self.solve(self.terminal, &[]).is_some()
    }

    fn legal(&mut self, role: Role) -> &[Move] {
        let Some(known) = self.by_role.get(role.index()) else { return &[] };
        if !known.knows_legal {
            self.ask(self.legal, &[known.role]);
            // The order found depends on the plans and on the numbers of terms, and so on the past.
            let terms = &self.solver.database.terms;
            self.by_fingerprint.clear();
            self.by_fingerprint.extend(self.answers.iter().map(|&term| (terms.fingerprint(term), term)));
            self.by_fingerprint.sort_unstable_by_key(|&(fingerprint, _)| fingerprint);
            let RoleAnswers { moves, legal, knows_legal, .. } = &mut self.by_role[role.index()];
            legal.clear();
            legal
                .extend(self.by_fingerprint.iter().map(|&(_, term)| Move::new(moves.number(term, &self.shared.moves))));
            *knows_legal = true;
        }
        &self.by_role[role.index()].legal
    }

    fn percepts(&mut self, role: Role, joint: &[Move]) -> &[Percept] {
        let Some(&RoleAnswers { role: name, .. }) = self.by_role.get(role.index()) else { return &[] };
        self.enter_moves(joint);
        self.ask(self.sees, &[name]);
        let (numbers, registry) = (&mut self.by_role[role.index()].percepts, &self.shared.percepts);
        self.percepts.clear();
        self.percepts.extend(self.answers.iter().map(|&term| Percept::new(numbers.number(term, registry))));
        self.percepts.sort_unstable();
        &self.percepts
    }

    fn advance(&mut self, joint: &[Move]) {
        self.enter_moves(joint);
        self.ask(self.next, &[]);
        state::encode(&mut self.answers, &mut self.words);
        self.enter_state();
    }

    fn scores(&mut self, role: Role) -> Scores {
        self.ask_scores(self.goal, role)
    }

    fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}
