//! Beliefs, against probabilities worked out by hand.

use std::collections::HashMap;
use std::sync::Arc;

use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Game, Limits, Move, Observation, Position, Rng, Role, Start};

use super::{play, shown};
use crate::support::{agent, bundled, load};

const FIRST: Role = Role::new(0);

/// Chance hides a digit at each of four steps, and then shows them all. The score is for saying the first.
const SAFE: &str = "
    (role r) (role random) (init (step 0)) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
    (d 0) (d 1) (d 2) (d 3) (d 4) (d 5) (early 0) (early 1) (early 2) (early 3)
    (<= hiding (true (step ?n)) (early ?n))
    (<= (legal random (hide ?d)) hiding (d ?d))
    (<= (legal random wait) (not hiding))
    (<= (legal r wait) (not (true (step 5))))
    (<= (legal r (say ?d)) (true (step 5)) (true (digit 0 ?d)))
    (<= (next (digit ?n ?d)) (true (step ?n)) (does random (hide ?d)))
    (<= (next (digit ?n ?d)) (true (digit ?n ?d)))
    (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
    (<= (sees r (digit ?n ?d)) (true (step 4)) (true (digit ?n ?d)))
    (<= terminal (true (step 6)))
    (goal r 100)";

/// Blind tic-tac-toe. A player learns only whether its own mark landed. One that did not still costs the turn.
pub const BLIND: &str = "
    (role x) (role o) (rival x o) (rival o x) (init (turn x))
    (cell 1) (cell 2) (cell 3) (cell 4) (cell 5) (cell 6) (cell 7) (cell 8) (cell 9)
    (row 1 2 3) (row 4 5 6) (row 7 8 9) (row 1 4 7) (row 2 5 8) (row 3 6 9) (row 1 5 9) (row 3 5 7)
    (<= (legal ?p (try ?c)) (true (turn ?p)) (cell ?c) (not (true (tried ?p ?c))))
    (<= (legal ?p wait) (rival ?p ?q) (true (turn ?q)))
    (<= (lands ?p ?c) (does ?p (try ?c)) (rival ?p ?q) (not (true (mark ?q ?c))))
    (<= (sees ?p landed) (lands ?p ?c))
    (<= (next (mark ?p ?c)) (lands ?p ?c)) (<= (next (mark ?p ?c)) (true (mark ?p ?c)))
    (<= (next (tried ?p ?c)) (does ?p (try ?c))) (<= (next (tried ?p ?c)) (true (tried ?p ?c)))
    (<= (next (turn ?q)) (true (turn ?p)) (rival ?p ?q))
    (<= (line ?p) (row ?a ?b ?c) (true (mark ?p ?a)) (true (mark ?p ?b)) (true (mark ?p ?c)))
    (<= open (cell ?c) (not (true (mark x ?c))) (not (true (mark o ?c))))
    (<= terminal (line ?p)) (<= terminal (not open))
    (<= (goal ?p 100) (line ?p)) (<= (goal ?p 0) (rival ?p ?q) (line ?q))
    (<= (goal ?p 50) (role ?p) (not (line x)) (not (line o)))";

/// [`SAFE`] with ten digits, of which there are sixty million sequences.
pub fn vault() -> Arc<dyn Game> {
    let more: String = (4..10).map(|n| format!("(early {n}) (succ {} {})", n + 2, n + 3)).collect();
    load(
        &(SAFE.replace("(step 6)", "(step 12)").replace("(step 5)", "(step 11)").replace("(step 4)", "(step 10)")
            + &more),
    )
}

/// The hole cards of a hand of Leduc poker.
const DEAL: [&[&str]; 2] = [&["noop", "noop", "(deal king hearts)"], &["noop", "noop", "(deal jack hearts)"]];

fn follow(game: &Arc<dyn Game>, mut belief: Belief, line: &[&[&str]]) -> (Belief, Position) {
    let mut position = Position::new(Arc::clone(game));
    for texts in line {
        let joint = position.parse_joint(texts).unwrap();
        position.play(&joint).unwrap();
        belief.observe(shown(&position, FIRST, &joint));
        let budget = &mut Budget::new(&Limits::default());
        if position.is_terminal() { belief.conclude(budget) } else { belief.update(budget) }
    }
    (belief, position)
}

fn belief(game: &Arc<dyn Game>, seed: u64) -> Belief {
    Belief::new(&Start::new(Arc::clone(game), FIRST).with_seed(seed))
}

fn chance_of(game: &Arc<dyn Game>, belief: &Belief, fact: &str) -> f64 {
    let worlds = belief.worlds().iter().filter(|world| game.facts(&world.state).iter().any(|it| it == fact));
    worlds.map(|world| world.weight).sum()
}

#[test]
fn the_car_is_behind_the_third_door_two_times_in_three() {
    let game = bundled("monty-hall");
    let (belief, _) = follow(&game, belief(&game, 0), &[&["(pick 1)", "(hide 1)"], &["noop", "(open 3)"]]);
    assert!(belief.is_exact());
    assert!((chance_of(&game, &belief, "(car 2)") - 2.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_large_sample_that_merges_into_few_worlds_keeps_its_odds() {
    // Of 10,000 forgotten throws, 1,000 leave a mark. The host shows a mark always, and its absence half the time.
    let digits: String = (0..10).map(|digit| format!("(d {digit})")).collect();
    let rules = "(role r) (role random) (init throwing) (legal r wait) (goal r 100)
        (<= (legal random (throw ?a ?b ?c ?d)) (true throwing) (d ?a) (d ?b) (d ?c) (d ?d))
        (<= (next marked) (does random (throw 0 ?b ?c ?d))) (<= (next marked) (true marked))
        (<= (legal random show) (not (true throwing)))
        (<= (legal random hide) (not (true throwing)) (not (true marked)))
        (<= (sees r shown) (does random show)) (<= (next over) (does random hide)) (<= terminal (true over))";
    let game = load(&format!("{digits}{rules}"));
    let line: [&[&str]; 4] = [&["wait", "(throw 0 1 2 3)"], &["wait", "show"], &["wait", "show"], &["wait", "show"]];
    let (belief, _) = follow(&game, belief(&game, 0), &line);
    assert!(!belief.is_exact());
    assert!((chance_of(&game, &belief, "marked") - 0.1 / (0.1 + 0.9 / 8.0)).abs() < 0.03);
}

#[test]
fn a_card_that_is_held_is_less_likely_to_be_the_others() {
    let game = bundled("leduc-poker");
    let (belief, _) = follow(&game, belief(&game, 0), &DEAL);
    assert!((chance_of(&game, &belief, "(holds second king)") - 0.2).abs() < 1e-9);
}

#[test]
fn a_sample_keeps_the_odds() {
    let game = bundled("leduc-poker");
    let sample = |seed| follow(&game, belief(&game, seed).with_capacity(3), &DEAL).0;
    assert!(sample(0).worlds().len() <= 3 && !sample(0).is_exact());
    let mean = (0..400).map(|seed| chance_of(&game, &sample(seed), "(holds second king)")).sum::<f64>() / 400.0;
    assert!((mean - 0.2).abs() < 0.04, "{mean}");
}

#[test]
fn histories_hold_the_choices_of_each_player() {
    let game = bundled("kuhn-poker");
    let line: [&[&str]; 3] =
        [&["noop", "noop", "(deal king jack)"], &["bet", "noop", "noop"], &["noop", "fold", "noop"]];
    let (belief, _) = follow(&game, belief(&game, 0).with_histories(), &line);
    let [one, other] = belief.worlds() else { panic!("the folded card is a jack or a queen") };
    let ([mine], [also_mine]) = (&one.decisions[..], &other.decisions[..]) else {
        panic!("only the fold is another's")
    };
    assert_eq!(game.move_name(mine.role, mine.action).unwrap(), "fold");
    assert_ne!(mine.view, also_mine.view);
    assert_eq!([one.views[0], other.views[0]], [belief.view(); 2]);
}

#[test]
fn a_belief_that_runs_out_is_rebuilt() {
    let game = load(SAFE);
    let hide = [["wait", "(hide 3)"], ["wait", "(hide 1)"], ["wait", "(hide 4)"], ["wait", "(hide 1)"], ["wait"; 2]];
    let line: Vec<&[&str]> = hide.iter().map(|joint| &joint[..]).collect();
    for seed in 0..5 {
        let (belief, position) = follow(&game, belief(&game, seed).with_capacity(2), &line);
        assert!(!belief.is_lost() && !belief.is_exact());
        assert_eq!(Vec::from_iter(belief.worlds().iter().map(|world| &world.state[..])), [position.state()]);
        assert_eq!(play(&game, &mut [&mut agent("random")], &Limits::playouts(1), seed), [100]);
    }
}

#[test]
fn percepts_that_tell_of_moves_long_past_are_explained() {
    let game = vault();
    for seed in 0..3 {
        assert_eq!(play(&game, &mut [&mut agent("random")], &Limits::playouts(1), seed), [100]);
    }
}

/// Adds the probability of each state that `position` reaches by lines on which the first role sees what it saw in `real`.
fn enumerate(position: &Position, real: &[(Vec<Move>, Position)], odds: f64, found: &mut HashMap<Vec<u64>, f64>) {
    let Some(((joint, after), rest)) = real.split_first() else {
        *found.entry(position.state().to_vec()).or_default() += odds;
        return;
    };
    let replies = position.legal(Role::new(1));
    for &reply in replies {
        let mut next = position.clone();
        next.play(&[joint[0], reply]).unwrap();
        if next.percepts(FIRST) == after.percepts(FIRST) && !next.is_terminal() {
            enumerate(&next, rest, odds / replies.len() as f64, found);
        }
    }
}

#[test]
fn a_belief_in_blind_tic_tac_toe_is_what_enumeration_finds() {
    let game = load(BLIND);
    for seed in 0..3 {
        let (mut position, mut rng, mut real) = (Position::new(Arc::clone(&game)), Rng::new(seed), Vec::new());
        let (mut whole, mut small) = (belief(&game, seed), belief(&game, seed).with_capacity(4));
        while !position.is_terminal() {
            [&mut whole, &mut small]
                .into_iter()
                .for_each(|belief| belief.update(&mut Budget::new(&Limits::playouts(0))));
            assert!(whole.is_exact() && !small.is_lost());
            assert!(small.worlds().iter().all(|world| whole.worlds().iter().any(|other| other.state == world.state)));
            if real.len() == 6 {
                let mut found = HashMap::new();
                enumerate(&Position::new(Arc::clone(&game)), &real, 1.0, &mut found);
                let total: f64 = found.values().sum();
                assert_eq!(whole.worlds().len(), found.len());
                assert!(whole.worlds().iter().all(|world| (world.weight - found[&world.state] / total).abs() < 1e-9));
            }
            let joint: Vec<_> = position.roles().map(|role| *rng.choose(position.legal(role)).unwrap()).collect();
            position.play(&joint).unwrap();
            [&mut whole, &mut small].into_iter().for_each(|belief| belief.observe(shown(&position, FIRST, &joint)));
            real.push((joint, position.clone()));
        }
        // The last update took the game to go on.
        small.update(&mut Budget::new(&Limits::default()));
        small.conclude(&mut Budget::new(&Limits::default()));
        assert!(!small.is_lost());
    }
}

#[test]
fn percepts_that_cannot_be_leave_a_guess_with_a_move() {
    let game = bundled("monty-hall");
    let (mut belief, _) = follow(&game, belief(&game, 0), &[&["(pick 1)", "(hide 1)"]]);
    let opened = game.find_percept(FIRST, "(OPENED 1)").unwrap();
    belief.observe(Observation::Percepts(game.find_move(FIRST, "noop").unwrap(), &[opened]));
    belief.update(&mut Budget::new(&Limits::default()));
    assert!(belief.is_lost());
    assert_eq!(belief.legal().len(), 2);
}

#[test]
fn an_agent_that_needs_the_state_declines_unless_the_percepts_give_it_away() {
    let refusal = agent("uct").start(&Start::new(bundled("kuhn-poker"), FIRST)).unwrap_err();
    assert!(refusal.to_string().starts_with("it needs the full state, and this game hides part of it from first"));

    let shown = "(<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m))";
    let game = load(&format!("{}{shown}", ggp_games::find("tictactoe").unwrap().rules));
    for seed in 0..3 {
        assert_eq!(
            play(&game, &mut [&mut agent("alphabeta"), &mut agent("minimax")], &Limits::playouts(1 << 20), seed),
            [50, 50]
        );
    }
}
