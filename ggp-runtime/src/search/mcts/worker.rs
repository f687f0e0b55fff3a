//! One batch at a time: descend to its leaves, play them out, and back the scores up.

use super::batch::{Batch, Credits, Leaf, Simulator, Step};
use super::node::{Kind, NodeId, Span, average_in};
use super::selection::{Bandit, Pick, Selection};
use super::tree::Tree;
use crate::search::{Budget, ByMove, Play, Samples};
use crate::{Machine, Move, Rng, Role};

/// Descents that end in a known result fill no batch, so a batch is closed after this many for each leaf wanted.
const DESCENTS_FOR_A_LEAF: usize = 4;

/// How to search, the same for every thread.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub turns: &'a dyn Selection,
    pub joints: &'a dyn Selection,
    pub proves: bool,
    pub threads: usize,
}

impl Rules<'_> {
    #[inline]
    fn selection(&self, is_contested: bool) -> &dyn Selection {
        if is_contested { self.joints } else { self.turns }
    }
}

/// What the descents for one batch came to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gathered {
    Leaves,
    /// All ended in known results.
    Nothing,
    /// There were none, since the budget has ended or the root is proved.
    Ended,
}

/// The arms of the ancestor from which GRAVE borrows, for one role.
#[derive(Clone, Copy, Default)]
struct Lender {
    arms: Span,
    is_spread: bool,
}

pub(super) struct Worker {
    pub simulator: Box<dyn Simulator>,
    machine: Box<dyn Machine>,
    rng: Rng,
    batch: Batch,
    joint: Vec<Move>,
    scores: Vec<f32>,
    credits: Credits,
    lenders: Vec<Lender>,
    borrowed: ByMove<Samples>,
    priors: ByMove<f32>,
    amaf_threshold: Option<u32>,
    noise: f32,
}

impl Worker {
    pub fn new(simulator: Box<dyn Simulator>, machine: Box<dyn Machine>, rng: Rng) -> Self {
        let roles = machine.role_count();
        let (batch, scores, credits, borrowed, priors) = Default::default();
        let (joint, lenders) = (vec![Move::default(); roles], vec![Lender::default(); roles]);
        Self {
            simulator,
            machine,
            rng,
            batch,
            joint,
            scores,
            credits,
            lenders,
            borrowed,
            priors,
            amaf_threshold: None,
            noise: 1.0,
        }
    }

    /// Searches alone, until the budget ends or the root is proved.
    pub fn search(&mut self, tree: &mut Tree, rules: Rules<'_>, budget: &mut Budget) {
        loop {
            if tree.is_full() && !is_over(tree, budget) {
                tree.recycle();
            }
            match self.gather(tree, rules, budget) {
                Gathered::Leaves => {
                    self.play_out(budget);
                    self.deliver(tree, rules);
                }
                Gathered::Nothing => {}
                Gathered::Ended => return,
            }
        }
    }

    /// Finds the leaves of the next batch.
    pub fn gather(&mut self, tree: &mut Tree, rules: Rules<'_>, budget: &mut Budget) -> Gathered {
        if is_over(tree, budget) {
            return Gathered::Ended;
        }
        self.amaf_threshold = rules.turns.amaf_threshold().max(rules.joints.amaf_threshold());
        self.fill(tree, rules, budget);
        if self.batch.leaves.is_empty() { Gathered::Nothing } else { Gathered::Leaves }
    }

    /// Scores the leaves, which needs no tree.
    pub fn play_out(&mut self, budget: &mut Budget) {
        self.simulator.run(&mut self.batch, &mut self.rng, budget);
    }

    fn fill(&mut self, tree: &mut Tree, rules: Rules<'_>, budget: &mut Budget) {
        self.batch.clear();
        let wanted = self.simulator.leaves_wanted(budget, tree.node(tree.root).visits, rules.threads);
        self.noise = self.simulator.noise();
        let wants_plays = self.simulator.wants_plays();
        for _ in 0..if wanted == 1 { 1 } else { wanted * DESCENTS_FOR_A_LEAF } {
            let first_step = self.batch.steps.len();
            let node = self.descend(tree, rules);
            let steps = Span::of(first_step..self.batch.steps.len());
            if tree.node(node).is_proved {
                self.scores.clear();
                self.scores.extend(tree.sides(node).iter().map(|side| side.value));
                if self.amaf_threshold.is_some() {
                    self.credits.values_mut().for_each(|samples| *samples = Samples::default());
                }
                self.back_up(tree, rules, node, steps);
                self.batch.steps.truncate(first_step);
                budget.spend(1);
            } else {
                self.queue(tree, node, steps, wants_plays);
            }
            let is_spent = budget.count_left().is_some_and(|left| left <= self.batch.leaves.len() as u64);
            if self.batch.leaves.len() == wanted || is_spent || tree.node(tree.root).is_proved {
                break;
            }
        }
    }

    fn queue(&mut self, tree: &Tree, node: NodeId, steps: Span, wants_plays: bool) {
        let batch = &mut self.batch;
        let (first_word, first_play) = (batch.words.len(), batch.plays.len());
        batch.words.extend_from_slice(tree.state(node));
        if wants_plays {
            let mut seen = 0;
            for step in &batch.steps[steps.range()] {
                if step.is_first {
                    seen = batch.plays.len() - first_play;
                }
                if let arms @ [_, _, ..] = &tree.young.arms[step.arms.range()]
                    && Some(step.role) != tree.chance
                {
                    batch.plays.push(Play { role: step.role, action: arms[step.pick.index].action(), seen });
                }
            }
        }
        let (state, plays) = (Span::of(first_word..batch.words.len()), Span::of(first_play..batch.plays.len()));
        batch.leaves.push(Leaf { node, state, steps, plays });
    }

    /// Walks from the root to a node that is new, proved, or on the path already.
    fn descend(&mut self, tree: &mut Tree, rules: Rules<'_>) -> NodeId {
        tree.descents = tree.descents.wrapping_add(1).max(1);
        let (mut at, descent) = (tree.root, tree.descents);
        loop {
            // The root needs no score, but may need priors.
            let is_exempt = at == tree.root && !self.simulator.gives_priors();
            let node = tree.node_mut(at);
            let is_new = node.visits == 0 && node.pending == 0 && !is_exempt;
            node.pending += 1;
            if is_new || node.is_proved || std::mem::replace(&mut node.descent, descent) == descent {
                break;
            }
            let is_loaded = node.kind == Kind::Leaf;
            if is_loaded {
                self.machine.load(tree.state(at));
                tree.expand(at, &mut *self.machine, &mut self.rng);
            }
            let first_step = self.batch.steps.len();
            let mut code = 0_u64;
            match tree.node(at).kind {
                Kind::Leaf => break,
                Kind::Turn(role) => _ = self.pick(tree, rules, at, role, false),
                Kind::Joint => {
                    for role in Role::all(tree.roles) {
                        let step = self.pick(tree, rules, at, role, true);
                        code = code.wrapping_mul(u64::from(step.arms.len)).wrapping_add(step.pick.index as u64);
                    }
                }
            }
            let arm = arm_of(&self.batch.steps[first_step]);
            at = tree.child(at, arm, code).unwrap_or_else(|| {
                if !is_loaded {
                    self.machine.load(tree.state(at));
                }
                self.joint.iter_mut().zip(tree.sides(at)).for_each(|(action, side)| *action = side.first_move);
                for step in &self.batch.steps[first_step..] {
                    self.joint[step.role.index()] = tree.young.arms[arm_of(step)].action();
                }
                self.machine.advance(&self.joint);
                let child = tree.enter(&mut *self.machine);
                tree.connect(at, arm, code, child);
                child
            });
        }
        if self.amaf_threshold.is_some() {
            Role::all(tree.roles).for_each(|role| self.change_lender(tree, role, Span::default()));
        }
        at
    }

    #[inline]
    fn pick(&mut self, tree: &mut Tree, rules: Rules<'_>, at: NodeId, role: Role, is_joint: bool) -> Step {
        let (arms, node) = (tree.span(at, role), tree.node(at));
        let (mut pick, is_contested) = (Pick::certain(0), is_joint && tree.is_contested(at));
        if Some(role) == tree.chance {
            // Taking its moves in turn evens out luck sooner. But a player that moves with it could fall into step.
            let (turn, count) = (node.visits.wrapping_add(node.pending) as usize, arms.len as usize);
            pick.index = if is_joint || node.visits == u32::MAX { self.rng.below(count) } else { turn % count };
        } else if arms.len > 1 {
            let bandit = Bandit {
                arms: &tree.young.arms[arms.range()],
                visits: node.visits.saturating_add(node.pending),
                value: tree.sides(at)[role.index()].value,
                noise: self.noise,
                borrowed: match self.amaf_threshold {
                    Some(threshold) if node.visits < threshold => {
                        self.spread_lender(tree, role);
                        self.borrowed.row(role)
                    }
                    Some(_) => {
                        self.change_lender(tree, role, arms);
                        &[]
                    }
                    None => &[],
                },
            };
            pick = rules.selection(is_contested).select(&bandit, &mut self.rng);
            pick.index = pick.index.min(arms.len as usize - 1);
        }
        let step =
            Step { node: at, role, arms, pick, is_first: !is_joint || role.index() == 0, is_joint, is_contested };
        tree.young.arms[arm_of(&step)].begin_visit();
        self.batch.steps.push(step);
        step
    }

    fn spread_lender(&mut self, tree: &Tree, role: Role) {
        let lender = &mut self.lenders[role.index()];
        if !std::mem::replace(&mut lender.is_spread, true) {
            for arm in &tree.young.arms[lender.arms.range()] {
                *self.borrowed.get_mut(role, arm.action()) = arm.amaf;
            }
        }
    }

    #[inline]
    fn change_lender(&mut self, tree: &Tree, role: Role, arms: Span) {
        let last = std::mem::replace(&mut self.lenders[role.index()], Lender { arms, is_spread: false });
        if last.is_spread {
            for arm in &tree.young.arms[last.arms.range()] {
                *self.borrowed.get_mut(role, arm.action()) = Samples::default();
            }
        }
    }

    /// Backs the scores of the batch up.
    pub fn deliver(&mut self, tree: &mut Tree, rules: Rules<'_>) {
        for index in 0..self.batch.leaves.len() {
            let leaf = self.batch.leaves[index];
            let Some(scores) = self.batch.scores.get(index * tree.roles..(index + 1) * tree.roles) else {
                self.withdraw(tree, leaf);
                continue;
            };
            scores.clone_into(&mut self.scores);
            if self.simulator.gives_priors() {
                self.set_priors(tree, leaf.node, index);
            }
            if self.amaf_threshold.is_some() {
                self.simulator.credit(&self.batch, index, &mut self.credits);
            }
            self.back_up(tree, rules, leaf.node, leaf.steps);
        }
    }

    /// Gives the moves of a node the priors of a position of the batch.
    fn set_priors(&mut self, tree: &mut Tree, node: NodeId, position: usize) {
        if tree.node(node).kind == Kind::Leaf {
            self.machine.load(tree.state(node));
            tree.expand(node, &mut *self.machine, &mut self.rng);
        }
        for role in Role::all(tree.roles) {
            let (predictions, arms) = (&self.batch.predictions, tree.span(node, role));
            for (&action, &prior) in predictions.legal(position, role).iter().zip(predictions.priors(position, role)) {
                *self.priors.get_mut(role, action) = prior;
            }
            tree.young.arms[arms.range()].iter_mut().for_each(|arm| arm.prior = self.priors.get(role, arm.action()));
        }
    }

    /// Takes back a descent whose leaf was never played out.
    fn withdraw(&self, tree: &mut Tree, leaf: Leaf) {
        tree.node_mut(leaf.node).pending -= 1;
        for step in &self.batch.steps[leaf.steps.range()] {
            tree.young.arms[arm_of(step)].cancel_visit();
            tree.node_mut(step.node).pending -= u32::from(step.is_first);
        }
    }

    /// Adds `self.scores` to every node and arm on a path.
    fn back_up(&mut self, tree: &mut Tree, rules: Rules<'_>, leaf: NodeId, steps: Span) {
        let mut child = leaf;
        count_visit(tree, leaf, &self.scores);
        for step in self.batch.steps[steps.range()].iter().rev() {
            let score = self.scores[step.role.index()];
            let shared =
                (!step.is_joint).then(|| (tree.node(child).visits, tree.sides(child)[step.role.index()].value));
            let arms = &mut tree.young.arms[step.arms.range()];
            if arms.len() > 1 && Some(step.role) != tree.chance {
                rules.selection(step.is_contested).learn(arms, step.pick, score);
                if self.amaf_threshold.is_some() {
                    *self.credits.get_mut(step.role, arms[step.pick.index].action()) = Samples::of(score);
                    let credits = self.credits.row(step.role);
                    for arm in &mut *arms {
                        arm.amaf.add(credits.get(arm.action().index()).copied().unwrap_or_default());
                    }
                }
            }
            arms[step.pick.index].end_visit(score, shared);
            if step.is_first {
                count_visit(tree, step.node, &self.scores);
                if rules.proves && tree.node(child).is_proved {
                    tree.prove(step.node, arm_of(step), child);
                }
                child = step.node;
            }
        }
    }
}

pub(super) fn is_over(tree: &Tree, budget: &mut Budget) -> bool {
    tree.node(tree.root).is_proved || !budget.has_more()
}

#[inline]
fn arm_of(step: &Step) -> usize {
    step.arms.start as usize + step.pick.index
}

#[inline]
fn count_visit(tree: &mut Tree, id: NodeId, scores: &[f32]) {
    let node = tree.node_mut(id);
    node.pending -= 1;
    node.visits = node.visits.saturating_add(1);
    let visits = node.visits;
    if !node.is_proved {
        tree.sides_mut(id).iter_mut().zip(scores).for_each(|(side, &score)| average_in(&mut side.value, score, visits));
    }
}
