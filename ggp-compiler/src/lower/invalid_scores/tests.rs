use std::sync::Arc;

use ggp_core::program::Program;
use ggp_core::{Engine, Game, GroundGame, Position, Rng, Role, Simd};

use crate::testing::generator::random_sheet;
use crate::{Flaw, Sheet, explore};

const SOLO: Role = Role::new(0);

/// The interpreter first, then the tape, the tape as a generated module stores it, and lanes.
fn games(sheet: &Sheet) -> [Arc<dyn Game>; 4] {
    let stored = Program::from_bytes(&sheet.compile().unwrap().program.to_bytes()).unwrap();
    let [interpreter, tape] = [Engine::Interpreter, Engine::Tape].map(|engine| sheet.load(Some(engine)).unwrap());
    let lanes = Simd::best().through_lanes(tape.clone()).unwrap();
    [interpreter, tape, Arc::new(GroundGame::tape(stored).unwrap()), lanes]
}

/// A game whose one move takes a value, which is then the score. The rule for `goal` is on line 3.
fn taking(values: &[&str]) -> Sheet {
    let table: String = values.iter().map(|value| format!("(worth {value}) ")).collect();
    let rules = "(role p) (<= (legal p (take ?v)) (worth ?v)) (<= (next (has ?v)) (does p (take ?v)))
  (<= (goal p ?v) (true (has ?v))) (<= terminal (true (has ?v)))";
    Sheet::parse("take.kif", &format!("{table}\n{rules}")).unwrap()
}

#[test]
fn a_value_counts_as_the_nearest_score_and_is_named_with_its_rule() {
    let huge = "9".repeat(400);
    let cases = [
        ("10", Some(10), false),
        ("100", Some(100), false),
        ("101", Some(100), true),
        ("150", Some(100), true),
        (&huge, Some(100), true),
        ("-5", Some(0), true),
        ("+7", Some(7), true),
        ("33.3", Some(33), true),
        ("66.7", Some(67), true),
        ("lots", None, true),
        ("inf", None, true),
        ("(s 0)", None, true),
    ];
    for game in games(&taking(&cases.map(|case| case.0))) {
        for (value, score, is_invalid) in cases {
            let mut machine = game.machine();
            machine.advance(&[game.find_move(SOLO, &format!("(take {value})")).unwrap()]);
            let scores = machine.scores(SOLO);
            assert_eq!(scores.iter().collect::<Vec<_>>(), Vec::from_iter(score), "{value}");
            assert_eq!((scores.goal(), scores.is_adjusted()), (score.unwrap_or(0), is_invalid), "{value}");
            let found = game.invalid_scores(machine.state());
            let found: Vec<_> = found.iter().map(|it| (it.value.as_str(), it.nearest, it.line, it.column)).collect();
            assert_eq!(found, Vec::from_iter(is_invalid.then_some((value, score, 3, 3))));
        }
    }
}

#[test]
fn playouts_in_lanes_count_the_nearest_score() {
    let game = taking(&["150", "200"]).load(Some(Engine::Tape)).unwrap();
    let tally = game.lanes(Simd::best()).unwrap().playouts(game.initial(), 1000, &mut Rng::new(1));
    assert_eq!(tally.goals, [100 * 1000]);
}

#[test]
fn a_goal_that_never_changes_is_named_too() {
    let rules = "(role p) (legal p go) (next done) (<= terminal (true done)) (worth 150) (goal p 5)
(<= (goal p ?v) (worth ?v))";
    for game in games(&Sheet::parse("still.kif", rules).unwrap()) {
        assert_eq!(game.machine().scores(SOLO).iter().collect::<Vec<_>>(), [5, 100]);
        assert_eq!(
            game.invalid_scores(game.initial())[0].to_string(),
            "the rule at still.kif:2:1 gives `p` the score `150`, which is not a whole number from 0 to 100"
        );
    }
}

#[test]
fn exploring_points_at_the_rule_and_finds_no_other_flaw() {
    let sheet = taking(&["10", "150", "lots"]);
    let found = explore(&*sheet.load(None).unwrap(), 1, |so_far| so_far.matches >= 30).findings;
    assert!(matches!(&found[..], [only] if matches!(only.flaw, Flaw::InvalidScore { .. })), "{found:?}");
    assert_eq!(sheet.explain(&found[0]).unwrap().location().unwrap().to_string(), "take.kif:3:3");
}

#[test]
fn engines_agree_on_the_invalid_scores_of_generated_sheets() {
    let mut met = 0;
    for seed in 0..40 {
        let text = random_sheet(seed).replace("(goal ", "(earns ")
            + "(worth 0 -3) (worth 15 15) (worth 30 lots) (worth 45 44.6) (worth 60 150) (worth 100 300)
            (<= (goal ?role ?value) (earns ?role ?score) (worth ?score ?value))
            (<= (goal ?role ?value) (role ?role) (not (earns ?role 100)) (worth 60 ?value))";
        let mut positions = games(&Sheet::parse("generated.kif", &text).unwrap()).map(Position::new);
        let (mut rng, roles) = (Rng::new(seed), positions[0].roles());
        loop {
            let answers = positions.each_ref().map(|position| {
                let scores: Vec<_> = roles.clone().map(|role| position.scores(role)).collect();
                (scores, position.game().invalid_scores(position.state()))
            });
            assert!(answers.iter().all(|other| *other == answers[0]), "seed {seed}: {answers:#?}");
            met += answers[0].1.len();
            let joint = roles.clone().map(|role| rng.choose(&positions[0].legal_names(role)).cloned());
            let Some(joint) = joint.collect::<Option<Vec<_>>>().filter(|_| !positions[0].is_terminal()) else { break };
            positions.iter_mut().for_each(|position| position.play_text(&joint).unwrap());
        }
    }
    assert!(met > 100, "{met}");
}
