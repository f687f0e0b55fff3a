//! An encoding, with what is worked out for it only once.

use std::collections::VecDeque;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use ggp_analysis::encoding::{Encoding, EncodingError, Options, Permutations, Terms};
use ggp_arena::Halt;
use ggp_runtime::Limits;
use pyo3::prelude::*;

use crate::batch::Rules;
use crate::errors::{Unsupported, bad_value};
use crate::game::Game;
use crate::interrupt::{interruptible, lock};

const ENCODINGS_KEPT: usize = 8;
/// The count that gives the search for symmetries all the steps that an analysis may take.
const SYMMETRY_PLAYOUTS: u64 = 3000;

/// A game's latest encodings, newest first.
pub type TableCache = Mutex<VecDeque<Arc<Tables>>>;

pub struct Tables {
    encoding: Encoding,
    permutations: OnceLock<Vec<Permutations>>,
    rules: OnceLock<Arc<Rules>>,
}

impl Tables {
    pub fn of(py: Python<'_>, game: &Game, options: Options) -> PyResult<Arc<Self>> {
        if let Some(known) = lock(&game.tables).iter().find(|tables| *tables.options() == options) {
            return Ok(Arc::clone(known));
        }
        let core = Arc::clone(&game.core);
        let encoding = interruptible(py, move |halt| {
            Encoding::until(&*core, &options, halt.flag()).map_err(|error| match error {
                EncodingError::BadOption(cause) => bad_value(cause),
                _ => Unsupported::new_err(error.to_string()),
            })
        })?;
        let tables = Arc::new(Self { encoding, permutations: OnceLock::new(), rules: OnceLock::new() });
        let mut cache = lock(&game.tables);
        cache.push_front(Arc::clone(&tables));
        cache.truncate(ENCODINGS_KEPT);
        Ok(tables)
    }

    pub fn permutations(self: &Arc<Self>, py: Python<'_>) -> PyResult<&Vec<Permutations>> {
        let this = Arc::clone(self);
        once(py, &self.permutations, move |halt| {
            Ok(this.symmetries(&Limits::playouts(SYMMETRY_PLAYOUTS).with_stop(halt.flag())))
        })
    }

    /// What batches of `game`, which must be the game that it encodes, run on.
    pub fn batch_rules(self: &Arc<Self>, py: Python<'_>, game: &Game) -> PyResult<&Arc<Rules>> {
        let (this, core) = (Arc::clone(self), Arc::clone(&game.core));
        once(py, &self.rules, move |halt| Rules::new(core, &this, halt.flag()).map(Arc::new))
    }

    /// NumPy's name for the type of an observation's entries.
    pub fn dtype(&self) -> &'static str {
        if self.options().compact { "float32" } else { "int8" }
    }

    /// The bytes of one observation.
    pub fn bytes(&self) -> usize {
        self.size() * if self.options().compact { size_of::<f32>() } else { 1 }
    }

    /// Appends entries as [`Self::dtype`].
    pub fn append(&self, entries: impl ExactSizeIterator<Item = f32>, bytes: &mut Vec<u8>) {
        if !self.options().compact {
            return bytes.extend(entries.map(|entry| u8::from(entry > 0.0)));
        }
        let start = bytes.len();
        bytes.resize(start + entries.len() * size_of::<f32>(), 0);
        bytes[start..].as_chunks_mut().0.iter_mut().zip(entries).for_each(|(place, it)| *place = it.to_ne_bytes());
    }
}

impl Deref for Tables {
    type Target = Encoding;

    fn deref(&self) -> &Encoding {
        &self.encoding
    }
}

/// The term of a number, or else the number.
pub fn describe(terms: &Terms, number: i64) -> String {
    let term = usize::try_from(number).ok().and_then(|number| terms.names().get(number));
    term.cloned().unwrap_or_else(|| number.to_string())
}

/// Work that Ctrl-C has cut short is not kept.
fn once<'c, T: Send + 'static>(
    py: Python<'_>,
    cell: &'c OnceLock<T>,
    work: impl FnOnce(&Halt) -> PyResult<T> + Send + 'static,
) -> PyResult<&'c T> {
    match cell.get() {
        Some(known) => Ok(known),
        None => interruptible(py, work).map(|made| cell.get_or_init(|| made)),
    }
}
