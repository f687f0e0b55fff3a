//! Players that reason from the form of the rules.

#[cfg(test)]
mod fixtures;
mod fluents;
mod gamer;
mod graded;
mod nearness;
mod network;
mod structures;
mod yager;

use self::gamer::Gamer;
pub use self::gamer::{SymbolicError, SymbolicSolution};
use self::graded::{Graded, Refinement};
use self::network::Network;
use self::yager::Yager;
use crate::builtin::mcts;
use crate::parts::{Explainer, Named, explain, limited};
use crate::{Entry, Options, Setting};

/// Under 1, so that roles with the same goals still seek them.
const RIVALRY: f64 = 0.9;

pub(crate) fn entries() -> Vec<Entry> {
    vec![flux(), distance(), cilp(), gamer()]
}

pub(crate) fn evaluators() -> Vec<Named> {
    vec![
        Named::new("flux", || Graded::new(Yager::DEFAULT, Some(structures::refine), RIVALRY)),
        Named::new("distance", || Graded::new(Yager::DEFAULT, Some(fluents::refine), RIVALRY)),
        Named::new("cilp", || Graded::new(Network::default(), None, RIVALRY)),
    ]
}

fn flux() -> Entry {
    explain::entry("flux", "Fluxplayer: the fuzzy truth of the goal and terminal rules", |options| {
        fuzzy(options, options.flag("structures").then_some(structures::refine))
    })
    .with([Setting::flag("structures", true, "Grade facts by distances on boards, in quantities and in counters")])
    .with(fuzzy_settings())
}

fn distance() -> Entry {
    explain::entry("distance", "Fuzzy truth of the goals, with each fact's distance in moves", |options| {
        fuzzy(options, Some(fluents::refine))
    })
    .with(fuzzy_settings())
}

fn cilp() -> Entry {
    explain::entry("cilp", "The goal rules translated into a neural network, by C-IL2P", |options| {
        Graded::new(Network::default(), None, options.number("rivalry"))
    })
    .with([rivalry_setting()])
}

fn gamer() -> Entry {
    Entry::new("gamer", "Gamer: solves the game with BDDs in the start clock, or else plays UCT", |options| {
        Gamer::new(mcts::uct(options), options.memory(), Explainer::of("gamer", options))
    })
    .with([mcts::exploration_setting(), explain::setting(), Setting::memory()])
    .limited(limited::settings())
}

fn fuzzy(options: &Options, refinement: Option<Refinement>) -> Graded<Yager> {
    let (truth, threshold) = (options.number("truth"), options.number("threshold"));
    Graded::new(Yager { truth, threshold, exponent: options.count("q") as i32 }, refinement, options.number("rivalry"))
}

fn fuzzy_settings() -> [Setting; 4] {
    let Yager { truth, threshold, exponent } = Yager::DEFAULT;
    [
        Setting::number("truth", truth, 0.51..=1.0, "The degree of a fact that holds"),
        Setting::number("threshold", threshold, 0.51..=1.0, "The least degree of any formula that holds"),
        Setting::count(
            "q",
            exponent as u64,
            1..=30,
            "Yager's exponent: the higher, the nearer `and` is to the minimum",
        ),
        rivalry_setting(),
    ]
}

fn rivalry_setting() -> Setting {
    Setting::number("rivalry", RIVALRY, 0.0..=1.0, "How much the other players' goals count against its own")
}
