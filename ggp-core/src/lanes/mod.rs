//! Hundreds of playouts at once, one for each bit of a vector.

mod adders;
mod ages;
mod arithmetic;
mod choices;
mod mask;
mod noise;
mod pinned;
mod playouts;
mod sampler;
mod simd;
mod single;
mod sliced;
mod vector;

use std::sync::Arc;

use self::ages::Ages;
pub use self::choices::Choices;
pub use self::mask::Mask;
use self::noise::Noise;
pub use self::playouts::Tally;
use self::sampler::Sampler;
pub use self::simd::{Simd, UnknownSimd};
pub(crate) use self::vector::InstructionSet;
use crate::ground::Code;
use crate::native::ones;
use crate::program::{LaneChoice, LaneFrame, LaneProgram};
use crate::scores::ADJUSTED_GOAL;
use crate::{Rng, Role, Scores};

const LOOK: usize = 0;
const RECORD: usize = 1;
const ADVANCE: usize = 2;

/// [`Mask::LANES`] games in step with each other. Get one from [`Game::lanes`](crate::Game::lanes).
///
/// Each fact is a [`Mask`] of the lanes in which it holds, so one instruction works out a rule for
/// all of them. [`Lanes::playouts`] and [`Lanes::evaluate`] play uniformly at random. To play in
/// another way, [`start`](Lanes::start) some lanes and repeat these steps while any is
/// [`running`](Lanes::running), all inside [`Simd::run`]:
///
/// 1. [`look`](Lanes::look) stops the lanes whose game is over, and finds the legal moves.
/// 2. A policy may forbid some of a role's [`choices`](Lanes::choices).
/// 3. [`sample`](Lanes::sample) picks one of the remaining moves for each role, uniformly.
/// 4. [`advance`](Lanes::advance) plays them.
///
/// A lane that has stopped keeps its [`goals`](Lanes::goals) until it is started again, which can
/// be before any `look`. Its other bits mean nothing.
///
/// The compiler specialises the code for each phase of the turn cycle, and all running lanes are in
/// the same phase. So a state may have to wait a few steps before it can join them.
pub struct Lanes {
    code: Arc<Code>,
    simd: Simd,
    layout: LaneFrame,
    frame: Vec<Mask>,
    /// The slot for each bit of a state; 0 where there is no fact.
    slot_of_bit: Vec<u32>,
    phase: usize,
    scored: bool,
    sampler: Sampler,
    ages: Ages,
    /// What refilling costs, as a number of steps that one lane idles.
    refill_cost: usize,
}

impl Lanes {
    pub(crate) fn new(code: Arc<Code>, simd: Simd) -> Self {
        let (program, layout) = (&code.program, code.program.lane_frame());
        let mut slot_of_bit = vec![0; 64 * program.initial.len()];
        for (slot, &bit) in layout.facts().zip(&program.lanes.fact_bits) {
            slot_of_bit[bit as usize] = slot as u32;
        }
        Self {
            frame: vec![Mask::NONE; code.lane_tape(simd).slots()],
            refill_cost: playouts::refill_cost(&program.lanes),
            code,
            simd,
            layout,
            slot_of_bit,
            phase: 0,
            scored: false,
            sampler: Sampler::new(),
            ages: Ages::default(),
        }
    }

    /// The instructions that it runs on.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// Stops every lane, and seeds the random choices to come.
    pub fn reset(&mut self, rng: &mut Rng) {
        self.frame[LaneFrame::RUNNING] = Mask::NONE;
        self.sampler.noise = Noise::new(rng);
    }

    /// The lanes that are in play.
    #[inline(always)]
    pub fn running(&self) -> Mask {
        self.frame[LaneFrame::RUNNING]
    }

    /// Stops some lanes early. Their goals are those of the state at the last [`Lanes::look`].
    #[inline(always)]
    pub fn stop(&mut self, lanes: Mask) {
        self.frame[LaneFrame::RUNNING] &= !lanes;
    }

    /// Whether `state` can start now: it is in the phase of the running lanes, or there are none.
    #[inline(always)]
    pub fn accepts(&self, state: &[u64]) -> bool {
        self.code.program.phase_of(state) == self.phase || self.running().is_empty()
    }

    /// Starts each state in its lanes, which must not overlap another's. Returns the lanes that
    /// started, which are those of the states that it [`accepts`](Lanes::accepts).
    #[inline(always)]
    pub fn start(&mut self, starts: &[(Mask, &[u64])]) -> Mask {
        let (program, running) = (&self.code.program, self.running());
        if let Some((_, first)) = starts.first().filter(|_| running.is_empty()) {
            self.phase = program.phase_of(first);
        }
        let mut started = Mask::NONE;
        for &(lanes, state) in starts {
            if program.phase_of(state) == self.phase {
                started |= lanes;
            }
        }
        for fact in &mut self.frame[self.layout.facts()] {
            *fact &= !started;
        }
        for &(lanes, state) in starts {
            if program.phase_of(state) == self.phase {
                for (&word, slots) in state.iter().zip(self.slot_of_bit.chunks_exact(64)) {
                    // Bits that are no fact go to the running lanes, which these join anyway.
                    for bit in ones(word) {
                        self.frame[slots[bit] as usize] |= lanes;
                    }
                }
            }
        }
        self.frame[LaneFrame::RUNNING] = running | started;
        self.ages.start(started, running);
        started
    }

    /// Finds the legal moves. Stops the lanes whose state is terminal, and those that have made
    /// [`MAX_PLAYOUT_LENGTH`](crate::MAX_PLAYOUT_LENGTH) moves, and returns the latter.
    #[inline(always)]
    pub fn look(&mut self) -> Mask {
        let expired = self.ages.expired(self.running());
        self.run(LOOK);
        self.scored = false;
        self.stop(expired);
        expired
    }

    /// The moves of `role`, as of the last [`Lanes::look`].
    #[inline(always)]
    pub fn choices(&mut self, role: Role) -> Choices<'_> {
        Choices::new(self.code.program.lanes.phases[self.phase].choices.get(role.index()), &mut self.frame)
    }

    /// Each lane with probability one half.
    #[inline(always)]
    pub fn random(&mut self) -> Mask {
        self.sampler.noise.mask()
    }

    /// Chooses among each role's moves, uniformly to within one part in a thousand. Stops the lanes
    /// in which a role has none, and returns them.
    #[inline(always)]
    pub fn sample(&mut self) -> Mask {
        let (before, phase) = (self.running(), &self.code.program.lanes.phases[self.phase]);
        let (running, others) = self.frame.split_at_mut(LaneFrame::RUNNING + 1);
        for (first, places) in phase.choices.iter().filter_map(|choice| choice.sampled) {
            let slots = &mut others[first as usize - running.len()..][..LaneChoice::slots(places as usize)];
            self.sampler.choose(self.simd, places as usize, slots, &mut running[LaneFrame::RUNNING]);
        }
        before & !self.running()
    }

    /// Plays the chosen moves. It skips the facts that cannot affect play.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.run(ADVANCE);
        self.ages.tick();
        self.phase = if self.phase + 1 == self.code.program.period() { 0 } else { self.phase + 1 };
    }

    /// Plays the chosen moves and updates every fact, for the sake of [`Lanes::state`].
    pub fn advance_every_fact(&mut self) {
        self.run(RECORD);
        self.advance();
    }

    /// The state of a lane that has been running since its start, with [`Lanes::advance_every_fact`].
    pub fn state(&self, lane: usize) -> Vec<u64> {
        let program = &self.code.program;
        let mut state = vec![0; program.initial.len()];
        for (fact, &bit) in self.frame[self.layout.facts()].iter().zip(&program.lanes.fact_bits) {
            state[bit as usize / 64] |= u64::from(fact.contains(lane)) << (bit % 64);
        }
        state[program.initial.len() - 1] |= self.phase as u64;
        state
    }

    /// One bit of [`Lanes::state`] in every lane: where the fact holds to which
    /// [`Game::fact_bits`](crate::Game::fact_bits) gives this bit. Only the running lanes mean anything.
    #[inline(always)]
    pub fn fact(&self, bit: usize) -> Mask {
        self.slot_of_bit.get(bit).filter(|&&slot| slot != 0).map_or(Mask::NONE, |&slot| self.frame[slot as usize])
    }

    /// The place of the running lanes in the turn cycle. It alone decides the facts that have no bit.
    #[inline(always)]
    pub fn phase(&self) -> usize {
        self.phase
    }

    /// Calls `visit` with each role, each of its goal values, and the lanes in which that value
    /// counts, as of each lane's last [`Lanes::look`] while running. A lane in none scores 0.
    #[inline(always)]
    pub fn goals(&mut self, mut visit: impl FnMut(Role, u8, Mask)) {
        self.score();
        let (mut role_in_hand, mut unclaimed) = (None, Mask::NONE);
        for (&(role, value), &lanes) in self.code.program.lanes.goals.iter().zip(&self.frame[self.layout.goals()]).rev()
        {
            if value == ADJUSTED_GOAL {
                continue;
            }
            if role_in_hand.replace(role) != Some(role) {
                unclaimed = Mask::ALL;
            }
            visit(Role::new(role as usize), value, lanes & unclaimed);
            unclaimed &= !lanes;
        }
    }

    /// Every goal value that holds for `role` in one lane.
    pub fn scores(&mut self, lane: usize, role: Role) -> Scores {
        self.score();
        let goals = self.code.program.lanes.goals.iter().zip(&self.frame[self.layout.goals()]);
        let mut scores = Scores::default();
        for (&(_, value), _) in goals.filter(|(goal, lanes)| goal.0 as usize == role.index() && lanes.contains(lane)) {
            if value == ADJUSTED_GOAL { scores.mark_adjusted() } else { scores.insert(value) }
        }
        scores
    }

    fn role_count(&self) -> usize {
        self.code.program.roles.len()
    }

    #[inline(always)]
    fn score(&mut self) {
        if !std::mem::replace(&mut self.scored, true) && !self.code.program.lanes.score.0.is_empty() {
            self.run_kernel(0);
        }
    }

    #[inline(always)]
    fn run(&mut self, stage: usize) {
        self.run_kernel(1 + self.phase * LaneProgram::STAGES + stage);
    }

    #[inline(always)]
    fn run_kernel(&mut self, kernel: usize) {
        self.code.lane_tape(self.simd).run(kernel, &mut self.frame);
    }
}
