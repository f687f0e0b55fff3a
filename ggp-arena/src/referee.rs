//! The referee of one match.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;

use ggp_runtime::{Ending, Game, Limits, Move, PlayError, Position, Rng, Role, Start};

use crate::fixed_simd::FixedSimd;
use crate::protocol::{Reply, SendError};
use crate::remote::Remotes;
use crate::seat::{Answer, News, Seat};
use crate::{Lapse, MatchError, Play, Player, Record, Settings, SheetFault};

/// A match in progress, with its referee.
///
/// Local agents are asked one after the other, so each has the processor to itself, and never for a forced move.
/// Meanwhile remote players are all asked at once, for every move. Nobody sees another's choice before the joint move
/// is made. A late, illegal or missing move is replaced by a random legal one, and recorded as a [`Lapse`].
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
    seats: Vec<Option<Seat>>,
    remotes: Remotes,
    rng: Rng,
    steps: Vec<Vec<Play>>,
    late_starts: Vec<Role>,
    absentees: Vec<(Role, String)>,
    pub(crate) settings: Settings,
    /// Never the same twice, whatever the seed, or a player might take this match for one that was interrupted.
    pub(crate) id: String,
    /// When each state was reached.
    pub(crate) times: Vec<SystemTime>,
    /// The illegal moves that could be read, each with its step and role.
    pub(crate) refused: Vec<(usize, Role, String)>,
}

impl Match {
    /// Seats one player in each role but `random`, which the referee plays, and runs their start clocks.
    pub fn start(
        game: Arc<dyn Game>,
        mut players: Vec<Player>,
        settings: Settings,
        seed: u64,
    ) -> Result<Self, MatchError> {
        check_players(&*game, &players)?;
        if let Some(chance) = game.chance() {
            players.insert(chance.index(), Player::Chance);
        }
        let seat = |player: &Player| match player {
            Player::Agent(entrant) => Some(Seat::new(entrant, settings.patience)),
            _ => None,
        };
        let id = format!("ggp.{:016x}", RandomState::new().hash_one(SystemTime::now()));
        let mut this = Self {
            position: Position::new(game),
            seats: players.iter().map(seat).collect(),
            remotes: Remotes::default(),
            players,
            rng: Rng::new(seed),
            steps: Vec::new(),
            late_starts: Vec::new(),
            absentees: Vec::new(),
            settings,
            id,
            times: vec![SystemTime::now()],
            refused: Vec::new(),
        };
        this.check_engine()?;
        this.start_players(!seed)?;
        this.release_if_over();
        Ok(this)
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The players, by role.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The joint moves so far.
    pub fn steps(&self) -> &[Vec<Play>] {
        &self.steps
    }

    /// The roles whose players overran the start clock.
    pub fn late_starts(&self) -> &[Role] {
        &self.late_starts
    }

    /// The remote players that could not be reached at the start, or refused it, each with the reason.
    /// They are still asked for their moves.
    pub fn absentees(&self) -> &[(Role, String)] {
        &self.absentees
    }

    /// Why the match is over, or `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        if self.position.is_terminal() {
            Some(Ending::Terminal)
        } else if self.position.stuck_role().is_some() {
            Some(Ending::Stuck)
        } else {
            (self.steps.len() >= self.settings.max_length).then_some(Ending::TooLong)
        }
    }

    /// Plays one joint move. Roles in `given` make those moves, and their players choose the rest.
    ///
    /// After an error the position is as it was.
    pub fn step(&mut self, given: &[(Role, Move)]) -> Result<(), MatchError> {
        if self.ending().is_some() {
            return Err(PlayError::GameOver.into());
        }
        // Checked before anyone is asked, since a remote player cannot be asked again.
        let known: Vec<_> = self.position.roles().map(|role| self.known_move(role, given)).collect::<Result<_, _>>()?;
        let choices = self.ask(&known);
        let plays: Vec<_> = self.position.roles().zip(choices).map(|(role, choice)| self.rule(role, choice)).collect();
        let joint = joint(&plays);
        let played = self.remotes.observe(&self.position, &joint).and_then(|()| Ok(self.position.play(&joint)?));
        played.inspect_err(|_| self.remotes.abort())?;
        for (role, seat) in self.position.roles().zip(&mut self.seats) {
            seat.iter_mut().for_each(|seat| seat.observe(News::of(&self.position, role, &joint)));
        }
        self.steps.push(plays);
        self.times.push(SystemTime::now());
        self.release_if_over();
        Ok(())
    }

    /// Plays on to the end, with no moves from the caller.
    pub fn play_out(&mut self) -> Result<(), MatchError> {
        while self.ending().is_none() {
            self.step(&[])?;
        }
        Ok(())
    }

    /// Takes back all but the first `length` joint moves. Agents start afresh from there, with no start clock.
    pub fn rewind(&mut self, length: usize) -> Result<(), MatchError> {
        if self.players.iter().any(|player| player.address().is_some()) {
            return Err(MatchError::CannotRewind);
        }
        self.steps.truncate(length);
        self.times.truncate(self.steps.len() + 1);
        self.refused.retain(|&(step, ..)| step < length);
        self.position.restart();
        self.steps.iter().try_for_each(|plays| self.position.play(&joint(plays)))?;
        self.start_agents(&Limits::default())
    }

    /// The record of the match. One that is not over counts as cut off.
    pub fn record(&self) -> Result<Record, MatchError> {
        let crash = |role: Role| Some((role, self.seats[role.index()].as_ref()?.crash()?.to_owned()));
        let record = Record {
            steps: self.steps.clone(),
            ending: self.ending().unwrap_or(Ending::TooLong),
            goals: self.position.goals(),
            late_starts: self.late_starts.clone(),
            crashes: self.position.roles().filter_map(crash).collect(),
            faults: self.position.roles().filter_map(|role| self.fault(role)).collect(),
        };
        self.check_engine().map(|()| record)
    }

    fn start_players(&mut self, scrambling_seed: u64) -> Result<(), MatchError> {
        let (mut remotes, position, settings) =
            (Remotes::new(&self.id, &self.players), self.position.clone(), self.settings);
        let (replies, started) =
            remotes.start(&position, &settings, scrambling_seed, || self.start_agents(&settings.start_limits()))?;
        self.remotes = remotes;
        for (role, reply) in replies {
            match reply {
                Ok(refusal @ (Reply::Busy | Reply::Nil)) => self.absentees.push((role, format!("it said `{refusal}`"))),
                Err(error @ SendError::Connection(_)) => self.absentees.push((role, error.to_string())),
                Err(SendError::Timeout) => self.late_starts.push(role),
                // Other referees do not read this reply, so players are careless with it.
                _ => {}
            }
        }
        started
    }

    fn start_agents(&mut self, limits: &Limits) -> Result<(), MatchError> {
        let mut game = Arc::clone(self.position.game());
        if let Some(simd) = self.settings.simd {
            game = Arc::new(FixedSimd { game, simd });
        }
        for ((role, player), seat) in self.position.roles().zip(&self.players).zip(&mut self.seats) {
            let Some(seat) = seat else { continue };
            let start = Start::new(Arc::clone(&game), role)
                .with_state(self.position.state())
                .with_seed(self.rng.next_u64())
                .with_limits(limits.clone());
            if let Some(Answer { value, late }) = seat.start(start) {
                value.map_err(|reason| MatchError::Declined { agent: player.to_string(), reason })?;
                self.late_starts.extend(late.then_some(role));
            }
        }
        Ok(())
    }

    /// The move of `role`, if its player has no say in it.
    fn known_move(&self, role: Role, given: &[(Role, Move)]) -> Result<Option<Move>, MatchError> {
        let (position, legal) = (&self.position, self.position.legal(role));
        match (given.iter().find(|(giver, _)| *giver == role), &self.players[role.index()], legal) {
            (Some(&(_, action)), ..) => Ok(Some(position.parse_move(role, &position.move_name(role, action))?)),
            (None, Player::Agent(_) | Player::Human, &[only]) => Ok(Some(only)),
            (None, Player::Human, _) => Err(MatchError::NoMoveGiven { role: position.role_name(role) }),
            _ => Ok(None),
        }
    }

    /// Each role's legal move, or why there is none.
    fn ask(&mut self, known: &[Option<Move>]) -> Vec<Result<Move, Lapse>> {
        let Self { position, seats, remotes, settings, refused, steps, rng, .. } = self;
        let mut refuse = |role, text| {
            refused.push((steps.len(), role, text));
            Lapse::Illegal
        };
        let choose = |(role, seat): (Role, &mut Option<Seat>)| match known[role.index()] {
            Some(action) => Ok(action),
            None if position.game().chance() == Some(role) => {
                rng.choose(position.legal(role)).copied().ok_or(Lapse::Missing)
            }
            None => match seat.as_mut().and_then(|seat| seat.choose(settings.move_limits())) {
                Some(Answer { late: true, .. }) => Err(Lapse::Late),
                Some(Answer { value: Some(action), .. }) if position.legal(role).contains(&action) => Ok(action),
                Some(Answer { value: Some(action), .. }) => Err(refuse(role, position.move_name(role, action))),
                Some(Answer { value: None, .. }) | None => Err(Lapse::Missing),
            },
        };
        let (replies, mut choices) = remotes.choose(|| position.roles().zip(seats).map(choose).collect::<Vec<_>>());
        for (role, reply) in replies.into_iter().filter(|(role, _)| known[role.index()].is_none()) {
            choices[role.index()] = match reply {
                Ok(text) => position.parse_move(role, &text).map_err(|_| refuse(role, format!("{text:.200}"))),
                Err(SendError::Timeout) => Err(Lapse::Late),
                Err(SendError::Connection(_)) => Err(Lapse::Missing),
                Err(SendError::Malformed(_)) => Err(Lapse::Illegal),
            };
        }
        choices
    }

    fn rule(&mut self, role: Role, choice: Result<Move, Lapse>) -> Play {
        let legal = self.position.legal(role);
        let action = choice.unwrap_or_else(|_| legal[self.rng.below(legal.len())]);
        Play { action, forced: legal.len() == 1, lapse: choice.err() }
    }

    fn release_if_over(&mut self) {
        match self.ending() {
            None => {}
            Some(Ending::Terminal) => self.remotes.stop(),
            Some(_) => self.remotes.abort(),
        }
    }

    fn fault(&self, role: Role) -> Option<SheetFault> {
        let name = self.position.role_name(role);
        if !self.position.is_terminal() {
            return self.position.legal(role).is_empty().then_some(SheetFault::NoMove(name));
        }
        match self.position.scores(role).len() {
            _ if self.position.game().chance() == Some(role) => None,
            0 => Some(SheetFault::NoGoal(name)),
            1 => None,
            _ => Some(SheetFault::SeveralGoals(name)),
        }
    }

    fn check_engine(&self) -> Result<(), MatchError> {
        self.position.failure().map_or(Ok(()), |reason| Err(PlayError::Failed { reason }.into()))
    }
}

pub(crate) fn check_players(game: &dyn Game, players: &[Player]) -> Result<(), MatchError> {
    let roles = game.player_roles();
    if players.len() != roles.len() {
        let roles = roles.iter().map(|role| game.roles()[role.index()].clone()).collect();
        return Err(MatchError::WrongCount { roles, players: players.len() });
    }
    let addresses: Vec<_> = players.iter().filter_map(Player::address).collect();
    let repeated = addresses.iter().enumerate().find(|(index, address)| addresses[..*index].contains(address));
    repeated.map_or(Ok(()), |(_, &address)| Err(MatchError::TwoSeats(address.clone())))
}

pub(crate) fn joint(plays: &[Play]) -> Vec<Move> {
    plays.iter().map(|play| play.action).collect()
}
