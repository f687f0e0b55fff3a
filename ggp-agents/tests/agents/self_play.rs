//! The agent that learns a network by self-play.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Engine, Game, Limits, Observation, Position, Rng, Role, Start};

use crate::support::{agent, bundled, load, started};

/// Three roles take one or two of four stones in turn. The last to take gets 100, and the next in turn 30.
/// If `a` takes two, `b` wins and `a` gets 0. If `a` takes one, `b` takes two and `c` wins, or one and `c` wins too.
const STONES: &str = "
    (role a) (role b) (role c) (init (left 4)) (init (turn a)) (after a b) (after b c) (after c a)
    (less 4 1 3) (less 4 2 2) (less 3 1 2) (less 3 2 1) (less 2 1 1) (less 2 2 0) (less 1 1 0)
    (<= (legal ?r (take ?n)) (true (turn ?r)) (true (left ?x)) (less ?x ?n ?y))
    (<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
    (<= (next (left ?y)) (does ?r (take ?n)) (true (left ?x)) (less ?x ?n ?y))
    (<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
    (<= terminal (true (left 0)))
    (<= (goal ?r 100) (after ?r ?s) (true (turn ?s)))
    (<= (goal ?r 30) (true (turn ?r)))
    (<= (goal ?s 0) (true (turn ?r)) (after ?r ?s))";

/// The mean score of a started agent for the first role against random play, when it looks one move ahead.
fn score_at_a_glance(agent: &mut dyn Agent, game: &Arc<dyn Game>, matches: u32) -> f64 {
    let (role, mut rng, mut total) = (Role::new(0), Rng::new(5), 0.0);
    for _ in 0..matches {
        agent.start(&Start::new(Arc::clone(game), role)).unwrap();
        let mut position = Position::new(Arc::clone(game));
        while !position.is_terminal() {
            let joint =
                [agent.choose(&Limits::playouts(1)).unwrap(), *rng.choose(position.legal(Role::new(1))).unwrap()];
            position.play(&joint).unwrap();
            agent.observe(Observation::Joint(&joint));
        }
        total += f64::from(position.goals()[0]);
    }
    total / f64::from(matches)
}

#[test]
fn what_it_learns_wins_without_search_and_is_kept_for_the_next_match() {
    let (game, mut agent) = (bundled("breakthrough"), agent("selfplay"));
    agent.start(&Start::new(Arc::clone(&game), Role::new(0)).with_limits(Limits::playouts(3_000_000))).unwrap();
    let score = score_at_a_glance(&mut agent, &game, 100);
    assert!(score >= 90.0 && agent.shortfall().is_none(), "{score}");
}

#[test]
fn a_search_to_the_end_finds_each_roles_value() {
    for (game, values) in [(bundled("tictactoe"), &[50.0, 50.0][..]), (load(STONES), &[30.0, 0.0, 100.0])] {
        let mut agent = started("selfplay", &game, 0, 1);
        agent.choose(&Limits::playouts(2_000_000));
        let report = agent.report();
        assert_eq!(Vec::from_iter(report.values.iter().map(|value| value.round())), values);
        assert!(report.playouts < 2_000_000);
        let mut position = Position::new(game);
        report.line.iter().for_each(|joint| position.play(joint).unwrap());
    }
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let mut agent = started("selfplay:memory=2", &bundled("connect-four"), 0, 1);
    agent.choose(&Limits::playouts(300_000));
    let report = agent.report();
    assert!((300_000..300_010).contains(&report.playouts), "{}", report.playouts);
    assert!(report.candidates.iter().map(|candidate| candidate.visits).sum::<u64>() > 300_000 / 10);
}

#[test]
fn it_says_why_it_declines_a_game() {
    let rules = ggp_games::find("nim").unwrap().rules;
    let interpreted = Sheet::parse("test.kif", rules).unwrap().load(Some(Engine::Interpreter)).unwrap();
    for (game, words) in [
        (bundled("light-cycles"), "several choose at once"),
        (bundled("pig"), "without chance"),
        (bundled("eight-puzzle"), "two or more roles"),
        (interpreted, "the interpreter"),
    ] {
        let refusal = agent("selfplay").start(&Start::new(game, Role::new(0))).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_start_that_is_stopped_at_once_is_a_shortfall() {
    let (limits, mut agent) = (Limits::playouts(1_000).with_stop(ggp_runtime::Stop::new()), agent("selfplay"));
    limits.stop.iter().for_each(|stop| stop.raise());
    agent.start(&Start::new(bundled("connect-four"), Role::new(0)).with_limits(limits)).unwrap();
    assert!(agent.shortfall().unwrap().contains("no match of self-play"));
}
