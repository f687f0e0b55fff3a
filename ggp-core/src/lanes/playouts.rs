//! Uniformly random playouts in lanes, which are refilled as they finish.
//!
//! Every playout that starts is played to its end: dropping the stragglers would favour short games.

use std::ops::AddAssign;

use super::Lanes;
use crate::program::{LanePhase, LaneProgram};
use crate::{Mask, Rng};

/// The sum of many playouts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many were played.
    pub playouts: u64,
    /// Their joint moves.
    pub steps: u64,
    /// The sum of each role's goals.
    pub goals: Vec<u64>,
    /// How many ended because a role had no legal move.
    pub stuck: u64,
    /// How many were cut off at [`MAX_PLAYOUT_LENGTH`](crate::MAX_PLAYOUT_LENGTH).
    pub too_long: u64,
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        self.playouts += other.playouts;
        self.steps += other.steps;
        self.stuck += other.stuck;
        self.too_long += other.too_long;
        self.goals.resize(self.goals.len().max(other.goals.len()), 0);
        self.goals.iter_mut().zip(&other.goals).for_each(|(sum, goal)| *sum += goal);
    }
}

/// Refilling is put off until the lanes that wait for it have idled for as long as it takes.
pub(super) fn refill_cost(program: &LaneProgram) -> usize {
    const OPERATIONS_A_GOAL: usize = 12;
    let steps = program.phases.iter().map(LanePhase::work);
    let refill = 2 * program.fact_bits.len() + program.score.work() + OPERATIONS_A_GOAL * program.goals.len();
    Mask::LANES * refill / (1 + steps.sum::<usize>() / program.phases.len())
}

impl Lanes {
    /// Plays `count` uniformly random playouts from `state`.
    ///
    /// The last ones leave lanes idle, so full speed takes a count of ten thousand or so.
    pub fn playouts(&mut self, state: &[u64], count: u64, rng: &mut Rng) -> Tally {
        self.reset(rng);
        let mut tally = Tally { playouts: count, goals: vec![0; self.role_count()], ..Tally::default() };
        self.simd.run(
            #[inline(always)]
            || self.play_many(state, count, &mut tally),
        );
        tally
    }

    #[inline(always)]
    fn play_many(&mut self, state: &[u64], mut unstarted: u64, tally: &mut Tally) {
        let (mut unscored, mut idled) = (Mask::NONE, 0);
        loop {
            let running = self.running();
            if running.is_empty() || (unstarted > 0 && idled >= self.refill_cost && self.accepts(state)) {
                let finished = unscored & !running;
                self.goals(
                    #[inline(always)]
                    |role, value, lanes| {
                        if value > 0 {
                            tally.goals[role.index()] += u64::from(value) * (lanes & finished).count() as u64;
                        }
                    },
                );
                if unstarted == 0 {
                    return;
                }
                let fresh = at_most(!running, unstarted);
                unstarted -= self.start(&[(fresh, state)]).count() as u64;
                (unscored, idled) = (running | fresh, 0);
            }
            let stepped = self.step(tally);
            idled += Mask::LANES - stepped;
        }
    }

    /// Returns how many lanes made a move.
    #[inline(always)]
    fn step(&mut self, tally: &mut Tally) -> usize {
        let too_long = self.look();
        if self.running().is_empty() && too_long.is_empty() {
            return 0;
        }
        let stuck = self.sample();
        if !(too_long | stuck).is_empty() {
            tally.too_long += too_long.count() as u64;
            tally.stuck += stuck.count() as u64;
        }
        self.advance();
        let stepped = self.running().count();
        tally.steps += stepped as u64;
        stepped
    }

    /// Plays `each` uniformly random playouts from every leaf, which is how a search uses lanes.
    ///
    /// Returns the sum of each role's goals for the first leaf, then for the second, and so on.
    /// `each` is kept between 1 and [`Mask::LANES`]; a power of two leaves no lane idle.
    pub fn evaluate(&mut self, leaves: &[&[u64]], each: usize, rng: &mut Rng) -> Vec<u32> {
        self.evaluate_while(leaves, each, rng, || true).unwrap_or_default()
    }

    /// The same, but `None` once `may_go_on` says no. It is asked at every step.
    pub fn evaluate_while(
        &mut self,
        leaves: &[&[u64]],
        each: usize,
        rng: &mut Rng,
        mut may_go_on: impl FnMut() -> bool,
    ) -> Option<Vec<u32>> {
        self.reset(rng);
        let mut sums = vec![0; leaves.len() * self.role_count()];
        let is_complete = self.simd.run(
            #[inline(always)]
            || self.play_leaves(leaves, each.clamp(1, Mask::LANES), &mut sums, &mut may_go_on),
        );
        is_complete.then_some(sums)
    }

    #[inline(always)]
    fn play_leaves(
        &mut self,
        leaves: &[&[u64]],
        each: usize,
        sums: &mut [u32],
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> bool {
        let (roles, program) = (self.role_count(), &self.code.program);
        let mut waiting = vec![Vec::new(); program.period()];
        (0..leaves.len()).rev().for_each(|leaf| waiting[program.phase_of(leaves[leaf])].push(leaf));
        let mut blocks: Vec<(Mask, Option<usize>)> =
            (0..Mask::LANES / each).map(|block| (Mask::range(block * each..(block + 1) * each), None)).collect();
        let (mut finished, mut starts, mut tally, mut idled) = (Vec::new(), Vec::new(), Tally::default(), 0);
        while may_go_on() {
            let running = self.running();
            let phase = if running.is_empty() {
                waiting.iter().position(|leaves| !leaves.is_empty())
            } else {
                Some(self.phase)
            };
            if running.is_empty() || (idled >= self.refill_cost && !waiting[self.phase].is_empty()) {
                for (lanes, leaf) in &mut blocks {
                    if (*lanes & running).is_empty() {
                        finished.extend(leaf.map(|leaf| (*lanes, leaf)));
                        *leaf = phase.and_then(|phase| waiting[phase].pop());
                        starts.extend(leaf.map(|leaf| (*lanes, leaves[leaf])));
                    }
                }
                if !finished.is_empty() {
                    self.goals(
                        #[inline(always)]
                        |role, value, lanes| {
                            for &(block, leaf) in finished.iter().filter(|_| value > 0) {
                                sums[leaf * roles + role.index()] += u32::from(value) * (lanes & block).count() as u32;
                            }
                        },
                    );
                }
                if !starts.is_empty() {
                    self.start(&starts);
                } else if running.is_empty() {
                    return true;
                }
                finished.clear();
                starts.clear();
                idled = 0;
            }
            idled += Mask::LANES - self.step(&mut tally);
        }
        false
    }
}

/// The first `count` of `lanes`.
#[inline(always)]
fn at_most(lanes: Mask, count: u64) -> Mask {
    let first_beyond = if count < Mask::LANES as u64 { lanes.iter().nth(count as usize) } else { None };
    first_beyond.map_or(lanes, |end| lanes & Mask::range(0..end))
}
