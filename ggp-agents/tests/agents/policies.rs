//! Playout policies choose as their definitions say.

use std::sync::{Arc, Mutex};

use ggp_runtime::search::{Decisive, LastGoodReply, Mast, Mcts, NGrams, Play, Policy, Turn, Uniform};
use ggp_runtime::{Agent, Limits, Move, Role, Start};

use crate::graph::{Graph, Node};

const DRAWS: usize = 20_000;

const fn play(action: usize, seen: usize) -> Play {
    Play::new(Role::new(0), Move::new(action), seen)
}

/// Asks a policy the same question many times, and lets it learn nothing more.
#[derive(Clone)]
struct Poll<P> {
    policy: P,
    history: &'static [Play],
    counts: Arc<Mutex<[usize; 4]>>,
}

impl<P: Policy> Policy for Poll<P> {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        turn.history = self.history;
        let mut counts = self.counts.lock().unwrap();
        while counts.iter().sum::<usize>() < DRAWS {
            counts[self.policy.choose(turn).index()] += 1;
        }
        turn.random_move()
    }
}

fn node(moves: &[usize], children: &[usize], goals: &[u8]) -> Node {
    Node { moves: moves.into(), children: children.into(), goals: goals.into() }
}

/// Checks the share of each move in node 1, which has four moves and follows the forced move of node 0.
#[track_caller]
fn assert_shares_in(
    nodes: Vec<Node>,
    policy: impl Policy + Clone + 'static,
    history: &'static [Play],
    shares: [f32; 4],
) {
    let counts = Arc::default();
    let mut agent = Mcts::new().with_reuse(true).with_policy(Poll { policy, history, counts: Arc::clone(&counts) });
    agent.start(&Start::new(Graph::new(nodes).game(), Role::new(0)).with_limits(Limits::playouts(1))).unwrap();
    let found = counts.lock().unwrap().map(|count| count as f32 / DRAWS as f32);
    assert!(found.iter().zip(shares).all(|(found, share)| (found - share).abs() < 0.015), "{found:?}");
}

#[track_caller]
fn assert_shares(policy: impl Policy + Clone + 'static, history: &'static [Play], shares: [f32; 4]) {
    let nodes = vec![node(&[1], &[1], &[0]), node(&[4], &[2; 4], &[0]), node(&[1], &[], &[0])];
    assert_shares_in(nodes, policy, history, shares);
}

fn taught<P: Policy>(mut policy: P, scores: [f32; 4]) -> P {
    scores.into_iter().enumerate().for_each(|(action, score)| policy.learn(&[play(action, 0)], &[score]));
    policy
}

#[test]
fn greedy_mast_plays_the_best_move_but_for_epsilon() {
    assert_shares(taught(Mast::greedy(0.4), [0.2, 0.1, 0.9, 0.5]), &[], [0.1, 0.1, 0.7, 0.1]);
}

#[test]
fn gibbs_mast_weighs_moves_by_the_exponential_of_their_means() {
    let means = [1.0_f32, 2.0, 3.0, 4.0].map(|weight| 0.5 * weight.ln());
    assert_shares(taught(Mast::gibbs(0.5), means), &[], [0.1, 0.2, 0.3, 0.4]);
}

#[test]
fn n_grams_know_a_move_that_is_good_only_after_another() {
    let mut policy = taught(NGrams::new(0.0), [0.6, 0.0, 0.0, 0.0]);
    for _ in 0..10 {
        policy.learn(&[play(7, 0), play(1, 1)], &[1.0]);
        policy.learn(&[play(8, 0), play(1, 1)], &[0.0]);
    }
    assert_shares(policy.clone(), const { &[play(7, 0)] }, [0.0, 1.0, 0.0, 0.0]);
    assert_shares(policy, const { &[play(8, 0)] }, [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_good_reply_is_repeated_until_it_loses() {
    let (mut policy, exchange) = (LastGoodReply::new(Uniform), [play(7, 0), play(3, 1)]);
    policy.learn(&exchange, &[1.0]);
    assert_shares(policy.clone(), const { &[play(7, 0)] }, [0.0, 0.0, 0.0, 1.0]);
    assert_shares(policy.clone(), const { &[play(8, 0)] }, [0.25; 4]);
    policy.learn(&exchange, &[0.0]);
    assert_shares(policy, const { &[play(7, 0)] }, [0.25; 4]);
}

#[test]
fn decisive_playouts_take_wins_and_anti_decisive_ones_avoid_losses() {
    const WIN: usize = 2;
    const LOSS: usize = 3;
    const DRAW: usize = 4;
    const RIVAL_CAN_WIN: usize = 5;
    let game = |moves: [usize; 4]| {
        let end = |goal| node(&[1, 1], &[], &[goal, 100 - goal]);
        let (opening, choice) = (node(&[1, 1], &[1], &[0, 0]), node(&[4, 1], &moves, &[0, 0]));
        vec![opening, choice, end(100), end(0), end(50), node(&[1, 2], &[WIN, LOSS], &[0, 0])]
    };
    let risky = [DRAW, LOSS, RIVAL_CAN_WIN, DRAW];
    assert_shares_in(game([DRAW, LOSS, WIN, DRAW]), Decisive::new(Uniform), &[], [0.0, 0.0, 1.0, 0.0]);
    assert_shares_in(game(risky), Decisive::new(Uniform), &[], [0.25; 4]);
    assert_shares_in(game(risky), Decisive::and_anti_decisive(Uniform), &[], [0.5, 0.0, 0.0, 0.5]);
}
