//! The remote players of one match.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use std::{panic, thread};

use ggp_compiler::{Renaming, Sheet};
use ggp_runtime::{Move, Position, Role};

use super::engagement::Engagement;
use crate::protocol::{Address, Message, Reply, SendError, Step, Term};
use crate::{MatchError, Player, Settings};

/// They are all asked at once, and are never sent anything twice. Dropping them in mid-match sends ABORT.
#[derive(Default)]
pub(crate) struct Remotes {
    id: String,
    addresses: Vec<(Role, Address)>,
    /// Empty before START, and once they have been told that the match is over.
    players: Vec<(Role, Arc<Engagement>)>,
    renaming: Renaming,
    play_clock: Duration,
    /// By role: what its player is told of the latest step.
    steps: HashMap<Role, Step>,
}

/// What each remote player answered.
pub(crate) type Answers<T> = Vec<(Role, Result<T, SendError>)>;

/// The protocol has no positions, so a match that begins in one is sent as a game with another `init`.
fn sheet_to_send(position: &Position) -> Result<Sheet, MatchError> {
    let (game, sheet) = (position.game(), Sheet::of(&**position.game()).map_err(unsendable)?);
    if position.start() == game.initial() {
        return Ok(sheet);
    }
    let sentences = Term::all(&sheet.transcript().to_string()).map_err(unsendable)?;
    let makes_init = |sentence: &&str| sentence.strip_prefix("(<= ").unwrap_or(sentence).starts_with("(init ");
    let kept: Vec<_> = sentences.iter().map(Term::as_str).filter(|sentence| !makes_init(sentence)).collect();
    let is_played = |rule: &&&str| !rule.starts_with("(<= (base ");
    if kept.iter().filter(is_played).any(|rule| rule.contains("(init ")) {
        return Err(unsendable("its rules read `init`, so it cannot be given another start"));
    }
    let facts: String = game.facts(position.start()).iter().map(|fact| format!(" (init {fact})")).collect();
    Sheet::parse(sheet.name(), &(kept.join(" ") + &facts)).map_err(unsendable)
}

impl Remotes {
    /// The remote ones among `players`, which are by role.
    pub(crate) fn new(id: &str, players: &[Player]) -> Self {
        let remote = |(role, player): (Role, &Player)| Some((role, player.address()?.clone()));
        let mut this = Self::default();
        (this.id, this.addresses) = (id.to_owned(), Role::all(players.len()).zip(players).filter_map(remote).collect());
        this
    }

    /// Sends START, and runs `meanwhile` while they study the game.
    pub(crate) fn start<T>(
        &mut self,
        position: &Position,
        settings: &Settings,
        seed: u64,
        meanwhile: impl FnOnce() -> T,
    ) -> Result<(Answers<Reply>, T), MatchError> {
        if self.addresses.is_empty() {
            return Ok((Vec::new(), meanwhile()));
        }
        let mut transcript = sheet_to_send(position)?.portable_transcript();
        if settings.scramble {
            transcript = transcript.scrambled(seed);
        }
        let [start_clock, play_clock] = settings.remote_clocks;
        (self.renaming, self.play_clock) = (transcript.renaming().clone(), play_clock);
        let engage =
            |(role, address): &(Role, Address)| (*role, Engagement::new(address.clone(), &self.id, play_clock));
        self.players = self.addresses.iter().map(engage).collect();
        let first = if position.game().has_percepts() { Step::TurnZero } else { Step::Nil };
        self.steps = self.players.iter().map(|&(role, _)| (role, first.clone())).collect();
        let rules = Term::all(&transcript.to_string()).map_err(unsendable)?;
        let roles: Vec<Term> =
            transcript.roles().iter().map(|role| role.parse().map_err(unsendable)).collect::<Result<_, _>>()?;
        let start = |role: Role| Message::Start {
            id: self.id.clone(),
            role: roles[role.index()].clone(),
            rules: rules.clone(),
            start_clock,
            play_clock,
        };
        Ok(self.with_each(|role, player| player.ask(&start(role), start_clock), meanwhile))
    }

    /// Sends PLAY, and runs `meanwhile` while they think. The moves come back in the sheet's own names.
    pub(crate) fn choose<T>(&self, meanwhile: impl FnOnce() -> T) -> (Answers<String>, T) {
        let play = |role| Message::Play { id: self.id.clone(), step: self.steps[&role].clone() };
        let (replies, result) = self.with_each(|role, player| player.ask(&play(role), self.play_clock), meanwhile);
        let unscramble = |reply: Reply| self.renaming.undo(&reply.to_string());
        (replies.into_iter().map(|(role, reply)| (role, reply.map(unscramble))).collect(), result)
    }

    /// Keeps for each player's next message what its role saw of step `turn`, by which `joint` led to `position`.
    pub(crate) fn observe(&mut self, position: &Position, joint: &[Move], turn: usize) -> Result<(), MatchError> {
        let name = |role: Role| position.move_name(role, joint[role.index()]);
        for &(role, _) in &self.players {
            let step = if position.game().has_percepts() {
                let action = self.spell(&[name(role)])?.remove(0);
                Step::Percepts { turn, action, percepts: self.spell(&position.percept_names(role))? }
            } else {
                Step::Joint(self.spell(&position.roles().map(name).collect::<Vec<_>>())?)
            };
            self.steps.insert(role, step);
        }
        Ok(())
    }

    /// Says that the game is over.
    pub(crate) fn stop(&mut self) {
        let stop = |role| Message::Stop { id: self.id.clone(), step: self.steps[&role].clone() };
        self.release(|role, player| player.stop(&stop(role), self.play_clock));
        self.players.clear();
    }

    /// Says that the match ends before the game does.
    pub(crate) fn abort(&mut self) {
        self.release(|_, player| player.abort());
        self.players.clear();
    }

    fn spell(&self, terms: &[String]) -> Result<Vec<Term>, MatchError> {
        terms.iter().map(|term| self.renaming.apply(term).parse().map_err(unsendable)).collect()
    }

    fn release(&self, farewell: impl Fn(Role, &Engagement) + Sync) {
        let call = |role, player: &Engagement| {
            farewell(role, player);
            Ok(())
        };
        self.with_each(call, || ());
    }

    /// Runs `call` for all players at once, and `meanwhile` on this thread.
    fn with_each<A: Send, T>(
        &self,
        call: impl Fn(Role, &Engagement) -> Result<A, SendError> + Sync,
        meanwhile: impl FnOnce() -> T,
    ) -> (Answers<A>, T) {
        thread::scope(|scope| {
            let mut calls = Vec::new();
            for (role, player) in &self.players {
                let call = || call(*role, player);
                calls.push((*role, thread::Builder::new().spawn_scoped(scope, call).map_err(SendError::Connection)));
            }
            let result = meanwhile();
            let wait = |call: thread::ScopedJoinHandle<_>| call.join().unwrap_or_else(|bug| panic::resume_unwind(bug));
            (calls.into_iter().map(|(role, call)| (role, call.and_then(wait))).collect(), result)
        })
    }
}

impl Drop for Remotes {
    fn drop(&mut self) {
        self.abort();
    }
}

fn unsendable(error: impl ToString) -> MatchError {
    MatchError::Unsendable { reason: error.to_string() }
}
