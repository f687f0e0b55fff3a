//! From the masks of a block to rows of the arrays.

use std::iter;

use ggp_runtime::Mask;

use super::Setup;
use super::arrays::{Arrays, grow};
use super::block::Block;
use super::reader::FactReader;
use super::transpose::Transposer;
use crate::encoding::Tables;

pub struct Output {
    pub reader: FactReader,
    transposer: Transposer,
    facts: Vec<Mask>,
}

impl Output {
    pub fn new(Setup { game, tables, .. }: &Setup) -> Self {
        let facts = vec![Mask::NONE; tables.facts.len()];
        Self { reader: FactReader::new(&*game.core, tables), transposer: Transposer::default(), facts }
    }

    pub fn add(&mut self, setup: &Setup, block: &Block, arrays: &mut Arrays) {
        let Setup { game, tables, .. } = setup;
        self.facts.fill(Mask::NONE);
        block.cohorts.iter().for_each(|lanes| self.reader.add(&*game.core, tables, lanes, &mut self.facts));
        self.transposer.append(entries(tables, &self.facts, setup.seats()), block.size, &mut arrays.observations);
        if setup.shows_endings {
            let entries = entries(tables, &block.final_facts, tables.players.len());
            self.transposer.append(entries, block.size, &mut arrays.final_observations);
        }
        self.add_masks(setup, block, &mut arrays.masks);
        add_movers(block, &mut arrays.movers);
        add_endings(tables, block, arrays);
    }

    fn add_masks(&mut self, setup: &Setup, block: &Block, masks: &mut Vec<u8>) {
        if setup.is_joint {
            return self.transposer.append(block.legal.iter(), block.size, masks);
        }
        let mut of_mover = vec![Mask::NONE; setup.tables.actions.len()];
        for (legal, &mover) in block.legal.chunks(of_mover.len()).zip(&block.movers) {
            of_mover.iter_mut().zip(legal).for_each(|(mask, &legal)| *mask |= legal & mover);
        }
        self.transposer.append(of_mover.iter(), block.size, masks);
    }
}

/// The same observation for each of the viewers.
fn entries<'m>(tables: &'m Tables, facts: &'m [Mask], viewers: usize) -> impl Iterator<Item = &'m Mask> + Clone {
    let entries = tables.layout.entries.iter().map(|entry| entry.map_or(&Mask::NONE, |fact| &facts[fact]));
    iter::repeat_n(entries, viewers).flatten()
}

fn add_movers(block: &Block, movers: &mut Vec<[u8; 4]>) {
    let movers = grow(movers, block.size);
    for (games, player) in block.movers.iter().zip(0_i32..).skip(1) {
        games.iter().for_each(|game| movers[game] = player.to_ne_bytes());
    }
}

fn add_endings(tables: &Tables, block: &Block, arrays: &mut Arrays) {
    let (endings, players) = (&block.endings, tables.players.len());
    for (games, flags) in [(endings.terminated, &mut arrays.terminated), (endings.truncated, &mut arrays.truncated)] {
        let flags = grow(flags, block.size);
        games.iter().for_each(|game| flags[game] = 1);
    }
    let reward = |goal: u8| (tables.reward(goal.into()) as f32).to_ne_bytes();
    let rewards = grow(&mut arrays.rewards, block.size * players);
    for game in endings.terminated.iter() {
        rewards[game * players..][..players].fill(reward(0));
    }
    for &(player, goal, games) in &endings.goals {
        games.iter().for_each(|game| rewards[game * players + player] = reward(goal));
    }
}
