//! Tree search over values and priors that a user's function gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ggp_runtime::search::{LanePlayouts, Mcts, NetworkPredictor, Predictions, Predictor, Puct, SelfPlay};
use ggp_runtime::{Agent, Limits, Role, Start};

use crate::support::bundled;

fn searching(predictor: impl Predictor + Clone + 'static, game: &str) -> Mcts {
    let mut agent = Mcts::new().with_selection(Puct::new(1.0)).with_predictor(predictor, 16);
    agent.start(&Start::new(bundled(game), Role::new(0))).unwrap();
    agent
}

#[test]
fn with_equal_values_the_visits_follow_the_priors_and_come_in_batches() {
    let (game, largest) = (bundled("connect-four"), Arc::new(AtomicUsize::new(0)));
    let (favourite, seen) = (game.machine().legal(Role::new(0))[5], Arc::clone(&largest));
    let predictor = move |batch: &mut Predictions| {
        seen.fetch_max(batch.len(), Ordering::Relaxed);
        if batch.state(0) == game.initial() {
            batch.priors_mut(0, Role::new(0))[5] = 6.0;
        }
    };
    let mut agent = searching(predictor, "connect-four");
    assert_eq!(agent.choose(&Limits::playouts(1)), Some(favourite));
    assert_eq!(agent.choose(&Limits::playouts(601)), Some(favourite));
    // It has six parts of twelve.
    let visits = agent.report().candidates[0].visits;
    assert!((290..=310).contains(&visits), "{visits}");
    assert_eq!((largest.load(Ordering::Relaxed), agent.shortfall()), (16, None));
}

#[test]
fn proofs_overrule_a_predictor_that_is_wrong() {
    let predictor =
        |batch: &mut Predictions| (0..batch.len()).for_each(|at| batch.values_mut(at).copy_from_slice(&[70.0, 30.0]));
    for threads in [1, 3] {
        let agent = Mcts::new().with_selection(Puct::new(5.0)).with_predictor(predictor, 16);
        let mut agent = agent.with_solver(true).with_transpositions(true);
        agent.start(&Start::new(bundled("tictactoe"), Role::new(0))).unwrap();
        agent.choose(&Limits::playouts(2_000_000).with_threads(threads));
        assert_eq!((agent.report().solved, agent.report().values), (true, vec![50.0, 50.0]));
    }
}

#[test]
fn numbers_that_no_search_can_use_are_a_shortfall_and_playouts_are_declined() {
    for (value, prior, words) in
        [(f32::NAN, 1.0, "the value NaN"), (101.0, 1.0, "the value 101"), (50.0, -1.0, "priors")]
    {
        let predictor = move |batch: &mut Predictions| {
            (batch.values_mut(0)[0], batch.priors_mut(0, Role::new(0))[0]) = (value, prior);
        };
        let mut agent = searching(predictor, "tictactoe");
        assert!(agent.choose(&Limits::playouts(50)).is_some());
        assert!(agent.shortfall().unwrap().contains(words), "{:?}", agent.shortfall());
    }
    let mut agent = searching(|_: &mut Predictions| {}, "tictactoe").with_lanes(LanePlayouts::new());
    assert!(agent.start(&Start::new(bundled("nim"), Role::new(0))).unwrap_err().to_string().contains("unused"));
}

#[test]
fn a_trained_network_knows_that_only_the_centre_answers_a_corner() {
    let game = bundled("tictactoe");
    let start = Start::new(Arc::clone(&game), Role::new(0)).with_limits(Limits::playouts(2_000_000));
    let mut predictor = NetworkPredictor::new(SelfPlay::new().train(&start, None, |_| {}).unwrap().unwrap());
    predictor.start(&start).unwrap();
    let (mut machine, [x, o]) = (game.machine(), [0, 1].map(Role::new));
    let wait = machine.legal(o)[0];
    machine.advance(&[game.find_move(x, "(mark 1 1)").unwrap(), wait]);
    let mut batch = Predictions::of(&mut *machine);
    predictor.predict(&mut batch);
    let best = batch.priors(0, o).iter().zip(batch.legal(0, o)).max_by(|a, b| a.0.total_cmp(b.0)).unwrap().1;
    assert_eq!(game.move_name(o, *best).unwrap(), "(mark 2 2)");
    assert!(predictor.start(&Start::new(bundled("eight-puzzle"), x)).is_err());
}
