//! HTTP as GGP programs speak it: one message for each connection, which the player then closes.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use httparse::{EMPTY_HEADER, Header};

use super::limits;

/// What a player is asked over HTTP.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// The text of a message: the body of a `POST`, or the form-encoded path of a `GET`.
    Message(String),
    /// A browser's `OPTIONS`, which gets an empty answer.
    Preflight,
}

/// The status of a response. Referees ignore it, but it tells a person that the body is a complaint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// 200: the body is a reply.
    Ok,
    /// 400: the request or its message is at fault.
    BadRequest,
    /// 408: the request stalled.
    Timeout,
    /// 413: the request passes a limit of size.
    TooLarge,
}

/// Why no request or response could be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HttpError {
    /// The connection failed, timed out, or closed too early.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The first line or a header is malformed.
    #[error("malformed HTTP: {0}")]
    Malformed(String),
    /// See [`limits::HEAD_BYTES`] and [`limits::HEADERS`].
    #[error("the headers pass the limit of {} KiB or {} lines", limits::HEAD_BYTES >> 10, limits::HEADERS)]
    HeadTooLarge,
    /// See [`limits::BODY_BYTES`].
    #[error("the message passes the limit of {} MiB", limits::BODY_BYTES >> 20)]
    BodyTooLarge,
    /// A response's status is no success.
    #[error("status {code}: {}", reason.escape_debug())]
    Refused {
        /// The status code.
        code: u16,
        /// The start of the body.
        reason: String,
    },
}

impl HttpError {
    /// The status with which to refuse the request.
    pub fn status(&self) -> Status {
        match self {
            Self::Io(error) if error.kind() == ErrorKind::TimedOut => Status::Timeout,
            Self::HeadTooLarge | Self::BodyTooLarge => Status::TooLarge,
            _ => Status::BadRequest,
        }
    }
}

fn malformed(error: httparse::Error) -> HttpError {
    match error {
        httparse::Error::TooManyHeaders => HttpError::HeadTooLarge,
        error => HttpError::Malformed(error.to_string()),
    }
}

/// Reads a request, as a player does.
///
/// ```
/// use ggp_arena::protocol::{Request, read_request};
///
/// let request = read_request(&b"GET /%28+info+%29 HTTP/1.0\n\n"[..])?;
/// assert_eq!(request, Request::Message("( info )".to_owned()));
/// # Ok::<(), ggp_arena::protocol::HttpError>(())
/// ```
pub fn read_request(source: impl Read) -> Result<Request, HttpError> {
    let mut source = BufReader::new(source);
    let head = read_head(&mut source)?;
    let mut headers = [EMPTY_HEADER; limits::HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(malformed)?;
    match (request.method.unwrap_or_default(), request.path.unwrap_or_default()) {
        ("POST", _) => read_body(&mut source, request.headers).map(Request::Message),
        ("GET", path) => {
            let form = path.strip_prefix('/').unwrap_or(path).replace('+', " ");
            Ok(Request::Message(decode(percent_encoding::percent_decode_str(&form).collect())?))
        }
        ("OPTIONS", _) => Ok(Request::Preflight),
        (method, _) => Err(HttpError::Malformed(format!("the method is `{method:.20}`, not POST, GET or OPTIONS"))),
    }
}

/// Reads the body of a response, as a referee does.
pub fn read_response(source: impl Read) -> Result<String, HttpError> {
    let mut source = BufReader::new(source);
    let head = read_head(&mut source)?;
    let mut headers = [EMPTY_HEADER; limits::HEADERS];
    let mut response = httparse::Response::new(&mut headers);
    response.parse(&head).map_err(malformed)?;
    let body = read_body(&mut source, response.headers)?;
    match response.code.unwrap_or_default() {
        200..300 => Ok(body),
        code => Err(HttpError::Refused { code, reason: format!("{body:.200}") }),
    }
}

/// Writes a message for the player at `host`.
pub fn write_request(mut sink: impl Write, host: &str, message: &str) -> io::Result<()> {
    let request = format!(
        "POST / HTTP/1.0\r\nAccept: text/delim\r\nHost: {host}\r\nSender: GAMESERVER\r\nReceiver: {host}\r\n\
         Content-Type: text/acl\r\nContent-Length: {}\r\n\r\n{message}",
        message.len()
    );
    sink.write_all(request.as_bytes())
}

/// Writes a response, with the headers that let a referee in a browser read it.
pub fn write_response(mut sink: impl Write, status: Status, body: &str) -> io::Result<()> {
    let status = match status {
        Status::Ok => "200 OK",
        Status::BadRequest => "400 Bad Request",
        Status::Timeout => "408 Request Timeout",
        Status::TooLarge => "413 Content Too Large",
    };
    let response = format!(
        "HTTP/1.0 {status}\r\nContent-Type: text/acl\r\nContent-Length: {}\r\nAccess-Control-Allow-Origin: *\r\n\
         Access-Control-Allow-Methods: POST, GET, OPTIONS\r\nAccess-Control-Allow-Headers: Content-Type\r\n\r\n{body}",
        body.len()
    );
    sink.write_all(response.as_bytes())
}

/// Everything up to the first blank line that follows some text.
pub fn read_head(source: &mut impl BufRead) -> Result<Vec<u8>, HttpError> {
    let mut source = source.take(limits::HEAD_BYTES as u64);
    let (mut head, mut begun) = (Vec::new(), false);
    loop {
        let start = head.len();
        source.read_until(b'\n', &mut head)?;
        match &head[start..] {
            b"\n" | b"\r\n" if begun => return Ok(head),
            b"\n" | b"\r\n" => {}
            [.., b'\n'] => begun = true,
            _ if source.limit() == 0 => return Err(HttpError::HeadTooLarge),
            _ => return Err(closed_early()),
        }
    }
}

/// Without a stated length, a body ends at the close, or with its first list: the sender may be waiting for us.
fn read_body(source: &mut impl BufRead, headers: &[Header]) -> Result<String, HttpError> {
    let length = stated_length(headers)?;
    let mut body = Body::default();
    let mut bytes = source.bytes();
    while !length.map_or(body.has_list, |length| body.fills(length)) {
        match bytes.next().transpose()? {
            Some(_) if body.bytes.len() == limits::BODY_BYTES => return Err(HttpError::BodyTooLarge),
            Some(byte) => body.push(byte),
            None if body.bytes.len() < length.unwrap_or(0) => return Err(closed_early()),
            None => break,
        }
    }
    decode(body.bytes)
}

fn stated_length(headers: &[Header]) -> Result<Option<usize>, HttpError> {
    let find = |name| headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
    if find("transfer-encoding").is_some() {
        return Err(HttpError::Malformed("a body in chunks is not supported".to_owned()));
    }
    let Some(header) = find("content-length") else { return Ok(None) };
    match String::from_utf8_lossy(header.value).trim().parse() {
        Ok(length @ ..=limits::BODY_BYTES) => Ok(Some(length)),
        Ok(_) => Err(HttpError::BodyTooLarge),
        Err(error) => Err(HttpError::Malformed(format!("Content-Length: {error}"))),
    }
}

/// A body so far, with what it takes to tell whether it is whole.
#[derive(Default)]
struct Body {
    bytes: Vec<u8>,
    characters: usize,
    depth: usize,
    in_comment: bool,
    has_list: bool,
}

impl Body {
    fn push(&mut self, byte: u8) {
        self.bytes.push(byte);
        self.characters += usize::from(!matches!(byte, 0x80..0xc0));
        match byte {
            b'\n' | b'\r' => self.in_comment = false,
            _ if self.in_comment => {}
            b';' => self.in_comment = true,
            b'(' => self.depth += 1,
            b')' => {
                self.depth = self.depth.saturating_sub(1);
                self.has_list |= self.depth == 0;
            }
            _ => {}
        }
    }

    /// Programs in Java state the length in characters, so an open list may go on past that many bytes.
    fn fills(&self, length: usize) -> bool {
        self.characters >= length && self.bytes.last().is_none_or(u8::is_ascii)
            || self.bytes.len() >= length && self.depth == 0
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, HttpError> {
    String::from_utf8(bytes).map_err(|error| HttpError::Malformed(format!("the message must be UTF-8: {error}")))
}

fn closed_early() -> HttpError {
    io::Error::new(ErrorKind::UnexpectedEof, "the connection closed before the message was whole").into()
}
