//! Where a player listens, and how to reach it.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use ggp_runtime::Stop;

use super::timed::time_left;
use crate::hosting::lock;

/// The longest wait for one of a host's addresses to accept.
const CONNECTING: Duration = Duration::from_secs(5);

/// The socket at which each place last accepted. A refusal takes Windows two seconds, which may be a whole clock.
/// It is kept for the process, since a tournament reads its players' addresses anew for each match.
static LAST_REACHED: LazyLock<Mutex<HashMap<Place, SocketAddr>>> = LazyLock::new(Mutex::default);

/// Where a player listens: `http://host:port`, or just `host:port`.
///
/// ```
/// use ggp_arena::protocol::Address;
///
/// assert_eq!("localhost:9147".parse::<Address>()?.to_string(), "http://localhost:9147");
/// assert!("http://localhost".parse::<Address>().is_err());
/// # Ok::<(), ggp_arena::protocol::AddressError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Address {
    place: Place,
    /// The flag of the [`Halt`](crate::Halt) that guards this player. It is no part of the address's identity.
    pub(crate) halt: Option<Stop>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Socket(SocketAddr),
    Named(String, u16),
}

/// Text that is no [`Address`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a player's address, such as http://localhost:9147")]
pub struct AddressError(String);

impl Address {
    fn at(place: Place) -> Self {
        Self { place, halt: None }
    }

    pub(super) fn host_and_port(&self) -> String {
        self.place.to_string()
    }

    pub(super) fn connect(&self, deadline: Instant) -> io::Result<TcpStream> {
        let stream = match &self.place {
            Place::Socket(socket) => connect_to_any(&[*socket], deadline)?,
            Place::Named(host, port) => connect_by_name(&self.place, deadline, || resolve(host, *port, deadline))?,
        };
        stream.set_nodelay(true).map(|()| stream)
    }
}

/// Tries the socket that worked last. Only if that fails is the name looked up again.
fn connect_by_name(
    place: &Place,
    deadline: Instant,
    look_up: impl FnOnce() -> io::Result<Vec<SocketAddr>>,
) -> io::Result<TcpStream> {
    let known = lock(&LAST_REACHED).get(place).copied();
    let patience = (time_left(deadline)? / 2).min(CONNECTING);
    if let Some(stream) = known.and_then(|socket| TcpStream::connect_timeout(&socket, patience).ok()) {
        return Ok(stream);
    }
    let mut sockets = look_up()?;
    // Most players listen on IPv4, and many on nothing else.
    sockets.sort_by_key(SocketAddr::is_ipv6);
    let stream = connect_to_any(&sockets, deadline)?;
    lock(&LAST_REACHED).insert(place.clone(), stream.peer_addr()?);
    Ok(stream)
}

/// Each socket gets its share of the time, so that a silent one cannot keep the others from being tried.
fn connect_to_any(sockets: &[SocketAddr], deadline: Instant) -> io::Result<TcpStream> {
    let mut failure = io::Error::new(ErrorKind::NotFound, "the host has no address");
    for (tried, socket) in sockets.iter().enumerate() {
        let share = time_left(deadline)? / (sockets.len() - tried) as u32;
        match TcpStream::connect_timeout(socket, share.min(CONNECTING)) {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

fn resolve(host: &str, port: u16, deadline: Instant) -> io::Result<Vec<SocketAddr>> {
    // The system's resolver has no timeout, so it gets a thread that can be left behind.
    let (name, (found, answer)) = ((host.to_owned(), port), mpsc::channel());
    thread::Builder::new().spawn(move || found.send(name.to_socket_addrs().map(Iterator::collect)))?;
    answer.recv_timeout(time_left(deadline)?).map_err(|_| ErrorKind::TimedOut)?
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl Eq for Address {}

impl Hash for Address {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.place.hash(state);
    }
}

impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        Self::at(Place::Socket(socket))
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
        bare.parse().ok().map(Place::Socket).or_else(named).map(Self::at).ok_or_else(|| AddressError(text.to_owned()))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://{}", self.place)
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

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn the_socket_that_worked_is_kept_until_it_fails() {
        let [first, second] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [one, two] = [&first, &second].map(|listener| listener.local_addr().unwrap());
        let (place, deadline) = (Place::Named("player".to_owned(), 1), Instant::now() + Duration::from_secs(60));
        let reach = |sockets: &[SocketAddr]| {
            connect_by_name(&place, deadline, || Ok(sockets.to_vec())).unwrap().peer_addr().unwrap()
        };
        assert_eq!([reach(&[one]), reach(&[two, one])], [one, one]);
        drop(first);
        assert_eq!([reach(&[one, two]), reach(&[])], [two, two]);
    }
}
