//! Legal moves that are a costly function of a few small numbers, such as a sum over neighbouring cells, as tables.
//!
//! A *variable* is a group of exclusive facts, or a lone fact. Values that the rules for some moves cannot tell apart get one
//! code, and the codes of the variables, side by side, index the table.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::table::Table;
use super::{FactId, Lit, Logic, MoveId, Phased, Subject};
use crate::support::FxIndexMap;

const MOST_VARIABLES: usize = 6;
/// A role whose moves read more different sets of variables than this gets no tables.
const MOST_SUPPORTS: usize = 256;
const MOST_INDEX_BITS: usize = 14;
/// The rows of all tables, and the literals visited to fill them. Each phase has an equal share.
const MOST_ROWS: usize = 1 << 16;
const MOST_VISITS: usize = 20_000_000;
/// A table must stand for this many literals for each bit of its index.
const LEAST_LITERALS_A_BIT: usize = 4;

/// Which of up to 64 moves are legal, in each state.
pub(crate) struct TruthTable {
    /// For each bit of an index, the facts of which any sets it.
    pub tests: Vec<Vec<FactId>>,
    pub moves: Vec<MoveId>,
    /// By index, a bit for each move.
    pub rows: Vec<u64>,
    /// About how many literals it stands for.
    pub literals: usize,
}

/// Variables, in ascending order.
type Support = SmallVec<[usize; MOST_VARIABLES]>;

struct Tabulator<'a> {
    logic: &'a Logic,
    /// The facts of each variable. Its value is 0 if none holds, and else one more than the place of the one that does.
    variables: Vec<Vec<FactId>>,
    variable_of: Vec<usize>,
    /// What each definition depends on; `None` if that is too much.
    supports: Vec<Option<Support>>,
    /// For what depends on one variable, a bit for each value with which it holds.
    by_value: Table<u64>,
    /// Scratch: 64 rows at a time.
    states: Table<u64>,
    rows_left: usize,
    visits_left: usize,
}

impl Phased {
    /// For each role, tables for those of its moves that seem worth it. If it `is_eager`, all do that fit.
    pub(crate) fn truth_tables(&self, phase: usize, is_eager: bool) -> Vec<Vec<TruthTable>> {
        let logic = &self.phases[phase].logic;
        let (mut tabulator, least) = (Tabulator::new(self, logic), if is_eager { 0 } else { LEAST_LITERALS_A_BIT });
        let of_role = |role| {
            let clusters = tabulator.clusters(logic.sets.possible(role));
            let parts = clusters.iter().flat_map(|(support, all)| all.chunks(64).map(move |moves| (support, moves)));
            parts.filter_map(|(support, moves)| tabulator.table(support, moves, least)).collect()
        };
        logic.sets.roles().map(of_role).collect()
    }
}

impl<'a> Tabulator<'a> {
    fn new(game: &Phased, logic: &'a Logic) -> Self {
        let (mut groups, mut by_value) = (game.exclusive_groups(), Table::new(game, logic));
        groups.retain(|group| group.len() < 64);
        groups.sort_by_key(|group| Reverse(group.len()));
        let (mut variables, mut variable_of) = (Vec::new(), vec![0; game.initial.len()]);
        for mut group in groups.into_iter().chain((0..game.initial.len()).map(|fact| vec![FactId::new(fact)])) {
            group.retain(|&fact| by_value.facts[fact] == 0);
            for (&fact, value) in group.iter().zip(1..) {
                (variable_of[fact], by_value.facts[fact]) = (variables.len(), 1_u64 << value);
            }
            variables.push(group);
        }
        let (supports, states) = (vec![None; logic.defs.len()], Table::new(game, logic));
        let (rows_left, visits_left) = (MOST_ROWS / game.phases.len(), MOST_VISITS / game.phases.len());
        let mut this = Self { logic, variables, variable_of, supports, by_value, states, rows_left, visits_left };
        for def in logic.steps().filter(|(_, is_cycle)| !is_cycle).map(|(range, _)| range.start) {
            this.supports[def] = this.support(logic.defs[def].lits());
            this.by_value.defs[def] = this.by_value.defined(&logic.defs[def]);
        }
        this
    }

    fn support(&self, lits: impl IntoIterator<Item = Lit>) -> Option<Support> {
        let mut all = Support::new();
        for lit in lits {
            let own = match lit.subject() {
                Subject::False => &[],
                Subject::Fact(fact) => std::slice::from_ref(&self.variable_of[fact]),
                Subject::Def(def) => self.supports[def].as_deref()?,
                Subject::Moves(_) => return None,
            };
            for variable in own {
                if let Err(place) = all.binary_search(variable) {
                    (all.len() < MOST_VARIABLES).then(|| all.insert(place, *variable))?;
                }
            }
        }
        Some(all)
    }

    /// Each move that has a support joins the largest one that contains it.
    fn clusters(&self, moves: &[MoveId]) -> Vec<(Support, Vec<MoveId>)> {
        let mut by_support: FxIndexMap<Support, Vec<MoveId>> = FxIndexMap::default();
        for &action in moves {
            if let Some(support) = self.support([self.logic.outputs.legal[action]]) {
                by_support.entry(support).or_default().push(action);
            }
        }
        if by_support.len() > MOST_SUPPORTS {
            return Vec::new();
        }
        by_support.sort_by_cached_key(|support, _| Reverse(support.len()));
        let mut clusters: Vec<(Support, Vec<MoveId>)> = Vec::new();
        for (support, moves) in by_support {
            match clusters.iter_mut().find(|(larger, _)| support.iter().all(|variable| larger.contains(variable))) {
                Some((_, others)) => others.extend(moves),
                None => clusters.push((support, moves)),
            }
        }
        clusters
    }

    /// `None` if it would be too large, or would stand for fewer than `least` literals a bit.
    fn table(&mut self, support: &[usize], moves: &[MoveId], least: usize) -> Option<TruthTable> {
        let logic = Some(self.logic).filter(|_| !support.is_empty())?;
        self.visits_left = self.visits_left.checked_sub(logic.defs.len())?;
        let legal = || moves.iter().map(|&action| logic.outputs.legal[action]);
        let is_needed = logic.cone(legal()).defs;
        let defs: Vec<usize> = (0..is_needed.len()).filter(|&def| is_needed[def]).collect();
        let size: usize = defs.iter().map(|&def| logic.defs[def].lits().count()).sum();
        self.visits_left = self.visits_left.checked_sub(size)?;

        // The variables meet in these definitions, so only what those read can tell two values apart.
        let joint = defs.iter().filter(|&&def| self.supports[def].as_ref().is_some_and(|support| support.len() > 1));
        let lits: Vec<Lit> = joint.flat_map(|&def| logic.defs[def].lits()).chain(legal()).collect();
        let classes: Vec<Vec<Vec<FactId>>> = support.iter().map(|&variable| self.classes(variable, &lits)).collect();
        let width = |classes: &Vec<Vec<FactId>>| classes.len().next_power_of_two().ilog2() as usize;
        let bits: usize = classes.iter().map(width).sum();
        ((1..=MOST_INDEX_BITS).contains(&bits) && lits.len() >= least * bits).then_some(())?;
        self.rows_left = self.rows_left.checked_sub(1 << bits)?;
        self.visits_left = self.visits_left.checked_sub(size << bits.saturating_sub(6))?;

        let mut rows = vec![0; 1 << bits];
        for (rows, first) in rows.chunks_mut(64).zip((0..).step_by(64)) {
            let mut shift = 0;
            for classes in &classes {
                let code = |row: usize| (first + row) >> shift & ((1 << width(classes)) - 1);
                for (own, class) in classes.iter().enumerate().skip(1) {
                    self.states.facts[class[0]] = (0..64).map(|row| u64::from(code(row) == own) << row).sum();
                }
                shift += width(classes);
            }
            defs.iter().for_each(|&def| self.states.defs[def] = self.states.defined(&logic.defs[def]));
            for (nth, lit) in legal().enumerate() {
                let holds = self.states.holding(lit);
                rows.iter_mut().enumerate().for_each(|(row, word)| *word |= (holds >> row & 1) << nth);
            }
        }
        classes.iter().flatten().flatten().for_each(|&fact| self.states.facts[fact] = 0);

        let test = |classes: &[Vec<FactId>], bit: usize| {
            let codes = (0..classes.len()).filter(|code| code >> bit & 1 == 1);
            codes.flat_map(|code| &classes[code]).copied().collect()
        };
        let tests = classes.iter().flat_map(|classes| (0..width(classes)).map(|bit| test(classes, bit))).collect();
        Some(TruthTable { tests, moves: moves.to_vec(), rows, literals: lits.len() })
    }

    /// The facts of a variable, in classes that `lits` cannot tell apart. The first is of those that are as good as none.
    fn classes(&self, variable: usize, lits: &[Lit]) -> Vec<Vec<FactId>> {
        let own = lits.iter().filter(|&&lit| self.support([lit]).is_some_and(|support| support[..] == [variable]));
        let mut meanings: Vec<u64> = own.map(|&lit| self.by_value.of(lit)).collect();
        meanings.sort_unstable();
        meanings.dedup();
        let key = |value: usize| Vec::from_iter(meanings.iter().map(|values| values >> value & 1 == 1));
        let mut classes = FxIndexMap::from_iter([(key(0), Vec::new())]);
        for (&fact, value) in self.variables[variable].iter().zip(1..) {
            classes.entry(key(value)).or_default().push(fact);
        }
        classes.into_values().collect()
    }
}
