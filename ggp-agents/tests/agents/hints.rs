//! Counters, subgames and latches save states, and change no value.

use std::sync::Arc;

use ggp_analysis::prove_constant_sum;
use ggp_runtime::{Game, Limits, Position, Report, Rng, Role, Start};

use crate::support::{agent, load, replay};

const PLENTY: u64 = 1_000_000;

/// A counter that ends the game after `steps` steps.
fn counter(steps: usize) -> String {
    let successors: String = (0..steps).map(|step| format!("(succ {step} {})", step + 1)).collect();
    format!(
        "{successors} (init (step 0)) (<= (next (step ?y)) (true (step ?x)) (succ ?x ?y))
         (<= terminal (true (step {steps})))"
    )
}

/// What `spec` finds for the first role, with a count for the start and the same for its move.
fn report(spec: &str, game: &Arc<dyn Game>, count: u64) -> (Report, u64) {
    let (mut agent, limits) = (agent(spec), Limits::playouts(count));
    agent.start(&Start::new(Arc::clone(game), Role::new(0)).with_limits(limits.clone())).unwrap();
    let at_start = agent.report().playouts;
    agent.choose(&limits);
    (agent.report(), at_start)
}

/// One or two roles push a token along the arcs of a random graph with cycles. Where it is when play ends sets the score.
fn chase(roles: &[&str], places: usize, steps: usize, seed: u64) -> Arc<dyn Game> {
    let mut rng = Rng::new(seed);
    let mut rules = counter(steps);
    for (nth, role) in roles.iter().enumerate() {
        rules += &format!("(role {role}) (after {role} {})", roles[(nth + 1) % roles.len()]);
    }
    for place in 0..places {
        let (first, score) = (rng.below(places), 10 * rng.below(11));
        let second = (first + 1 + rng.below(places - 1)) % places;
        rules += &format!("(arc p{place} p{first}) (arc p{place} p{second}) (pays p{place} a {score})");
        rules += &format!("(pays p{place} b {})", 100 - score);
        if place > 0 && rng.below(4) == 0 {
            rules += &format!("(<= terminal (true (at p{place})))");
        }
    }
    load(&format!(
        "{rules} (init (at p0)) (init (turn a))
         (<= (legal ?r (go ?q)) (true (turn ?r)) (true (at ?p)) (arc ?p ?q))
         (<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
         (<= (next (at ?q)) (does ?r (go ?q))) (<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
         (<= (goal ?r ?v) (role ?r) (true (at ?p)) (pays ?p ?r ?v))"
    ))
}

/// The first role's score, by minimax over the whole tree.
fn brute_force(position: &Position) -> u8 {
    if position.is_terminal() {
        return position.goals()[0];
    }
    let mover = position.roles().find(|&role| position.legal(role).len() > 1).unwrap();
    let values = position.legal(mover).iter().map(|&action| {
        let joint = position.roles().map(|role| if role == mover { action } else { position.legal(role)[0] });
        let mut next = position.clone();
        next.play(&joint.collect::<Vec<_>>()).unwrap();
        brute_force(&next)
    });
    if mover.index() == 0 { values.max() } else { values.min() }.unwrap()
}

#[test]
fn leaving_out_the_counter_changes_no_value() {
    for seed in 0..60 {
        let (roles, specs) = match seed % 3 {
            0 => (&["a"][..], &["default", "alphabeta"][..]),
            _ => (&["a", "b"][..], &["alphabeta", "alphabeta:quiescence=0", "mtdf:quiescence=1"][..]),
        };
        let game = chase(roles, 9, 5 + seed as usize % 5, seed);
        let value = f32::from(brute_force(&Position::new(Arc::clone(&game))));
        for spec in specs {
            let (found, _) = report(spec, &game, PLENTY);
            assert_eq!(found.values[0], value, "{spec}, seed {seed}");
            assert!(found.solved || roles.len() == 2 && prove_constant_sum(&*game, &Limits::default()).is_none());
        }
    }
}

#[test]
fn leaving_out_the_counter_saves_alpha_beta_states() {
    let states = |spec| (0..8).map(|seed| report(spec, &chase(&["a", "b"], 30, 40, seed), PLENTY).1).sum::<u64>();
    let [with, without] = ["alphabeta:depth=20,counters=false", "alphabeta:depth=20"].map(states);
    assert!(3 * without < 2 * with, "{without} states without the counter, and {with} with it");
}

/// The states in which `default` and `puzzle`, which is the same search without hints, reach 100.
fn states_to_win(rules: &str) -> [u64; 2] {
    let game = load(rules);
    ["default", "puzzle"].map(|spec| {
        let (found, states) = report(spec, &game, 50_000);
        assert!(spec == "puzzle" || replay(&game, &found.line) == [100.0]);
        states
    })
}

/// Locks whose dials each go on by one with the right key, and back to the start with any other. One must be opened.
fn locks(count: usize, length: usize) -> String {
    let locks = (0..count).map(|lock| format!("(lock l{lock}) (init (dial l{lock} d0))"));
    let keys = (0..length).map(|at| format!("(fits d{at} k{} d{})", at * at % 7 % 3, at + 1));
    format!(
        "(role a) {} (key k0) (key k1) (key k2) (<= (legal a (try ?l ?k)) (lock ?l) (key ?k))
         (<= (tried ?l) (does a (try ?l ?k)))
         (<= (turns ?l ?e) (does a (try ?l ?k)) (true (dial ?l ?d)) (fits ?d ?k ?e)) (<= (turned ?l) (turns ?l ?e))
         (<= (next (dial ?l ?e)) (turns ?l ?e)) (<= (next (dial ?l d0)) (tried ?l) (not (turned ?l)))
         (<= (next (dial ?l ?d)) (true (dial ?l ?d)) (not (tried ?l)))
         (<= open (true (dial ?l d{length}))) (<= terminal open) (<= (goal a 100) open) (<= (goal a 0) (not open))",
        locks.chain(keys).collect::<String>()
    )
}

#[test]
fn a_puzzle_is_searched_without_its_counter() {
    // 30 places of the dial, with 3 keys to try at each.
    let [hinted, plain] = states_to_win(&(locks(1, 30) + &counter(60)));
    assert!(hinted <= 90 && plain > 1_000, "{hinted} and {plain}");
}

#[test]
fn a_subgame_is_searched_alone() {
    // 12 places of one dial, with 18 moves at each.
    let [hinted, plain] = states_to_win(&locks(6, 12));
    assert!(hinted <= 216 && plain > 1_000, "{hinted} and {plain}");
}

#[test]
fn a_puzzle_is_not_searched_past_a_latch_that_loses() {
    // A wrong key sets off the alarm for good, and the rest of play only leaves a trail of keys.
    let keys: String = (0..14).map(|step| format!("(fits {step} k{})", step * step % 7 % 3)).collect();
    let [hinted, plain] = states_to_win(&format!(
        "(role a) {keys} {} (key k0) (key k1) (key k2) (<= (legal a (try ?k)) (key ?k))
         (<= (next alarm) (true alarm)) (<= (next alarm) (does a (try ?k)) (true (step ?n)) (not (fits ?n ?k)))
         (<= (next (used ?n ?k)) (true (used ?n ?k))) (<= (next (used ?n ?k)) (does a (try ?k)) (true (step ?n)))
         (<= won (true (step 14)) (not (true alarm))) (<= (goal a 100) won) (<= (goal a 0) (not won))",
        counter(14)
    ));
    assert!(hinted <= 3 * 14 && plain > 10_000, "{hinted} and {plain}");
}
