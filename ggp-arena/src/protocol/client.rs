//! The referee's side: one message to one player.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::timed::{Timed, time_left};
use super::{HttpError, Message, ParseError, Reply, read_response, write_request};

/// The longest wait for one of a host's addresses to accept.
const CONNECTING: Duration = Duration::from_secs(5);

/// Where a player listens: `http://host:port`, or just `host:port`.
///
/// ```
/// use ggp_arena::protocol::Address;
///
/// assert_eq!("localhost:9147".parse::<Address>()?.to_string(), "http://localhost:9147");
/// assert!("http://localhost".parse::<Address>().is_err());
/// # Ok::<(), ggp_arena::protocol::AddressError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address(Place);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Socket(SocketAddr),
    Named(String, u16),
}

/// Text that is no [`Address`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a player's address, such as http://localhost:9147")]
pub struct AddressError(String);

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
    let stream = address.connect(deadline).map_err(SendError::Connection)?;
    let mut socket = Timed { stream: &stream, deadline, silence: Duration::MAX };
    write_request(&mut socket, &address.0.to_string(), &message.to_string()).map_err(HttpError::Io)?;
    Ok(Reply::parse(message, &read_response(socket)?)?)
}

impl Address {
    fn connect(&self, deadline: Instant) -> io::Result<TcpStream> {
        let mut failure = io::Error::new(ErrorKind::NotFound, "the host has no address");
        for socket in self.resolve(deadline)? {
            match TcpStream::connect_timeout(&socket, time_left(deadline)?.min(CONNECTING)) {
                Ok(stream) => return stream.set_nodelay(true).map(|()| stream),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn resolve(&self, deadline: Instant) -> io::Result<Vec<SocketAddr>> {
        let name = match &self.0 {
            Place::Socket(socket) => return Ok(vec![*socket]),
            Place::Named(host, port) => (host.clone(), *port),
        };
        // The system's resolver has no timeout, so it gets a thread that can be left behind.
        let (found, answer) = mpsc::channel();
        thread::Builder::new().spawn(move || found.send(name.to_socket_addrs().map(Iterator::collect)))?;
        answer.recv_timeout(time_left(deadline)?).map_err(|_| ErrorKind::TimedOut)?
    }
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        Self(Place::Socket(socket))
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let bare = text.strip_prefix("http://").unwrap_or(text);
        let bare = bare.strip_suffix('/').unwrap_or(bare);
        let named = || {
            let (host, port) = bare.rsplit_once(':')?;
            let is_name = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
            is_name.then_some(Place::Named(host.to_owned(), port.parse().ok()?))
        };
        bare.parse().ok().map(Place::Socket).or_else(named).map(Self).ok_or_else(|| AddressError(text.to_owned()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://{}", self.0)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Socket(socket) => socket.fmt(f),
            Self::Named(host, port) => write!(f, "{host}:{port}"),
        }
    }
}
