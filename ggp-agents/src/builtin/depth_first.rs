//! The depth-first agents, each over any evaluator.

use ggp_runtime::search::AlphaBeta;

use crate::parts::alpha_beta::{depth_setting, entry, one_thread_settings, search};
use crate::parts::{Evaluators, limited};
use crate::{Entry, Setting};

pub(crate) fn entries(evaluators: &'static Evaluators) -> Vec<Entry> {
    vec![minimax(evaluators), alphabeta(evaluators), mtdf(evaluators)]
}

fn minimax(evaluators: &'static Evaluators) -> Entry {
    Entry::new("minimax", "Minimax with no pruning, deepened step by step", |options| {
        let agent = AlphaBeta::minimax().with_depth(options.count("depth") as u32);
        agent.with_evaluator(evaluators.chosen(options))
    })
    .with([evaluators.setting("goal"), depth_setting()])
    .limited(limited::one_thread_settings())
}

fn alphabeta(evaluators: &'static Evaluators) -> Entry {
    entry("alphabeta", "Iterative-deepening alpha-beta; paranoid with more than two roles", |options| {
        evaluators.chosen(options)
    })
    .with([evaluators.setting("goal")])
}

fn mtdf(evaluators: &'static Evaluators) -> Entry {
    Entry::new("mtdf", "MTD(f): alpha-beta's value from a series of searches with no window", |options| {
        let agent = search(options).with_mtdf(options.number("grain") as f32);
        agent.with_evaluator(evaluators.chosen(options))
    })
    .limited(one_thread_settings())
    .with([
        evaluators.setting("goal"),
        Setting::number("grain", 0.25, 0.001..=50.0, "Estimates are rounded to multiples of this many points"),
    ])
}
