//! Watches the stages of a compilation: times them, holds them to an allowance, and tells how they are going.

use std::time::{Duration, Instant};

use ggp_core::program::Program;

use crate::cost::budget::{Allowance, Budget, Exceeded, Limit};
use crate::cost::stats::{RuleCost, Stats, costliest_rules};
use crate::ground::Ground;
use crate::logic::Phased;
use crate::lower::words::Words;
use crate::support::Threads;
use crate::{Error, Sheet};

/// News of work that can take a while.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Grounding goes on. This comes several times a second, and not at all for a small game.
    #[non_exhaustive]
    Grounding {
        /// How much of the tightest limit is used, from 0 to 1.
        budget_spent: f64,
    },
    /// Grounding is done, and code is being made.
    Optimising,
    /// rustc is building the game, which was not in the cache.
    Building,
    /// The tape cannot take the game, for this reason, so the interpreter does.
    FallingBack(&'a Error),
}

pub(crate) struct Meter<'a> {
    allowance: &'a Allowance,
    observe: &'a mut dyn FnMut(Event),
    stage_began: Instant,
    times: Vec<(&'static str, Duration)>,
    costliest: Vec<RuleCost>,
    ground_rules: usize,
    /// The facts, moves and percepts that grounding found. Each phase keeps something for each.
    names: usize,
    /// What the logic of all phases holds, in literals.
    literals: usize,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(allowance: &'a Allowance, observe: &'a mut dyn FnMut(Event)) -> Self {
        let (stage_began, times, costliest) = (Instant::now(), Vec::new(), Vec::new());
        Self { allowance, observe, stage_began, times, costliest, ground_rules: 0, names: 0, literals: 0 }
    }

    /// Runs `work` with the budget for grounding.
    pub(crate) fn with_budget<T>(&mut self, work: impl FnOnce(Budget) -> T) -> T {
        work(Budget::new(self.allowance, &mut |budget_spent| (self.observe)(Event::Grounding { budget_spent })))
    }

    pub(crate) fn after_grounding(&mut self, sheet: &Sheet, ground: &Ground) -> Result<(), Exceeded> {
        self.costliest = costliest_rules(sheet, ground);
        self.ground_rules = ground.logic.defs.iter().map(|def| def.bodies.len()).sum();
        self.names = ground.names.facts.len() + ground.names.moves.len() + ground.names.percepts.len();
        self.end_stage("ground");
        self.allowance.ground_rules.map_or(Ok(()), |most| Limit::GroundRules(most).check(self.ground_rules))?;
        self.allowance.admit(self.names + ground.logic.size(), 0).inspect(|()| (self.observe)(Event::Optimising))
    }

    pub(crate) fn after_phases(&mut self, game: &Phased) -> Result<(), Exceeded> {
        let logics = game.phases.iter().map(|phase| &phase.logic).chain(&game.percepts);
        self.literals = logics.map(|logic| self.names + logic.size()).sum();
        self.end_stage("phases");
        self.allowance.admit(self.literals, 0)
    }

    /// Threads take more memory at once, so under a limit on that there is one.
    pub(crate) fn threads(&self) -> Threads {
        if self.allowance.memory.is_some() { Threads::One } else { Threads::for_rules(self.ground_rules) }
    }

    pub(crate) fn admit_scalar_code(&self, words: Words) -> Result<Words, Exceeded> {
        self.allowance.admit(self.literals, words.program.table.len() + words.percepts.table.len()).map(|()| words)
    }

    pub(crate) fn finish(&mut self, program: &Program) -> Stats {
        self.end_stage("code");
        Stats::new(program, self.ground_rules, self.times.clone(), self.costliest.clone())
    }

    /// The stages after grounding know no rules, so what they exceed is laid to the rule with the most instances.
    pub(crate) fn blame(&self, exceeded: Exceeded) -> Exceeded {
        Exceeded { rule: self.costliest.first().map(|cost| cost.id).or(exceeded.rule), ..exceeded }
    }

    fn end_stage(&mut self, name: &'static str) {
        self.times.push((name, std::mem::replace(&mut self.stage_began, Instant::now()).elapsed()));
    }
}
