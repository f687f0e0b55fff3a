//! ClunePlayer's abstract model of a game: payoff, control and termination.

mod candidates;

use std::fmt;

use ggp_runtime::search::{Evaluator, GoalValue, Studied};
use ggp_runtime::{Declined, Machine, Rng, Role, Start};

use super::parts::{Column, Effort, Feature, Row, Study, Weighted, soften};
use super::{NOTHING_FOUND, found_nothing, seen_by, sum_in_words};
use crate::Options;
use ggp_analysis::features::Reader;

const MOST_MATCHES: usize = 2500;
/// The share of the budget for random play. Under a clock, the rest is for fitting.
const SAMPLE_SHARE: f64 = 0.4;
/// A feature is stable if its total variance is this many times its variance between adjacent states.
const STABLE: f32 = 3.0;
const MOST_TERMS: usize = 12;
/// The passes in which the weights settle, each time a feature joins them.
const SWEEPS: usize = 4;

/// A state of the simplified game that [`Clune`] plays in place of the real one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct AbstractState {
    /// The score if the game ended now, from 0 to 100.
    pub payoff: f32,
    /// The lead in legal moves, from -1 to 1.
    pub control: f32,
    /// The chance that the game ends now.
    pub termination: f32,
    /// The payoff's part of the stability of payoff and control together, from 0 to 1.
    pub payoff_stability: f32,
}

impl AbstractState {
    /// Its worth: the payoff if the game ends, and otherwise payoff and control, weighted by their stability.
    pub fn value(self) -> f32 {
        let Self { payoff, control, termination, payoff_stability } = self;
        let going_on = (50.0 + 50.0 * control) * (1.0 - payoff_stability) + payoff_stability * payoff;
        termination * payoff + (1.0 - termination) * going_on
    }
}

/// Fits payoff, control and termination to the stable features among the expressions of the rules.
#[derive(Clone, Default)]
pub struct Clune {
    effort: Effort,
    studied: Studied,
    model: Option<Model>,
}

#[derive(Clone)]
struct Model {
    reader: Reader,
    role: Role,
    payoff: Fit,
    control: Fit,
    termination: Fit,
    payoff_stability: f32,
}

/// A sum of features, and their names.
#[derive(Clone)]
struct Fit(Weighted, Vec<String>);

struct Stable {
    name: String,
    feature: Feature,
    column: Column,
}

impl Clune {
    /// An evaluator that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the model makes of `state`, if the last start gave one.
    pub(super) fn abstracted(&mut self, state: &[u64]) -> Option<AbstractState> {
        let Model { reader, payoff, control, termination, payoff_stability, .. } = self.model.as_mut()?;
        let words = reader.read(state);
        Some(AbstractState {
            payoff: soften(payoff.0.value(words)),
            control: control.0.value(words).clamp(-1.0, 1.0),
            termination: termination.0.value(words).clamp(0.0, 1.0),
            payoff_stability: *payoff_stability,
        })
    }

    pub(super) fn of(options: &Options) -> Self {
        Self { effort: Effort::of(options), ..Self::default() }
    }
}

impl Model {
    fn new(study: Study) -> Option<Self> {
        let (role, sample) = (study.start.role, &study.sample);
        let stable = stable_features(&study);
        let players = study.start.game.player_roles();
        let lead = |row: &Row| {
            let (own, all) = (row.moves[role.index()], players.iter().map(|player| row.moves[player.index()]));
            own - (all.sum::<f32>() - own) / players.len().saturating_sub(1).max(1) as f32
        };
        let largest = sample.rows.iter().map(|row| lead(row).abs()).fold(1.0, f32::max);
        let payoff = Fit::new(study.scores(role), &stable, &study);
        let control = Fit::new(Column::new(sample, |row| lead(row) / largest), &stable, &study);
        let termination = Fit::new(Column::new(sample, |row| f32::from(row.is_last)), &stable, &study);
        let [of_payoff, of_control] = [&payoff, &control].map(|Fit(sum, _)| {
            let value = |words: &[u64]| sum.value(words);
            Column::of(sample, value).stability(sample, value)
        });
        let payoff_stability = Some(of_payoff / (of_payoff + of_control)).filter(|share| share.is_finite())?;
        Some(Self { reader: study.reader, role, payoff, control, termination, payoff_stability })
    }
}

fn stable_features(study: &Study) -> Vec<Stable> {
    // Half of the time that is left is kept for fitting.
    let budget = study.budget.part(0.5);
    let has_time = || study.has_time() && budget.time_left().is_none_or(|left| !left.is_zero());
    let stable = |(name, feature): (String, Feature)| {
        let column = study.column(&feature);
        let stability = column.stability(&study.sample, |words| feature.value(words));
        (stability >= STABLE).then_some(Stable { name, feature, column })
    };
    candidates::all(study).into_iter().take_while(|_| has_time()).filter_map(stable).collect()
}

impl Fit {
    /// Least squares, step by step: the feature that best explains what is left joins, until that may be chance.
    fn new(mut residual: Column, stable: &[Stable], study: &Study) -> Self {
        let mut chosen = Vec::<(f32, &Stable)>::new();
        while chosen.len() < MOST_TERMS {
            let unused = stable.iter().filter(|it| chosen.iter().all(|(_, used)| !std::ptr::eq(*it, *used)));
            let ranked = unused.take_while(|_| study.has_time()).map(|it| (it.column.correlation(&residual).abs(), it));
            let best = ranked.reduce(|best, next| if next.0 > best.0 { next } else { best });
            let Some((_, joiner)) = best.filter(|&(correlation, _)| correlation > study.sample.noise()) else { break };
            chosen.push((0.0, joiner));
            for _ in 0..SWEEPS {
                for (weight, Stable { column, .. }) in chosen.iter_mut().rev() {
                    let change = column.slope(&residual);
                    residual.subtract(change, column);
                    *weight += change;
                }
            }
        }
        let terms = chosen.iter().map(|&(weight, it)| (weight, it.feature.clone())).collect();
        Self(Weighted { constant: residual.mean, terms }, chosen.iter().map(|(_, it)| it.name.clone()).collect())
    }
}

impl Evaluator for Clune {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if !self.studied.covers(start) {
            self.model = Study::new(start, self.effort, MOST_MATCHES, SAMPLE_SHARE).and_then(Model::new);
            self.studied = Studied::of(start);
        }
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        match self.abstracted(machine.state()).zip(self.model.as_ref()) {
            Some((state, model)) => seen_by(role, model.role, state.value()),
            None => GoalValue.evaluate(machine, role, rng),
        }
    }

    fn shortfall(&self) -> Option<String> {
        self.model.is_none().then(|| found_nothing("clune"))
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.terms.iter().map(|&(weight, _)| weight).zip(self.1.iter().map(String::as_str));
        f.write_str(&sum_in_words(terms.chain([(self.0.constant, "constant")])))
    }
}

impl fmt::Display for Clune {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Model { payoff, control, termination, payoff_stability: share, .. }) = &self.model else {
            return f.write_str(NOTHING_FOUND);
        };
        write!(f, "payoff ({share:.2} of the stability): {payoff}\n  control: {control}\n  termination: {termination}")
    }
}
