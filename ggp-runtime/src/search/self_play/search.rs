//! Best-first search over a [`Network`]. To expand a node is to judge all its children.
//!
//! Steps in which nobody has a choice get no node. Where several roles choose at once, each gets a level of nodes.

use std::time::Duration;

use super::blend::Blend;
use super::hindsight::Hindsight;
use super::network::{Network, Sums};
use super::steps::{Choosers, Stepper};
use super::tree::{Arm, Node, Path, Tree};
use crate::search::Budget;
use crate::{Game, Move, Rng, Role, Simd};

/// About how fast a tree is copied. Copying cannot be interrupted, so it must fit the time that is left.
const BYTES_COPIED_A_SECOND: f64 = 1e8;
/// If only a flag ends the search, it may be raised at any moment.
const LONGEST_PAUSE: Duration = Duration::from_millis(25);
/// A game may repeat its states.
const LONGEST_LINE: usize = 200;

pub(super) struct Search {
    pub stepper: Stepper,
    pub tree: Tree,
    /// The bytes at which the tree is full.
    room: usize,
    simd: Simd,
    path: Path,
    sums: Sums,
    /// Whether paths share nodes, which does not pay in a tree of a few.
    shares_nodes: bool,
    blend: Option<Blend>,
}

impl Search {
    /// Where players choose at once, it takes the others to see the move of `first`.
    pub fn new(game: &dyn Game, first: Role, memory: usize) -> Self {
        Self {
            stepper: Stepper::new(game, first),
            tree: Tree::new(game.initial().len(), game.roles().len(), game.player_roles().len()),
            // Vectors double as they grow, and a copy needs room too. Indices have 32 bits.
            room: (memory / 3).min(u32::MAX as usize),
            simd: Simd::best(),
            path: Vec::new(),
            sums: Sums::default(),
            shares_nodes: false,
            blend: None,
        }
    }

    /// The same for the moves of a match, with shared nodes, and with playouts if `network` wants them.
    pub fn for_play(game: &dyn Game, first: Role, network: &Network, memory: usize, rng: Rng) -> Self {
        let mut search =
            Self { shares_nodes: true, blend: Blend::new(game, network, rng), ..Self::new(game, first, memory) };
        search.tree.playout_share = if search.blend.is_some() { network.playout_share } else { 0.0 };
        search.tree.hindsight = Hindsight::new(true);
        search
    }

    /// Forgets everything, and makes a root of the first choice from the machine's state on. If there is none to
    /// search, the machine is left where play stopped.
    pub fn plant(&mut self, network: &Network, budget: &mut Budget) -> Option<()> {
        self.tree.clear();
        self.add_root(network, budget).map(drop)
    }

    /// The same, but it forgets nothing, and gives the place of the new node.
    pub fn add_root(&mut self, network: &Network, budget: &mut Budget) -> Option<usize> {
        let choosers = self.stepper.settle().filter(|choosers| !choosers.is_too_wide)?;
        Some(self.simd.run(
            #[inline(always)]
            || self.expand(choosers, network, budget),
        ))
    }

    /// Like [`Search::plant`], but it keeps what is known below that choice, if there is time to copy it.
    pub fn replant(&mut self, network: &Network, budget: &mut Budget) -> Option<()> {
        self.stepper.settle()?;
        self.blend.iter_mut().for_each(Blend::forget);
        match self.tree.find(self.stepper.machine.state()) {
            Some(0) => {}
            Some(node) if self.can_copy(budget) => self.tree.keep(node, 0),
            _ => self.plant(network, budget)?,
        }
        Some(())
    }

    /// Whether the root is open, and the budget has more.
    pub fn has_work(&self, budget: &mut Budget) -> bool {
        !self.tree.summary(0).1 && budget.has_more()
    }

    pub fn is_full(&self) -> bool {
        self.tree.bytes() > self.room
    }

    /// Whether it has work, and the tree has room or was given some.
    pub fn can_grow(&mut self, budget: &mut Budget) -> bool {
        self.has_work(budget) && (!self.is_full() || self.prune(budget))
    }

    /// Expands up to `most` nodes, until the budget ends or the root's value is certain. There must be a root.
    pub fn grow(&mut self, most: usize, network: &Network, budget: &mut Budget) {
        for _ in 0..most {
            if !self.can_grow(budget) || self.grow_once(network, budget).is_none() {
                break;
            }
        }
    }

    /// Expands one leaf, if any is free.
    pub fn grow_once(&mut self, network: &Network, budget: &mut Budget) -> Option<()> {
        self.simd.run(
            #[inline(always)]
            || self.descend(network, budget),
        )
    }

    #[inline(always)]
    fn descend(&mut self, network: &Network, budget: &mut Budget) -> Option<()> {
        let (node, place) = self.tree.select(&mut self.path)?;
        let child = match self.tree.arms[place].child() {
            // This counts as a state, or else a game that repeats its states could keep a count from ever ending.
            Some(child) => {
                budget.spend(1);
                child
            }
            None => self.node_after(node, place, network, budget)?,
        };
        let path = std::mem::take(&mut self.path);
        self.back_up(&path, child, budget);
        self.path = path;
        Some(())
    }

    /// The node for an open arm that has none: one that another path has made, or a new one.
    #[inline(always)]
    fn node_after(&mut self, node: usize, place: usize, network: &Network, budget: &mut Budget) -> Option<usize> {
        self.play(node, place);
        // It led to a choice when it was judged.
        let choosers = self.stepper.settle()?;
        match self.known() {
            None => Some(self.expand(choosers, network, budget)),
            known => known,
        }
    }

    /// The shared node for the machine's state.
    #[inline(always)]
    fn known(&self) -> Option<usize> {
        self.shares_nodes.then(|| self.tree.find(self.stepper.machine.state()))?
    }

    /// Passes the values of `child` up along `path`, and has it played out.
    #[inline(always)]
    pub fn back_up(&mut self, path: &Path, child: usize, budget: &mut Budget) {
        self.tree.back_up(path, child);
        if let Some(blend) = &mut self.blend {
            blend.add(&mut self.tree, path, child, budget);
            if blend.is_too_slow(self.tree.playout_share) {
                (self.blend, self.tree.playout_share) = (None, 0.0);
            }
        }
    }

    /// Makes a node of the state in which the machine has settled, and spends one from `budget` for each joint move.
    #[inline(always)]
    fn expand(&mut self, Choosers { roles, turn, .. }: Choosers, network: &Network, budget: &mut Budget) -> usize {
        network.sum(self.stepper.machine.state(), &mut self.sums);
        let first = self.add_node(roles, turn as u8, false);
        let mut node = first;
        while let Some(&Node { later, turn, .. }) = self.tree.nodes.get(node) {
            for place in self.tree.places(node) {
                if later == 0 {
                    self.judge(node, place, network);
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
        let (mover, first) = (stepper.next_of(roles), tree.arms.len() as u32);
        let (player, later) = (stepper.player(mover).map(|player| player as u8), roles & !(1 << mover.index()));
        tree.states.extend_from_slice(stepper.machine.state());
        tree.joints.extend_from_slice(&stepper.joint);
        tree.arms.extend(stepper.machine.legal(mover).iter().copied().map(Arm::new));
        tree.values.resize(tree.arms.len() * tree.players, 0.0);
        let (arms, (is_closed, descent, correction)) = (first..tree.arms.len() as u32, Default::default());
        tree.nodes.push(Node { arms, visits: 1, mover, player, turn, follows, later, is_closed, descent, correction });
        tree.nodes.len() - 1
    }

    /// Gives an arm the values of the state that it leads to. `sums` must be those of its node.
    #[inline(always)]
    fn judge(&mut self, node: usize, place: usize, network: &Network) {
        self.play(node, place);
        let next = self.stepper.settle();
        if let Some(known) = self.known() {
            self.tree.adopt(node, place, known);
            return self.tree.set_estimate(node, place);
        }
        let Tree { states, arms, values, players, .. } = &mut self.tree;
        let (values, state) = (&mut values[place * *players..][..*players], self.stepper.machine.state());
        match next {
            Some(next) => network.judge(&mut self.sums, [&states[node * state.len()..], state], next.turn, values),
            None => self.stepper.final_values(values),
        }
        arms[place].is_closed = next.is_none_or(|next| next.is_too_wide);
        self.tree.set_estimate(node, place);
    }

    /// Puts the machine in the state after an arm of `node`, whose role is the last to choose.
    #[inline(always)]
    pub fn play(&mut self, node: usize, place: usize) {
        self.tree.joint_of(node, place, &mut self.stepper.joint);
        self.stepper.machine.advance_from(self.tree.state(node), &self.stepper.joint);
    }

    /// The joint move at `place` of the root, and then the best ones, for as long as one player chooses in each step.
    pub fn line(&mut self, mut place: usize) -> Vec<Vec<Move>> {
        let (mut node, mut line) = (0, Vec::new());
        while let Node { player: Some(_), later: 0, .. } = self.tree.nodes[node]
            && line.len() < LONGEST_LINE
        {
            self.play(node, place);
            line.push(self.stepper.joint.clone());
            let child = self.tree.arms[place].child();
            let Some(child) = child.filter(|&child| self.tree.state(child) == self.stepper.machine.state()) else {
                break;
            };
            (node, place) = (child, self.tree.summary(child).0);
        }
        line
    }

    fn can_copy(&self, budget: &Budget) -> bool {
        let time = budget.time_left().or((!budget.has_known_end()).then_some(LONGEST_PAUSE));
        time.is_none_or(|time| self.tree.bytes() as f64 <= time.as_secs_f64() * BYTES_COPIED_A_SECOND)
    }

    /// Drops the least visited nodes, about half of all. Their values live on in their arms. Says whether that made room.
    fn prune(&mut self, budget: &mut Budget) -> bool {
        if !self.can_copy(budget) {
            return false;
        }
        let mut visits: Vec<u32> =
            self.tree.nodes.iter().filter(|node| !node.follows).map(|node| node.visits).collect();
        self.blend.iter_mut().for_each(Blend::forget);
        let middle = visits.len() / 2;
        self.tree.keep(0, *visits.select_nth_unstable(middle).1);
        budget.forget_pace();
        !self.is_full()
    }
}
