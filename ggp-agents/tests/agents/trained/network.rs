//! The network that `default` learns ahead of time.

use std::sync::Arc;

use ggp_agents::{Spec, TrainError};
use ggp_compiler::{Sheet, network};
use ggp_runtime::search::{Auto, SelfPlay};
use ggp_runtime::{Agent, Engine, Game, Limits, Report, Role, Start, Stop};
use sha2::{Digest, Sha256};

use super::{GRAB, saved, train, with_file};
use crate::support::{agent, bundled, load, started};

/// A gold token of the first role gives 1 to the linear unit, and 2 to another, whose output is then 2.6. With the output
/// weights 1 and 0.5, and a bias of 0.2, that is 2.5, and 2.5 / sqrt(1 + 2.5²) is a score of 96.42.
const SAMPLE: &str = include_str!("default-1.json");

/// What the first role thinks when it may only judge its own moves.
fn glance(text: impl AsRef<[u8]>, game: &Arc<dyn Game>) -> Report {
    let file = saved(text);
    let mut agent = started(&with_file("default", &file), game, 0, 0);
    agent.choose(&Limits::playouts(1));
    assert_eq!(agent.shortfall(), None);
    agent.report()
}

/// The sample with an edit, and a hash that fits.
fn edited(from: &str, to: &str) -> String {
    let (first, body) = SAMPLE.trim_end().split_once('\n').unwrap();
    let (new, hash) = (body.replacen(from, to, 1), |text: &str| format!("{:x}", Sha256::digest(text)));
    format!("{}\n{new}\n", first.replace(&hash(body), &hash(&new)))
}

#[test]
fn a_file_of_version_1_plays_under_any_names_however_it_was_saved() {
    let scrambled = Sheet::parse("grab.kif", GRAB).unwrap().transcript().scrambled(1).reordered(1).to_string();
    for rules in [GRAB, &scrambled] {
        for text in [SAMPLE.to_owned(), format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
            let report = glance(text, &load(rules));
            let good = report.candidates.iter().filter(|candidate| (candidate.value - 96.42).abs() < 0.01);
            assert_eq!((good.count(), report.candidates.len()), (3, 9), "{report:?}");
            assert!(report.method.unwrap().contains("trained beforehand, in 7 matches"));
        }
    }
}

#[test]
fn a_file_that_does_not_fit_is_refused_with_the_cause() {
    for (text, rules, words) in [
        (SAMPLE.to_owned(), GRAB.replace("(token 3 gold)", "(token 3 tin)"), "trained on another game"),
        (SAMPLE[..SAMPLE.len() / 2].to_owned(), GRAB.to_owned(), "do not fit their hash"),
        (include_str!("samuel-1.json").to_owned(), GRAB.to_owned(), "is for the agent `samuel`"),
        (edited(r#""version":1"#, r#""version":3"#), GRAB.to_owned(), "a network of version 3"),
        (edited(r#""bias":[0,"#, r#""bias":["#), GRAB.to_owned(), "wrong lengths"),
        (edited(r#""bias":[0,"#, r#""bias":[1e30,"#), GRAB.to_owned(), "beyond 10^6"),
        (edited(r#""outputs""#, r#""outlets""#), GRAB.to_owned(), "missing field `outputs`"),
    ] {
        let file = saved(text);
        let refusal = agent(&with_file("default", &file)).start(&Start::new(load(&rules), Role::new(0))).unwrap_err();
        assert!(refusal.to_string().contains(words), "{refusal}");
    }
    assert!("default:level=2,file=x".parse::<Spec>().unwrap_err().to_string().contains("`level=0`"));
    assert!("default:checksum=5".parse::<Spec>().unwrap_err().to_string().contains("`file=FILE`"));
}

#[test]
fn a_network_that_cannot_be_used_is_a_shortfall() {
    let (game, file) =
        (Sheet::parse("grab.kif", GRAB).unwrap().load(Some(Engine::Interpreter)).unwrap(), saved(SAMPLE));
    assert!(started(&with_file("default", &file), &game, 0, 0).shortfall().unwrap().contains("the interpreter"));

    let weights = network::read(file.path(), &*load(GRAB)).unwrap();
    let mut agent = Auto::new().with_network(move |_| Ok(weights.clone()));
    agent.start(&Start::new(load(GRAB), Role::new(0))).unwrap();
    assert_eq!(agent.shortfall(), None);
    let mut agent = agent.with_level(1);
    agent.start(&Start::new(load(GRAB), Role::new(0))).unwrap();
    assert!(agent.shortfall().unwrap().contains("network was not used"));
}

#[test]
fn a_network_that_is_built_in_plays_without_being_asked_for() {
    let (sheet, file) = (Sheet::parse("grab.kif", GRAB).unwrap(), saved(SAMPLE));
    let game = sheet.compile().unwrap().with_network(file.path()).unwrap().into_game();
    for (spec, uses_it) in [("default", true), ("default:level=1", false)] {
        let mut agent = started(spec, &game, 0, 0);
        agent.choose(&Limits::playouts(1));
        assert_eq!(agent.report().values.iter().any(|value| (value - 96.42).abs() < 0.01), uses_it, "{spec}");
        assert_eq!(agent.shortfall(), None);
    }
}

#[test]
fn training_repeats_under_a_count_and_goes_on_from_its_file() {
    let game = load(GRAB);
    let text = train("default", &game, 60_000);
    assert_eq!(text, train("default", &game, 60_000));
    let best = glance(&text, &game).candidates[0].action;
    assert!(["(take 1)", "(take 2)", "(take 3)"].contains(&&*game.move_name(Role::new(0), best).unwrap()));

    let first = network::from_bytes(text.as_bytes(), &*game).unwrap();
    assert_eq!(network::to_text(&first, &*game).unwrap(), text);
    let file = saved(&text);
    let second = network::from_bytes(train(&with_file("default", &file), &game, 60_000).as_bytes(), &*game).unwrap();
    assert!(second.matches > first.matches * 3 / 2, "{} and {}", first.matches, second.matches);

    let idle = "default:level=2".parse::<Spec>().unwrap().train(game.clone(), &Limits::playouts(9), 0, |_| {});
    assert_eq!(idle, Err(TrainError::IdleOption("level")));
    let threads = "default:threads=2".parse::<Spec>().unwrap().train(game, &Limits::playouts(9), 0, |_| {});
    assert_eq!(threads, Err(TrainError::ThreadsWithCount));
}

#[test]
fn training_that_is_stopped_gives_what_it_has() {
    let (stop, game) = (Stop::new(), bundled("tictactoe"));
    let start = Start::new(game, Role::new(0)).with_limits(Limits::playouts(u64::MAX).with_stop(stop.clone()));
    let weights = SelfPlay::new().train(&start, None, |_| stop.raise()).unwrap().unwrap();
    assert!(weights.matches > 100);
    assert_eq!(SelfPlay::new().train(&start, Some(&weights), |_| {}).unwrap(), Some(weights));
    assert_eq!(SelfPlay::new().train(&start, None, |_| {}).unwrap(), None);
}

#[test]
fn a_pattern_of_version_2_adds_its_number_under_any_names() {
    // The second gold token moves two places along the table for the second role's turn, to -10240 / 4096 = -2.5.
    let pattern = r#"[0,[["(has 1 gold a)",1],["(has 2 gold a)",2]],[[],[0,0,-10240],[]]]"#;
    let text = edited(r#""version":1"#, &format!(r#""version":2,"playout_share":0,"patterns":[{pattern}]"#));
    let scrambled = Sheet::parse("grab.kif", GRAB).unwrap().transcript().scrambled(1).to_string();
    for rules in [GRAB, &scrambled] {
        let report = glance(&text, &load(rules));
        let count = |value: f32| report.candidates.iter().filter(|it| (it.value - value).abs() < 0.01).count();
        assert_eq!((count(96.42), count(50.0)), (2, 1), "{report:?}");
    }
    let ragged = edited(r#""version":1"#, r#""version":2,"playout_share":0,"patterns":[[0,[],[[1],[1,2],[]]]]"#);
    assert!(network::from_bytes(ragged.as_bytes(), &*load(GRAB)).unwrap_err().contains("wrong lengths"));
}
