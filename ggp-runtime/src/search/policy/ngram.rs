//! Scores for short sequences of moves.

use super::{Play, Policy, Turn};
use crate::search::{Samples, mix};
use crate::{Move, Role};

const LONGEST: usize = 3;
const SLOTS: usize = 1 << 16;
/// A sequence of two or more moves counts once it has been played this often.
const LEAST_WEIGHT: f32 = 7.0;
const DECAY: f32 = 0.5;

/// The N-gram selection technique: a move is worth the mean of its own average and those of the
/// sequences of two and three choices that it would end.
///
/// From Tak, Winands and Björnsson, "N-grams and the last-good-reply policy applied in general
/// game playing", 2012. Sequences share a table of fixed size, where a frequent one displaces a rare one.
#[derive(Clone, Debug)]
pub struct NGrams {
    epsilon: f64,
    slots: Vec<(u64, Samples)>,
}

impl NGrams {
    /// Plays at random with probability `epsilon`, and otherwise the best move.
    pub fn new(epsilon: f32) -> Self {
        Self { epsilon: f64::from(epsilon), slots: vec![(0, Samples::default()); SLOTS] }
    }

    /// The keys of the sequences that end in this move, shortest first.
    fn keys(history: &[Play], role: Role, action: Move) -> impl Iterator<Item = u64> {
        let before = history.iter().rev().take(LONGEST - 1).map(|play| Play::code(play.role, play.action));
        std::iter::once(Play::code(role, action)).chain(before).scan(0, |key, code| {
            *key = mix(*key ^ code);
            Some(*key)
        })
    }

    fn value(&self, history: &[Play], role: Role, action: Move) -> f32 {
        let mut means = Samples::default();
        for (index, key) in Self::keys(history, role, action).enumerate() {
            let (owner, samples) = self.slots[key as usize % SLOTS];
            if owner != key || (index > 0 && samples.weight < LEAST_WEIGHT) {
                break;
            }
            means.add(Samples::of(samples.mean_or(1.0)));
        }
        means.mean_or(1.0)
    }
}

impl Policy for NGrams {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        if turn.rng.fraction() < self.epsilon {
            return turn.random_move();
        }
        let (history, role) = (turn.history, turn.role);
        turn.best_move(|action| self.value(history, role, action))
    }

    fn learn(&mut self, history: &[Play], scores: &[f32]) {
        for play in history {
            let sample = Samples::of(scores[play.role.index()]);
            for key in Self::keys(&history[..play.seen], play.role, play.action) {
                let (owner, samples) = &mut self.slots[key as usize % SLOTS];
                if *owner == key {
                    samples.add(sample);
                } else if samples.weight <= 1.0 {
                    (*owner, *samples) = (key, sample);
                } else {
                    samples.scale(1.0 - 1.0 / samples.weight);
                }
            }
        }
    }

    fn age(&mut self) {
        self.slots.iter_mut().for_each(|(_, samples)| samples.scale(DECAY));
    }
}
