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
        let scalar = lower_with(&game, &sheet.rules().symbols, true).unwrap().program;
        all += scans(&scalar);
        let program = Program { scalar, ..sheet.compile().unwrap().program };
        assert_same_play(seed, &text, Arc::new(GroundGame::tape(program).unwrap()), str::to_owned);
    }
    assert!(all > 1_000, "{all} scans");
}

#[test]
fn a_product_of_two_numbers_is_looked_up() {
    const MODULUS: usize = 59;
    let pairs = (0..MODULUS).flat_map(|a| (0..MODULUS).map(move |b| (a, b)));
    let table: String = pairs.map(|(a, b)| format!("(mix {a} {b} {}) ", (a * b + a + 1) % MODULUS)).collect();
    let text = table
        + "(role solo) (init (x 2)) (init (y 3)) (legal solo keep) (legal solo swap)
        (<= (next (x ?c)) (true (x ?a)) (true (y ?b)) (mix ?a ?b ?c))
        (<= (next (y ?b)) (does solo keep) (true (y ?b)))
        (<= (next (y ?a)) (does solo swap) (true (x ?a)))
        (<= terminal (true (x 0))) (<= terminal (true (y 7))) (goal solo 100)";
    let compilation = Sheet::parse("mix.kif", &text).unwrap().compile().unwrap();
    assert_eq!(scans(&compilation.program.scalar), 1);
    assert!(compilation.stats().scalar_operations < 200, "{}", compilation.stats());
    assert_same_play(1, &text, compilation.into_game(), str::to_owned);
}
