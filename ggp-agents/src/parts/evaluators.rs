//! Evaluators by name: the values of the option `evaluator`.

use ggp_runtime::search::Evaluator;

use crate::{Options, Setting};

/// The playouts by which the evaluator `playouts` judges a position.
pub(crate) const SAMPLES: u32 = 4;

/// A name, and the way to make its evaluator with default options.
pub(crate) struct Named {
    name: &'static str,
    make: Box<dyn Fn() -> Box<dyn Evaluator> + Send + Sync>,
}

impl Named {
    pub(crate) fn new<E: Evaluator + 'static>(
        name: &'static str,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self {
        Self { name, make: Box::new(move || Box::new(make())) }
    }
}

/// All that the option can name.
pub(crate) struct Evaluators {
    all: Vec<Named>,
    names: Vec<&'static str>,
}

impl FromIterator<Named> for Evaluators {
    fn from_iter<I: IntoIterator<Item = Named>>(all: I) -> Self {
        let all = Vec::from_iter(all);
        Self { names: all.iter().map(|named| named.name).collect(), all }
    }
}

impl Evaluators {
    /// The option `evaluator`.
    pub(crate) fn setting(&'static self, default: &'static str) -> Setting {
        Setting::word("evaluator", default, &self.names, "What judges a position at the horizon")
    }

    /// The evaluator that the option names.
    pub(crate) fn chosen(&self, options: &Options) -> Box<dyn Evaluator> {
        let named = self.all.iter().find(|named| named.name == options.word("evaluator"));
        (named.expect("the option takes only these names").make)()
    }
}
