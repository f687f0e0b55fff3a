//! How much the other side may send, and how slowly. `docs/serving.md` states the same figures.

use std::time::Duration;

/// The bytes of a first line and its headers. The path of a `GET` counts.
pub const HEAD_BYTES: usize = 64 << 10;

/// The headers of one request or response.
pub const HEADERS: usize = 64;

/// The bytes of one message or reply.
pub const BODY_BYTES: usize = 4 << 20;

/// Brackets open at once: as many as in a rule sheet, and two for the message and its list of rules.
pub const NESTING: usize = 258;

/// The rules in a message, or the moves in a joint move.
pub const ITEMS: usize = 200_000;

/// The percepts in a message.
pub const PERCEPTS: usize = 10_000;

/// The bytes of a match's id.
pub const ID_BYTES: usize = 256;

/// A start, play or preview clock.
pub const CLOCK: Duration = Duration::from_secs(7 * 24 * 60 * 60);
