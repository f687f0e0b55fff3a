//! The standard alpha-beta that every evaluator plays under.

use ggp_analysis::{Analysis, prove_constant_sum_from};
use ggp_runtime::search::{AlphaBeta, Evaluator};

use crate::parts::limited;
use crate::{Entry, Options, Setting};

/// An agent that is the standard alpha-beta over an evaluator. Declare the evaluator's own options with [`Entry::with`].
///
/// `alphabeta:evaluator=constant` with the same options is the same search, so a match measures the evaluator alone.
pub(crate) fn entry<E: Evaluator + 'static>(
    name: &'static str,
    about: &'static str,
    make: impl Fn(&Options) -> E + Send + Sync + 'static,
) -> Entry {
    Entry::new(name, about, move |options| search(options).with_evaluator(make(options))).limited(one_thread_settings())
}

/// The options of [`search`] and of [`Entry::limited`], for an agent that can run several searches on as many threads.
pub(crate) fn settings() -> impl Iterator<Item = Setting> {
    search_settings().into_iter().chain(limited::settings())
}

/// The options of [`search`] and of [`Entry::limited`], for an agent that runs one search.
pub(crate) fn one_thread_settings() -> impl Iterator<Item = Setting> {
    search_settings().into_iter().chain(limited::one_thread_settings())
}

fn search_settings() -> [Setting; 8] {
    [
        depth_setting(),
        Setting::flag("table", true, "Remember values and best moves by state"),
        Setting::flag("counters", true, "Leave step counters out of the table's keys where that is sound")
            .needs("table", &["true"]),
        Setting::flag("history", true, "Try first the moves that caused cutoffs elsewhere"),
        Setting::flag("reductions", false, "Search late moves less deeply, and forced steps for free"),
        Setting::count("quiescence", 4, 0..=64, "The most moves to follow past the horizon"),
        Setting::number("swing", 2.0, 0.0..=100.0, "The points that a move must gain to be followed past the horizon"),
        Setting::memory().needs("table", &["true"]),
    ]
}

/// The standard alpha-beta, still to be given its evaluator.
pub(crate) fn search(options: &Options) -> AlphaBeta {
    let mut search = AlphaBeta::new()
        .with_sum_prover(|game, state, limits| prove_constant_sum_from(game, state, limits) == Some(100));
    if options.flag("counters") {
        search = search.with_adviser(|start| Analysis::at_a_glance(&*start.game, &start.limits).hints());
    }
    search
        .with_depth(options.count("depth") as u32)
        .with_table(options.flag("table"))
        .with_history(options.flag("history"))
        .with_reductions(options.flag("reductions"))
        .with_quiescence(options.count("quiescence") as u32, options.number("swing") as f32)
        .with_memory(options.memory())
}

pub(crate) fn depth_setting() -> Setting {
    Setting::count("depth", 1000, 1..=1000, "The most joint moves to look ahead; 1000 leaves it to the limits")
}
