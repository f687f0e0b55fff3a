//! `ggp agents`.

use serde_json::Value;

use crate::ggp;

#[test]
fn agents_say_whether_they_play_hidden_information() {
    for (name, plays) in [("random", true), ("clune", false)] {
        assert_eq!(ggp(&["agents", name], "").output().contains("hidden information"), plays);
        let list: Value = serde_json::from_str(&ggp(&["agents", name, "--json"], "").output()).unwrap();
        assert_eq!(list[0]["takes_percepts"], plays);
    }
}
