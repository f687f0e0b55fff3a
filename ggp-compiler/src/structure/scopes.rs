//! The small sets of facts that single instances of rules read: the cells of a line, or the two ends of a move.
//!
//! They tell a learner which facts to look at together. Nothing is proved, and a missing one costs only strength.

use ggp_core::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Steps;
use crate::support::FxIndexMap;
use crate::view::{GroundRules, Literal, Node};

/// A learner's table for more places than this would be too large.
const MOST_PLACES: usize = 18;
const MOST_SCOPES: usize = 4096;

/// Places in ascending order. The facts that differ only in their last argument are one place, known by one of their bits.
type Places = SmallVec<[usize; 8]>;

/// Each scope's bits, with a number for the relation that reads them. It gives those that `steps` are enough for.
pub(super) fn find(
    rules: &GroundRules,
    bit: impl Fn(&Term) -> Option<usize>,
    steps: &mut Steps,
) -> Vec<(Places, usize)> {
    let (mut places, mut found) = (FxHashMap::default(), FxIndexMap::default());
    // What each node reads, directly or not, unless that is too much.
    let mut supports: Vec<Option<Places>> = Vec::new();
    for (at, node) in rules.nodes().iter().enumerate() {
        if steps.take(1 + node.reads().count()).is_none() || found.len() >= MOST_SCOPES {
            break;
        }
        let support_of = |literal: Literal| supports.get(literal.node())?.as_ref();
        let support = match node {
            Node::True | Node::Played(_) => Some(Places::new()),
            Node::Fact(fact) => {
                let term = &rules.facts()[*fact].term;
                let place = |bit| *places.entry(term.with_gaps(|at| at + 1 == term.args().len())).or_insert(bit);
                Some(bit(term).map(place).into_iter().collect())
            }
            Node::Derived(bodies) => {
                // A condition on the whole board, such as "nobody can capture", does not hide the local ones beside it.
                let scopes =
                    bodies.iter().filter_map(|body| union(body.iter().filter_map(|&it| support_of(it)).map(Some)));
                for scope in scopes.filter(|scope| scope.len() > 1) {
                    found.entry(scope).or_insert_with(|| rules.relation(at));
                }
                union(node.reads().map(support_of))
            }
        };
        supports.push(support);
    }
    found.into_iter().take(MOST_SCOPES).collect()
}

/// `None` if one of `sets` is, or there are too many places.
fn union<'a>(sets: impl Iterator<Item = Option<&'a Places>>) -> Option<Places> {
    let mut all = Places::new();
    for set in sets {
        for &place in set? {
            if let Err(at) = all.binary_search(&place) {
                all.insert(at, place);
            }
        }
        (all.len() <= MOST_PLACES).then_some(())?;
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use ggp_core::Limits;

    use crate::Sheet;

    #[test]
    fn connect_four_has_its_69_lines() {
        let game =
            Sheet::parse("test.kif", ggp_games::find("connect-four").unwrap().rules).unwrap().load(None).unwrap();
        let hints = game.hints(&Limits::playouts(1_000));
        assert_eq!(hints.scopes().iter().filter(|scope| scope.bits.len() == 4).count(), 69);
    }
}
