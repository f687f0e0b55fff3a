//! Solving games of two roles whose scores have a constant sum.

use std::cmp::Reverse;

use super::{Advice, Halt, Probe, SolveError, matrix};
use crate::search::playout::play_out_within;
use crate::search::{ByMove, Frame, StateTable};
use crate::{Rng, Role, Scores};

/// A larger matrix would hold the search for too long between two looks at the clock.
pub(super) const LARGEST_MATRIX: usize = 4096;
const TOP: f32 = 100.0;
/// Random playouts show early that most sums vary. No proof rests on them.
const SAMPLES_OF_THE_SUM: u64 = 64;

/// What is known of the claim that the scores have one sum, at the ends that the search skips too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConstantSum {
    /// A role's other moves are skipped only when one gives it the top score, which is right for any payoffs.
    Unknown,
    /// The search prunes by alpha-beta, and notes when that has gone further than `Unknown` allows.
    Presumed,
    Proved,
}

/// Minimax to the end of the game, on the first role's score. It gives up at the first end that has another sum.
pub(super) struct Duel {
    pub constant_sum: ConstantSum,
    /// Whether a skipped end with another sum could change a value in the table.
    pub has_presumed: bool,
    table: StateTable<Bounds>,
    sum: Option<u8>,
    samples: u64,
    cutoffs: ByMove<u32>,
    /// The moves still to try, for every level of the search.
    order: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Bounds {
    low: f32,
    high: f32,
    /// The joint move that attains the mover's own bound.
    best: u32,
}

impl Bounds {
    const OPEN: Self = Self { low: 0.0, high: TOP, best: 0 };

    fn exact(value: f32) -> Self {
        Self { low: value, high: value, best: 0 }
    }

    /// The value, or a bound that falls outside the window.
    fn settles(self, alpha: f32, beta: f32) -> Option<f32> {
        if self.low >= beta || self.low == self.high {
            return Some(self.low);
        }
        (self.high <= alpha).then_some(self.high)
    }
}

impl Duel {
    pub fn new(constant_sum: ConstantSum) -> Self {
        let (has_presumed, table, sum, samples, cutoffs, order) = Default::default();
        Self { constant_sum, has_presumed, table, sum, samples, cutoffs, order }
    }

    pub fn advise(&mut self, probe: &mut Probe<'_>, mut frame: Frame, lists_ties: bool) -> Result<Advice, Halt> {
        while self.samples < SAMPLES_OF_THE_SUM {
            play_out_within(probe.machine, &mut Rng::new(self.samples), probe.budget).ok_or(SolveError::OutOfBudget)?;
            if probe.machine.is_terminal() {
                self.score(probe)?;
            }
            self.samples += 1;
            probe.machine.load(&frame.state);
        }
        let value = self.value(probe, 0.0, TOP, 0)?;
        let values = vec![value, f32::from(self.sum.unwrap_or(100)) - value];
        let Some(mover) = frame.mover() else {
            let equilibrium = self.equilibrium(probe, &mut frame, 0)?;
            let joint = equilibrium.pure().map(|[row, column]| vec![frame.legal[0][row], frame.legal[1][column]]);
            let mixes = frame.legal.iter().zip(equilibrium.strategies);
            let mixes = mixes.map(|(moves, strategy)| moves.iter().copied().zip(strategy).collect()).collect();
            return Ok(Advice { values, joint, mixes, ties: Vec::new() });
        };
        let mut ties = Vec::new();
        if lists_ties && values[mover.index()] < TOP {
            for number in 0..frame.width() {
                frame.play(probe.machine, number);
                let holds = match mover.index() {
                    0 => self.value(probe, value.next_down(), value, 1)? >= value,
                    _ => self.value(probe, value, value.next_up(), 1)? <= value,
                };
                ties.extend(holds.then_some(frame.joint[mover.index()]));
            }
        }
        frame.select(self.table.get(&frame.state).map_or(0, |bounds| bounds.best as usize));
        Ok(Advice { values, joint: Some(frame.joint), mixes: Vec::new(), ties })
    }

    fn score(&mut self, probe: &mut Probe<'_>) -> Result<f32, Halt> {
        let (first, second) = (probe.goal(Role::new(0))?, probe.goal(Role::new(1))?);
        if *self.sum.get_or_insert(first + second) == first + second {
            Ok(f32::from(first))
        } else {
            Err(Halt::SumVaries)
        }
    }

    fn known(&mut self, probe: &mut Probe<'_>) -> Result<Bounds, Halt> {
        if probe.machine.is_terminal() {
            return self.score(probe).map(Bounds::exact);
        }
        Ok(self.table.get(probe.machine.state()).copied().unwrap_or(Bounds::OPEN))
    }

    /// The value of the machine's state if it lies within the window, and otherwise a bound beyond it.
    fn value(&mut self, probe: &mut Probe<'_>, alpha: f32, beta: f32, depth: u32) -> Result<f32, Halt> {
        // The first role's 0 is the best that the second can do only if it gives that role the top score.
        let floor = if self.sum.is_none_or(|sum| sum >= Scores::MAX) { 0.0 } else { -1.0 };
        let (alpha, beta) = if self.constant_sum == ConstantSum::Unknown { (floor, TOP) } else { (alpha, beta) };
        let mut bounds = self.known(probe)?;
        if let Some(value) = bounds.settles(alpha, beta) {
            return Ok(value);
        }
        let Some(mut frame) = probe.open(depth, self.table.bytes())? else { return self.score(probe) };
        let value = if let Some(mover) = frame.mover() {
            let first = self.order.len();
            let outcome = self.best_move(probe, &mut frame, mover, [alpha, beta], depth);
            self.order.truncate(first);
            let (value, best) = outcome?;
            let was_cut_short = [value >= beta && value < TOP, value <= alpha && value > floor][mover.index()];
            self.has_presumed |= was_cut_short && self.constant_sum == ConstantSum::Presumed && frame.width() > 1;
            let (raises, lowers) = (value > alpha && value > bounds.low, value < beta && value < bounds.high);
            if [raises, lowers][mover.index()] {
                bounds.best = best;
            }
            bounds.low = if raises { value } else { bounds.low };
            bounds.high = if lowers { value } else { bounds.high };
            value
        } else {
            bounds = Bounds::exact(self.equilibrium(probe, &mut frame, depth)?.value.clamp(0.0, TOP));
            bounds.low
        };
        self.table.insert(&frame.state, bounds);
        probe.frames.close(frame);
        Ok(value)
    }

    fn best_move(
        &mut self,
        probe: &mut Probe<'_>,
        frame: &mut Frame,
        mover: Role,
        mut window: [f32; 2],
        depth: u32,
    ) -> Result<(f32, u32), Halt> {
        let side = mover.index();
        let beats = |one: f32, other: f32| if side == 0 { one > other } else { one < other };
        let mut best = ([-1.0, TOP + 1.0][side], 0);
        // Says whether the value is enough for a cutoff.
        let mut take = |value: f32, number: u32, window: &mut [f32; 2]| {
            if beats(value, best.0) {
                best = (value, number);
            }
            if beats(value, window[side]) {
                window[side] = value;
            }
            window[0] >= window[1]
        };

        // A look at every child first often finds a cutoff that needs no search.
        let first = self.order.len();
        for number in 0..frame.width() as u32 {
            probe.play(frame, number as usize)?;
            match self.known(probe)?.settles(window[0], window[1]) {
                Some(value) if take(value, number, &mut window) => return Ok(best),
                Some(_) => {}
                None => self.order.push(number),
            }
        }
        let moves = &frame.legal[side];
        self.order[first..].sort_by_key(|&number| Reverse(self.cutoffs.get(mover, moves[number as usize])));

        for index in first..self.order.len() {
            let (number, spent) = (self.order[index], probe.budget.spent());
            probe.play(frame, number as usize)?;
            if take(self.value(probe, window[0], window[1], depth + 1)?, number, &mut window) {
                let credit = self.cutoffs.get_mut(mover, frame.joint[side]);
                *credit = credit.saturating_add((probe.budget.spent() - spent).ilog2().pow(2));
                break;
            }
        }
        Ok(best)
    }

    fn equilibrium(
        &mut self,
        probe: &mut Probe<'_>,
        frame: &mut Frame,
        depth: u32,
    ) -> Result<matrix::Equilibrium, Halt> {
        if frame.width() > LARGEST_MATRIX {
            return Err(SolveError::TooWide.into());
        }
        let mut payoffs = Vec::with_capacity(frame.width());
        for number in 0..frame.width() {
            probe.play(frame, number)?;
            payoffs.push(self.value(probe, 0.0, TOP, depth + 1)?);
        }
        Ok(matrix::solve(&payoffs, frame.legal[1].len()))
    }
}
