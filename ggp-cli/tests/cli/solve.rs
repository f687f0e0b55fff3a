//! `ggp solve` on games of hidden information.

use serde_json::{Value, json};

use crate::ggp;

fn solve(arguments: &[&str]) -> Value {
    serde_json::from_str(&ggp(&[&["solve", "--json"], arguments].concat(), "").output()).unwrap()
}

#[test]
fn both_methods_give_kuhn_poker_its_value_and_cfr_is_the_default() {
    for method in ["cfr", "lp"] {
        let answer = solve(&["kuhn-poker", "--method", method]);
        let values: Vec<f64> = serde_json::from_value(answer["values"].clone()).unwrap();
        assert!(answer["solved"] == true && answer.get("strategy").is_none(), "{answer}");
        assert!(
            (values[0] - (50.0 - 25.0 / 18.0)).abs() < 0.002 && values[1..] == [100.0 - values[0], 0.0],
            "{answer}"
        );
        assert!(answer["exploitability"].as_f64().unwrap() <= 0.001);
    }
    assert_eq!(solve(&["kuhn-poker"]), solve(&["kuhn-poker", "--method", "cfr"]));
}

#[test]
fn a_strategy_names_each_information_set_by_moves_and_percepts() {
    let answer = solve(&["kuhn-poker", "--method", "lp", "--strategy"]);
    let history = json!([
        {"move": "noop", "percepts": ["(holds second king)"]},
        {"move": "noop", "percepts": ["(did first bet)"]},
    ]);
    let strategy = answer["strategy"].as_array().unwrap();
    assert_eq!(strategy.len(), 12);
    assert!(strategy.contains(&json!({"role": "second", "history": history, "mix": {"call": 1.0, "fold": 0.0}})));

    let text = ggp(&["solve", "monty-hall"], "").output();
    assert!(text.contains("candidate 66.6667\n"), "{text}");
    assert!(text.contains("candidate after (pick 1), noop [(opened 2)]: switch 1\n"), "{text}");
    assert!(ggp(&["solve", "leduc-poker", "--exploitability", "1"], "").output().ends_with("--strategy prints it.\n"));
}

#[test]
fn a_method_says_why_it_refuses_a_game() {
    for (arguments, words) in [
        (["kuhn-poker", "--method", "search"], "--method cfr"),
        (["kuhn-poker", "--method", "bdd"], "--method cfr"),
        (["prisoners-dilemma", "--method", "lp"], "constant sum"),
        (["connect-four", "--method", "cfr"], "too large"),
        (["kuhn-poker", "--memory", "0"], "memory"),
    ] {
        let answer = solve(&arguments);
        assert!(answer["solved"] == false && answer["reason"].as_str().unwrap().contains(words), "{answer}");
    }
    ggp(&["solve", "nim", "--strategy"], "").assert_fails(2, "needs --method cfr");
    ggp(&["solve", "kuhn-poker", "--exploitability", "nan"], "").assert_fails(2, "from 0 to 100");
}
