//! Exact values in the tree: MCTS-Solver (Winands, Björnsson and Saito, 2008), for any number of roles.

use super::node::{Kind, NodeId};
use super::tree::Tree;
use crate::Role;
use crate::search::best_index;

/// Wider joint nodes are not proved: all their children would seldom be, and checking takes time.
const MOST_JOINT_MOVES: u64 = 1024;

impl Tree {
    /// Draws what follows from the proof of `child`, which `parent` reaches through `arm`.
    pub fn prove(&mut self, parent: NodeId, arm: usize, child: NodeId) {
        let source = match self.node(parent).kind {
            _ if self.node(parent).is_proved => None,
            Kind::Turn(role) if Some(role) == self.chance => return self.prove_expectation(parent, arm),
            Kind::Turn(role) => {
                let value = self.sides(child)[role.index()].value;
                self.young.arms[arm].prove(value);
                if value >= 1.0 { Some(child) } else { self.best_proved_child(parent) }
            }
            Kind::Joint => self.forced_joint_result(parent, child),
            Kind::Leaf => None,
        };
        if let Some(source) = source {
            for role in 0..self.roles {
                self.sides_mut(parent)[role].value = self.sides(source)[role].value;
            }
            self.node_mut(parent).is_proved = true;
        }
    }

    /// Notes that chance's move `arm` leads to a proof. Once all do, `parent` is worth their mean.
    fn prove_expectation(&mut self, parent: NodeId, arm: usize) {
        self.young.arms[arm].prove(0.0);
        let arms = self.node(parent).arms;
        if !self.young.arms[arms.range()].iter().all(|arm| arm.is_proved()) {
            return;
        }
        let mut sums = vec![0.0; self.roles];
        for arm in arms.range() {
            let Some(child) = self.child(parent, arm, 0).filter(|&child| self.node(child).is_proved) else {
                // It was recycled, and its values with it.
                return self.young.arms[arm].forget_proof();
            };
            sums.iter_mut().zip(self.sides(child)).for_each(|(sum, side)| *sum += f64::from(side.value));
        }
        for (side, sum) in self.sides_mut(parent).iter_mut().zip(sums) {
            side.value = (sum / f64::from(arms.len)) as f32;
        }
        self.node_mut(parent).is_proved = true;
    }

    /// The mover's best child, if all are proved.
    fn best_proved_child(&mut self, parent: NodeId) -> Option<NodeId> {
        let span = self.node(parent).arms;
        let arms = &self.young.arms[span.range()];
        if !arms.iter().all(|arm| arm.is_proved()) {
            return None;
        }
        let best = span.start as usize + best_index(arms.iter().map(|arm| arm.mean()));
        let child = self.child(parent, best, 0).filter(|&child| self.node(child).is_proved);
        if child.is_none() {
            // The child was recycled, and with it the other roles' values.
            self.young.arms[best].forget_proof();
        }
        child
    }

    /// `child`, if a player has a move that gives its scores whatever the others do, and either those
    /// are the best for that role or no joint move gives any others. The move is then marked as proved.
    fn forced_joint_result(&mut self, parent: NodeId, child: NodeId) -> Option<NodeId> {
        let joint_moves = self.sides(parent).iter().try_fold(1, |product, side| {
            Some(product * u64::from(side.move_count)).filter(|&n| n <= MOST_JOINT_MOVES)
        })?;
        // The check costs as much as a visit to every child, so it is made once in as many visits.
        if u64::from(self.node(parent).visits) % joint_moves != 0 {
            return None;
        }
        let branches: Vec<_> = self.arms(parent, Role::new(0)).iter().flat_map(|arm| self.chain(arm.link)).collect();
        let mut alike = Vec::new();
        for branch in branches {
            let other = self.follow(branch.child)?;
            let mut pairs = self.sides(child).iter().zip(self.sides(other));
            if self.node(other).is_proved && pairs.all(|(one, other)| one.value == other.value) {
                alike.push(branch.code);
            }
        }
        let mut place = joint_moves;
        for role in Role::all(self.roles) {
            let span = self.span(parent, role);
            let count = u64::from(span.len);
            place /= count;
            let covers =
                |pick| alike.iter().filter(|&code| code / place % count == pick).count() as u64 * count == joint_moves;
            if self.sides(child)[role.index()].value >= 1.0
                && Some(role) != self.chance
                && let Some(pick) = (0..count).find(|&pick| covers(pick))
            {
                self.young.arms[span.start as usize + pick as usize].prove(1.0);
                return Some(child);
            }
        }
        (alike.len() as u64 == joint_moves).then_some(child)
    }
}
