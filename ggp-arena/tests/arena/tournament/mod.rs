mod chance;
mod evidence;
mod experiments;
mod file;
mod play;
mod reports;
mod resume;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use ggp_agents::Registry;
use ggp_arena::tournament::{self, Error, Plan, Report, Results};
use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

/// Roles get 10, 20 and 90, whatever they do.
const THREE_ROLES: &str = "(role a) (role b) (role c) (<= (legal ?r go) (role ?r)) (next done)
    (<= terminal (true done)) (goal a 10) (goal b 20) (goal c 90)";

/// A folder with a tournament in it.
struct Folder {
    root: TempDir,
    registry: Registry,
}

impl Folder {
    fn new() -> Self {
        Self { root: TempDir::new().unwrap(), registry: Registry::default() }
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    fn plan(&self, toml: &str) -> Result<Plan, Error> {
        Plan::read(self.write("t.toml", toml), &self.registry)
    }

    fn results_path(&self) -> PathBuf {
        self.root.path().join("t.sqlite")
    }

    fn run_on(&self, workers: usize, toml: &str) -> Result<Report, Error> {
        let plan = self.plan(toml)?;
        let mut results = Results::prepare(plan.results_path(), &plan)?;
        tournament::run(&plan, &mut results, &self.registry, NonZeroUsize::new(workers).unwrap(), &mut |_| {})?;
        results.report(None)
    }

    fn run(&self, toml: &str) -> Result<Report, Error> {
        self.run_on(3, toml)
    }

    fn database(&self) -> Connection {
        Connection::open(self.results_path()).unwrap()
    }

    /// The rows of a query, with spaces between their values.
    fn query(&self, query: &str) -> Vec<String> {
        let text = |value| match value {
            Value::Text(text) => text,
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => number.to_string(),
            _ => "-".to_owned(),
        };
        let line =
            |row: &rusqlite::Row| Ok((0..).map_while(|at| row.get(at).ok()).map(text).collect::<Vec<_>>().join(" "));
        self.database().prepare(query).unwrap().query_map([], line).unwrap().map(Result::unwrap).collect()
    }

    fn dump(&self) -> [Vec<String>; 13] {
        [
            "settings", "plan", "games", "agents", "matches", "seats", "moves", "failures", "traces", "problems",
            "warnings", "variants", "efforts",
        ]
        .map(|table| self.query(&format!("SELECT * FROM {table}")))
    }
}

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, words: &str) {
    let error = result.err().map(|error| error.to_string());
    assert!(error.as_ref().is_some_and(|error| error.contains(words)), "want {words:?}: {error:?}");
}
