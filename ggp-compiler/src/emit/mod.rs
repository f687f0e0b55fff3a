//! A program as Rust.

mod accessors;
mod block;
mod docs;
mod domains;
mod enums;
mod interpreted;
pub(crate) mod kernels;
mod module;
pub(crate) mod names;
mod ranks;
mod scalar;
mod sources;
