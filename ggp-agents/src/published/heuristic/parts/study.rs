//! What a player learns of a game in the start clock, before it chooses any features.

use std::collections::BTreeMap;
use std::sync::Arc;

use ggp_analysis::Analysis;
use ggp_analysis::features::Reader;
use ggp_compiler::view::{Clause, Condition, Term};
use ggp_runtime::search::Budget;
use ggp_runtime::{Engine, Limits, Role, Start};

use super::{Column, Feature, SampledSteps};
use crate::{Options, Setting};

/// The share of the start clock for study. The rest is for the search, and for steps that cannot be interrupted.
const STUDY_SHARE: f64 = 0.75;
/// The most that the analysis gets of that share, and the most matches that it plays under a count.
const ANALYSIS_SHARE: f64 = 0.4;
const ANALYSIS_MATCHES: u64 = 100;
/// The count that stands for start limits where none is set.
const DEFAULT_PLAYOUTS: u64 = 1000;
/// The most facts that are foreseen for the quantities of a game.
const MOST_AMOUNTS: usize = 5000;

/// The states that study may visit for each playout of a count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort(u64);

impl Default for Effort {
    fn default() -> Self {
        Self(100)
    }
}

impl Effort {
    pub fn setting() -> Setting {
        let about = "Under a count, the states to visit at the start for each playout";
        Setting::count("study", Self::default().0, 1..=1_000_000, about)
    }

    pub fn of(options: &Options) -> Self {
        Self(options.count("study"))
    }

    /// The states and time for study, or `None` if the start leaves none.
    pub fn budget(self, start: &Start) -> Option<Budget> {
        let mut limits = limits_of(start);
        limits.playouts = limits.playouts.map(|count| (count.saturating_mul(self.0) as f64 / STUDY_SHARE) as u64);
        let mut budget = Budget::new(&limits).part(STUDY_SHARE);
        budget.has_more().then_some(budget)
    }
}

fn limits_of(start: &Start) -> Limits {
    if start.limits.is_set() { start.limits.clone() } else { start.limits.clone().with_playouts(DEFAULT_PLAYOUTS) }
}

/// A game's structures and some random play.
pub(crate) struct Study<'a> {
    pub start: &'a Start,
    pub analysis: Analysis,
    pub reader: Reader,
    pub sample: SampledSteps,
    /// What is left.
    pub budget: Budget,
}

impl<'a> Study<'a> {
    /// Analyses the game, then plays up to `matches` random matches in a `share` of what is left.
    pub fn new(start: &'a Start, effort: Effort, matches: usize, share: f64) -> Option<Self> {
        let mut budget = effort.budget(start)?;
        let mut limits = limits_of(start);
        limits.time = budget.time_left().map(|left| left.mul_f64(ANALYSIS_SHARE));
        limits.playouts = limits.playouts.map(|count| count.min(ANALYSIS_MATCHES));
        let mut analysis = Analysis::without_grounding(&*start.game, &limits);
        if start.game.engine() == Engine::Interpreter {
            foresee_amounts(&mut analysis);
        }
        let mut reader = Reader::new(Arc::clone(&start.game), std::mem::take(&mut analysis.facts));
        let mut part = budget.part(share);
        let sample = SampledSteps::take(start, &mut reader, matches, &mut part);
        budget.spend(part.spent());
        Some(Self { start, analysis, reader, sample, budget })
    }

    /// Whether work that visits no states may go on. Without a clock it always may.
    pub fn has_time(&self) -> bool {
        self.has_time_in(&self.budget)
    }

    /// The same, for work that has only `part` of the budget.
    pub fn has_time_in(&self, part: &Budget) -> bool {
        !self.start.limits.stop.as_ref().is_some_and(|stop| stop.is_raised())
            && part.time_left().is_none_or(|left| !left.is_zero())
    }

    /// The rules, or none if there was no time to read them.
    pub fn clauses(&self) -> Vec<Clause> {
        self.analysis.sheet.as_ref().filter(|_| self.has_time()).map(|sheet| sheet.clauses()).unwrap_or_default()
    }

    /// The score that `role` went on to get, for each row of the sample.
    pub fn scores(&self, role: Role) -> Column {
        Column::new(&self.sample, |row| row.scores[role.index()])
    }

    pub fn column(&self, feature: &Feature) -> Column {
        Column::of(&self.sample, |words| feature.value(words))
    }

    /// The amount of the `nth` quantity, with its least and its most.
    pub fn amount(&self, nth: usize) -> Option<(Feature, [f32; 2])> {
        let amounts = self.analysis.quantities[nth].amounts(self.reader.facts());
        let values = || amounts.iter().map(|&(_, amount)| amount as f32);
        let range = [values().reduce(f32::min)?, values().reduce(f32::max)?];
        let facts = self.reader.map(amounts.iter().map(|&(fact, _)| fact).zip(values()));
        Some((Feature::Least(facts, range[0]), range))
    }
}

/// The rules for `relations`, and for all that those depend on.
pub(crate) fn read_by<'a>(clauses: &'a [Clause], relations: &[&'a str]) -> Vec<&'a Clause> {
    let mut by_head = BTreeMap::<_, Vec<_>>::new();
    clauses.iter().for_each(|clause| by_head.entry(clause.head.name()).or_default().push(clause));
    let (mut wanted, mut found) = (relations.to_vec(), Vec::new());
    while let Some(relation) = wanted.pop() {
        for clause in by_head.remove(relation).unwrap_or_default() {
            wanted.extend(clause.body.iter().filter_map(Condition::atom).map(Term::name));
            found.push(clause);
        }
    }
    found
}

/// Makes known every amount in each quantity's order, since good play reaches amounts that random play never does.
fn foresee_amounts(analysis: &mut Analysis) {
    let Analysis { quantities, successors, facts, .. } = analysis;
    let terms = quantities.iter().flat_map(|quantity| {
        let ends = [quantity.values.first(), quantity.values.last()];
        let mut orders = successors.iter().map(|successor| &successor.values);
        let order = orders.find(|order| ends.iter().flatten().all(|end| order.contains(end)));
        let values = order.unwrap_or(&quantity.values).iter();
        values.map(move |value| quantity.pattern.with_constants(|_, own| if own == "_" { value } else { own }))
    });
    for term in terms.take(MOST_AMOUNTS) {
        facts.number(&term);
    }
}
