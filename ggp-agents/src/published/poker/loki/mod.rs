//! Loki: simulation against a model of each opponent, which is learned from its play.

mod model;
mod search;

use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Report, Start};

use self::model::Model;
use self::search::Search;
use super::PerceptMatch;
use crate::{Entry, Setting};

/// The opponents' last decisions by which a world is weighed, and from which the model learns.
const RECALL: usize = 128;
/// For each world of the belief, which has eight times as many for a moment as it follows a step.
const BYTES_A_WORLD: usize = 64 << 10;

pub(super) fn entry() -> Entry {
    let about = "For hidden information: learns how its opponents play, and simulates against that model";
    Entry::new("loki", about, |options| Loki {
        prior: options.number("prior"),
        exploration: options.number("c"),
        memory: options.memory(),
        session: None,
        report: Report::default(),
    })
    .with([
        Setting::number("prior", 4.0, 0.01..=1e9, "How many observed moves a more general estimate is worth"),
        Setting::number(
            "c",
            1.4,
            0.0..=100.0,
            "Exploration in the search, for scores scaled to the span of those seen",
        ),
        Setting::memory(),
    ])
    .with_percepts()
}

struct Loki {
    prior: f64,
    exploration: f64,
    /// A third each is for the belief, the model and the search.
    memory: usize,
    session: Option<(PerceptMatch, Model)>,
    report: Report,
}

impl Agent for Loki {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let budget = Budget::new(&start.limits);
        let last = self.session.take().filter(|(last, _)| last.is_like(start));
        let worlds = Belief::DEFAULT_CAPACITY.min(self.memory / 3 / BYTES_A_WORLD);
        let belief = Belief::new(start).with_capacity(worlds).with_histories().with_recall(RECALL);
        let current = PerceptMatch::open(start, belief)?;
        let model = match last {
            Some((mut last, mut model)) => {
                let worlds = if last.conclude(&budget) { last.belief.worlds() } else { &[] };
                model.close_match(worlds, &budget);
                model
            }
            None => Model::new(self.prior, self.memory / 3),
        };
        self.session = Some((current, model));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some((current, _)) = &mut self.session {
            current.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (mut budget, (current, model)) = (Budget::new(limits), self.session.as_mut()?);
        self.report = Report::default();
        let legal = current.legal(&budget);
        if legal.len() < 2 {
            return legal.first().copied();
        }
        let weights = model.follow_match(current.belief.worlds(), &budget.part(0.5));
        let search = Search::new(self.exploration, self.memory / 3);
        self.report.candidates = search.run(current, &legal, model, &weights, &mut budget);
        self.report.playouts = budget.spent();
        let best = self.report.candidates.first().map(|best| best.action);
        best.or_else(|| current.simulator.rng.choose(&legal).copied())
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn remembers(&self) -> bool {
        true
    }

    fn shortfall(&self) -> Option<String> {
        self.session.as_ref()?.0.belief.shortfall()
    }
}
