//! What the learning evaluators share: their options, their start, and what they keep in a file.

use std::fmt;
use std::sync::Arc;

use ggp_analysis::features::{CountedPattern, PatternCounts};
use ggp_runtime::search::{Budget, Evaluator, GoalValue, Studied};
use ggp_runtime::{Declined, Engine, Machine, Rng, Role, Start};
use serde::{Deserialize, Serialize};

use super::features;
use super::gym::{Champions, Gym};
use super::network::{Judge, Network};
use super::sample::SampledStates;
use crate::parts::{Named, Quota, Sparring, explain, require_no_chance};
use crate::registry::trained_file;
use crate::{Entry, Options, Setting, TrainError};

/// The share of the start clock in which to learn. The search gets the rest.
const START_SHARE: f64 = 0.9;
/// The most of that share for the random play that suggests features.
const SAMPLE_SHARE: f64 = 0.1;
/// Each match of training opens with this many random steps, or a quarter of a short game.
const RANDOM_STEPS: u32 = 4;
/// Under a count, the matches that are owed may take this many states each, on average. The interpreter is far slower.
const STATES_A_MATCH: u64 = 16_000;
const INTERPRETED_STATES_A_MATCH: u64 = 500;
/// With larger weights or centres in a file, a sum could overflow and an estimate be no number.
const LARGEST_NUMBER: f32 = 1e12;

/// A way to learn an evaluator.
#[derive(Clone, Copy)]
pub(super) struct Learner {
    pub name: &'static str,
    pub about: &'static str,
    /// The defaults of the options `inputs` and `lookahead`.
    pub inputs: u64,
    pub lookahead: u64,
    /// The options that only this method has.
    pub settings: fn() -> Vec<Setting>,
    /// Learns until the gym's budget ends. `None` if that was too soon to learn anything.
    pub learn: fn(&mut Gym<'_>, &Options) -> Option<Champions>,
}

/// What a file holds.
#[derive(Serialize, Deserialize)]
struct Knowledge {
    features: Vec<CountedPattern>,
    /// For each role, a network that estimates its score.
    networks: Vec<Network>,
}

/// What random play shows of a game.
struct Study {
    sample: SampledStates,
    features: Vec<CountedPattern>,
    totals: usize,
    inputs: PatternCounts,
}

impl Study {
    /// `None` if no feature was seen to vary.
    fn new(start: &Start, options: &Options, budget: &mut Budget) -> Option<Self> {
        let mut part = budget.part(SAMPLE_SHARE);
        let sample = SampledStates::take(start, &mut part);
        budget.spend(part.spent());
        let (features, totals) = features::choose(&sample, options.count("inputs") as usize);
        let inputs = (!features.is_empty()).then(|| PatternCounts::new(&start.game, &features))?;
        Some(Self { sample, features, totals, inputs })
    }

    fn gym<'a>(
        &'a self,
        start: &Start,
        options: &Options,
        budget: Budget,
        quota: Option<Quota>,
        progress: &'a mut dyn FnMut(&str),
    ) -> Gym<'a> {
        let mut rng = Rng::new(start.seed).fork();
        let sparring = Sparring::new(&start.clone().with_seed(rng.next_u64()));
        let length = self.sample.states.last().map_or(0, |seen| seen.step + 1);
        let judge = Judge { role: start.role, inputs: self.inputs.clone(), network: Network::default() };
        Gym {
            role: start.role,
            inputs: 1 + self.features.len(),
            totals: self.totals,
            sample: &self.sample,
            sparring: sparring
                .with_depth(options.count("lookahead") as u32)
                .with_random_steps(RANDOM_STEPS.min(length / 4))
                .with_quota(quota),
            judges: [judge.clone(), judge],
            rng,
            budget,
            progress,
        }
    }
}

impl Learner {
    pub fn entry(self) -> Entry {
        explain::entry(self.name, self.about, move |options| Student::new(self, options.clone()))
            .with(self.all_settings())
            .trained_by(move |options, start, progress| {
                trained_file::write(self.name, start, &self.train(options, start, progress)?)
            })
    }

    pub fn evaluator(self) -> Named {
        Named::new(self.name, move || Student::new(self, Options::defaults(self.all_settings())))
    }

    fn all_settings(self) -> impl Iterator<Item = Setting> {
        let shared = [
            Setting::count("inputs", self.inputs, 1..=4096, "The most features of a state to learn from"),
            Setting::count("lookahead", self.lookahead, 1..=16, "The joint moves to look ahead in training"),
            Setting::count(
                "matches",
                400,
                0..=1_000_000,
                "Under a count, the fewest matches to learn from at the start",
            ),
        ];
        trained_file::settings().into_iter().chain(shared).chain((self.settings)())
    }

    /// Learns for every role. In a duel one course of training serves both.
    fn train(self, options: &Options, start: &Start, progress: &mut dyn FnMut(&str)) -> Result<Knowledge, TrainError> {
        let (mut budget, roles) = (Budget::new(&start.limits), start.game.roles());
        let study = Study::new(start, options, &mut budget).ok_or(TrainError::NothingLearned)?;
        let (courses, mut networks) = (if study.sample.is_duel { 1 } else { roles.len() }, Vec::new());
        for role in Role::all(courses) {
            let start = Start::new(Arc::clone(&start.game), role).with_seed(start.seed);
            let prefix = if courses > 1 { format!("{}: ", roles[role.index()]) } else { String::new() };
            let mut progress = |line: &str| progress(&format!("{prefix}{line}"));
            let mut gym =
                study.gym(&start, options, budget.part(1.0 / (courses - role.index()) as f64), None, &mut progress);
            let Champions { own, rival } = (self.learn)(&mut gym, options).ok_or(TrainError::NothingLearned)?;
            budget.spend(gym.budget.spent());
            networks.push(own);
            networks.extend(study.sample.is_duel.then(|| rival.scaled(-1.0, 0.0)));
        }
        Ok(Knowledge { features: study.features, networks })
    }
}

/// An evaluator that reads its network from a file, or else learns it at the start. Failing both, it is [`GoalValue`].
struct Student {
    learner: Learner,
    options: Options,
    /// What the last start gave: a judge, or why there is none.
    judge: Option<Result<Judge, &'static str>>,
    studied: Studied,
}

impl Student {
    fn new(learner: Learner, options: Options) -> Self {
        Self { learner, options, judge: None, studied: Studied::default() }
    }

    /// The judge, or why there is none.
    fn learn(&self, start: &Start) -> Result<Judge, &'static str> {
        let (mut budget, quota) = self.allowance(start);
        let study = Study::new(start, &self.options, &mut budget).ok_or("no fact varied in its random play")?;
        let champions =
            (self.learner.learn)(&mut study.gym(start, &self.options, budget, quota, &mut |_| {}), &self.options);
        let champions = champions.ok_or(match start.limits.time {
            Some(_) => "the start clock was too short",
            None => "it had too few matches or states; raise its option `matches`",
        })?;
        Ok(Judge { role: start.role, inputs: study.inputs, network: champions.own })
    }

    /// A count that suits a move would not pay for one match, so learning goes past it until `matches` are played.
    fn allowance(&self, start: &Start) -> (Budget, Option<Quota>) {
        let budget = Budget::new(&start.limits).part(START_SHARE);
        let Some(states) = budget.count_left() else { return (budget, None) };
        let matches = self.options.count("matches");
        let each = if start.game.engine() == Engine::Interpreter { INTERPRETED_STATES_A_MATCH } else { STATES_A_MATCH };
        let limits = budget.rest_of(&start.limits).with_playouts(states.max(matches * each));
        (Budget::new(&limits), Some(Quota { matches, states }))
    }
}

impl Evaluator for Student {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        require_no_chance(&*start.game)?;
        if self.studied.covers(start) {
            return Ok(());
        }
        let recalled =
            trained_file::read(self.learner.name, start, &self.options, |Knowledge { features, networks }| {
                let network = networks.into_iter().nth(start.role.index()).ok_or("a role has no network")?;
                network.is_sound(1 + features.len()).then_some(()).ok_or("a link of a network has no source")?;
                let is_modest = |number: f32| number.abs() <= LARGEST_NUMBER;
                if !network.weights().chain(features.iter().map(|feature| feature.centre)).all(is_modest) {
                    return Err("it has a number beyond 10^12");
                }
                Ok(Judge { role: start.role, inputs: PatternCounts::new(&start.game, &features), network })
            })?;
        self.judge = Some(recalled.map_or_else(|| self.learn(start), Ok));
        self.studied = Studied::of(start);
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        match &mut self.judge {
            Some(Ok(judge)) => judge.evaluate(machine, role, rng),
            _ => GoalValue.evaluate(machine, role, rng),
        }
    }

    fn shortfall(&self) -> Option<String> {
        let (name, failure) = (self.learner.name, self.judge.as_ref()?.as_ref().err()?);
        Some(format!("`{name}` learned nothing and judged by the goal values, since {failure}"))
    }
}

impl fmt::Display for Student {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Ok(judge)) = &self.judge else { return f.write_str("nothing was learned, so the goal value") };
        let source = if self.options.file("file").is_some() { "read" } else { "learned" };
        let (weights, counts) = (judge.network.weights().count(), judge.inputs.empty().len() - 1);
        write!(f, "{source} {weights} weights, over {counts} counts")
    }
}
