//! How a state becomes a node, and its arms get their first values.

use super::super::network::Network;
use super::super::steps::Choosers;
use super::super::tree::{Arm, Node, Tree};
use super::Search;
use crate::search::Budget;
use crate::{Move, Role};

impl Search {
    /// The node for the machine's state, which an open arm leads to: one that another path has made, or a new one.
    #[inline(always)]
    pub(super) fn node_here(&mut self, glances: bool, network: &Network, budget: &mut Budget) -> usize {
        let Some(choosers) = self.stepper.settle() else {
            budget.spend(1);
            return self.add_ending();
        };
        self.glancing.note_step(choosers.follows_forced_steps);
        match self.known() {
            Some(node) => node,
            None => self.expand(choosers, glances, network, budget),
        }
    }

    /// The shared node for the machine's state.
    #[inline(always)]
    fn known(&self) -> Option<usize> {
        self.shares_nodes.then(|| self.tree.find(self.stepper.machine.state()))?
    }

    /// Makes a node of the state in which the machine has settled, and spends one from `budget` for each joint move.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        Choosers { roles, turn, .. }: Choosers,
        glances: bool,
        network: &Network,
        budget: &mut Budget,
    ) -> usize {
        network.sum(self.stepper.machine.state(), &mut self.sums);
        let first = self.add_node(roles, turn as u8, false);
        self.tree.nodes[first].is_glanced = glances;
        let mut node = first;
        while let Some(&Node { later, turn, .. }) = self.tree.nodes.get(node) {
            for place in self.tree.places(node) {
                if later == 0 {
                    if glances {
                        self.glance(node, place, network)
                    } else {
                        self.judge(node, place, network)
                    }
                    budget.spend(1);
                } else {
                    // All nodes of one level come before those of the next, so the machine has not moved yet.
                    self.tree.joint_of(node, place, &mut self.stepper.joint);
                    self.tree.arms[place].node = self.add_node(later, turn, true) as u32;
                }
            }
            node += 1;
        }
        for node in (first..node).rev().filter(|_| !roles.is_power_of_two()) {
            for place in self.tree.places(node) {
                if let Some(child) = self.tree.arms[place].child() {
                    self.tree.adopt(node, place, child);
                    self.tree.set_estimate(node, place);
                }
            }
        }
        self.tree.rank_from(first);
        if self.shares_nodes {
            self.tree.share(first);
        }
        first
    }

    /// Adds a node for the next of `roles` to choose in the machine's state. Its arms have no values yet.
    #[inline(always)]
    fn add_node(&mut self, roles: u64, turn: u8, follows: bool) -> usize {
        let Self { stepper, tree, .. } = self;
        let (mover, first) = (stepper.next_of(roles), tree.arms.len());
        let (player, later) = (stepper.player(mover).map(|player| player as u8), roles & !(1 << mover.index()));
        tree.arms.extend(stepper.machine.legal(mover).iter().copied().map(Arm::new));
        let node = Node::new(first as u32..tree.arms.len() as u32, mover, player);
        self.push(Node { turn, follows, later, ..node })
    }

    /// Adds a node for a state in which play has ended. Its one arm is no move, and only holds the scores.
    fn add_ending(&mut self) -> usize {
        let place = self.tree.arms.len();
        self.tree.arms.push(Arm::new(Move::default()));
        let node = self.push(Node { is_closed: true, ..Node::new(place as u32..place as u32 + 1, Role::new(0), None) });
        self.close(node, place);
        node
    }

    /// Adds a node for the machine's state, whose arms are the last ones.
    #[inline(always)]
    fn push(&mut self, node: Node) -> usize {
        let Self { stepper, tree, .. } = self;
        tree.states.extend_from_slice(stepper.machine.state());
        tree.joints.extend_from_slice(&stepper.joint);
        tree.values.resize(tree.arms.len() * tree.players, 0.0);
        tree.nodes.push(node);
        tree.nodes.len() - 1
    }

    /// Gives an arm the values of the state that it leads to. `sums` must be those of its node.
    #[inline(always)]
    fn judge(&mut self, node: usize, place: usize, network: &Network) {
        self.play(node, place);
        let Some(next) = self.stepper.settle() else { return self.close(node, place) };
        if let Some(known) = self.known() {
            self.tree.adopt(node, place, known);
            return self.tree.set_estimate(node, place);
        }
        self.tree.arms[place].is_closed = next.is_too_wide;
        self.estimate(node, place, next.turn, network);
    }

    /// The same, but it takes for granted that play goes on there.
    #[inline(always)]
    fn glance(&mut self, node: usize, place: usize, network: &Network) {
        self.play(node, place);
        self.estimate(node, place, self.glancing.turn(self.stepper.machine.state()), network);
    }

    /// Gives an arm the network's values for the machine's state.
    #[inline(always)]
    fn estimate(&mut self, node: usize, place: usize, turn: usize, network: &Network) {
        let Tree { states, values, players, .. } = &mut self.tree;
        let (values, state) = (&mut values[place * *players..][..*players], self.stepper.machine.state());
        network.judge(&mut self.sums, [&states[node * state.len()..], state], turn, values);
        self.tree.set_estimate(node, place);
    }

    /// Gives an arm the scores of the machine's state, in which play has ended.
    #[inline(always)]
    fn close(&mut self, node: usize, place: usize) {
        let Tree { arms, values, players, .. } = &mut self.tree;
        self.stepper.final_values(&mut values[place * *players..][..*players]);
        arms[place].is_closed = true;
        self.tree.set_estimate(node, place);
    }

    /// Closes the arms of `node` that end the game, if they had only a glance so far.
    #[inline(always)]
    pub(super) fn find_endings(&mut self, node: usize, budget: &mut Budget) {
        if !std::mem::take(&mut self.tree.nodes[node].is_glanced) {
            return;
        }
        for place in self.tree.places(node) {
            if self.tree.arms[place].child().is_none() {
                self.play(node, place);
                budget.spend(1);
                if self.stepper.settle().is_none() {
                    self.close(node, place);
                }
            }
        }
        self.glancing.note(&self.tree, node);
    }
}
