//! The nodes of a search, in bounded memory.

use super::node::{Arm, Branch, Kind, Link, Node, NodeId, Side, Span};
use crate::search::{Table, key_of};
use crate::{Machine, Move, Rng, Role};

/// A search graph in two generations.
///
/// Search works in the young generation, and copies an old node there when it reaches one. When
/// the young generation is full the old one is dropped, and the young one takes its place. So the
/// nodes that go are those that nothing has visited for a whole generation, their statistics live
/// on in their parents' arms, and neither recycling nor a new root ever pauses the search.
pub(super) struct Tree {
    pub young: Generation,
    old: Generation,
    /// How many generations came before the young one.
    generation: u64,
    pub root: NodeId,
    pub roles: usize,
    pub chance: Option<Role>,
    pub descents: u32,
    /// Whether the engine gave up on a state. That looks like the end of the game, so no proof can be trusted.
    pub has_failed: bool,
    shares_nodes: bool,
    generation_bytes: usize,
}

#[derive(Default)]
pub(super) struct Generation {
    pub nodes: Vec<Node>,
    pub arms: Vec<Arm>,
    /// One for each role of each node.
    sides: Vec<Side>,
    branches: Vec<Branch>,
    words: Vec<u64>,
    by_state: Table<NodeId>,
}

impl Generation {
    fn bytes(&self) -> usize {
        size_of_val(&*self.nodes)
            + size_of_val(&*self.arms)
            + size_of_val(&*self.sides)
            + size_of_val(&*self.branches)
            + size_of_val(&*self.words)
            + self.by_state.bytes()
    }

    /// Keeps the memory just used, which is warm, but no more: the vectors' proportions change through a game.
    fn clear(&mut self) {
        fn empty<T>(items: &mut Vec<T>) {
            items.shrink_to(items.len() + items.len() / 8);
            items.clear();
        }
        empty(&mut self.nodes);
        empty(&mut self.arms);
        empty(&mut self.sides);
        empty(&mut self.branches);
        empty(&mut self.words);
        self.by_state.clear();
    }

    fn find(&self, key: u64, state: &[u64]) -> Option<NodeId> {
        self.by_state.get(key).copied().filter(|id| &self.words[self.nodes[id.index()].state.range()] == state)
    }
}

fn append<T: Copy>(items: &mut Vec<T>, more: &[T]) -> Span {
    items.extend_from_slice(more);
    Span::of(items.len() - more.len()..items.len())
}

impl Tree {
    /// Indices have 31 bits, and no item is smaller than 8 bytes.
    const LARGEST_GENERATION: u64 = 8 << 30;

    /// A tree whose root is the machine's state.
    pub fn new(machine: &mut dyn Machine, chance: Option<Role>, shares_nodes: bool, memory: usize) -> Self {
        let mut tree = Self {
            young: Generation::default(),
            old: Generation::default(),
            generation: 0,
            root: NodeId(0),
            roles: machine.role_count(),
            chance,
            descents: 0,
            has_failed: false,
            shares_nodes,
            // Less than half, to leave room for the batch that overfills it and for the allocator.
            generation_bytes: (memory as u64 / 5 * 2).min(Self::LARGEST_GENERATION) as usize,
        };
        tree.root = tree.enter(machine);
        tree
    }

    /// Forgets everything, and makes the machine's state the root.
    pub fn reset(&mut self, machine: &mut dyn Machine) {
        self.young.clear();
        self.old = Generation::default();
        self.root = self.enter(machine);
    }

    pub fn young_bytes(&self) -> usize {
        self.young.bytes()
    }

    pub fn is_full(&self) -> bool {
        self.young.bytes() >= self.generation_bytes
    }

    /// Drops the old generation. Every [`NodeId`] but the root's loses its meaning.
    pub fn recycle(&mut self) {
        std::mem::swap(&mut self.young, &mut self.old);
        self.young.clear();
        self.generation += 1;
        self.root = self.promote(self.root.index());
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.young.nodes[id.index()]
    }

    #[inline]
    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.young.nodes[id.index()]
    }

    #[inline]
    pub fn state(&self, id: NodeId) -> &[u64] {
        &self.young.words[self.node(id).state.range()]
    }

    #[inline]
    pub fn sides(&self, id: NodeId) -> &[Side] {
        &self.young.sides[id.index() * self.roles..][..self.roles]
    }

    #[inline]
    pub fn sides_mut(&mut self, id: NodeId) -> &mut [Side] {
        &mut self.young.sides[id.index() * self.roles..][..self.roles]
    }

    /// Where a role's arms are. There are none if the node is a leaf or another role's turn.
    #[inline]
    pub fn span(&self, id: NodeId, role: Role) -> Span {
        let node = self.node(id);
        match node.kind {
            Kind::Turn(mover) if mover == role => node.arms,
            Kind::Joint if role.index() < self.roles => {
                let sides = self.sides(id);
                let before: u32 = sides[..role.index()].iter().map(|side| side.move_count).sum();
                Span { start: node.arms.start + before, len: sides[role.index()].move_count }
            }
            _ => Span::default(),
        }
    }

    pub fn arms(&self, id: NodeId, role: Role) -> &[Arm] {
        &self.young.arms[self.span(id, role).range()]
    }

    /// Whether several players have a choice in a node. Chance is no player.
    #[inline]
    pub fn is_contested(&self, id: NodeId) -> bool {
        let choosers = || self.sides(id).iter().filter(|side| side.move_count > 1).count();
        self.node(id).kind == Kind::Joint && (!self.is_chancy(id) || choosers() > 2)
    }

    /// Whether chance has a choice in a node.
    #[inline]
    pub fn is_chancy(&self, id: NodeId) -> bool {
        self.chance.is_some_and(|chance| self.sides(id)[chance.index()].move_count > 1)
    }

    /// The node for the machine's state: a new one, unless nodes are shared and there is one already.
    pub fn enter(&mut self, machine: &mut dyn Machine) -> NodeId {
        let id = NodeId(self.young.nodes.len() as u32);
        let state = machine.state();
        if self.shares_nodes {
            let key = key_of(state);
            if let Some(known) = self.young.find(key, state) {
                return known;
            }
            if let Some(known) = self.old.find(key, state) {
                return self.promote(known.index());
            }
            self.young.by_state.insert(key, id);
        }
        self.young.nodes.push(Node {
            state: append(&mut self.young.words, state),
            arms: Span::default(),
            kind: Kind::Leaf,
            visits: 0,
            pending: 0,
            descent: 0,
            copy: Link::NONE,
            is_proved: false,
        });
        self.young.sides.extend(std::iter::repeat_n(Side { value: 0.5, ..Side::default() }, self.roles));
        if machine.is_terminal() {
            self.end_game(id, machine);
        }
        id
    }

    fn end_game(&mut self, id: NodeId, machine: &mut dyn Machine) {
        self.node_mut(id).is_proved = true;
        for (role, side) in Role::all(self.roles).zip(self.sides_mut(id)) {
            side.value = f32::from(machine.goal(role)) / 100.0;
        }
        self.has_failed |= machine.failure().is_some();
    }

    /// Lists the moves of a leaf, whose state the machine is in. If a role has none, the game ends there.
    pub fn expand(&mut self, id: NodeId, machine: &mut dyn Machine, rng: &mut Rng) {
        let mut kind = Kind::Leaf;
        for role in Role::all(self.roles) {
            let legal = machine.legal(role);
            let Some(&first_move) = legal.first() else { return self.end_game(id, machine) };
            let side = &mut self.sides_mut(id)[role.index()];
            (side.first_move, side.move_count) = (first_move, legal.len() as u32);
            if legal.len() > 1 {
                kind = if kind == Kind::Leaf { Kind::Turn(role) } else { Kind::Joint };
            }
        }
        if kind == Kind::Leaf {
            kind = Kind::Turn(Role::new(0));
        }
        let start = self.young.arms.len();
        for role in Role::all(self.roles).filter(|&role| kind == Kind::Joint || kind == Kind::Turn(role)) {
            let (first, value) = (self.young.arms.len(), self.sides(id)[role.index()].value);
            let legal = machine.legal(role);
            self.young.arms.extend(legal.iter().map(|&action| Arm::new(action, value, 1.0 / legal.len() as f32)));
            rng.shuffle(&mut self.young.arms[first..]);
        }
        let arms = Span::of(start..self.young.arms.len());
        let node = self.node_mut(id);
        (node.kind, node.arms) = (kind, arms);
    }

    /// The child that a joint move leads to, if it is known. `arm` is the first role's, or the mover's.
    #[inline]
    pub fn child(&mut self, parent: NodeId, arm: usize, code: u64) -> Option<NodeId> {
        // A link that is followed is rewritten, so that it outlives the old generation.
        let mut link = self.young.arms[arm].link;
        if self.node(parent).kind != Kind::Joint {
            let child = self.follow(link)?;
            self.young.arms[arm].link = Link::new(child.index(), self.generation);
            return Some(child);
        }
        loop {
            let index = link.index()?;
            let branch = self.young.branches[index];
            if branch.code == code {
                let child = self.follow(branch.child)?;
                self.young.branches[index].child = Link::new(child.index(), self.generation);
                return Some(child);
            }
            link = branch.next;
        }
    }

    /// Records where a joint move leads.
    #[inline]
    pub fn connect(&mut self, parent: NodeId, arm: usize, code: u64, child: NodeId) {
        let mut link = Link::new(child.index(), self.generation);
        if self.node(parent).kind == Kind::Joint {
            self.young.branches.push(Branch { code, child: link, next: self.young.arms[arm].link });
            link = Link::new(self.young.branches.len() - 1, self.generation);
        }
        self.young.arms[arm].link = link;
    }

    /// The child that `joint` leads to, if it is known.
    pub fn child_by_moves(&mut self, parent: NodeId, joint: &[Move]) -> Option<NodeId> {
        let (mut first_arm, mut code) = (None, 0_u64);
        for (role, &action) in Role::all(self.roles).zip(joint) {
            let span = self.span(parent, role);
            if span.len > 0 {
                let index = self.young.arms[span.range()].iter().position(|arm| arm.action() == action)?;
                first_arm.get_or_insert(span.start as usize + index);
                code = code.wrapping_mul(u64::from(span.len)).wrapping_add(index as u64);
            }
        }
        self.child(parent, first_arm?, code)
    }

    pub fn chain(&self, first: Link) -> impl Iterator<Item = Branch> {
        chain(&self.young.branches, first)
    }

    #[inline]
    pub fn follow(&mut self, link: Link) -> Option<NodeId> {
        let index = link.index()?;
        Some(if link.points_into(self.generation) { NodeId(index as u32) } else { self.promote(index) })
    }

    /// The young copy of an old node.
    fn promote(&mut self, index: usize) -> NodeId {
        let Self { young, old, generation, roles, .. } = self;
        let node = old.nodes[index];
        if let Some(copy) = node.copy.index() {
            return NodeId(copy as u32);
        }
        let id = NodeId(young.nodes.len() as u32);
        old.nodes[index].copy = Link::new(id.index(), *generation);
        let state = &old.words[node.state.range()];
        if self.shares_nodes {
            young.by_state.insert(key_of(state), id);
        }
        young.sides.extend_from_slice(&old.sides[index * *roles..][..*roles]);
        let arms = append(&mut young.arms, &old.arms[node.arms.range()]);
        young.nodes.push(Node { state: append(&mut young.words, state), arms, pending: 0, ..node });

        // An old link that seems to point into the young generation points into the one that was dropped.
        let survivor = |link: Link| match link.index() {
            Some(_) if !link.points_into(*generation) => link,
            _ => Link::NONE,
        };
        for arm in &mut young.arms[arms.range()] {
            arm.forget_pending();
            if node.kind != Kind::Joint {
                arm.link = survivor(arm.link);
                continue;
            }
            for branch in chain(&old.branches, std::mem::replace(&mut arm.link, Link::NONE)) {
                if survivor(branch.child) != Link::NONE {
                    young.branches.push(Branch { next: arm.link, ..branch });
                    arm.link = Link::new(young.branches.len() - 1, *generation);
                }
            }
        }
        id
    }
}

fn chain(branches: &[Branch], first: Link) -> impl Iterator<Item = Branch> {
    let at = |link: Link| link.index().map(|index| branches[index]);
    std::iter::successors(at(first), move |branch| at(branch.next))
}
