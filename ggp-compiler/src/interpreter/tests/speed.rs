//! What the solver learns in play, judged by its count of work.

use std::fmt::Write;

use super::{ENDLESS, Interpreter, load};
use crate::interpreter::solver::Solver;
use crate::interpreter::state;
use crate::interpreter::tuner::Tuner;
use crate::rules::RelationId;

/// Asks for the legal moves in the initial state anew, and gives their number and the work that took.
fn ask_legal(game: &Interpreter, solver: &mut Solver, tuner: Option<&mut Tuner>) -> (usize, u64) {
    let legal = solver.question(RelationId::LEGAL, 1, 1);
    if let Some(tuner) = tuner {
        tuner.between_states(solver);
        tuner.note(legal, &game.roles);
    }
    let before = solver.work.total;
    solver.database.set_state(state::decode(&game.initial));
    let first = solver.solve(legal, &game.roles, game.shared.limits).unwrap();
    (solver.answers(legal, first).count(), solver.work.total - before)
}

#[test]
fn the_tuner_mends_a_bad_order_at_a_fair_price() {
    // Nothing tells the planner that `many` is long and `few` is short.
    let mut text = format!(
        "{ENDLESS} (init (mark 3 4))
        (<= (many ?x ?y) (true (spot ?x)) (true (spot ?y)))
        (<= (few ?x ?y) (true (mark ?x ?y)))
        (<= (legal solo (go ?x ?y)) (many ?x ?y) (few ?x ?y))"
    );
    (0..15).for_each(|spot| write!(text, "(init (spot {spot}))").unwrap());
    let game = load(&text);
    let (mut solver, mut tuner) = (Solver::new(&game.shared), Tuner::new(game.shared.limits));
    let runs: Vec<(usize, u64)> = (0..2000).map(|_| ask_legal(&game, &mut solver, Some(&mut tuner))).collect();

    assert!(runs.iter().all(|&(moves, _)| moves == 1));
    assert!(runs[1999].1 * 10 < runs[1].1, "from {} to {}", runs[1].1, runs[1999].1);
    let play: u64 = runs.iter().map(|&(_, work)| work).sum();
    assert!(solver.work.total < 2 * play, "{} in all, for {play} of play", solver.work.total);
}

#[test]
fn a_static_relation_that_is_asked_much_is_stored() {
    let mut text = format!(
        "{ENDLESS}
        (<= (less ?x ?y) (step ?x ?y))
        (<= (less ?x ?z) (step ?x ?y) (less ?y ?z))
        (<= (legal solo (go ?x ?y)) (true (spot ?x)) (true (spot ?y)) (less ?x ?y))"
    );
    (0..20).for_each(|spot| write!(text, "(init (spot {spot}))").unwrap());
    (0..60).for_each(|spot| write!(text, "(step {spot} {})", spot + 1).unwrap());
    let game = load(&text);
    let mut solver = Solver::new(&game.shared);
    assert_eq!(ask_legal(&game, &mut solver, None).0, 20 * 19 / 2);
    assert_eq!(solver.database.derived_statics().len(), 1);
    assert_eq!(ask_legal(&game, &mut solver, None).0, 20 * 19 / 2);
    assert_eq!(solver.database.derived_statics().len(), 0);
}

#[test]
fn a_try_at_storing_a_huge_static_relation_costs_no_more_than_play_has() {
    let mut text = format!(
        "{ENDLESS}
        (<= (triple ?x ?y ?z) (number ?x) (number ?y) (number ?z))
        (<= (legal solo (go ?y ?z)) (true (spot ?x)) (triple ?x ?y ?z))"
    );
    (0..4).for_each(|spot| write!(text, "(init (spot {spot}))").unwrap());
    (0..150).for_each(|number| write!(text, "(number {number})").unwrap());
    let game = load(&text);
    let mut solver = Solver::new(&game.shared);
    let [first, second] = [(); 2].map(|()| ask_legal(&game, &mut solver, None));
    assert_eq!([first.0, second.0], [150 * 150; 2]);
    assert!(second.1 < 2 * first.1, "{} after {}", second.1, first.1);
}
