//! The goals that stand in for values that are no valid scores.

use std::collections::BTreeMap;

use ggp_core::Role;
use ggp_core::program::ADJUSTED_GOAL;

use super::AtomId;
use crate::rules::{GoalValue, RuleId};

/// An atom of `goal` that might hold, and whose value is no valid score.
#[derive(Clone, Copy)]
pub(crate) struct InvalidGoal {
    pub role: Role,
    pub value: GoalValue,
    pub atom: AtomId,
    /// The first rule that may give it.
    pub rule: RuleId,
}

/// Each goal that an invalid one counts as, and each role's mark that a score was adjusted, with the atoms that give it.
///
/// So a table of a thousand values above 100 adds two goals to a role, and a sheet with none adds nothing.
pub(super) fn adjusted_goals(invalid: &[InvalidGoal]) -> BTreeMap<(Role, u8), Vec<InvalidGoal>> {
    let mut adjusted: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &goal in invalid {
        for score in goal.value.score().into_iter().chain([ADJUSTED_GOAL]) {
            adjusted.entry((goal.role, score)).or_default().push(goal);
        }
    }
    adjusted
}
