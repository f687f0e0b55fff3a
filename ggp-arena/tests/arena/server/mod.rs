//! The player server, driven over loopback.
//!
//! Clocks are long, so that a loaded machine passes. Where a clock must run out, a wide margin ends it early.

mod agents;
mod engines;
mod percepts;
mod requests;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ggp_arena::protocol::write_request;
use ggp_arena::server::{Event, Running, Server};

const LONG: Duration = Duration::from_secs(60);

/// Two roles take turns to pick one of four things, until `d` is gone.
const PICKING: &str = "
    (role Ann) (role Bob) (thing A) (thing B) (thing C) (thing D) (init (turn Ann))
    (<= (legal ?p (Pick ?t)) (true (turn ?p)) (thing ?t) (not (true (gone ?t))))
    (<= (legal ?p NoOp) (role ?p) (not (true (turn ?p))))
    (<= (next (gone ?t)) (does ?p (Pick ?t)))
    (<= (next (gone ?t)) (true (gone ?t)))
    (<= (next (turn ?p)) (does ?p NoOp))
    (<= terminal (true (gone D)))
    (<= (goal ?p 0) (true (turn ?p)))
    (<= (goal ?p 100) (role ?p) (not (true (turn ?p))))";

/// Ann's moves at the start of [`PICKING`].
const PICKS: [&str; 4] = ["(Pick A)", "(Pick B)", "(Pick C)", "(Pick D)"];

struct Table {
    running: Running,
    events: Receiver<Event>,
}

/// A server whose agent plays the move that sorts first.
fn predictable() -> Server {
    Server::new("legal".parse().unwrap())
}

impl Table {
    fn new(server: Server) -> Self {
        let (log, events) = mpsc::channel();
        Self { running: server.with_log(move |event| _ = log.send(event)).listen("127.0.0.1:0").unwrap(), events }
    }

    /// A server that has been started as Ann in the match `m`, with clocks of 20 s.
    fn picking(server: Server) -> Self {
        let table = Self::new(server);
        assert_eq!(table.say(&format!("(start m Ann ({PICKING}) 20 20)")), "ready");
        table
    }

    fn connect(&self) -> TcpStream {
        connect(self.running.address())
    }

    /// Sends a message, without waiting for its answer.
    fn post(&self, message: &str) -> JoinHandle<String> {
        let (address, mut request) = (self.running.address(), Vec::new());
        write_request(&mut request, "localhost", message).unwrap();
        thread::spawn(move || exchange(address, &request))
    }

    fn say(&self, message: &str) -> String {
        self.post(message).join().unwrap()
    }

    /// Skips the log up to a line that has `words`.
    #[track_caller]
    fn await_log(&self, words: &str) {
        let mut log = std::iter::from_fn(|| self.events.recv_timeout(LONG).ok());
        assert!(log.any(|event| event.to_string().contains(words)), "{words:?} was never logged");
    }
}

fn connect(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(LONG)).unwrap();
    stream
}

/// The answer to a whole request. A stall between connecting and writing earns a 408, which changes nothing.
fn exchange(address: SocketAddr, request: &[u8]) -> String {
    let attempt = |_| {
        let mut stream = connect(address);
        stream.write_all(request).unwrap();
        hear(stream)
    };
    (0..5).map(attempt).find(|answer| !answer.starts_with("408")).expect("every attempt timed out")
}

/// Reads until the server closes. Gives the body, after the status if that is not 200.
fn hear(mut stream: TcpStream) -> String {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    assert!(head.contains(&format!("\r\nContent-Length: {}\r\n", body.len())), "{head}");
    assert!(head.contains("\r\nAccess-Control-Allow-Origin: *\r\n"), "{head}");
    match &head["HTTP/1.0 ".len()..][..3] {
        "200" => body.to_owned(),
        status => format!("{status} {body}"),
    }
}

#[track_caller]
fn assert_refused(answer: &str, status: &str, words: &str) {
    assert!(answer.starts_with(status) && answer.contains(words), "want {status} and {words:?}: {answer}");
}
