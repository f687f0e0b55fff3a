//! The arrays that a batch gives, as bytes in the machine's order.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::Setup;

/// The parts of the arrays that some games fill. They are zeros at first.
pub struct Arrays<'a> {
    pub observations: &'a mut [u8],
    pub masks: &'a mut [u8],
    pub movers: &'a mut [u8],
    pub rewards: &'a mut [u8],
    pub terminated: &'a mut [u8],
    pub truncated: &'a mut [u8],
    /// Empty unless they were asked for.
    pub final_observations: &'a mut [u8],
}

/// The bytes of one game in each array, in the order of the fields of `ggp.Step`.
pub fn widths(setup: &Setup) -> [usize; 7] {
    let (tables, seats, players) = (&setup.tables, setup.seats(), setup.tables.players().len());
    let endings = if setup.shows_endings { players * tables.bytes() } else { 0 };
    [
        seats * tables.bytes(),
        seats * tables.actions().len(),
        size_of::<i32>(),
        players * size_of::<f32>(),
        1,
        1,
        endings,
    ]
}

/// Makes the arrays for blocks of these sizes, and has `fill` write them, without the interpreter lock.
pub fn make<'py>(
    py: Python<'py>,
    setup: &Setup,
    sizes: &[usize],
    fill: impl FnOnce(Vec<Arrays<'_>>) + Send,
) -> PyResult<Vec<Bound<'py, PyByteArray>>> {
    let (widths, games) = (widths(setup), sizes.iter().sum::<usize>());
    allocate(py, &widths.map(|width| width * games), Vec::new(), |mut whole| {
        let part = |&size: &usize| {
            let take = |nth: usize| whole[nth].split_off_mut(..size * widths[nth]).expect("the sizes add up");
            let [observations, masks, movers, rewards, terminated, truncated, final_observations] =
                std::array::from_fn(take);
            Arrays { observations, masks, movers, rewards, terminated, truncated, final_observations }
        };
        let parts: Vec<_> = sizes.iter().map(part).collect();
        py.detach(|| fill(parts));
    })
}

/// A new `bytearray` can be written safely only inside the call that makes it, so those calls nest.
fn allocate<'py>(
    py: Python<'py>,
    lengths: &[usize],
    made: Vec<&mut [u8]>,
    fill: impl FnOnce(Vec<&mut [u8]>),
) -> PyResult<Vec<Bound<'py, PyByteArray>>> {
    let Some((&length, later)) = lengths.split_first() else {
        fill(made);
        return Ok(Vec::new());
    };
    let mut arrays = Vec::new();
    let first = PyByteArray::new_with(py, length, |bytes| {
        let mut made: Vec<&mut [u8]> = made;
        made.push(bytes);
        allocate(py, later, made, fill).map(|later| arrays = later)
    })?;
    arrays.insert(0, first);
    Ok(arrays)
}
