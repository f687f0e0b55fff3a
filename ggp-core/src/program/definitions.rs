//! Ground rules as plain data, for questions that are too rare to need code.

/// It holds if all the literals of one of its lists do. A literal is twice a node's number, plus one if negated.
///
/// Node 0 is false. Some facts follow it, and then the definitions.
pub type Definition = Vec<Vec<u32>>;

/// The value of each node in one state.
pub(super) struct Nodes(Vec<bool>);

impl Nodes {
    /// Each of `groups` reads itself, never under a negation, and those before it. It means its least fixed point.
    pub(super) fn new(facts: impl Iterator<Item = bool>, groups: &[Vec<Definition>]) -> Self {
        let mut nodes = Self(std::iter::once(false).chain(facts).collect());
        for group in groups {
            let first = nodes.0.len();
            nodes.0.resize(first + group.len(), false);
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for (node, definition) in (first..).zip(group) {
                    if !nodes.0[node] && nodes.satisfy(definition) {
                        (nodes.0[node], grew) = (true, true);
                    }
                }
            }
        }
        nodes
    }

    pub(super) fn hold(&self, literal: u32) -> bool {
        self.0.get(literal as usize / 2) == Some(&literal.is_multiple_of(2))
    }

    pub(super) fn satisfy(&self, definition: &Definition) -> bool {
        definition.iter().any(|literals| literals.iter().all(|&literal| self.hold(literal)))
    }
}
