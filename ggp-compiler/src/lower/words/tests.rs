//! Scans, truth tables, lines and guessed moves against the interpreter.

use std::sync::Arc;

use ggp_core::program::{Choice, Op, Program, ScalarProgram};
use ggp_core::{GroundGame, Rng, Role, Term};

use super::{Eager, lower_with};
use crate::Sheet;
use crate::cost::budget::{Allowance, Budget};
use crate::ground::ground;
use crate::logic::{split_into_phases, without_the_impossible};
use crate::support::Threads;
use crate::testing::generator::random_sheet;
use crate::testing::properties::assert_same_play;

fn scans(code: &ScalarProgram) -> usize {
    code.kernels().flat_map(|kernel| kernel.ops()).filter(|op| op.scan().is_some()).count()
}

/// Only a truth table is read before the moves are known.
fn truth_tables(code: &ScalarProgram) -> usize {
    code.phases.iter().flat_map(|phase| phase.look.ops()).filter(|op| matches!(op, Op::Lookup(..))).count()
}

/// Checks random sheets, and gives the sum of `count` over their code.
fn check_eagerly(eager: Eager, count: fn(&ScalarProgram) -> usize) -> usize {
    let check = |seed| {
        let text = random_sheet(seed);
        let sheet = Sheet::parse("random.kif", &text).unwrap();
        let ground = ground(sheet.rules(), Budget::new(&Allowance::new(), &mut |_| {})).unwrap();
        let game = split_into_phases(&without_the_impossible(ground), Threads::One);
        let scalar = lower_with(&game, sheet.rules(), Threads::One, Some(eager)).unwrap().program;
        let made = count(&scalar);
        if made > 0 {
            let program = Program { scalar, ..sheet.compile().unwrap().program };
            assert_same_play(seed, &text, Arc::new(GroundGame::tape(program).unwrap()), str::to_owned);
        }
        made
    };
    (0..300).map(check).sum()
}

#[test]
fn any_rule_means_the_same_as_a_scan() {
    let all = check_eagerly(Eager::Scans, scans);
    assert!(all > 1_000, "{all} scans");
}

#[test]
fn any_moves_mean_the_same_in_a_truth_table() {
    let all = check_eagerly(Eager::Tables, truth_tables);
    assert!(all > 50, "{all} tables");
}

#[test]
fn moves_that_depend_on_a_few_small_numbers_are_looked_up() {
    let mut text = String::from("(role solo) (init (a 0)) (init (b 1)) (init (c 2)) (init (d 3)) (goal solo 100)");
    for number in 0..5_usize.pow(4) {
        let ([a, b, c, d], mixed) = ([1, 5, 25, 125].map(|unit| number / unit % 5), number * number % 97);
        text += &format!(" (allows {a} {b} {c} {d} {}) (allows {a} {b} {c} {d} {})", mixed % 5, mixed / 5 % 5);
    }
    text +=
        "(<= (legal solo (push ?n)) (true (a ?a)) (true (b ?b)) (true (c ?c)) (true (d ?d)) (allows ?a ?b ?c ?d ?n))
        (<= (next (a ?n)) (does solo (push ?n))) (<= (next (b ?n)) (true (a ?n)))
        (<= (next (c ?n)) (true (b ?n))) (<= (next (d ?n)) (true (c ?n)))
        (<= terminal (true (a 4)) (true (b 4)))";
    let compilation = Sheet::parse("push.kif", &text).unwrap().compile().unwrap();
    assert_eq!(truth_tables(&compilation.program.scalar), 1, "{}", compilation.stats());
    assert_same_play(1, &text, compilation.into_game(), str::to_owned);
}

#[test]
fn a_playout_that_guesses_its_moves_is_uniform() {
    // The second number must differ from the first, and is the score.
    let digits: String = (0..10).map(|digit| format!("(digit {digit}) ")).collect();
    let text = digits
        + "(role solo) (<= (legal solo (say ?n)) (digit ?n) (not (true (last ?n))))
        (<= (next (last ?n)) (does solo (say ?n))) (<= (next done) (true (last ?n)))
        (<= terminal (true done)) (<= (goal solo ?n) (true (last ?n)))";
    let compilation = Sheet::parse("say.kif", &text).unwrap().compile().unwrap();
    let mut choices = compilation.program.scalar.phases.iter().flat_map(|phase| &phase.choices);
    assert!(choices.all(|choice| matches!(choice, Choice::Among { likely, .. } if likely.len() == 10)));
    let game = compilation.into_game();
    let (mut machine, mut rng, mut times) = (game.machine(), Rng::new(1), [0; 10]);
    let first = game.move_with_term(Role::new(0), &Term::parse("(say 3)").unwrap()).unwrap();
    for _ in 0..90_000 {
        machine.advance_from(game.initial(), &[first]);
        machine.playout(&mut rng);
        times[usize::from(machine.goal(Role::new(0)))] += 1;
    }
    let is_fair = |digit: usize| if digit == 3 { times[digit] == 0 } else { (9_600..10_400).contains(&times[digit]) };
    assert!((0..10).all(is_fair), "{times:?}");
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

#[test]
fn a_line_of_any_length_and_direction_means_the_same() {
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let (width, height, length) = (5 + rng.below(5), 5 + rng.below(5), 4 + rng.below(2));
        let mut text: String = (1..9).map(|number| format!("(succ {number} {})", number + 1)).collect();
        text.extend((1..=width).flat_map(|x| (1..=height).map(move |y| format!("(square {x} {y})"))));
        text += "(role solo) (goal solo 100) (<= terminal (true over))
            (<= (legal solo (mark ?x ?y)) (square ?x ?y) (not (true (cell ?x ?y))))
            (<= (next (cell ?x ?y)) (or (true (cell ?x ?y)) (does solo (mark ?x ?y))))";
        for (across, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let step = |axis: char, by: i32, nth: usize| match by {
                0 => format!("(same ?{axis}{} ?{axis}{nth})", nth - 1),
                1 => format!("(succ ?{axis}{} ?{axis}{nth})", nth - 1),
                _ => format!("(succ ?{axis}{nth} ?{axis}{})", nth - 1),
            };
            let path: String = (1..length).map(|nth| step('x', across, nth) + &step('y', up, nth)).collect();
            let line = |cell: &str| {
                let on = |nth: usize| format!("(square ?x{nth} ?y{nth}) {}", cell.replace('#', &nth.to_string()));
                (0..length).map(on).collect::<String>() + &path
            };
            let (full, at) = (line("(true (cell ?x# ?y#))"), rng.below(length));
            text += &format!("(<= (next (full ?x{at} ?y{at})) {full})");
            text += &format!("(<= (next (open ?x{at} ?y{at})) {})", line("(not (true (cell ?x# ?y#)))"));
            text += &format!("(<= (next seen) {full})");
        }
        text.extend((1..10).map(|number| format!("(same {number} {number})")));
        let game = Sheet::parse("lines.kif", &text).unwrap().compile().unwrap().into_game();
        assert_same_play(seed, &text, game, str::to_owned);
    }
}
