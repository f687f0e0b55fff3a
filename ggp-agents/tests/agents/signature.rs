//! Fixed, seeded searches by every agent over several games, reduced to one number.
//!
//! A change that is not meant to affect play leaves the number alone. One that is gives the new number in its commit.

use std::sync::Arc;

use ggp_runtime::{Agent, Game, Limits, Observation, Position, Rng, Role, Start};

use crate::support::{agent, bundled, every_agent};

const SIGNATURE: u32 = 3_575_280_233;

/// Turns, a race, simultaneous moves, a puzzle, dice and hidden cards.
const GAMES: [&str; 6] = ["connect-four", "breakthrough", "light-cycles", "eight-puzzle", "pig", "kuhn-poker"];
const VARIANTS: [&str; 4] = [
    "default:level=3",
    "mcts:selection=grave,policy=mast,lanes=true,solver=true,transpositions=true,reuse=true",
    "mcts:selection=tuned,policy=ngrams,replies=true,decisive=wins,simultaneous=regret",
    "alphabeta:evaluator=learned,reductions=true",
];
const STEPS: usize = 5;

/// FNV-1a, which unlike the standard hasher is the same in every release of Rust.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// What the first role's agent chose and found in the first steps of a match against random play.
fn searches(mut agent: Box<dyn Agent>, game: &Arc<dyn Game>) -> Option<String> {
    let (role, limits, mut rng) = (Role::new(0), Limits::playouts(300), Rng::new(2));
    agent.start(&Start::new(Arc::clone(game), role).with_seed(1).with_limits(limits.clone())).ok()?;
    let (mut position, mut text) = (Position::new(Arc::clone(game)), String::new());
    for _ in 0..STEPS {
        let random = position.roles().map(|role| rng.choose(position.legal(role)).copied());
        let Some(mut joint) = random.collect::<Option<Vec<_>>>() else { break };
        joint[0] = agent.choose(&limits).unwrap();
        let report = agent.report();
        text += &format!("{} {} {:.2?}", position.move_name(role, joint[0]), report.playouts, report.values);
        text.extend(report.candidates.iter().map(|candidate| format!(" {}", candidate.visits)));
        position.play(&joint).unwrap();
        agent.observe(match game.has_percepts() {
            true => Observation::Percepts(joint[0], position.percepts(role)),
            false => Observation::Joint(&joint),
        });
    }
    Some(text)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "other systems round logarithms in their own way")]
fn play_has_not_changed() {
    let mut lines = Vec::new();
    for (name, game) in GAMES.map(|name| (name, bundled(name))) {
        for spec in every_agent(&VARIANTS) {
            lines.extend(searches(agent(&spec), &game).map(|text| format!("{name} {spec} {:08x}", hash(&text))));
        }
    }
    // With `--nocapture`, comparing these lines between two commits shows whose play changed.
    let lines = lines.join("\n");
    println!("{lines}");
    assert_eq!(hash(&lines), SIGNATURE);
}
