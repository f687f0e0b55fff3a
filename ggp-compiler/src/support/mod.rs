//! Small structures that several stages use.

pub(crate) mod components;
pub(crate) mod ids;
