//! Loading games, and playing matches under a count.

use std::sync::Arc;

use ggp_agents::{Entry, Registry, Spec};
use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Game, Limits, Move, Observation, Position, Role, Start};

/// One round in which `a` gets 100 if both show heads, 50 if both show tails, and otherwise 0.
/// Each shows heads one time in three, and `a` expects 100/3.
pub const PENNIES: &str = "
    (role a) (role b) (init begun) (side heads) (side tails)
    (<= (legal ?r ?s) (role ?r) (side ?s))
    (<= (next (both ?s)) (does a ?s) (does b ?s))
    (<= terminal (not (true begun)))
    (<= (result 100 0) (true (both heads)))
    (<= (result 50 50) (true (both tails)))
    (<= (result 0 100) (not (true (both heads))) (not (true (both tails))))
    (<= (goal a ?x) (result ?x ?y))
    (<= (goal b ?y) (result ?x ?y))";

pub fn load(rules: &str) -> Arc<dyn Game> {
    Sheet::parse("test.kif", rules).unwrap().load(None).unwrap()
}

pub fn bundled(name: &str) -> Arc<dyn Game> {
    load(ggp_games::find(name).unwrap().rules)
}

pub fn agent(spec: &str) -> Box<dyn Agent> {
    spec.parse::<Spec>().unwrap().build()
}

/// Every registered agent, and then `variants`. Those that learn get a short course, which is enough to exercise them.
pub fn every_agent(variants: &[&str]) -> Vec<String> {
    let brief = |entry: &Entry| match entry.settings.iter().any(|setting| setting.name == "matches") {
        true => format!("{}:matches=10", entry.name),
        false => entry.name.to_owned(),
    };
    Registry::default().entries().iter().map(brief).chain(variants.iter().map(|&spec| spec.to_owned())).collect()
}

pub fn started(spec: &str, game: &Arc<dyn Game>, role: usize, seed: u64) -> Box<dyn Agent> {
    let mut agent = agent(spec);
    agent.start(&Start::new(Arc::clone(game), Role::new(role)).with_seed(seed)).unwrap();
    agent
}

/// The moves and scores of a match, in which every move must be legal.
pub fn play(game: &Arc<dyn Game>, specs: &[&str], limits: &Limits, seed: u64) -> (Vec<Vec<Move>>, Vec<u8>) {
    let seat = |(role, spec): (usize, &&str)| started(spec, game, role, seed * 16 + role as u64);
    let mut agents: Vec<_> = specs.iter().enumerate().map(seat).collect();
    let (mut position, mut line) = (Position::new(Arc::clone(game)), Vec::new());
    while !position.is_terminal() {
        let joint: Vec<_> = agents.iter_mut().map(|agent| agent.choose(limits).unwrap()).collect();
        position.play(&joint).unwrap_or_else(|error| panic!("{specs:?}, seed {seed}, step {}: {error}", line.len()));
        agents.iter_mut().for_each(|agent| agent.observe(Observation::Joint(&joint)));
        line.push(joint);
    }
    (line, position.goals())
}

/// The first agent's mean score over `matches` matches, with seats rotated.
pub fn mean_score(game: &Arc<dyn Game>, [first, second]: [&str; 2], playouts: u64, matches: u64) -> f64 {
    let score = |seed: u64| {
        let seat = seed as usize % 2;
        f64::from(play(game, &[[first, second], [second, first]][seat], &Limits::playouts(playouts), seed).1[seat])
    };
    (0..matches).map(score).sum::<f64>() / matches as f64
}

/// The scores at the end of a line, which must be legal and end the game.
pub fn replay(game: &Arc<dyn Game>, line: &[Vec<Move>]) -> Vec<f32> {
    let mut position = Position::new(Arc::clone(game));
    line.iter().for_each(|joint| position.play(joint).unwrap());
    assert!(position.is_terminal());
    position.goals().into_iter().map(f32::from).collect()
}
