//! Whether to judge the children of a new node at a glance: without finding out if play goes on there.
//!
//! That takes their legal moves, which in a game like chess cost more than all the rest, and most children are never
//! visited. The price is that an ending shows only when its arm is taken, or its node has had a few visits. So a search
//! glances only while endings are rare.

use ggp_core::program::{Choice, Program, ScalarPhase};

use super::super::tree::Tree;
use crate::Game;

/// At so many visits, the arms of a node are searched for endings.
pub(super) const VISITS_TO_LOOK: u32 = 8;
/// With fewer operations than this for the legal moves and the ending, a glance saves too little.
const LEAST_WORK: usize = 1_000;
/// It glances up to these shares: of nodes that have a closed arm, and of arms that lead to a step without a choice. The
/// network never learns from such a step.
const MOST_ENDINGS: f32 = 0.1;
const MOST_FORCED: f32 = 0.25;
/// The weight of the last sample in those shares.
const RATE: f32 = 1.0 / 32.0;

pub(in super::super) struct Glancing {
    /// The one role that may have a choice in each phase. It is empty if the game suits no glance.
    turns: Vec<usize>,
    endings: f32,
    forced: f32,
}

impl Glancing {
    pub fn new(game: &dyn Game) -> Self {
        let turns = game.grounded(None).and_then(|game| turns(game.program())).unwrap_or_default();
        Self { turns, endings: 0.0, forced: 0.0 }
    }

    #[inline(always)]
    pub fn is_possible(&self) -> bool {
        !self.turns.is_empty()
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.is_possible() && self.endings < MOST_ENDINGS && self.forced < MOST_FORCED
    }

    /// The [turn](super::super::steps::Choosers::turn) of a state, if play goes on there.
    #[inline(always)]
    pub fn turn(&self, state: &[u64]) -> usize {
        // With several phases, the last word of a state is its phase.
        self.turns[(state[state.len() - 1] as usize).min(self.turns.len() - 1)]
    }

    /// Takes in whether an arm that was taken led to a step without a choice.
    #[inline(always)]
    pub fn note_step(&mut self, was_forced: bool) {
        self.forced += RATE * (f32::from(was_forced) - self.forced);
    }

    /// Takes in whether `node` has a closed arm, unless it had only a glance.
    #[inline(always)]
    pub fn note(&mut self, tree: &Tree, node: usize) {
        if !tree.nodes[node].is_glanced {
            let has_ending = tree.arms[tree.places(node)].iter().any(|arm| arm.is_closed);
            self.endings += RATE * (f32::from(has_ending) - self.endings);
        }
    }
}

/// `None` unless the phase alone says who chooses, and the moves are dear.
fn turns(program: &Program) -> Option<Vec<usize>> {
    let chooser = |phase: &ScalarPhase| {
        let mut roles = (0..phase.choices.len()).filter(|&role| matches!(phase.choices[role], Choice::Among { .. }));
        roles.next().filter(|_| roles.next().is_none())
    };
    let phases = program.scalar.phases.iter();
    let work: usize = phases.clone().map(|phase| phase.look.work()).sum();
    (work >= LEAST_WORK * program.period()).then(|| phases.map(chooser).collect())?
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::super::super::optimiser::untrained;
    use super::super::super::team;
    use super::super::Search;
    use super::*;
    use crate::search::{Budget, RandomPlay, Solver};
    use crate::{Limits, Rng, Role};

    #[test]
    fn a_search_that_glances_proves_the_solvers_values_on_any_number_of_threads() {
        let rules = ggp_games::find("tictactoe").unwrap().rules;
        let game = &*Sheet::parse("test.kif", rules).unwrap().load(None).unwrap();
        let (first, mut play, mut endings) = (Role::new(0), RandomPlay::new(game, 1), 0);
        let network = &untrained(game, 1, [1, 1], &[], &mut Rng::new(1));
        for nth in 0..60 {
            play.advance();
            let mut search = Search::for_play(game, first, network, 1 << 24, Rng::new(1));
            // From so far below, the shares take some hundred nodes to reach their limits.
            search.glancing = Glancing { turns: vec![0, 1], endings: -1e6, forced: -1e6 };
            search.stepper.machine.load(play.state());
            let budget = &mut Budget::new(&Limits::playouts(1_000_000));
            let Some(()) = search.plant(network, budget) else { continue };
            let mut helpers = Vec::from_iter((0..nth % 3).map(|_| Search::new(game, first, usize::MAX)));
            helpers.iter_mut().for_each(|helper| helper.glancing.turns = vec![0, 1]);
            team::grow(&mut search, &mut helpers, network, budget);

            let (mut values, solution) = ([0.0; 2], Solver::new(game).solve(play.state(), budget).unwrap());
            assert!(search.tree.verdict(0, &mut values));
            assert_eq!(values.map(|value| 50.0 + 50.0 * value)[..], solution.values);
            endings += search.tree.nodes.iter().filter(|node| node.player.is_none()).count();
        }
        assert!(endings > 0);
    }
}
