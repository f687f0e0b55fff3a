//! What the rules prove about a game's structure: step counters, latches, subgames and symmetries.
//!
//! This is the part of `ggp-analysis` that needs no play. It is here so that a generated game can carry its
//! [hints](ggp_core::Game::hints). Programs should use that crate, as these items may change in any release.

mod clashes;
mod clocks;
mod evidence;
mod formula;
pub(crate) mod functions;
mod hints;
mod latches;
mod scopes;
mod solver;
mod subgames;
mod symmetries;
mod work;

use ggp_core::{Role, Term};
use rustc_hash::FxHashSet;

pub use self::clocks::{Clocks, Counter};
pub use self::evidence::Evidence;
#[cfg(feature = "serde")]
pub use self::evidence::role_number;
pub use self::formula::{Formula, Lit, Step};
pub use self::hints::to_hints;
pub use self::latches::{Latch, SettledGoal};
pub use self::subgames::Subgame;
pub use self::symmetries::{Symmetry, find_symmetries};
pub use self::work::{Steps, Work, ground_rules};
use crate::Sheet;

/// What the ground rules prove.
#[derive(Default)]
pub struct Proofs {
    /// The latches, other than the facts of counters.
    pub latches: Vec<Latch>,
    /// The independent subgames: none, or at least two.
    pub subgames: Vec<Subgame>,
    /// What the limits cut short or left out, in words.
    pub skipped: Vec<&'static str>,
}

impl Proofs {
    /// Nothing, since the ground rules could not be had.
    pub fn past_the_limits() -> Self {
        Self { skipped: vec!["latches and subgames: the ground rules are past the limits"], ..Self::default() }
    }

    /// As much as `work` allows.
    pub fn find(sheet: &Sheet, chance: Option<Role>, counters: &[Counter], work: &Work) -> Self {
        let Ok(rules) = sheet.ground_rules(&work.allowance(0.8)) else { return Self::past_the_limits() };
        let mut this = Self::default();
        match work.steps(1.0).take(rules.nodes().len()) {
            Some(()) => this.subgames = subgames::find(&rules, chance),
            None => this.skipped.push("subgames"),
        }
        let counted: FxHashSet<&str> = counters.iter().flat_map(|it| &it.facts).map(Term::as_str).collect();
        let exclusive = work.exclusive_groups(&rules);
        let (groups, wanted) = (exclusive.as_deref().unwrap_or_default(), |fact: &str| !counted.contains(fact));
        let done = latches::find(&rules, groups, wanted, &mut work.steps(0.8), &mut this.latches);
        this.latches.iter_mut().for_each(|latch| latch.settles.retain(|goal| Some(goal.role) != chance));
        this.skipped.extend(done.and(exclusive).is_none().then_some("some latches"));
        this
    }
}
