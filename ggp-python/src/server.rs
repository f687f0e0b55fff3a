//! A player server that runs inside Python.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use ggp_arena::Entrant;
use ggp_arena::server::{self, Event, Running};
use ggp_compiler::Repertoire;
use pyo3::prelude::*;

use crate::errors::{self, bad_value};
use crate::game::Game;
use crate::interrupt::lock;
use crate::limits::Limits;
use crate::matches::Participant;
use crate::party::Party;
use crate::python_agent::Factory;

#[pyclass(module = "ggp._native", frozen)]
pub struct Server {
    running: Mutex<Option<Running>>,
    party: Party,
    #[pyo3(get)]
    address: String,
}

/// The options of `ggp.serve`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    host: String,
    port: u16,
    name: String,
    /// Its time is the margin.
    limits: Py<Limits>,
    seed: u64,
    log: Option<Py<PyAny>>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(agent: Participant, games: Vec<Game>, options: Options) -> PyResult<Self> {
        let (Options { host, port, name, limits, seed, log }, party) = (options, Party::new()?);
        // Nobody waits for a match, so an exception is printed, as one in a thread of Python's own would be.
        let print = move |error: PyErr| {
            drop(party.attach(|py| {
                error.display(py);
                Ok(())
            }))
        };
        let (entrant, factory) = match agent {
            Participant::Named(text) => (text.parse::<Entrant>().map_err(bad_value)?, None),
            Participant::Python(name, make) => {
                let factory = Factory::new(make, party, None, print);
                let own = Arc::clone(&factory);
                (Entrant::new(name, move || own.agent("game")), Some(factory))
            }
        };
        let mut known = Repertoire::new();
        for (game, number) in games.iter().zip(0_usize..) {
            known.add(&number.to_string(), Arc::clone(&game.core)).map_err(errors::from_compiler)?;
        }
        let recognise = move |sheet: &_| {
            let (number, renamed) = known.recognise(sheet)?;
            let own = &games[number.parse::<usize>().ok()?];
            factory.iter().for_each(|factory| factory.know_as(&renamed, own.clone()));
            Some(renamed)
        };
        let (threads, margin) = (limits.get().0.threads, limits.get().0.time);
        let mut server =
            server::Server::new(entrant).with_name(&name).with_threads(threads).with_seed(seed).with_games(recognise);
        // The server's limit is for the whole process, and a network's library alone may be past it.
        server = server.with_memory(usize::MAX);
        if let Some(margin) = margin {
            server = server.with_margin(margin);
        }
        server = server.with_log(move |event| match &log {
            Some(log) => party.attach(|py| log.call1(py, (event.to_string(),)).map(drop)).unwrap_or_else(print),
            // Otherwise random moves would pass for the agent's.
            None if matches!(event, Event::Trouble { .. }) => _ = writeln!(io::stderr(), "{event}"),
            None => {}
        });
        let running = server.listen((host.as_str(), port))?;
        Ok(Self { address: format!("http://{}", running.address()), running: Mutex::new(Some(running)), party })
    }

    /// Closes the port, and ends the match in play.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| drop(lock(&self.running).take()));
        self.party.dismiss(py)
    }
}
