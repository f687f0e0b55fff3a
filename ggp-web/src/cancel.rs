//! Costly work: only a few pieces run at once, and each ends at a deadline or when the page gives up on it.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use ggp_arena::hosting::{Slots, TICK};
use ggp_runtime::Stop;

use crate::http::Refusal;
use crate::lock;

/// The most pieces of work at once. Each takes one thread.
const WORKERS: usize = 4;

/// The means to end one request's work.
#[derive(Default)]
pub struct Cancel {
    pub stop: Stop,
    others: Mutex<Vec<Stop>>,
}

impl Cancel {
    /// Has `stop` raised too, if this request is cancelled.
    pub fn also(&self, stop: &Stop) {
        lock(&self.others).push(stop.clone());
    }

    /// Does a part of the work, with a flag of its own. Gives `None` if that had to be raised, after `time` or sooner.
    pub fn within<T>(&self, time: Duration, part: impl FnOnce(&Stop) -> T) -> Option<T> {
        let (stop, deadline) = (Stop::new().or(&self.stop), Instant::now() + time);
        let mind = || {
            if Instant::now() > deadline {
                stop.raise();
            }
        };
        Some(watched(mind, || part(&stop))).filter(|_| !stop.is_raised())
    }

    fn raise(&self) {
        self.stop.raise();
        lock(&self.others).iter().for_each(Stop::raise);
    }
}

pub struct Workers(Slots);

impl Workers {
    pub fn new() -> Self {
        Self(Slots::new(WORKERS))
    }

    /// Does `work` once a worker is free. It is cancelled after `time`, or if the page closes `stream`.
    pub fn run<T>(
        &self,
        stream: &TcpStream,
        time: Duration,
        work: impl FnOnce(&Cancel) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (cancel, deadline) = (&Cancel::default(), Instant::now() + time);
        let seconds = time.as_secs();
        let mind = || {
            if Instant::now() > deadline || is_closed(stream) {
                cancel.raise();
            }
        };
        watched(mind, || {
            let busy = || Refusal::faulty(format_args!("ggp was busy with other work for {seconds} s"));
            let _worker = self.0.wait(&cancel.stop).ok_or_else(busy)?;
            let outcome = work(cancel);
            match cancel.stop.is_raised() {
                true => Err(Refusal::faulty(format_args!("these rules take more than the limit of {seconds} s"))),
                false => outcome,
            }
        })
    }
}

/// Does `work`, while another thread calls `mind` at every tick.
fn watched<T>(mind: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                mind();
            }
        });
        work()
    })
}

fn is_closed(stream: &TcpStream) -> bool {
    let peeked = stream.set_nonblocking(true).and_then(|()| stream.peek(&mut [0]));
    stream.set_nonblocking(false).is_err() || peeked.map_or_else(|it| it.kind() != ErrorKind::WouldBlock, |it| it == 0)
}
