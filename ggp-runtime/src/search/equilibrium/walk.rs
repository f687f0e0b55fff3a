//! Builds the sequence form in one pass over the game's tree, which is itself never stored.

use std::time::Duration;

use super::form::Payoffs;
use super::ledger::Ledger;
use super::side::{Arrival, Side};
use super::{EquilibriumError, SequenceForm};
use crate::search::Budget;
use crate::{Game, MAX_PLAYOUT_LENGTH, Machine, Move, Observation, Role};

/// Two players and chance.
const MOST_ROLES: usize = 3;
/// After every so many states, the pace is held against the clock.
const PACE_INTERVAL: u64 = 1 << 12;

pub(super) struct Walk<'a> {
    game: &'a dyn Game,
    percepts_only: bool,
    refuses_invalid_scores: bool,
    form: SequenceForm,
    pub machine: Box<dyn Machine>,
    pub ledger: Ledger,
    pub budget: &'a mut Budget,
    /// The first `depth` are the path from the root. The rest are kept for their allocations.
    frames: Vec<Frame>,
    depth: usize,
}

/// A state whose joint moves are being tried.
#[derive(Default)]
struct Frame {
    state: Vec<u64>,
    /// By role, in ascending order.
    legal: [Vec<Move>; MOST_ROLES],
    /// The places in `legal` of the next joint move, if one is left.
    picks: Option<[usize; MOST_ROLES]>,
    /// The probability of chance's moves up to any one child.
    chance: f64,
    /// By side: its place and its sequence.
    stands: Vec<(u32, u32)>,
}

impl Frame {
    fn next_picks(&mut self) -> Option<[usize; MOST_ROLES]> {
        let picks = self.picks?;
        self.picks = (0..MOST_ROLES).rfind(|&role| picks[role] + 1 < self.legal[role].len()).map(|role| {
            let mut next = picks;
            next[role] += 1;
            next[role + 1..].fill(0);
            next
        });
        Some(picks)
    }
}

impl<'a> Walk<'a> {
    pub fn new(
        game: &'a dyn Game,
        percepts_only: bool,
        memory: usize,
        budget: &'a mut Budget,
    ) -> Result<Self, EquilibriumError> {
        let players = game.player_roles();
        if !(1..=2).contains(&players.len()) {
            return Err(EquilibriumError::Players(players.len()));
        }
        let form = SequenceForm {
            players,
            chance: game.chance(),
            sides: [Side::new(), Side::new()],
            scores: Payoffs::default(),
            chance_scores: Payoffs::default(),
            sum: None,
            states: 0,
            spare_memory: 0,
        };
        let (machine, ledger) = (game.machine(), Ledger { left: memory });
        Ok(Self {
            game,
            percepts_only,
            refuses_invalid_scores: true,
            form,
            machine,
            ledger,
            budget,
            frames: Vec::new(),
            depth: 0,
        })
    }

    /// Counts an invalid score as the nearest valid one, as a match does.
    pub fn for_play(self) -> Self {
        Self { refuses_invalid_scores: false, ..self }
    }

    pub fn run(mut self, root: &[u64]) -> Result<SequenceForm, EquilibriumError> {
        let least_states = self.least_states(root)?;
        let time = self.budget.time_left();
        let start = Arrival { sequence: 0, step: None };
        self.machine.load(root);
        self.visit([start; 2], 1.0)?;

        let (roles, mut percepts) = (self.machine.role_count(), [Vec::new(), Vec::new()]);
        while let Some(frame) = self.frames[..self.depth].last_mut() {
            let Some(picks) = frame.next_picks() else {
                self.depth -= 1;
                continue;
            };
            let joint: [Move; MOST_ROLES] =
                std::array::from_fn(|role| frame.legal[role].get(picks[role]).copied().unwrap_or_default());
            let (joint, mut arrivals) = (&joint[..roles], [start; 2]);
            self.machine.load(&frame.state);
            for (side, (&role, percepts)) in self.form.players.iter().zip(&mut percepts).enumerate() {
                let observation = if self.percepts_only {
                    self.ledger.replace(percepts, self.machine.percepts(role, joint))?;
                    Observation::Percepts(joint[role.index()], percepts)
                } else {
                    Observation::Joint(joint)
                };
                let (place, sequence) = frame.stands[side];
                arrivals[side] = Arrival {
                    sequence: self.form.sides[side].extended(sequence, place, picks[role.index()]),
                    step: Some((place, observation)),
                };
            }
            self.machine.advance(joint);
            let chance = frame.chance;
            self.visit(arrivals, chance)?;
            if self.form.states.is_multiple_of(PACE_INTERVAL) && self.is_too_slow(least_states, time) {
                return Err(EquilibriumError::OutOfBudget);
            }
        }
        self.form.scores.merge();
        Ok(SequenceForm { spare_memory: self.ledger.left, ..self.form })
    }

    /// Whether, at the pace so far, `states` take more than the `time` that there was.
    fn is_too_slow(&self, states: f64, time: Option<Duration>) -> bool {
        time.zip(self.budget.time_left()).is_some_and(|(time, left)| {
            time.saturating_sub(left).as_secs_f64() * states > time.as_secs_f64() * self.form.states as f64
        })
    }

    /// Records the machine's state: as a payoff if play ends there, and else as the next frame.
    fn visit(&mut self, arrivals: [Arrival; 2], chance: f64) -> Result<(), EquilibriumError> {
        self.spend()?;
        self.form.states += 1;
        if self.is_over() {
            let ([first, of_chance], at) = (self.goals()?, arrivals.map(|arrival| arrival.sequence));
            self.form.scores.add(at, first, chance, &mut self.ledger)?;
            return self.form.chance_scores.add(at, of_chance, chance, &mut self.ledger);
        }
        if self.depth >= MAX_PLAYOUT_LENGTH as usize {
            return Err(EquilibriumError::TooDeep);
        }
        if self.depth == self.frames.len() {
            self.ledger.push(&mut self.frames, Frame::default())?;
        }
        let frame = &mut self.frames[self.depth];
        self.depth += 1;
        self.ledger.replace(&mut frame.state, self.machine.state())?;
        for (role, legal) in Role::all(self.machine.role_count()).zip(&mut frame.legal) {
            self.ledger.replace(legal, self.machine.legal(role))?;
            legal.sort_unstable();
        }
        frame.picks = Some([0; MOST_ROLES]);
        frame.chance = chance / self.form.chance.map_or(1, |role| frame.legal[role.index()].len()) as f64;
        frame.stands.clear();
        for ((&role, side), arrival) in self.form.players.iter().zip(&mut self.form.sides).zip(arrivals) {
            let legal = &frame.legal[role.index()];
            let place = side.enter(arrival, legal, &mut self.ledger)?;
            if let Some(action) = difference(legal, side.legal(place)) {
                return Err(EquilibriumError::HiddenMoves {
                    role: self.game.roles()[role.index()].clone(),
                    action: self.game.move_name(role, action).unwrap_or_default(),
                    step: self.depth,
                });
            }
            self.ledger.push(&mut frame.stands, (place, arrival.sequence))?;
        }
        Ok(())
    }

    pub fn spend(&mut self) -> Result<(), EquilibriumError> {
        if !self.budget.has_more() {
            return Err(EquilibriumError::OutOfBudget);
        }
        self.budget.spend(1);
        Ok(())
    }

    /// Play also ends where a role has no move, as it does in a playout.
    pub fn is_over(&mut self) -> bool {
        let machine = &mut self.machine;
        machine.is_terminal() || Role::all(machine.role_count()).any(|role| machine.legal(role).is_empty())
    }

    /// The scores of the first player and of chance, in a state that ends play.
    pub fn goals(&mut self) -> Result<[u8; 2], EquilibriumError> {
        let (machine, form) = (&mut self.machine, &mut self.form);
        let mut is_adjusted = false;
        let mut goal = |role| {
            let scores = machine.scores(role);
            is_adjusted |= scores.is_adjusted();
            scores.goal()
        };
        let first = goal(form.players[0]);
        let sum = form.players.get(1).map(|&second| u16::from(first) + u16::from(goal(second)));
        let of_chance = form.chance.map_or(0, goal);
        if is_adjusted && self.refuses_invalid_scores {
            return Err(match self.game.invalid_scores(machine.state()).into_iter().next() {
                Some(score) => EquilibriumError::InvalidScore(Box::new(score)),
                None => EquilibriumError::Failure("the rules give a score that is not valid".to_owned()),
            });
        }
        if let Some(reason) = machine.failure() {
            return Err(EquilibriumError::Failure(reason.to_owned()));
        }
        match (std::mem::replace(&mut form.sum, sum), sum) {
            (Some(known), Some(sum)) if known != sum => Err(EquilibriumError::SumVaries { sums: [known, sum] }),
            _ => Ok([first, of_chance]),
        }
    }
}

/// A move that only one of two ascending lists has.
fn difference(one: &[Move], other: &[Move]) -> Option<Move> {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    one.get(shared).into_iter().chain(other.get(shared)).min().copied()
}
