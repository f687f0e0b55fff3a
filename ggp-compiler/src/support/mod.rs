//! Small structures that several stages use.

mod components;
mod ids;
pub(crate) mod isomorphism;
mod threads;

pub(crate) use components::for_each_component;
pub(crate) use ids::id;
pub(crate) use threads::Threads;

/// A map that keeps the order of insertion, so that a sheet compiles to the same bytes on every build.
pub(crate) type FxIndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
pub(crate) type FxIndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
