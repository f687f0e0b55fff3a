use std::collections::BTreeSet;

use ggp_analysis::features::Facts;
use ggp_runtime::Engine;
use ggp_runtime::search::RandomPlay;

use crate::bundled;

#[test]
fn facts_are_read_as_the_game_prints_them() {
    for engine in [Engine::Tape, Engine::Interpreter] {
        let game = bundled("connect-four").load(Some(engine)).unwrap();
        let (mut facts, mut play) = (Facts::new(&*game), RandomPlay::new(&*game, 3));
        let mut matches = 0;
        for _ in 0..200 {
            let holding = facts.read(&*game, play.state()).to_vec();
            let terms: BTreeSet<_> = holding.iter().map(|&fact| facts.terms()[fact].clone()).collect();
            assert_eq!(terms, game.fact_terms(play.state()).into_iter().collect());
            // Each step adds one disc to the one fact of the turn.
            assert_eq!(holding.len(), play.depth() as usize + 1);
            matches += usize::from(play.advance().is_none());
        }
        assert!(matches >= 4);
    }
}
