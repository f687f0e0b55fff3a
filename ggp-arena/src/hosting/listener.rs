//! A socket with a thread for each connection, which carries one request and one response.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::time::{Duration, Instant};
use std::{io, thread};

use ggp_runtime::Stop;

use super::memory::COMPILER_STACK_BYTES;
use super::{Slots, TICK};
use crate::protocol::Timed;

/// The most connections that are served at once. Later ones wait in the system's queue.
const CONNECTIONS: usize = 32;
/// The longest that a request may take to arrive, or a response to leave.
const TRANSFER: Duration = Duration::from_secs(10);
/// Closing a socket with unread bytes resets it, which can destroy the response. So they are read for this long.
const LINGER: Duration = Duration::from_millis(500);

/// Gives each connection to `admit` in the order of arrival, and runs what that returns on a thread of its own.
///
/// It returns at the first connection after `closing` is raised.
pub fn accept_connections<J: FnOnce() + Send + 'static>(
    listener: &TcpListener,
    closing: &Stop,
    mut admit: impl FnMut(TcpStream) -> J,
) {
    let connections = Slots::new(CONNECTIONS);
    while let Some(slot) = connections.wait(closing) {
        match listener.accept() {
            _ if closing.is_raised() => break,
            Ok((stream, _)) => {
                let (job, thread) = (admit(stream), thread::Builder::new().name("connection".to_owned()));
                // If the system has no thread to give, the connection just closes.
                let _ = thread.stack_size(COMPILER_STACK_BYTES).spawn(move || {
                    job();
                    drop(slot);
                });
            }
            // Such as too many open files, which passes.
            Err(_) => thread::sleep(TICK),
        }
    }
}

/// Has `answer` read a request from `stream` and `write` send the response, each with pauses of up to `silence`.
pub fn respond_and_close<R>(
    stream: &TcpStream,
    silence: Duration,
    answer: impl FnOnce(Timed<'_>) -> R,
    write: impl FnOnce(R, Timed<'_>) -> io::Result<()>,
) {
    let socket = |time| Timed { stream, deadline: Instant::now() + time, silence };
    let response = answer(socket(TRANSFER));
    // An error here means that the other side has gone, and there is nobody left to tell.
    let _ = (stream.set_nodelay(true))
        .and_then(|()| write(response, socket(TRANSFER)))
        .and_then(|()| stream.shutdown(Shutdown::Write))
        .and_then(|()| io::copy(&mut socket(LINGER), &mut io::sink()));
}
