//! The players that adapt to their opponents.

use std::sync::Arc;

use ggp_runtime::{Agent, Game, Limits, Position, Role, Start, Stop};

use super::{play, shown};
use crate::support::{agent, bundled, load};

const BOTH: [&str; 2] = ["loki", "barone"];

/// The teller sees a card and says a word. The reader hears it, names the card, and is then shown it.
const TELL: &str = "
    (role reader) (role random) (role teller) (init (step 0)) (card high) (card low) (word yes) (word no)
    (then 0 1) (then 1 2) (then 2 3) (acts random 0) (acts teller 1) (acts reader 2)
    (<= (on ?r) (acts ?r ?s) (true (step ?s)))
    (<= (legal ?r noop) (role ?r) (not (on ?r)))
    (<= (legal random ?c) (on random) (card ?c))
    (<= (legal teller ?w) (on teller) (word ?w))
    (<= (legal reader ?c) (on reader) (card ?c))
    (<= (sees teller ?c) (does random ?c))
    (<= (sees reader ?w) (does teller ?w))
    (<= (sees reader ?c) (on reader) (true (holds ?c)))
    (<= (next (step ?t)) (true (step ?s)) (then ?s ?t))
    (<= (next (holds ?c)) (card ?c) (does random ?c))
    (<= (next (holds ?c)) (true (holds ?c)))
    (<= (next right) (does reader ?c) (true (holds ?c)))
    (<= terminal (true (step 3)))
    (<= (goal reader 100) (true right)) (<= (goal reader 0) (not (true right))) (goal teller 50)";

/// The teller sees a card that is never shown. Then each player says a word in each round. The reader hears the
/// teller's, and wins if their last words are the same.
fn echo(rounds: usize, more: &str) -> Arc<dyn Game> {
    load(&format!(
        "(role reader) (role random) (role teller) {more} (init (step 0)) (card high) (card low) (word yes) (word no)
        (then 0 1) (then 1 2) (then 2 3)
        (<= (legal random ?c) (true (step 0)) (card ?c))
        (<= (legal random noop) (not (true (step 0))))
        (<= (legal ?r noop) (role ?r) (distinct ?r random) (true (step 0)))
        (<= (legal ?r ?w) (role ?r) (distinct ?r random) (not (true (step 0))) (word ?w))
        (<= (sees teller ?c) (does random ?c))
        (<= (sees reader ?w) (does teller ?w))
        (<= (next (step ?t)) (true (step ?s)) (then ?s ?t))
        (<= (next right) (does reader ?w) (does teller ?w))
        (<= terminal (true (step {})))
        (<= (goal ?r 100) (role ?r) (true right)) (<= (goal ?r 0) (role ?r) (not (true right)))",
        rounds + 1
    ))
}

/// Starts a match, and shows `agent` the joint moves of `line` as `role` sees them.
fn show(agent: &mut dyn Agent, game: &Arc<dyn Game>, role: usize, line: &[&str]) {
    let (role, mut position) = (Role::new(role), Position::new(Arc::clone(game)));
    agent.start(&Start::new(Arc::clone(game), role)).unwrap();
    for step in line {
        let joint = position.parse_joint(&Vec::from_iter(step.split(", "))).unwrap();
        position.play(&joint).unwrap();
        agent.observe(shown(&position, role, &joint));
    }
}

/// What `agent`, in the first role, expects of a move.
fn value(agent: &mut dyn Agent, game: &Arc<dyn Game>, action: &str) -> f32 {
    agent.choose(&Limits::playouts(12_000));
    let action = game.find_move(Role::new(0), action).unwrap();
    agent.report().candidates.iter().find(|candidate| candidate.action == action).unwrap().value
}

#[track_caller]
fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 2.0, "{value} should be near {expected}");
}

/// The first agent's scores in a series between two that are kept, with seats rotated.
fn series(game: &Arc<dyn Game>, specs: [&str; 2], matches: usize) -> Vec<f64> {
    let [mut own, mut rival] = specs.map(agent);
    let score = |index: usize| {
        let mut seats: [&mut dyn Agent; 2] = [&mut own, &mut rival];
        seats.rotate_left(index % 2);
        f64::from(play(game, &mut seats, &Limits::playouts(60), index as u64)[index % 2])
    };
    (0..matches).map(score).collect()
}

/// The 95% interval of the mean.
fn interval(scores: &[f64]) -> [f64; 2] {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0);
    [-1.96, 1.96].map(|side| mean + side * (variance / count).sqrt())
}

/// A strategy of Kuhn poker: for each card, how often it bets, and how often it calls.
type Strategy = [[f64; 2]; 3];

/// The chips that the first player expects.
fn chips(first: Strategy, second: Strategy) -> f64 {
    let deal = |(one, two): (usize, usize)| {
        let ([bets, calls], [rival_bets, rival_calls]) = (first[one], second[two]);
        let shown = if one > two { 1.0 } else { -1.0 };
        let bet = rival_calls * 2.0 * shown + (1.0 - rival_calls);
        let checked = rival_bets * (calls * 2.0 * shown - (1.0 - calls)) + (1.0 - rival_bets) * shown;
        (bets * bet + (1.0 - bets) * checked) / 6.0
    };
    [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].into_iter().map(deal).sum()
}

/// The mean score over both seats of whichever of Kuhn's equilibria does best against `rival`.
fn best_equilibrium(rival: Strategy) -> f64 {
    let third = 1.0 / 3.0;
    let first = |bluff: f64| [[bluff, 0.0], [0.0, bluff + third], [3.0 * bluff, 1.0]];
    let second = [[third, 0.0], [0.0, third], [1.0, 1.0]];
    assert!((chips(first(0.2), second) + 1.0 / 18.0).abs() < 1e-12);
    // The value is linear in the rate of bluffing, so it is highest at one end.
    let as_first = chips(first(0.0), rival).max(chips(first(third), rival));
    50.0 + 25.0 * (as_first - chips(rival, second)) / 2.0
}

#[test]
fn both_win_more_from_a_weak_player_of_kuhn_poker_than_any_equilibrium() {
    let game = bundled("kuhn-poker");
    // `legal` always bets or calls.
    for (weak, strategy, chips) in [("random", [[0.5; 2]; 3], 1.0 / 6.0), ("legal", [[1.0; 2]; 3], 1.0 / 9.0)] {
        let equilibrium = best_equilibrium(strategy);
        assert!((equilibrium - (50.0 + 25.0 * chips)).abs() < 1e-9);
        for spec in BOTH {
            let [low, _] = interval(&series(&game, [spec, weak], 1500));
            assert!(low > equilibrium, "{spec} against {weak}: {low} should exceed {equilibrium}");
        }
    }
}

#[test]
fn loki_weighs_worlds_by_its_model_and_keeps_it_for_one_game() {
    let (game, mut loki) = (load(TELL), agent("loki:prior=2,c=100"));
    let low_after_no = |loki: &mut dyn Agent, game: &Arc<dyn Game>| {
        show(loki, game, 0, &["noop, low, noop", "noop, noop, no"]);
        value(loki, game, "low")
    };
    show(&mut loki, &game, 0, &["noop, high, noop", "noop, noop, yes", "low, noop, noop"]);
    // Neither a match in the other seat nor one that is abandoned teaches it anything of the teller.
    show(&mut loki, &game, 2, &["noop, high, noop", "noop, noop, no", "low, noop, noop"]);
    show(&mut loki, &game, 0, &["noop, high, noop", "noop, noop, no"]);
    // `no` has 1/3 by liking, 2/9 by the legal moves, and with the high card 4/27. So the odds are 6 to 4.
    assert_near(low_after_no(&mut loki, &game), 60.0);
    assert_near(low_after_no(&mut loki, &load(TELL)), 50.0);
}

#[test]
fn loki_shares_a_count_among_cards_that_were_never_shown() {
    let (game, mut loki) = (echo(1, ""), agent("loki:prior=2,c=100"));
    show(&mut loki, &game, 0, &["noop, high, noop", "no, noop, yes"]);
    show(&mut loki, &game, 0, &["noop, low, noop"]);
    assert_near(value(&mut loki, &game, "yes"), 100.0 * (0.5 + 2.0 * 7.0 / 9.0) / 2.5);
}

#[test]
fn loki_learns_within_a_match() {
    let (game, mut loki) = (echo(2, ""), agent("loki:prior=2,c=100"));
    show(&mut loki, &game, 0, &["noop, high, noop", "no, noop, yes"]);
    assert_near(value(&mut loki, &game, "yes"), 100.0 * 7.0 / 9.0);
}

#[test]
fn loki_counts_on_its_own_later_choices() {
    let (game, mut loki) = (bundled("monty-hall"), agent("loki:c=0.5"));
    show(&mut loki, &game, 0, &[]);
    loki.choose(&Limits::playouts(5000));
    // A pick is worth 67 to one who will switch, and 50 to one who will toss a coin.
    let value = loki.report().candidates[0].value;
    assert!((62.0..69.0).contains(&value), "{value}");
}

#[test]
fn barone_takes_the_score_of_random_play_for_the_strength_of_a_move() {
    let (game, mut barone) = (bundled("kuhn-poker"), agent("barone:samples=3000"));
    show(&mut barone, &game, 0, &["noop, noop, (deal jack king)"]);
    // A bet wins 1 or loses 2. A check loses 1, unless it goes on to call a bet, which is one time in four.
    assert_near(value(&mut barone, &game, "bet"), 50.0 - 25.0 * 0.5);
    assert_near(value(&mut barone, &game, "check"), 50.0 - 25.0 * 1.25);
    assert_eq!(barone.report().playouts, 0, "the strengths are known by now");
}

#[test]
fn barone_adapts_by_mutation_alone_and_among_three_players() {
    let game = echo(1, "(role bystander)");
    let late_scores = |spec| {
        let [mut own, mut teller, mut bystander] = [spec, "legal", "random"].map(agent);
        let limits = Limits::playouts(400);
        let score = |seed| f64::from(play(&game, &mut [&mut own, &mut teller, &mut bystander], &limits, seed)[0]);
        interval(&Vec::from_iter((0..300).map(score))[100..])
    };
    let (evolved, frozen) = (late_scores("barone"), late_scores("barone:mutation=0"));
    assert!(evolved[0] > 90.0 && evolved[0] > frozen[1], "{evolved:?} against {frozen:?}");
    assert!(late_scores("loki")[0] > 90.0);
}

#[test]
fn a_seed_repeats_a_series_and_the_least_memory_is_enough() {
    for game in ["leduc-poker", "liars-dice"].map(bundled) {
        let run = || series(&game, ["loki:memory=1", "barone:memory=1"], 6);
        assert_eq!(run(), run());
    }
}

#[test]
fn both_keep_to_their_limits_and_spend_nothing_on_a_forced_move() {
    let (game, stop) = (bundled("kuhn-poker"), Stop::new());
    stop.raise();
    for spec in BOTH {
        let mut agent = agent(spec);
        let mut spent = |line: &[&str], limits: &Limits| {
            show(&mut agent, &game, 0, line);
            assert!(agent.choose(limits).is_some() && agent.remembers(), "{spec}");
            agent.report().playouts
        };
        let dealt = ["noop, noop, (deal jack king)"];
        assert_eq!(spent(&[], &Limits::playouts(31)), 0, "{spec}");
        assert_eq!(spent(&dealt, &Limits::playouts(31)), 31, "{spec}");
        assert_eq!(spent(&dealt, &Limits::playouts(0)), 0, "{spec}");
        assert_eq!(spent(&dealt, &Limits::default().with_stop(stop.clone())), 0, "{spec}");
    }
}

#[test]
fn both_decline_a_game_that_hides_nothing() {
    for spec in BOTH {
        let refusal = agent(spec).start(&Start::new(bundled("pig"), Role::new(0))).unwrap_err();
        assert_eq!(refusal.to_string(), "it plays games of hidden information, and this game shows every move");
    }
}
