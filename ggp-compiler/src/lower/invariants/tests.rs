//! Positions that are set up from facts, against the interpreter.

use std::sync::Arc;

use ggp_core::{Engine, Game, Position, Rng, Simd};

use crate::Sheet;
use crate::testing::generator::random_sheet;
use crate::testing::positions::assert_positions_play_rightly;

fn bundled(name: &str, engine: Engine) -> Arc<dyn Game> {
    Sheet::parse(name, ggp_games::find(name).unwrap().rules).unwrap().load(Some(engine)).unwrap()
}

fn on_the_tape(text: &str) -> Arc<dyn Game> {
    Sheet::parse("test.kif", text).unwrap().load(Some(Engine::Tape)).unwrap()
}

#[test]
fn accepted_positions_of_random_sheets_play_as_on_the_interpreter() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..100 {
        let text = random_sheet(seed);
        let game = on_the_tape(&text);
        let game = if seed % 2 == 0 { game } else { Simd::best().through_lanes(game).unwrap() };
        let tally = assert_positions_play_rightly(seed, &text, &game, 12);
        (accepted, refused) = (accepted + tally.0, refused + tally.1);
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}

#[test]
fn accepted_positions_of_bundled_games_play_as_on_the_interpreter() {
    let names = ["tictactoe", "connect-four", "eight-puzzle", "nim", "pig", "kuhn-poker", "checkers"];
    let texts = names.map(|name| ggp_games::find(name).unwrap().rules);
    for text in texts.into_iter().chain([crate::testing::PIECES]) {
        let (accepted, refused) = assert_positions_play_rightly(1, text, &on_the_tape(text), 60);
        assert!(accepted > 0 && refused > 0, "{accepted} accepted, {refused} refused:\n{text}");
    }
    // The tape relies on next to nothing here, so it need refuse none.
    let kalah = ggp_games::find("kalah").unwrap().rules;
    assert!(assert_positions_play_rightly(1, kalah, &on_the_tape(kalah), 20).0 > 0);
}

#[test]
fn a_constant_stays_one_where_nobody_can_move() {
    let text =
        "(role solo) (init shut) (<= (legal solo (go 1)) (not (true shut))) (<= (legal solo (go 2)) (not (true shut)))
        (<= (next shut) (true shut) (not (does solo (go 1)))) (<= terminal (true done)) (goal solo 0)";
    assert_eq!(on_the_tape(text).parse_state("").unwrap_err().to_string(), "every state of this game has `shut`");
}

#[test]
fn every_state_of_play_is_accepted_as_it_prints() {
    for (name, engine) in [("reversi", Engine::Tape), ("hex", Engine::Tape), ("tictactoe", Engine::Interpreter)] {
        let (mut position, mut rng) = (Position::new(bundled(name, engine)), Rng::new(1));
        loop {
            assert_eq!(position.game().parse_state(&position.facts().join(" ")).as_deref(), Ok(position.state()));
            let joint = position.roles().map(|role| rng.choose(position.legal(role)).copied());
            let Some(joint) = joint.collect::<Option<Vec<_>>>() else { break };
            position.play(&joint).unwrap();
        }
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let game = bundled("connect-four", Engine::Tape);
    for (text, reason) in [
        ("(control red) (cell 8 1 red)", "`(cell 8 1 red)` is not a fact that this game can have"),
        (
            "(control red) (cell 1 1 red) (cell 1 1 yellow)",
            "no state of this game has `(cell 1 1 red)` and `(cell 1 1 yellow)` together",
        ),
        ("(control red) (control yellow)", "no state of this game has `(control red)` and `(control yellow)` together"),
        ("(cell 1 1 red)", "every state of this game has `(control red)` or `(control yellow)`"),
        (
            "(control red) (cell 1 1 red) (cell 2 1 red) (cell 3 1 red) (cell 4 1 red)",
            "`(four red)` holds, so the game would have ended a step before this turn",
        ),
    ] {
        assert_eq!(game.parse_state(text).unwrap_err().to_string(), reason);
    }
}

#[test]
fn the_interpreter_refuses_other_fixtures_and_unknown_kinds_of_fact() {
    let text = "(role solo) (init (wall 1)) (init (at 2)) (place 1) (place 2) (<= (next (wall ?x)) (true (wall ?x)))
        (<= (legal solo (go ?x)) (place ?x) (not (true (wall ?x)))) (<= (next (at ?x)) (does solo (go ?x)))
        (<= terminal (true (at 1))) (goal solo 0)";
    let game = Sheet::parse("test.kif", text).unwrap().load(Some(Engine::Interpreter)).unwrap();
    assert!(game.parse_state("(wall 1) (at 1) (at 2) (at 1)").is_ok_and(|state| game.facts(&state).len() == 3));
    for (facts, reason) in [
        ("(at 2)", "every state of this game has `(wall 1)`"),
        ("(wall 1) (wall 2)", "no state of this game has `(wall 2)`"),
        ("(wall 1) (place 2)", "`(place 2)` is not a fact that this game can have"),
        ("(wall 1) (at home)", "`(at home)` is not a fact that this game can have"),
    ] {
        assert_eq!(game.parse_state(facts).unwrap_err().to_string(), reason);
    }
}

#[test]
fn a_list_in_brackets_may_begin_with_a_constant() {
    let game = bundled("kuhn-poker", Engine::Tape);
    let state = game.parse_state("raised (turn second)").unwrap();
    assert_eq!(game.parse_state("(raised (turn second))"), Ok(state));
    let reason = |text| game.parse_state(text).unwrap_err().to_string();
    assert!(reason("(raised (turn first) (turn second))").ends_with("together"));
    assert_eq!(reason("(trun second)"), "`(trun second)` is not a fact that this game can have");
}

#[test]
fn a_number_that_the_arithmetic_does_not_cover_is_refused() {
    // The sheet names 100, as a score. Grounding finds `(last 3)`, though the game ends before that could follow.
    let text = "(role solo) (init (step 1)) (init (last 0)) (<= (legal solo (say ?n)) (true (last ?m)) (plus ?m 1 ?n))
        (<= (next (step ?n)) (true (step ?m)) (plus ?m 1 ?n)) (<= (next (last ?n)) (true (step ?n)))
        (<= terminal (true (step 3))) (goal solo 100)";
    for engine in [Engine::Tape, Engine::Interpreter] {
        let game = Sheet::parse("test.kif", text).unwrap().load(Some(engine)).unwrap();
        for fact in ["(last 100)", "(last 3)"] {
            let refusal = game.parse_state(&format!("{fact} (step 1)")).unwrap_err().to_string();
            assert!(refusal.contains(fact), "{engine}: {refusal}");
        }
        let mut position = Position::parse(game, "(last 2) (step 1)").unwrap();
        position.play_text(&["(say 3)"]).unwrap();
        assert_eq!(position.to_string(), "(last 1) (step 2)");
    }
}

#[test]
fn an_inquiry_begins_in_a_position() {
    let sheet = Sheet::parse("test.kif", ggp_games::find("connect-four").unwrap().rules).unwrap();
    let facts = ggp_core::parse_facts("(cell 1 1 red) (cell 2 1 red) (cell 3 1 red) (control red)").unwrap();
    let mut inquiry = crate::why::Inquiry::starting_at(&sheet, &facts).unwrap();
    inquiry.play(&["(drop 4)", "noop"].map(ggp_core::Term::from)).unwrap();
    assert_eq!([0, 1].map(|step| inquiry.why("terminal", step, 1).unwrap().holds), [false, true]);
}
