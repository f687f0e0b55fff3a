//! Solving games of any number of roles, each of which wants its own score high.

use std::collections::HashMap;

use super::{Advice, Halt, Probe, SolveError};
use crate::search::{Frame, StateTable};
use crate::{Role, Scores};

pub(super) const MOST_JOINT_MOVES: usize = 1 << 14;

/// Backward induction. Among moves that are as good for itself, a role takes the first; where
/// roles move together they take the pure equilibrium with the highest total.
#[derive(Default)]
pub(super) struct Induction {
    table: StateTable<Entry>,
    /// The distinct lists of scores, which are few.
    outcomes: Vec<Vec<u8>>,
    outcome_ids: HashMap<Vec<u8>, u32>,
    scores: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Entry {
    outcome: u32,
    best: u32,
}

impl Induction {
    pub fn advise(&mut self, probe: &mut Probe<'_>, mut frame: Frame, lists_ties: bool) -> Result<Advice, Halt> {
        let entry = self.settle(probe, 0)?;
        let mut ties = Vec::new();
        if let Some(mover) = frame.mover().filter(|&mover| lists_ties && self.score(entry.outcome, mover) < Scores::MAX)
        {
            for number in 0..frame.width() {
                frame.play(probe.machine, number);
                let outcome = self.settle(probe, 1)?.outcome;
                let holds = self.score(outcome, mover) == self.score(entry.outcome, mover);
                ties.extend(holds.then_some(frame.joint[mover.index()]));
            }
        }
        frame.select(entry.best as usize);
        let values = self.outcomes[entry.outcome as usize].iter().copied().map(f32::from).collect();
        Ok(Advice { values, joint: Some(frame.joint), mixes: Vec::new(), ties })
    }

    fn score(&self, outcome: u32, role: Role) -> u8 {
        self.outcomes[outcome as usize][role.index()]
    }

    fn ending(&mut self, probe: &mut Probe<'_>) -> Result<Entry, Halt> {
        self.scores.clear();
        for role in Role::all(probe.machine.role_count()) {
            self.scores.push(probe.goal(role)?);
        }
        let outcome = self.outcome_ids.get(&self.scores).copied().unwrap_or_else(|| {
            let id = self.outcomes.len() as u32;
            self.outcomes.push(self.scores.clone());
            self.outcome_ids.insert(self.scores.clone(), id);
            id
        });
        Ok(Entry { outcome, best: 0 })
    }

    fn settle(&mut self, probe: &mut Probe<'_>, depth: u32) -> Result<Entry, Halt> {
        if let Some(&entry) = self.table.get(probe.machine.state()) {
            return Ok(entry);
        }
        let bytes = self.table.bytes() + self.outcomes.len() * 2 * (size_of::<Vec<u8>>() + self.scores.len() + 32);
        let Some(mut frame) = probe.open(depth, bytes)? else { return self.ending(probe) };
        let entry = match frame.mover() {
            Some(mover) => self.best_move(probe, &mut frame, mover, depth)?,
            None => self.equilibrium(probe, &mut frame, depth)?,
        };
        self.table.insert(&frame.state, entry);
        probe.frames.close(frame);
        Ok(entry)
    }

    fn best_move(&mut self, probe: &mut Probe<'_>, frame: &mut Frame, mover: Role, depth: u32) -> Result<Entry, Halt> {
        let (mut entry, mut highest) = (Entry { outcome: 0, best: 0 }, None);
        for number in 0..frame.width() {
            probe.play(frame, number)?;
            let outcome = self.settle(probe, depth + 1)?.outcome;
            let score = Some(self.score(outcome, mover));
            if score > highest {
                (entry, highest) = (Entry { outcome, best: number as u32 }, score);
            }
            if highest == Some(Scores::MAX) {
                break;
            }
        }
        Ok(entry)
    }

    fn equilibrium(&mut self, probe: &mut Probe<'_>, frame: &mut Frame, depth: u32) -> Result<Entry, Halt> {
        let width = frame.width();
        if width > MOST_JOINT_MOVES {
            return Err(SolveError::TooWide.into());
        }
        let mut outcomes = Vec::with_capacity(width);
        for number in 0..width {
            probe.play(frame, number)?;
            outcomes.push(self.settle(probe, depth + 1)?.outcome);
        }
        let is_stable = |&number: &usize| {
            Role::all(frame.legal.len()).all(|role| {
                let score = |number: usize| self.score(outcomes[number], role);
                frame.digit(role).variants(number).all(|other| score(other) <= score(number))
            })
        };
        let total =
            |&number: &usize| self.outcomes[outcomes[number] as usize].iter().copied().map(u32::from).sum::<u32>();
        let best = (0..width).filter(is_stable).max_by_key(total).ok_or(SolveError::NoPureEquilibrium)?;
        Ok(Entry { outcome: outcomes[best], best: best as u32 })
    }
}
