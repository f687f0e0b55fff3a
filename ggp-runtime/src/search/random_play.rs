//! Random matches, one step at a time. Whatever studies a game by sampling it walks with this.

use std::ops::DerefMut;

use crate::{Game, MAX_PLAYOUT_LENGTH, Machine, Move, Rng, Role};

/// A seeded walk through uniformly random matches, which starts a new one whenever one ends.
///
/// Look at the state through [`RandomPlay::machine`], then call [`RandomPlay::advance`], for as long as you like.
pub struct RandomPlay<M = Box<dyn Machine>> {
    machine: M,
    chance: Option<Role>,
    start: Vec<u64>,
    pub(super) rng: Rng,
    joint: Vec<Move>,
    depth: u32,
    habits: Habits,
}

/// What the matches of a [`RandomPlay`] have shown so far. One case proves a fault, but no number proves a habit.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Habits {
    /// How many matches have reached their end, or left a role without a move.
    pub matches: usize,
    /// The sum of the players' scores in the first of those.
    pub first_sum: Option<u32>,
    /// Whether a later match had another sum.
    pub sum_varies: bool,
    /// Whether several players have had a choice in one state.
    pub is_simultaneous: bool,
}

impl RandomPlay {
    /// A walk that stands at the initial state.
    pub fn new(game: &dyn Game, seed: u64) -> Self {
        Self::on(game.machine(), game, Rng::new(seed))
    }
}

impl<M: DerefMut<Target = dyn Machine>> RandomPlay<M> {
    /// A walk on a machine of `game` that is already at hand, from the state that it is in.
    pub(super) fn on(machine: M, game: &dyn Game, rng: Rng) -> Self {
        let (start, joint) = (machine.state().to_vec(), vec![Move::default(); machine.role_count()]);
        Self { machine, chance: game.chance(), start, rng, joint, depth: 0, habits: Habits::default() }
    }

    /// Starts this match and all later ones from `state`.
    #[must_use]
    pub fn starting_at(mut self, state: &[u64]) -> Self {
        self.start = state.to_vec();
        self.restart();
        self
    }

    /// The current state.
    pub fn state(&self) -> &[u64] {
        self.machine.state()
    }

    /// A machine at the current state, for questions. Leave it there.
    pub fn machine(&mut self) -> &mut dyn Machine {
        &mut *self.machine
    }

    /// The number of joint moves played in this match.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// What the steps and the matches so far have shown.
    pub fn habits(&self) -> Habits {
        self.habits
    }

    /// Whether the game has ended here, or a role has no move.
    pub fn is_over(&mut self) -> bool {
        self.machine.is_terminal() || Role::all(self.joint.len()).any(|role| self.machine.legal(role).is_empty())
    }

    /// Plays a random joint move and returns it. If the match is over or endless, it starts the next instead.
    pub fn advance(&mut self) -> Option<&[Move]> {
        self.advance_by(|_, legal, rng| legal[rng.below(legal.len())])
    }

    /// The same, but `pick` draws each role's move from its legal ones, of which there is at least one.
    pub fn advance_by(&mut self, pick: impl FnMut(Role, &[Move], &mut Rng) -> Move) -> Option<&[Move]> {
        if self.depth < MAX_PLAYOUT_LENGTH {
            if self.choose(pick).is_some() {
                self.machine.advance(&self.joint);
                self.depth += 1;
                return Some(&self.joint);
            }
            self.note_end();
        }
        self.restart();
        None
    }

    fn choose(&mut self, mut pick: impl FnMut(Role, &[Move], &mut Rng) -> Move) -> Option<()> {
        (!self.machine.is_terminal()).then_some(())?;
        let mut choosers = 0;
        for (role, chosen) in Role::all(self.joint.len()).zip(&mut self.joint) {
            let legal = Some(self.machine.legal(role)).filter(|legal| !legal.is_empty())?;
            choosers += usize::from(legal.len() > 1 && Some(role) != self.chance);
            *chosen = pick(role, legal, &mut self.rng);
        }
        self.habits.is_simultaneous |= choosers > 1;
        Some(())
    }

    fn note_end(&mut self) {
        let players = Role::all(self.joint.len()).filter(|&role| Some(role) != self.chance);
        let sum = players.map(|role| u32::from(self.machine.goal(role))).sum();
        // Where the engine gave up, play only seems to end.
        if self.machine.failure().is_none() {
            self.habits.matches += 1;
            self.habits.sum_varies |= *self.habits.first_sum.get_or_insert(sum) != sum;
        }
    }

    fn restart(&mut self) {
        self.machine.load(&self.start);
        self.depth = 0;
    }
}
