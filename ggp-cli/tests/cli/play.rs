use crate::ggp;

fn play(options: &[&str], input: impl AsRef<[u8]>) -> String {
    ggp(&[&["play", "tictactoe", "legal", "--playouts", "1"], options].concat(), input).output()
}

#[test]
fn moves_go_by_number_by_gdl_and_by_arguments() {
    let output = play(&[], "7\n(MARK 3 2)\n3 3\n");
    assert!(output.contains("3 | . . x\n2 | o . x\n1 | o . x\n"), "{output}");
    assert!(output.ends_with("Result: x 100, o 0\n"), "{output}");
}

#[test]
fn undo_takes_back_a_move_and_its_reply() {
    let output = play(&["--role", "O"], "undo\n1 2\nundo\n3 3\nfacts\nquit\n2 2\n");
    assert!(output.contains("There is no move to take back."), "{output}");
    assert!(output.contains("  2. o (mark 3 3)\n  3. x (mark 1 2)\n"), "{output}");
    assert!(output.contains("(cell 1 3 blank)") && output.ends_with("o> quit\n"), "{output}");
}

#[test]
fn nonsense_is_refused_and_the_end_of_input_ends_play() {
    let output = play(&[], b"4 4\n\xff((\n\nhelp");
    assert_eq!(output.matches("is not a legal move").count(), 2, "{output}");
    assert!(output.contains("take back your last move") && output.ends_with("x> \n"), "{output}");
}

#[test]
fn a_person_may_play_several_roles_at_once() {
    let arguments = ["play", "prisoners-dilemma", "--role", "column", "--role", "row"];
    let input = "defect\nundo\ndefect\ncooperate\n".repeat(20);
    assert!(ggp(&arguments, input).output().ends_with("Result: row 100, column 0\n"));
    ggp(&["play", "nim", "--role", "third"], "").assert_fails(2, "the roles are first, second");
}

#[test]
fn a_person_sees_only_percepts_until_the_match_is_over() {
    let options = ["--playouts", "1", "--seed", "77"];
    for command in [&["play", "kuhn-poker", "legal"][..], &["match", "kuhn-poker", "human", "legal"]] {
        let output = ggp(&[command, &options].concat(), "facts\nboard\ncheck\nundo\ncheck\nfold\n").output();
        let (during, after) = output.split_once("What happened:").unwrap();
        assert_eq!(during.matches("  1. first noop, sees (holds first ").count(), 2, "{output}");
        assert!(during.contains("  3. first noop, sees (did second bet)\n"), "{output}");
        assert!(["holds second", "deal", "turn", "77"].iter().all(|secret| !during.contains(secret)), "{output}");
        assert!(after.contains("  1. random (deal ") && after.ends_with("Result: first 25, second 75\n"), "{output}");
    }
    assert!(!ggp(&["play", "kuhn-poker", "legal"], "quit\n").output().contains("deal"));
    ggp(&["play", "pig", "--role", "random"], "").assert_fails(2, "the roles are first, second\n");
}
