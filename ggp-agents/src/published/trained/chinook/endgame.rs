//! The endgame table, built from the ends of random matches backwards.
//!
//! GDL gives no way to list the states with few pieces, or to take a move back. So the late states are those of
//! play, and each is solved from the states after it, which are mostly in the table already.

use ggp_runtime::search::{Budget, RandomPlay, Seat};
use ggp_runtime::{Move, Start};
use rustc_hash::FxHashMap;

use super::library::{Choices, Lines, Table};

/// A state that this many more states and this depth do not solve is not late enough.
const MOST_EFFORT: u64 = 5_000;
const DEEPEST: u32 = 64;
/// The table is complete when this many matches in a row add nothing.
const PATIENCE: u32 = 200;

/// The least and the most that a role can guarantee.
type Bounds = [u8; 2];
const UNKNOWN: Bounds = [0, 100];

struct Builder<'a> {
    seat: Seat,
    play: RandomPlay,
    table: Table,
    most: usize,
    lines: &'a mut Lines,
    budget: &'a mut Budget,
    /// What the budget may have spent when the current state is given up.
    allowance: u64,
    /// The joint moves to the current state, and the nodes of `lines` for as many of them as have one.
    path: Vec<Vec<Move>>,
    nodes: Vec<usize>,
    /// The states that were not solved, with the depth that was tried.
    open: FxHashMap<Vec<u64>, (u32, Bounds)>,
}

/// Up to `most` states, with the score that the role of `start` can guarantee against all the others.
pub(super) fn build(
    start: &Start,
    most: usize,
    lines: &mut Lines,
    budget: &mut Budget,
    progress: &mut dyn FnMut(&str),
) -> Table {
    let (table, allowance, path, nodes, open) = Default::default();
    let play = RandomPlay::new(&*start.game, start.seed).starting_at(&start.state);
    let mut builder =
        Builder { seat: Seat::new(start), play, table, most, lines, budget, allowance, path, nodes, open };
    let mut idle = 0;
    while idle < PATIENCE && builder.table.len() < most && builder.budget.has_more() {
        let before = builder.table.len();
        builder.retreat();
        idle = if builder.table.len() > before { 0 } else { idle + 1 };
        progress(&format!("{} endgames", builder.table.len()));
    }
    builder.table
}

impl Builder<'_> {
    /// Plays a random match, and solves its states from the last, until one is too hard.
    fn retreat(&mut self) -> Option<()> {
        let mut states = Vec::new();
        self.path.clear();
        self.nodes.clear();
        loop {
            let state = self.play.state().to_vec();
            let Some(joint) = self.play.advance() else { break };
            self.budget.has_more().then(|| self.budget.spend(1))?;
            states.push(state);
            self.path.push(joint.to_vec());
        }
        while let Some(state) = states.pop() {
            self.step_back();
            self.open.clear();
            self.allowance = self.budget.spent().saturating_add(MOST_EFFORT);
            for depth in 1.. {
                (depth <= DEEPEST).then(|| self.seat.machine.load(&state))?;
                let [least, most] = self.bounds(depth)?;
                if least == most {
                    break;
                }
            }
        }
        Some(())
    }

    fn step_back(&mut self) {
        self.path.pop();
        self.nodes.truncate(self.path.len());
    }

    /// The bounds for the machine's state, looking `depth` ahead. `None` if the effort or the table's room is used up.
    fn bounds(&mut self, depth: u32) -> Option<Bounds> {
        let (machine, role) = (&mut *self.seat.machine, self.seat.role);
        if let Some(&score) = self.table.get(machine.state()) {
            return Some([score; 2]);
        }
        if depth == 0 && !machine.is_terminal() {
            return Some(UNKNOWN);
        }
        if let Some(&(_, bounds)) = self.open.get(machine.state()).filter(|(tried, _)| *tried >= depth) {
            return Some(bounds);
        }
        let Some(choices) = Choices::new(machine, role) else {
            let score = machine.goal(role);
            // A machine that gave up only seems to be at an end, and proves nothing.
            return machine.failure().is_none().then_some([score; 2]);
        };
        let (state, mut best) = (machine.state().to_vec(), [0, 0]);
        for &action in choices.own() {
            let mut worst = [100, 100];
            for joint in choices.with(action) {
                let after = self.after(&state, joint, depth - 1)?;
                worst = [worst[0].min(after[0]), worst[1].min(after[1])];
                if worst[1] <= best[0] {
                    break;
                }
            }
            best = [best[0].max(worst[0]), best[1].max(worst[1])];
            if best[0] == 100 {
                break;
            }
        }
        if best[0] == best[1] {
            (self.table.len() < self.most).then(|| self.record(state, best[0]))?;
        } else {
            self.open.insert(state, (depth, best));
        }
        Some(best)
    }

    fn after(&mut self, state: &[u64], joint: Vec<Move>, depth: u32) -> Option<Bounds> {
        (self.budget.spent() < self.allowance && self.budget.has_more()).then(|| self.budget.spend(1))?;
        self.seat.machine.load(state);
        self.seat.machine.advance(&joint);
        self.path.push(joint);
        let bounds = self.bounds(depth);
        self.step_back();
        bounds
    }

    fn record(&mut self, state: Vec<u64>, score: u8) {
        let mut node = self.nodes.last().copied().unwrap_or(0);
        for joint in &self.path[self.nodes.len()..] {
            node = self.lines.extend(node, joint);
            self.nodes.push(node);
        }
        self.lines.table.push((node, score));
        self.table.insert(state, score);
    }
}
