//! A game on which the two kinds of distance differ.

use std::collections::BTreeMap;

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::Limits;

use super::graded::Refinement;
use super::nearness::{Level, Nearness};

/// A knight on a board of 4 by 4, which may take a coin as it jumps.
const KNIGHT: &str = "
    (role r) (init (at 1 1 knight)) (init (coins 0)) (init (step 0))
    (up 0 1) (up 1 2) (up 2 3) (up 3 4) (up 4 5) (up 5 6) (up 6 7) (up 7 8) (mood take) (mood leave)
    (one 1 2) (one 2 3) (one 3 4) (one 2 1) (one 3 2) (one 4 3) (two 1 3) (two 2 4) (two 3 1) (two 4 2)
    (<= (legal r (jump ?u ?v ?m)) (true (at ?x ?y knight)) (one ?x ?u) (two ?y ?v) (mood ?m))
    (<= (legal r (jump ?u ?v ?m)) (true (at ?x ?y knight)) (two ?x ?u) (one ?y ?v) (mood ?m))
    (<= (next (at ?u ?v knight)) (does r (jump ?u ?v ?m)))
    (<= (next (coins ?n)) (true (coins ?n)) (does r (jump ?u ?v leave)))
    (<= (next (coins ?m)) (true (coins ?n)) (does r (jump ?u ?v take)) (up ?n ?m))
    (<= (next (step ?m)) (true (step ?n)) (up ?n ?m))
    (<= terminal (true (step 8))) (goal r 0)";

/// The level of each fact in the first state.
pub(super) fn levels_at_start(refine: Refinement) -> BTreeMap<String, Level> {
    let sheet = Sheet::parse("knight.kif", KNIGHT).unwrap();
    let (game, rules) = (sheet.load(None).unwrap(), sheet.ground_rules(&Allowance::new()).unwrap());
    let terms = || rules.facts().iter().map(|fact| &fact.term);
    let mut nearness = Nearness::new(&*game, terms(), &Vec::from_iter(0..rules.facts().len()));
    refine(&*game, &rules, &mut nearness, &Limits::playouts(100));
    terms().map(ToString::to_string).zip(nearness.read(&*game, game.initial()).iter().copied()).collect()
}
