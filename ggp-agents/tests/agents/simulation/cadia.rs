use ggp_runtime::{Observation, Position, Role};

use super::{steps, value};
use crate::support::{load, started};

#[test]
fn where_goals_are_stable_a_playout_stops_after_ten_steps() {
    let game = load(&format!(
        "{} (legal r left) (legal r right) (<= terminal (true (step 40))) (<= (goal r ?n) (true (step ?n)))",
        steps(40)
    ));
    for (spec, expected) in [("cadia:reuse=false", 1.0 + 10.0), ("cadia:reuse=false,cutoff=never", 40.0)] {
        let mut agent = started(spec, &game, 0, 0);
        value(&mut agent, 200);
        assert_eq!(value(&mut agent, 1).round(), expected, "{spec}");
    }
}

#[test]
fn otherwise_it_goes_a_third_into_the_terminal_interval_however_late_it_starts() {
    // The first move makes the game last 12 steps or 42, so a playout has 12 + 30 / 3.
    let game = load(&format!(
        "{} (legal r short) (legal r long) (<= (next brief) (true (step 0)) (does r short)) (<= (next brief) (true brief))
         (<= over (true (step 12)) (true brief)) (<= over (true (step 42))) (<= terminal over)
         (<= (goal r 100) over) (<= (goal r 0) (not over))",
        steps(42)
    ));
    let long = Position::new(game.clone()).parse_move(Role::new(0), "long").unwrap();
    let mut agent = started("cadia:reuse=false", &game, 0, 0);
    value(&mut agent, 200);
    let first_to_see_the_end = (1..42).find(|_| {
        agent.observe(Observation::Joint(&[long]));
        value(&mut agent, 1) == 100.0
    });
    assert_eq!(first_to_see_the_end, Some(42 - 22 - 1));
}

#[test]
fn the_history_heuristic_carries_a_good_move_to_other_states() {
    // Each of 50 steps gives 2 points for `work`.
    let game = load(&format!(
        "{} (init (has 0)) (legal r work) (legal r rest) (<= terminal (true (step 50))) (<= (goal r ?n) (true (has ?n)))
         (<= (next (has ?n)) (true (has ?n)) (does r rest))
         (<= (next (has ?k)) (true (has ?n)) (does r work) (succ ?n ?m) (succ ?m ?k))",
        steps(100)
    ));
    let mean = |policy| {
        let mut agent = started(&format!("cadia:cutoff=never,reuse=false,policy={policy}"), &game, 0, 0);
        (0..200).map(|_| value(&mut agent, 1)).sum::<f32>() / 200.0
    };
    // The first step is the tree's. After it, uniform play works half the time, and greedy play 0.6 + 0.4 / 2 of it.
    let (uniform, greedy) = (mean("uniform"), mean("mast"));
    assert!((uniform - 50.0).abs() < 1.5 && (greedy - (1.0 + 98.0 * 0.8)).abs() < 1.5, "{uniform} {greedy}");
}
