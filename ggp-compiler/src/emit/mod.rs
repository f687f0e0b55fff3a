//! A program as Rust.

mod block;
mod docs;
mod interpreted;
pub(crate) mod kernels;
mod lanes;
mod module;
pub(crate) mod names;
mod scalar;
