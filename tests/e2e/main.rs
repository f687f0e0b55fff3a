//! End-to-end tests: from a rule sheet to a played match, on every engine.

mod allocation;
mod bundled;
mod hidden;
mod interpreted;
mod known_values;
mod lanes;
mod position;
mod support;
mod turns;
mod typed;
mod user_crates;
mod views;
