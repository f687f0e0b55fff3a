//! Every state of a small game, found breadth first, so that the way to each flaw is a shortest one.

use ggp_core::{Game, MAX_PLAYOUT_LENGTH, Machine, Move, Role};
use rustc_hash::FxHashSet;

use super::coverage::Coverage;
use super::examine::Ration;
use super::explorer::{Explorer, Symptom};
use crate::support::FxIndexSet;

/// The most words of memory in the states and the moves between them.
const MOST_WORDS: usize = 1 << 25;
/// What a state costs beside its own words.
const STATE_WORDS: usize = 10;

/// A state, and the number of one of its joint moves.
type Edge = (usize, usize);

pub(super) struct Graph {
    states: FxIndexSet<Box<[u64]>>,
    /// The edge by which each state but the first was found.
    parents: Vec<Edge>,
    /// Where the successors of each state start. One more entry ends the last.
    starts: Vec<usize>,
    successors: Vec<u32>,
}

/// The legal moves of each role in one state.
#[derive(Default)]
struct Joints {
    legal: Vec<Vec<Move>>,
    joint: Vec<Move>,
}

impl Joints {
    /// Loads `state`, and returns the number of its joint moves.
    fn enter(&mut self, machine: &mut dyn Machine, state: &[u64]) -> usize {
        machine.load(state);
        if machine.is_terminal() {
            return 0;
        }
        self.legal.resize_with(machine.role_count(), Vec::new);
        for (role, moves) in self.legal.iter_mut().enumerate() {
            machine.legal(Role::new(role)).clone_into(moves);
        }
        self.legal.iter().map(Vec::len).fold(1, usize::saturating_mul)
    }

    fn get(&mut self, mut number: usize) -> &[Move] {
        self.joint.clear();
        for moves in &self.legal {
            self.joint.push(moves[number % moves.len()]);
            number /= moves.len();
        }
        &self.joint
    }
}

impl Graph {
    /// The graph, if the ration is enough for all of it, and the number of moves played. `explorer` is shown each flaw.
    pub(super) fn search(explorer: &mut Explorer<'_>, ration: &mut Ration) -> (Option<Self>, u64) {
        let states = FxIndexSet::from_iter([explorer.game.initial().into()]);
        let mut graph = Self { states, parents: Vec::new(), starts: vec![0], successors: Vec::new() };
        let is_complete = !explorer.has_failed() && graph.grow(explorer, ration);
        if let Some(edges) = is_complete.then(|| graph.endless_way()).flatten() {
            explorer.follow(&graph.line(explorer.game, edges));
        }
        let moves = graph.successors.len() as u64;
        (is_complete.then_some(graph), moves)
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    fn grow(&mut self, explorer: &mut Explorer<'_>, ration: &mut Ration) -> bool {
        let (game, mut joints, mut shown) = (explorer.game, Joints::default(), FxHashSet::default());
        let (mut machine, players, mut state, mut words) = (game.machine(), game.player_roles(), Vec::new(), 0);
        while let Some(next) = self.states.get_index(self.starts.len() - 1) {
            let index = self.starts.len() - 1;
            next[..].clone_into(&mut state);
            let count = joints.enter(&mut *machine, &state);
            let mut is_new = explorer.fact_beyond_base(&state).is_some() && shown.insert(Symptom::BeyondBase);
            if machine.is_terminal() {
                players
                    .iter()
                    .filter_map(|&role| Symptom::of(machine.scores(role)))
                    .for_each(|it| is_new |= shown.insert(it));
            } else if count == 0 {
                is_new |= shown.insert(Symptom::NoMove);
            }
            if is_new || machine.failure().is_some() {
                explorer.follow(&self.line(game, self.way_to(index)));
            }
            if machine.failure().is_some() {
                return false;
            }
            for number in 0..count {
                machine.advance_from(&state, joints.get(number));
                if machine.failure().is_some() {
                    explorer.follow(&self.line(game, [self.way_to(index), vec![(index, number)]].concat()));
                }
                if machine.failure().is_some() || !ration.spend(1) || words + self.successors.len() / 2 > MOST_WORDS {
                    return false;
                }
                let successor = self.states.get_index_of(machine.state()).unwrap_or_else(|| {
                    words += STATE_WORDS + machine.state().len();
                    self.parents.push((index, number));
                    self.states.insert_full(machine.state().into()).0
                });
                self.successors.push(successor as u32);
            }
            self.starts.push(self.successors.len());
        }
        true
    }

    fn successors(&self, state: usize) -> &[u32] {
        &self.successors[self.starts[state]..self.starts[state + 1]]
    }

    fn way_to(&self, state: usize) -> Vec<Edge> {
        let parent = |state: usize| state.checked_sub(1).map(|place| self.parents[place]);
        let mut edges: Vec<Edge> = std::iter::successors(parent(state), |&(from, _)| parent(from)).collect();
        edges.reverse();
        edges
    }

    /// The joint moves of some edges, end to end.
    fn line(&self, game: &dyn Game, edges: Vec<Edge>) -> Vec<Move> {
        let (mut machine, mut joints, mut line) = (game.machine(), Joints::default(), Vec::new());
        for (state, number) in edges {
            if number < joints.enter(&mut *machine, &self.states[state]) {
                line.extend(joints.get(number));
            }
        }
        line
    }

    /// A way round a cycle, or else one that is longer than a playout may be.
    fn endless_way(&self) -> Option<Vec<Edge>> {
        const UNSEEN: u32 = u32::MAX;
        const ON_THE_WAY: u32 = u32::MAX - 1;
        // For a state that is finished, the length of the longest match from it.
        let (mut heights, mut way) = (vec![UNSEEN; self.len()], vec![(0, 0)]);
        heights[0] = ON_THE_WAY;
        while let Some((state, number)) = way.last_mut() {
            let successors = self.successors(*state);
            match successors.get(*number).map(|&next| (next as usize, heights[next as usize])) {
                Some((_, ON_THE_WAY)) => return Some(way),
                Some((next, UNSEEN)) => {
                    heights[next] = ON_THE_WAY;
                    way.push((next, 0));
                }
                Some(_) => *number += 1,
                None => {
                    heights[*state] = successors.iter().map(|&next| heights[next as usize] + 1).max().unwrap_or(0);
                    way.pop();
                }
            }
        }
        let highest = |state: usize| {
            let numbered = self.successors(state).iter().enumerate();
            numbered.max_by_key(|&(_, &next)| heights[next as usize]).map(|(number, _)| (state, number))
        };
        let longest =
            std::iter::successors(highest(0), |&(state, number)| highest(self.successors(state)[number] as usize));
        (heights[0] > MAX_PLAYOUT_LENGTH).then(|| longest.collect())
    }

    /// Whether the rules that have not fired could be tried in every state, with every joint move.
    pub(super) fn show_to(&self, coverage: &mut Coverage<'_>, game: &dyn Game, ration: &mut Ration) -> bool {
        /// What a look costs, in steps of a machine.
        const LOOK: u64 = 2;
        let (mut machine, mut joints) = (game.machine(), Joints::default());
        // The rules that fire rarely mostly do so late.
        for state in self.states.iter().rev() {
            if coverage.is_done() {
                break;
            }
            coverage.look_at_state(state);
            let count = if coverage.needs_moves() { joints.enter(&mut *machine, state) } else { 0 };
            if !(ration.spend(LOOK)
                && (0..count).inspect(|&it| coverage.look_at_moves(joints.get(it))).all(|_| ration.spend(LOOK)))
            {
                return false;
            }
        }
        coverage.is_sure()
    }
}
