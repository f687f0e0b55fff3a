//! A computed score that is not from 0 to 100.

use std::fs;

use crate::{Run, command, run};

/// The best score of the table is 150, and the rule that gives it is on line 3.
pub const RULES: &str = "(role p) (init start) (worth small 10) (worth big 150)
(<= (legal p (take ?x)) (worth ?x ?v)) (<= (next (has ?x)) (does p (take ?x))) (<= terminal (true (has ?x)))
(<= (goal p ?v) (true (has ?x)) (worth ?x ?v))";

fn on_sheet(rules: &str, subcommand: &str, options: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("take.kif"), rules).unwrap();
    run(command(&[&[subcommand, "take.kif"], options].concat()).current_dir(&folder), input.as_bytes())
}

#[test]
fn check_names_the_value_and_its_rule() {
    let said = on_sheet(RULES, "check", &["--steps", "50"], "");
    said.assert_fails(0, "warning: `p` can end a match with `150`");
    said.assert_fails(0, "take.kif:3:1");
}

#[test]
fn replay_counts_the_nearest_score_and_warns_once() {
    let moves = "{\"after\":null}\n{\"after\":[\"(take big)\"]}\n".repeat(2);
    let said = on_sheet(RULES, "replay", &[], &moves);
    assert_eq!(said.stdout.matches(r#""goals":[["100"]]"#).count(), 2, "{said:?}");
    assert_eq!(said.stderr.matches("take.kif:3:1 gives `p` the score `150`").count(), 1, "{said:?}");
}
