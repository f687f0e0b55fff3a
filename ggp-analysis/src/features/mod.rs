//! Facts as features, for evaluators. Each part works on every engine, and none depends on a name.
//!
//! | To | Use |
//! |---|---|
//! | Number the facts, and see which hold | [`Facts`] |
//! | Speak of many facts at once, as `(cell ? 8 white)` does | [`Pattern`], [`PatternMatcher`] |
//! | Count the facts of a set, or add up their values | [`Reader`], [`FactMap`] |
//! | Keep many counts up to date from one state to the next | [`PatternCounts`] |

mod counts;
mod facts;
mod patterns;
mod reading;

pub use self::counts::{CountedPattern, PatternCounts};
pub use self::facts::Facts;
pub use self::patterns::{Pattern, PatternMatcher};
pub use self::reading::{FactMap, FactSet, Reader};
