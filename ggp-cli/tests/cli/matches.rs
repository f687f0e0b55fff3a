use serde_json::{Value, json};

use crate::ggp;

#[test]
fn results_follow_the_order_of_the_agents_and_repeat_with_a_seed() {
    let arguments = "match tictactoe random uct:c=0.4 --matches 20 --playouts 200 --seed 5 --json";
    let arguments: Vec<_> = arguments.split(' ').collect();
    let output = ggp(&arguments, "").output();
    assert_eq!(output, ggp(&arguments, "").output());
    let results: Value = serde_json::from_str(&output).unwrap();
    let [random, uct] = [0, 1].map(|index| &results["agents"][index]);
    assert_eq!(json!([results["matches"], random["name"], uct["name"]]), json!([20, "random", "uct:c=0.4"]));
    assert_eq!(json!([uct["late"], uct["illegal"]]), json!([0, 0]));
    let number = |value: &Value| value.as_f64().unwrap();
    assert_eq!(number(&random["mean_goal"]) + number(&uct["mean_goal"]), 100.0);
    assert!(number(&uct["mean_goal"]) - number(&uct["ci95"]) > 50.0, "{output}");
}

#[test]
fn a_series_gives_the_mean_of_each_role() {
    // Whoever is x completes a diagonal first.
    let arguments = ["match", "tictactoe", "legal", "legal", "--playouts", "1", "--matches", "2"];
    let table = ggp(&arguments, "").output();
    assert!(table.contains("illegal  as x    as o\n") && table.ends_with("   100.0     0.0\n"), "{table}");
    let results: Value = serde_json::from_str(&ggp(&[&arguments[..], &["--json"]].concat(), "").output()).unwrap();
    assert_eq!(results["agents"][1]["mean_goal_by_role"], json!([100.0, 0.0]));
}

#[test]
fn one_match_is_shown_move_by_move() {
    let output = ggp(&["match", "tictactoe", "legal", "legal", "--playouts", "1"], "").output();
    assert!(output.starts_with("x: legal, o: legal"), "{output}");
    assert!(output.contains("  1. x (mark 1 1)\n  2. o (mark 1 2)\n"), "{output}");
    assert!(output.contains("3 | x o .\n2 | o x .\n1 | x o x\n"), "{output}");
    assert!(output.ends_with("Result: x 100, o 0\n"), "{output}");
}

#[test]
fn a_cut_off_is_reported_once_on_standard_error() {
    let arguments = "match prisoners-dilemma legal legal --matches 3 --max-steps 2 --playouts 1";
    let run = ggp(&arguments.split(' ').collect::<Vec<_>>(), "");
    assert_eq!(run.status, 0);
    assert_eq!(run.stderr, "warning: a match was cut off after 2 moves; the goals of its last state count\n");
    assert!(run.stdout.contains("legal        6.0"), "{run:?}");
}

#[test]
fn wrong_agents_and_clocks_are_wrong_usage() {
    ggp(&["match", "light-cycles", "random"], "").assert_fails(2, "(red, green, blue), but got 1");
    ggp(&["match", "nim", "random", "utc"], "").assert_fails(2, "did you mean `uct`?");
    for option in ["--play-clock=0", "--play-clock=-1", "--start-clock=nan", "--play-clock=1e300", "--matches=0"] {
        ggp(&["match", "nim", "random", "random", option], "").assert_fails(2, "invalid value");
    }
}

#[test]
fn a_person_takes_turns_in_both_seats_and_json_stays_apart() {
    let arguments = "match prisoners-dilemma human legal --matches 3 --max-steps 2 --playouts 1 --json";
    let run = ggp(&arguments.split(' ').collect::<Vec<_>>(), "defect\n".repeat(5));
    assert!(run.stderr.contains("row> defect") && run.stderr.contains("column> defect"), "{run:?}");
    // The input ends in the third match. `legal` cooperates, so each round is worth 5.
    let results: Value = serde_json::from_str(&run.stdout).unwrap();
    let human = &results["agents"][0];
    assert_eq!(json!([results["matches"], human["name"], human["mean_goal"]]), json!([2, "human", 10.0]));
}

#[test]
fn records_are_replayed_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("matches.json");
    let file = path.to_str().unwrap();
    ggp(&["match", "tictactoe", "legal", "legal", "--playouts", "1", "--matches", "2", "--record", file], "").output();
    let trace = ggp(&["replay", "tictactoe", "--record", file], "").output();
    assert_eq!((trace.lines().count(), trace.matches(r#""goals":[["100"],["0"]]"#).count()), (16, 2));
    assert_eq!(ggp(&["replay", "tictactoe"], &trace).output(), trace);

    let marked = format!("\u{feff}{}", std::fs::read_to_string(file).unwrap().replace('\n', "\r\n"));
    for bytes in [marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
        std::fs::write(file, bytes).unwrap();
        assert_eq!(ggp(&["replay", "tictactoe", "--record", file], "").output(), trace);
    }
    ggp(&["replay", "nim", "--record", file], "").assert_fails(1, "matches.json: match 1: state 0 lacks");
    for (text, complaint) in [("", "it holds no match"), ("{}", "missing field `matchId` at line 1")] {
        std::fs::write(&path, text).unwrap();
        ggp(&["replay", "nim", "--record", file], "").assert_fails(1, complaint);
    }
    let nowhere = folder.path().join("absent/matches.json");
    ggp(&["match", "nim", "legal", "legal", "--record", nowhere.to_str().unwrap()], "").assert_fails(1, "cannot write");
}

#[test]
fn remote_players_need_an_address_a_seat_each_and_whole_seconds() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = &format!("http://{}", listener.local_addr().unwrap());
    ggp(&["match", "nim", "random", "http://localhost"], "").assert_fails(2, "is not a player's address");
    ggp(&["match", "nim", address, address], "").assert_fails(2, "can hold only one seat");
    ggp(&["match", "nim", "random", address, "--play-clock", "0.5"], "").assert_fails(2, "whole seconds");
}

#[test]
fn a_record_file_is_replaced_only_by_a_match() {
    let folder = tempfile::tempdir().unwrap();
    let (path, old) = (folder.path().join("matches.json"), "{\"ggpRecordVersion\":1}\n".repeat(10_000));
    std::fs::write(&path, &old).unwrap();
    let play = |agent| ggp(&["match", "nim", agent, "random", "--playouts=1", "--record", path.to_str().unwrap()], "");
    play("puzzle").assert_fails(1, "declines");
    assert!(std::fs::read_to_string(&path).unwrap() == old);
    play("legal").output();
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 1);
}

#[test]
fn records_replace_no_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let rules = ggp_games::find("nim").unwrap().rules;
    let files =
        [("nim.kif", rules), ("trained.json", r#"{"format":"ggp-trained"}"#), ("x.sqlite", "SQLite format 3\0")];
    let sheet = folder.path().join("nim.kif");
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let arguments = ["match", sheet.to_str().unwrap(), "legal", "legal", "--record", path.to_str().unwrap()];
        ggp(&arguments, "").assert_fails(1, "would be lost");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_table_allows_for_characters_that_are_two_columns_wide() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.kif");
    let rules = "(role 黒い石) (role white) (<= (legal ?r go) (role ?r)) (next over) (<= terminal (true over))";
    std::fs::write(&path, format!("{rules} (<= (goal ?r 50) (role ?r))")).unwrap();
    let table = ggp(&["match", path.to_str().unwrap(), "legal", "random", "--matches=2"], "").output();
    let lengths: Vec<_> = table.lines().rev().take(3).map(|line| line.chars().count()).collect();
    assert_eq!(lengths, [lengths[2] + 3, lengths[2] + 3, lengths[2]], "{table}");
}

#[test]
fn the_instruction_set_changes_no_move() {
    let arguments = ["match", "tictactoe", "default", "random", "--playouts=600", "--seed=1", "--simd=portable"];
    assert_eq!(ggp(&arguments, "").output(), ggp(&arguments[..6], "").output());
    ggp(&["play", "nim", "--simd=steam"], "").assert_fails(2, "no instruction set `steam`");
}

#[test]
fn repeats_are_told_from_distinct_matches_and_openings_make_more_of_those() {
    let arguments = ["match", "connect-four", "legal", "legal", "--playouts=1", "--matches=20", "--seed=1"];
    let table = ggp(&arguments, "").output();
    assert!(table.starts_with("20 matches, 2 distinct") && table.contains("Only 2 of these count"), "{table}");
    let results: Value =
        serde_json::from_str(&ggp(&[&arguments[..], &["--opening=6", "--json"]].concat(), "").output()).unwrap();
    assert_eq!(json!([results["distinct"], results["counted"], results["opening"]]), json!([20, 20, 6]));
    ggp(&["match", "tictactoe", "legal", "legal", "--opening=9"], "").assert_fails(1, "choose a shorter one");
}

#[test]
fn a_person_is_not_asked_during_the_opening_and_cannot_take_it_back() {
    let output = ggp(&["match", "tictactoe", "human", "legal", "--playouts=1", "--opening=2"], "undo\n").output();
    let (opening, rest) = output.split_once("x> ").unwrap();
    assert_eq!(opening.matches(" [random opening]\n").count(), 2, "{output}");
    assert!(rest.contains("There is no move to take back."), "{output}");
}

#[test]
fn a_verbose_match_tells_of_each_change_of_method() {
    let arguments = ["match", "connect-four", "default", "legal", "--playouts", "10", "--max-steps", "5", "-v"];
    let notes = ggp(&arguments, "").stderr;
    assert_eq!(notes.matches("plays by tree search, since no network is trained under a count").count(), 1, "{notes}");
}
