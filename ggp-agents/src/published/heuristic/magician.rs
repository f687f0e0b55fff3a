//! MAGICIAN, by Walędzik and Mańdziuk: counts of facts, found by generalising and specialising the rules' own.

use std::collections::BTreeSet;
use std::fmt;

use ggp_analysis::features::{Pattern, PatternMatcher, Reader};
use ggp_compiler::view::{Clause, Condition, Term};
use ggp_runtime::search::{Budget, Cutoff, Evaluator, Mcts};
use ggp_runtime::{Agent, Declined, Limits, Machine, Move, Observation, Report, Rng, Role, Start};

use super::parts::{Column, Effort, Feature, Study, Weighted, soften};
use super::{Model, Studying, sum_in_words};
use crate::builtin::mcts::uct;
use crate::parts::{Explainer, limited};
use crate::{Entry, Options, Setting};

const MOST_MATCHES: usize = 4000;
/// The share of the budget for random play. Under a clock, the rest is for weighing the candidates.
const SAMPLE_SHARE: f64 = 0.5;
const MOST_CANDIDATES: usize = 1000;
const MOST_COMPONENTS: usize = 30;
/// A count has a stability of one half if its total variance is this many times that between adjacent states.
const HALF_STABLE: f32 = 10.0;

/// One count in [`Magician`]'s evaluation function.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Component {
    /// The facts that it counts, such as `(cell ? 8 white)`.
    pub pattern: String,
    /// The count's correlation with the role's score in random play.
    pub correlation: f32,
    /// From 0, for a count that jumps about, to 1.
    pub stability: f32,
    /// The points for each fact.
    pub weight: f32,
}

/// For each role, a weighted sum of the counts that are both stable and correlated with its score.
pub type Magician = Studying<Function>;

/// The evaluation function of a [`Magician`], with a sum for each role.
#[derive(Clone)]
pub struct Function {
    reader: Reader,
    sums: Vec<Weighted>,
    /// The counts that were selected for the role that studied, the best first.
    pub(super) components: Vec<Component>,
}

/// A count, and how it behaved in random play.
struct Candidate {
    pattern: Term,
    feature: Feature,
    deviation: f32,
    stability: f32,
    /// By role.
    correlations: Vec<f32>,
}

impl Model for Function {
    const NAME: &str = "magician";

    fn study(start: &Start, effort: Effort) -> Option<Self> {
        let study = Study::new(start, effort, MOST_MATCHES, SAMPLE_SHARE)?;
        let roles = Role::all(start.game.roles().len());
        let scores: Vec<_> = roles.clone().map(|role| study.scores(role)).collect();
        let candidates = candidates(&study, &scores);
        let (sums, mut components): (Vec<_>, Vec<_>) =
            roles.map(|role| select_and_weigh(&candidates, role, &scores[role.index()], &study)).unzip();
        let components = components.swap_remove(start.role.index());
        (!components.is_empty()).then_some(Self { reader: study.reader, sums, components })
    }
}

/// The patterns of facts that the rules write, and all that come from putting gaps for their symbols.
fn generalised(clauses: &[Clause], study: &Study) -> BTreeSet<Pattern> {
    let heads = clauses.iter().map(|clause| &clause.head).filter(|head| matches!(head.name(), "init" | "next"));
    let bodies = clauses.iter().flat_map(|clause| &clause.body).filter_map(Condition::fact);
    let written = heads.flat_map(Term::args).chain(bodies).filter(|term| !term.is_variable());
    let (mut found, mut level) = (BTreeSet::new(), written.map(Pattern::of).collect::<BTreeSet<_>>());
    while !level.is_empty() && study.has_time() {
        let widenings = level.iter().take(MOST_CANDIDATES).flat_map(|it| Pattern::widenings(it));
        let wider = widenings.map(|(pattern, _)| pattern).collect();
        found.append(&mut level);
        level = wider;
    }
    found
}

fn candidates(study: &Study, scores: &[Column]) -> Vec<Candidate> {
    let patterns = PatternMatcher::new(study.reader.facts()).specialise(
        generalised(&study.clauses(), study),
        MOST_CANDIDATES,
        || study.has_time(),
    );
    // A fifth of the time that is left is kept for the weights.
    let budget = study.budget.part(0.8);
    let observe = |(pattern, facts)| {
        let feature = Feature::Count(study.reader.set(facts));
        let column = study.column(&feature);
        let ratio = column.stability(&study.sample, |words| feature.value(words));
        let correlations = scores.iter().map(|scores| column.correlation(scores)).collect();
        let (deviation, stability) = (column.variance.sqrt(), ratio / (ratio + HALF_STABLE));
        Candidate { pattern, feature, deviation, stability, correlations }
    };
    patterns.into_iter().take_while(|_| study.has_time_in(&budget)).map(observe).collect()
}

/// Ranks counts by the lesser of their stability and correlation, and weighs the best by the product.
fn select_and_weigh(
    candidates: &[Candidate],
    role: Role,
    scores: &Column,
    study: &Study,
) -> (Weighted, Vec<Component>) {
    let correlation = |it: &Candidate| it.correlations[role.index()];
    let merit = |it: &Candidate| correlation(it).abs().min(it.stability);
    let mut best: Vec<_> = candidates.iter().filter(|it| correlation(it).abs() > study.sample.noise()).collect();
    best.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    best.truncate(MOST_COMPONENTS);
    let terms = best.iter().map(|it| (correlation(it) * it.stability / it.deviation, it.feature.clone())).collect();
    let mut sum = Weighted { constant: 0.0, terms };

    // The search compares estimates with real scores, so the sum is put on their scale.
    let column = Column::of(&study.sample, |words| sum.value(words));
    let slope = column.slope(scores);
    sum.constant = scores.mean - slope * column.mean;
    sum.terms.iter_mut().for_each(|(weight, _)| *weight *= slope);
    let components = best.iter().zip(&sum.terms).map(|(it, &(weight, _))| Component {
        pattern: it.pattern.to_string(),
        correlation: correlation(it),
        stability: it.stability,
        weight,
    });
    let components = components.collect();
    (sum, components)
}

impl Evaluator for Function {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        soften(self.sums[role.index()].value(self.reader.read(machine.state())))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sum_in_words(self.components.iter().map(|it| (it.weight, &it.pattern))))
    }
}

/// UCT whose playouts stop early, and are scored by the function. With no function it is plain UCT.
struct Guided {
    options: Options,
    magician: Magician,
    search: Mcts,
}

impl Agent for Guided {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let (options, budget) = (&self.options, Budget::new(&start.limits));
        self.magician.start(start)?;
        let mut search = uct(options);
        let explainer = Explainer::of("magician", options);
        if let Some(function) = self.magician.model.clone() {
            explainer.say(start, &self.magician);
            search = search.with_cutoff(Cutoff::After(options.count("steps") as u32)).with_evaluator(function);
        } else {
            explainer.say(start, "no features, so plain UCT");
        }
        self.search = search;
        self.search.start(&start.clone().with_limits(budget.rest_of(&start.limits)))
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.search.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.search.choose(limits)
    }

    fn report(&self) -> Report {
        self.search.report()
    }

    fn shortfall(&self) -> Option<String> {
        let reason = "it found no features in its study of the game, so it played as plain UCT";
        self.magician.model.is_none().then(|| reason.to_owned())
    }
}

pub(super) fn entry() -> Entry {
    let make =
        |options: &Options| Guided { options: options.clone(), magician: Magician::of(options), search: Mcts::new() };
    Entry::new("magician", "MAGICIAN: UCT guided by weighted counts of facts", make)
        .with([
            // Estimates lie closer together than results do, so it explores less than `uct`.
            Setting::number("c", 0.3, 0.0..=100.0, "The exploration constant, for scores from 0 to 1"),
            Setting::count("steps", 20, 0..=10_000, "The length of a playout, after which the function scores it"),
            Setting::memory(),
        ])
        .with(super::settings())
        .limited(limited::settings())
}
