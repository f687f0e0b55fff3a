//! The parts of Monte Carlo tree search.

use std::sync::Arc;

use ggp_runtime::search::{Cutoff, Mcts};
use ggp_runtime::{Agent, Game, Limits, Machine, Observation, Position, Role, Start};

use crate::graph::{Graph, Node, Shape};
use crate::support::{PENNIES, bundled, load, play, started};

#[test]
fn proofs_agree_with_brute_force() {
    for shape in [Shape::DUEL, Shape { roles: 3, constant_sum: false, ..Shape::DUEL }] {
        for seed in 0..100 {
            let graph = Graph::random(shape, seed);
            let Some(role) = graph.nodes[0].moves.iter().position(|&count| count > 1) else { continue };
            for parts in ["", "transpositions=true", "transpositions=true,selection=grave,threads=2"] {
                let mut agent = started(&format!("mcts:solver=true,c=3,{parts}"), &graph.game(), role, seed);
                let chosen = agent.choose(&Limits::playouts(1_000_000)).unwrap();
                let (report, context) = (agent.report(), format!("{parts}, {shape:?}, seed {seed}"));
                assert!(report.solved, "{context}");
                assert_eq!(report.values, graph.values(0), "{context}");
                assert_eq!(graph.values(graph.nodes[0].children[chosen.index()]), report.values, "{context}");
            }
        }
    }
}

#[test]
fn a_move_that_wins_against_every_simultaneous_reply_is_proved() {
    let end = |goal| Node { moves: vec![1, 1], children: Vec::new(), goals: vec![goal, 100 - goal] };
    let solved = |children: [usize; 6]| {
        let root = Node { moves: vec![2, 3], children: children.into(), goals: vec![0, 0] };
        let mut agent =
            started("mcts:solver=true,simultaneous=regret", &Graph::new(vec![root, end(0), end(100)]).game(), 1, 0);
        let chosen = agent.choose(&Limits::playouts(2000)).unwrap().index();
        agent.report().solved.then_some(chosen)
    };
    assert_eq!(solved([2, 1, 2, 1, 1, 2]), Some(1));
    assert_eq!(solved([2, 1, 2, 1, 2, 2]), None);
}

#[test]
fn regret_matching_mixes_as_the_equilibrium_does() {
    let game = load(PENNIES);
    for spec in ["mcts:simultaneous=regret", "default"] {
        let shows_heads = |&seed: &u64| {
            let chosen = started(spec, &game, 0, seed).choose(&Limits::playouts(2000)).unwrap();
            game.move_name(Role::new(0), chosen).unwrap() == "heads"
        };
        let heads = (0..300).filter(shows_heads).count();
        assert!((70..=130).contains(&heads), "{spec}: {heads} of 300");
    }
}

#[test]
fn the_tree_is_kept_only_when_asked() {
    let game = bundled("tictactoe");
    let visits_after_a_round = |spec| {
        let mut agent = started(spec, &game, 0, 0);
        agent.choose(&Limits::playouts(2000));
        agent.report().line[..2].iter().for_each(|joint| agent.observe(Observation::Joint(joint)));
        agent.choose(&Limits::playouts(10));
        agent.report().candidates.iter().map(|candidate| candidate.visits).sum::<u64>()
    };
    assert_eq!(visits_after_a_round("uct"), 10);
    assert!(visits_after_a_round("mcts:reuse=true") > 50);
}

#[test]
fn a_tree_that_is_recycled_many_times_goes_on_to_the_right_move() {
    let game = bundled("tictactoe");
    let mut position = Position::new(Arc::clone(&game));
    position.play_text(&["(mark 1 1)", "noop"]).unwrap();
    for (shares_nodes, threads) in [(false, 1), (true, 1), (true, 2)] {
        let mut agent = Mcts::new().with_memory(0).with_transpositions(shares_nodes).with_solver(shares_nodes);
        agent.start(&Start::new(Arc::clone(&game), Role::new(1)).with_state(position.state())).unwrap();
        let chosen = agent.choose(&Limits::playouts(20_000).with_threads(threads)).unwrap();
        // The centre is the only answer to a corner that does not lose.
        assert_eq!(position.move_name(Role::new(1), chosen), "(mark 2 2)");
    }
    let spec = "mcts:memory=1,reuse=true,transpositions=true,solver=true,simultaneous=regret";
    let (line, _) = play(&bundled("light-cycles"), &[spec, "random", "random"], &Limits::playouts(3000), 0);
    assert!(!line.is_empty());
}

/// To quit scores 90 at once. To go on scores 100, after more choices than any search can prove.
fn quit_or_go_on() -> Arc<dyn Game> {
    let steps: String = (0..30).map(|step| format!("(succ {step} {}) ", step + 1)).collect();
    load(
        &(steps
            + "(role p) (init (t 0)) (way a) (way b) (way c) (way d)
        (<= (legal p quit) (true (t 0))) (<= (legal p go) (true (t 0)))
        (<= (legal p (take ?w)) (way ?w) (not (true (t 0))))
        (<= (next (t ?y)) (true (t ?x)) (succ ?x ?y))
        (<= (next (took ?x ?w)) (true (t ?x)) (does p (take ?w))) (<= (next (took ?x ?w)) (true (took ?x ?w)))
        (<= (next gone) (does p quit))
        (<= terminal (true gone)) (<= terminal (true (t 30)))
        (<= (goal p 90) (true gone)) (<= (goal p 100) (not (true gone)))"),
    )
}

#[test]
fn threads_that_wait_for_playouts_do_not_favour_a_move_that_needs_none() {
    let game = quit_or_go_on();
    for (spec, threads) in [("mcts:lanes=true,each=8", 4), ("uct", 16), ("mcts:lanes=true,solver=true", 8)] {
        let chosen = started(spec, &game, 0, 1).choose(&Limits::playouts(20_000).with_threads(threads)).unwrap();
        assert_eq!(Position::new(Arc::clone(&game)).move_name(Role::new(0), chosen), "go", "{spec}");
    }
}

#[test]
fn no_thread_loses_its_playouts_when_the_tree_is_recycled() {
    let mut agent = started("mcts:memory=1", &bundled("connect-four"), 0, 1);
    agent.choose(&Limits::playouts(30_000).with_threads(8));
    assert_eq!(agent.report().candidates.iter().map(|candidate| candidate.visits).sum::<u64>(), 30_000);
}

#[test]
fn an_evaluator_scores_the_playouts_that_are_cut_off() {
    let game = bundled("connect-four");
    let mut agent = Mcts::new()
        .with_cutoff(Cutoff::After(1))
        .with_evaluator(|_: &mut dyn Machine, role: Role| [75.0, 12.5][role.index()]);
    agent.start(&Start::new(game, Role::new(0))).unwrap();
    agent.choose(&Limits::playouts(50));
    assert_eq!(agent.report().values, [75.0, 12.5]);
}

#[test]
fn urgency_retries_a_winner_before_trying_every_move() {
    let end = Node { moves: vec![1], children: Vec::new(), goals: vec![100] };
    let game = Graph::new(vec![Node { moves: vec![4], children: vec![1; 4], goals: vec![0] }, end]).game();
    let most_visits = |spec| {
        let mut agent = started(spec, &game, 0, 0);
        agent.choose(&Limits::playouts(4));
        agent.report().candidates[0].visits
    };
    assert_eq!([most_visits("mcts"), most_visits("mcts:urgency=true")], [1, 4]);
}
