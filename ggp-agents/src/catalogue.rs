//! Every agent and evaluator of this crate. All other modules lie below this one.

use std::str::FromStr;
use std::sync::LazyLock;

use ggp_runtime::search::{Constant, GoalValue, Learned, Sampled};

use crate::builtin::{depth_first, equilibrium, ismcts, simple, strongest};
use crate::parts::{Evaluators, Named, SAMPLES};
use crate::published::{heuristic, logical, poker, repeated, simulation, trained};
use crate::{Entry, Registry, Spec, SpecError};

pub(crate) static EVALUATORS: LazyLock<Evaluators> = LazyLock::new(|| {
    let own = vec![
        Named::new("goal", || GoalValue),
        Named::new("constant", || Constant),
        Named::new("playouts", || Sampled::new(SAMPLES)),
        Named::new("learned", Learned::new),
    ];
    [own, heuristic::evaluators(), logical::evaluators(), trained::evaluators()].into_iter().flatten().collect()
});

impl Default for Registry {
    fn default() -> Self {
        let families = [
            vec![strongest::entry()],
            simple::entries(),
            depth_first::entries(&EVALUATORS),
            vec![simple::puzzle(), simple::self_play()],
            heuristic::entries(),
            logical::entries(),
            simulation::entries(),
            trained::entries(&EVALUATORS),
            repeated::entries(),
            ismcts::entries(),
            equilibrium::entries(),
            poker::entries(),
        ];
        Self::of(families.into_iter().flatten().map(Entry::with_own_terms).collect())
    }
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        Registry::default().parse(text)
    }
}
