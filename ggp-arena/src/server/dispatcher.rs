//! Which match is on, and what each message gets.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ggp_runtime::Rng;

use super::event::Log;
use super::player::MatchStart;
use super::session::Session;
use super::shared::Shared;
use super::turn::{Offer, Turn, Watchdog};
use super::{End, Event, Server};
use crate::hosting::{Slots, lock};
use crate::protocol::{Message, Reply, Term};

pub(super) struct Dispatcher {
    shared: Arc<Shared>,
    state: Mutex<State>,
}

struct State {
    current: Option<Current>,
    /// The rules and the session of the last match, if its agent remembers.
    kept: Option<(Arc<[Term]>, Session)>,
    seeds: Rng,
}

struct Current {
    id: String,
    rules: Arc<[Term]>,
    play_clock: Duration,
    deserted_at: Instant,
    session: Session,
}

/// A reply, or the promise of one.
pub(super) enum Answer {
    Now(Reply),
    Refusal(String),
    Ready(Watchdog),
    Move(String, Watchdog),
}

impl Dispatcher {
    pub(super) fn new(server: Server) -> io::Result<Self> {
        let state = Mutex::new(State { current: None, kept: None, seeds: Rng::new(server.seed) });
        let log = Log::new(Arc::clone(&server.log))?;
        log.note(Event::Serving { seed: server.seed });
        Ok(Self { shared: Arc::new(Shared { server, log, sessions: Slots::new(2), compilers: Slots::new(1) }), state })
    }

    /// Acts on a message. This never waits for rules or an agent.
    pub(super) fn receive(&self, message: Message, arrival: Instant) -> Answer {
        let Shared { server, log, .. } = &*self.shared;
        let mut state = lock(&self.state);
        state.current.take_if(|current| current.session.is_over());
        let is_free = state.current.as_ref().is_none_or(|current| current.deserted_at <= Instant::now());
        match message {
            Message::Info => Answer::Now(Reply::Info { name: server.name.clone(), available: is_free }),
            Message::Ping => Answer::Now(if is_free { Reply::Ready } else { Reply::Nil }),
            Message::Preview { .. } => Answer::Now(if is_free { Reply::Ready } else { Reply::Busy }),
            Message::Stop { id, step } => {
                let Some(current) = state.current.take_if(|it| it.id == id) else { return self.busy(&id) };
                state.kept = current.session.stop(step).map(|session| (current.rules, session));
                log.note(Event::Ended { id, end: End::Stopped });
                Answer::Now(Reply::Done)
            }
            Message::Abort { id } => {
                let Some(_) = state.current.take_if(|it| it.id == id) else { return self.busy(&id) };
                log.note(Event::Ended { id, end: End::Aborted });
                Answer::Now(Reply::Aborted)
            }
            Message::Start { id, .. } if !is_free => self.busy(&id),
            Message::Start { id, role, rules, start_clock, play_clock } => {
                log.note(Event::Started { id: id.clone(), role: role.clone() });
                let (turn, watchdog) = Turn::new(server, arrival, start_clock);
                let deserted_at = turn.deserted_at;
                let rules = Arc::from(rules);
                let start =
                    MatchStart { id: id.clone(), role, rules: Arc::clone(&rules), seed: state.seeds.next_u64() };
                let session = match state.kept.take().filter(|(known, session)| *known == rules && !session.is_over()) {
                    Some((_, session)) => Ok(session.restart(start, turn)),
                    None => Session::start(Arc::clone(&self.shared), start, turn),
                };
                match session {
                    Ok(session) => state.current = Some(Current { id, rules, play_clock, deserted_at, session }),
                    Err(error) => return Answer::Refusal(format!("cannot start a thread: {error}")),
                }
                Answer::Ready(watchdog)
            }
            Message::Play { id, step } => {
                let Some(current) = state.current.as_mut().filter(|it| it.id == id) else { return self.busy(&id) };
                let (turn, watchdog) = Turn::new(server, arrival, current.play_clock);
                current.deserted_at = turn.deserted_at;
                current.session.play(step, turn);
                Answer::Move(id, watchdog)
            }
        }
    }

    /// Waits for the reply, or for the reason to refuse, no longer than the clock allows.
    pub(super) fn settle(&self, answer: Answer, arrival: Instant) -> Result<Reply, String> {
        let (id, offer) = match answer {
            Answer::Now(reply) => return Ok(reply),
            Answer::Refusal(reason) => return Err(reason),
            Answer::Ready(watchdog) => match watchdog.first_offer() {
                Some(Offer::Refusal(reason)) => return Err(reason),
                _ => return Ok(Reply::Ready),
            },
            Answer::Move(id, watchdog) => (id, watchdog.best_offer()),
        };
        let (action, at_random) = match offer {
            Some(Offer::Choice(action)) => (action, false),
            Some(Offer::Fallback(action)) => (action, true),
            Some(Offer::Refusal(reason)) => return Err(reason),
            None => {
                self.shared.log.trouble(&id, "there is no legal move, or none was found in time");
                return Ok(Reply::Nil);
            }
        };
        self.shared.log.note(Event::Moved { id, action: action.clone(), at_random, took: arrival.elapsed() });
        Ok(Reply::Move(action))
    }

    pub(super) fn note_refusal(&self, reason: String) {
        self.shared.log.note(Event::Refused { reason });
    }

    pub(super) fn close(&self) {
        let mut state = lock(&self.state);
        (state.current, state.kept) = (None, None);
    }

    fn busy(&self, id: &str) -> Answer {
        self.note_refusal(format!("`{id}` is not the match being played, or has started already"));
        Answer::Now(Reply::Busy)
    }
}
