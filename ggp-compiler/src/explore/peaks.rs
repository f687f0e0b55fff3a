//! For each length, the line that has led to the most rare facts at once.
//!
//! Some flaws need two unlikely things together, such as both runners at the goal. The archive knows a way to each, and
//! playing on from these lines joins them.

use ggp_core::{Mask, Move, Rng};

/// A fact is rare if it holds in less than this share of the states.
const RARE: f32 = 0.125;
/// What is left of a line's score after play has started from it, so that others get their turn.
const WEAR: f32 = 0.9;

pub(super) struct Peaks {
    /// For each fact, the number of states in which it has held; and the number of all states.
    counts: Vec<u64>,
    states: u64,
    /// By number of steps.
    lines: Vec<(f32, Vec<Move>)>,
}

impl Peaks {
    pub(super) fn new(facts: usize) -> Self {
        Self { counts: vec![0; facts], states: 0, lines: Vec::new() }
    }

    /// Scores the `running` lanes, given those in which each fact holds. `line` gives a lane's line, of `steps` steps.
    pub(super) fn offer(
        &mut self,
        steps: usize,
        running: Mask,
        facts: impl Iterator<Item = Mask>,
        line: impl FnOnce(usize) -> Vec<Move>,
    ) {
        let mut scores = [0.0; Mask::LANES];
        self.states += running.count() as u64;
        for (lanes, count) in facts.map(|lanes| lanes & running).zip(&mut self.counts).filter(|it| !it.0.is_empty()) {
            *count += lanes.count() as u64;
            let surprise = (RARE * self.states as f32 / *count as f32).ln();
            if surprise > 0.0 {
                lanes.iter().for_each(|lane| scores[lane] += surprise);
            }
        }
        self.lines.resize_with(self.lines.len().max(steps + 1), Default::default);
        let best = running.iter().max_by(|&a, &b| f32::total_cmp(&scores[a], &scores[b]));
        if let Some(lane) = best.filter(|&lane| scores[lane] > self.lines[steps].0) {
            self.lines[steps] = (scores[lane], line(lane));
        }
    }

    pub(super) fn pick(&mut self, rng: &mut Rng) -> Vec<Move> {
        let steps = rng.below(self.lines.len().max(1));
        self.lines.get_mut(steps).map_or_else(Vec::new, |(score, line)| {
            *score *= WEAR;
            line.clone()
        })
    }
}
