//! The older way to choose a heuristic: a search for each, at every move.

use std::{panic, thread};

use ggp_runtime::search::{AlphaBeta, Budget, Studied};
use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Report, Start};

use super::Kuhlmann;
use crate::Options;
use crate::parts::{Explainer, alpha_beta};
use crate::published::heuristic::{NOTHING_FOUND, found_nothing};

/// Searches that share each move's limits. A proved result decides, and else the highest value.
pub(super) struct Panel {
    finder: Kuhlmann,
    explainer: Explainer,
    options: Options,
    searches: Vec<AlphaBeta>,
    has_heuristics: bool,
    studied: Studied,
    report: Report,
}

impl Panel {
    pub fn new(finder: Kuhlmann, explainer: Explainer, options: &Options) -> Self {
        let (searches, has_heuristics, studied, report) = Default::default();
        Self { finder, explainer, options: options.clone(), searches, has_heuristics, studied, report }
    }

    /// Makes a search for each of the most promising heuristics.
    fn convene(&mut self, start: &Start) -> Result<(), Declined> {
        (self.searches, self.studied) = Default::default();
        let (field, most) = (self.finder.field(start)?, self.options.count("searches") as usize);
        let judges = field.iter().flat_map(|it| it.entrants.iter().map(|&nth| self.finder.judge(nth, &it.study)));
        let judges: Vec<_> = judges.take(most).collect();
        let names: Vec<_> = judges.iter().map(|judge| judge.heuristic.to_string()).collect();
        self.explainer.say(start, if names.is_empty() { NOTHING_FOUND.to_owned() } else { names.join("; ") });

        let search = || alpha_beta::search(&self.options).with_memory(self.options.memory() / names.len().max(1));
        self.searches = judges.into_iter().map(|judge| search().with_evaluator(judge)).collect();
        self.searches.extend(names.is_empty().then(search));
        (self.has_heuristics, self.studied) = (!names.is_empty(), Studied::of(start));
        Ok(())
    }
}

/// Runs `searches` one after another, each with `count` states and an equal part of the time.
fn advise(searches: &mut [AlphaBeta], limits: &Limits, count: Option<u64>, budget: &Budget) -> Vec<(Move, Report)> {
    let (mut advice, total) = (Vec::new(), searches.len());
    for (nth, search) in searches.iter_mut().enumerate() {
        let mut share = limits.clone();
        share.playouts = count;
        share.time = budget.time_left().map(|left| left / (total - nth) as u32);
        if nth > 0 && share.time.is_some_and(|time| time.is_zero()) {
            break;
        }
        advice.extend(search.choose(&share).map(|action| (action, search.report())));
    }
    advice
}

impl Agent for Panel {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if !self.studied.covers(start) {
            self.convene(start)?;
        }
        let start = start.clone().with_limits(Limits::default());
        self.searches.iter_mut().try_for_each(|search| search.start(&start))
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.searches.iter_mut().for_each(|search| search.observe(observation));
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (budget, total) = (&Budget::new(limits), self.searches.len().max(1));
        let count = budget.count_left().map(|count| count / total as u64);
        let mut groups = self.searches.chunks_mut(total.div_ceil(limits.threads.max(1)));
        let own = groups.next()?;
        let advice = thread::scope(|scope| {
            let spawn =
                |group| thread::Builder::new().spawn_scoped(scope, move || advise(group, limits, count, budget));
            let others: Vec<_> = groups.map(spawn).filter_map(Result::ok).collect();
            let mut advice = advise(own, limits, count, budget);
            advice.extend(others.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))));
            advice
        });
        let playouts = advice.iter().map(|(_, report)| report.playouts).sum();
        let rank = |report: &Report| (report.solved, report.candidates.first().map_or(-1.0, |best| best.value));
        let best = advice.into_iter().reduce(|best, next| if rank(&next.1) > rank(&best.1) { next } else { best })?;
        self.report = best.1;
        self.report.playouts = playouts;
        Some(best.0)
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        (!self.has_heuristics).then(|| found_nothing("kuhlmann"))
    }
}
