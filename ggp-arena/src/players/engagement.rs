//! A remote player's part in one match, which any thread can end.
//!
//! GGP-Base's player stays busy for ever unless it is told that its match is over. The referee's own thread may be
//! waiting for a clock or for a person when that must be said, so the process keeps a list of all engagements.

use std::io;
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use ggp_runtime::Stop;

use crate::hosting::lock;
use crate::protocol::{Address, Message, Reply, SendError, post, read_reply, send};

/// The longest wait for the answer to ABORT, however long the play clock is.
const ABORT_CLOCK: Duration = Duration::from_secs(10);
/// The longest that ABORT may delay the end of the process. A player can still read it after that.
const EXIT_CLOCK: Duration = Duration::from_secs(1);

static ENGAGEMENTS: Mutex<Vec<Weak<Engagement>>> = Mutex::new(Vec::new());
static IS_EXITING: AtomicBool = AtomicBool::new(false);

pub(crate) struct Engagement {
    address: Address,
    match_id: String,
    abort_clock: Duration,
    /// Locked while a message goes out, so that ABORT never overtakes START.
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unasked,
    Playing,
    Released,
}

impl Engagement {
    pub(crate) fn new(address: Address, match_id: &str, play_clock: Duration) -> Arc<Self> {
        let (abort_clock, stage) = (play_clock.min(ABORT_CLOCK), Mutex::new(Stage::Unasked));
        let engagement = Arc::new(Self { address, match_id: match_id.to_owned(), abort_clock, stage });
        let mut all = lock(&ENGAGEMENTS);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&engagement));
        engagement
    }

    /// Sends START or PLAY, unless the match was aborted.
    pub(crate) fn ask(&self, message: &Message, clock: Duration) -> Result<Reply, SendError> {
        let deadline = Instant::now() + clock;
        let reply = self.post(message, deadline).and_then(|stream| read_reply(&stream, message, deadline));
        // The match must not go on with random moves for a released player, and be scored before the process ends.
        while IS_EXITING.load(Ordering::SeqCst) {
            thread::park();
        }
        reply
    }

    /// Sends STOP, and then ABORT unless the player has taken it. GGP-Base's cannot read a STOP with percepts.
    pub(crate) fn stop(&self, message: &Message, clock: Duration) {
        match self.ask(message, clock) {
            Ok(Reply::Done | Reply::Ready | Reply::Aborted) => *lock(&self.stage) = Stage::Released,
            _ => self.abort(),
        }
    }

    /// Sends ABORT if the player is in the match. If another thread is sending it, this waits for that.
    pub(crate) fn abort(&self) {
        let mut stage = lock(&self.stage);
        if std::mem::replace(&mut *stage, Stage::Released) == Stage::Playing {
            // There is nothing more to try if this fails.
            let _ =
                send(&self.address, &Message::Abort { id: self.match_id.clone() }, Instant::now() + self.abort_clock);
        }
    }

    fn post(&self, message: &Message, deadline: Instant) -> Result<TcpStream, SendError> {
        let mut stage = lock(&self.stage);
        if *stage == Stage::Released || self.is_halted() || IS_EXITING.load(Ordering::SeqCst) {
            return Err(SendError::Connection(io::Error::other("the match was aborted")));
        }
        *stage = Stage::Playing;
        post(&self.address, message, deadline)
    }

    fn is_halted(&self) -> bool {
        self.address.halt.as_ref().is_some_and(Stop::is_raised)
    }
}

/// Sends ABORT to every remote player that is in a match of this process, and waits a second at most for the answers.
///
/// Call this only just before the process ends, as on a signal: a match with a remote player then waits for ever, so
/// that nothing is scored. To end some matches and go on, use a [`Halt`](crate::Halt).
pub fn release_remote_players_for_exit() {
    IS_EXITING.store(true, Ordering::SeqCst);
    let _ = abort_in_background(|_| true).recv_timeout(EXIT_CLOCK);
}

/// Has ABORT sent to the players whose [`Halt`](crate::Halt) is raised, and does not wait.
pub(crate) fn release_halted_players() {
    abort_in_background(Engagement::is_halted);
}

/// Nothing is sent on the channel. It closes once all the players have answered.
fn abort_in_background(is_meant: impl Fn(&Engagement) -> bool) -> mpsc::Receiver<()> {
    let (busy, done) = mpsc::channel();
    for engagement in lock(&ENGAGEMENTS).iter().filter_map(Weak::upgrade).filter(|it| is_meant(it)) {
        let busy = busy.clone();
        // Without a thread, the player is released when its match is dropped.
        let _ = thread::Builder::new().name("abort".to_owned()).spawn(move || {
            engagement.abort();
            drop(busy);
        });
    }
    done
}
