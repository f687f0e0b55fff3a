//! The Python package tests the encoding in full. These are the parts that only Rust has.

use ggp_analysis::encoding::{Encoding, EncodingError, Options, Source};
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Engine, Role};

use crate::bundled;

#[test]
fn an_observation_has_just_the_facts_that_hold() {
    for name in ["tictactoe", "pig", "light-cycles", "eight-puzzle"] {
        let game = bundled(name).load(None).unwrap();
        let (encoding, mut play) = (Encoding::new(&*game, &Options::default()).unwrap(), RandomPlay::new(&*game, 1));
        for _ in 0..100 {
            let facts = game.facts(play.state());
            let holds =
                |it: &Source| matches!(it, Source::Fact(fact) if facts.contains(&encoding.facts().names()[*fact]));
            let expected = Vec::from_iter(encoding.sources(0).iter().map(|source| f32::from(holds(source))));
            assert_eq!(encoding.observe(play.state(), Role::new(0)), expected, "{name}");
            play.advance();
        }
    }
}

#[test]
fn the_interpreter_has_no_action_numbers() {
    let game = bundled("nim").load(Some(Engine::Interpreter)).unwrap();
    assert!(matches!(Encoding::new(&*game, &Options::default()), Err(EncodingError::Unsupported(_))));
}
