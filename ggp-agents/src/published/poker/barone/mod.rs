//! Barone and While's player: a table of situations, in each of which an evolution strategy adapts a policy.

mod cell;
mod genome;
mod strength;

use ggp_core::Moments;
use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Agent, Candidate, Declined, Limits, Move, Observation, Report, Role, Start};

use self::cell::{Cell, Hand};
use self::strength::Strengths;
use super::{Menu, PerceptMatch, Recent, draw};
use crate::{Entry, Setting};

pub(super) fn entry() -> Entry {
    let about = "For hidden information: a table of policies by situation, which evolve to suit its opponents";
    Entry::new("barone", about, |options| Barone {
        mutation: options.number("mutation"),
        samples: options.count("samples"),
        memory: options.memory(),
        session: None,
        report: Report::default(),
    })
    .with([
        Setting::number("mutation", 1.0, 0.0..=10.0, "The size of the first mutations; 0 turns evolution off"),
        Setting::count("samples", 200, 1..=u64::MAX, "The most playouts for the strength of a move"),
        Setting::memory(),
    ])
    .with_percepts()
}

struct Barone {
    mutation: f64,
    samples: u64,
    /// Half is for the hypercube, and half for the strengths.
    memory: usize,
    session: Option<Session>,
    report: Report,
}

/// The dimensions of the hypercube.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Situation {
    role: Role,
    stage: usize,
    menu: Menu,
}

impl Situation {
    /// Later steps share their cells, which would otherwise be too many to learn.
    const LAST_STAGE: usize = 15;
}

struct Session {
    current: PerceptMatch,
    hypercube: Recent<Situation, Cell>,
    strengths: Strengths,
    /// The choice made for this step. The referee may yet play another move.
    intended: Option<Choice>,
    /// The choices of this match, which wait for its score.
    played: Vec<Choice>,
}

struct Choice {
    situation: Situation,
    action: Move,
    hand: Hand,
}

impl Session {
    /// Gives the score of the match, as the concluded belief expects it, to each cell that played.
    fn settle(&mut self, budget: &Budget) {
        let played = std::mem::take(&mut self.played);
        if played.is_empty() || !self.current.conclude(budget) {
            return;
        }
        let PerceptMatch { belief, simulator, .. } = &mut self.current;
        let score = belief.worlds().iter().map(|world| world.weight * simulator.score(world)).sum();
        for Choice { situation, hand, .. } in played {
            if let Some(cell) = self.hypercube.get_mut(&situation) {
                cell.record(hand, score);
            }
        }
    }
}

impl Agent for Barone {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let budget = Budget::new(&start.limits);
        let last = self.session.take().filter(|last| last.current.is_like(start));
        let current = PerceptMatch::open(start, Belief::new(start))?;
        let (hypercube, strengths) = match last {
            Some(mut last) => {
                last.settle(&budget);
                (last.hypercube, last.strengths)
            }
            None => (Recent::new(self.memory / 2), Strengths::new(self.samples, self.memory / 2)),
        };
        self.session = Some(Session { current, hypercube, strengths, intended: None, played: Vec::new() });
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let (Some(session), Observation::Percepts(action, _)) = (&mut self.session, observation) else { return };
        session.current.observe(observation);
        session.played.extend(session.intended.take().filter(|choice| choice.action == action));
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        let Session { current, hypercube, strengths, intended, .. } = self.session.as_mut()?;
        self.report = Report::default();
        let legal = current.legal(&budget);
        if legal.len() < 2 {
            return legal.first().copied();
        }
        let stage = current.steps.min(Situation::LAST_STAGE);
        let situation = Situation { role: current.start.role, stage, menu: Menu::of(&legal) };
        let cell = hypercube.entry(situation, Cell::most_bytes(legal.len()), || Cell::new(legal, self.mutation));
        cell.evolve(&mut current.simulator.rng, &mut budget.part(0.5));

        let tallies = strengths.measure(current, cell.moves(), &mut budget);
        self.report.playouts = budget.spent();
        if tallies.iter().any(|tally| tally.count == 0) {
            return current.simulator.rng.choose(cell.moves()).copied();
        }
        tallies.iter().for_each(|tally| cell.scale.add(tally));
        let values: Vec<_> = tallies.iter().map(Moments::mean).collect();
        let shares = cell.shares(&values);
        let place = draw(&shares, &mut current.simulator.rng);
        let action = cell.moves()[place];

        let mut order = Vec::from_iter(0..shares.len());
        order.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let candidate = |place: usize| Candidate::new(cell.moves()[place], values[place] as f32, tallies[place].count);
        self.report.candidates = order.into_iter().map(candidate).collect();

        let choice = Choice { situation, action, hand: Hand::new(values, place, shares[place]) };
        *intended = (!current.belief.is_lost()).then_some(choice);
        Some(action)
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn remembers(&self) -> bool {
        true
    }

    fn shortfall(&self) -> Option<String> {
        self.session.as_ref()?.current.belief.shortfall()
    }
}
