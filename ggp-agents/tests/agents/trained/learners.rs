//! Every learner finds what is worth having in a game where that is plain.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Engine, Game, Limits, Observation, Position, Role, Start};

use super::{GRAB, saved, train, with_file};
use crate::graph::{Graph, Shape};
use crate::support::{agent, bundled, load, play};

const LEARNERS: [&str; 5] = ["samuel:", "blondie:", "blondie:form=weights,", "neat:", "ants:"];
/// One move ahead, so that only the evaluator can tell gold from tin.
const BLIND: &str = "lookahead=1,depth=1,quiescence=0";
const STATES: u64 = 200_000;

/// The tokens that an agent takes first, as each role, when the first role has opened with tin if it is the second.
fn first_takes(game: &Arc<dyn Game>, spec: &str, limits: &Limits) -> [String; 2] {
    [0, 1].map(|seat| {
        let (mut agent, role) = (agent(spec), Role::new(seat));
        agent.start(&Start::new(Arc::clone(game), role).with_limits(limits.clone())).unwrap();
        let position = Position::new(Arc::clone(game));
        if seat == 1 {
            let named =
                |role, name| position.legal(role).iter().copied().find(|&it| position.move_name(role, it) == name);
            agent
                .observe(Observation::Joint(&[named(Role::new(0), "(take 9)").unwrap(), named(role, "wait").unwrap()]));
        }
        game.move_name(role, agent.choose(&Limits::playouts(100)).unwrap()).unwrap()
    })
}

#[track_caller]
fn assert_gold(takes: [String; 2], spec: &str) {
    assert!(takes.iter().all(|take| ["(take 1)", "(take 2)", "(take 3)"].contains(&&**take)), "{spec}: {takes:?}");
}

#[test]
fn each_learns_in_the_start_that_gold_is_worth_taking() {
    let game = load(GRAB);
    for spec in LEARNERS.map(|learner| format!("{learner}{BLIND}")) {
        assert_gold(first_takes(&game, &spec, &Limits::playouts(STATES)), &spec);
    }
}

#[test]
fn each_learns_that_under_a_count_that_suits_a_move_or_with_no_limits() {
    let game = load(GRAB);
    // A dozen generations of a population.
    for spec in LEARNERS.map(|learner| format!("{learner}{BLIND},matches=2000")) {
        for limits in [Limits::playouts(10), Limits::default()] {
            assert_gold(first_takes(&game, &spec, &limits), &spec);
        }
    }
}

#[test]
fn a_file_serves_both_roles_on_any_engine() {
    let (game, interpreted) =
        (load(GRAB), Sheet::parse("grab.kif", GRAB).unwrap().load(Some(Engine::Interpreter)).unwrap());
    for spec in LEARNERS.map(|learner| format!("{learner}{BLIND}")) {
        let file = saved(train(&spec, &game, STATES));
        for game in [&game, &interpreted] {
            assert_gold(first_takes(game, &with_file(&spec, &file), &Limits::default()), &spec);
        }
    }
}

#[test]
fn a_seed_repeats_training_for_any_number_of_roles() {
    let crowd = Graph::random(Shape { roles: 3, depth: 8, simultaneous: true, constant_sum: false }, 1).game();
    for game in [bundled("eight-puzzle"), crowd] {
        for spec in
            ["samuel:", "blondie:population=2,", "neat:population=2,", "ants:population=2,", "chinook:evaluator=goal,"]
        {
            let spec = if spec.starts_with("chinook") { spec.to_owned() } else { format!("{spec}lookahead=1") };
            let text = train(&spec, &game, 20_000);
            assert_eq!(text, train(&spec, &game, 20_000), "{spec}");
            let file = saved(text);
            play(&game, &vec![&*with_file(&spec, &file); game.roles().len()], &Limits::playouts(10), 0);
        }
    }
}
