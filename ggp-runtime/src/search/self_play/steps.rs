//! Plays from one choice to the next, and puts the roles that choose in one step in order.

use crate::{Game, Machine, Move, Role};

/// A set of roles is one word.
pub(super) const MOST_ROLES: usize = 64;
/// After so many steps without a choice a state counts as one all the same, since play may never end.
const MOST_FORCED_STEPS: usize = 256;
/// Where several roles choose at once, all their joint moves are judged without a pause.
const MOST_JOINT_MOVES: usize = 1024;

/// The roles that have a choice in a state. There is at least one.
#[derive(Clone, Copy)]
pub(super) struct Choosers {
    /// A bit for each.
    pub roles: u64,
    /// The outputs that judge the state: those of the role that chooses, or the last if several players do.
    pub turn: usize,
    /// Whether they have too many joint moves to search.
    pub is_too_wide: bool,
    /// Whether steps without a choice were played to reach the state.
    pub follows_forced_steps: bool,
}

pub(super) struct Stepper {
    pub machine: Box<dyn Machine>,
    /// After [`Stepper::settle`], a legal move for each role.
    pub joint: Vec<Move>,
    /// The bit of the role `random`, or 0.
    chance: u64,
    /// Of players that choose at once, this one is taken to choose first, and the others to answer it in turn.
    pub first: Role,
    /// Whether a state has been met that is too wide to search.
    pub has_met_a_wide_step: bool,
}

impl Stepper {
    pub fn new(game: &dyn Game, first: Role) -> Self {
        let (joint, chance) =
            (vec![Move::default(); game.roles().len()], game.chance().map_or(0, |it| 1 << it.index()));
        Self { machine: game.machine(), joint, chance, first, has_met_a_wide_step: false }
    }

    /// Plays on from the machine's state until someone has a choice. `None` if play ends first.
    #[inline(always)]
    pub fn settle(&mut self) -> Option<Choosers> {
        let mut forced_steps = 0;
        loop {
            let (mut roles, joint_moves) = self.look()?;
            roles |= u64::from(roles == 0 && forced_steps == MOST_FORCED_STEPS);
            if roles != 0 {
                let is_too_wide = joint_moves > MOST_JOINT_MOVES && !roles.is_power_of_two();
                self.has_met_a_wide_step |= is_too_wide;
                let deciders = if roles == self.chance { roles } else { roles & !self.chance };
                let turn =
                    if deciders.is_power_of_two() { deciders.trailing_zeros() as usize } else { self.joint.len() };
                return Some(Choosers { roles, turn, is_too_wide, follows_forced_steps: forced_steps > 0 });
            }
            self.machine.advance(&self.joint);
            forced_steps += 1;
        }
    }

    /// The roles that have a choice, and the number of joint moves. `None` if play has ended.
    #[inline(always)]
    fn look(&mut self) -> Option<(u64, usize)> {
        (!self.machine.is_terminal()).then_some(())?;
        let (mut roles, mut joint_moves) = (0, 1_usize);
        for (role, first) in self.joint.iter_mut().enumerate() {
            let legal = self.machine.legal(Role::new(role));
            *first = *legal.first()?;
            roles |= u64::from(legal.len() > 1) << role;
            joint_moves = joint_moves.saturating_mul(legal.len());
        }
        Some((roles, joint_moves))
    }

    /// The one of `roles` that chooses next. Chance is last, so that no player sees what it does.
    #[inline(always)]
    pub fn next_of(&self, roles: u64) -> Role {
        let players = roles & !self.chance;
        let from_first = players & u64::MAX << self.first.index();
        Role::new([from_first, players].into_iter().find(|&roles| roles != 0).unwrap_or(roles).trailing_zeros() as usize)
    }

    /// The place of `role` among the players, unless it is chance.
    #[inline(always)]
    pub fn player(&self, role: Role) -> Option<usize> {
        let bit = 1 << role.index();
        (bit != self.chance).then(|| role.index() - usize::from(self.chance & (bit - 1) != 0))
    }

    /// Writes each player's value in a state where play has ended.
    pub fn final_values(&mut self, values: &mut [f32]) {
        let players = Role::all(self.joint.len()).filter(|role| 1 << role.index() != self.chance);
        players.zip(values).for_each(|(role, value)| *value = f32::from(self.machine.goal(role)) / 50.0 - 1.0);
    }
}
