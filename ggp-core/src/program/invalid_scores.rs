//! Names the value and the rule behind an adjusted score, where no compiler is at hand.

use super::definitions::{Definition, Nodes};
use super::{Home, Program};
use crate::{InvalidScore, Role, Term};

/// The ground rules that lead to invalid goal values. They are read only to report a fault, so they stay plain data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidScoreProgram {
    /// The name of the rule sheet.
    pub file: String,
    /// Where a state keeps each fact that the rules read.
    pub facts: Vec<Home>,
    /// Each group reads itself, never under a negation, and those before it. It means its least fixed point.
    pub groups: Vec<Vec<Definition>>,
    /// By role, then by value, then in the order of the sheet.
    pub cases: Vec<InvalidScoreCase>,
}

/// One rule's way to give one role one invalid value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidScoreCase {
    /// The role's number.
    pub role: u32,
    /// The value as written.
    pub value: Term,
    /// The score that counts instead.
    pub nearest: Option<u8>,
    /// The rule's line.
    pub line: u32,
    /// The rule's column.
    pub column: u32,
    /// When the rule gives the value.
    pub condition: Definition,
}

impl Program {
    pub(crate) fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        let Some(InvalidScoreProgram { file, facts, groups, cases }) = &self.invalid_scores else { return Vec::new() };
        let nodes = Nodes::new(facts.iter().map(|&home| self.holds(state, home)), groups);
        let mut found: Vec<_> = cases.iter().filter(|case| nodes.satisfy(&case.condition)).collect();
        found.dedup_by_key(|case| (case.role, &case.value));
        let describe = |case: &InvalidScoreCase| InvalidScore {
            role: Role::new(case.role as usize),
            role_name: self.roles.get(case.role as usize).map(Term::to_string).unwrap_or_default(),
            value: case.value.clone(),
            nearest: case.nearest,
            file: file.clone(),
            line: case.line as usize,
            column: case.column as usize,
        };
        found.into_iter().map(describe).collect()
    }
}
