//! Matches of self-play: short searches take every side, and what they find becomes examples.

use super::examples::{Example, Examples};
use super::network::Network;
use super::search::Search;
use crate::search::Budget;
use crate::{MAX_PLAYOUT_LENGTH, Rng, Role, Start};

/// The share of random moves among the first few of a match, and among the rest. They make matches differ.
const OPENING_MOVES: usize = 4;
const RANDOM_MOVE_SHARES: [f64; 2] = [0.5, 0.07];
const NOISE: f32 = 0.05;

/// One thread's matches. A match may be left off, and taken up again.
pub(super) struct Sparring {
    pub search: Search,
    /// The nodes that a search expands for one move, after its root.
    expansions: usize,
    /// Where each match begins.
    pub start: Vec<u64>,
    state: Vec<u64>,
    rng: Rng,
    /// The choices of the match so far, with what their searches found.
    line: Examples,
    /// For each of those, whether what followed has a bearing on its target.
    are_linked: Vec<bool>,
    values: Vec<f32>,
}

impl Sparring {
    pub fn new(start: &Start, outputs: usize, expansions: usize, rng: Rng) -> Self {
        let (search, words) = (Search::new(&*start.game, start.role, usize::MAX), start.state.len());
        Self {
            values: vec![0.0; search.tree.players],
            search,
            expansions,
            start: start.state.clone(),
            state: start.state.clone(),
            rng,
            line: Examples::new(words, outputs),
            are_linked: Vec::new(),
        }
    }

    /// Drops the match that was left off.
    pub fn give_up(&mut self) {
        self.state.clone_from(&self.start);
        self.are_linked.clear();
        self.line.take();
    }

    /// Plays to the end of a match, and gives its examples, or none if it reached a step that is too wide.
    ///
    /// A state's target is `lambda` of the next state's, and the rest is what its own search found. With 1 it is the
    /// match's result, or what the search found before the next random move.
    ///
    /// `None` if the budget ends first, or it had no choice in it.
    pub fn finish_match(&mut self, lambda: f32, network: &Network, budget: &mut Budget) -> Option<Examples> {
        self.search.stepper.machine.load(&self.state);
        while self.line.len() < MAX_PLAYOUT_LENGTH as usize {
            // Whoever chooses first in a joint move is at a disadvantage, so all take that part.
            self.search.stepper.first = Role::new(self.rng.below(self.search.stepper.joint.len()));
            let Some(()) = self.search.plant(network, budget) else { break };
            if self.search.tree.nodes[0].player.is_some() {
                self.search.grow(self.expansions, network, budget);
            }
            self.play_step();
            self.search.stepper.machine.state().clone_into(&mut self.state);
            budget.has_more().then_some(())?;
        }
        self.state.clone_from(&self.start);
        (self.line.len() > 0).then_some(())?;
        if self.search.stepper.settle().is_some_and(|choosers| choosers.is_too_wide) {
            self.give_up();
        }
        self.search.stepper.final_values(&mut self.values);
        while let Some(is_linked) = self.are_linked.pop() {
            let (step, lambda) = (self.are_linked.len(), if is_linked { lambda } else { 0.0 });
            for (found, later) in self.line.targets_mut(step).iter_mut().zip(&mut self.values) {
                *found += lambda * (*later - *found);
                *later = *found;
            }
        }
        Some(self.line.take())
    }

    /// Notes what the search has found, and plays a joint move.
    fn play_step(&mut self) {
        let Self { search, rng, line, are_linked, values, .. } = self;
        let tree = &search.tree;
        let mut ignores_rest = tree.verdict(0, values);
        line.put(line.len(), Example { state: tree.state(0), turn: tree.nodes[0].turn, targets: values });
        let mut node = 0;
        let place = loop {
            let is_chance = tree.nodes[node].player.is_none();
            let is_random = !is_chance && rng.fraction() < RANDOM_MOVE_SHARES[usize::from(line.len() > OPENING_MOVES)];
            // What follows a random move says nothing about the state before it.
            ignores_rest |= is_random;
            // A match that ends by a random blunder never shows the later stages of the game.
            let at_random = (is_chance || is_random).then(|| tree.random_choice(node, rng)).flatten();
            let place = at_random.unwrap_or_else(|| tree.choice(node, NOISE, rng));
            match tree.arms[place].child().filter(|&child| tree.nodes[child].follows) {
                Some(child) => node = child,
                None => break place,
            }
        };
        are_linked.push(!ignores_rest);
        search.play(node, place);
    }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::super::optimiser::untrained;
    use super::*;
    use crate::Limits;

    #[test]
    fn no_random_move_throws_a_match_away() {
        // Either may give up at any step, and after twelve it is a draw.
        let steps = String::from_iter((0..12).map(|step| format!("(succ {step} {}) ", step + 1)));
        let rules = format!(
            "(role a) (role b) (other a b) (other b a) (init (step 0)) (init (turn a)) {steps}
            (<= (legal ?r wait) (role ?r)) (<= (legal ?r quit) (true (turn ?r)))
            (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m)) (<= (next (turn ?s)) (true (turn ?r)) (other ?r ?s))
            (<= (next (lost ?r)) (does ?r quit)) (<= over (true (lost ?r))) (<= terminal over) (<= terminal (true (step 12)))
            (<= (goal ?r 0) (true (lost ?r))) (<= (goal ?s 100) (true (lost ?r)) (other ?r ?s))
            (<= (goal ?r 50) (role ?r) (not over))"
        );
        let start = Start::new(Sheet::parse("test.kif", &rules).unwrap().load(None).unwrap(), Role::new(0));
        let network = untrained(&*start.game, 1, [1, 1], &[], &mut Rng::new(1));
        let (mut sparring, mut budget) =
            (Sparring::new(&start, 1, 1, Rng::new(1)), Budget::new(&Limits::playouts(99_999)));
        for _ in 0..50 {
            assert_eq!(sparring.finish_match(0.9, &network, &mut budget).map(|examples| examples.len()), Some(12));
        }
    }
}
