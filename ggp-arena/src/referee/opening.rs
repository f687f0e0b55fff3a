//! Random openings.

use ggp_runtime::{Move, Position, Rng};

use crate::{MatchError, random_move};

/// The search for an opening gives up after so many tries, or once they have taken so many joint moves.
const MOST_TRIES: usize = 1000;
const MOST_STEPS: usize = 20_000;

/// `length` uniformly random joint moves from `start`, after which the game goes on. A seed gives the same on any engine.
pub(super) fn draw(start: &Position, length: usize, seed: u64) -> Result<Vec<Vec<Move>>, MatchError> {
    if length == 0 {
        return Ok(Vec::new());
    }
    let (mut position, mut rng, mut steps) = (start.clone(), Rng::new(seed), 0);
    for _ in 0..MOST_TRIES {
        position.restart();
        let mut opening = Vec::new();
        while !position.is_terminal() && position.stuck_role().is_none() {
            if opening.len() == length {
                return Ok(opening);
            }
            let joint: Vec<_> = position.roles().map(|role| random_move(&position, role, &mut rng)).collect();
            position.play(&joint)?;
            opening.push(joint);
        }
        steps += opening.len();
        if steps >= MOST_STEPS {
            break;
        }
    }
    Err(MatchError::NoOpening { length })
}
