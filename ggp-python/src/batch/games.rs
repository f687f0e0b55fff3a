//! The games of a batch, in whichever form was last needed.

use std::{panic, thread};

use ggp_runtime::Mask;

use super::Setup;
use super::block::Block;
use super::rows::Rows;
use super::rules::Scratch;
use super::transpose::{slice, unslice};

/// Blocks are for playing, and rows for choosing. It has at least one of the two, and makes the other when asked.
#[derive(Clone)]
pub struct Games {
    pub size: usize,
    rows: Option<Rows>,
    blocks: Option<Vec<Block>>,
}

impl Games {
    pub fn new(setup: &Setup, rows: Rows) -> Self {
        Self { size: rows.words.len() / setup.rules.width, rows: Some(rows), blocks: None }
    }

    pub fn rows(&mut self, setup: &Setup) -> &Rows {
        self.rows.get_or_insert_with(|| {
            let (blocks, width) = (self.blocks.as_deref().unwrap_or_default(), setup.rules.width);
            let mut words = vec![0; self.size * width];
            blocks.iter().zip(words.chunks_mut(Mask::LANES * width)).for_each(|(it, rows)| unslice(&it.bits, rows));
            Rows { words, trails: blocks.iter().flat_map(|block| &block.trails).cloned().collect() }
        })
    }

    pub fn rows_mut(&mut self, setup: &Setup) -> &mut Rows {
        self.rows(setup);
        self.blocks = None;
        self.rows.get_or_insert_default()
    }

    pub fn blocks(&mut self, setup: &Setup) -> &[Block] {
        self.blocks.get_or_insert_with(|| {
            let (rows, width) = (self.rows.as_ref().expect("it has rows or blocks"), setup.rules.width);
            let mut trails = rows.trails.chunks(Mask::LANES);
            let parts = rows.words.chunks(Mask::LANES * width).map(|words| (words, trails.next().unwrap_or_default()));
            in_parallel(setup, self.size, parts.collect(), |scratch, (words, trails)| {
                Block::new(setup, &mut scratch.lanes, words.len() / width, slice(words, width), trails.to_vec())
            })
        })
    }

    pub fn blocks_mut(&mut self, setup: &Setup) -> &mut [Block] {
        self.blocks(setup);
        self.rows = None;
        self.blocks.get_or_insert_default()
    }
}

/// Shares out the work for the blocks of `size` games. No thread outlives the call, so a forked process can go on.
pub fn in_parallel<P: Send, T: Send>(
    setup: &Setup,
    size: usize,
    mut parts: Vec<P>,
    work: impl Fn(&mut Scratch, P) -> T + Sync,
) -> Vec<T> {
    let share = parts.len().div_ceil(setup.threads_for(size));
    let run = |parts: Vec<P>| -> Vec<T> {
        setup.rules.with_scratch(|scratch| parts.into_iter().map(|part| work(scratch, part)).collect())
    };
    thread::scope(|scope| {
        let mut others = Vec::new();
        while parts.len() > share {
            let last = parts.split_off(parts.len() - share);
            others.push(scope.spawn(|| run(last)));
        }
        let mut results = run(parts);
        results.extend(others.into_iter().rev().flat_map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it))));
        results
    })
}
