//! CFR, the linear program, and the agent that plays an equilibrium.

use std::sync::Arc;

use ggp_agents::LinearProgram;
use ggp_runtime::search::{Budget, Cfr, Equilibrium, EquilibriumError, EquilibriumPlayer, Random, Solver};
use ggp_runtime::{Agent, Game, Limits, Observation, Percept, Position, Role, Start, Stop};

use super::{play, shown};
use crate::graph::{Graph, Node, Shape};
use crate::support::{PENNIES, agent, bundled, load};

const FIRST: Role = Role::new(0);
const SECOND: Role = Role::new(1);
const CARDS: [&str; 3] = ["jack", "queen", "king"];

fn both_methods(game: &Arc<dyn Game>) -> [Equilibrium; 2] {
    let limits = Limits::playouts(1_000_000);
    [Cfr::new().solve(&**game, &limits).unwrap(), LinearProgram::new().solve(&**game, &limits).unwrap()]
}

#[track_caller]
fn assert_values(game: &Arc<dyn Game>, values: &[f64]) {
    for (found, tolerance) in both_methods(game).iter().zip([2e-3, 1e-5]) {
        assert!(found.exploitability() <= tolerance / 2.0 && found.values().len() == values.len(), "{found:?}");
        assert!(found.values().iter().zip(values).all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} {values:?}");
    }
}

fn refusal(game: &Arc<dyn Game>) -> EquilibriumError {
    let error = Cfr::new().solve(&**game, &Limits::default()).unwrap_err();
    assert_eq!(LinearProgram::new().solve(&**game, &Limits::default()).unwrap_err(), error);
    error
}

fn stopped() -> Limits {
    let stop = Stop::new();
    stop.raise();
    Limits::default().with_stop(stop)
}

/// By card, the probabilities with which first bets, first calls, second bets and second calls.
fn kuhn_strategy(game: &Arc<dyn Game>, found: &Equilibrium) -> [[f64; 3]; 4] {
    let cases = [
        (FIRST, &[][..], "bet"),
        (FIRST, &["check", "bet"], "call"),
        (SECOND, &["check"], "bet"),
        (SECOND, &["bet"], "call"),
    ];
    cases.map(|(role, betting, action)| {
        let (own, other) = (&game.roles()[role.index()], &game.roles()[1 - role.index()]);
        let to_move = |name| game.find_move(role, name).unwrap();
        let to_percept = |name: String| vec![game.find_percept(role, &name).unwrap()];
        CARDS.map(|card| {
            let mut steps = vec![(to_move("noop"), to_percept(format!("(holds {own} {card})")))];
            steps.extend(betting.iter().enumerate().map(|(turn, name)| {
                if turn == role.index() {
                    (to_move(name), Vec::new())
                } else {
                    (to_move("noop"), to_percept(format!("(did {other} {name})")))
                }
            }));
            let history: Vec<_> = steps.iter().map(|(action, seen)| Observation::Percepts(*action, seen)).collect();
            found.mix(role, &history).unwrap().iter().find(|it| it.0 == to_move(action)).unwrap().1
        })
    })
}

/// The first player's expected score, from the rules of the card game and not from the sheet.
fn kuhn_score([bets, calls, second_bets, second_calls]: [[f64; 3]; 4]) -> f64 {
    let blend = |probability: f64, yes: f64, no: f64| probability * yes + (1.0 - probability) * no;
    let deals = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
    let chips = deals.map(|(one, two): (usize, usize)| {
        let sign = if one > two { 1.0 } else { -1.0 };
        let checked = blend(second_bets[two], blend(calls[one], 2.0 * sign, -1.0), sign);
        blend(bets[one], blend(second_calls[two], 2.0 * sign, 1.0), checked)
    });
    50.0 + 25.0 * chips.iter().sum::<f64>() / 6.0
}

#[test]
fn small_games_have_their_known_values() {
    assert_values(&bundled("kuhn-poker"), &[50.0 - 25.0 / 18.0, 50.0 + 25.0 / 18.0, 0.0]);
    assert_values(&bundled("monty-hall"), &[200.0 / 3.0, 0.0]);
    assert_values(&load(PENNIES), &[100.0 / 3.0, 200.0 / 3.0]);
}

#[test]
fn leduc_poker_has_the_value_that_openspiel_finds() {
    // With a stop flag the simplex method runs in slices.
    let (game, limits) = (bundled("leduc-poker"), Limits::default().with_stop(Stop::new()));
    for found in [Cfr::new().solve(&*game, &limits).unwrap(), LinearProgram::new().solve(&*game, &limits).unwrap()] {
        assert!((found.values()[0] - 49.7432).abs() < 0.002 && found.exploitability() <= 0.001, "{found:?}");
    }
}

#[test]
fn a_throw_is_known_afterwards_unless_the_sheet_has_percepts() {
    let rules = "(role random) (role a) (role b) (init begun) (face 1) (face 2) (face 3) (face 4)
        (<= (legal random (throw ?n)) (true begun) (face ?n)) (<= (legal random wait) (true (lies ?n)))
        (<= (legal a (guess ?n)) (true (lies ?m)) (face ?n)) (<= (legal a wait) (true begun)) (legal b wait)
        (<= (next (lies ?n)) (does random (throw ?n))) (<= (next over) (true (lies ?n)))
        (<= (next hit) (true (lies ?n)) (does a (guess ?n))) (<= terminal (true over))
        (<= (goal a 80) (true hit)) (<= (goal b 0) (true hit)) (<= (goal random 40) (true hit))
        (<= (goal a 0) (not (true hit))) (<= (goal b 80) (not (true hit))) (<= (goal random 0) (not (true hit)))";
    assert_values(&load(rules), &[40.0, 80.0, 0.0]);
    assert_values(&load(&format!("{rules} (<= (sees a low) (does random (throw 1)))")), &[20.0, 40.0, 40.0]);
}

#[test]
fn both_methods_agree_with_backward_induction_on_random_games() {
    for seed in 0..12 {
        let game = Graph::random(Shape { depth: 3, simultaneous: seed % 2 == 0, ..Shape::DUEL }, seed).game();
        let mut budget = Budget::new(&Limits::playouts(1_000_000));
        let values = Solver::new(&*game).solve(game.initial(), &mut budget).unwrap().values;
        for found in both_methods(&game) {
            let error = (found.values()[0] - f64::from(values[0])).abs();
            assert!(found.exploitability() < 0.01 && error < 0.02, "seed {seed}: {found:?}, not {values:?}");
        }
    }
}

#[test]
fn kuhn_poker_is_played_as_one_of_its_known_family() {
    let game = bundled("kuhn-poker");
    for found in both_methods(&game) {
        let strategy = kuhn_strategy(&game, &found);
        let (bluff, third) = (strategy[0][0], 1.0 / 3.0);
        let mut family = [[bluff, 0.0, 3.0 * bluff], [0.0, bluff + third, 1.0], [third, 0.0, 1.0], [0.0, third, 1.0]];
        if strategy[0][2] > 0.99 {
            // A king that always bets is never asked to call.
            family[1][2] = strategy[1][2];
        }
        let is_near = |(found, known): (&f64, &f64)| (found - known).abs() < 0.005;
        assert!(strategy.as_flattened().iter().zip(family.as_flattened()).all(is_near), "{strategy:?}");
    }
}

#[test]
fn exploitability_is_what_the_best_pure_strategies_gain() {
    let game = bundled("kuhn-poker");
    let mut last = f64::INFINITY;
    for count in [195, 230, 1000] {
        let found = Cfr::new().solve(&*game, &Limits::playouts(count)).unwrap();
        let strategy = kuhn_strategy(&game, &found);
        let replies = |player: usize| {
            (0..64).map(move |bits| {
                let mut pure = strategy;
                (0..6).for_each(|bit| pure[2 * player + bit / 3][bit % 3] = f64::from(bits >> bit & 1));
                kuhn_score(pure)
            })
        };
        let gap = replies(0).fold(0.0, f64::max) - replies(1).fold(100.0, f64::min);
        assert!((found.exploitability() - gap / 2.0).abs() < 1e-9 && gap < last, "{found:?}, and a gap of {gap}");
        assert!((found.values()[0] - kuhn_score(strategy)).abs() < 1e-9);
        last = gap;
    }
}

#[test]
fn a_game_that_does_not_suit_is_refused_with_the_reason() {
    let crowd = Graph::random(Shape { roles: 3, constant_sum: false, ..Shape::DUEL }, 0).game();
    assert_eq!(refusal(&crowd), EquilibriumError::Players(3));
    assert_eq!(refusal(&bundled("connect-four")), EquilibriumError::OutOfBudget);
    let unhurried = Cfr::new().solve(&*bundled("pig"), &Limits::playouts(u64::MAX));
    assert_eq!(unhurried.unwrap_err(), EquilibriumError::OutOfMemory);

    // Each step but the last may end the game, so random play finds neither the odd sum nor the loop.
    let ladder = |last: Node| {
        let rung = |index: usize| Node { moves: vec![2, 1], children: vec![41, index + 1], goals: vec![50, 50] };
        let end = Node { moves: vec![1, 1], children: Vec::new(), goals: vec![50, 50] };
        Graph::new((0..40).map(rung).chain([last, end]).collect()).game()
    };
    let uneven = ladder(Node { moves: vec![1, 1], children: Vec::new(), goals: vec![50, 51] });
    assert!(refusal(&uneven).to_string().ends_with("add up to 100 or to 101"));
    let endless = ladder(Node { moves: vec![1, 1], children: vec![0], goals: vec![50, 50] });
    assert_eq!(refusal(&endless), EquilibriumError::TooDeep);

    let blind = load(
        "(role a) (role random) (init begun) (side up) (side down) (<= (sees a nothing) (true begun))
         (<= (legal random ?s) (side ?s)) (legal a wait) (<= (legal a jump) (true (lies up)))
         (<= (next (lies ?s)) (does random ?s)) (<= (next over) (true (lies ?s)))
         (<= terminal (true over)) (goal a 50)",
    );
    assert_eq!(refusal(&blind).to_string(), "what a is shown does not tell it whether `jump` is legal at step 2");
}

#[test]
fn each_method_keeps_to_its_memory() {
    let (game, limits) = (bundled("leduc-poker"), Limits::default());
    assert_eq!(Cfr::new().with_memory(50_000).solve(&*game, &limits).unwrap_err(), EquilibriumError::OutOfMemory);
    assert!(Cfr::new().with_memory(400_000).solve(&*game, &limits).is_ok());
    let error = LinearProgram::new().with_memory(400_000).solve(&*game, &limits).unwrap_err();
    assert_eq!(error, EquilibriumError::OutOfMemory);
}

#[test]
fn the_agent_mixes_its_moves_and_always_switches_doors() {
    let (pennies, mut player) = (load(PENNIES), agent("equilibrium"));
    let heads = (0..600).filter(|&seed| {
        player.start(&Start::new(Arc::clone(&pennies), FIRST).with_seed(seed)).unwrap();
        player.choose(&Limits::playouts(1)) == pennies.find_move(FIRST, "heads")
    });
    assert!((160..240).contains(&heads.count()));

    let doors = bundled("monty-hall");
    let wins = (0..300).filter(|&seed| play(&doors, &mut [&mut player], &Limits::playouts(1), seed) == [100]);
    assert!((175..225).contains(&wins.count()));
}

#[test]
fn the_agent_beats_random_play_in_either_role() {
    let (game, limits) = (bundled("leduc-poker"), Limits::playouts(1));
    let (mut player, mut random) = (EquilibriumPlayer::new(), Random::default());
    let pair = |seed| {
        play(&game, &mut [&mut player, &mut random], &limits, seed)[0]
            + play(&game, &mut [&mut random, &mut player], &limits, seed)[1]
    };
    let mean = (0..300).map(pair).map(f64::from).sum::<f64>() / 600.0;
    assert!(mean > 50.8, "{mean}");
}

#[test]
fn the_agent_remembers_only_the_game_that_it_solved() {
    let (game, mut player) = (bundled("kuhn-poker"), agent("equilibrium"));
    player.start(&Start::new(Arc::clone(&game), FIRST)).unwrap();
    assert!(player.remembers());
    player.start(&Start::new(game, SECOND).with_limits(stopped())).unwrap();
    let refusal = player.start(&Start::new(bundled("kuhn-poker"), SECOND).with_limits(stopped())).unwrap_err();
    assert!(refusal.to_string().contains("too large") && !player.remembers());
    assert_eq!(player.choose(&Limits::default()), None);
}

#[test]
fn the_agent_moves_legally_after_a_percept_that_cannot_be() {
    let (game, mut player) = (bundled("kuhn-poker"), agent("equilibrium"));
    player.start(&Start::new(Arc::clone(&game), SECOND)).unwrap();
    let mut position = Position::new(Arc::clone(&game));
    let joint = |position: &Position| position.roles().map(|role| position.legal(role)[0]).collect::<Vec<_>>();
    let deal = joint(&position);
    position.play(&deal).unwrap();
    player.observe(Observation::Percepts(deal[1], &[Percept::new(999)]));
    let opening = joint(&position);
    position.play(&opening).unwrap();
    player.observe(shown(&position, SECOND, &opening));
    assert!(position.legal(SECOND).contains(&player.choose(&Limits::playouts(10)).unwrap()));
}
