//! A match in the JSON of GGP-Base.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::iter;
use std::time::{SystemTime, UNIX_EPOCH};

use ggp_runtime::{Move, PlayError, Position, Role, Term};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::referee::joint;
use crate::{Lapse, Match, MatchError, Play, Player};

/// Version 1 had no `gameMetaURL`. Version 3 is only for a match that begins in its first state, and not the initial one.
const VERSION: u32 = 3;
const FROM_THE_INITIAL_STATE: u32 = 2;

/// A match as GGP-Base records it. It reads and writes that JSON through `serde`.
///
/// It holds every state and every move, chance's too. Percepts follow from those, and are not kept.
///
/// ```
/// use ggp_arena::{BaseRecord, Match, Pace, Settings};
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// let players = vec!["random".parse()?, "random".parse()?];
/// let mut contest = Match::start(game.clone(), players, Settings::new(Pace::Playouts(1)), 1)?;
/// contest.step(&[])?;
/// let json = serde_json::to_string(&BaseRecord::of(&contest)?)?;
///
/// let mut position = ggp_runtime::Position::new(game);
/// serde_json::from_str::<BaseRecord>(&json)?.check(&mut position)?;
/// assert_eq!(position.facts(), contest.position().facts());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a match record")]
pub struct BaseRecord {
    /// Of the way in which ggp fills the record in. Other programs' records lack it, and they ignore it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ggp_record_version: Option<u32>,
    match_id: String,
    random_token: String,
    start_time: u64,
    #[serde(rename = "gameMetaURL", default, skip_serializing_if = "Option::is_none")]
    game_meta_url: Option<String>,
    start_clock: u64,
    play_clock: u64,
    #[serde(default = "no_preview")]
    preview_clock: i64,
    #[serde(default)]
    player_names_from_host: Vec<String>,
    #[serde(default)]
    is_player_human: Vec<bool>,
    #[serde(default)]
    scrambled: bool,
    is_completed: bool,
    #[serde(default)]
    is_aborted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_values: Option<Vec<u8>>,
    moves: Vec<Vec<String>>,
    /// One list for each state. The first is for START.
    #[serde(default)]
    errors: Vec<Vec<String>>,
    states: Vec<String>,
    state_times: Vec<u64>,
}

/// Where a record departs from the rules. Moves count from 1, and states from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// A later ggp wrote it, in this version of the format.
    #[error("it has version {0}, and this ggp knows only versions 1 to {VERSION}")]
    Version(u32),
    /// There is not one more state than there are joint moves.
    #[error("it has {0} joint moves, but {1} states")]
    Length(usize, usize),
    /// A joint move cannot be played.
    #[error("joint move {0}: {1}")]
    Move(usize, PlayError),
    /// A state is not the one that the rules give.
    #[error("state {0} {1}")]
    State(usize, String),
    /// It claims an end that the game has not reached.
    #[error("it is marked as completed, but the game is not over")]
    Unfinished,
    /// Its goal values are not those of the rules.
    #[error("its goal values are {0:?}, but the rules give {1:?}")]
    Goals(Vec<u8>, Vec<u8>),
}

impl BaseRecord {
    /// The record of a match, in the sheet's own names. One that has not reached the end of its game is aborted.
    pub fn of(contest: &Match) -> Result<Self, MatchError> {
        let joints: Vec<_> = contest.steps().iter().map(|plays| joint(plays)).collect();
        let state_times: Vec<_> = contest.times.iter().map(milliseconds).collect();
        let [start_clock, play_clock] = contest.settings.remote_clocks.map(|clock| clock.as_secs());
        Ok(Self {
            match_id: contest.id.clone(),
            start_time: state_times[0],
            start_clock,
            play_clock,
            player_names_from_host: contest.players().iter().map(Player::to_string).collect(),
            is_player_human: contest.players().iter().map(Player::is_human).collect(),
            scrambled: contest.settings.scramble,
            errors: errors(contest),
            state_times,
            ..Self::of_moves(contest.position().clone(), &joints, |_| None)?
        })
    }

    /// The record of joint moves that had no referee, and so no clocks. Every state has the present time.
    ///
    /// `agent` names the agent that played a role. The other roles were played by people, or by chance.
    pub fn of_moves<'a>(
        start: impl Into<Position>,
        joints: &[Vec<Move>],
        agent: impl Fn(Role) -> Option<&'a str>,
    ) -> Result<Self, PlayError> {
        let mut position: Position = start.into();
        position.restart();
        let (mut states, mut moves) = (vec![state_text(&position)], Vec::new());
        for joint in joints {
            position.play(joint)?;
            let names = position.roles().zip(joint).map(|(role, &action)| spaced(&position.move_name(role, action)));
            moves.push(names.collect());
            states.push(state_text(&position));
        }
        let player = |role| match agent(role) {
            _ if position.game().chance() == Some(role) => ("chance".to_owned(), false),
            Some(name) => (name.to_owned(), false),
            None => ("human".to_owned(), true),
        };
        let (player_names_from_host, is_player_human) = position.roles().map(player).unzip();
        let (now, is_completed) = (milliseconds(&SystemTime::now()), position.is_terminal());
        let random = || format!("{:016x}", RandomState::new().hash_one(now));
        Ok(Self {
            ggp_record_version: Some(if position.start() == position.game().initial() {
                FROM_THE_INITIAL_STATE
            } else {
                VERSION
            }),
            match_id: random(),
            random_token: random() + &random(),
            start_time: now,
            game_meta_url: Some(format!("urn:sha256:{:x}", Sha256::digest(position.game().rules()))),
            start_clock: 0,
            play_clock: 0,
            preview_clock: no_preview(),
            player_names_from_host,
            is_player_human,
            scrambled: false,
            is_completed,
            is_aborted: !is_completed,
            goal_values: is_completed.then(|| position.goals()),
            moves,
            errors: vec![vec![String::new(); position.roles().len()]; states.len()],
            state_times: vec![now; states.len()],
            states,
        })
    }

    /// The joint moves, as the record spells them.
    pub fn moves(&self) -> &[Vec<String>] {
        &self.moves
    }

    /// Plays the record on `position`'s game, and checks its moves, states and goals by the rules.
    pub fn check(&self, position: &mut Position) -> Result<(), RecordError> {
        if let Some(version) = self.ggp_record_version.filter(|version| !(1..=VERSION).contains(version)) {
            return Err(RecordError::Version(version));
        }
        if self.states.len() != self.moves.len() + 1 {
            return Err(RecordError::Length(self.moves.len(), self.states.len()));
        }
        let game = position.game().clone();
        let start = match self.ggp_record_version {
            Some(VERSION) => {
                // Without its brackets, a list that begins with a constant is not taken for one fact.
                let facts = self.states[0].trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
                let start = game.parse_state(facts.unwrap_or(&self.states[0]));
                start.map_err(|error| RecordError::State(0, format!("cannot be set up: {error}")))?
            }
            _ => game.initial().to_vec(),
        };
        *position = Position::starting_at(game, &start);
        for (number, state) in self.states.iter().enumerate() {
            if let Some(joint) = self.moves[..number].last() {
                position.play_text(joint).map_err(|error| RecordError::Move(number, error))?;
            }
            check_state(position, state).map_err(|difference| RecordError::State(number, difference))?;
        }
        match &self.goal_values {
            _ if self.is_completed && !position.is_terminal() => Err(RecordError::Unfinished),
            Some(goals) if *goals != position.goals() => Err(RecordError::Goals(goals.clone(), position.goals())),
            _ => Ok(()),
        }
    }
}

fn no_preview() -> i64 {
    -1
}

fn milliseconds(time: &SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// GGP-Base puts a space inside each bracket.
fn spaced(term: &str) -> String {
    term.replace('(', "( ").replace(')', " )")
}

fn state_text(position: &Position) -> String {
    format!("( {})", position.facts().iter().map(|fact| spaced(fact) + " ").collect::<String>())
}

fn errors(contest: &Match) -> Vec<Vec<String>> {
    let roles = contest.position().roles();
    let at_start = |role| match contest.absentees.iter().any(|&(absent, _)| absent == role) {
        true => "CE".to_owned(),
        false if contest.late_starts().contains(&role) => "TO".to_owned(),
        false => String::new(),
    };
    let in_play = |step: usize, role: Role, play: &Play| match play.lapse {
        None => String::new(),
        Some(Lapse::Late) => "TO".to_owned(),
        Some(Lapse::Missing) => "CE".to_owned(),
        Some(Lapse::Illegal) => {
            let refused = contest.refused.iter().find(|refused| (refused.0, refused.1) == (step, role));
            format!("IL {}", refused.map_or_else(|| "null".to_owned(), |(.., text)| spaced(text)))
        }
    };
    let in_step = |(step, plays): (usize, &Vec<Play>)| {
        roles.clone().zip(plays).map(|(role, play)| in_play(step, role, play)).collect()
    };
    iter::once(roles.clone().map(at_start).collect()).chain(contest.steps().iter().enumerate().map(in_step)).collect()
}

/// The error completes a sentence about the recorded state.
fn check_state(position: &Position, recorded: &str) -> Result<(), String> {
    // With a name in front, a list of facts is one term.
    let list = recorded.trim().strip_prefix('(').and_then(|rest| Term::parse(&format!("(state {rest}")));
    let list = list.ok_or("is not a list of facts")?;
    let recorded: BTreeSet<_> = list.args().iter().cloned().collect();
    // A sheet may print a constant in brackets, which reading the record has dropped.
    let plain = |fact: &Term| Term::from_symbols(fact.parts().map(|part| (part.name(), part.args().len())));
    let actual: BTreeSet<_> = position.fact_terms().iter().filter_map(plain).collect();
    match (actual.difference(&recorded).next(), recorded.difference(&actual).next()) {
        (Some(fact), _) => Err(format!("lacks `{fact:.200}`, which holds by the rules")),
        (None, Some(fact)) => Err(format!("has `{fact:.200}`, which does not hold by the rules")),
        (None, None) => Ok(()),
    }
}
