//! Scans against the interpreter.

use std::sync::Arc;

use ggp_core::GroundGame;
use ggp_core::program::{Program, ScalarProgram};

use super::lower_with;
use crate::Sheet;
use crate::cost::budget::{Allowance, Budget};
use crate::ground::ground;
use crate::logic::{split_into_phases, without_the_impossible};
use crate::testing::generator::random_sheet;
use crate::testing::properties::assert_same_play;

fn scans(code: &ScalarProgram) -> usize {
    code.kernels().flat_map(|kernel| kernel.ops()).filter(|op| op.scan().is_some()).count()
}

#[test]
fn any_rule_means_the_same_as_a_scan() {
    let mut all = 0;
    for seed in 0..300 {
        let text = random_sheet(seed);
        let sheet = Sheet::parse("random.kif", &text).unwrap();
        let ground = ground(sheet.rules(), Budget::new(&Allowance::new(), &mut |_| {})).unwrap();
        let game = split_into_phases(&without_the_impossible(ground));
        let scalar = lower_with(&game, sheet.rules(), true).unwrap().program;
        all += scans(&scalar);
        let program = Program { scalar, ..sheet.compile().unwrap().program };
        assert_same_play(seed, &text, Arc::new(GroundGame::tape(program).unwrap()), str::to_owned);
    }
    assert!(all > 1_000, "{all} scans");
}

/// A sheet in which `z` mixes two numbers, with more `rules`.
fn mixing(rules: &str) -> String {
    const MODULUS: usize = 59;
    let pairs = (0..MODULUS).flat_map(|a| (0..MODULUS).map(move |b| (a, b)));
    let table: String = pairs.map(|(a, b)| format!("(mix {a} {b} {}) ", (a * b + a + 1) % MODULUS)).collect();
    table
        + "(role solo) (init (x 2)) (init (y 3)) (legal solo keep) (legal solo swap) (goal solo 100)
        (<= (z ?c) (true (x ?a)) (true (y ?b)) (mix ?a ?b ?c))
        (<= (next (x ?c)) (z ?c))
        (<= (next (y ?b)) (does solo keep) (true (y ?b)))
        (<= (next (y ?a)) (does solo swap) (true (x ?a)))"
        + rules
}

const ENDS: &str = "(<= terminal (true (x 0))) (<= terminal (true (y 7)))";

#[test]
fn a_product_of_two_numbers_is_looked_up() {
    let text = mixing(ENDS);
    let compilation = Sheet::parse("mix.kif", &text).unwrap().compile().unwrap();
    assert_eq!(scans(&compilation.program.scalar), 1);
    assert!(compilation.stats().scalar_operations < 200, "{}", compilation.stats());
    assert_same_play(1, &text, compilation.into_game(), str::to_owned);
}

#[test]
fn a_loop_may_read_a_scan_that_only_a_later_kernel_needs() {
    let text = mixing(
        "(<= (next f) (does solo swap)) (<= (next g) (true f)) (<= (next k) (true g)) (<= (next m) b)
        (<= a (true f)) (<= a (true f) b) (<= a (true g) (true k)) (<= b a (true g)) (<= b (z 5))
        (<= terminal a (true (x 0))) (<= terminal (true (y 7)) (true m))",
    );
    let compilation = Sheet::parse("loop.kif", &text).unwrap().compile().unwrap();
    assert!(scans(&compilation.program.scalar) > 0);
    assert_same_play(1, &text, compilation.into_game(), str::to_owned);
}

#[test]
fn a_game_with_sees_has_no_scans_even_if_nothing_is_ever_seen() {
    let text = mixing(ENDS) + "(<= (sees solo hello) (true (x nothing)))";
    assert_eq!(scans(&Sheet::parse("blind.kif", &text).unwrap().compile().unwrap().program.scalar), 0);
}
