//! The players that build an evaluator from features.

mod clune;
mod kaiser;
mod kuhlmann;
mod linear;
mod magician;

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::search::Evaluator;
use ggp_runtime::{Engine, Game, Limits, Machine, Observation, Position, Rng, Role, Start, Stop};

use crate::testing::{agent, bundled, load};

/// Two pawns on 9 by 3 cells race to the far column. In turn, each stays or steps to a free cell beside it.
const RACE: &str = "
    (role east) (role west) (other east west) (other west east)
    (init (at 1 1 east)) (init (at 9 3 west)) (init (turn east))
    (col 1 2) (col 2 3) (col 3 4) (col 4 5) (col 5 6) (col 6 7) (col 7 8) (col 8 9) (row 1 2) (row 2 3)
    (<= (near ?a ?b) (or (col ?a ?b) (col ?b ?a)))
    (<= (beside ?a ?b) (or (row ?a ?b) (row ?b ?a)))
    (<= (taken ?x ?y) (true (at ?x ?y ?r)))
    (<= (legal ?r stay) (role ?r))
    (<= (legal ?r (go ?u ?y)) (true (turn ?r)) (true (at ?x ?y ?r)) (near ?x ?u) (not (taken ?u ?y)))
    (<= (legal ?r (go ?x ?v)) (true (turn ?r)) (true (at ?x ?y ?r)) (beside ?y ?v) (not (taken ?x ?v)))
    (<= (next (at ?x ?y ?r)) (does ?r (go ?x ?y)))
    (<= (next (at ?x ?y ?r)) (does ?r stay) (true (at ?x ?y ?r)))
    (<= (next (turn ?o)) (true (turn ?r)) (other ?r ?o))
    (<= (won east) (true (at 9 ?y east)))
    (<= (won west) (true (at 1 ?y west)))
    (<= terminal (won ?r))
    (<= (goal ?r 100) (won ?r))
    (<= (goal ?r 0) (role ?r) (not (won ?r)))";

fn on_both_engines(rules: &str) -> [Arc<dyn Game>; 2] {
    [load(rules), Sheet::parse("test.kif", rules).unwrap().load(Some(Engine::Interpreter)).unwrap()]
}

fn start(game: &Arc<dyn Game>, role: usize, playouts: u64) -> Start {
    Start::new(Arc::clone(game), Role::new(role)).with_limits(Limits::playouts(playouts))
}

fn studied<E: Evaluator>(mut evaluator: E, game: &Arc<dyn Game>, role: usize, playouts: u64) -> E {
    evaluator.start(&start(game, role, playouts)).unwrap();
    evaluator
}

/// A machine at the end of a line of joint moves.
fn after<const ROLES: usize>(game: &Arc<dyn Game>, line: &[[&str; ROLES]]) -> Box<dyn Machine> {
    let (mut position, mut machine) = (Position::new(Arc::clone(game)), game.machine());
    line.iter().for_each(|joint| position.play_text(joint).unwrap());
    machine.load(position.state());
    machine
}

fn value(evaluator: &mut impl Evaluator, mut machine: Box<dyn Machine>, role: usize) -> f32 {
    evaluator.evaluate(&mut *machine, Role::new(role), &mut Rng::new(0))
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn after_any_study_each_plays_legally_and_a_seed_repeats_its_moves() {
    let stop = Stop::new();
    stop.raise();
    let starts = [Limits::playouts(0), Limits::playouts(8), Limits::default().with_stop(stop)];
    let [_, interpreted] = on_both_engines(RACE);
    for game in ["tictactoe", "light-cycles", "eight-puzzle", "nim"].map(bundled).iter().chain([&interpreted]) {
        for spec in ["linear", "kuhlmann", "kuhlmann:choice=parallel,threads=2", "clune", "kaiser", "magician"] {
            for limits in &starts {
                let run = || {
                    let (mut player, mut position) = (agent(spec), Position::new(Arc::clone(game)));
                    player.start(&start(game, 0, 0).with_limits(limits.clone())).unwrap();
                    let mut line = Vec::new();
                    while line.len() < 3 && !position.is_terminal() {
                        let mut joint: Vec<_> = position.roles().map(|role| position.legal(role)[0]).collect();
                        joint[0] = player.choose(&Limits::playouts(20)).unwrap();
                        position.play(&joint).unwrap();
                        player.observe(Observation::Joint(&joint));
                        line.push(joint);
                    }
                    line
                };
                assert_eq!(run(), run(), "{spec}");
            }
        }
    }
}
