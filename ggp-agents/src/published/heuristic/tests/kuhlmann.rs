use ggp_runtime::{Limits, Position, Role};

use super::{RACE, after, assert_near, on_both_engines, start, studied, value};
use crate::published::heuristic::Kuhlmann;
use crate::testing::{agent, bundled, load, options};

fn kuhlmann(given: &str) -> Kuhlmann {
    Kuhlmann::of(&options(&format!("kuhlmann:{given}")))
}

#[test]
fn a_pawn_on_nine_lines_has_the_values_of_the_slides() {
    for game in on_both_engines(RACE) {
        let mut heuristic = studied(kuhlmann("x=max"), &game, 0, 20);
        let steps: Vec<_> = (2..=8).map(|column| format!("(go {column} 1)")).collect();
        let line: Vec<_> = steps.iter().flat_map(|step| [[step.as_str(), "stay"], ["stay", "stay"]]).collect();
        for (nth, expected) in [1.0, 13.25, 25.5, 37.75, 50.0, 62.25, 74.5, 86.75].into_iter().enumerate() {
            assert_near(value(&mut heuristic, after(&game, &line[..2 * nth]), 0), expected, 1e-3);
        }
    }
}

#[test]
fn a_heuristic_stays_between_the_loss_and_the_win_of_the_rules() {
    let game = load(&RACE.replace("?r 100", "?r 70").replace("?r 0", "?r 20"));
    let worth = |fixed| value(&mut studied(kuhlmann(fixed), &game, 0, 5), game.machine(), 0);
    assert_eq!([worth("x=max"), worth("x=min")], [21.0, 69.0]);
    // The pawns start in opposite corners.
    assert_eq!(worth("distance=max"), 69.0);
}

#[test]
fn markers_are_counted_out_of_the_forty_cells_of_nothello() {
    let game = load(include_str!("../../../../../experiments/nothello.kif"));
    let mut heuristic = studied(kuhlmann("markers=min"), &game, 0, 5);
    let opened = after(&game, &[["(place 3 4)", "noop"]]);
    assert_near(value(&mut heuristic, opened, 0), 1.0 + 98.0 * (1.0 - 4.0 / 40.0), 1e-3);
}

#[test]
fn the_tournament_sends_each_pawn_to_the_far_side() {
    let game = load(RACE);
    for (role, expected) in ["maximise the x of `east`", "minimise the x of `west`"].into_iter().enumerate() {
        for evaluator in [Kuhlmann::new(), kuhlmann("x=away")] {
            let found = studied(evaluator, &game, role, 1000).to_string();
            // Two coordinates of two pawns and one distance, each both ways.
            assert!(found.starts_with(expected) && found.ends_with("of 10)"), "{found}");
        }
    }
}

#[test]
fn parallel_searches_play_the_move_of_the_highest_value() {
    let game = load(RACE);
    // East can be 1 of 8 columns along, which is worth 13.25, and west is at the last, which is worth 99.
    let mut panel = agent("kuhlmann:choice=parallel,x=max,owner=any,depth=1,quiescence=0");
    panel.start(&start(&game, 0, 5)).unwrap();
    let chosen = panel.choose(&Limits::playouts(100)).unwrap();
    assert!(Position::new(game).legal(Role::new(0)).contains(&chosen));
    assert_eq!(panel.report().values[0], 99.0);
    // Each of the two searches tried three moves.
    assert_eq!(panel.report().playouts, 6);
}

#[test]
fn a_fixed_heuristic_that_the_game_lacks_is_declined_with_those_it_has() {
    let game = bundled("tictactoe");
    for spec in ["kuhlmann:amount=max", "kuhlmann:heuristic=5"] {
        let refusal = agent(spec).start(&start(&game, 0, 20)).unwrap_err().to_string();
        assert!(refusal.contains("found: 1, maximise the number of `x` markers; 2, minimise"), "{refusal}");
    }
    let second = studied(kuhlmann("heuristic=2"), &game, 0, 20);
    assert_eq!(second.to_string(), "minimise the number of `x` markers (heuristic 2 of 4)");
}

#[test]
fn an_amount_that_random_play_never_reached_is_still_read() {
    let counting: String = (0..20).map(|n| format!("(succ {n} {})", n + 1)).collect();
    let rules = format!(
        "(role a) (init (step 0)) (init (cash a 0)) (legal a earn) (legal a nap) (legal a play) {counting}
         (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
         (<= (next (cash a ?n)) (does a earn) (true (cash a ?m)) (succ ?m ?n))
         (<= (next (cash a ?n)) (not (does a earn)) (true (cash a ?n)))
         (<= terminal (true (step 20)))
         (<= (goal a 100) (true (cash a 20))) (<= (goal a 0) (not (true (cash a 20))))"
    );
    for game in on_both_engines(&rules) {
        let mut heuristic = studied(kuhlmann("amount=max"), &game, 0, 10);
        assert_near(value(&mut heuristic, after(&game, &[["earn"]; 19]), 0), 1.0 + 98.0 * 19.0 / 20.0, 1e-3);
    }
}
