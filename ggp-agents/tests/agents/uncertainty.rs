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
