//! What all of a server's threads share.

use super::Server;
use super::event::Log;
use crate::hosting::Slots;

pub(super) struct Shared {
    pub(super) server: Server,
    pub(super) log: Log,
    /// Work that was abandoned takes a moment to notice. These keep a run of STARTs from piling it up.
    pub(super) sessions: Slots,
    pub(super) compilers: Slots,
}
