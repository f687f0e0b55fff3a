//! Information-set search.
