//! Checking the actions of a step.

use ggp_runtime::Mask;
use pyo3::prelude::*;

use super::Setup;
use super::block::Block;
use crate::errors::{IllegalMove, Unsupported};
use crate::tables::describe;

/// An `i64` in the machine's order.
pub type Action = [u8; 8];

/// What [`Block::step`] takes, if all actions are legal. Those of games that have ended are not read.
pub fn choose(setup: &Setup, block: &Block, first_game: usize, actions: &[Action]) -> PyResult<Vec<Mask>> {
    let (count, width, running) = (setup.tables.actions().len(), setup.seats(), block.running());
    if let Some(game) = block.simultaneous.iter().next().filter(|_| !setup.is_joint).map(|lane| first_game + lane) {
        return Err(Unsupported::new_err(format!("several players have a choice in game {game}; use joint=True")));
    }
    let refuse = |seat, lane| {
        let mover = block.movers.iter().position(|games| games.contains(lane)).filter(|_| !setup.is_joint);
        illegal(setup, first_game + lane, mover.unwrap_or(seat), actions[lane * width + seat])
    };

    let mut given = vec![Mask::NONE; width * count];
    for (lane, joint) in actions.chunks_exact(width).enumerate() {
        for (seat, &action) in joint.iter().enumerate() {
            match usize::try_from(i64::from_ne_bytes(action)).ok().filter(|&action| action < count) {
                Some(action) => given[seat * count + action].0[lane / 64] |= 1 << (lane % 64),
                None if running.contains(lane) => return Err(refuse(seat, lane)),
                None => {}
            }
        }
    }
    let mut chosen = Vec::with_capacity(block.legal.len());
    for (player, legal) in block.legal.chunks(count).enumerate() {
        let (seat, asked) = if setup.is_joint { (player, running) } else { (0, block.movers[player] & running) };
        for (&legal, &given) in legal.iter().zip(&given[seat * count..]) {
            if let Some(lane) = (given & asked & !legal).iter().next() {
                return Err(refuse(seat, lane));
            }
            chosen.push(legal & (given | !asked));
        }
    }
    Ok(chosen)
}

#[cold]
fn illegal(Setup { game, tables, .. }: &Setup, index: usize, player: usize, action: Action) -> PyErr {
    let action = i64::from_ne_bytes(action);
    let (role, term) = (game.role_name(tables.players()[player]), describe(tables.actions(), action));
    IllegalMove::new_err(format!("`{term}` (action {action}) is not legal for {role} in game {index}"))
}
