//! Flat Monte Carlo: playouts, and no tree.

use super::playout::play_out_within;
use super::{Budget, Seat};
use crate::{Agent, Candidate, Declined, Engine, Limits, Move, Observation, Report, Role, Start};

/// Shares its playouts evenly among its moves, and plays the one with the best mean.
#[derive(Default)]
pub struct MonteCarlo {
    seat: Option<Seat>,
    report: Report,
}

impl MonteCarlo {
    /// The agent.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Agent for MonteCarlo {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        start.require_full_state()?;
        (self.seat, self.report) = (Some(Seat::new(start)), Report::default());
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(seat) = &mut self.seat {
            seat.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        self.report = Report::default();
        let seat = self.seat.as_mut()?;
        let roles = Role::all(seat.game.roles().len());
        let legal: Vec<_> = roles.clone().map(|role| seat.rewind().legal(role).to_vec()).collect();
        let mut moves = legal.get(seat.role.index())?.clone();
        seat.rng.shuffle(&mut moves);

        // For each move, its playouts and the sum of each role's scores.
        let mut totals = vec![(0_u64, vec![0_u64; roles.len()]); moves.len()];
        let mut joint = Vec::new();
        while moves.len() > 1 && budget.has_more() {
            let index = (budget.spent() % moves.len() as u64) as usize;
            joint.clear();
            joint.extend(legal.iter().map(|moves| seat.rng.choose(moves).copied().unwrap_or_default()));
            joint[seat.role.index()] = moves[index];
            seat.rewind().advance(&joint);
            if seat.game.engine() != Engine::Interpreter {
                seat.machine.playout(&mut seat.rng);
            } else if play_out_within(&mut *seat.machine, &mut seat.rng, &mut budget).is_none() {
                break;
            }
            let (visits, sums) = &mut totals[index];
            *visits += 1;
            roles.clone().zip(sums).for_each(|(role, sum)| *sum += u64::from(seat.machine.goal(role)));
            budget.spend(1);
        }

        let mean = |index: usize, role: Role| totals[index].1[role.index()] as f32 / totals[index].0.max(1) as f32;
        let mut order: Vec<_> = (0..moves.len()).collect();
        order.sort_by(|&a, &b| mean(b, seat.role).total_cmp(&mean(a, seat.role)));
        let best = *order.first()?;
        self.report.playouts = budget.spent();
        if totals[best].0 > 0 {
            let candidate = |index| Candidate::new(moves[index], mean(index, seat.role), totals[index].0);
            self.report.candidates = order.into_iter().map(candidate).collect();
            self.report.values = roles.map(|role| mean(best, role)).collect();
        }
        Some(moves[best])
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}
