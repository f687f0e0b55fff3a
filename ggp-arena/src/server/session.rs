//! The thread of one match, from its START until the dispatcher lets go of it. With an agent that remembers, it goes
//! on to the next match of the same rules.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use ggp_runtime::Stop;

use super::player::{MatchStart, Player};
use super::shared::Shared;
use super::turn::{Offer, Turn};
use super::{End, Event};
use crate::hosting::{TICK, memory};
use crate::protocol::Step;

enum Order {
    Play(Step, Turn),
    Stop(Step),
    Restart(MatchStart, Turn),
}

/// Dropping it ends the match, without waiting for any thread.
pub(super) struct Session {
    orders: Sender<Order>,
    life: Life,
    remembers: Arc<AtomicBool>,
}

/// Either side ends the match by dropping its clone, as a panic does too.
#[derive(Clone, Default)]
struct Life(Stop);

impl Session {
    pub(super) fn start(shared: Arc<Shared>, start: MatchStart, opening: Turn) -> io::Result<Self> {
        let (orders, inbox) = mpsc::channel();
        let session = Self { orders, life: Life::default(), remembers: Arc::default() };
        let (life, remembers) = (session.life.clone(), Arc::clone(&session.remembers));
        memory::spawn("match", memory::COMPILER_STACK_BYTES, move || {
            let Some(_slot) = shared.sessions.wait(&life.0) else { return };
            if let Err((id, turn, reason)) = run(&shared, start, opening, &inbox, &life.0, remembers)
                && !life.0.is_raised()
            {
                // The player is free by the time that the referee hears of this.
                drop(life);
                shared.log.note(Event::Ended { id, end: End::Unplayable(reason.clone()) });
                turn.offer(Offer::Refusal(reason));
            }
        })?;
        Ok(session)
    }

    /// Queues a PLAY. Each is applied in its order, even if its clock has run out by then.
    pub(super) fn play(&self, step: Step, turn: Turn) {
        let _ = self.orders.send(Order::Play(step, turn));
    }

    /// Ends the match. The session goes on only if its agent remembers.
    pub(super) fn stop(self, step: Step) -> Option<Self> {
        (self.remembers.load(Ordering::Relaxed) && self.orders.send(Order::Stop(step)).is_ok()).then_some(self)
    }

    /// Begins another match of the same rules, after [`Session::stop`].
    pub(super) fn restart(self, start: MatchStart, opening: Turn) -> Self {
        let _ = self.orders.send(Order::Restart(start, opening));
        self
    }

    pub(super) fn is_over(&self) -> bool {
        self.life.0.is_raised()
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// An error says in which match and turn it showed that the rules cannot be played, and why.
fn run(
    shared: &Arc<Shared>,
    start: MatchStart,
    opening: Turn,
    inbox: &Receiver<Order>,
    stop: &Stop,
    remembers: Arc<AtomicBool>,
) -> Result<(), (String, Turn, String)> {
    let id = start.id.clone();
    let player = Player::new(shared, start, &opening, stop, remembers);
    let mut player = player.map_err(|reason| (id, opening, reason))?;
    loop {
        let order = if player.is_resting() { inbox.recv().map_err(Into::into) } else { inbox.recv_timeout(TICK) };
        let (outcome, turn) = match order {
            _ if stop.is_raised() => return Ok(()),
            Ok(Order::Play(step, turn)) => (player.play(&step, &turn), Some(turn)),
            Ok(Order::Restart(start, turn)) => (player.restart(start, &turn), Some(turn)),
            Ok(Order::Stop(step)) => {
                player.stop(&step);
                continue;
            }
            Err(RecvTimeoutError::Timeout) => (Ok(()), None),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        if let (Err(reason), Some(turn)) = (outcome, turn) {
            return Err((player.id, turn, reason));
        }
        player.tend();
    }
}
