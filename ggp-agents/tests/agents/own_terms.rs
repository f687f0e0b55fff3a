//! Agents on the interpreter, in a game whose search meets new terms without end.

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Limits, Move, Observation, Position, Role};

use crate::support::started;

/// Each move repeats the role's last three choices. A role's last choice is its score.
const TRAILS: &str = "(role ann) (role bea) (init (round 0)) (<= (init (trail ?r 0 0 0)) (role ?r))
    (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8) (<= (number ?n) (succ ?n ?m))
    (<= (legal ?r (route ?a ?b ?c ?d)) (true (trail ?r ?a ?b ?c)) (number ?d))
    (<= (next (trail ?r ?b ?c ?d)) (does ?r (route ?a ?b ?c ?d)))
    (<= (next (round ?n)) (true (round ?m)) (succ ?m ?n)) (<= terminal (true (round 8)))
    (<= (goal ?r ?c) (true (trail ?r ?a ?b ?c)))";

#[test]
fn a_search_stops_when_its_terms_fill_their_memory_and_the_match_goes_on() {
    let with_percepts = format!("{TRAILS} (<= (sees ?r (did ?o ?d)) (role ?r) (does ?o (route ?a ?b ?c ?d)))");
    for (rules, spec) in [(TRAILS, "default:memory=1"), (TRAILS, "uct:memory=1"), (&with_percepts, "ismcts:memory=1")] {
        let game = Sheet::parse("trails.kif", rules).unwrap().load(Some(Engine::Interpreter)).unwrap();
        let mut agents = [0, 1].map(|role| started(spec, &game, role, role as u64));
        let mut position = Position::new(game.clone());
        while !position.is_terminal() {
            let joint = agents.each_mut().map(|agent| agent.choose(&Limits::playouts(300)).unwrap());
            let candidates = agents[0].report().candidates;
            assert!(candidates.iter().all(|it| position.legal(Role::new(0)).contains(&it.action)), "{spec}");
            position.play(&joint).unwrap();
            for (role, agent) in position.roles().zip(&mut agents) {
                agent.observe(match game.has_percepts() {
                    true => Observation::Percepts(joint[role.index()], position.percepts(role)),
                    false => Observation::Joint(&joint),
                });
            }
        }
        assert!(agents[0].shortfall().is_some_and(|reason| reason.contains("`memory`")), "{spec}");
        // Eight rounds offer eight moves each. The thousands that the searches met are not the game's to keep.
        assert_eq!(game.move_name(Role::new(0), Move::new(200)), None, "{spec}");
    }
}
