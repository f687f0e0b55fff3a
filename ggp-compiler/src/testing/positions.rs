//! Positions that play need not reach, as a test of what an engine accepts.

use std::sync::Arc;

use ggp_core::{Engine, Game, Position, Rng, Term};

use crate::Sheet;

/// How far each position is played on.
const STEPS: usize = 8;

/// Changes a few facts in states of random play, `trials` times. Each position that `game` accepts must play as the
/// sheet `text` does with those facts for its `init`. Gives how many it accepted, and how many it refused.
pub(crate) fn assert_positions_play_rightly(
    seed: u64,
    text: &str,
    game: &Arc<dyn Game>,
    trials: usize,
) -> (usize, usize) {
    let sheet = Sheet::parse("test.kif", text).unwrap();
    let interpreted = sheet.load(Some(Engine::Interpreter)).unwrap();
    let all: Vec<Term> = game.grounded(None).unwrap().program().facts.iter().map(|it| it.0.clone()).collect();
    let (mut walk, mut rng, mut accepted) = (Position::new(Arc::clone(game)), Rng::new(seed), 0);
    for _ in 0..trials {
        if random_joint(&walk, &mut rng).is_none_or(|joint| walk.play_text(&joint).is_err()) {
            walk.restart();
        }
        let mut facts = if rng.below(10) == 0 { Vec::new() } else { walk.fact_terms() };
        for _ in 0..rng.below(5) {
            let Some(fact) = rng.choose(&all) else { break };
            // Most sheets keep what is on a cell in a fact's last argument.
            let key = |fact: &Term| fact.with_gaps(|at| at + 1 == fact.args().len());
            match rng.below(4) {
                0 if !facts.is_empty() => _ = facts.swap_remove(rng.below(facts.len())),
                1 => facts.push(fact.clone()),
                _ => facts = facts.into_iter().filter(|old| key(old) != key(fact)).chain([fact.clone()]).collect(),
            }
        }
        let Ok(state) = game.state_with_facts(&facts) else { continue };
        accepted += 1;
        let mut found = Position::at(Arc::clone(game), &state);
        let mut wanted = Position::at(Arc::clone(&interpreted), &interpreted.state_with_facts(&facts).unwrap());
        for _ in 0..STEPS {
            assert_eq!(answers(&found), answers(&wanted), "seed {seed}, from {facts:?}\n\n{text}");
            let Some(joint) = random_joint(&wanted, &mut rng) else { break };
            [&mut found, &mut wanted].into_iter().for_each(|position| position.play_text(&joint).unwrap());
            // The induction: a step from an accepted position gives another.
            assert_eq!(game.state_with_facts(&found.fact_terms()).as_deref(), Ok(found.state()), "seed {seed}");
        }
    }
    (accepted, trials - accepted)
}

fn random_joint(position: &Position, rng: &mut Rng) -> Option<Vec<String>> {
    position.roles().map(|role| rng.choose(&position.legal_names(role)).cloned()).collect()
}

fn answers(position: &Position) -> impl PartialEq + std::fmt::Debug + use<> {
    let of_role = |role| {
        let mut legal = position.legal_names(role);
        legal.sort_unstable();
        (legal, position.percept_names(role), position.scores(role))
    };
    (position.facts(), position.is_terminal(), position.roles().map(of_role).collect::<Vec<_>>())
}
