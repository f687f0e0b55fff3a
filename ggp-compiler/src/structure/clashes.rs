//! Shows that two conditions never hold together, by following their definitions in step.
//!
//! Two sums differ only if their parts do, and the parts are values of facts that exclude each other. A SAT solver would
//! try every value of every part, where this remembers each pair of atoms that it has settled. It errs towards "they may".

use rustc_hash::FxHashMap;

use crate::view::{GroundRules, Literal, Node};

/// How many definitions deep a proof may go.
const DEEPEST: usize = 24;
/// The steps for a proof about two facts, and the even shares of all steps for one group.
const MOST_FOR_TWO_FACTS: usize = 1_000_000;
const MOST_SHARES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Condition {
    /// This move is played, and so is legal.
    Played(usize),
    Holds(Literal),
}

pub(super) struct Clashes<'r> {
    rules: &'r GroundRules,
    /// The exclusive groups that each fact is in.
    groups: Vec<Vec<usize>>,
    /// A pair that is being worked on counts as one that may hold, which ends cycles.
    known: FxHashMap<(Condition, Condition), bool>,
    /// How many more pairs it may look at.
    pub steps_left: usize,
}

impl<'r> Clashes<'r> {
    /// For the steps from any state in which at most one fact of each of the `exclusive` groups holds.
    pub(super) fn new<'g>(rules: &'r GroundRules, exclusive: impl Iterator<Item = &'g Vec<u32>>, steps: usize) -> Self {
        let mut groups = vec![Vec::new(); rules.facts().len()];
        for (number, group) in exclusive.enumerate() {
            group.iter().for_each(|&fact| groups[fact as usize].push(number));
        }
        Self { rules, groups, known: FxHashMap::default(), steps_left: steps }
    }

    /// Whether at most one fact of each of `groups` holds after such a step.
    ///
    /// Groups tend to be alike. So if one takes far more than its share of the steps, the rest are not tried.
    pub(super) fn stay_exclusive(&mut self, groups: &[Vec<u32>]) -> bool {
        let share = self.steps_left.min(MOST_SHARES * self.steps_left / groups.len());
        groups.iter().all(|group| self.within(share, |this| this.stays_exclusive(group)))
    }

    fn within(&mut self, most: usize, prove: impl FnOnce(&mut Self) -> bool) -> bool {
        let spare = self.steps_left.saturating_sub(most);
        self.steps_left -= spare;
        let is_proved = prove(self);
        self.steps_left += spare;
        is_proved
    }

    fn stays_exclusive(&mut self, group: &[u32]) -> bool {
        let next: Vec<_> = group.iter().map(|&fact| Condition::Holds(self.rules.facts()[fact as usize].next)).collect();
        next.iter().enumerate().all(|(place, &a)| {
            next[..place].iter().all(|&b| self.within(MOST_FOR_TWO_FACTS, |this| this.clash(a, b, DEEPEST)))
        })
    }

    /// At depth 0 it only looks up what it knows.
    fn clash(&mut self, a: Condition, b: Condition, depth: usize) -> bool {
        let Some(left) = self.steps_left.checked_sub(1) else { return false };
        self.steps_left = left;
        let (a, b) = if a < b { (a, b) } else { (b, a) };
        if let Some(answer) = self.at_a_glance(a, b).or_else(|| self.known.get(&(a, b)).copied()) {
            return answer;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        self.known.insert((a, b), false);
        let in_step = self.bodies(a).zip(self.bodies(b)).is_some_and(|(own, other)| {
            own.iter().all(|own| other.iter().all(|other| self.bodies_clash(own, other, depth)))
        });
        let answer = in_step || self.rules_out(b, &[a], depth) || self.rules_out(a, &[b], depth);
        self.known.insert((a, b), answer);
        answer
    }

    /// `a` is not the greater.
    fn at_a_glance(&self, a: Condition, b: Condition) -> Option<bool> {
        let (nodes, moves) = (self.rules.nodes(), self.rules.moves());
        match (a, b) {
            (Condition::Holds(Literal::FALSE), _) | (_, Condition::Holds(Literal::FALSE)) => Some(true),
            (Condition::Played(a), Condition::Played(b)) => (moves[a].role == moves[b].role).then_some(a != b),
            (Condition::Played(action), Condition::Holds(b)) => match &nodes[b.node()] {
                Node::Played(set) if set.binary_search(&action).is_ok() => Some(b.is_negated()),
                _ => None,
            },
            (Condition::Holds(a), Condition::Holds(b)) if a.node() == b.node() => Some(a != b),
            (Condition::Holds(a), Condition::Holds(b)) => match (&nodes[a.node()], &nodes[b.node()]) {
                (Node::Fact(_), Node::Fact(_)) if a.is_negated() || b.is_negated() => Some(false),
                (&Node::Fact(a), &Node::Fact(b)) => Some(self.groups[a].iter().any(|it| self.groups[b].contains(it))),
                _ => None,
            },
            (Condition::Holds(_), Condition::Played(_)) => None,
        }
    }

    fn bodies(&self, condition: Condition) -> Option<&'r [Vec<Literal>]> {
        let Condition::Holds(literal) = condition else { return None };
        let Node::Derived(bodies) = &self.rules.nodes()[literal.node()] else { return None };
        (!literal.is_negated()).then_some(bodies)
    }

    fn bodies_clash(&mut self, own: &[Literal], other: &[Literal], depth: usize) -> bool {
        // The parts in the same places are the likeliest to differ.
        for depth in [0, depth] {
            for (&a, &b) in own.iter().zip(other) {
                if self.clash(Condition::Holds(a), Condition::Holds(b), depth) {
                    return true;
                }
            }
        }
        let [own, other] = [own, other].map(|body| Vec::from_iter(body.iter().copied().map(Condition::Holds)));
        [0, depth].into_iter().any(|depth| own.iter().any(|&a| other.iter().any(|&b| self.clash(a, b, depth))))
            || own.iter().any(|&a| self.rules_out(a, &other, depth))
            || other.iter().any(|&b| self.rules_out(b, &own, depth))
    }

    /// Whether each way for `condition` to hold clashes with one of `others`.
    fn rules_out(&mut self, condition: Condition, others: &[Condition], depth: usize) -> bool {
        let rules = self.rules;
        let mut clashes = |own: Condition| others.iter().any(|&other| self.clash(own, other, depth));
        match condition {
            Condition::Played(action) => clashes(Condition::Holds(rules.moves()[action].legal)),
            Condition::Holds(literal) => match (&rules.nodes()[literal.node()], literal.is_negated()) {
                (Node::Played(moves), false) => moves.iter().all(|&action| clashes(Condition::Played(action))),
                (Node::Derived(bodies), false) => {
                    bodies.iter().all(|body| body.iter().any(|&part| clashes(Condition::Holds(part))))
                }
                (Node::Derived(bodies), true) => {
                    bodies.iter().any(|body| body.iter().all(|&part| clashes(Condition::Holds(!part))))
                }
                _ => false,
            },
        }
    }
}
