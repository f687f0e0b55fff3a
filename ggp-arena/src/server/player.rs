//! The conduct of one match: which engine runs it, and what the agent does when.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::{PlayError, Rng, Stop};

use super::desk::Shared;
use super::fog::Options;
use super::line::{Line, find_role};
use super::loader::Loader;
use super::session::Brief;
use super::spelling::Spelling;
use super::thinker::Thinker;
use super::turn::{Offer, Receipt, Turn};
use super::{End, Event};
use crate::outlook::News;
use crate::protocol::{Step, Term};

/// The player takes at most one part in so many of a clock to work out its legal moves from percepts.
const BELIEF_SHARE: u32 = 5;
/// An agent that joins a match in progress studies the game for one part in so many of a clock.
const STUDY_SHARE: u32 = 4;

pub(super) struct Player<'a> {
    shared: &'a Arc<Shared>,
    pub(super) id: String,
    role: Term,
    spelling: Arc<Spelling>,
    rng: Rng,
    line: Line,
    loader: Loader,
    thinker: Option<Thinker>,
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
        brief: Brief,
        opening: &Turn,
        loading: Stop,
        interpreting: Stop,
        remembers: Arc<AtomicBool>,
    ) -> Result<Self, String> {
        let Brief { id, role, rules, seed } = brief;
        let sheet = Sheet::parse("START", &rules.iter().map(Term::as_str).collect::<Vec<_>>().join("\n"));
        let sheet = sheet.map_err(|error| error.to_string())?;
        find_role(&sheet.roles(), &role)?;
        shared.log.warnings(&id, &sheet);
        let allowance = Allowance::new().with_memory(shared.server.question_bytes()).with_stop(interpreting.clone());
        let mut loader = Loader::start(Arc::clone(shared), id.clone(), sheet.clone(), loading, interpreting);
        let line_on = |game| Line::new(game, &role, seed);
        let interpret = || line_on(sheet.interpret_within(&allowance).map_err(|error| error.to_string())?);
        let line = match loader.wait(opening.time_left() / 2) {
            Some(game) => line_on(game)?,
            None => {
                let interpreted = loader.race(interpret);
                let time = if interpreted.is_ok() { Duration::ZERO } else { Duration::MAX };
                loader.wait(time).map_or(interpreted, line_on)?
            }
        };
        let mut player = Self {
            shared,
            id,
            role,
            spelling: Arc::new(Spelling::new(&rules)),
            rng: Rng::new(seed),
            line,
            loader,
            thinker: None,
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
        if let Some(score) = self.line.position.invalid_score() {
            self.shared.log.trouble(&self.id, score);
        }
        self.deserted_at = None;
    }

    /// Begins another match of the same rules, with the same engine and agent.
    pub(super) fn restart(&mut self, Brief { id, role, seed, .. }: Brief, opening: &Turn) -> Result<(), String> {
        (self.id, self.role, self.rng) = (id, role, Rng::new(seed));
        (self.opening, self.deserted_at) = (Some(opening.clone()), Some(opening.deserted_at));
        self.line = Line::new(Arc::clone(self.line.position.game()), &self.role, seed)?;
        self.note_engine();
        self.thinker.take_if(|thinker| thinker.has_crashed());
        self.start_agent();
        self.ponder();
        Ok(())
    }

    /// Looks after what no message announces: the loader, the memory and the referee's silence.
    pub(super) fn tend(&mut self) {
        if self.choosing.as_ref().is_none_or(Receipt::is_answered) && self.upgrade(Duration::ZERO) {
            self.ponder();
        }
        if !self.loader.is_pending() {
            self.opening = None;
        }
        if self.deserted_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.shared.log.note(Event::Ended { id: self.id.clone(), end: End::Deserted });
            self.loader.cancel();
            self.thinker = None;
        }
        if self.thinker.is_some() && self.shared.server.is_short_of_memory() {
            self.shared.log.trouble(&self.id, "memory is short, so the agent is dropped");
            self.loader.cancel();
            self.thinker = None;
        }
    }

    /// Whether nothing can happen before the next message.
    pub(super) fn is_resting(&self) -> bool {
        self.deserted_at.is_none()
    }

    fn objection(&self, step: &Step) -> Option<String> {
        if let Step::Joint(joint) = step { self.line.objection(joint) } else { None }
    }

    fn interrupt(&mut self) {
        (self.opening, self.choosing) = (None, None);
        self.thinker.take_if(|thinker| thinker.has_crashed());
        self.thinker.iter_mut().for_each(Thinker::interrupt);
    }

    /// Applies `step` unless it is old, and tells the agent. Guessing at missed steps may take `time`.
    fn follow(&mut self, step: &Step, time: Duration) -> Result<(), PlayError> {
        let (had_percepts, known) = (self.line.percepts_only(), self.line.news().len());
        let news = match step {
            Step::Nil | Step::TurnZero => return Ok(()),
            Step::Joint(joint) => vec![self.follow_joint(joint)?],
            Step::Percepts { turn, .. } if *turn <= self.line.turn => {
                self.shared.log.trouble(&self.id, format_args!("turn {turn} is old, so its step is left out"));
                return Ok(());
            }
            Step::Percepts { turn, action, percepts } => {
                match (*turn == self.line.turn + 1).then(|| self.line.deduce(action, percepts)).flatten() {
                    Some(joint) => vec![self.follow_joint(&joint)?],
                    None => {
                        let remarks = self.line.perceive(*turn, action, percepts, time);
                        remarks.iter().for_each(|remark| self.shared.log.trouble(&self.id, remark));
                        self.line.news()[known..].to_vec()
                    }
                }
            }
        };
        if self.line.percepts_only() != had_percepts {
            // The referee speaks another dialect than the sheet suggested.
            self.start_agent();
        } else if let Some(thinker) = &self.thinker {
            news.into_iter().for_each(|news| thinker.observe(news));
        }
        self.upgrade(Duration::ZERO);
        Ok(())
    }

    /// Rules that are too much for the interpreter may yet compile, and then that is worth any wait.
    fn follow_joint(&mut self, joint: &[Term]) -> Result<News, PlayError> {
        match self.loader.race(|| self.line.play(joint)) {
            Err(PlayError::Failed { .. }) if self.upgrade(Duration::MAX) => self.line.play(joint),
            played => played,
        }
        .map(News::Joint)
    }

    fn options(&mut self, turn: &Turn) -> Options {
        let options = self.loader.race(|| self.line.options(turn.time_left() / BELIEF_SHARE));
        if self.upgrade(Duration::ZERO) { self.line.options(turn.time_left() / BELIEF_SHARE) } else { options }
    }

    fn answer(&mut self, turn: &Turn) {
        let Options { likely, possible } = self.options(turn);
        let (game, role) = (Arc::clone(self.line.position.game()), self.line.role);
        let (spelling, is_chance) = (Arc::clone(&self.spelling), game.chance() == Some(role));
        let spell = move |action| spelling.respell(&game.move_name(role, action)?);
        let Some(any) = self.rng.choose(&likely).and_then(|&action| spell(action)) else { return };
        if is_chance || possible.as_ref().is_some_and(|moves| moves.len() == 1) {
            turn.offer(Offer::Choice(any));
        } else {
            self.choosing = Some(turn.receipt.clone());
            turn.offer(Offer::Fallback(any));
            let vet = move |action| possible.is_none_or(|moves| moves.contains(&action)).then(|| spell(action))?;
            if let Some(thinker) = self.thinker() {
                thinker.choose(turn.clone(), vet);
            }
        }
        self.ponder();
    }

    fn ponder(&mut self) {
        let ponders = self.shared.server.ponders;
        if let Some(thinker) = self.thinker().filter(|_| ponders) {
            thinker.ponder();
        }
    }

    /// The agent. If there is none, a new one joins the match. Chance needs none.
    fn thinker(&mut self) -> Option<&Thinker> {
        let game = self.line.position.game();
        if self.thinker.is_none() && !self.is_resting() && game.chance() != Some(self.line.role) {
            let (shared, remembers) = (Arc::clone(self.shared), Arc::clone(&self.remembers));
            match Thinker::new(shared, self.id.clone(), game.engine(), remembers) {
                Ok(thinker) => self.thinker = Some(thinker),
                Err(error) => self.shared.log.trouble(&self.id, format_args!("no thread for the agent: {error}")),
            }
            self.start_agent();
        }
        self.thinker.as_ref()
    }

    /// Starts the agent, if there is one, from the last state that is known, and shows it the steps since.
    fn start_agent(&mut self) {
        self.thinker.take_if(|_| self.line.position.game().chance() == Some(self.line.role));
        let Some(thinker) = &self.thinker else { return };
        let start = self.line.start().with_seed(self.rng.next_u64());
        thinker.start(self.id.clone(), start, self.opening.clone(), self.clock / STUDY_SHARE);
        self.line.news().iter().for_each(|news| thinker.observe(news.clone()));
    }

    /// Moves the match to the fast engine, if that is ready within `time`. Moves have other numbers there, so the
    /// agent cannot come along.
    fn upgrade(&mut self, time: Duration) -> bool {
        match self.loader.wait(time).map(|game| self.line.replay(game, &self.role)) {
            Some(Ok(line)) => {
                (self.line, self.thinker) = (line, None);
                self.loader.stop_interpreter();
                self.note_engine();
                return true;
            }
            Some(Err(reason)) => self.shared.log.trouble(&self.id, format_args!("cannot change engines: {reason}")),
            None => {}
        }
        false
    }

    fn note_engine(&self) {
        let (engine, step) = (self.line.position.game().engine(), self.line.turn);
        self.shared.log.note(Event::Engine { id: self.id.clone(), engine, step });
    }
}
