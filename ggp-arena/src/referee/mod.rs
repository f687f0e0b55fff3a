//! The referee of one match.

pub(crate) mod base_record;
pub(crate) mod error;
mod opening;
mod outcome;
pub(crate) mod record;
mod ruling;
pub(crate) mod settings;
mod turn;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;

use ggp_runtime::{Ending, Game, Limits, Move, PlayError, Position, Rng, Role};

pub use self::ruling::{Mover, random_move};
use crate::players::{AgentThread, Answer, Remotes, check_players};
use crate::protocol::{Reply, SendError};
use crate::{MatchError, Play, Player, Settings};

/// Sets the referee's dice apart from the agents' seeds and from the scrambling.
const DICE_SALT: u64 = u64::from_be_bytes(*b"the dice");
/// The same for the opening.
const OPENING_SALT: u64 = u64::from_be_bytes(*b"openings");

/// A match in progress, with its referee.
///
/// Local agents are asked one after the other, so each has the processor to itself, and never for a forced move.
/// Meanwhile remote players are all asked at once, for every move. Nobody sees another's choice before the joint move
/// is made. A late, illegal or missing move is replaced by a random legal one, and recorded as a [`Lapse`](crate::Lapse).
///
/// In a game with percepts, all that a player gets depends only on its role's own moves and percepts. So local agents
/// are then asked for forced moves too. The methods of a match are the referee's view, and hide nothing.
///
/// During a random [opening](Settings::opening), players are only shown what happens. The protocol has no message for
/// that alone, so remote players are asked for those moves too, and their answers are set aside.
///
/// A match has no result if a remote player is unreachable at START, is busy, or answers no PLAY. It then stops short
/// of its end with [`MatchError::Absent`].
///
/// Remote players get STOP when the game is over, and ABORT if the match is cut off or dropped before that.
///
/// ```
/// use ggp_arena::{Match, Pace, Player, Settings};
/// use ggp_runtime::Role;
///
/// let rules = ggp_games::find("tictactoe").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("tictactoe.kif", rules)?.load(None)?;
/// let players = vec![Player::Human, "uct".parse()?];
/// let mut contest = Match::start(game, players, Settings::new(Pace::Playouts(100)), 1)?;
/// let centre = contest.position().parse_move(Role::new(0), "(mark 2 2)")?;
/// contest.step(&[(Role::new(0), centre)])?;
/// contest.step(&[])?;
/// assert_eq!(contest.position().legal(Role::new(0)).len(), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Match {
    position: Position,
    /// By role.
    players: Vec<Player>,
    /// By role, for the local agents.
    seats: Vec<Option<AgentThread>>,
    remotes: Remotes,
    /// Gives the agents their seeds.
    seeds: Rng,
    /// By role: the source of the moves that the referee makes for it.
    dice: Vec<Rng>,
    /// The joint moves with which the match begins.
    opening: Vec<Vec<Move>>,
    steps: Vec<Vec<Play>>,
    late_starts: Vec<Role>,
    /// The remote players that were unreachable or busy, or answered no PLAY, each with the reason.
    absentees: Vec<(Role, String)>,
    /// By role: whether a remote player has answered PLAY with a move, legal or not.
    has_answered: Vec<bool>,
    settings: Settings,
    /// Never the same twice, whatever the seed, or a player might take this match for one that was interrupted.
    id: String,
    /// When each state was reached.
    times: Vec<SystemTime>,
    /// The illegal moves that could be read, each with its step and role.
    refused: Vec<(usize, Role, String)>,
}

impl Match {
    /// Seats one player in each role but `random`, which the referee plays, and runs their start clocks.
    pub fn start(game: Arc<dyn Game>, players: Vec<Player>, settings: Settings, seed: u64) -> Result<Self, MatchError> {
        Self::start_at(&Position::new(game), players, settings, seed)
    }

    /// The same for a match that begins in the state of `start`, which every player is told.
    ///
    /// Remote players are sent the rules with those facts as their `init`.
    pub fn start_at(start: &Position, players: Vec<Player>, settings: Settings, seed: u64) -> Result<Self, MatchError> {
        Self::start_with(
            start.clone(),
            players.into_iter().map(|player| (player, None)).collect(),
            settings,
            seed,
            seed,
        )
    }

    /// The same, with the agents that some players have kept from an earlier match, and the seed of the opening,
    /// which other matches may share.
    pub(crate) fn start_with(
        start: impl Into<Position>,
        entries: Vec<(Player, Option<AgentThread>)>,
        settings: Settings,
        seed: u64,
        opening_seed: u64,
    ) -> Result<Self, MatchError> {
        let start: Position = start.into();
        let game = Arc::clone(start.game());
        let (mut players, mut seats): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        check_players(&*game, &players)?;
        if settings.opening >= settings.max_steps.max(1) {
            return Err(MatchError::OpeningTooLong(settings.max_steps));
        }
        for (player, seat) in players.iter().zip(&mut seats) {
            if let Player::Agent(entrant) = player {
                seat.get_or_insert_with(|| AgentThread::new(entrant, &game, &settings));
            }
        }
        if let Some(chance) = game.chance() {
            players.insert(chance.index(), Player::Chance);
            seats.insert(chance.index(), None);
        }
        let mut dice = Rng::new(seed ^ DICE_SALT);
        let id = format!("ggp.{:016x}", RandomState::new().hash_one(SystemTime::now()));
        let mut this = Self {
            position: Position::starting_at(game, start.state()),
            seats,
            remotes: Remotes::default(),
            seeds: Rng::new(seed),
            dice: players.iter().map(|_| dice.fork()).collect(),
            has_answered: vec![false; players.len()],
            players,
            opening: Vec::new(),
            steps: Vec::new(),
            late_starts: Vec::new(),
            absentees: Vec::new(),
            settings,
            id,
            times: vec![SystemTime::now()],
            refused: Vec::new(),
        };
        this.check_engine()?;
        this.opening = opening::draw(&this.position, settings.opening, opening_seed ^ OPENING_SALT)?;
        this.start_players(!seed)?;
        this.release_if_over();
        Ok(this)
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The players, by role, with [`Player::Chance`] for `random`.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The joint moves so far.
    pub fn steps(&self) -> &[Vec<Play>] {
        &self.steps
    }

    /// How many joint moves the random opening has. Until they are played, [`Match::step`] takes no moves.
    pub fn opening_length(&self) -> usize {
        self.opening.len()
    }

    /// The roles whose players overran the start clock.
    pub fn late_starts(&self) -> &[Role] {
        &self.late_starts
    }

    /// Why the match is over, or `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.ending_after(self.steps.len())
    }

    fn ending_after(&self, steps: usize) -> Option<Ending> {
        if self.position.is_terminal() {
            Some(Ending::Terminal)
        } else if self.position.stuck_role().is_some() {
            Some(Ending::Stuck)
        } else {
            (steps >= self.settings.max_steps).then_some(Ending::TooLong)
        }
    }

    /// Plays one joint move. Roles in `given` make those moves, and their players choose the rest.
    /// Chance may be given a move too.
    ///
    /// After an error the position is as it was.
    pub fn step(&mut self, given: &[(Role, Move)]) -> Result<(), MatchError> {
        if self.ending().is_some() {
            return Err(PlayError::GameOver.into());
        }
        self.check_attendance().inspect_err(|_| self.remotes.abort())?;
        // Checked before anyone is asked, since a remote player cannot be asked again.
        let known: Vec<_> = self.position.roles().map(|role| self.known_move(role, given)).collect::<Result<_, _>>()?;
        let choices = self.ask(&known);
        let plays: Vec<_> = self.position.roles().zip(choices).map(|(role, choice)| self.rule(role, choice)).collect();
        let joint = joint(&plays);
        self.position.play(&joint).inspect_err(|_| self.remotes.abort())?;
        let turn = self.steps.len() + 1;
        if self.ending_after(turn).is_some() {
            self.note_silent_players();
        }
        if let Err(error) = self.check_attendance().and_then(|()| self.remotes.observe(&self.position, &joint, turn)) {
            self.remotes.abort();
            self.restore_position()?;
            return Err(error);
        }
        self.show(&joint);
        self.steps.push(plays);
        self.times.push(SystemTime::now());
        self.release_if_over();
        Ok(())
    }

    /// How the agent of `role` last chose a move and why, if it [reports that](ggp_runtime::Report::method).
    pub fn method(&mut self, role: Role) -> Option<String> {
        self.seats.get_mut(role.index())?.as_mut()?.method(self.settings.move_limits())
    }

    /// Plays on to the end, with no moves from the caller.
    pub fn play_out(&mut self) -> Result<(), MatchError> {
        while self.ending().is_none() {
            self.step(&[])?;
        }
        Ok(())
    }

    /// Takes back all but the first `length` joint moves. Agents start afresh, with no start clock, and are shown
    /// what their roles saw of those.
    pub fn rewind(&mut self, length: usize) -> Result<(), MatchError> {
        if self.players.iter().any(|player| player.address().is_some()) {
            return Err(MatchError::CannotRewind);
        }
        self.steps.truncate(length);
        self.times.truncate(self.steps.len() + 1);
        self.refused.retain(|&(step, ..)| step < length);
        self.position.restart();
        let started = self.start_agents(&Limits::default());
        for joint in self.steps.iter().map(|plays| joint(plays)).collect::<Vec<_>>() {
            self.position.play(&joint)?;
            self.show(&joint);
        }
        started
    }

    /// The agents that remember, in the order in which the players were given.
    pub(crate) fn into_kept(mut self) -> Vec<Option<AgentThread>> {
        let keep = |role: Role| self.seats[role.index()].take()?.keep(self.settings.move_limits());
        self.position.game().player_roles().into_iter().map(keep).collect()
    }

    /// Tells each agent what its role saw of the joint move that was just played.
    fn show(&mut self, joint: &[Move]) {
        for (role, seat) in self.position.roles().zip(&mut self.seats) {
            seat.iter_mut().for_each(|seat| seat.observe(&self.position, role, joint));
        }
    }

    fn start_players(&mut self, scrambling_seed: u64) -> Result<(), MatchError> {
        let (mut remotes, position, settings) =
            (Remotes::new(&self.id, &self.players), self.position.clone(), self.settings);
        let (replies, started) =
            remotes.start(&position, &settings, scrambling_seed, || self.start_agents(&settings.start_limits()))?;
        self.remotes = remotes;
        for (role, reply) in replies {
            match reply {
                Ok(refusal @ (Reply::Busy | Reply::Nil)) => {
                    self.absentees.push((role, format!("it answered START with `{refusal}`")))
                }
                Err(error @ SendError::Connection(_)) => self.absentees.push((role, error.to_string())),
                Err(SendError::Timeout) => self.late_starts.push(role),
                // Other referees do not read this reply, so players are careless with it.
                _ => {}
            }
        }
        started
    }

    fn start_agents(&mut self, limits: &Limits) -> Result<(), MatchError> {
        for ((role, player), seat) in self.position.roles().zip(&self.players).zip(&mut self.seats) {
            let Some(seat) = seat else { continue };
            if let Some(Answer { value, late }) =
                seat.start(&self.position, role, self.seeds.next_u64(), limits.clone())
            {
                value.map_err(|reason| MatchError::Declined { agent: player.to_string(), reason })?;
                self.late_starts.extend(late.then_some(role));
            }
        }
        Ok(())
    }

    fn release_if_over(&mut self) {
        match self.ending() {
            None => return,
            Some(Ending::Terminal) => self.remotes.stop(),
            Some(_) => self.remotes.abort(),
        }
        self.seats.iter_mut().flatten().for_each(|seat| seat.conclude(self.settings.move_limits()));
    }
}

pub(crate) fn joint(plays: &[Play]) -> Vec<Move> {
    plays.iter().map(|play| play.action).collect()
}
