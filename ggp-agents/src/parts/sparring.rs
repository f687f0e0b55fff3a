//! Quick matches between evaluators, for the tournaments that a player holds with itself.

use ggp_runtime::search::{Budget, Evaluator, Lookahead, Seat};
use ggp_runtime::{MAX_PLAYOUT_LENGTH, Move, Role, Start};

/// Plays matches from the state of a [`Start`], in which each side looks a fixed depth ahead, and chance is random.
pub(crate) struct Sparring {
    lookahead: Lookahead,
    seat: Seat,
    chance: Option<Role>,
    depth: u32,
    random_steps: u32,
    quota: Option<Quota>,
    played: u64,
}

/// No match begins once this many have been played and the budget has spent this many states.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub matches: u64,
    pub states: u64,
}

impl Sparring {
    /// Matches at depth 1 that open with two random steps.
    pub(crate) fn new(start: &Start) -> Self {
        let mut seat = Seat::new(start);
        let lookahead = Lookahead::new(&start.clone().with_seed(seat.rng.next_u64()));
        Self { lookahead, seat, chance: start.game.chance(), depth: 1, random_steps: 2, quota: None, played: 0 }
    }

    /// Sets the joint moves that each side looks ahead.
    pub(crate) fn with_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Sets the steps at the start that are played at random, without which two evaluators may repeat one match.
    pub(crate) fn with_random_steps(self, random_steps: u32) -> Self {
        Self { random_steps, ..self }
    }

    /// Sets when play ends although the budget has more.
    pub(crate) fn with_quota(self, quota: Option<Quota>) -> Self {
        Self { quota, ..self }
    }

    /// One match, in which `own` plays `role` and `rival` every other player. Each is asked for the role it moves for.
    ///
    /// Gives the score of `role` and the mean of the others', which is 0 if there are none.
    /// Each state visited is spent from `budget`. `None` if that ends first, or the quota is met.
    pub(crate) fn play(
        &mut self,
        role: Role,
        own: &mut impl Evaluator,
        rival: &mut dyn Evaluator,
        budget: &mut Budget,
    ) -> Option<[f32; 2]> {
        self.play_watched(role, own, rival, budget, |_, _, _| {})
    }

    /// As [`Self::play`], and shows `watch` each state from which a move is made, with the value if `own` searched there.
    pub(crate) fn play_watched<E: Evaluator>(
        &mut self,
        role: Role,
        own: &mut E,
        rival: &mut dyn Evaluator,
        budget: &mut Budget,
        mut watch: impl FnMut(&mut E, &[u64], Option<f32>),
    ) -> Option<[f32; 2]> {
        if self.quota.is_some_and(|quota| self.played >= quota.matches && budget.spent() >= quota.states) {
            return None;
        }
        self.played += 1;
        let (roles, chance) = (Role::all(self.seat.rewind().role_count()), self.chance);
        let Seat { machine, rng, .. } = &mut self.seat;
        let mut joint = vec![Move::default(); roles.len()];
        for step in 0..MAX_PLAYOUT_LENGTH {
            budget.has_more().then(|| budget.spend(1))?;
            if machine.is_terminal() || roles.clone().any(|mover| machine.legal(mover).is_empty()) {
                break;
            }
            let mut backed_up = None;
            for (mover, action) in roles.clone().zip(&mut joint) {
                let legal = machine.legal(mover);
                *action = if legal.len() == 1 || Some(mover) == chance || step < self.random_steps {
                    *rng.choose(legal)?
                } else {
                    let evaluator: &mut dyn Evaluator = if mover == role { &mut *own } else { &mut *rival };
                    let best = self.lookahead.best(machine.state(), mover, self.depth, evaluator, budget)?;
                    backed_up = backed_up.or((mover == role).then_some(best.value));
                    best.action
                };
            }
            watch(own, machine.state(), backed_up);
            machine.advance(&joint);
        }
        let rivals = roles.filter(|&other| other != role && Some(other) != chance);
        let others: f32 = rivals.clone().map(|other| f32::from(machine.goal(other))).sum();
        Some([f32::from(machine.goal(role)), others / rivals.count().max(1) as f32])
    }
}

#[cfg(test)]
mod tests {
    use ggp_runtime::Limits;
    use ggp_runtime::search::Constant;

    use super::*;
    use crate::testing::load;

    #[test]
    fn chance_plays_for_nobody_and_its_score_is_no_rivals() {
        let game = load(
            "(role random) (role a) (role b) (legal random heads) (legal random tails) (legal a wait) (legal b wait)
             (init up) (<= (next won) (does random heads)) (<= terminal (not (true up))) (goal b 30)
             (<= (goal a 100) (true won)) (<= (goal a 0) (not (true won))) (<= (goal random 100) (not (true won)))",
        );
        let role = Role::new(1);
        let mut sparring = Sparring::new(&Start::new(game, role)).with_random_steps(0);
        let mut budget = Budget::new(&Limits::playouts(10_000));
        let play = |_| sparring.play(role, &mut Constant, &mut Constant, &mut budget).unwrap();
        let scores: Vec<_> = (0..400).map(play).collect();
        assert!(scores.iter().all(|&[_, rivals]| rivals == 30.0));
        assert!((160..240).contains(&scores.iter().filter(|&&[own, _]| own == 100.0).count()));
    }
}
