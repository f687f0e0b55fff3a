//! A game under another sheet's names.

use std::sync::Arc;
use std::time::Duration;

use ggp_runtime::internal::GroundGame;
use ggp_runtime::{Engine, Game, InvalidScore, Lanes, Machine, Move, Percept, Role, Simd, normalize_term};
use rustc_hash::FxHashMap;

use super::mapping::Mapping;
use crate::renaming::words;
use crate::rules::{RuleId, Symbol};
use crate::{Location, Sheet};

/// States, moves and roles are numbers to a machine and to lanes, so those are the known game's own. Only text changes.
pub(super) struct Renamed {
    game: Arc<dyn Game>,
    sheet: Sheet,
    /// For each name that `game` prints, the symbol of `sheet`.
    symbols: FxHashMap<String, Symbol>,
    /// The way back.
    known_names: FxHashMap<String, String>,
    roles: Vec<String>,
    known: Sheet,
    /// Each rule for `goal` in `known`, and its partner in `sheet`.
    goal_rules: Vec<(RuleId, RuleId)>,
}

impl Renamed {
    pub(super) fn new(game: Arc<dyn Game>, known: &Sheet, arriving: &Sheet, mapping: &Mapping) -> Self {
        let symbols = mapping.symbols().map(|(from, to)| (known.rules().symbols[from].clone(), to)).collect();
        let pairs = mapping.symbols().map(|(from, to)| (&arriving.rules().symbols[to], &known.rules().symbols[from]));
        let known_names = pairs.map(|(new, old)| (new.clone(), old.clone())).collect();
        let roles = arriving.rules().roles.iter().map(|role| arriving.rules().show_term(role, &[])).collect();
        let goal_rules = known.rules().goal_rules().filter_map(|rule| Some((rule, mapping.rule(rule)?))).collect();
        Self { game, sheet: arriving.clone(), symbols, known_names, roles, known: known.clone(), goal_rules }
    }

    /// A term of the new sheet, in any spelling, in the names of `game`.
    fn undo(&self, text: &str) -> Option<String> {
        let term = normalize_term(text)?;
        let known =
            |word: &str| if word.is_empty() { Some("") } else { self.known_names.get(word).map(String::as_str) };
        words(&term).try_fold(String::new(), |undone, (word, end)| Some(undone + known(word)? + end))
    }

    /// A term that `game` printed, as the new sheet prints it. The two may differ on `noop` and `(noop)`.
    fn rename(&self, term: &str) -> String {
        let rules = self.sheet.rules();
        let mut renamed = String::with_capacity(term.len());
        for (word, mut end) in words(term) {
            let opens_list = renamed.ends_with('(');
            let is_function = opens_list && end != ")";
            if opens_list && !is_function {
                renamed.pop();
                end = "";
            }
            let spellings = if is_function { &rules.symbols } else { &rules.constants };
            renamed += self.symbols.get(word).map_or(word, |&symbol| &spellings[symbol]);
            renamed += end;
        }
        renamed
    }
}

impl Game for Renamed {
    fn rules(&self) -> &str {
        self.sheet.text()
    }

    fn engine(&self) -> Engine {
        self.game.engine()
    }

    fn roles(&self) -> &[String] {
        &self.roles
    }

    fn initial(&self) -> &[u64] {
        self.game.initial()
    }

    fn facts(&self, state: &[u64]) -> Vec<String> {
        self.game.facts(state).iter().map(|fact| self.rename(fact)).collect()
    }

    fn fact_bits(&self) -> Vec<(usize, String)> {
        self.game.fact_bits().into_iter().map(|(bit, fact)| (bit, self.rename(&fact))).collect()
    }

    fn move_count(&self, role: Role) -> Option<usize> {
        self.game.move_count(role)
    }

    fn move_name(&self, role: Role, action: Move) -> Option<String> {
        self.game.move_name(role, action).map(|name| self.rename(&name))
    }

    fn has_percepts(&self) -> bool {
        self.game.has_percepts()
    }

    fn percept_count(&self, role: Role) -> Option<usize> {
        self.game.percept_count(role)
    }

    fn percept_name(&self, role: Role, percept: Percept) -> Option<String> {
        self.game.percept_name(role, percept).map(|name| self.rename(&name))
    }

    fn find_move(&self, role: Role, text: &str) -> Option<Move> {
        self.game.find_move(role, &self.undo(text)?)
    }

    fn find_percept(&self, role: Role, text: &str) -> Option<Percept> {
        self.game.find_percept(role, &self.undo(text)?)
    }

    fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        let mut found = self.game.invalid_scores(state);
        for score in &mut found {
            score.role_name.clone_from(&self.roles[score.role.index()]);
            score.value = self.rename(&score.value);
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

    fn grounded(&self, time: Option<Duration>) -> Option<GroundGame> {
        self.game.grounded(time)
    }
}
