use serde_json::{Value, json};

use crate::ggp;

#[test]
fn findings_come_with_their_evidence() {
    let output = ggp(&["analyze", "connect-four"], "").output();
    for line in [
        "Turns       proved   (control red) for red, (control yellow) for yellow",
        "Boards      sampled  7 x 6 cells in (cell _ _ _)",
        "Latches     proved   84 facts like (cell 1 1 red) stay true",
        "Subgames             none found",
    ] {
        assert!(output.lines().any(|printed| printed == line), "{line}\n{output}");
    }
}

#[test]
fn json_has_the_findings_in_full() {
    let output = ggp(&["analyze", "tictactoe", "--engine", "interpreter", "--json"], "").output();
    let analysis: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(analysis["moving"], json!({"value": "alternating", "evidence": "sampled"}));
    assert_eq!(analysis["turns"][0]["facts"][1], json!({"role": 1, "fact": "(control o)"}));
    assert_eq!(analysis["boards"][0]["axes"][0], json!({"values": ["1", "2", "3"], "ordered": true}));
    let layer = json!({"relation": "(cell _ _ _)", "coordinates": [0, 1], "content": [2]});
    assert_eq!(analysis["boards"][0]["layers"], json!([layer]));
    assert_eq!(analysis["boards"][0]["moves"], json!({"(mark _ _)": [[0, 1]]}));
    assert_eq!(json!([analysis["chance"], analysis["skipped"]]), json!([null, []]));
}

#[test]
fn chance_and_percepts_are_reported() {
    let output = ggp(&["analyze", "kuhn-poker"], "").output();
    assert!(
        output.contains("Chance               random\nA role sees          its own move and its percepts\n"),
        "{output}"
    );
    let analysis: Value = serde_json::from_str(&ggp(&["analyze", "pig", "--json"], "").output()).unwrap();
    assert_eq!(json!([analysis["chance"], analysis["has_percepts"]]), json!([2, false]));
}
