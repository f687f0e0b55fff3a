//! Who can fill a role, and how the referee reaches each kind.

pub(crate) mod agent_thread;
pub(crate) mod agent_view;
pub(crate) mod engagement;
pub(crate) mod entrant;
pub(crate) mod halt;
pub(crate) mod player;
pub(crate) mod remote;
