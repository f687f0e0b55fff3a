//! The `interpreter` engine: the rules themselves, proved on demand, with no grounding.
//!
//! # Method
//!
//! A question such as "the legal moves of this role" is a *call*: an atom some of whose leaves are
//! given. Calls of one [`shape`] share a *procedure*, which is compiled when it is first needed:
//!
//! 1. [`unify`] keeps the rules whose heads fit the shape, and tells each what is given.
//! 2. [`plan`] orders each body by estimated cost and turns it into the steps of a nested-loop join
//!    ([`program`]). A step that fails jumps back to the last loop that could change the outcome.
//! 3. [`proof`] runs the steps, and keeps each call's answers in a table ([`tables`]). No call is
//!    evaluated twice. A call that meets itself waits, and is resumed once for each answer, until
//!    a whole group of such calls can find nothing new. That is the least fixed point, however the
//!    recursion is written (SLG resolution: Chen and Warren, 1996). Negation needs no order of its
//!    own: the sheet is stratified by rule, and a call runs only rules that unify with it.
//! 4. [`tuner`] tries other orders for the busiest joins on states met in play, and keeps those that
//!    take less work. So a machine gets faster over its first few thousand states.
//!
//! The sheet's facts, the state and the moves are tables too, filled for every key in one pass, so
//! each shape is an index ([`database`]). A table lasts as long as what it reads: for good, for one
//! state, or for one joint move. A static relation that is asked much is evaluated in full, if that
//! is cheap, and indexed like facts ([`solver`]).
//!
//! Terms are numbers ([`terms`]) that the machines of a game share, and a state is its facts' numbers
//! in ascending order. Proofs keep their stacks on the heap, so no depth of recursion overflows a thread's.
//!
//! # Limits
//!
//! See [`limits`]. They count work and memory, never time. Tables make a proof no larger than the set
//! of different calls in it, but that set can itself be exponential in the arity of a relation.

mod catalog;
mod database;
mod inspector;
mod limits;
mod machine;
mod numbers;
mod pages;
mod plan;
mod program;
mod proof;
mod setup;
mod shape;
mod solver;
mod state;
mod tables;
mod terms;
#[cfg(test)]
mod tests;
mod tuner;
mod unify;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ggp_core::{
    Engine, Game, GroundGame, InvalidScore, Machine, Move, Percept, PositionError, Rng, Role, Scores, SheetSlot, Stop,
    Term, TermBudget,
};

use self::catalog::Catalog;
pub(crate) use self::inspector::Inspector;
use self::limits::{Limits, Overrun};
use self::machine::Prover;
use self::solver::Solver;
use self::terms::TermId;
use crate::rewrite::with_fixtures_static;
use crate::rules::{GoalValue, RelationId, RuleId, Rules};
use crate::{Allowance, Error, ErrorKind, Location, Sheet};

/// The memory for compiling a game that is being interpreted, when an agent asks for its ground program.
const GROUNDING_BYTES: usize = 128 << 20;

/// The most states, and steps of proof, from which the cost of a state is judged.
const SAMPLED_STATES: usize = 1_000;
const SAMPLED_STEPS: u64 = 4_000_000;

/// Makes a game of `sheet`. This evaluates `init` and nothing else.
pub(crate) fn load(sheet: &Sheet, allowance: &Allowance) -> Result<Arc<dyn Game>, Error> {
    let usual = Limits::default();
    let words = allowance.memory.map_or(usual.words, |bytes| usual.words.min(bytes / 4));
    Ok(Arc::new(Interpreter::with_stop(sheet, Limits { words, ..usual }, allowance.stop.clone())?))
}

/// About the steps of proof that a state of random play takes, or `None` if they are too many to sample.
pub(crate) fn steps_a_state(sheet: &Sheet, allowance: &Allowance) -> Option<u64> {
    let limits = Limits { steps: SAMPLED_STEPS, words: SAMPLED_STEPS as usize };
    let game = Interpreter::with_stop(sheet, limits, allowance.stop.clone()).ok()?;
    let (mut prover, mut rng) = (Prover::new(&game.shared, &game.roles, &game.initial), Rng::new(0));
    let mut costs = Vec::new();
    while costs.len() < SAMPLED_STATES && prover.work().total < SAMPLED_STEPS {
        let (before, is_over) = (prover.work().total, prover.is_terminal());
        let choose = |role| rng.choose(prover.legal(role)).copied();
        match Role::all(game.roles.len()).map(choose).collect::<Option<Vec<_>>>().filter(|_| !is_over) {
            Some(joint) => prover.advance(&joint),
            None => {
                // The goals can be most of a game's work.
                Role::all(game.roles.len()).for_each(|role| _ = prover.scores(role));
                prover.failure().is_none().then(|| prover.load(&game.initial))?;
            }
        }
        costs.push(prover.work().total - before);
    }
    // The first states fill tables that last.
    let later = costs.get(costs.len() / 2..).filter(|_| costs.len() > 1 && prover.failure().is_none())?;
    Some(later.iter().sum::<u64>() / later.len() as u64)
}

/// What each fact or rule for `goal` gives `role` after the joint moves of `line`, if those can be played.
pub(crate) fn scores_by_rule(sheet: &Sheet, line: &[Vec<String>], role: Role) -> Option<Vec<(RuleId, Scores)>> {
    let game = Interpreter::new(sheet, Limits::default()).ok()?;
    let mut prover = Prover::new(&game.shared, &game.roles, &game.initial);
    for names in line {
        let find = |(role, name)| {
            prover.legal(role).iter().copied().find(|&action| game.move_name(role, action).as_ref() == Some(name))
        };
        let joint: Vec<Move> = Role::all(names.len()).zip(names).map(find).collect::<Option<_>>()?;
        prover.advance(&joint);
    }
    Some(sheet.rules().goal_rules().map(|rule| (rule, prover.scores_from(rule, role))).collect())
}

/// What the machines of one game share.
struct Shared {
    sheet: Sheet,
    /// What it runs in place of the sheet's own rules, if anything.
    rewritten: Option<Arc<Rules>>,
    limits: Limits,
    /// Fails the questions of all machines, for good.
    stop: Stop,
    catalog: Catalog,
    terms: terms::Registry,
    moves: numbers::Registry,
    percepts: numbers::Registry,
    last_failure: Mutex<Option<Error>>,
}

impl Shared {
    fn rules(&self) -> &Rules {
        self.rewritten.as_deref().unwrap_or(self.sheet.rules())
    }

    fn refusal(&self, overrun: Overrun) -> Error {
        let error = self.sheet.error(ErrorKind::Limit, overrun.describe(self.rules(), self.limits));
        self.last_failure.lock().unwrap_or_else(PoisonError::into_inner).insert(error).clone()
    }
}

#[derive(Clone)]
struct Interpreter {
    shared: Arc<Shared>,
    roles: Vec<TermId>,
    role_terms: Vec<Term>,
    role_names: Vec<String>,
    sheet_slot: SheetSlot,
    initial: Vec<u64>,
    has_percepts: bool,
}

impl Interpreter {
    fn new(sheet: &Sheet, limits: Limits) -> Result<Self, Error> {
        Self::with_stop(sheet, limits, Stop::new())
    }

    fn with_stop(sheet: &Sheet, limits: Limits, stop: Stop) -> Result<Self, Error> {
        let rewritten = with_fixtures_static(sheet.rules()).map(Arc::new);
        let rules = rewritten.as_deref().unwrap_or(sheet.rules());
        let shared = Arc::new(Shared {
            sheet: sheet.clone(),
            rewritten: rewritten.clone(),
            limits,
            stop,
            catalog: Catalog::new(rules),
            terms: terms::Registry::new(rules.symbols.len()),
            moves: numbers::Registry::new(rules.roles.len()),
            percepts: numbers::Registry::new(rules.roles.len()),
            last_failure: Mutex::default(),
        });

        let mut solver = Solver::new(&shared);
        let roles = rules.roles.iter().map(|role| solver.database.terms.intern(role)).collect::<Result<Vec<_>, _>>();
        let roles = roles.map_err(|limit| shared.refusal(Overrun { limit, rule: None }))?;
        let (role_terms, role_names, sheet_slot) = (rules.role_terms(), sheet.roles(), sheet.slot());

        let init = solver.question(RelationId::INIT, 0, 1);
        let first = solver.solve(init, &[], limits).map_err(|overrun| shared.refusal(overrun))?;
        let mut initial = Vec::new();
        state::encode(&mut solver.answers(init, first).collect::<Vec<_>>(), &mut initial);
        Ok(Self { shared, roles, role_terms, role_names, sheet_slot, initial, has_percepts: rules.has_percepts() })
    }
}

impl Game for Interpreter {
    fn rules(&self) -> &str {
        self.shared.sheet.text()
    }

    fn sheet_slot(&self) -> &SheetSlot {
        &self.sheet_slot
    }

    fn engine(&self) -> Engine {
        Engine::Interpreter
    }

    fn roles(&self) -> &[String] {
        &self.role_names
    }

    fn role_terms(&self) -> &[Term] {
        &self.role_terms
    }

    fn initial(&self) -> &[u64] {
        &self.initial
    }

    fn fact_terms(&self, state: &[u64]) -> Vec<Term> {
        state::decode(state).filter_map(|fact| self.shared.terms.spelled(fact, self.shared.rules())).collect()
    }

    fn state_with_facts(&self, facts: &[Term]) -> Result<Vec<u64>, PositionError> {
        setup::state_with_facts(self, facts)
    }

    fn fact_bits(&self) -> Vec<(usize, Term)> {
        Vec::new()
    }

    fn move_count(&self, _: Role) -> Option<usize> {
        None
    }

    fn move_term(&self, role: Role, action: Move) -> Option<Term> {
        self.shared.terms.spelled(self.shared.moves.term(role, action.index())?, self.shared.rules())
    }

    fn move_with_term(&self, role: Role, term: &Term) -> Option<Move> {
        self.shared.moves.number(role, self.shared.terms.number(term, self.shared.rules())?).map(Move::new)
    }

    fn has_percepts(&self) -> bool {
        self.has_percepts
    }

    fn percept_count(&self, _: Role) -> Option<usize> {
        (!self.has_percepts).then_some(0)
    }

    fn percept_term(&self, role: Role, percept: Percept) -> Option<Term> {
        self.shared.terms.spelled(self.shared.percepts.term(role, percept.index())?, self.shared.rules())
    }

    fn percept_with_term(&self, role: Role, term: &Term) -> Option<Percept> {
        let term = self.has_percepts.then(|| self.shared.terms.number(term, self.shared.rules()))??;
        self.shared.percepts.number(role, term).map(Percept::new)
    }

    fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        let (mut prover, mut found) = (Prover::new(&self.shared, &self.roles, state), Vec::new());
        for (role, name) in Role::all(self.roles.len()).zip(&self.role_names) {
            for rule in self.shared.rules().goal_rules() {
                for value in prover.invalid_values_from(rule, role) {
                    let Location { file, line, column } = self.shared.sheet.location(rule);
                    let nearest = GoalValue::of(&value).score();
                    found.push(InvalidScore { role, role_name: name.clone(), value, nearest, file, line, column });
                }
            }
        }
        found.sort_unstable();
        found.dedup_by(|later, first| (later.role, &later.value) == (first.role, &first.value));
        found
    }

    fn fork(&self, budget: &Arc<TermBudget>) -> Option<Arc<dyn Game>> {
        let Shared { sheet, rewritten, limits, stop, terms, moves, percepts, .. } = &*self.shared;
        // The numbers come first, so that each has its term even if another thread is adding both.
        let (moves, percepts) = (moves.fork(), percepts.fork());
        let (terms, catalog) = (terms.fork(Arc::clone(budget)), Catalog::new(self.shared.rules()));
        let shared = Shared {
            sheet: sheet.clone(),
            rewritten: rewritten.clone(),
            limits: *limits,
            stop: stop.clone(),
            catalog,
            terms,
            moves,
            percepts,
            last_failure: Mutex::default(),
        };
        Some(Arc::new(Self { shared: Arc::new(shared), ..self.clone() }))
    }

    fn last_failure(&self) -> Option<Arc<dyn std::error::Error + Send + Sync>> {
        Some(Arc::new(self.shared.last_failure.lock().ok()?.clone()?))
    }

    fn machine(&self) -> Box<dyn Machine> {
        Box::new(Prover::new(&self.shared, &self.roles, &self.initial))
    }

    fn grounded(&self, time: Option<Duration>) -> Option<GroundGame> {
        let mut allowance = Allowance::new().with_memory(GROUNDING_BYTES).with_stop(self.shared.stop.clone());
        // The stages after grounding cannot be interrupted, so they are left most of the time.
        allowance.deadline = time.and_then(|time| Instant::now().checked_add(time / 4));
        GroundGame::tape(self.shared.sheet.compile_within(&allowance, &mut |_| {}).ok()?.program)
    }
}
