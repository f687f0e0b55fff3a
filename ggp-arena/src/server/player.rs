//! The conduct of one match: which engine runs it, and what the agent does when.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::{PlayError, Rng, Stop};

use super::agent_worker::AgentWorker;
use super::handover::Handover;
use super::hidden_steps::Options;
use super::history::{History, find_role};
use super::shared::Shared;
use super::spelling::Spelling;
use super::turn::{Offer, Receipt, Turn};
use super::{End, Event};
use crate::players::StepSeen;
use crate::protocol::{Step, Term};

/// The player takes at most one part in so many of a clock to work out its legal moves from percepts.
const BELIEF_SHARE: u32 = 5;
/// An agent that joins a match in progress studies the game for one part in so many of a clock.
const STUDY_SHARE: u32 = 4;

/// What START says of a match.
pub(super) struct MatchStart {
    pub(super) id: String,
    pub(super) role: Term,
    pub(super) rules: Arc<[Term]>,
    pub(super) seed: u64,
}

pub(super) struct Player<'a> {
    shared: &'a Arc<Shared>,
    pub(super) id: String,
    role: Term,
    spelling: Arc<Spelling>,
    rng: Rng,
    history: History,
    handover: Handover,
    worker: Option<AgentWorker>,
    remembers: Arc<AtomicBool>,
    /// START's turn, kept while the loader works so that it gets the whole start clock.
    opening: Option<Turn>,
    /// The time that the latest message gave.
    clock: Duration,
    /// The last turn, if the agent was asked for a move in it. A new engine waits until that is answered.
    choosing: Option<Receipt>,
    /// `None` once the match is over, or the referee counts as gone.
    deserted_at: Option<Instant>,
}

impl<'a> Player<'a> {
    /// Gives the fast engine half of the start clock, and then begins on the interpreter.
    pub(super) fn new(
        shared: &'a Arc<Shared>,
        start: MatchStart,
        opening: &Turn,
        stop: &Stop,
        remembers: Arc<AtomicBool>,
    ) -> Result<Self, String> {
        let MatchStart { id, role, rules, seed } = start;
        let sheet = Sheet::parse("START", &rules.iter().map(Term::as_str).collect::<Vec<_>>().join("\n"));
        let sheet = sheet.map_err(|error| error.to_string())?;
        find_role(&sheet.role_terms(), &role)?;
        shared.log.warnings(&id, &sheet);
        // Both end with the match, but each can also be stopped alone.
        let (loading, interpreting) = (Stop::new().or(stop), Stop::new().or(stop));
        let allowance = Allowance::new().with_memory(shared.server.question_bytes()).with_stop(interpreting.clone());
        let mut handover = Handover::start(Arc::clone(shared), id.clone(), sheet.clone(), loading, interpreting);
        let history_on = |game| History::new(game, &role, seed);
        let interpret = || history_on(sheet.interpret_within(&allowance).map_err(|error| error.to_string())?);
        let history = match handover.wait(opening.time_left() / 2) {
            Some(game) => history_on(game)?,
            None => {
                let interpreted = handover.race(interpret);
                let time = if interpreted.is_ok() { Duration::ZERO } else { Duration::MAX };
                handover.wait(time).map_or(interpreted, history_on)?
            }
        };
        let mut player = Self {
            shared,
            id,
            role,
            spelling: Arc::new(Spelling::new(&rules)),
            rng: Rng::new(seed),
            history,
            handover,
            worker: None,
            remembers,
            opening: Some(opening.clone()),
            clock: opening.time_left(),
            choosing: None,
            deserted_at: Some(opening.deserted_at),
        };
        player.note_engine();
        player.ponder();
        Ok(player)
    }

    /// Follows `step`, and sees to the next move. An error ends the match.
    pub(super) fn play(&mut self, step: &Step, turn: &Turn) -> Result<(), String> {
        (self.deserted_at, self.clock) = (Some(turn.deserted_at), turn.time_left());
        if let Some(objection) = self.objection(step) {
            turn.offer(Offer::Refusal(objection));
            return Ok(());
        }
        self.interrupt();
        self.upgrade(Duration::ZERO);
        self.follow(step, turn.time_left() / BELIEF_SHARE).map_err(|error| error.to_string())?;
        self.answer(turn);
        Ok(())
    }

    /// Shows the agent the last step, and rests.
    pub(super) fn stop(&mut self, step: &Step) {
        self.interrupt();
        if self.objection(step).is_some() || self.follow(step, Duration::ZERO).is_err() {
            self.shared.log.trouble(&self.id, "the agent cannot be shown the step in STOP");
        }
        if let Some(score) = self.history.position.invalid_score() {
            self.shared.log.trouble(&self.id, score);
        }
        self.deserted_at = None;
    }

    /// Begins another match of the same rules, with the same engine and agent.
    pub(super) fn restart(
        &mut self,
        MatchStart { id, role, seed, .. }: MatchStart,
        opening: &Turn,
    ) -> Result<(), String> {
        (self.id, self.role, self.rng) = (id, role, Rng::new(seed));
        (self.opening, self.deserted_at) = (Some(opening.clone()), Some(opening.deserted_at));
        self.history = History::new(Arc::clone(self.history.position.game()), &self.role, seed)?;
        self.note_engine();
        self.worker.take_if(|worker| worker.has_crashed());
        self.start_agent();
        self.ponder();
        Ok(())
    }

    /// Looks after what no message announces: the loader, the memory and the referee's silence.
    pub(super) fn tend(&mut self) {
        if self.choosing.as_ref().is_none_or(Receipt::is_answered) && self.upgrade(Duration::ZERO) {
            self.ponder();
        }
        if !self.handover.is_pending() {
            self.opening = None;
        }
        if self.deserted_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.shared.log.note(Event::Ended { id: self.id.clone(), end: End::Deserted });
            self.handover.cancel();
            self.worker = None;
        }
        if self.worker.is_some() && self.shared.server.is_short_of_memory() {
            self.shared.log.trouble(&self.id, "memory is short, so the agent is dropped");
            self.handover.cancel();
            self.worker = None;
        }
    }

    /// Whether nothing can happen before the next message.
    pub(super) fn is_resting(&self) -> bool {
        self.deserted_at.is_none()
    }

    fn objection(&self, step: &Step) -> Option<String> {
        if let Step::Joint(joint) = step { self.history.objection(joint) } else { None }
    }

    fn interrupt(&mut self) {
        (self.opening, self.choosing) = (None, None);
        self.worker.take_if(|worker| worker.has_crashed());
        self.worker.iter_mut().for_each(AgentWorker::interrupt);
    }

    /// Applies `step` unless it is old, and tells the agent. Guessing at missed steps may take `time`.
    fn follow(&mut self, step: &Step, time: Duration) -> Result<(), PlayError> {
        let (had_percepts, known) = (self.history.percepts_only(), self.history.seen().len());
        let seen = match step {
            Step::Nil | Step::TurnZero => return Ok(()),
            Step::Joint(joint) => vec![self.follow_joint(joint)?],
            Step::Percepts { turn, .. } if *turn <= self.history.turn => {
                self.shared.log.trouble(&self.id, format_args!("turn {turn} is old, so its step is left out"));
                return Ok(());
            }
            Step::Percepts { turn, action, percepts } => {
                match (*turn == self.history.turn + 1).then(|| self.history.deduce(action, percepts)).flatten() {
                    Some(joint) => vec![self.follow_joint(&joint)?],
                    None => {
                        let remarks = self.history.perceive(*turn, action, percepts, time);
                        remarks.iter().for_each(|remark| self.shared.log.trouble(&self.id, remark));
                        self.history.seen()[known..].to_vec()
                    }
                }
            }
        };
        if self.history.percepts_only() != had_percepts {
            // The referee speaks another dialect than the sheet suggested.
            self.start_agent();
        } else if let Some(worker) = &self.worker {
            seen.into_iter().for_each(|seen| worker.observe(seen));
        }
        self.upgrade(Duration::ZERO);
        Ok(())
    }

    /// Rules that are too much for the interpreter may yet compile, and then that is worth any wait.
    fn follow_joint(&mut self, joint: &[Term]) -> Result<StepSeen, PlayError> {
        match self.handover.race(|| self.history.play(joint)) {
            Err(PlayError::Failed { .. }) if self.upgrade(Duration::MAX) => self.history.play(joint),
            played => played,
        }
        .map(StepSeen::Joint)
    }

    fn options(&mut self, turn: &Turn) -> Options {
        let options = self.handover.race(|| self.history.options(turn.time_left() / BELIEF_SHARE));
        if self.upgrade(Duration::ZERO) { self.history.options(turn.time_left() / BELIEF_SHARE) } else { options }
    }

    fn answer(&mut self, turn: &Turn) {
        let Options { likely, possible } = self.options(turn);
        let (game, role) = (Arc::clone(self.history.position.game()), self.history.role);
        let (spelling, is_chance) = (Arc::clone(&self.spelling), game.chance() == Some(role));
        let spell = move |action| spelling.respell(&game.move_name(role, action)?);
        let Some(any) = self.rng.choose(&likely).and_then(|&action| spell(action)) else { return };
        if is_chance || possible.as_ref().is_some_and(|moves| moves.len() == 1) {
            turn.offer(Offer::Choice(any));
        } else {
            self.choosing = Some(turn.receipt.clone());
            turn.offer(Offer::Fallback(any));
            let vet = move |action| possible.is_none_or(|moves| moves.contains(&action)).then(|| spell(action))?;
            if let Some(worker) = self.worker() {
                worker.choose(turn.clone(), vet);
            }
        }
        self.ponder();
    }

    fn ponder(&mut self) {
        let ponders = self.shared.server.ponders;
        if let Some(worker) = self.worker().filter(|_| ponders) {
            worker.ponder();
        }
    }

    /// The agent. If there is none, a new one joins the match. Chance needs none.
    fn worker(&mut self) -> Option<&AgentWorker> {
        let game = self.history.position.game();
        if self.worker.is_none() && !self.is_resting() && game.chance() != Some(self.history.role) {
            let (shared, remembers) = (Arc::clone(self.shared), Arc::clone(&self.remembers));
            match AgentWorker::new(shared, self.id.clone(), game.engine(), remembers) {
                Ok(worker) => self.worker = Some(worker),
                Err(error) => self.shared.log.trouble(&self.id, format_args!("no thread for the agent: {error}")),
            }
            self.start_agent();
        }
        self.worker.as_ref()
    }

    /// Starts the agent, if there is one, from the last state that is known, and shows it the steps since.
    fn start_agent(&mut self) {
        self.worker.take_if(|_| self.history.position.game().chance() == Some(self.history.role));
        let Some(worker) = &self.worker else { return };
        let start = self.history.start().with_seed(self.rng.next_u64());
        worker.start(self.id.clone(), start, self.opening.clone(), self.clock / STUDY_SHARE);
        self.history.seen().iter().for_each(|seen| worker.observe(seen.clone()));
    }

    /// Moves the match to the fast engine, if that is ready within `time`. Moves have other numbers there, so the
    /// agent cannot come along.
    fn upgrade(&mut self, time: Duration) -> bool {
        match self.handover.wait(time).map(|game| self.history.replay(game, &self.role)) {
            Some(Ok(history)) => {
                (self.history, self.worker) = (history, None);
                self.handover.stop_interpreter();
                self.note_engine();
                return true;
            }
            Some(Err(reason)) => self.shared.log.trouble(&self.id, format_args!("cannot change engines: {reason}")),
            None => {}
        }
        false
    }

    fn note_engine(&self) {
        let (engine, step) = (self.history.position.game().engine(), self.history.turn);
        self.shared.log.note(Event::Engine { id: self.id.clone(), engine, step });
    }
}
