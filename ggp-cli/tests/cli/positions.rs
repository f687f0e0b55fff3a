//! `--position`, and `ggp best`.

use serde_json::{Value, json};

use crate::ggp;

/// x wins at once by `(mark 1 3)`, and loses if it does not.
const RACE: &str = "(cell 1 1 x) (cell 1 2 x) (cell 3 1 o) (cell 3 2 o) (control x) \
    (cell 1 3 blank) (cell 2 1 blank) (cell 2 2 blank) (cell 2 3 blank) (cell 3 3 blank)";

fn answer(arguments: &[&str]) -> Value {
    serde_json::from_str(&ggp(&[arguments, &["--json"]].concat(), "").output()).unwrap()
}

#[test]
fn a_position_is_solved_by_each_method_on_each_engine() {
    let lost = RACE.replace("(control x)", "(control o)");
    for (method, engine) in [("search", "tape"), ("search", "interpreter"), ("bdd", "tape"), ("lp", "tape")] {
        for (facts, values) in [(RACE, [100.0, 0.0]), (&lost, [0.0, 100.0])] {
            let found = answer(&["solve", "tictactoe", "--method", method, "--engine", engine, "--position", facts]);
            assert_eq!(serde_json::from_value::<[f64; 2]>(found["values"].clone()).unwrap(), values, "{method}");
        }
    }
}

#[test]
fn best_finds_the_win_from_facts_and_from_moves() {
    let moves = ["--after", "(mark 1 1)", "(mark 3 1)", "(mark 1 2)", "(mark 3 2)"];
    for start in [&["--position", RACE][..], &moves] {
        let found = answer(&[&["best", "tictactoe", "--playouts", "1000", "--seed", "1"], start].concat());
        let [opinion] = &found["roles"].as_array().unwrap()[..] else { panic!("{found}") };
        assert_eq!((&opinion["role"], &opinion["best"]), (&json!("x"), &json!("(mark 1 3)")));
        assert_eq!((&opinion["values"], &opinion["solved"]), (&json!([100.0, 0.0]), &json!(true)));
        assert_eq!(opinion["line"], json!([["(mark 1 3)", "noop"]]));
    }
    let text = ggp(&["best", "tictactoe", "--playouts", "9", "--position", RACE, "--after", "(mark 1 3)"], "").output();
    assert!(text.ends_with("The game is over: x 100, o 0\n"), "{text}");
    ggp(&["best", "kuhn-poker"], "").assert_fails(1, "only `random` has a choice");
    ggp(&["best", "nim", "--role", "third"], "").assert_fails(2, "the players are first, second");
    ggp(&["best", "tictactoe", "--after", "(mark 4 4)"], "").assert_fails(1, "move 1: `(mark 4 4)` is not a legal");
}

#[test]
fn matches_begin_in_a_position_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("race.txt").to_str().unwrap().to_owned();
    let text = format!("\u{feff}; x to win\r\n{}", RACE.to_uppercase().replace(") ", ")\r\n"));
    std::fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let arguments =
        ["match", "tictactoe", "default", "uct", "--playouts", "200", "--matches", "2", "--position", &file];
    for agent in answer(&arguments)["agents"].as_array().unwrap() {
        assert_eq!((&agent["mean_goal_by_role"], &agent["illegal"]), (&json!([100.0, 0.0]), &json!(0)));
    }
    let record = folder.path().join("record.json").to_str().unwrap().to_owned();
    answer(&[&arguments[..], &["--record", &record]].concat());
    let replayed = ggp(&["replay", "tictactoe", "--record", &record], "").output();
    assert!(replayed.lines().count() == 4 && replayed.lines().all(|line| line.contains("(cell 3 2 o)")), "{replayed}");
    let played = ggp(&["play", "tictactoe", "legal", "--position", &file], "2 2\nundo\n1 3\n").output();
    assert!(played.ends_with("Result: x 100, o 0\n"), "{played}");
}

#[test]
fn a_question_is_about_the_position() {
    let holds = |after: &str| answer(&["explain", "tictactoe", "(line x)", "--position", RACE, "--after", after]);
    assert_eq!([&holds("(mark 1 3)")["holds"], &holds("(mark 2 2)")["holds"]], [true, false]);
}

#[test]
fn a_position_that_cannot_be_played_is_refused_with_the_reason() {
    let solve = |facts| ggp(&["solve", "tictactoe", "--position", facts], "");
    solve("(cell 1 1 x) (cell 1 1 o) (control x)").assert_fails(1, "`(cell 1 1 x)` and `(cell 1 1 o)` together");
    solve("(control x) (cell 1 1").assert_fails(1, "--position: line 1: `(cell 1 1` is not a fact in GDL");
    solve("puzzle.txt").assert_fails(1, "there is no file `puzzle.txt`");
}
