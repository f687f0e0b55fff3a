//! Every agent, given work to do at the start, on games that leave it nothing to study or no end to reach.

use std::sync::Arc;

use ggp_agents::Registry;
use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Engine, Limits, Position, Role, Start, Stop};

use crate::support::agent;

/// Two roles, of which the first chooses among three places.
const WALK: &str = "(role a) (role b) (place 0) (place 1) (place 2) (<= (legal a (go ?p)) (place ?p))";
const MOVING: &str = "(init (at 0)) (<= (next (at ?p)) (does a (go ?p)))";

/// Each agent declines, or has a legal move if there is one.
fn check(rules: &str, engine: Engine, limits: &Limits) {
    let (game, role) = (Sheet::parse("odd.kif", rules).unwrap().load(Some(engine)).unwrap(), Role::new(0));
    let (start, position) = (Start::new(Arc::clone(&game), role).with_limits(limits.clone()), Position::new(game));
    for entry in Registry::default().entries() {
        let mut agent = agent(entry.name);
        if agent.start(&start).is_ok() {
            let chosen = agent.choose(&Limits::playouts(1));
            let is_legal = chosen.is_some_and(|action| position.legal(role).contains(&action));
            assert!(is_legal || position.is_terminal(), "{} on {rules}", entry.name);
            assert!(agent.report().values.iter().all(|value| value.is_finite()), "{} on {rules}", entry.name);
        }
    }
}

fn check_both_engines(rules: &str) {
    for engine in [Engine::Tape, Engine::Interpreter] {
        check(rules, engine, &Limits::playouts(100));
    }
}

#[test]
fn a_game_that_is_over_at_once() {
    check_both_engines(&format!("{WALK} {MOVING} (legal b wait) (<= terminal (true (at 0))) (goal a 0) (goal b 0)"));
}

#[test]
fn a_game_in_which_a_rival_runs_out_of_moves_and_has_no_score() {
    check_both_engines(&format!(
        "{WALK} {MOVING} (<= (legal b wait) (true (at 0))) (<= terminal (true (at 3))) (<= (goal a 9) (true (at 1)))"
    ));
}

#[test]
fn a_game_with_no_facts_and_no_end() {
    let rules = format!("{WALK} (legal b wait) (<= terminal (true over)) (goal a 0) (goal b 100)");
    check(&rules, Engine::Tape, &Limits::playouts(2));
}

#[test]
fn a_puzzle_of_one_step_with_nested_terms() {
    check_both_engines(
        "(role a) (legal a left) (legal a right) (init (path home)) (goal a 0)
         (<= (next (path (then home ?m))) (does a ?m)) (<= terminal (not (true (path home))))",
    );
}

#[test]
fn games_with_percepts_that_are_over_at_once_or_leave_a_rival_no_move() {
    let blind = format!("{WALK} {MOVING} (role random) (legal random left) (legal random right) (sees a nothing)");
    for rest in
        ["(legal b wait) (<= terminal (true (at 0)))", "(<= (legal b wait) (true (at 0))) (<= terminal (true (at 3)))"]
    {
        check(&format!("{blind} {rest} (goal a 0) (goal b 100)"), Engine::Interpreter, &Limits::playouts(100));
    }
}

#[test]
fn a_start_that_is_stopped_at_once() {
    let stop = Stop::new();
    stop.raise();
    check(ggp_games::find("tictactoe").unwrap().rules, Engine::Tape, &Limits::default().with_stop(stop));
}
