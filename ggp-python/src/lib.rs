//! `ggp._native`: the part of the Python package that is written in Rust. Its types are in `python/ggp/_native.pyi`.

mod batch;
mod encoding;
mod errors;
mod game;
mod history;
mod interrupt;
mod limits;
mod matches;
mod party;
mod pickles;
mod python_agent;
mod report;
mod search;
mod searcher;
mod server;
mod solve;
mod state;
mod tables;
mod terms;
mod tournament;
mod view;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::encoding::Encoding;
    #[pymodule_export]
    use crate::game::{Game, bundled_games, parse_game, read_game};
    #[pymodule_export]
    use crate::limits::Limits;
    #[pymodule_export]
    use crate::matches::play_match;
    #[pymodule_export]
    use crate::party::shut_down;
    #[pymodule_export]
    use crate::report::{Report, drop_agents, read_report};
    #[pymodule_export]
    use crate::search::Search;
    #[pymodule_export]
    use crate::searcher::{Searcher, agents};
    #[pymodule_export]
    use crate::server::Server;
    #[pymodule_export]
    use crate::solve::solve;
    #[pymodule_export]
    use crate::state::{State, state_with_facts};
    #[pymodule_export]
    use crate::tournament::{Job, Tournament, Venue};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
