//! Best-first search over a [`Network`]. To expand a node is to judge all its children.
//!
//! Steps in which nobody has a choice get no node. Where several roles choose at once, each gets a level of nodes.

mod expansion;
mod glancing;

use std::time::Duration;

use self::glancing::Glancing;
use super::blend::Blend;
use super::hindsight::Hindsight;
use super::network::{Network, Sums};
use super::steps::Stepper;
use super::tree::{Node, Path, Tree};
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
    pub glancing: Glancing,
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
            glancing: Glancing::new(game),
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
        let choosers = self.stepper.settle().filter(|choosers| !choosers.is_too_wide)?;
        let root = self.simd.run(
            #[inline(always)]
            || self.expand(choosers, false, network, budget),
        );
        self.glancing.note(&self.tree, root);
        Some(())
    }

    /// Adds a node for the machine's state, which an open arm of another search leads to, and gives its place.
    pub fn add_leaf(&mut self, glances: bool, network: &Network, budget: &mut Budget) -> usize {
        self.simd.run(
            #[inline(always)]
            || self.node_here(glances, network, budget),
        )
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
        self.find_endings(0, budget);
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
            None => {
                self.play(node, place);
                self.node_here(self.glancing.is_on(), network, budget)
            }
        };
        let path = std::mem::take(&mut self.path);
        self.back_up(&path, child, budget);
        self.path = path;
        Some(())
    }

    /// Passes the values of `child` up along `path`, and has it played out.
    #[inline(always)]
    pub fn back_up(&mut self, path: &Path, child: usize, budget: &mut Budget) {
        if self.glancing.is_possible() {
            self.glancing.note(&self.tree, child);
            for &(node, _) in path {
                if self.tree.nodes[node].visits >= glancing::VISITS_TO_LOOK {
                    self.find_endings(node, budget);
                }
            }
        }
        self.tree.back_up(path, child);
        if let Some(blend) = &mut self.blend {
            blend.add(&mut self.tree, path, child, budget);
            if blend.is_too_slow(self.tree.playout_share) {
                (self.blend, self.tree.playout_share) = (None, 0.0);
            }
        }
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
