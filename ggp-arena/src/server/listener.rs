//! The server's socket.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ggp_runtime::Stop;

use super::dispatcher::Dispatcher;
use super::queue::{Queue, Ticket};
use crate::hosting::{accept_connections, respond_and_close};
use crate::protocol::{Message, Request, Status, Timed, read_request, write_response};

/// The longest pause in a request or a response.
const SILENCE: Duration = Duration::from_secs(2);

/// A server at work. Dropping it closes the port and ends the match.
#[must_use = "the server stops when this is dropped"]
pub struct Running {
    address: SocketAddr,
    closing: Stop,
    thread: Option<JoinHandle<()>>,
}

impl Running {
    pub(super) fn new(listener: TcpListener, dispatcher: Dispatcher) -> io::Result<Self> {
        let (address, closing) = (listener.local_addr()?, Stop::new());
        let stop = closing.clone();
        let thread =
            thread::Builder::new().name("listener".to_owned()).spawn(move || accept(&listener, dispatcher, &stop))?;
        Ok(Self { address, closing, thread: Some(thread) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until the process ends.
    pub fn wait(self) -> ! {
        loop {
            thread::park();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.closing.raise();
        let mut own = self.address;
        if own.ip().is_unspecified() {
            own.set_ip(if own.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        // Only a connection wakes a thread that is waiting for one.
        if let (Ok(_), Some(thread)) = (TcpStream::connect_timeout(&own, SILENCE), self.thread.take()) {
            let _ = thread.join();
        }
    }
}

fn accept(listener: &TcpListener, dispatcher: Dispatcher, closing: &Stop) {
    let (dispatcher, queue) = (Arc::new(dispatcher), Arc::new(Queue::default()));
    accept_connections(listener, closing, |stream| {
        let (dispatcher, ticket) = (Arc::clone(&dispatcher), queue.enter(stream));
        move || converse(&dispatcher, ticket)
    });
    dispatcher.close();
}

fn converse(dispatcher: &Dispatcher, ticket: Ticket) {
    let stream = Arc::clone(&ticket.stream);
    let answer = |socket: Timed<'_>| match respond(dispatcher, ticket, socket) {
        Ok(reply) => (Status::Ok, reply),
        Err((status, reason)) => {
            dispatcher.note_refusal(reason.clone());
            (status, reason + "\n")
        }
    };
    respond_and_close(&stream, SILENCE, answer, |(status, body), socket| write_response(socket, status, &body));
}

fn respond(dispatcher: &Dispatcher, ticket: Ticket, socket: Timed) -> Result<String, (Status, String)> {
    let message = match read_request(socket).map_err(|error| (error.status(), error.to_string()))? {
        Request::Preflight => return Ok(String::new()),
        Request::Message(text) => text.parse::<Message>().map_err(|error| (Status::BadRequest, error.to_string()))?,
    };
    ticket.wait_in_line();
    let (arrival, answer) = (ticket.arrival, dispatcher.receive(message, ticket.arrival));
    drop(ticket);
    dispatcher.settle(answer, arrival).map(|reply| reply.to_string()).map_err(|reason| (Status::BadRequest, reason))
}
