//! Games and agents for the tests within this crate.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Agent, Game};

use crate::{Options, Spec};

pub(crate) fn load(rules: &str) -> Arc<dyn Game> {
    Sheet::parse("test.kif", rules).unwrap().load(None).unwrap()
}

pub(crate) fn bundled(name: &str) -> Arc<dyn Game> {
    load(ggp_games::find(name).unwrap().rules)
}

pub(crate) fn agent(spec: &str) -> Box<dyn Agent> {
    spec.parse::<Spec>().unwrap().build()
}

pub(crate) fn options(spec: &str) -> Options {
    spec.parse::<Spec>().unwrap().options
}
