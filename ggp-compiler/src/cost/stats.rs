//! What `ggp compile --stats` reports.

use std::fmt;
use std::time::Duration;

use ggp_core::Term;
use ggp_core::program::{Kernel, LaneChoice, LanePhase, Program};
use indexmap::IndexMap;

use crate::Sheet;
use crate::ground::Ground;
use crate::rules::RuleId;

const RULES_LISTED: usize = 5;

/// The size of a compiled game. It prints as a report, with the time of each stage and the costliest rules.
///
/// The figures and the report change as the compiler does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The facts that a state may hold.
    pub facts: usize,
    /// The moves of all roles.
    pub moves: usize,
    /// The percepts of all roles.
    pub percepts: usize,
    /// The rules without variables, after splitting.
    pub ground_rules: usize,
    /// The length of the turn cycle that the code is specialised for.
    pub phases: usize,
    /// The 64-bit words in a state.
    pub state_words: usize,
    /// The word operations of a scalar step, as a mean over the phases.
    pub scalar_operations: usize,
    /// The gates of a step in lanes, the sampler's included, as a mean over the phases.
    pub lane_gates: usize,
    sampler_gates: usize,
    percept_operations: usize,
    /// The operations and the gates that find the goals, once a playout.
    score: (usize, usize),
    table_words: usize,
    times: Vec<(&'static str, Duration)>,
    costliest: Vec<RuleCost>,
}

#[derive(Clone, Debug)]
pub(crate) struct RuleCost {
    pub id: RuleId,
    place: String,
    head: Term,
    ground_rules: usize,
}

/// The sentences with the most ground instances, most first.
pub(crate) fn costliest_rules(sheet: &Sheet, ground: &Ground) -> Vec<RuleCost> {
    let (rules, mut by_clause) = (sheet.rules(), vec![0; ground.names.clauses.len()]);
    ground.logic.defs.iter().flat_map(|def| &def.bodies).for_each(|body| by_clause[body.clause] += 1);
    let mut by_sentence: IndexMap<usize, (RuleId, usize)> = IndexMap::new();
    for (&rule, count) in ground.names.clauses.iter().zip(by_clause) {
        by_sentence.entry(rules.rules[rule].span.start).or_insert((rule, 0)).1 += count;
    }
    by_sentence.sort_by_cached_key(|_, (_, count)| std::cmp::Reverse(*count));
    let cost = |(start, (id, ground_rules)): (usize, (RuleId, usize))| RuleCost {
        id,
        place: format!("{}:{}", sheet.name(), sheet.source().line(start)),
        head: rules.spelled_atom(&rules.rules[id].head, &rules.rules[id].variables),
        ground_rules,
    };
    by_sentence.into_iter().take(RULES_LISTED).map(cost).collect()
}

impl Stats {
    pub(crate) fn new(
        program: &Program,
        ground_rules: usize,
        times: Vec<(&'static str, Duration)>,
        costliest: Vec<RuleCost>,
    ) -> Self {
        let (scalar, lanes) = (&program.scalar.phases, &program.lanes.phases);
        let mean =
            |kernels: &mut dyn Iterator<Item = &Kernel>| kernels.map(Kernel::work).sum::<usize>() / program.period();
        Self {
            facts: program.facts.len(),
            moves: program.moves.iter().map(Vec::len).sum(),
            percepts: program.percepts.iter().flat_map(|code| &code.terms).map(Vec::len).sum(),
            percept_operations: mean(&mut program.percepts.iter().flat_map(|code| &code.phases)),
            ground_rules,
            phases: program.period(),
            state_words: program.initial.len(),
            scalar_operations: mean(&mut scalar.iter().flat_map(|phase| [&phase.look, &phase.advance])),
            lane_gates: lanes.iter().map(LanePhase::work).sum::<usize>() / program.period(),
            sampler_gates: lanes.iter().flat_map(|it| &it.choices).map(LaneChoice::work).sum::<usize>()
                / program.period(),
            score: (mean(&mut scalar.iter().map(|phase| &phase.score)), program.lanes.score.work()),
            table_words: program.scalar.table.len(),
            times,
            costliest,
        }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "facts         {}, in {} words", self.facts, self.state_words)?;
        writeln!(f, "moves         {}, with {} words of tables", self.moves, self.table_words)?;
        if self.percepts > 0 {
            writeln!(f, "percepts      {}, in {} operations when asked for", self.percepts, self.percept_operations)?;
        }
        writeln!(f, "ground rules  {}", self.ground_rules)?;
        writeln!(f, "phases        {}", self.phases)?;
        writeln!(f, "scalar        {} operations a step, and {} at the end", self.scalar_operations, self.score.0)?;
        let (gates, sampler, score) = (self.lane_gates, self.sampler_gates, self.score.1);
        writeln!(f, "lanes         {gates} gates a step, {sampler} of them to choose moves, and {score} at the end")?;
        let times: Vec<String> =
            self.times.iter().map(|(stage, time)| format!("{stage} {:.3} s", time.as_secs_f64())).collect();
        writeln!(f, "time          {}", times.join(", "))?;
        writeln!(f, "\nThe rules with the most ground instances:")?;
        self.costliest
            .iter()
            .try_for_each(|rule| writeln!(f, "{:>12}  {}  {:.80}", rule.ground_rules, rule.place, rule.head))
    }
}
