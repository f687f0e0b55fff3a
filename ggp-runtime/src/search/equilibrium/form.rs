//! A game as a sparse matrix, with a row or a column for each sequence of a player's own moves.

use std::ops::Range;

use super::EquilibriumError;
use super::ledger::Ledger;
use super::side::Side;
use super::walk::Walk;
use crate::search::Budget;
use crate::{Game, Limits, Role};

/// The count of states that is allowed when the limits set none. It is ample for Leduc poker.
pub(super) const MODEST_COUNT: u64 = 100_000;

/// The sequence form of a game. Side 0 is the first player, and side 1 has no choices if there is no second.
#[doc(hidden)]
pub struct SequenceForm {
    pub(super) players: Vec<Role>,
    pub(super) chance: Option<Role>,
    pub(super) sides: [Side; 2],
    /// Of the first player.
    pub(super) scores: Payoffs,
    /// Of the role `random`, which few sheets give any but one.
    pub(super) chance_scores: Payoffs,
    /// Of two players' scores.
    pub(super) sum: Option<u16>,
    pub(super) states: u64,
    pub(super) spare_memory: usize,
}

/// One role's scores at the ends of the game, less the first of them, each times the probability of chance's moves.
#[derive(Default)]
pub(super) struct Payoffs {
    base: Option<u8>,
    entries: Vec<([u32; 2], f64)>,
    merged: usize,
}

impl Payoffs {
    /// Entries are merged in batches, since one sort of them all could overrun the clock.
    const BATCH: usize = 1 << 14;

    pub fn add(&mut self, at: [u32; 2], score: u8, chance: f64, ledger: &mut Ledger) -> Result<(), EquilibriumError> {
        let base = *self.base.get_or_insert(score);
        if score != base {
            ledger.push(&mut self.entries, (at, chance * (f64::from(score) - f64::from(base))))?;
        }
        if self.entries.len() - self.merged >= Self::BATCH {
            self.merge();
        }
        Ok(())
    }

    /// Adds up the latest entries that have the same sequences.
    pub fn merge(&mut self) {
        let start = self.merged;
        self.entries[start..].sort_unstable_by_key(|entry| entry.0);
        for index in start..self.entries.len() {
            let (at, payoff) = self.entries[index];
            match self.entries[start..self.merged].last_mut() {
                Some(last) if last.0 == at => last.1 += payoff,
                _ => {
                    self.entries[self.merged] = (at, payoff);
                    self.merged += 1;
                }
            }
        }
        self.entries.truncate(self.merged);
    }

    fn expected(&self, [first, second]: &[Vec<f64>; 2]) -> f64 {
        let terms = self.entries.iter().map(|&([row, column], it)| first[row as usize] * second[column as usize] * it);
        f64::from(self.base.unwrap_or(0)) + terms.sum::<f64>()
    }
}

impl SequenceForm {
    /// The form of a game from `state`, which every role knows, and what is left of the limits.
    pub fn new(
        game: &dyn Game,
        state: &[u64],
        limits: &Limits,
        memory: usize,
    ) -> Result<(Self, Budget), EquilibriumError> {
        let mut budget = Budget::new(&if limits.is_set() { limits.clone() } else { Limits::playouts(MODEST_COUNT) });
        let form = Walk::new(game, game.has_percepts(), memory, &mut budget)?.run(state)?;
        Ok((form, budget))
    }

    /// How many sequences a side has. Number 0 is the empty one.
    pub fn sequences(&self, side: usize) -> usize {
        self.sides[side].moves.len()
    }

    /// For each of a side's choices, the sequence that leads to it and those that it offers.
    pub fn choices(&self, side: usize) -> impl ExactSizeIterator<Item = (usize, Range<usize>)> {
        self.sides[side].choices.iter().map(|choice| (choice.parent as usize, choice.sequences()))
    }

    /// What side 0 wins from side 1 when both play these sequences, but for a constant. Those that repeat add up.
    pub fn payoffs(&self) -> &[([u32; 2], f64)] {
        &self.scores.entries
    }

    /// The bytes of the limit that are left for a method's own use.
    pub fn spare_memory(&self) -> usize {
        self.spare_memory
    }

    pub(super) fn side_of(&self, role: Role) -> Option<usize> {
        self.players.iter().position(|&player| player == role)
    }

    /// Sets `worth` to what each sequence of `side` wins at once against the other's plan.
    pub(super) fn winnings(&self, side: usize, other: &[f64], worth: &mut [f64]) {
        worth.fill(0.0);
        let sign = [1.0, -1.0][side];
        for (at, payoff) in self.payoffs() {
            worth[at[side] as usize] += sign * payoff * other[at[1 - side] as usize];
        }
    }

    /// The most that `side` can win against the other's plan, and the most after each of its sequences.
    pub(super) fn best_response(&self, side: usize, other: &[f64]) -> (f64, Vec<f64>) {
        let mut worth = vec![0.0; self.sequences(side)];
        self.winnings(side, other, &mut worth);
        for choice in self.sides[side].choices.iter().rev() {
            worth[choice.parent as usize] += worth[choice.sequences()].iter().copied().fold(f64::MIN, f64::max);
        }
        (worth[0], worth)
    }

    /// By role.
    pub(super) fn values(&self, plans: &[Vec<f64>; 2]) -> Vec<f64> {
        let first = self.scores.expected(plans);
        let mut values = vec![first];
        values.extend(self.sum.map(|sum| f64::from(sum) - first));
        if let Some(chance) = self.chance {
            values.insert(chance.index(), self.chance_scores.expected(plans));
        }
        values.into_iter().map(|value| value.max(0.0)).collect()
    }
}
