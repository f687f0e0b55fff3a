//! ClunePlayer's abstract model of a game: payoff, control and termination.

mod candidates;

use std::fmt;

use ggp_analysis::features::Reader;
use ggp_runtime::search::Evaluator;
use ggp_runtime::{Machine, Rng, Role, Start};

use super::parts::{Column, Effort, Feature, Row, Study, Weighted, soften};
use super::{Model, Studying, seen_by, sum_in_words};

const MOST_MATCHES: usize = 2500;
/// The share of the budget for random play. Under a clock, the rest is for fitting.
const SAMPLE_SHARE: f64 = 0.4;
/// A feature is stable if its total variance is this many times its variance between adjacent states.
const STABLE: f32 = 3.0;
const MOST_TERMS: usize = 12;
/// The passes in which the weights settle, each time a feature joins them.
const SWEEPS: usize = 4;

/// A state of an [`AbstractGame`].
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
pub type Clune = Studying<AbstractGame>;

/// The simplified game that [`Clune`] plays in place of the real one.
#[derive(Clone)]
pub struct AbstractGame {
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

impl AbstractGame {
    /// What the model makes of `state`.
    pub(super) fn abstracted(&mut self, state: &[u64]) -> AbstractState {
        let words = self.reader.read(state);
        AbstractState {
            payoff: soften(self.payoff.0.value(words)),
            control: self.control.0.value(words).clamp(-1.0, 1.0),
            termination: self.termination.0.value(words).clamp(0.0, 1.0),
            payoff_stability: self.payoff_stability,
        }
    }
}

impl Model for AbstractGame {
    const NAME: &str = "clune";

    fn study(start: &Start, effort: Effort) -> Option<Self> {
        let study = Study::new(start, effort, MOST_MATCHES, SAMPLE_SHARE)?;
        let (role, sample) = (start.role, &study.sample);
        let stable = stable_features(&study);
        let players = start.game.player_roles();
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
    let stable = |(name, feature): (String, Feature)| {
        let column = study.column(&feature);
        let stability = column.stability(&study.sample, |words| feature.value(words));
        (stability >= STABLE).then_some(Stable { name, feature, column })
    };
    candidates::all(study).into_iter().take_while(|_| study.has_time_in(&budget)).filter_map(stable).collect()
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

impl Evaluator for AbstractGame {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        seen_by(role, self.role, self.abstracted(machine.state()).value())
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.terms.iter().map(|&(weight, _)| weight).zip(self.1.iter().map(String::as_str));
        f.write_str(&sum_in_words(terms.chain([(self.0.constant, "constant")])))
    }
}

impl fmt::Display for AbstractGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { payoff, control, termination, payoff_stability: share, .. } = self;
        write!(f, "payoff ({share:.2} of the stability): {payoff}\n  control: {control}\n  termination: {termination}")
    }
}
