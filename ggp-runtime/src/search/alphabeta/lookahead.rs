//! A shallow search that is cheap to repeat.

use super::search::Search;
use super::{AlphaBeta, Memory, Options, Transpositions};
use crate::search::{Budget, DEEPEST, Evaluator, Seat};
use crate::{Candidate, Role, Start};

/// The search of [`AlphaBeta`] to one fixed depth, with no table and no quiescence, for any state, role and evaluator.
///
/// It suits learners, which play thousands of quick matches with evaluators that keep changing.
pub struct Lookahead {
    options: Options,
    seat: Seat,
    memory: Memory,
    order: Vec<usize>,
}

impl Lookahead {
    /// A search for the game of `start`, whose seed decides among equal moves.
    pub fn new(start: &Start) -> Self {
        let options = AlphaBeta::new().with_table(false).with_quiescence(0, 0.0).options;
        Self { options, seat: Seat::new(start), memory: Memory::new(start), order: Vec::new() }
    }

    /// The best move of `role` in `state` and its value, looking `depth` joint moves ahead, and at least one.
    ///
    /// Each state visited is spent from `budget`. `None` if that ends first, or if play is over in `state`.
    /// Chance's move is drawn at random.
    pub fn best(
        &mut self,
        state: &[u64],
        role: Role,
        depth: u32,
        evaluator: &mut dyn Evaluator,
        budget: &mut Budget,
    ) -> Option<Candidate> {
        let Self { options, seat, memory, order } = self;
        seat.role = role;
        seat.machine.load(state);
        let mut root = memory.frames.open(&mut *seat.machine)?;
        if Some(role) == memory.chance {
            return seat.rng.choose(&root.legal[role.index()]).map(|&action| Candidate::new(action, 0.0, 0));
        }
        order.clear();
        order.extend(0..root.legal.get(role.index())?.len());
        seat.rng.shuffle(order);
        let table = Transpositions::default();
        let mut search = Search::new(*options, evaluator, seat, memory, &table, budget);
        let (value, best) = search.own_moves(&mut root, order, None, depth.clamp(1, DEEPEST), [0.0, 100.0])?;
        root.select(best);
        let action = root.joint[role.index()];
        memory.frames.close(root);
        Some(Candidate::new(action, value, 0))
    }
}
