//! What is read from a trained file, and what is refused.

use std::path::Path;

use ggp_agents::{Registry, Spec, TrainError};
use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Engine, Limits, Role, Start};
use sha2::{Digest, Sha256};

use super::{GRAB, saved, with_file};
use crate::support::{agent, bundled, load, play, started};

/// The first values a role's gold token at 1. The second has one opening move and one solved state.
const SAMUEL: &str = include_str!("samuel-1.json");
const CHINOOK: &str = include_str!("chinook-1.json");

fn refusal(spec: &str, rules: &str) -> String {
    agent(spec).start(&Start::new(load(rules), Role::new(0))).unwrap_err().to_string()
}

#[test]
fn files_of_version_1_are_read_whatever_the_layout_of_the_rules() {
    let game = load(&format!("; A comment.\n{}", GRAB.to_uppercase().replace(") (", ")\n(")));
    let first_move = |spec, text| {
        let file = saved(text);
        let mut agent = started(&with_file(spec, &file), &game, 0, 0);
        (game.move_name(Role::new(0), agent.choose(&Limits::playouts(100)).unwrap()).unwrap(), agent.report().values[0])
    };
    // A sum of 1 squashes to a half, which is 25 points above even.
    assert_eq!(first_move("samuel:depth=1,quiescence=0", SAMUEL).1, 75.0);
    assert_eq!(first_move("chinook:depth=1,quiescence=0,endgames=0", CHINOOK), ("(take 2)".to_owned(), 100.0));
    assert_eq!(first_move("chinook:depth=1,quiescence=0,book=false", CHINOOK), ("(take 3)".to_owned(), 100.0));
}

#[test]
fn every_trainable_agent_plays_from_its_file_of_version_1_on_any_engine() {
    // With the worth of the best first move, as worked out from the file's text.
    let samples = [
        ("chinook", CHINOOK, 100.0),
        ("samuel", SAMUEL, 75.0),
        ("blondie", include_str!("blondie-1.json"), 44.54),
        ("neat", include_str!("neat-1.json"), 61.79),
        ("ants", include_str!("ants-1.json"), 94.72),
    ];
    let registry = Registry::default();
    let trainable = registry.entries().iter().filter(|entry| entry.is_trainable()).map(|entry| entry.name);
    // The file of `default` has tests of its own.
    assert_eq!(Vec::from_iter(trainable.filter(|&name| name != "default")), samples.map(|(name, ..)| name));
    for engine in [Engine::Tape, Engine::Interpreter] {
        let game = Sheet::parse("grab.kif", GRAB).unwrap().load(Some(engine)).unwrap();
        for (name, text, value) in samples {
            let file = saved(text);
            let spec = with_file(&format!("{name}:depth=1,quiescence=0"), &file);
            let mut agent = started(&spec, &game, 0, 0);
            agent.choose(&Limits::playouts(100));
            assert!((agent.report().values[0] - value).abs() < 0.01, "{name} on {engine}: {:?}", agent.report().values);
            if name != "chinook" {
                assert_eq!(play(&game, &[spec.as_str(); 2], &Limits::playouts(100), 0).1, [100, 0], "{name}");
            }
        }
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_name_and_its_fault() {
    let cases = [
        ("samuel", SAMUEL.replace("1.0", "2.0"), GRAB, "is damaged: its contents do not fit their hash"),
        ("samuel", SAMUEL[..SAMUEL.len() - 9].to_owned(), GRAB, "is damaged: its contents do not fit their hash"),
        ("samuel", SAMUEL[..60].to_owned(), GRAB, "is damaged: its first line is not as `ggp train` wrote it"),
        ("samuel", SAMUEL.replace("n\":1", "n\":2"), GRAB, "has version 2, and this release reads version 1"),
        ("samuel", String::new(), GRAB, "was not written by `ggp train`"),
        ("neat", SAMUEL.to_owned(), GRAB, "is for the agent `samuel`, not `neat`"),
        (
            "samuel",
            SAMUEL.to_owned(),
            &GRAB.replace("3 gold", "3 tin"),
            "was trained on another game, or on other rules for this one",
        ),
    ];
    for (name, text, rules, fault) in cases {
        let file = saved(text);
        assert_eq!(refusal(&with_file(name, &file), rules), format!("the file `{}` {fault}", file.path().display()));
    }
    assert_eq!(refusal("ants:file=.", GRAB), "the file `.` cannot be read: it is not a plain file");
}

#[test]
fn a_file_with_the_right_hash_is_still_checked() {
    let (header, body) = SAMUEL.trim_end().split_once('\n').unwrap();
    let hash = |body: &str| format!("{:x}", Sha256::digest(body));
    let edited = body.replace("1.0", "3e38");
    let file = saved(format!("{}\n{edited}", header.replace(&hash(body), &hash(&edited))));
    assert!(refusal(&with_file("samuel", &file), GRAB).ends_with("is damaged: it has a number beyond 10^12"));
}

#[test]
fn an_anchored_spec_finds_its_file_from_anywhere_and_notices_a_change() {
    let file = saved(SAMUEL);
    let name = file.path().file_name().unwrap();
    let spec: Spec = format!("samuel:file={},depth=2", name.display()).parse().unwrap();
    assert_eq!(Vec::from_iter(spec.files()), [Path::new(name)]);
    let anchored = spec.anchored(file.path().parent().unwrap()).unwrap();
    assert!(anchored.starts_with("samuel:depth=2,file="), "{anchored}");
    started(&anchored, &load(GRAB), 0, 0);
    std::fs::write(&file, format!("{SAMUEL}\n")).unwrap();
    assert!(refusal(&anchored, GRAB).contains("has changed"));
}

#[test]
fn training_that_cannot_give_a_file_says_why() {
    let error = |spec: &str| spec.parse::<Spec>().unwrap().train(bundled("hex"), &Limits::playouts(9), 0, |_| {});
    let expected = [TrainError::NotTrainable, TrainError::HasFile, TrainError::NothingLearned];
    assert_eq!(["uct", "neat:file=old.json", "neat"].map(error), expected.map(Err));
}
