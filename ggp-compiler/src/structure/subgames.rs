//! Parts of a game that do not affect each other.
//!
//! Facts that no move can influence, such as the step and the turn, are shared. Among the rest, a fact is tied to all
//! that its `next` reads, and a move to all that its `legal` reads. That alone would make each cell of tic-tac-toe a
//! game, so cells that one rule for `goal` or `terminal` tests together are tied too. Every tie only merges parts, so
//! this errs towards one game.

use std::collections::BTreeMap;

use crate::view::{GroundRules, Node};
use ggp_core::{Role, Term};
use petgraph::unionfind::UnionFind;

use super::Evidence;

/// A condition on this many facts or fewer is about a cell. One on more is a result, which a goal may combine with others.
const MOST_FACTS_OF_A_CELL: usize = 4;

/// Some facts, and the moves that affect them.
///
/// Whether those moves are legal, and what becomes of those facts, depends only on them and on the facts that are in no
/// subgame because no move affects them. All of a role's other moves have one and the same effect on it. The rules for
/// `goal` and `terminal` may combine the subgames in any way, and so may those for `sees`.
///
/// The odds of one move of chance depend on which others are legal, so at most one subgame has any.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Subgame {
    /// The terms of its facts.
    pub facts: Vec<Term>,
    /// The terms of its moves, by role.
    pub moves: Vec<Vec<Term>>,
    /// Always proved.
    pub evidence: Evidence,
}

/// The subgames, largest first, or none if there are not two.
pub(crate) fn find(rules: &GroundRules, chance: Option<Role>) -> Vec<Subgame> {
    let nodes = rules.nodes().len();
    let mut ties = Ties {
        rules,
        influenced: influenced(rules),
        parts: UnionFind::new(nodes + rules.moves().len()),
        tied: vec![false; nodes],
        matters: vec![false; rules.moves().len()],
    };
    for fact in rules.facts() {
        ties.tie(fact.now.node(), fact.next.node());
    }
    if let Some(draws) = chance.map(|chance| rules.moves_of(chance)) {
        for action in draws.clone() {
            ties.matters[action] = true;
            ties.parts.union(nodes + draws.start, nodes + action);
        }
    }
    for (action, ground) in rules.moves().iter().enumerate() {
        if ties.matters[action] {
            ties.tie(nodes + action, ground.legal.node());
        }
    }
    ties.tie_cells();

    let mut parts = BTreeMap::new();
    let empty =
        || Subgame { facts: Vec::new(), moves: vec![Vec::new(); rules.role_count()], evidence: Evidence::Proved };
    for fact in rules.facts().iter().filter(|fact| ties.influenced[fact.now.node()]) {
        parts.entry(ties.parts.find(fact.now.node())).or_insert_with(empty).facts.push(fact.term.clone());
    }
    for (action, ground) in rules.moves().iter().enumerate() {
        if let Some(part) = parts.get_mut(&ties.parts.find(nodes + action)) {
            part.moves[ground.role.index()].push(ground.term.clone());
        }
    }
    let mut parts: Vec<_> = parts.into_values().collect();
    parts.sort_by(|a, b| b.facts.len().cmp(&a.facts.len()).then_with(|| a.facts.cmp(&b.facts)));
    if parts.len() < 2 { Vec::new() } else { parts }
}

/// For each node, whether some move, now or earlier, can change its value.
fn influenced(rules: &GroundRules) -> Vec<bool> {
    let nodes = rules.nodes();
    let mut readers = vec![Vec::new(); nodes.len()];
    for (reader, node) in nodes.iter().enumerate() {
        node.reads().for_each(|literal| readers[literal.node()].push(reader));
    }
    rules.facts().iter().for_each(|fact| readers[fact.next.node()].push(fact.now.node()));
    let mut influenced = vec![false; nodes.len()];
    let mut open: Vec<usize> = (0..nodes.len()).filter(|&node| matches!(nodes[node], Node::Played(_))).collect();
    while let Some(node) = open.pop() {
        influenced[node] = true;
        open.append(&mut readers[node]);
    }
    influenced
}

struct Ties<'a> {
    rules: &'a GroundRules,
    influenced: Vec<bool>,
    /// The nodes, and then the moves.
    parts: UnionFind<usize>,
    /// The nodes that are already tied to all that they read.
    tied: Vec<bool>,
    /// The moves that some fact tells from the rest.
    matters: Vec<bool>,
}

impl Ties<'_> {
    /// Ties `reader` to `node` and to all that it reads.
    fn tie(&mut self, reader: usize, node: usize) {
        let nodes = self.rules.nodes();
        let mut open = vec![node];
        while let Some(node) = open.pop() {
            if !self.influenced[node] {
                continue;
            }
            self.parts.union(reader, node);
            if std::mem::replace(&mut self.tied[node], true) {
                continue;
            }
            open.extend(nodes[node].reads().map(|literal| literal.node()));
            if let Node::Played(moves) = &nodes[node] {
                for action in self.singled_out(moves) {
                    self.matters[action] = true;
                    self.parts.union(node, nodes.len() + action);
                }
            }
        }
    }

    /// A set cuts each role's moves in two. Those on the larger side are all treated alike.
    fn singled_out(&self, moves: &[usize]) -> Vec<usize> {
        let mut singled = Vec::new();
        let role = |&action: &usize| -> Role { self.rules.moves()[action].role };
        for inside in moves.chunk_by(|a, b| role(a) == role(b)) {
            let all = self.rules.moves_of(role(&inside[0]));
            if 2 * inside.len() <= all.len() {
                singled.extend(inside);
            } else {
                singled.extend(all.filter(|action| inside.binary_search(action).is_err()));
            }
        }
        singled
    }

    /// Ties together the conditions of each rule for the goals or the end that tests a cell.
    fn tie_cells(&mut self) {
        let rules = self.rules;
        let mut facts_read = vec![0; rules.nodes().len()];
        for node in rules.cone(rules.goals().iter().map(|goal| goal.holds).chain([rules.terminal()])) {
            let Node::Derived(bodies) = &rules.nodes()[node] else {
                facts_read[node] = usize::from(self.influenced[node]);
                continue;
            };
            let total: usize = bodies.iter().flatten().map(|literal| facts_read[literal.node()]).sum();
            facts_read[node] = total.min(MOST_FACTS_OF_A_CELL + 1);
            for body in bodies {
                let read = || body.iter().map(|literal| literal.node());
                let cell = read().find(|&node| (1..=MOST_FACTS_OF_A_CELL).contains(&facts_read[node]));
                if let Some(cell) = cell.filter(|_| read().filter(|&node| self.influenced[node]).count() > 1) {
                    read().for_each(|node| self.tie(cell, node));
                }
            }
        }
    }
}
