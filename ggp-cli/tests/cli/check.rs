use crate::{Run, ggp};

/// Whoever falls into the pit cannot move.
const PIT: &str = "(role solo) (init (at start)) (road start home) (road start pit)
(<= (legal solo (go ?to)) (true (at ?from)) (road ?from ?to))
(<= (next (at ?to)) (does solo (go ?to)))
(<= terminal (true (at home)))
(goal solo 100)
";

fn on_file(rules: &str, command: &str, options: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pit.kif");
    std::fs::write(&path, rules).unwrap();
    ggp(&[&[command, path.to_str().unwrap()], options].concat(), input)
}

fn check(rules: &str, options: &[&str]) -> Run {
    on_file(rules, "check", &[&["--steps", "100", "--seconds", "1000"], options].concat(), "")
}

#[test]
fn a_sound_game_has_no_warnings() {
    let summary = |steps| ggp(&["check", "tictactoe", "--steps", steps, "--seconds", "1000"], "").stdout;
    assert!(summary("100").ends_with("moves, which reached only some of its states\n"), "{}", summary("100"));
    let proved = "tictactoe.kif: no errors and 0 warnings, and proved sound by a search of all its 5478 states\n";
    assert_eq!(summary("100000"), proved);
}

#[test]
fn rules_that_never_fire_are_listed() {
    let run = check(&format!("{PIT}(<= (goal solo 0) (true (at pit)) (true (at home)))"), &[]);
    run.assert_fails(0, "note: 1 rule can never fire");
    run.assert_fails(0, "pit.kif:6:1  (<= (goal solo 0)");
}

#[test]
fn constants_are_set_for_any_subcommand_and_the_result_is_standard_gdl() {
    let small = ["kalah", "--set", "pits=2", "--set", "seeds=1"];
    let standard = ggp(&[&["compile", "--emit", "gdl"], &small[..]].concat(), "").output();
    assert!(!["#const", "(plus ", "(countofall "].iter().any(|word| standard.contains(word)), "{standard}");
    let moves = "{\"after\":null}\n{\"after\":[\"(sow 2)\",\"noop\"]}";
    let states = ggp(&[&["replay"], &small[..]].concat(), moves).output();
    assert!(
        states.ends_with("\"legal\":[[\"(sow 1)\"],[\"noop\"]]}\n") && states.contains("(store south 1)"),
        "{states}"
    );
    assert_eq!(on_file(&standard, "replay", &[], moves).output().len(), states.len());
    ggp(&["check", "kalah", "--set", "holes=2"], "").assert_fails(1, "no constant `holes`");
    ggp(&["check", "kalah", "--set", "pits"], "").assert_fails(2, "size=8");
}

#[test]
fn a_flaw_in_play_is_a_warning_with_moves_to_replay() {
    let run = check(PIT, &["--json"]);
    assert!(run.status == 0 && run.stderr.contains("warning: `solo` can have no legal move"), "{run:?}");
    let states = on_file(PIT, "replay", &[], &run.stdout).output();
    let last = r#"{"after":["(go pit)"],"state":["(at pit)"],"terminal":false,"legal":[[]]}"#;
    assert_eq!(states.lines().last(), Some(last));
}

#[test]
fn a_move_that_a_role_cannot_know_of_comes_with_two_matches() {
    let rules = ggp_games::find("monty-hall").unwrap().rules;
    assert!(check(rules, &[]).stdout.contains("0 warnings"));
    let rules = format!("{rules}(<= (legal candidate gloat) (true (stage deciding)) found)");
    // Half of the steps go to the attempt at a whole search.
    let run = on_file(&rules, "check", &["--steps", "200", "--seconds", "1000", "--json"], "");
    for words in ["`candidate` cannot always know whether `gloat` is legal", "it is not after 2 moves", "pit.kif:71:1"]
    {
        run.assert_fails(0, words);
    }
    let states = on_file(&rules, "replay", &[], &run.stdout).output();
    assert_eq!(
        states.lines().map(|line| line.contains("gloat")).collect::<Vec<_>>(),
        [0, 0, 1, 0, 0, 0].map(|it| it > 0)
    );
}

#[test]
fn a_fault_names_its_place() {
    check(&format!("{PIT}(legal solo ?any)"), &[]).assert_fails(1, "pit.kif:6:13");
}

#[test]
fn a_flaw_in_play_names_the_rules_concerned() {
    let scores = "(<= (goal solo 50) (true (at start)))\n(<= (goal solo 50) (true (at home)))";
    let lame = "(role lame) (goal lame 0)";
    for (extra, words) in [
        ("", &["no legal move", "pit.kif:2:1", "after 1 move: ((go pit))"][..]),
        (scores, &["50 and 100", "pit.kif:5:1", "this gives 100", "7 | (<= (goal solo 50) (true (at home)))"]),
        ("(road pit start)", &["endless", "pit.kif:4:1"]),
        (lame, &["`lame` can have no legal move", "pit.kif:6:1", "no `legal` rule is for this role"]),
        ("(role idle) (legal idle wait)\n(<= (goal idle 1) (true (at pit)))", &["no score", "pit.kif:7:1"]),
    ] {
        let run = check(&format!("{PIT}{extra}"), &[]);
        words.iter().for_each(|words| run.assert_fails(0, words));
        assert!(!run.stderr.contains("(goal solo 50) (true (at start))"), "{run:?}");
    }
}

#[test]
fn a_computed_goal_value_that_is_no_number_is_left_out_and_named_by_every_engine() {
    let rules = format!("{PIT}(<= (goal solo ?place) (true (at ?place)))");
    for engine in ["interpreter", "tape"] {
        let states = on_file(&rules, "replay", &["--engine", engine], "{\"after\":null}\n{\"after\":[\"(go home)\"]}");
        assert!(states.stdout.ends_with("\"goals\":[[\"100\"]]}\n"));
        assert!(states.stderr.contains("gives `solo` the score `home`"), "{states:?}");
    }
}

#[test]
fn a_limit_met_in_play_has_status_3_in_every_subcommand() {
    let rules = "(role solo) (init z) (legal solo go) (goal solo 0) (<= terminal (true (pair a b)))
(<= (next (pair ?t ?t)) (true ?t))";
    let moves = format!("{{\"after\":null}}\n{}", "{\"after\":[\"go\"]}\n".repeat(30));
    for arguments in [&["check"][..], &["replay"], &["bench"], &["solve"], &["match", "legal"], &["play"]] {
        let run = on_file(rules, arguments[0], &[&arguments[1..], &["--engine", "interpreter"]].concat(), &moves);
        run.assert_fails(3, "pit.kif:2:1");
        assert_eq!(run.stderr.matches("error:").count(), 1, "{run:?}");
    }
}

#[test]
fn the_checked_rules_leave_out_what_play_never_reads() {
    let rules = on_file(&format!("{PIT}(base (at pit))"), "compile", &["--emit", "rules"], "").output();
    assert!(rules.contains("(road start pit)\n") && !rules.contains("base"), "{rules}");
}

#[test]
fn solve_warns_if_best_play_ends_with_several_scores() {
    let rules = "(role solo) (legal solo go) (next over) (<= terminal (true over)) (goal solo 0) (goal solo 100)";
    let run = on_file(rules, "solve", &[], "");
    assert!(run.stdout.contains("solo 100") && run.stderr.starts_with("warning: where best play ends"), "{run:?}");
}
