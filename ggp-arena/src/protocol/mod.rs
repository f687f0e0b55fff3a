//! The GGP wire protocol: messages, replies, and the HTTP that carries them.
//!
//! Reading takes what the referees and players in use send: any case, any spacing, bare line feeds, and no `Host` or
//! `Content-Length`. Writing keeps to what all of them read. Names keep their spelling in both directions.
//!
//! ```
//! use ggp_arena::protocol::{Message, Reply};
//!
//! let message: Message = "( PLAY m.1 (( DROP 3 ) NOOP ) )".parse()?;
//! assert_eq!(message.to_string(), "(PLAY m.1 ((DROP 3) NOOP))");
//!
//! let reply = Reply::parse(&message, r#"(DROP 4) (taunt "ha :)")"#)?;
//! assert_eq!(reply, Reply::Move("(DROP 4)".parse()?));
//! # Ok::<(), ggp_arena::protocol::ParseError>(())
//! ```

mod address;
mod client;
mod http;
#[doc(hidden)]
pub mod limits;
mod message;
mod reply;
mod step;
mod term;
mod timed;

pub use address::{Address, AddressError};
pub use client::{SendError, send};
pub(crate) use client::{post, read_reply};
#[doc(hidden)]
pub use http::{HttpError, Request, Status, read_head, read_request, read_response, write_request, write_response};
pub use message::Message;
pub use reply::Reply;
pub use step::Step;
pub use term::{ParseError, Term};
#[doc(hidden)]
pub use timed::Timed;
