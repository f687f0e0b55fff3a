//! How large a sheet may be. `docs/gdl.md` states the same figures.

/// The size of a sheet, as saved and as UTF-8.
pub(crate) const BYTES: usize = 16 << 20;

/// Names, variables and lists in a sheet. It bounds the memory that the densest text can take.
pub(crate) const WORDS: usize = 2_000_000;

/// The bytes of one name or variable.
pub(crate) const WORD_LENGTH: usize = 1024;

/// Brackets open at once. Every stage may recurse this deep.
pub(crate) const NESTING: usize = 256;

/// Roles in one game.
pub(crate) const ROLES: usize = 1024;

/// Conditions that must hold together in one rule.
pub(crate) const CONDITIONS: usize = 1024;

/// Variables in one sentence.
pub(crate) const VARIABLES: usize = 256;

/// Names and variables that expanding `or`, or `not`, or operations, may copy, over the whole sheet.
pub(crate) const EXPANSION: usize = 4_000_000;

/// Steps spent on matching conditions with the heads of rules, over the whole sheet.
pub(crate) const MATCHING: usize = 50_000_000;

/// Steps spent on finding the values that numbers can take, over the whole sheet.
pub(crate) const BOUNDING: usize = 20_000_000;

/// Rows in the tables that stand for built-in relations, over the whole sheet.
pub(crate) const TABLE_ROWS: usize = 250_000;

/// The things that one `countofall` may have to count.
pub(crate) const COUNTED: usize = 4_096;
