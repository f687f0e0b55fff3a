//! The rewritten rules against the sheet's own, on the interpreter.

use std::sync::Arc;

use ggp_core::Game;

use super::Plan;
use crate::cost::budget::Budget;
use crate::ground::{Ground, ground_as_written, ground_draft};
use crate::testing::generator::random_sheet;
use crate::testing::positions::assert_positions_play_rightly;
use crate::testing::properties::assert_same_play;
use crate::{Allowance, Sheet};

/// The game with every rewrite that applies, and its ground rules as a share of those that it has as written.
fn rewritten(text: &str) -> Option<(Arc<dyn Game>, f64)> {
    let (sheet, allowance) = (Sheet::parse("test.kif", text).unwrap(), Allowance::new());
    let draft = Plan::of(sheet.rules())?.carry_out(&mut Budget::new(&allowance, &mut |_| {})).unwrap();
    let ground = ground_draft(&draft, Budget::new(&allowance, &mut |_| {})).unwrap();
    let size = |ground: &Ground| ground.logic.size() as f64;
    let share = size(&ground) / size(&ground_as_written(sheet.rules(), Budget::new(&allowance, &mut |_| {})).unwrap());
    Some((sheet.compile_ground(ground).into_game(), share))
}

fn assert_same_and_smaller(text: &str, most: f64) {
    let (game, share) = rewritten(text).unwrap();
    (0..8).for_each(|seed| assert_same_play(seed, text, Arc::clone(&game), str::to_owned));
    assert_positions_play_rightly(0, text, &game, 100);
    assert!(share < most, "{share}");
}

#[test]
fn random_and_bundled_sheets_play_alike() {
    let (texts, mut changed) =
        ((0..400).map(random_sheet).chain(ggp_games::ALL.iter().map(|game| game.rules.to_owned())), 0);
    for (text, seed) in texts.zip(0..) {
        if let Some((game, _)) = rewritten(&text) {
            assert_same_play(seed, &text, game, str::to_owned);
            changed += 1;
        }
    }
    assert!(changed > 40, "{changed}");
}

/// Guards on a ring keep watch on the king, who may be one of several. A guard cannot be taken by its own rule.
const GUARDS: &str = "(role solo) KINGS (init (at 2 pawn)) (init (at 6 pawn)) (init (at 4 guard)) (init (at 7 guard)) (init (step 0))
    (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8) (succ 8 9) (succ 9 0)
    (<= (place ?a) (succ ?a ?b)) (kind king royal) (kind pawn plain) (kind guard plain)
    (<= (taken ?a) (true (at ?a ?k)))
    (<= (line ?a ?b ?gone ?way) (succ ?a ?b) (place ?gone) (kind ?way plain))
    (<= (line ?a ?c ?b ?way) (succ ?a ?b) (line ?b ?c ?b ?way))
    (<= (line ?a ?c ?gone ?way) (succ ?a ?b) (not (taken ?b)) (line ?b ?c ?gone ?way))
    (<= (exposed ?k ?gone ?spared ?way) (true (at ?g guard)) (line ?g ?k ?gone ?way) (place ?spared) (distinct ?g ?spared))
    (<= (exposed ?k ?gone ?spared pawn) (true (at ?g pawn)) (succ ?k ?g) (place ?gone) (place ?spared) (true (step 3)))
    (<= (legal solo (go ?p ?a ?b)) (true (at ?a ?p)) (place ?b) (not (taken ?b))
        (kind ?r royal) (true (at ?k ?r)) (not (exposed ?k ?a ?b pawn)))
    (legal solo wait)
    (<= (left ?a) (does solo (go ?p ?a ?b)))
    (<= (next (at ?b ?p)) (does solo (go ?p ?a ?b)))
    (<= (next (at ?a ?p)) (true (at ?a ?p)) (not (left ?a)))
    (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
    (<= terminal (true (step 9))) (<= (goal solo 100) (taken 1))";

#[test]
fn one_king_is_taken_out_of_the_rules_and_two_are_not() {
    let claims_proved = |text: &str| {
        let sheet = Sheet::parse("test.kif", text).unwrap();
        let Plan { draft, claims } = Plan::of(sheet.rules()).unwrap();
        let relaxed = super::finish(super::uniqueness::relaxed(draft), &mut |_| false);
        super::uniqueness::prove(&relaxed, claims, &mut Budget::new(&Allowance::new(), &mut |_| {})).unwrap().0.len()
    };
    let one = GUARDS.replace("KINGS", "(init (at 0 king))");
    let two = GUARDS.replace("KINGS", "(init (at 0 king)) (init (at 5 king))");
    let crowned = GUARDS.replace("KINGS", "(init (at 0 king)) (<= (next (at 1 king)) (true (step 2)))");
    assert_eq!([&one, &two, &crowned].map(|text| claims_proved(text)), [1, 0, 0]);
    assert_same_and_smaller(&one, 0.5);
    // This king is not in check, so it can move, and a position may put it anywhere. A second one must be refused.
    let roaming = GUARDS.replace("KINGS", "(init (at 3 king))");
    assert_same_and_smaller(&roaming, 1.0);
    let refusal = rewritten(&roaming).unwrap().0.parse_state("(at 3 king) (at 5 king) (step 1)").unwrap_err();
    assert_eq!(refusal.to_string(), "no state of this game has `(at 3 king)` and `(at 5 king)` together");
    [two, crowned].iter().for_each(|text| assert_same_and_smaller(text, 1.5));
}

#[test]
fn a_count_that_is_handed_back_goes_forwards() {
    let numbers: String = (0..12).map(|n| format!("(succ {n} {}) ", n + 1)).collect();
    let rules = "(role solo) (<= (cell ?a) (succ ?a ?b))
        (<= (legal solo (light ?a)) (cell ?a) (not (true (lit ?a))))
        (<= (next (lit ?a)) (or (does solo (light ?a)) (true (lit ?a))))
        (<= (count 12 ?n ?n) (cell ?n))
        (<= (count ?a ?n ?all) (succ ?a ?b) (true (lit ?a)) (succ ?n ?m) (count ?b ?m ?all))
        (<= (count ?a ?n ?all) (succ ?a ?b) (not (true (lit ?a))) (count ?b ?n ?all))
        (<= terminal (count 0 0 7)) (<= terminal (true (lit 2)) (not (count 6 1 1))) (<= (goal solo ?n) (count 0 0 ?n))";
    assert_same_and_smaller(&(numbers + rules), 0.6);
}

#[test]
fn the_parts_of_a_move_are_read_apart_and_a_counter_stops_at_the_end() {
    let numbers: String = (0..20).map(|n| format!("(succ {n} {}) ", n + 1)).collect();
    let rules = "(role solo) (init (size 2)) (init (holds 1 0)) (init (holds 2 1)) (sum 0 0 0) (sum 0 1 1) (sum 1 0 1) (sum 1 1 0)
        (<= (upto ?a ?a) (succ ?z ?a)) (<= (upto ?a ?c) (succ ?b ?c) (upto ?a ?b))
        (<= (legal solo (add ?a ?b)) (true (size ?n)) (upto ?a ?n) (upto ?b ?n))
        (<= (next (holds ?m ?s)) (does solo (add ?a ?b)) (true (holds ?a ?x)) (true (holds ?b ?y)) (sum ?x ?y ?s)
            (true (size ?n)) (succ ?n ?m))
        (<= (next (holds ?a ?x)) (true (holds ?a ?x))) (<= (next (size ?m)) (true (size ?n)) (succ ?n ?m))
        (<= terminal (true (size 7))) (<= (goal solo 100) (true (holds 7 1)))";
    assert_same_and_smaller(&(numbers + rules), 0.2);
}

#[test]
fn a_loop_that_takes_a_term_apart_is_not_turned_round() {
    let text = "(role solo) (init (holds (s (s z)))) (legal solo wait) (<= (next done) (does solo wait))
        (<= (inside ?term found) (true (holds ?term)))
        (<= (inside ?term ?result) (inside (s ?term) ?result))
        (<= terminal (true done)) (<= (goal solo 100) (inside z found))";
    assert!(Plan::of(Sheet::parse("test.kif", text).unwrap().rules()).is_none());
}

#[test]
fn terms_that_double_when_rules_are_joined_are_left_apart() {
    let level = |n| format!("(<= (wide{n} ?a ?b ?c ?d) (wide{} (pair ?a ?a) ?b ?c ?d) (place ?a))", n + 1);
    let levels: String = (0..64).map(level).collect();
    let text = format!(
        "(role solo) (init (at 1)) (place 1) {levels} (<= (wide64 ?a ?b 1 1) (true (at ?a)) (true (at ?b)))
        (<= (legal solo wait) (true (at ?k)) (wide0 1 ?k 1 1)) terminal (goal solo 0)"
    );
    let (game, _) = rewritten(&text).unwrap();
    assert_same_play(0, &text, game, str::to_owned);
}
