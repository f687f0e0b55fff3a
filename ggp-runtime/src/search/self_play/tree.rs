//! Best-first search over a [`Network`], with minimax back-ups.
//!
//! To expand a node is to judge all its children. Each role is taken to choose what is best for itself. Steps in which
//! nobody has a choice get no node.

use std::ops::Range;

use super::network::Network;
use crate::search::Budget;
use crate::{Machine, Move, Rng, Role, Simd};

const EXPLORATION: f32 = 0.4;
/// The weight of a move's mean value beside its minimax value, which alone would trust one lucky estimate too much.
const MEAN_SHARE: f32 = 0.5;
/// In the final choice, what a move gains when its visits grow by the factor `e`.
const CONFIDENCE: f32 = 0.03;
/// After so many steps without a choice a state gets a node all the same, since play may never end.
const MOST_FORCED_STEPS: usize = 256;
/// About how fast a tree is copied. Copying cannot be interrupted, so it must fit the time that is left.
const BYTES_COPIED_A_SECOND: f64 = 1e8;
const NO_NODE: u32 = u32::MAX;

#[derive(Clone)]
struct Node {
    arms: Range<u32>,
    mover: Role,
    visits: u32,
}

/// A move. Its two values are for the role that makes it.
#[derive(Clone, Copy)]
pub(super) struct Arm {
    pub action: Move,
    pub visits: u32,
    pub value: f32,
    mean: f32,
    node: u32,
    /// Whether more search could not change its values.
    is_closed: bool,
}

impl Arm {
    #[inline(always)]
    fn worth(&self) -> f32 {
        self.value + MEAN_SHARE * (self.mean - self.value)
    }
}

/// The first node is the root.
#[derive(Default)]
struct Store {
    nodes: Vec<Node>,
    /// For each node: its state, and a joint move that has the forced moves of the other roles.
    states: Vec<u64>,
    joints: Vec<Move>,
    arms: Vec<Arm>,
    /// For each arm: each role's minimax value.
    values: Vec<f32>,
}

/// Where play next stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Over,
    Choice(Role),
    /// Several roles choose at once, which this search cannot weigh. This is the first of them.
    Clash(Role),
}

pub(super) struct Tree {
    pub machine: Box<dyn Machine>,
    store: Store,
    words: usize,
    roles: usize,
    memory: usize,
    simd: Simd,
    /// Whether a state has been met in which several roles choose at once.
    pub has_met_a_clash: bool,
    path: Vec<(usize, usize)>,
    joint: Vec<Move>,
    leaf_values: Vec<f32>,
}

impl Tree {
    pub fn new(machine: Box<dyn Machine>, memory: usize) -> Self {
        let (words, roles) = (machine.state().len(), machine.role_count());
        let (joint, leaf_values) = (vec![Move::default(); roles], vec![0.0; roles]);
        // Vectors double as they grow, and a copy needs room too. Indices have 32 bits.
        let memory = (memory / 3).min(u32::MAX as usize);
        let (store, simd, path) = (Store::default(), Simd::best(), Vec::new());
        Self { machine, store, words, roles, memory, simd, has_met_a_clash: false, path, joint, leaf_values }
    }

    /// Plays on from the machine's state until someone has a choice. `joint` then has a legal move for each role.
    #[inline(always)]
    fn settle(&mut self) -> Pause {
        for step in 0.. {
            if self.machine.is_terminal() {
                break;
            }
            let mut pause = None;
            for (role, first) in Role::all(self.roles).zip(&mut self.joint) {
                let legal = self.machine.legal(role);
                let Some(&action) = legal.first() else { return Pause::Over };
                *first = action;
                pause = match pause {
                    None if legal.len() > 1 => Some(Pause::Choice(role)),
                    Some(Pause::Choice(other)) if legal.len() > 1 => Some(Pause::Clash(other)),
                    _ => pause,
                };
            }
            if let Some(pause) = pause.or((step == MOST_FORCED_STEPS).then_some(Pause::Choice(Role::new(0)))) {
                self.has_met_a_clash |= matches!(pause, Pause::Clash(_));
                return pause;
            }
            self.machine.advance(&self.joint);
        }
        Pause::Over
    }

    /// Forgets everything, and makes a root of the first choice from `state` on. Without one, the machine is left where
    /// play stopped.
    pub fn plant(&mut self, state: &[u64], network: &Network, budget: &mut Budget) -> Pause {
        let Store { nodes, states, joints, arms, values } = &mut self.store;
        nodes.clear();
        states.clear();
        joints.clear();
        arms.clear();
        values.clear();
        self.machine.load(state);
        let pause = self.settle();
        if let Pause::Choice(mover) = pause {
            self.simd.run(
                #[inline(always)]
                || self.expand(mover, network, budget),
            );
        }
        pause
    }

    /// The same, but it keeps what is known below that choice, if there is time to copy it.
    pub fn replant(&mut self, state: &[u64], network: &Network, budget: &mut Budget) -> Pause {
        self.machine.load(state);
        let pause = self.settle();
        let nodes = 0..if self.can_copy(budget) { self.store.nodes.len() } else { 0 };
        let same = nodes.filter(|&node| self.state(node) == self.machine.state());
        match same.max_by_key(|&node| self.store.nodes[node].visits) {
            Some(0) => {}
            Some(node) => self.keep(node, 0),
            None => return self.plant(state, network, budget),
        }
        pause
    }

    /// Expands up to `most` nodes, until the budget ends or the root's value is certain. There must be a root.
    pub fn grow(&mut self, most: usize, network: &Network, budget: &mut Budget) {
        for _ in 0..most {
            if self.summary(0).1 || !budget.has_more() || self.bytes() > self.memory && !self.prune(budget) {
                break;
            }
            self.simd.run(
                #[inline(always)]
                || self.descend(network, budget),
            );
        }
    }

    #[inline(always)]
    fn descend(&mut self, network: &Network, budget: &mut Budget) {
        self.path.clear();
        let mut node = 0;
        let arm = loop {
            let arm = self.most_urgent(node);
            self.path.push((node, arm));
            match self.store.arms[arm].node {
                NO_NODE => break arm,
                child => node = child as usize,
            }
        };
        self.play(node, arm);
        // The arm is open, so that is what it led to when it was judged.
        let Pause::Choice(mover) = self.settle() else { return self.store.arms[arm].is_closed = true };
        let mut child = self.expand(mover, network, budget);
        self.store.arms[arm].node = child as u32;
        let (roles, best) = (self.roles, self.summary(child).0);
        self.leaf_values.copy_from_slice(&self.store.values[best * roles..][..roles]);
        while let Some((node, place)) = self.path.pop() {
            let (best, is_closed) = self.summary(child);
            let Store { nodes, arms, values, .. } = &mut self.store;
            values.copy_within(best * roles..(best + 1) * roles, place * roles);
            let (mover, arm) = (nodes[node].mover.index(), &mut arms[place]);
            (arm.value, arm.is_closed) = (values[place * roles + mover], is_closed);
            arm.visits = arm.visits.saturating_add(1);
            arm.mean += (self.leaf_values[mover] - arm.mean) / arm.visits as f32;
            nodes[node].visits = nodes[node].visits.saturating_add(1);
            child = node;
        }
    }

    /// The open arm of an open node that most deserves more search.
    #[inline(always)]
    fn most_urgent(&self, node: usize) -> usize {
        let reach = EXPLORATION * (self.store.nodes[node].visits as f32 + 1.0).ln().sqrt();
        let (places, mut best) = (self.places(node), (f32::MIN, self.places(node).start));
        for (arm, place) in self.store.arms[places.clone()].iter().zip(places) {
            let urgency = arm.worth() + reach / (arm.visits as f32 + 1.0).sqrt();
            if urgency > best.0 && !arm.is_closed {
                best = (urgency, place);
            }
        }
        best.1
    }

    /// A node's arm of the highest value, and whether more search could not change that value.
    #[inline(always)]
    fn summary(&self, node: usize) -> (usize, bool) {
        let (places, mut best, mut are_closed) = (self.places(node), (f32::MIN, self.places(node).start), true);
        for (arm, place) in self.store.arms[places.clone()].iter().zip(places) {
            if arm.is_closed && arm.value >= 1.0 {
                return (place, true);
            }
            are_closed &= arm.is_closed;
            if arm.value > best.0 {
                best = (arm.value, place);
            }
        }
        (best.1, are_closed)
    }

    /// Makes a node of the state in which the machine has settled, and spends one from `budget` for each child.
    #[inline(always)]
    fn expand(&mut self, mover: Role, network: &Network, budget: &mut Budget) -> usize {
        let (node, roles, store) = (self.store.nodes.len(), self.roles, &mut self.store);
        let (first, sums) = (store.arms.len(), network.sums(self.machine.state()));
        store.states.extend_from_slice(self.machine.state());
        store.joints.extend_from_slice(&self.joint);
        let arm = |&action| Arm { action, visits: 0, value: 0.0, mean: 0.0, node: NO_NODE, is_closed: false };
        store.arms.extend(self.machine.legal(mover).iter().map(arm));
        store.values.resize(store.arms.len() * roles, 0.0);
        store.nodes.push(Node { arms: first as u32..store.arms.len() as u32, mover, visits: 1 });
        for place in self.places(node) {
            self.play(node, place);
            let pause = self.settle();
            let Store { states, arms, values, .. } = &mut self.store;
            let values = &mut values[place * roles..][..roles];
            match pause {
                Pause::Over => final_values(&mut *self.machine, values),
                Pause::Choice(next) | Pause::Clash(next) => {
                    let sums = network.shifted(sums, &states[node * self.words..], self.machine.state());
                    network.judge(&sums, next, values);
                }
            }
            let (value, is_closed) = (values[mover.index()], !matches!(pause, Pause::Choice(_)));
            arms[place] = Arm { value, mean: value, is_closed, ..arms[place] };
        }
        budget.spend(self.places(node).len() as u64);
        node
    }

    /// Puts the machine in the state after an arm of `node`.
    #[inline(always)]
    pub fn play(&mut self, node: usize, place: usize) {
        let Store { nodes, states, joints, arms, .. } = &mut self.store;
        let joint = &mut joints[node * self.roles..][..self.roles];
        joint[nodes[node].mover.index()] = arms[place].action;
        self.machine.load(&states[node * self.words..][..self.words]);
        self.machine.advance(joint);
    }

    #[inline(always)]
    fn places(&self, node: usize) -> Range<usize> {
        let Range { start, end } = self.store.nodes[node].arms;
        start as usize..end as usize
    }

    pub fn state(&self, node: usize) -> &[u64] {
        &self.store.states[node * self.words..][..self.words]
    }

    /// Each role's minimax value at the root, and whether more search could not change them.
    pub fn verdict(&self) -> (&[f32], bool) {
        let (best, is_closed) = self.summary(0);
        (&self.store.values[best * self.roles..][..self.roles], is_closed)
    }

    /// The root's moves. Their places among all arms start at 0.
    pub fn root_arms(&self) -> &[Arm] {
        &self.store.arms[self.places(0)]
    }

    /// The place of the root's move to play, after each has been given a random bonus of up to `noise`.
    pub fn choice(&self, noise: f32, rng: &mut Rng) -> usize {
        let all = self.store.nodes[0].visits as f32;
        let merit = |arm: &Arm| match arm.is_closed {
            true if arm.value >= 1.0 => f32::MAX,
            // The loss that took longest to prove is the likeliest to be missed by a rival.
            true if arm.value <= -1.0 => -2.0 + arm.visits as f32 / all,
            true => arm.value + CONFIDENCE * all.ln(),
            false => arm.worth() + CONFIDENCE * (arm.visits as f32 + 1.0).ln(),
        };
        let merits = self.root_arms().iter().map(|arm| merit(arm) + noise * rng.fraction() as f32);
        merits.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(place, _)| place)
    }

    /// The joint move at `place` of the root, and then the best ones, for as long as no forced step lies between.
    pub fn line(&mut self, mut place: usize) -> Vec<Vec<Move>> {
        let (mut node, mut line) = (0, Vec::new());
        loop {
            self.play(node, place);
            line.push(self.store.joints[node * self.roles..][..self.roles].to_vec());
            match self.store.arms[place].node {
                child if child != NO_NODE && self.state(child as usize) == self.machine.state() => {
                    node = child as usize
                }
                _ => return line,
            }
            place = self.summary(node).0;
        }
    }

    fn bytes(&self) -> usize {
        let Store { nodes, states, joints, arms, values } = &self.store;
        size_of_val(&**nodes)
            + size_of_val(&**states)
            + size_of_val(&**joints)
            + size_of_val(&**arms)
            + size_of_val(&**values)
    }

    fn can_copy(&self, budget: &Budget) -> bool {
        budget.time_left().is_none_or(|time| self.bytes() as f64 <= time.as_secs_f64() * BYTES_COPIED_A_SECOND)
    }

    /// Drops the least visited nodes, at least half of all. Their values live on in their arms. Says whether it did.
    fn prune(&mut self, budget: &mut Budget) -> bool {
        if self.store.nodes.len() < 2 || !self.can_copy(budget) {
            return false;
        }
        let mut visits: Vec<u32> = self.store.nodes.iter().map(|node| node.visits).collect();
        let middle = visits.len() / 2;
        self.keep(0, *visits.select_nth_unstable(middle).1);
        budget.forget_pace();
        true
    }

    /// Makes `root` the root, and keeps the nodes below it that have more than `visits`.
    fn keep(&mut self, root: usize, visits: u32) {
        let (old, roles) = (std::mem::take(&mut self.store), self.roles);
        let (mut kept, new) = (vec![root], &mut self.store);
        while let Some(&node) = kept.get(new.nodes.len()) {
            let Range { start, end } = old.nodes[node].arms;
            let first = new.arms.len();
            new.states.extend_from_slice(&old.states[node * self.words..][..self.words]);
            new.joints.extend_from_slice(&old.joints[node * roles..][..roles]);
            new.values.extend_from_slice(&old.values[start as usize * roles..end as usize * roles]);
            new.arms.extend_from_slice(&old.arms[start as usize..end as usize]);
            new.nodes.push(Node { arms: first as u32..new.arms.len() as u32, ..old.nodes[node] });
            for arm in &mut new.arms[first..] {
                let child = std::mem::replace(&mut arm.node, NO_NODE);
                if child != NO_NODE && old.nodes[child as usize].visits > visits {
                    arm.node = kept.len() as u32;
                    kept.push(child as usize);
                }
            }
        }
    }
}

/// Writes each role's value in a state where play has ended.
pub(super) fn final_values(machine: &mut dyn Machine, values: &mut [f32]) {
    Role::all(values.len()).zip(values).for_each(|(role, value)| *value = f32::from(machine.goal(role)) / 50.0 - 1.0);
}
