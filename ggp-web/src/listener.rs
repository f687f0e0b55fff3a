//! The page's socket.

use std::net::{TcpListener, TcpStream};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use ggp_arena::hosting::{accept_connections, respond_and_close};
use ggp_arena::protocol::Timed;
use ggp_runtime::Stop;

use crate::http::{Refusal, Request, Response, Status};
use crate::{Site, routes};

/// The longest that a browser may be silent.
const SILENCE: Duration = Duration::from_secs(10);

impl Site {
    /// Serves until the process ends. Requests must name loopback at `port` as their host.
    pub fn serve(self, listener: &TcpListener, port: u16) {
        let site = Arc::new(self);
        accept_connections(listener, &Stop::new(), |stream| {
            let site = Arc::clone(&site);
            move || site.converse(&stream, port)
        });
    }

    fn converse(&self, stream: &TcpStream, port: u16) {
        // Browsers open connections in advance, and would take a complaint for the answer to a later request.
        if !stream.set_read_timeout(Some(SILENCE)).and_then(|()| stream.peek(&mut [0])).is_ok_and(|count| count > 0) {
            return;
        }
        let answer = |socket: Timed<'_>| {
            panic::catch_unwind(AssertUnwindSafe(|| routes::respond(self, Request::read(socket, port)?, stream)))
                .unwrap_or_else(|_| Err(Refusal::new(Status::Broken, "ggp has a bug: its terminal says more")))
                .unwrap_or_else(Response::from)
        };
        respond_and_close(stream, SILENCE, answer, |response, socket| response.write(socket));
    }
}
