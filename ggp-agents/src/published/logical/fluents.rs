//! Michulke and Schiffel's distances, in moves, from the fluent graph.
//!
//! A fact has an edge from one fact of each way to derive it, with a move standing for its own legality. So a fact
//! holds only if one of its sources held a step before, and a shortest path never overestimates.

use std::cmp::Reverse;
use std::collections::VecDeque;

use ggp_compiler::view::{GroundRules, Literal, Node, Term};
use ggp_runtime::search::Budget;
use ggp_runtime::{Game, Limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nearness::{Level, Nearness};

/// There is a graph for each of the first so many arguments of a fact.
const MOST_GRAPHS: usize = 5;
/// Deeper rules are not followed, which only shortens distances.
const DEEPEST: usize = 64;
/// The steps that count as one playout, and the most playouts.
const STEPS_FOR_A_PLAYOUT: usize = 5000;
const MOST_PLAYOUTS: u64 = 4000;

/// A vertex: a fact, or `None` for the empty condition, which every state meets.
type Source = Option<usize>;

/// Any choice of edges is sound, but a piece's distance needs the edges that keep to that piece. Nothing says which
/// argument names it, so each has a graph that prefers sources that agree on it, and the longest distance picks one.
struct Graphs<'a> {
    rules: &'a GroundRules,
    terms: Vec<Term>,
    /// By argument and fact.
    edges: FxHashMap<(usize, usize), Vec<Source>>,
    budget: Budget,
    steps: usize,
}

/// The search for the edges into one fact.
struct Inquiry {
    fact: usize,
    argument: usize,
    /// By node, sources of which one holds if the node does.
    known: FxHashMap<usize, Vec<Source>>,
}

pub(super) fn refine(_: &dyn Game, rules: &GroundRules, nearness: &mut Nearness, limits: &Limits) {
    let count = limits.playouts.map_or(MOST_PLAYOUTS, |count| count.min(MOST_PLAYOUTS));
    let budget = Budget::new(&limits.clone().with_playouts(count));
    let terms = rules.facts().iter().map(|fact| fact.term.clone()).collect();
    let mut graphs = Graphs { rules, terms, edges: FxHashMap::default(), budget, steps: 0 };
    for (slot, target) in nearness.targets().to_vec().into_iter().enumerate() {
        let Some(distances) = graphs.longest_distances(target).filter(|_| !nearness.is_full()) else { return };
        let longest = distances.last().map_or(0, |&(_, distance)| distance);
        for &(source, distance) in &distances[1..] {
            nearness.lend(source, slot, Level::at(distance, longest));
        }
    }
}

impl Graphs<'_> {
    /// Gives `None` once the budget has ended, as do the other methods.
    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        self.budget.spend(self.steps.is_multiple_of(STEPS_FOR_A_PLAYOUT).into());
        self.budget.has_more().then_some(())
    }

    /// The distances in the graph that puts the initial state furthest from `target`, and has the fewest sources.
    fn longest_distances(&mut self, target: usize) -> Option<Vec<(Source, usize)>> {
        let arguments = 0..self.terms[target].args().len().clamp(1, MOST_GRAPHS);
        let graphs: Vec<_> = arguments.map(|argument| self.distances(target, argument)).collect::<Option<_>>()?;
        graphs.into_iter().max_by_key(|distances| {
            let initial = distances.iter().find(|(source, _)| source.is_none_or(|it| self.rules.facts()[it].initial));
            (initial.map_or(usize::MAX, |&(_, distance)| distance), Reverse(distances.len()))
        })
    }

    /// The vertices that lead to `target`, nearest first. Those beyond the empty condition cannot matter.
    fn distances(&mut self, target: usize, argument: usize) -> Option<Vec<(Source, usize)>> {
        let (mut found, mut open) = (Vec::new(), VecDeque::from([(Some(target), 0)]));
        let mut seen = FxHashSet::from_iter([Some(target)]);
        while let Some((vertex, distance)) = open.pop_front() {
            found.push((vertex, distance));
            let Some(fact) = vertex else { break };
            if !self.edges.contains_key(&(argument, fact)) {
                let mut inquiry = Inquiry { fact, argument, known: FxHashMap::default() };
                let sources = self.sources(self.rules.facts()[fact].next, &mut inquiry, 0)?;
                self.edges.insert((argument, fact), sources);
            }
            self.step()?;
            let fresh = self.edges[&(argument, fact)].iter().filter(|&&source| seen.insert(source));
            open.extend(fresh.map(|&source| (source, distance + 1)));
        }
        Some(found)
    }

    /// Sources of which one holds wherever `literal` does.
    fn sources(&mut self, literal: Literal, inquiry: &mut Inquiry, depth: usize) -> Option<Vec<Source>> {
        self.step()?;
        let (rules, node) = (self.rules, literal.node());
        if literal.is_negated() || depth > DEEPEST {
            return Some(if literal == Literal::FALSE { Vec::new() } else { vec![None] });
        }
        if let Some(known) = inquiry.known.get(&node) {
            return Some(known.clone());
        }
        // This is what the node gives itself in a cycle.
        inquiry.known.insert(node, vec![None]);
        let mut all = Vec::new();
        match &rules.nodes()[node] {
            Node::True => all.push(None),
            &Node::Fact(fact) => all.push(Some(fact)),
            Node::Played(moves) => {
                for &action in moves {
                    all.extend(self.sources(rules.moves()[action].legal, inquiry, depth + 1)?);
                }
            }
            Node::Derived(bodies) => {
                for body in bodies {
                    all.extend(self.best_sources(body, inquiry, depth + 1)?);
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        if all.first() == Some(&None) {
            all.truncate(1);
        }
        inquiry.known.insert(node, all.clone());
        Some(all)
    }

    /// Those of the condition whose sources are most like the fact.
    fn best_sources(&mut self, body: &[Literal], inquiry: &mut Inquiry, depth: usize) -> Option<Vec<Source>> {
        if body.contains(&self.rules.facts()[inquiry.fact].now) {
            return Some(vec![Some(inquiry.fact)]);
        }
        let choices: Vec<_> = body.iter().map(|&it| self.sources(it, inquiry, depth)).collect::<Option<_>>()?;
        let likeness = |source: &Source| {
            let (own, other) = (&self.terms[inquiry.fact], &self.terms[(*source)?]);
            let is_kin = own.name() == other.name();
            let agrees = is_kin && own.args().get(inquiry.argument) == other.args().get(inquiry.argument);
            Some((agrees, is_kin, own.args().iter().zip(other.args()).filter(|(a, b)| a == b).count()))
        };
        let best =
            choices.into_iter().max_by_key(|it| (it.is_empty(), it.iter().map(likeness).min(), Reverse(it.len())));
        Some(best.unwrap_or_else(|| vec![None]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::published::logical::fixtures::levels_at_start;

    #[test]
    fn distances_are_in_the_moves_of_the_piece() {
        let levels = levels_at_start(refine);
        // On 4 by 4, a knight in a corner takes 4 moves to its diagonal neighbour, and 2 to the opposite corner.
        // Nothing is more than 4 moves from the first, or 5 from the second.
        assert_eq!(levels["(at 2 2 knight)"], Level::at(4, 4));
        assert_eq!(levels["(at 4 4 knight)"], Level::at(2, 5));
        assert_eq!(levels["(coins 3)"], Level::at(3, 3));
        assert_eq!(levels["(step 8)"], Level::at(8, 8));
    }
}
