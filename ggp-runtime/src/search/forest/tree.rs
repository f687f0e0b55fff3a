//! One tree of a forest. Scores run from 0 to 1.

use std::collections::HashMap;
use std::ops::Range;

use super::{Blocked, Target, Walker};
use crate::search::{Predictions, best_index};
use crate::{MAX_PLAYOUT_LENGTH, Move, Role};

const ROOT: usize = 0;
/// The score of a line that is cut off before anyone has a choice.
const UNDECIDED: f32 = 0.5;

pub(super) struct Tree {
    roles: usize,
    nodes: Vec<Node>,
    /// For each node, one for each role.
    sides: Vec<Side>,
    arms: Vec<Arm>,
    words: Vec<u64>,
    /// The children of the nodes in which several roles have a choice, by the arms that they picked.
    joint_children: HashMap<Box<[usize]>, usize>,
    simulations: u32,
    failure: Option<String>,
}

struct Node {
    state: Range<usize>,
    stage: Stage,
    /// The one role that has a choice, or any if none has. `None` if there are several.
    chooser: Option<Role>,
    /// Those that have ended, and its own prediction.
    visits: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// A player has a choice, and no descent has asked for its priors yet.
    Unjudged,
    Waiting,
    Open,
    Proved,
}

struct Side {
    value: f32,
    arms: Range<usize>,
}

struct Arm {
    action: Move,
    prior: f32,
    mean: f32,
    visits: u32,
    /// The simulations under way, which count as losses until they end.
    pending: u32,
    /// The root, which is no child, stands for none.
    child: u32,
    is_proved: bool,
}

/// The way from the root to a leaf.
#[derive(Default)]
pub(super) struct Descent {
    /// Each node that was left, with one of `picks` for each role.
    nodes: Vec<usize>,
    picks: Vec<usize>,
    leaf: usize,
}

impl Tree {
    pub(super) fn new(walker: &mut Walker, state: &[u64]) -> Self {
        let mut tree = Self {
            roles: walker.machine.role_count(),
            nodes: Vec::new(),
            sides: Vec::new(),
            arms: Vec::new(),
            words: Vec::new(),
            joint_children: HashMap::new(),
            simulations: 0,
            failure: None,
        };
        walker.machine.load(state);
        tree.add_node(walker);
        tree
    }

    pub(super) fn simulations(&self) -> u32 {
        self.simulations
    }

    pub(super) fn is_solved(&self) -> bool {
        self.nodes[ROOT].stage == Stage::Proved && self.failure.is_none()
    }

    pub(super) fn is_root_unjudged(&self) -> bool {
        self.nodes[ROOT].stage == Stage::Unjudged
    }

    pub(super) fn root_value(&self, role: Role) -> f32 {
        self.side(ROOT, role).value
    }

    pub(super) fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(super) fn bytes(&self) -> usize {
        let joints = self.joint_children.len() * (self.roles + 4) * size_of::<usize>();
        let lists = size_of_val(&*self.nodes) + size_of_val(&*self.sides) + size_of_val(&*self.arms);
        lists + size_of_val(&*self.words) + joints
    }

    /// Makes a simulation. If its leaf needs a prediction, gives the way there, and leaves the machine in its state.
    pub(super) fn descend(&mut self, walker: &mut Walker) -> Result<Option<Descent>, Blocked> {
        let mut descent = Descent::default();
        while self.nodes[descent.leaf].stage == Stage::Open && descent.nodes.len() < MAX_PLAYOUT_LENGTH as usize {
            let (node, first) = (descent.leaf, descent.picks.len());
            descent.picks.extend(Role::all(self.roles).map(|role| self.pick(node, role, walker)));
            descent.nodes.push(node);
            descent.leaf = self.child(node, &descent.picks[first..], walker);
        }
        let leaf = &mut self.nodes[descent.leaf];
        if leaf.stage == Stage::Waiting {
            return Err(Blocked);
        }
        // The root's own prediction is no simulation, since it visits no move.
        self.simulations += u32::from(descent.leaf != ROOT || leaf.stage != Stage::Unjudged);
        descent.picks.iter().for_each(|&arm| self.arms[arm].pending += 1);
        if leaf.stage != Stage::Unjudged {
            self.back_up(&descent, walker.chance);
            return Ok(None);
        }
        leaf.stage = Stage::Waiting;
        walker.machine.load(&self.words[leaf.state.clone()]);
        Ok(Some(descent))
    }

    /// Ends a simulation with the prediction for its leaf.
    pub(super) fn judge(&mut self, descent: &Descent, batch: &Predictions, position: usize, chance: Option<Role>) {
        for (role, value) in Role::all(self.roles).zip(batch.values(position)) {
            let side = &mut self.sides[descent.leaf * self.roles + role.index()];
            side.value = value / 100.0;
            let arms = self.arms[side.arms.clone()].iter_mut();
            arms.zip(batch.priors(position, role)).for_each(|(arm, &prior)| arm.prior = prior);
        }
        let leaf = &mut self.nodes[descent.leaf];
        (leaf.stage, leaf.visits) = (Stage::Open, 1);
        self.back_up(descent, chance);
    }

    pub(super) fn targets(&self, role: Role) -> Vec<Target> {
        let side = self.side(ROOT, role);
        let (arms, is_solved) = (&self.arms[side.arms.clone()], self.nodes[ROOT].stage == Stage::Proved);
        let floor = arms.iter().filter(|arm| arm.is_proved).map(|arm| arm.mean).fold(0.0, f32::max);
        let contends = |arm: &Arm| match (is_solved, arm.is_proved) {
            (true, _) => arms.len() == 1 || arm.is_proved && arm.mean == floor,
            (false, true) => arm.mean == floor && floor > 0.0,
            (false, false) => true,
        };
        // The visits may all have gone to moves that turned out to lose.
        let measures: [fn(&Arm) -> f32; 3] = [|arm| arm.visits as f32, |arm| arm.prior, |_| 1.0];
        let total = |measure: &fn(&Arm) -> f32| arms.iter().filter(|arm| contends(arm)).map(measure).sum::<f32>();
        let (measure, total) = measures.iter().map(|it| (it, total(it))).find(|&(_, total)| total > 0.0).unzip();
        let share = |arm: &Arm| measure.zip(total).filter(|_| contends(arm)).map_or(0.0, |(of, all)| of(arm) / all);
        arms.iter().map(|arm| Target { action: arm.action, visits: arm.visits, share: share(arm) }).collect()
    }

    fn side(&self, node: usize, role: Role) -> &Side {
        &self.sides[node * self.roles + role.index()]
    }

    /// The place among all arms of the move that `role` tries next.
    fn pick(&self, node: usize, role: Role, walker: &mut Walker) -> usize {
        let side = self.side(node, role);
        let arms = &self.arms[side.arms.clone()];
        if arms.len() == 1 || Some(role) == walker.chance {
            return side.arms.start + walker.rng.below(arms.len());
        }
        let bonus = walker.exploration * (self.nodes[node].visits as f32).sqrt();
        let urgency = |arm: &Arm| {
            let (visits, tries) = (arm.visits as f32, (arm.visits + arm.pending) as f32);
            match (arm.is_proved, arm.visits) {
                (true, _) if arm.mean == 0.0 => -1.0,
                (true, _) => arm.mean + bonus * arm.prior / (1.0 + tries),
                (false, 0) => (side.value + bonus * arm.prior) / (1.0 + tries),
                (false, _) => arm.mean * visits / tries + bonus * arm.prior / (1.0 + tries),
            }
        };
        // Ties go to the first, so the list starts at a random place.
        let (before, after) = arms.split_at(walker.rng.below(arms.len()));
        side.arms.start + (before.len() + best_index(after.iter().chain(before).map(urgency))) % arms.len()
    }

    /// The node that `picks` lead to, which is added if it is new.
    fn child(&mut self, node: usize, picks: &[usize], walker: &mut Walker) -> usize {
        let arm = self.nodes[node].chooser.map(|role| picks[role.index()]);
        let known = match arm {
            Some(arm) => Some(self.arms[arm].child as usize).filter(|&child| child != ROOT),
            None => self.joint_children.get(picks).copied(),
        };
        known.unwrap_or_else(|| {
            walker.joint.clear();
            walker.joint.extend(picks.iter().map(|&arm| self.arms[arm].action));
            walker.machine.load(&self.words[self.nodes[node].state.clone()]);
            walker.machine.advance(&walker.joint);
            let child = self.add_node(walker);
            match arm {
                Some(arm) => self.arms[arm].child = child as u32,
                None => drop(self.joint_children.insert(picks.into(), child)),
            }
            child
        })
    }

    /// Adds the state that the machine is in.
    fn add_node(&mut self, Walker { machine, chance, .. }: &mut Walker) -> usize {
        let (node, first_arm, first_word) = (self.nodes.len(), self.arms.len(), self.words.len());
        self.words.extend_from_slice(machine.state());
        let (mut is_over, mut stage) = (machine.is_terminal(), Stage::Open);
        let (mut chooser, mut choosers) = (Role::new(0), 0);
        for role in Role::all(self.roles) {
            let (legal, start) = (if is_over { &[] } else { machine.legal(role) }, self.arms.len());
            let prior = 1.0 / legal.len() as f32;
            let arm = |&action| Arm { action, prior, mean: 0.0, visits: 0, pending: 0, child: 0, is_proved: false };
            self.arms.extend(legal.iter().map(arm));
            self.sides.push(Side { value: UNDECIDED, arms: start..self.arms.len() });
            is_over |= legal.is_empty();
            if legal.len() > 1 {
                (chooser, choosers) = (role, choosers + 1);
                stage = if Some(role) == *chance { stage } else { Stage::Unjudged };
            }
        }
        if is_over {
            self.arms.truncate(first_arm);
            for (role, side) in Role::all(self.roles).zip(&mut self.sides[node * self.roles..]) {
                *side = Side { value: f32::from(machine.goal(role)) / 100.0, arms: 0..0 };
            }
            stage = Stage::Proved;
        }
        self.failure = self.failure.take().or_else(|| machine.failure().map(str::to_owned));
        let chooser = (choosers < 2).then_some(chooser);
        self.nodes.push(Node { state: first_word..self.words.len(), stage, chooser, visits: 0 });
        node
    }

    fn back_up(&mut self, descent: &Descent, chance: Option<Role>) {
        let mut child = descent.leaf;
        for (&node, picks) in descent.nodes.iter().zip(descent.picks.chunks(self.roles)).rev() {
            self.nodes[node].visits += 1;
            let Node { stage, chooser, visits, .. } = self.nodes[node];
            for (role, &pick) in picks.iter().enumerate() {
                let (score, arm) = (self.sides[descent.leaf * self.roles + role].value, &mut self.arms[pick]);
                (arm.visits, arm.pending) = (arm.visits + 1, arm.pending - 1);
                if !arm.is_proved {
                    arm.mean += (score - arm.mean) / arm.visits as f32;
                }
                if stage != Stage::Proved {
                    let value = &mut self.sides[node * self.roles + role].value;
                    *value += (score - *value) / visits as f32;
                }
            }
            if let Some(role) = chooser.filter(|_| stage != Stage::Proved && self.nodes[child].stage == Stage::Proved) {
                let (value, pick) = (self.side(child, role).value, picks[role.index()]);
                (self.arms[pick].is_proved, self.arms[pick].mean) = (true, value);
                self.try_proof(node, role, Some(role) == chance);
            }
            child = node;
        }
    }

    /// Proves a node in which only `role` chooses, if a move is sure of the top score or all moves are proved.
    fn try_proof(&mut self, node: usize, role: Role, is_chance: bool) {
        let arms = &self.arms[self.side(node, role).arms.clone()];
        let best = best_index(arms.iter().map(|arm| if arm.is_proved { arm.mean } else { -1.0 }));
        let played = if is_chance { arms } else { &arms[best..=best] };
        if (is_chance || arms[best].mean < 1.0) && arms.iter().any(|arm| !arm.is_proved) {
            return;
        }
        for role in 0..self.roles {
            let sum: f32 = played.iter().map(|arm| self.sides[arm.child as usize * self.roles + role].value).sum();
            self.sides[node * self.roles + role].value = sum / played.len() as f32;
        }
        self.nodes[node].stage = Stage::Proved;
    }
}
