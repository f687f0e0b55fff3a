//! Handing a part of a budget to something that takes [`Limits`].

use ggp_runtime::Limits;
use ggp_runtime::search::Budget;

/// `limits`, with a `share` of the time that `budget` has left.
pub(crate) fn share_of_time(limits: &Limits, budget: &Budget, share: f64) -> Limits {
    let mut limits = limits.clone();
    limits.time = budget.part(share).time_left();
    limits
}

/// `limits`, with a `share` of both the time and the count that `budget` has left.
pub(crate) fn share_of(limits: &Limits, budget: &Budget, share: f64) -> Limits {
    let mut limits = share_of_time(limits, budget, share);
    limits.playouts = budget.part(share).count_left();
    limits
}
