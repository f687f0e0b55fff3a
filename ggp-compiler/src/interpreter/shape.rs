//! The shape of a call: an atom with its values taken out.
//!
//! With `?x` known and `?y` not, `(true (cell ?x ?y b))` has the shape `(true (cell + ? +))`, and is
//! called with the key `[?x, b]`. Its answers are the values of `?y`.

use super::terms::{TermId, Terms};
use crate::rules::{RelationId, RuleId, Symbol};
use crate::support::id;

id! {
    /// A shape that one machine has met. It names both a procedure and its tables.
    ShapeId
}

/// Where the answers come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The current state.
    True,
    /// The joint move.
    Does,
    /// The sheet's facts for a relation.
    Facts(RelationId),
    /// A relation's rules and facts.
    Rules(RelationId),
    /// One rule, to learn whether it is to blame for an answer.
    Rule(RuleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// A function, followed by this many arguments.
    Apply(Symbol, u32),
    /// The next term of the key.
    Given,
    /// The next term of the answer.
    Wanted,
    /// Any term. Answers that differ only here are one answer.
    Ignored,
    /// The same term as the node at this earlier position.
    Again(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub source: Source,
    /// The arguments, each in prefix order.
    pub nodes: Vec<Node>,
}

impl Shape {
    /// The shape whose first `given` arguments are given, and whose other `wanted` are wanted.
    pub(super) fn flat(source: Source, given: usize, wanted: usize) -> Self {
        Self { source, nodes: [vec![Node::Given; given], vec![Node::Wanted; wanted]].concat() }
    }

    pub(super) fn count(&self, kind: Node) -> usize {
        self.nodes.iter().filter(|&&node| node == kind).count()
    }
}

/// Splits ground atoms of one shape into keys and answers.
///
/// It works on a list of terms that starts as the atom's arguments, and grows by those of each function.
pub(super) struct Pattern {
    /// The place, name and arity of each function.
    functions: Vec<(usize, Symbol, u32)>,
    equal: Vec<(usize, usize)>,
    /// The places of the key, then those of the answer.
    picks: Vec<usize>,
}

impl Pattern {
    pub(super) fn new(nodes: &[Node], arity: usize) -> Self {
        let (mut functions, mut equal, mut key, mut answer) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut places = Vec::new();
        let mut upcoming: Vec<usize> = (0..arity).rev().collect();
        let mut length = arity;
        for &node in nodes {
            let place = upcoming.pop().expect("a shape has the arity of its relation");
            places.push(place);
            match node {
                Node::Apply(functor, arity) => {
                    functions.push((place, functor, arity));
                    upcoming.extend((length..length + arity as usize).rev());
                    length += arity as usize;
                }
                Node::Given => key.push(place),
                Node::Wanted => answer.push(place),
                Node::Ignored => {}
                Node::Again(position) => equal.push((place, places[position as usize])),
            }
        }
        Self { functions, equal, picks: [key, answer].concat() }
    }

    /// The key followed by the answer, if `args` fit.
    #[inline]
    pub(super) fn split<'a>(&self, args: &[TermId], terms: &Terms, list: &'a mut Vec<TermId>) -> Option<&'a [TermId]> {
        list.clear();
        args.iter().for_each(|&arg| list.push(arg));
        for &(place, functor, arity) in &self.functions {
            terms.unpack(list[place], functor, arity)?.iter().for_each(|&arg| list.push(arg));
        }
        if self.equal.iter().any(|&(left, right)| list[left] != list[right]) {
            return None;
        }
        let start = list.len();
        self.picks.iter().for_each(|&place| list.push(list[place]));
        Some(&list[start..])
    }
}
