//! What a tournament's results come to.

use std::path::PathBuf;

use ggp_arena::tournament::{self as arena, Breakdown, By, Format, Results};
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::interrupt::interruptible;
use crate::tournament::failure;

/// The standings of a tournament. It prints as a table.
#[pyclass(module = "ggp", frozen)]
pub struct Report(arena::Report, [Breakdown; 8]);

impl Report {
    /// It keeps every table, since the results may change or go.
    pub fn of(results: &Results) -> PyResult<Self> {
        Ok(Self(results.report(None).map_err(failure)?, results.breakdowns(By::ALL).map_err(failure)?))
    }

    fn breakdown(&self, keys: &[String]) -> PyResult<&Breakdown> {
        let found = By::named(keys).and_then(|by| self.1.iter().find(|table| table.by == by));
        found.ok_or_else(|| bad_value(format_args!("`by` may list only {}, unlike {keys:?}", By::KEYS.join(", "))))
    }
}

#[pymethods]
impl Report {
    /// The matches that have a result.
    #[getter]
    fn played(&self) -> u32 {
        self.0.played
    }

    /// How many of them differ in their game, seating or moves.
    #[getter]
    fn distinct(&self) -> u32 {
        self.0.distinct
    }

    /// How many of them count in intervals and ratings. The rest were only repeated, by agents without chance.
    #[getter]
    fn counted(&self) -> u32 {
        self.0.counted
    }

    /// The matches that the file calls for.
    #[getter]
    fn planned(&self) -> u32 {
        self.0.planned
    }

    /// Crashes, illegal moves, faults of sheets and unplayed matches, in words.
    #[getter]
    fn problems(&self) -> Vec<String> {
        self.0.problems.iter().map(in_words).collect()
    }

    /// What the compiler finds doubtful in the sheets.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(in_words).collect()
    }

    /// The report as `table`, `markdown`, `csv`, `json`, `html`, `latex` or `svg`. With `by`, the table of `rows`.
    #[pyo3(signature = (format, *, by=None))]
    fn render(&self, format: &str, by: Option<Vec<String>>) -> PyResult<String> {
        let unknown = || bad_value(format_args!("`{format}` is not one of {}", Format::names().join(", ")));
        let format = Format::named(format).ok_or_else(unknown)?;
        by.map_or_else(|| Ok(self.0.render(format)), |keys| Ok(self.breakdown(&keys)?.render(format)))
    }

    /// A dict for each agent, split by any of `game`, `opponent` and `role`. It has the time and playouts used.
    #[pyo3(signature = (*, by=None))]
    fn rows<'py>(&self, py: Python<'py>, by: Option<Vec<String>>) -> PyResult<Bound<'py, PyAny>> {
        let text = self.breakdown(&by.unwrap_or_default())?.render(Format::Json);
        py.import("json")?.call_method1("loads", (text,))?.get_item("rows")
    }

    fn __str__(&self) -> String {
        self.0.render(Format::Table)
    }

    fn __repr__(&self) -> String {
        format!("<ggp.Report: {} of {} matches played>", self.0.played, self.0.planned)
    }
}

/// Reports on a results file, even while a run goes on.
#[pyfunction]
pub fn read_report(py: Python<'_>, results: PathBuf) -> PyResult<Report> {
    interruptible(py, move |_| Report::of(&Results::open(results).map_err(failure)?))
}

/// Deletes some agents or sweeps from a results file, with every match that they played. Gives the number of those.
#[pyfunction]
pub fn drop_agents(py: Python<'_>, results: PathBuf, agents: Vec<String>) -> PyResult<usize> {
    interruptible(py, move |_| Results::open(results).and_then(|mut file| file.drop_agents(&agents)).map_err(failure))
}

fn in_words(problem: &arena::Problem) -> String {
    match &problem.game {
        Some(game) => format!("{game}: {}", problem.what),
        None => problem.what.clone(),
    }
}
