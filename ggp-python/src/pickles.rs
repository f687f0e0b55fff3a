//! What `__reduce__` gives. The format is that of `ggp._pickles`.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

/// `fields` must be the kind of the value, and then what the reader of that kind takes.
pub fn reduce<'py>(py: Python<'py>, fields: impl PyCallArgs<'py>) -> PyResult<Bound<'py, PyAny>> {
    py.import("ggp._pickles")?.call_method1("reduce", fields)
}
