//! What the published players make of chance and of hidden information.

use std::sync::Arc;

use ggp_agents::{Spec, SymbolicError, SymbolicSolution, TrainError};
use ggp_runtime::search::DEFAULT_MEMORY;
use ggp_runtime::{Agent, Game, Limits, Role, Start};

use crate::support::{agent, bundled, load};

fn refusal(spec: &str, game: &Arc<dyn Game>) -> String {
    // No limit would end this start, so the refusal must come before any study.
    let limits = Limits::playouts(u64::MAX);
    agent(spec).start(&Start::new(Arc::clone(game), Role::new(0)).with_limits(limits)).unwrap_err().to_string()
}

/// Tic-tac-toe, with percepts that give every move away.
fn announced() -> Arc<dyn Game> {
    load(&format!("{} (<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m))", ggp_games::find("tictactoe").unwrap().rules))
}

#[test]
fn players_that_have_no_place_for_chance_decline_it() {
    let game = bundled("pig");
    for spec in ["gamer", "chinook", "samuel", "blondie", "neat", "ants", "tit-for-tat"] {
        assert!(refusal(spec, &game).contains("chance"), "{spec}");
    }
}

#[test]
fn the_other_players_take_a_gamble_just_when_the_odds_favour_it() {
    // Standing pays 50. A throw pays 100 unless it is a loser, which is also what `random` would like.
    let gamble = |losers: &str| {
        load(&format!(
            "(role random) (role r) (init open) (face 1) (face 2) (face 3) (face 4) (face 5) {losers}
             (<= (legal r stand) (true open)) (<= (legal r bet) (true open)) (<= (legal random wait) (true open))
             (<= (legal r wait) (true staked)) (<= (legal random (throw ?n)) (true staked) (face ?n))
             (<= (next staked) (does r bet)) (<= (next (paid 50)) (does r stand))
             (<= (next (paid 0)) (does random (throw ?n)) (loser ?n))
             (<= (next (paid 100)) (does random (throw ?n)) (not (loser ?n)))
             (<= terminal (true (paid ?x))) (<= (goal r ?x) (true (paid ?x))) (<= (goal random 100) (true (paid 0)))"
        ))
    };
    let games = [(gamble("(loser 1)"), "bet"), (gamble("(loser 1) (loser 2) (loser 3) (loser 4)"), "stand")];
    for spec in ["linear", "kuhlmann", "clune", "kaiser", "magician", "flux", "distance", "cilp", "cadia", "mini"] {
        for (game, best) in &games {
            let (mut agent, role) = (agent(spec), Role::new(1));
            agent.start(&Start::new(Arc::clone(game), role).with_limits(Limits::playouts(20))).unwrap();
            assert_eq!(game.move_name(role, agent.choose(&Limits::playouts(500)).unwrap()).unwrap(), *best, "{spec}");
        }
    }
}

#[test]
fn only_a_refusal_for_want_of_the_state_names_the_agents_that_do_without() {
    assert!(refusal("clune", &bundled("kuhn-poker")).ends_with("; try `default` or `ismcts`"));
    assert!(refusal("tit-for-tat", &announced()).ends_with("a role has no choice in the first step"));
}

#[test]
fn training_and_symbolic_search_refuse_chance_and_percepts() {
    let (spec, limits): (Spec, _) = ("samuel".parse().unwrap(), Limits::playouts(100_000));
    let errors = |game: Arc<dyn Game>| {
        let solved = SymbolicSolution::new(&game, game.initial(), &limits, DEFAULT_MEMORY);
        solved.err().zip(spec.train(game, &limits, 0, |_| {}).err())
    };
    assert_eq!(errors(bundled("pig")), Some((SymbolicError::Chance, TrainError::Chance)));
    assert_eq!(errors(announced()), Some((SymbolicError::Percepts, TrainError::Percepts)));
}
