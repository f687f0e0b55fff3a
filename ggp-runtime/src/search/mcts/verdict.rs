//! Reading a move and a report from the tree.

use super::node::{Arm, Kind, NodeId};
use super::selection::{FinalChoice, MostVisits, Selection};
use super::tree::Tree;
use crate::{Candidate, Move, Report, Rng, Role};

const LONGEST_LINE: usize = 200;

/// The arms that proofs leave to choose from: all but those known to be worse than another.
fn contenders(arms: &[Arm]) -> Vec<Arm> {
    let proved = arms.iter().filter(|arm| arm.is_proved());
    let floor = proved.clone().map(Arm::mean).fold(0.0, f32::max);
    let open = arms.iter().filter(|arm| !arm.is_proved());
    // A sure value stands unless an open move looks better.
    let hopeful: Vec<Arm> =
        open.filter(|arm| floor == 0.0 || arm.mean() > floor && arm.visits() > 0).copied().collect();
    let best_proved = proved.filter(|arm| arm.mean() == floor).copied();
    let most_visits = |arms: &mut dyn Iterator<Item = Arm>| arms.map(|arm| arm.visits()).max();
    // One that has had fewer visits may owe its mean to luck.
    let is_trusted = floor == 0.0 || most_visits(&mut hopeful.iter().copied()) >= most_visits(&mut best_proved.clone());
    if hopeful.is_empty() || !is_trusted { best_proved.collect() } else { hopeful }
}

impl Tree {
    /// The move to play among those of `role` that are `allowed`. `None` if none was listed.
    pub fn best_move(
        &self,
        role: Role,
        allowed: impl Fn(Move) -> bool,
        [turns, joints]: [&dyn Selection; 2],
        rule: &dyn FinalChoice,
        rng: &mut Rng,
    ) -> Option<Move> {
        let arms: Vec<Arm> = self.arms(self.root, role).iter().filter(|arm| allowed(arm.action())).copied().collect();
        let arms = contenders(&arms);
        let last = arms.len().checked_sub(1)?;
        let selection = if self.is_contested(self.root) { joints } else { turns };
        let index = selection.play(&arms, rng).unwrap_or_else(|| rule.choose(&arms, rng));
        Some(arms[index.min(last)].action())
    }

    /// What the tree says, for a role that has `chosen`.
    pub fn report(&mut self, role: Role, chosen: Option<Move>, playouts: u64) -> Report {
        let root = self.root;
        let mut arms = self.arms(root, role).to_vec();
        arms.sort_by_key(|arm| std::cmp::Reverse((Some(arm.action()) == chosen, arm.visits())));
        let candidates = arms.iter().map(|arm| Candidate::new(arm.action(), 100.0 * arm.mean(), arm.visits().into()));
        let mut report = Report::default();
        (report.candidates, report.playouts) = (candidates.collect(), playouts);

        let (mut at, mut judge) = (Some(root), root);
        while let Some(node) = at.filter(|_| report.line.len() < LONGEST_LINE)
            && let Some(mut joint) = self.expected_joint(node)
        {
            if let Some(chosen) = chosen.filter(|_| report.line.is_empty()) {
                joint[role.index()] = chosen;
            }
            at = self.child_by_moves(node, &joint);
            // The root's own mean includes every bad move that was tried.
            if report.line.is_empty() && self.node(root).kind != Kind::Joint && !self.node(root).is_proved {
                judge = at.filter(|&child| self.node(child).visits > 0).unwrap_or(root);
            }
            report.line.push(joint);
        }
        report.solved = self.node(root).is_proved && !self.has_failed;
        if report.solved || self.node(judge).visits > 0 {
            let is_whole = report.solved && self.chance.is_none();
            let scale = |value: f32| if is_whole { (100.0 * value).round() } else { 100.0 * value };
            report.values = self.sides(judge).iter().map(|side| scale(side.value)).collect();
        }
        report
    }

    /// `None` where nothing can be expected: in a leaf, and where chance has a choice.
    fn expected_joint(&self, node: NodeId) -> Option<Vec<Move>> {
        (self.node(node).kind != Kind::Leaf && !self.is_chancy(node)).then(|| {
            let best = |role: Role| {
                let arms = contenders(self.arms(node, role));
                let best = arms.get(MostVisits.choose(&arms, &mut Rng::new(0)));
                best.map_or(self.sides(node)[role.index()].first_move, Arm::action)
            };
            Role::all(self.roles).map(best).collect()
        })
    }
}
