//! Names the value and the rule behind an adjusted score, where no compiler is at hand.

use super::{Home, Program};
use crate::{InvalidScore, Role, Term};

/// It holds if all the literals of one of its lists do. A literal is twice a node's number, plus one if negated.
pub type Definition = Vec<Vec<u32>>;

/// The ground rules that lead to invalid goal values. They are read only to report a fault, so they stay plain data.
///
/// Node 0 is false. The facts follow it, and then the definitions.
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
        let mut nodes = vec![false];
        nodes.extend(facts.iter().map(|&home| self.holds(state, home)));
        for group in groups {
            let first = nodes.len();
            nodes.resize(first + group.len(), false);
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for (node, definition) in (first..).zip(group) {
                    if !nodes[node] && holds(definition, &nodes) {
                        (nodes[node], grew) = (true, true);
                    }
                }
            }
        }
        let mut found: Vec<_> = cases.iter().filter(|case| holds(&case.condition, &nodes)).collect();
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

fn holds(definition: &Definition, nodes: &[bool]) -> bool {
    let is_true = |&literal: &u32| nodes.get(literal as usize / 2) == Some(&(literal % 2 == 0));
    definition.iter().any(|literals| literals.iter().all(is_true))
}
