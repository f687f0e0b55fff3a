//! Nested searches: each level improves a line with the help of the level below.

use std::ops::RangeInclusive;

use super::{SOLO, Trail};
use crate::search::{Budget, ByMove};
use crate::{MAX_PLAYOUT_LENGTH, Move};

/// No search of this level ends in a lifetime, unless the puzzle is trivial.
pub(super) const HIGHEST_LEVEL: u32 = 6;
/// How many searches of the level below make one of adaptation's.
const ITERATIONS: u32 = 40;
const LEARNING_RATE: f32 = 1.0;

/// A line from the root to the end of the game.
#[derive(Clone, Default)]
struct Attempt {
    score: u8,
    moves: Vec<Move>,
    /// For adaptation, the legal moves of every step, and where each step's end.
    options: Vec<Move>,
    ends: Vec<usize>,
}

impl Attempt {
    /// Many puzzles score nothing until they are solved, and end early when they go wrong, so length breaks ties.
    fn merit(&self) -> (u8, usize) {
        (self.score, self.moves.len())
    }
}

/// Runs one nested Monte Carlo search at each of `levels`, or until the budget ends.
pub(super) fn monte_carlo(trail: &mut Trail, budget: &mut Budget, levels: RangeInclusive<u32>) {
    for level in levels {
        if !trail.may_step(budget) {
            return;
        }
        trail.machine.load(&trail.root);
        nest(trail, budget, level, Vec::new());
    }
}

/// The best line found from the machine's state, which `moves` led to.
fn nest(trail: &mut Trail, budget: &mut Budget, level: u32, mut moves: Vec<Move>) -> Option<Attempt> {
    let mut best = Attempt::default();
    while moves.len() < MAX_PLAYOUT_LENGTH as usize && !trail.is_over() && !trail.is_hopeless() {
        trail.may_step(budget).then_some(())?;
        let action = if level == 0 {
            *trail.rng.choose(trail.machine.legal(SOLO))?
        } else {
            let (state, mut legal) = (trail.machine.state().to_vec(), trail.machine.legal(SOLO).to_vec());
            trail.rng.shuffle(&mut legal);
            for action in legal {
                trail.may_step(budget).then_some(())?;
                trail.machine.advance(&[action]);
                let attempt = nest(trail, budget, level - 1, [&moves[..], &[action]].concat())?;
                if attempt.merit() > best.merit() {
                    best = attempt;
                }
                trail.machine.load(&state);
            }
            *best.moves.get(moves.len())?
        };
        trail.machine.advance(&[action]);
        moves.push(action);
    }
    Some(Attempt { score: finish(trail, &moves), moves, ..Attempt::default() })
}

/// A line that was cut off, as too long or as hopeless, is no way to end the game.
fn finish(trail: &mut Trail, moves: &[Move]) -> u8 {
    if trail.is_over() { trail.finish(|| moves.to_vec()) } else { 0 }
}

/// Runs nested rollout policy adaptation at ever higher levels, until the budget ends.
pub(super) fn adaptive(trail: &mut Trail, budget: &mut Budget) {
    for level in 1..=HIGHEST_LEVEL {
        if !trail.may_step(budget) || adapt(trail, budget, level, &Weights::default()).is_none() {
            return;
        }
    }
}

fn adapt(trail: &mut Trail, budget: &mut Budget, level: u32, weights: &Weights) -> Option<Attempt> {
    if level == 0 {
        return roll_out(trail, budget, weights);
    }
    let (mut weights, mut best) = (weights.clone(), Attempt::default());
    for _ in 0..ITERATIONS {
        let attempt = adapt(trail, budget, level - 1, &weights)?;
        if attempt.merit() >= best.merit() {
            best = attempt;
        }
        weights.favour(&best);
    }
    Some(best)
}

fn roll_out(trail: &mut Trail, budget: &mut Budget, weights: &Weights) -> Option<Attempt> {
    trail.may_step(budget).then_some(())?;
    trail.machine.load(&trail.root);
    let mut attempt = Attempt::default();
    while attempt.moves.len() < MAX_PLAYOUT_LENGTH as usize && !trail.is_over() && !trail.is_hopeless() {
        trail.may_step(budget).then_some(())?;
        let legal = trail.machine.legal(SOLO);
        let action = legal[trail.rng.weighted(legal.iter().map(|&action| weights.of(action)))];
        attempt.options.extend_from_slice(legal);
        attempt.ends.push(attempt.options.len());
        attempt.moves.push(action);
        trail.machine.advance(&[action]);
    }
    attempt.score = finish(trail, &attempt.moves);
    Some(attempt)
}

/// A policy that draws each move in proportion to its weight, which starts at 1.
#[derive(Clone, Default)]
struct Weights(ByMove<Option<f32>>);

impl Weights {
    fn of(&self, action: Move) -> f32 {
        self.0.get(SOLO, action).unwrap_or(1.0)
    }

    /// One step of gradient ascent on the likelihood of the line.
    fn favour(&mut self, line: &Attempt) {
        let (mut gradient, mut start) = (ByMove::<f32>::default(), 0);
        for (&played, &end) in line.moves.iter().zip(&line.ends) {
            let options = &line.options[std::mem::replace(&mut start, end)..end];
            let scale = 1.0 / options.iter().map(|&action| self.of(action)).sum::<f32>();
            *gradient.get_mut(SOLO, played) += 1.0;
            options.iter().for_each(|&action| *gradient.get_mut(SOLO, action) -= self.of(action) * scale);
        }
        for (index, slope) in gradient.row(SOLO).iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
            let weight = self.of(Move::new(index)) * (LEARNING_RATE * slope).exp();
            *self.0.get_mut(SOLO, Move::new(index)) = Some(weight.clamp(1e-15, 1e15));
        }
    }
}
