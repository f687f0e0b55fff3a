//! Epsilon-greedy MAST in every lane at once.

use super::results::Results;
use crate::search::Samples;
use crate::{Lanes, Mask, Move, Rng, Role};

/// Epsilon is met to this many binary digits, each of which costs a mask of random bits.
const EPSILON_BITS: u32 = 4;
/// The weight that samples keep from batch to batch. They are plentiful, and recent ones suit the current lines.
const DECAY: f32 = 0.98;
/// Sorting costs as much as several steps, and one batch changes the order little.
const BATCHES_A_RANKING: u64 = 3;
const TIE_BREAK: f32 = 1e-4;

pub(super) struct LaneMast {
    /// The lanes that play at random, out of `1 << EPSILON_BITS`.
    random_lanes: u32,
    roles: Vec<Ranking>,
    chance: Option<Role>,
    batches: u64,
}

struct Ranking {
    averages: Vec<Samples>,
    ranks: Vec<f32>,
    orders: Vec<Order>,
}

/// The moves that are possible in one phase of the turn cycle, best first.
struct Order {
    /// The address of the phase's own list, which tells phases apart without reading it.
    phase: usize,
    moves: Vec<Move>,
    is_stale: bool,
}

impl LaneMast {
    pub fn new(move_counts: &[usize], chance: Option<Role>, epsilon: f32) -> Self {
        let ranking = |&count: &usize| Ranking {
            averages: vec![Samples::default(); count],
            ranks: vec![1.0; count],
            orders: Vec::new(),
        };
        Self {
            random_lanes: (epsilon * (1 << EPSILON_BITS) as f32).round() as u32,
            roles: move_counts.iter().map(ranking).collect(),
            chance,
            batches: 0,
        }
    }

    /// Leaves only the best legal move in the greedy lanes, and every legal move in the others.
    #[inline(always)]
    pub fn narrow(&mut self, lanes: &mut Lanes) {
        for (role, ranking) in Role::all(self.roles.len()).zip(&mut self.roles) {
            if Some(role) == self.chance
                || lanes.choices(role).possible().len() < 2
                || self.random_lanes >= 1 << EPSILON_BITS
            {
                continue;
            }
            // Each digit, from the lowest, halves the chance and adds itself.
            let mut random = Mask::NONE;
            for place in self.random_lanes.trailing_zeros()..EPSILON_BITS {
                random =
                    if self.random_lanes >> place & 1 == 1 { random | lanes.random() } else { random & lanes.random() };
            }
            let (mut choices, mut undecided) = (lanes.choices(role), Mask::ALL);
            for &action in ranking.order(choices.possible()) {
                let legal = choices.legal(action);
                choices.forbid(action, !(random | undecided));
                undecided &= !legal;
            }
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, results: &Results, rng: &mut Rng) {
        self.batches += 1;
        let ranks_anew = self.batches < BATCHES_A_RANKING || self.batches.is_multiple_of(BATCHES_A_RANKING);
        for (role, ranking) in Role::all(self.roles.len()).zip(&mut self.roles) {
            for (index, (average, rank)) in ranking.averages.iter_mut().zip(&mut ranking.ranks).enumerate() {
                average.scale(DECAY);
                average.add(results.samples(role, index));
                *rank = (average.sum + 1.0) / (average.weight + 1.0) + TIE_BREAK * rng.fraction() as f32;
            }
            ranking.orders.iter_mut().for_each(|order| order.is_stale |= ranks_anew);
        }
    }
}

impl Ranking {
    fn order(&mut self, possible: &[Move]) -> &[Move] {
        let phase = possible.as_ptr().addr();
        let index = self.orders.iter().position(|order| order.phase == phase).unwrap_or_else(|| {
            self.orders.push(Order { phase, moves: possible.to_vec(), is_stale: true });
            self.orders.len() - 1
        });
        let order = &mut self.orders[index];
        if std::mem::take(&mut order.is_stale) {
            // Ranks are positive, so their bits sort as they do.
            order.moves.sort_unstable_by_key(|action| !self.ranks[action.index()].to_bits());
        }
        &order.moves
    }
}
