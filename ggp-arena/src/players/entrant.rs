//! Who takes part.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use ggp_agents::{Spec, SpecError};
use ggp_runtime::{Agent, Limits};

/// A name, and a way to make agents. Each match gets a new agent, except that a [`Series`](crate::Series) and a
/// [`Server`](crate::server::Server) keep one that [remembers](Agent::remembers).
///
/// ```
/// use ggp_arena::Entrant;
///
/// let by_name: Entrant = "uct:c=0.4".parse()?;
/// let own = Entrant::new("mine", ggp_runtime::search::Random::default);
/// # Ok::<(), ggp_agents::SpecError>(())
/// ```
#[derive(Clone)]
pub struct Entrant {
    name: String,
    make: Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>,
    /// What it gets for each move, in place of the match's count or clock.
    pub(crate) budget: Option<Limits>,
}

impl Entrant {
    /// An entrant whose agents come from `make`.
    pub fn new<A: Agent + 'static>(name: impl Into<String>, make: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self { name: name.into(), make: Arc::new(move || Box::new(make())), budget: None }
    }

    /// The name in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn agent(&self) -> Box<dyn Agent> {
        (self.make)()
    }
}

impl From<Spec> for Entrant {
    fn from(spec: Spec) -> Self {
        Self { name: spec.to_string(), make: Arc::new(move || spec.build()), budget: None }
    }
}

impl FromStr for Entrant {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        text.parse::<Spec>().map(Self::from)
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.name).finish()
    }
}
