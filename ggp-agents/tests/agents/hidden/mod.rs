//! Games of chance and hidden information.

mod belief;

mod chance;

mod equilibrium;

mod ismcts;

mod opponents;

mod unlikely;

use std::sync::Arc;

use ggp_runtime::{Agent, Game, Limits, Move, Observation, Position, Rng, Role, Start};

/// Plays a match between the roles' agents, which must move legally, and gives their scores.
pub fn play(game: &Arc<dyn Game>, agents: &mut [&mut dyn Agent], limits: &Limits, seed: u64) -> Vec<u8> {
    let (roles, mut rng) = (game.player_roles(), Rng::new(seed));
    for (&role, agent) in roles.iter().zip(&mut *agents) {
        agent.start(&Start::new(Arc::clone(game), role).with_seed(rng.next_u64())).unwrap();
    }
    let mut position = Position::new(Arc::clone(game));
    while !position.is_terminal() {
        let mut joint: Vec<_> = position.roles().map(|role| *rng.choose(position.legal(role)).unwrap()).collect();
        for (role, agent) in roles.iter().zip(&mut *agents) {
            joint[role.index()] = agent.choose(limits).unwrap();
        }
        position.play(&joint).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        roles.iter().zip(&mut *agents).for_each(|(&role, agent)| agent.observe(shown(&position, role, &joint)));
    }
    roles.iter().map(|role| position.goals()[role.index()]).collect()
}

/// What `role` learns of the step by which `joint` led to `position`.
pub fn shown<'a>(position: &'a Position, role: Role, joint: &'a [Move]) -> Observation<'a> {
    if position.game().has_percepts() {
        Observation::Percepts(joint[role.index()], position.percepts(role))
    } else {
        Observation::Joint(joint)
    }
}
