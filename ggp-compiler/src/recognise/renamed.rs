//! A game under another sheet's names.

use std::sync::Arc;
use std::time::Duration;

use ggp_core::{Engine, Game, GroundGame, InvalidScore, Lanes, Machine, Move, Percept, Role, SheetSlot, Simd, Term};
use ggp_core::{Hints, Limits, PositionError, Weights};
use rustc_hash::FxHashMap;

use super::mapping::Mapping;
use crate::rules::{RuleId, Symbol};
use crate::{Location, Sheet};

/// States, moves and roles are numbers to a machine and to lanes, so those are the known game's own. Only terms change.
pub(super) struct Renamed {
    game: Arc<dyn Game>,
    sheet: Sheet,
    /// For each name that `game` prints, the symbol of `sheet`.
    symbols: FxHashMap<String, Symbol>,
    /// The way back.
    known_names: FxHashMap<String, String>,
    role_terms: Vec<Term>,
    roles: Vec<String>,
    known: Sheet,
    /// Each rule for `goal` in `known`, and its partner in `sheet`.
    goal_rules: Vec<(RuleId, RuleId)>,
    sheet_slot: SheetSlot,
}

impl Renamed {
    pub(super) fn new(game: Arc<dyn Game>, known: &Sheet, arriving: &Sheet, mapping: &Mapping) -> Self {
        let symbols = symbols(known, mapping);
        let pairs = mapping.symbols().map(|(from, to)| (&arriving.rules().symbols[to], &known.rules().symbols[from]));
        let known_names = pairs.map(|(new, old)| (new.clone(), old.clone())).collect();
        let (role_terms, roles) = (arriving.rules().role_terms(), arriving.roles());
        let goal_rules = known.rules().goal_rules().filter_map(|rule| Some((rule, mapping.rule(rule)?))).collect();
        let (sheet, sheet_slot, known) = (arriving.clone(), arriving.slot(), known.clone());
        Self { game, sheet, symbols, known_names, role_terms, roles, sheet_slot, known, goal_rules }
    }

    /// A term of the new sheet, in the names of `game`.
    fn undo(&self, term: &Term) -> Option<Term> {
        let known = |part: &Term| Some((self.known_names.get(part.name())?, part.args().len()));
        Term::from_symbols(term.parts().map(known).collect::<Option<Vec<_>>>()?)
    }

    /// A term of `game`, as the new sheet spells it.
    fn rename(&self, term: &Term) -> Option<Term> {
        rename(&self.symbols, &self.sheet, term)
    }
}

/// For each name of `known`, the symbol that it has become.
pub(super) fn symbols(known: &Sheet, mapping: &Mapping) -> FxHashMap<String, Symbol> {
    mapping.symbols().map(|(from, to)| (known.rules().symbols[from].clone(), to)).collect()
}

/// A term of the known sheet, as `arriving` spells it.
pub(super) fn rename(symbols: &FxHashMap<String, Symbol>, arriving: &Sheet, term: &Term) -> Option<Term> {
    let symbol = |part: &Term| Some((*symbols.get(part.name())?, part.args().len()));
    Some(arriving.rules().term_of(term.parts().map(symbol).collect::<Option<Vec<_>>>()?.into_iter()))
}

impl Game for Renamed {
    fn rules(&self) -> &str {
        self.sheet.text()
    }

    fn sheet_slot(&self) -> &SheetSlot {
        &self.sheet_slot
    }

    fn engine(&self) -> Engine {
        self.game.engine()
    }

    fn roles(&self) -> &[String] {
        &self.roles
    }

    fn role_terms(&self) -> &[Term] {
        &self.role_terms
    }

    fn initial(&self) -> &[u64] {
        self.game.initial()
    }

    fn fact_terms(&self, state: &[u64]) -> Vec<Term> {
        self.game.fact_terms(state).iter().filter_map(|fact| self.rename(fact)).collect()
    }

    fn state_with_facts(&self, facts: &[Term]) -> Result<Vec<u64>, PositionError> {
        let known = facts.iter().map(|fact| self.undo(fact).ok_or_else(|| PositionError::UnknownFact(fact.clone())));
        let rename = |term: Term| self.rename(&term).unwrap_or(term);
        let all = |terms: Vec<Term>| terms.into_iter().map(rename).collect();
        self.game.state_with_facts(&known.collect::<Result<Vec<_>, _>>()?).map_err(|error| match error {
            PositionError::UnknownFact(fact) => PositionError::UnknownFact(rename(fact)),
            PositionError::Impossible { with, without } => {
                PositionError::Impossible { with: all(with), without: all(without) }
            }
            PositionError::AlreadyOver { ending } => {
                PositionError::AlreadyOver { ending: rename(Term::from(&ending)).to_string() }
            }
            other => other,
        })
    }

    fn fact_bits(&self) -> Vec<(usize, Term)> {
        self.game.fact_bits().into_iter().filter_map(|(bit, fact)| Some((bit, self.rename(&fact)?))).collect()
    }

    fn move_count(&self, role: Role) -> Option<usize> {
        self.game.move_count(role)
    }

    fn move_term(&self, role: Role, action: Move) -> Option<Term> {
        self.rename(&self.game.move_term(role, action)?)
    }

    fn has_percepts(&self) -> bool {
        self.game.has_percepts()
    }

    fn percept_count(&self, role: Role) -> Option<usize> {
        self.game.percept_count(role)
    }

    fn percept_term(&self, role: Role, percept: Percept) -> Option<Term> {
        self.rename(&self.game.percept_term(role, percept)?)
    }

    fn move_with_term(&self, role: Role, term: &Term) -> Option<Move> {
        self.game.move_with_term(role, &self.undo(term)?)
    }

    fn percept_with_term(&self, role: Role, term: &Term) -> Option<Percept> {
        self.game.percept_with_term(role, &self.undo(term)?)
    }

    fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        let mut found = self.game.invalid_scores(state);
        for score in &mut found {
            score.role_name.clone_from(&self.roles[score.role.index()]);
            score.value = self.rename(&score.value).unwrap_or_else(|| score.value.clone());
            if let Some(&(_, partner)) = self.goal_rules.iter().find(|(rule, _)| self.known.gave(*rule, score)) {
                Location { file: score.file, line: score.line, column: score.column } = self.sheet.location(partner);
            }
        }
        found.sort_unstable();
        found
    }

    fn machine(&self) -> Box<dyn Machine> {
        self.game.machine()
    }

    fn lanes(&self, simd: Simd) -> Option<Lanes> {
        self.game.lanes(simd)
    }

    fn hints(&self, limits: &Limits) -> Hints {
        self.game.hints(limits)
    }

    fn network(&self) -> Option<&Weights> {
        self.game.network()
    }

    fn grounded(&self, time: Option<Duration>) -> Option<GroundGame> {
        self.game.grounded(time)
    }
}
