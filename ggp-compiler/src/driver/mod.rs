//! The doors to the compiler: the macro, build scripts, and loading at run time.

pub(crate) mod build;
mod cache;
mod choice;
pub(crate) mod expand;
#[cfg(feature = "rustc")]
mod library;
pub(crate) mod load;
pub(crate) mod repertoire;
