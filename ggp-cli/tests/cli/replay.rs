use std::io::{BufRead, BufReader, Write};

use crate::{command, ggp};

const TRACE: &str = r#"{"after":null,"state":["(control first)","(pile a 7)","(unused b)"],"terminal":false,"legal":[["(split a 4 3)","(split a 5 2)","(split a 6 1)"],["noop"]]}
{"after":["(split a 5 2)","noop"],"state":["(control second)","(pile a 5)","(pile b 2)","(unused c)"],"terminal":false,"legal":[["noop"],["(split a 3 2)","(split a 4 1)"]]}
{"after":["noop","(split a 3 2)"],"state":["(control first)","(pile a 3)","(pile b 2)","(pile c 2)","(unused d)"],"terminal":false,"legal":[["(split a 2 1)"],["noop"]]}
{"after":["(split a 2 1)","noop"],"state":["(control second)","(pile a 2)","(pile b 2)","(pile c 2)","(pile d 1)","(unused e)"],"terminal":true,"goals":[["100"],["0"]]}
"#;

#[test]
fn a_trace_is_its_own_input() {
    assert_eq!(ggp(&["replay", "nim"], format!("{TRACE}\n{TRACE}")).output(), TRACE.repeat(2));
}

#[test]
fn every_step_of_a_game_with_sees_has_percepts() {
    const MONTY: &str = r#"{"after":null,"state":["(stage picking)"],"terminal":false,"legal":[["(pick 1)","(pick 2)","(pick 3)"],["(hide 1)","(hide 2)","(hide 3)"]]}
{"after":["(pick 1)","(hide 2)"],"percepts":[[],[]],"state":["(car 2)","(chosen 1)","(stage opening)"],"terminal":false,"legal":[["noop"],["(open 3)"]]}
{"after":["noop","(open 3)"],"percepts":[["(opened 3)"],[]],"state":["(car 2)","(chosen 1)","(opened 3)","(stage deciding)"],"terminal":false,"legal":[["keep","switch"],["noop"]]}
{"after":["switch","noop"],"percepts":[["(car 2)"],[]],"state":["(car 2)","(chosen 2)","(opened 3)","(stage over)"],"terminal":true,"goals":[["100"],["0"]]}
"#;
    for option in ["--engine=interpreter", "--engine=tape", "--mode=lanes"] {
        assert_eq!(ggp(&["replay", "monty-hall", option], MONTY).output(), MONTY, "{option}");
    }
}

#[test]
fn each_answer_comes_before_the_next_question() {
    let mut child = command(&["replay", "nim"]).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for line in TRACE.lines() {
        writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), line);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_input_is_named_by_its_line() {
    let start = TRACE.lines().next().unwrap();
    for (line, cause) in [
        (
            r#"{"after":["(split a 6 1)","(split a 6 1)"]}"#,
            "`(split a 6 1)` is not a legal move for second; legal: noop",
        ),
        (r#"{"after":["noop"]}"#, "a joint move has one move for each role: expected 2, found 1"),
        (r#"{"before":null}"#, "missing field `after`"),
        ("(split a 6 1)", "expected value at column 1"),
    ] {
        let run = ggp(&["replay", "nim"], format!("{start}\n{line}\n{start}\n"));
        run.assert_fails(1, &format!("line 2 of the input: {cause}"));
        assert_eq!(run.stdout, format!("{start}\n"));
    }
    let noops = r#"{"after":["noop","noop"]}"#;
    ggp(&["replay", "nim"], noops).assert_fails(1, "line 1 of the input: no match has started");
    ggp(&["replay", "nim"], format!("{TRACE}{noops}")).assert_fails(1, "line 5 of the input: the game is over");
    ggp(&["replay", "nim"], b"\xff\n").assert_fails(1, "line 1 of the input");
}
