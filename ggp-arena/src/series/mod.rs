//! Many matches of one game between the same players.

pub(crate) mod repeats;
pub(crate) mod standing;
pub(crate) mod statistics;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use ggp_runtime::{Ending, Game, Position, Rng, Role};

use crate::players::{AgentThread, check_players};
use crate::referee::joint;
use crate::series::repeats::Trace;
use crate::{Match, MatchError, Player, Record, Settings, SheetFault, Standing};

/// Matches of one game, in which every player moves on one role from each match to the next.
///
/// A round has one match for each player, and its matches share their random [opening](Settings::opening).
///
/// An agent that [remembers](ggp_runtime::Agent::remembers) stays with its player, whatever the role. Any other is
/// made anew for each match.
pub struct Series {
    /// Where each match begins.
    start: Position,
    players: Vec<Player>,
    /// By player: the agent that it brings to the next match.
    kept: Vec<Option<AgentThread>>,
    settings: Settings,
    seed: u64,
    played: usize,
    standings: Vec<Standing>,
    notices: Vec<Notice>,
}

/// Something that whoever reads the results should know.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Notice {
    /// The rules are at fault.
    #[error(transparent)]
    Fault(SheetFault),
    /// A match reached this many joint moves, the most allowed.
    #[error("a match was cut off after {0} moves; the goals of its last state count")]
    CutOff(usize),
    /// An agent panicked or stopped answering.
    #[error("`{agent}` crashed, and random moves finished its match: {reason}")]
    #[non_exhaustive]
    Crash {
        /// The entrant's name.
        agent: String,
        /// What went wrong.
        reason: String,
    },
    /// An agent could not do what its name and options say.
    #[error("`{agent}` fell short: {reason}")]
    #[non_exhaustive]
    Shortfall {
        /// The entrant's name.
        agent: String,
        /// How, in its own words.
        reason: String,
    },
}

impl Notice {
    /// Whether the two are about the same thing, though their figures may differ.
    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shortfall { agent, .. }, Self::Shortfall { agent: other, .. }) => agent == other,
            (Self::Fault(SheetFault::InvalidScore(_)), Self::Fault(SheetFault::InvalidScore(_))) => true,
            _ => self == other,
        }
    }
}

impl Series {
    /// A series with one player for each role but `random`. In the first match they sit in the order given.
    pub fn new(
        game: Arc<dyn Game>,
        players: impl IntoIterator<Item = impl Into<Player>>,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, MatchError> {
        Self::starting_at(Position::new(game), players, settings, seed)
    }

    /// The same, with every match beginning in the state of `start`: see [`Match::start_at`].
    pub fn starting_at(
        start: Position,
        players: impl IntoIterator<Item = impl Into<Player>>,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, MatchError> {
        let players: Vec<_> = players.into_iter().map(Into::into).collect();
        check_players(&**start.game(), &players)?;
        let standings = vec![Standing { is_paired: settings.opening > 0, ..Standing::default() }; players.len()];
        let kept = players.iter().map(|_| None).collect();
        Ok(Self { start, players, kept, settings, seed, played: 0, standings, notices: Vec::new() })
    }

    /// Plays the next match. After an error nothing is counted, and the same match is next.
    pub fn play_match(&mut self) -> Result<Record, MatchError> {
        let mut contest = self.start_match()?;
        contest.play_out()?;
        self.finish_match(contest)
    }

    /// Starts the next match, for the caller to step through and then give to [`Series::finish_match`].
    pub fn start_match(&mut self) -> Result<Match, MatchError> {
        let order: Vec<_> = (0..self.players.len()).map(|seat| self.player_in(seat)).collect();
        let entries = order.into_iter().map(|index| (self.players[index].clone(), self.kept[index].take())).collect();
        // Mixed first, or the series of seed 2 would be that of seed 1 less its first match.
        let first_seed = Rng::new(self.seed).next_u64();
        let [seed, opening_seed] = [self.played, self.round()].map(|count| first_seed.wrapping_add(count as u64));
        Match::start_with(self.start.clone(), entries, self.settings, seed, opening_seed)
    }

    /// Counts the match that [`Series::start_match`] began, and moves the players on.
    pub fn finish_match(&mut self, contest: Match) -> Result<Record, MatchError> {
        let record = contest.record()?;
        let trace = self.trace(&contest);
        for (seat, role) in self.start.game().player_roles().into_iter().enumerate() {
            let player = self.player_in(seat);
            self.standings[player].count(&record, role);
            self.standings[player].traces.push(trace);
        }
        self.take_notice(&contest, &record);
        for (seat, kept) in contest.into_kept().into_iter().enumerate() {
            let player = self.player_in(seat);
            self.kept[player] = kept;
        }
        self.played += 1;
        Ok(record)
    }

    /// The results so far, in the order in which the players were given.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// What has gone wrong so far, oldest first, and each thing once.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    fn round(&self) -> usize {
        self.played / self.players.len().max(1)
    }

    fn trace(&self, contest: &Match) -> Trace {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let moves: Vec<_> = contest.steps().iter().map(|plays| joint(plays)).collect();
        let seating = self.played % self.players.len().max(1);
        Trace {
            round: self.round() as u32,
            setup: hasher.hash_one((seating, moves.get(..contest.opening_length()))),
            moves: hasher.hash_one(&moves),
            chance: contest.chance(0),
        }
    }

    /// Seats are numbered as the roles are, leaving out chance.
    fn player_in(&self, seat: usize) -> usize {
        let count = self.players.len();
        (seat + count - self.played % count) % count
    }

    fn take_notice(&mut self, contest: &Match, record: &Record) {
        let blame = |(role, reason): &(Role, String)| (contest.players()[role.index()].to_string(), reason.clone());
        let mut notices: Vec<_> = record.faults.iter().cloned().map(Notice::Fault).collect();
        notices.extend((record.ending == Ending::TooLong).then_some(Notice::CutOff(record.steps.len())));
        notices.extend(record.crashes.iter().map(blame).map(|(agent, reason)| Notice::Crash { agent, reason }));
        notices.extend(record.shortfalls.iter().map(blame).map(|(agent, reason)| Notice::Shortfall { agent, reason }));
        for notice in notices {
            if !self.notices.iter().any(|known| notice.repeats(known)) {
                self.notices.push(notice);
            }
        }
    }
}
