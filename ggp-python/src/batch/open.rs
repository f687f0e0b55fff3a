//! Games in which every player sees the state. They run on lanes.

use ggp_runtime::{Mask, Rng};
use pyo3::PyResult;

use super::arrays::Arrays;
use super::block::Block;
use super::output::Output;
use super::{Action, Games, Setup, simultaneous};

pub struct OpenGames {
    blocks: Vec<Block>,
    output: Output,
}

impl OpenGames {
    pub fn new(setup: &Setup) -> Self {
        Self { blocks: Vec::new(), output: Output::new(setup) }
    }

    /// What [`Block::step`] takes for the block at `index`, if all its actions are legal.
    fn choose(&self, setup: &Setup, index: usize, actions: &[Action]) -> PyResult<Vec<Mask>> {
        let (block, count, width) = (&self.blocks[index], setup.tables.actions.len(), setup.seats());
        if let Some(lane) = block.simultaneous.iter().next().filter(|_| !setup.is_joint) {
            return Err(simultaneous(index * Mask::LANES + lane));
        }
        let refuse = |seat, lane| {
            let mover = block.movers.iter().position(|games| games.contains(lane)).filter(|_| !setup.is_joint);
            setup.illegal(index * Mask::LANES + lane, mover.unwrap_or(seat), actions[lane * width + seat])
        };

        let mut given = vec![Mask::NONE; width * count];
        for (lane, joint) in actions.chunks_exact(width).enumerate() {
            for (seat, &action) in joint.iter().enumerate() {
                let action = usize::try_from(i64::from_ne_bytes(action)).ok().filter(|&action| action < count);
                given[seat * count + action.ok_or_else(|| refuse(seat, lane))?].0[lane / 64] |= 1 << (lane % 64);
            }
        }
        let mut chosen = Vec::with_capacity(block.legal.len());
        for (player, legal) in block.legal.chunks(count).enumerate() {
            let (seat, asked) = if setup.is_joint { (player, Mask::ALL) } else { (0, block.movers[player]) };
            for (&legal, &given) in legal.iter().zip(&given[seat * count..]) {
                if let Some(lane) = (given & asked & !legal).iter().next() {
                    return Err(refuse(seat, lane));
                }
                chosen.push(legal & (given | !asked));
            }
        }
        Ok(chosen)
    }
}

impl Games for OpenGames {
    fn restart(&mut self, setup: &Setup, rng: &mut Rng) {
        let sizes = (0..setup.size).step_by(Mask::LANES).map(|first| Mask::LANES.min(setup.size - first));
        self.blocks = sizes.map(|size| Block::new(setup, size, rng.fork())).collect();
    }

    fn step(&mut self, setup: &Setup, actions: &[Action]) -> PyResult<()> {
        let by_block = actions.chunks(Mask::LANES * setup.seats()).enumerate();
        let chosen = by_block.map(|(index, actions)| self.choose(setup, index, actions));
        let chosen = chosen.collect::<PyResult<Vec<_>>>()?;
        for (block, chosen) in self.blocks.iter_mut().zip(&chosen) {
            block.step(setup, chosen, &mut self.output.reader);
        }
        Ok(())
    }

    fn show(&mut self, setup: &Setup, arrays: &mut Arrays) {
        self.blocks.iter().for_each(|block| self.output.add(setup, block, arrays));
    }
}
