//! What a match came to, and whether it may be scored.

use ggp_runtime::{Ending, PlayError, Role};

use super::{Match, joint};
use crate::players::Review;
use crate::series::repeats::Chance;
use crate::{MatchError, Player, Record, SheetFault};

impl Match {
    /// The record of the match. One that is not over counts as cut off.
    pub fn record(&self) -> Result<Record, MatchError> {
        self.check_engine()?;
        self.check_attendance()?;
        let crash = |role: Role| Some((role, self.seats[role.index()].as_ref()?.crash()?.to_owned()));
        let shortfall = |role: Role| Some((role, self.review(role)?.shortfall.clone()?));
        Ok(Record {
            steps: self.steps.clone(),
            opening_length: self.opening.len(),
            ending: self.ending().unwrap_or(Ending::TooLong),
            goals: self.position.goals(),
            late_starts: self.late_starts.clone(),
            crashes: self.position.roles().filter_map(crash).collect(),
            shortfalls: self.position.roles().filter_map(shortfall).collect(),
            faults: SheetFault::all(&self.position),
        })
    }

    /// What part chance had in the match, once that is over. The first `given` joint moves were no luck.
    pub(crate) fn chance(&self, given: usize) -> Chance {
        let (game, played) = (self.position.game(), self.steps.get(given..).unwrap_or_default());
        let is_deterministic = |role| self.review(role).is_some_and(|review| review.is_deterministic);
        if self.steps.iter().flatten().any(|play| play.lapse.is_some()) {
            Chance::Lapse
        } else if game.chance().is_some_and(|role| played.iter().any(|plays| !plays[role.index()].forced)) {
            Chance::Dice
        } else if game.player_roles().into_iter().all(is_deterministic) {
            Chance::None
        } else {
            Chance::Unknown
        }
    }

    /// What the local agent of `role` has used.
    #[cfg(feature = "tournament")]
    pub(crate) fn effort(&self, role: Role) -> Option<crate::players::Effort> {
        self.seats[role.index()].as_ref().map(|seat| seat.effort)
    }

    /// Fails if a remote player took no part. Random moves in its name would say nothing about it.
    pub(super) fn check_attendance(&self) -> Result<(), MatchError> {
        self.absentees.first().map_or(Ok(()), |(role, reason)| {
            let player = self.players[role.index()].to_string();
            Err(MatchError::Absent { role: *role, player, reason: reason.clone() })
        })
    }

    /// Notes the remote players that have answered no PLAY, as the match is about to end.
    pub(super) fn note_silent_players(&mut self) {
        let is_remote = |role: &Role| matches!(self.players[role.index()], Player::Remote(_));
        let silent = self.position.roles().filter(is_remote).filter(|role| !self.has_answered[role.index()]);
        self.absentees.extend(silent.map(|role| (role, "it answered no PLAY with a move in time".to_owned())));
    }

    pub(super) fn check_engine(&self) -> Result<(), MatchError> {
        self.position.failure().map_or(Ok(()), |reason| Err(PlayError::Failed { reason }.into()))
    }

    /// Puts the position back to where the recorded steps lead.
    pub(super) fn restore_position(&mut self) -> Result<(), PlayError> {
        self.position.restart();
        self.steps.iter().try_for_each(|plays| self.position.play(&joint(plays)))
    }

    fn review(&self, role: Role) -> Option<&Review> {
        self.seats[role.index()].as_ref().map(|seat| &seat.review)
    }
}
