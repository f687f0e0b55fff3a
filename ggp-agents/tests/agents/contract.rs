//! What every agent promises. An agent joins these checks by being registered.

use std::sync::Arc;

use ggp_agents::Registry;
use ggp_runtime::{Game, Limits, Position, Role, Start, Stop};

use crate::graph::{Graph, Node, Shape};
use crate::hidden;
use crate::support::{agent, bundled, every_agent, load, play, started};

const VARIANTS: &[&str] = &[
    "default:level=1",
    "mcts:selection=tuned,policy=gibbs,final=mean,cutoff=early",
    "mcts:selection=grave,ref=3,policy=ngrams,replies=true,reuse=true,transpositions=true,solver=true",
    "mcts:selection=rave,simultaneous=regret,policy=mast,cutoff=steps,steps=2",
    "mcts:urgency=true,decisive=both,reuse=true",
    "alphabeta:evaluator=playouts",
    "puzzle:method=deepening",
    "puzzle:method=best-first,evaluator=playouts",
    "puzzle:method=nested",
    "puzzle:method=adaptive",
];

/// The agents that accept `game`.
fn willing(game: &Arc<dyn Game>) -> Vec<String> {
    let start = Start::new(Arc::clone(game), Role::new(0));
    every_agent(VARIANTS).into_iter().filter(|spec| agent(spec).start(&start).is_ok()).collect()
}

#[test]
fn every_agent_plays_legally_and_a_seed_repeats_its_match() {
    let crowd = Graph::random(Shape { roles: 3, depth: 8, simultaneous: true, constant_sum: false }, 1).game();
    let games = ["tictactoe", "light-cycles", "eight-puzzle"].map(bundled);
    for game in games.iter().chain([&crowd]) {
        for spec in willing(game) {
            let run = || play(game, &vec![&*spec; game.roles().len()], &Limits::playouts(20), 3);
            assert_eq!(run(), run(), "{spec}");
        }
    }
}

#[test]
fn every_agent_plays_chance_and_hidden_information_legally_or_names_one_that_does() {
    let names: Vec<_> = Registry::default().entries().iter().map(|entry| entry.name).collect();
    let pig = load(&ggp_games::find("pig").unwrap().rules.replace("(turns 40)", "(turns 4)"));
    for (game, able) in [(pig, "mcts"), (bundled("kuhn-poker"), "ismcts"), (bundled("monty-hall"), "ismcts")] {
        let start = Start::new(Arc::clone(&game), Role::new(0)).with_limits(Limits::playouts(20));
        for &spec in names.iter().chain(VARIANTS) {
            if let Err(refusal) = agent(spec).start(&start) {
                let (reason, must_play) =
                    (refusal.to_string(), [able, "default", "default:level=1", "random", "legal"]);
                assert!(!must_play.contains(&spec) && reason.split(' ').count() > 3, "{spec}: {reason}");
                let needs_state = !Registry::default().find(spec).is_ok_and(|entry| entry.takes_percepts());
                assert!(!game.has_percepts() || !needs_state || reason.contains("`ismcts`"), "{spec}: {reason}");
                continue;
            }
            let run = || hidden::play(&game, &mut [&mut agent(spec), &mut agent("random")], &Limits::playouts(20), 3);
            assert_eq!(run(), run(), "{spec}");
        }
    }
}

#[test]
fn every_agent_has_a_legal_move_when_stopped_at_once() {
    let stop = Stop::new();
    stop.raise();
    for game in ["connect-four", "eight-puzzle"].map(bundled) {
        let position = Position::new(Arc::clone(&game));
        for spec in willing(&game) {
            for limits in [Limits::default().with_stop(stop.clone()), Limits::playouts(0).with_threads(2)] {
                let chosen = started(&spec, &game, 0, 0).choose(&limits).unwrap();
                assert!(position.legal(Role::new(0)).contains(&chosen), "{spec}");
            }
        }
    }
}

#[test]
fn an_agent_that_was_not_started_has_no_move() {
    for entry in Registry::default().entries() {
        assert_eq!(agent(entry.name).choose(&Limits::playouts(1)), None, "{}", entry.name);
    }
}

#[test]
fn every_agent_copes_with_states_that_repeat_and_roles_that_have_no_move() {
    for roles in [1, 2] {
        let moves = |count| [count, 1][..roles].to_vec();
        let node =
            |count, children: &[usize]| Node { moves: moves(count), children: children.into(), goals: vec![50; roles] };
        let game = Graph::new(vec![node(3, &[0, 1, 2]), node(2, &[0, 1]), node(0, &[0])]).game();
        for spec in willing(&game) {
            assert!(started(&spec, &game, 0, 0).choose(&Limits::playouts(200)).unwrap().index() < 3, "{spec}");
        }
    }
    let endless = load(
        "(role a) (role b) (init (at 0)) (place 0) (place 1) (<= (legal ?r (go ?p)) (role ?r) (place ?p))
         (<= (next (at ?p)) (does a (go ?p))) (<= terminal (true (at 2))) (<= (goal ?r 50) (role ?r))",
    );
    for spec in ["default", "uct", "alphabeta"] {
        assert!(started(spec, &endless, 0, 0).choose(&Limits::playouts(3)).is_some(), "{spec}");
    }
}

#[test]
fn a_search_keeps_to_its_count() {
    let game = bundled("connect-four");
    for spec in ["default", "uct", "uct:threads=3", "montecarlo", "minimax", "alphabeta"] {
        let mut agent = started(spec, &game, 0, 0);
        agent.choose(&Limits::playouts(301));
        assert_eq!(agent.report().playouts, 301, "{spec}");
    }
}

#[test]
fn the_puzzle_agent_declines_a_game_with_rivals() {
    let refusal = agent("puzzle").start(&Start::new(bundled("tictactoe"), Role::new(0))).unwrap_err();
    assert_eq!(refusal.to_string(), "it plays games of one role, and this game has 2");
}
