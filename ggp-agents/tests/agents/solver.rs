//! The solver against brute force and known values.

use std::sync::Arc;

use ggp_runtime::search::{Budget, Solution, SolveError, Solver};
use ggp_runtime::{Game, Limits, Role};

use crate::graph::{Graph, Node, Shape};
use crate::support::{PENNIES, bundled, load, play, replay};

fn solve(game: &Arc<dyn Game>) -> Result<Solution, SolveError> {
    Solver::new(&**game).solve(game.initial(), &mut Budget::new(&Limits::playouts(10_000_000)))
}

#[test]
fn values_and_lines_agree_with_brute_force() {
    let varied = |roles| Shape { roles, constant_sum: false, ..Shape::DUEL };
    for shape in [Shape::DUEL, varied(1), varied(2), varied(3)] {
        for seed in 0..300 {
            let graph = Graph::random(shape, seed);
            let solution = solve(&graph.game()).unwrap();
            assert_eq!(replay(&graph.game(), &solution.line), solution.values, "{shape:?}, seed {seed}");
            assert_eq!(solution.values, graph.values(0), "{shape:?}, seed {seed}");
        }
    }
}

#[test]
fn a_search_that_is_interrupted_goes_on_to_the_same_value() {
    for shape in [Shape::DUEL, Shape { roles: 1, constant_sum: false, ..Shape::DUEL }] {
        for seed in 0..100 {
            let graph = Graph::random(shape, seed);
            let mut solver = Solver::new(&graph);
            let solution =
                (1..1000).find_map(|count| solver.solve(&[0], &mut Budget::new(&Limits::playouts(count))).ok());
            assert_eq!(solution.unwrap().values, graph.values(0), "{shape:?}, seed {seed}");
        }
    }
}

#[test]
fn a_mixed_value_lies_between_what_each_role_can_guarantee() {
    for seed in 0..100 {
        let graph = Graph::random(Shape { simultaneous: true, depth: 4, ..Shape::DUEL }, seed);
        let values = solve(&graph.game()).unwrap().values;
        assert!((0..2).all(|role| values[role] > graph.guarantee(0, role, usize::MAX) - 1e-3), "seed {seed}");
    }
}

#[test]
fn known_games_have_their_known_values() {
    for (name, values) in [("tictactoe", [50.0, 50.0]), ("nim", [0.0, 100.0])] {
        let game = bundled(name);
        let solution = solve(&game).unwrap();
        assert_eq!((&solution.values[..], &replay(&game, &solution.line)[..]), (&values[..], &values[..]), "{name}");
    }
    let game = load(PENNIES);
    let Solution { values, line, mixes, .. } = solve(&game).unwrap();
    assert!((values[0] - 100.0 / 3.0).abs() < 1e-3 && line.is_empty());
    for (role, mix) in Role::all(2).zip(mixes) {
        let heads = mix.iter().find(|&&(action, _)| game.move_name(role, action).unwrap() == "heads").unwrap();
        assert!((heads.1 - 1.0 / 3.0).abs() < 1e-5);
    }
}

#[test]
fn prisoners_defect() {
    let end = |goals: [u8; 2]| Node { moves: vec![1, 1], children: Vec::new(), goals: goals.into() };
    let root = Node { moves: vec![2, 2], children: vec![1, 2, 3, 4], goals: vec![0, 0] };
    let graph = Graph::new(vec![root, end([60, 60]), end([0, 100]), end([100, 0]), end([20, 20])]);
    assert_eq!(solve(&graph.game()).unwrap().values, [20.0, 20.0]);
}

#[test]
fn limits_are_refused_in_words() {
    let game = bundled("connect-four");
    let mut budget = Budget::new(&Limits::playouts(1_000_000));
    assert_eq!(
        Solver::new(&*game).with_memory(10_000).solve(game.initial(), &mut budget),
        Err(SolveError::OutOfMemory)
    );
    let endless = Graph::new(vec![Node { moves: vec![2, 1], children: vec![0, 0], goals: vec![0, 0] }]);
    assert_eq!(solve(&endless.game()), Err(SolveError::TooDeep));
}

#[test]
fn every_puzzle_method_plays_a_best_line() {
    for method in ["portfolio", "deepening", "best-first", "nested", "adaptive"] {
        for seed in 0..20 {
            let graph = Graph::random(Shape { roles: 1, constant_sum: false, ..Shape::DUEL }, seed);
            let (_, goals) = play(&graph.game(), &[&format!("puzzle:method={method}")], &Limits::playouts(5000), seed);
            assert_eq!(f32::from(goals[0]), graph.values(0)[0], "{method}, seed {seed}");
        }
    }
}

/// The first role stays out or trusts. The second then quits or works, and working is best for both.
#[test]
fn pruning_does_not_hide_that_the_sum_varies() {
    for [out, quit] in [[(10, 10), (0, 20)], [(50, 50), (10, 90)], [(0, 0), (0, 0)]] {
        let goals: String = [("out", out), ("quit", quit), ("work", (100, 100))]
            .map(|(end, (a, b))| {
                format!("(<= (goal a {a}) (true {end})) (<= (goal b {b}) (true {end})) (<= terminal (true {end}))")
            })
            .concat();
        let game = load(&format!(
            "(role a) (role b) (init begun) {goals}
            (<= (legal a out) (true begun)) (<= (legal a trust) (true begun)) (<= (legal b wait) (true begun))
            (<= (legal b quit) (true trust)) (<= (legal b work) (true trust)) (<= (legal a wait) (true trust))
            (<= (next ?move) (does ?role ?move) (distinct ?move wait))"
        ));
        assert_eq!(solve(&game).unwrap().values, [100.0, 100.0], "{out:?}");
    }
}
