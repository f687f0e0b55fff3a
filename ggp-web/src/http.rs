//! One request and one response for each connection, and the guards against other sites.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Write};

use ggp_arena::protocol::{HttpError, limits, read_head};
use ggp_runtime::Role;
use serde::Serialize;
use serde_json::json;

use crate::diagnostic::Diagnostic;

/// The page runs its own files, talks to this server, and takes no markup but a tournament's report.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types report";

#[derive(Clone, Copy, Debug)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    /// The file on disk is not what the page last saw.
    Conflict = 409,
    /// The sheet has left the cache, and the page should load it again.
    Gone = 410,
    TooLarge = 413,
    /// The request is in order, but the rules, a move or an agent is at fault.
    Faulty = 422,
    Broken = 500,
}

/// Why a request was not met, in words for the person at the page.
#[derive(Debug)]
pub struct Refusal {
    status: Status,
    reason: Box<Diagnostic>,
    /// The joint move of the line that is at fault, from 1.
    step: Option<usize>,
    /// The role whose player is at fault.
    role: Option<usize>,
}

impl Refusal {
    pub fn new(status: Status, reason: impl Display) -> Self {
        Self { status, reason: Diagnostic::plain(reason).into(), step: None, role: None }
    }

    pub fn at_step(mut self, step: usize) -> Self {
        self.reason.message.insert_str(0, &format!("move {step}: "));
        Self { step: Some(step), ..self }
    }

    pub fn of_role(self, role: Role) -> Self {
        Self { role: Some(role.index()), ..self }
    }

    pub fn faulty(reason: impl Display) -> Self {
        Self::new(Status::Faulty, reason)
    }
}

impl From<ggp_compiler::Error> for Refusal {
    fn from(error: ggp_compiler::Error) -> Self {
        Diagnostic::from(&error).into()
    }
}

impl From<Diagnostic> for Refusal {
    fn from(reason: Diagnostic) -> Self {
        Self { status: Status::Faulty, reason: reason.into(), step: None, role: None }
    }
}

impl From<HttpError> for Refusal {
    fn from(error: HttpError) -> Self {
        let is_large = matches!(error, HttpError::HeadTooLarge | HttpError::BodyTooLarge);
        Self::new(if is_large { Status::TooLarge } else { Status::BadRequest }, error)
    }
}

pub type Reply = Result<serde_json::Value, Refusal>;

pub enum Request {
    Get { path: String },
    Post { path: String, body: Vec<u8> },
}

impl Request {
    /// Reads a request, unless it is for another host than loopback at `port`, or another site's page sent it.
    pub fn read(source: impl Read, port: u16) -> Result<Self, Refusal> {
        let mut source = BufReader::new(source);
        let head = read_head(&mut source)?;
        let mut headers = [httparse::EMPTY_HEADER; limits::HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(|error| HttpError::Malformed(error.to_string()))?;
        let header = |name: &str| {
            let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
        };

        let host = header("host").filter(|host| is_loopback(host, port));
        let host = host.ok_or_else(|| Refusal::new(Status::Forbidden, format!("the Host must be 127.0.0.1:{port}")))?;
        if header("origin").is_some_and(|origin| origin != format!("http://{host}")) {
            return Err(Refusal::new(Status::Forbidden, "requests from another origin are refused"));
        }
        let path = request.path.and_then(|target| target.split('?').next()).unwrap_or_default().to_owned();
        match request.method {
            Some("GET") => Ok(Self::Get { path }),
            // No form can send this type, and a script on another site would have to ask first.
            Some("POST") if header("content-type").is_some_and(|it| it.starts_with("application/json")) => {
                let length = header("content-length").and_then(|length| length.parse().ok());
                Ok(Self::Post { path, body: read_body(source, length)? })
            }
            _ => Err(Refusal::new(Status::BadRequest, "expected a GET, or a POST of application/json")),
        }
    }
}

/// Any other name could be a stranger's that resolves to loopback.
fn is_loopback(host: &str, port: u16) -> bool {
    let (name, given) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name) && given == port.to_string()
}

fn read_body(mut source: impl Read, length: Option<usize>) -> Result<Vec<u8>, HttpError> {
    let mut body = match length {
        Some(length @ ..=limits::BODY_BYTES) => vec![0; length],
        Some(_) => return Err(HttpError::BodyTooLarge),
        None => return Err(HttpError::Malformed("a POST needs a Content-Length".to_owned())),
    };
    source.read_exact(&mut body)?;
    Ok(body)
}

pub struct Response {
    status: Status,
    media_type: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub fn text(media_type: &'static str, text: &str) -> Self {
        Self { status: Status::Ok, media_type, body: text.into() }
    }

    pub fn json(value: &impl Serialize) -> Self {
        let body = serde_json::to_vec(value).expect("every key is a string");
        Self { status: Status::Ok, media_type: "application/json", body }
    }

    pub fn write(&self, mut sink: impl Write) -> io::Result<()> {
        let Self { status, media_type, body } = self;
        let head = format!(
            "HTTP/1.1 {} {status:?}\r\nContent-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\
             Connection: close\r\nCache-Control: no-store\r\nContent-Security-Policy: {POLICY}\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n\r\n",
            *status as u16,
            body.len()
        );
        sink.write_all(&[head.as_bytes(), body].concat())
    }
}

impl From<Refusal> for Response {
    fn from(Refusal { status, reason, step, role }: Refusal) -> Self {
        Self { status, ..Self::json(&json!({ "error": reason, "step": step, "role": role })) }
    }
}
