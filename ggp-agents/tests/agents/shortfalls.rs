//! An agent that studies a game does so under any limits, or says that it could not.

use std::sync::Arc;
use std::time::Duration;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Limits, Role, Start};

use crate::support::{agent, bundled, started};

const STUDENTS: [&str; 9] =
    ["samuel", "blondie", "neat", "ants", "chinook", "linear", "kuhlmann", "magician", "alphabeta:evaluator=learned"];

#[test]
fn each_studies_under_a_small_count_or_with_no_limits() {
    let game = bundled("tictactoe");
    for spec in STUDENTS {
        for limits in [Limits::playouts(100), Limits::default()] {
            let mut player = agent(spec);
            player.start(&Start::new(Arc::clone(&game), Role::new(0)).with_limits(limits)).unwrap();
            assert_eq!(player.shortfall(), None, "{spec}");
            assert!(!player.is_deterministic(), "{spec}");
        }
    }
}

#[test]
fn each_says_so_if_it_had_no_time_to_study() {
    let start = Start::new(bundled("tictactoe"), Role::new(0)).with_limits(Limits::time(Duration::ZERO));
    for spec in STUDENTS.into_iter().chain(["clune", "kaiser", "kuhlmann:choice=parallel", "flux", "mini"]) {
        let mut player = agent(spec);
        player.start(&start).unwrap();
        assert!(player.shortfall().is_some(), "{spec}");
    }
}

#[test]
fn a_study_in_which_no_trial_ends_is_a_shortfall() {
    let mut player = agent("linear:study=1");
    player.start(&Start::new(bundled("tictactoe"), Role::new(0)).with_limits(Limits::playouts(4))).unwrap();
    assert!(player.shortfall().is_some());
}

#[test]
fn what_was_learned_serves_a_later_start_that_sets_no_limits() {
    let game = bundled("tictactoe");
    // The playouts of `magician` draw on the new seed.
    for spec in STUDENTS.into_iter().filter(|&spec| spec != "magician") {
        let spec = format!("{spec}{}depth=1,quiescence=0", if spec.contains(':') { ',' } else { ':' });
        let (mut player, start) = (agent(&spec), Start::new(Arc::clone(&game), Role::new(0)));
        let mut values = |seed| {
            player.start(&start.clone().with_seed(seed)).unwrap();
            player.choose(&Limits::playouts(30));
            player.report().values
        };
        assert_eq!(values(1), values(2), "{spec}");
    }
}

#[test]
fn those_that_do_less_on_the_interpreter_say_so() {
    let sheet = Sheet::parse("tictactoe.kif", ggp_games::find("tictactoe").unwrap().rules).unwrap();
    let game = sheet.load(Some(Engine::Interpreter)).unwrap();
    for spec in ["alphabeta:evaluator=learned", "mini"] {
        assert!(started(spec, &game, 0, 0).shortfall().unwrap().contains("on the interpreter"), "{spec}");
    }
}

#[test]
fn only_those_that_use_no_chance_say_so() {
    let game = bundled("tictactoe");
    for (spec, expected) in [("legal", true), ("flux", false), ("random", false), ("ismcts", false), ("mini", false)] {
        assert_eq!(started(spec, &game, 0, 0).is_deterministic(), expected, "{spec}");
    }
}
