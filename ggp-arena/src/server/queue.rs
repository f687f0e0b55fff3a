//! The connections whose messages have not yet been acted on.

use std::collections::VecDeque;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::hosting::lock;

/// The most requests that are read at once. One more pushes out the oldest, so stalled ones cannot bar a referee.
const READERS: usize = 16;

/// For how long a connection holds back later ones. After a pause of the whole process several PLAYs can be waiting,
/// and their threads would otherwise race.
const PRECEDENCE: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Queue {
    /// The oldest first.
    waiting: Mutex<VecDeque<(Instant, Arc<TcpStream>)>>,
    left: Condvar,
}

/// A place in the queue, which is given up when this is dropped.
pub(super) struct Ticket {
    queue: Arc<Queue>,
    pub(super) stream: Arc<TcpStream>,
    pub(super) arrival: Instant,
}

impl Queue {
    pub(super) fn enter(self: &Arc<Self>, stream: TcpStream) -> Ticket {
        let (arrival, stream) = (Instant::now(), Arc::new(stream));
        let mut waiting = lock(&self.waiting);
        if waiting.len() == READERS
            && let Some((_, oldest)) = waiting.pop_front()
        {
            let _ = oldest.shutdown(Shutdown::Read);
        }
        waiting.push_back((arrival, Arc::clone(&stream)));
        Ticket { queue: Arc::clone(self), stream, arrival }
    }
}

impl Ticket {
    /// Lets the connections that came just before this one go first.
    pub(super) fn wait_in_line(&self) {
        let is_behind = |waiting: &mut VecDeque<(Instant, _)>| {
            let mut earlier = waiting.iter().take_while(|(_, stream)| !Arc::ptr_eq(stream, &self.stream));
            earlier.any(|(arrival, _)| self.arrival.saturating_duration_since(*arrival) < PRECEDENCE)
        };
        drop(self.queue.left.wait_timeout_while(lock(&self.queue.waiting), PRECEDENCE, is_behind));
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.queue.waiting).retain(|(_, stream)| !Arc::ptr_eq(stream, &self.stream));
        self.queue.left.notify_all();
    }
}
