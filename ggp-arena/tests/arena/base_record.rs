use ggp_arena::{BaseRecord, Match, Pace, Settings};
use ggp_runtime::Position;
use serde_json::{Value, json};

use crate::game;

const LAMP: &str = "(role solo) (legal solo (press 1)) (<= (next (lit 1)) (does solo (press 1))) (next done)
    (<= terminal (true done)) (goal solo 70)";

fn check(change: impl FnOnce(&mut Value)) -> Result<(), String> {
    let mut record = json!({
        "matchId": "m", "randomToken": "t", "startTime": 1, "stateTimes": [1, 2], "startClock": 5, "playClock": 2,
        "states": ["( )", "( DONE ( lit 1 ) )"], "moves": [["( Press 1 )"]], "isCompleted": true, "goalValues": [70],
        "matchHostPK": "unread",
    });
    change(&mut record);
    let record: BaseRecord = serde_json::from_value(record).unwrap();
    record.check(&mut Position::new(game(LAMP))).map_err(|error| error.to_string())
}

#[test]
fn a_record_has_the_fields_and_spacing_of_ggp_base() {
    let players = vec!["random".parse().unwrap()];
    let mut contest = Match::start(game(LAMP), players, Settings::new(Pace::Playouts(1)), 1).unwrap();
    let record = |contest: &Match| serde_json::to_value(BaseRecord::of(contest).unwrap()).unwrap();
    let early = record(&contest);
    assert_eq!(
        json!([early["isCompleted"], early["isAborted"], early.get("goalValues").is_some()]),
        json!([false, true, false])
    );
    contest.play_out().unwrap();
    let record = record(&contest);
    assert_eq!(record["states"], json!(["( )", "( ( lit 1 ) done )"]));
    let rest = ["moves", "errors", "goalValues", "isCompleted", "previewClock"].map(|field| &record[field]);
    assert_eq!(json!(rest), json!([[["( press 1 )"]], [[""], [""]], [70], true, -1]));
    assert_eq!(
        (record["randomToken"].as_str().unwrap().len(), record["stateTimes"].as_array().unwrap().len()),
        (32, 2)
    );
}

#[test]
fn each_departure_from_the_rules_is_named() {
    assert_eq!(check(|_| ()), Ok(()));
    for (field, value, complaint) in [
        ("ggpRecordVersion", json!(4), "it has version 4, and this ggp knows only versions 1 to 3"),
        ("moves", json!([]), "it has 0 joint moves, but 2 states"),
        ("moves", json!([["(press 2)"]]), "joint move 1: `(press 2)` is not a legal move for solo; legal: (press 1)"),
        ("states", json!(["()", "(done)"]), "state 1 lacks `(lit 1)`, which holds by the rules"),
        ("states", json!(["((lit 1))", "()"]), "state 0 has `(lit 1)`, which does not hold by the rules"),
        ("states", json!(["(", "()"]), "state 0 is not a list of facts"),
        ("goalValues", json!([100]), "its goal values are [100], but the rules give [70]"),
    ] {
        assert_eq!(check(|record| record[field] = value), Err(complaint.to_owned()));
    }
    let unfinished = check(|record| (record["moves"], record["states"]) = (json!([]), json!(["( )"])));
    assert_eq!(unfinished.unwrap_err(), "it is marked as completed, but the game is not over");
}

#[test]
fn a_record_of_version_1_is_read_and_written_back() {
    let text = include_str!("record-1.json").trim_end();
    let record: BaseRecord = serde_json::from_str(text).unwrap();
    assert_eq!(record.check(&mut Position::new(game(LAMP))), Ok(()));
    assert_eq!(serde_json::to_string(&record).unwrap(), text);
}

#[test]
fn a_record_names_its_game() {
    let players = vec!["random".parse().unwrap()];
    let contest = Match::start(game(LAMP), players, Settings::new(Pace::Playouts(1)), 1).unwrap();
    let record = BaseRecord::of(&contest).unwrap();
    let url = |record: &BaseRecord| serde_json::to_value(record).unwrap()["gameMetaURL"].clone();
    assert_eq!(url(&record), "urn:sha256:22b8bb95b189632e2a900a900faf95ab75a4e34a9e6be065cdd31972f1358140");
}
