//! How long an agent may think.

use std::time::Duration;

use ggp_runtime::Stop;
use pyo3::prelude::*;

use crate::errors::bad_value;
use crate::pickles;

const MOST_THREADS: usize = 1024;

/// How long an agent may think. The first limit reached ends its search.
#[pyclass(module = "ggp", frozen)]
pub struct Limits(pub ggp_runtime::Limits);

#[pymethods]
impl Limits {
    /// With neither a count nor a time, it is 10,000 playouts.
    #[new]
    #[pyo3(signature = (*, playouts=None, seconds=None, threads=1))]
    fn new(playouts: Option<u64>, seconds: Option<f64>, threads: usize) -> PyResult<Self> {
        if playouts == Some(0) {
            return Err(bad_value("`playouts` must be at least 1"));
        }
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(bad_value(format_args!("`threads` must be from 1 to {MOST_THREADS}")));
        }
        let mut limits = ggp_runtime::Limits::default().with_threads(threads);
        limits.time = seconds.map(duration).transpose()?;
        limits.playouts = playouts;
        Ok(Self(limits.or_default_count()))
    }

    /// A count of playouts. A search that has none counts the states that it visits.
    #[getter]
    fn playouts(&self) -> Option<u64> {
        self.0.playouts
    }

    /// The time from the call to its return.
    #[getter]
    fn seconds(&self) -> Option<f64> {
        self.0.time.map(|time| time.as_secs_f64())
    }

    /// How many threads may search.
    #[getter]
    fn threads(&self) -> usize {
        self.0.threads
    }

    /// Whether the referee no longer waits: the clock has run out, or the match was interrupted.
    #[getter]
    fn stopped(&self) -> bool {
        self.0.stop.as_ref().is_some_and(Stop::is_raised)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        pickles::reduce(
            py,
            ("Limits", self.playouts().filter(|_| !self.0.has_default_count()), self.seconds(), self.threads()),
        )
    }

    fn __repr__(&self) -> String {
        let playouts = self.playouts().map(|count| format!("playouts={count}, "));
        let seconds = self.seconds().map(|time| format!("seconds={time}, "));
        format!("Limits({}{}threads={})", playouts.unwrap_or_default(), seconds.unwrap_or_default(), self.threads())
    }
}

fn duration(seconds: f64) -> PyResult<Duration> {
    const DAY: Duration = Duration::from_secs(86_400);
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= DAY);
    time.ok_or_else(|| bad_value(format_args!("a time must be from 0 to {} seconds, not {seconds}", DAY.as_secs())))
}
