//! The referee's side: one message to one player.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::timed::Timed;
use super::{Address, HttpError, Message, ParseError, Reply, read_response, write_request};

/// Why a message got no reply.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The player took the connection, but had not answered by the deadline.
    #[error("no reply in time")]
    Timeout,
    /// The player could not be reached, or hung up.
    #[error("the connection failed: {0}")]
    Connection(io::Error),
    /// The player answered, but not with a reply. This says what is wrong.
    #[error("the reply is unusable: {0}")]
    Malformed(String),
}

impl From<HttpError> for SendError {
    fn from(error: HttpError) -> Self {
        match error {
            HttpError::Io(error) if error.kind() == ErrorKind::TimedOut => Self::Timeout,
            HttpError::Io(error) => Self::Connection(error),
            error => Self::Malformed(error.to_string()),
        }
    }
}

impl From<ParseError> for SendError {
    fn from(error: ParseError) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// Sends `message` once, and waits for the reply until `deadline`.
///
/// Never send a [`Message::Play`] again after an error: the player may have applied its step.
///
/// ```no_run
/// use std::time::{Duration, Instant};
/// use ggp_arena::protocol::{Message, send};
///
/// let reply = send(&"localhost:9147".parse()?, &Message::Info, Instant::now() + Duration::from_secs(1))?;
/// println!("{reply}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn send(address: &Address, message: &Message, deadline: Instant) -> Result<Reply, SendError> {
    read_reply(&post(address, message, deadline)?, message, deadline)
}

/// The first half of [`send`]. Once it returns, the message is ahead of any later one.
pub(crate) fn post(address: &Address, message: &Message, deadline: Instant) -> Result<TcpStream, SendError> {
    let stream = address.connect(deadline).map_err(SendError::Connection)?;
    let mut socket = Timed { stream: &stream, deadline, silence: Duration::MAX };
    write_request(&mut socket, &address.host_and_port(), &message.to_string()).map_err(HttpError::Io)?;
    Ok(stream)
}

/// The second half of [`send`].
pub(crate) fn read_reply(stream: &TcpStream, message: &Message, deadline: Instant) -> Result<Reply, SendError> {
    Ok(Reply::parse(message, &read_response(Timed { stream, deadline, silence: Duration::MAX })?)?)
}
