//! The moves and percepts met in a little random play, which has nothing to do with any match on the page.

use std::collections::{BTreeMap, BTreeSet};

use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Engine, Game, Role, Term};

const STEPS: usize = 400;
const INTERPRETED_STEPS: usize = 100;
/// A waiting move is used as one at least once in so many of the times that it is legal.
const WAITS_ONCE_IN: usize = 4;
/// A move with arguments must also have been used so this often, since it may be seldom legal.
const FEWEST_WAITS: usize = 8;

#[derive(Default)]
pub struct Sample {
    uses: BTreeMap<Term, Uses>,
    pub percepts: BTreeSet<Term>,
}

/// What became of a move in the steps where some role had a choice.
#[derive(Default)]
struct Uses {
    legal: usize,
    /// How often it was its role's only move.
    waiting: usize,
}

impl Sample {
    pub fn take(game: &dyn Game) -> Self {
        let (mut play, mut before, mut sample) = (RandomPlay::new(game, 0), game.machine(), Self::default());
        for _ in 0..if game.engine() == Engine::Interpreter { INTERPRETED_STEPS } else { STEPS } {
            before.load(play.machine().state());
            let joint = play.advance().unwrap_or_default();
            let has_choice = Role::all(joint.len()).any(|role| before.legal(role).len() > 1);
            for (role, &action) in Role::all(joint.len()).zip(joint) {
                let choices = before.legal(role).len();
                let percepts = before.percepts(role, joint).iter();
                sample.percepts.extend(percepts.filter_map(|&it| game.percept_term(role, it)));
                let Some(term) = game.move_term(role, action) else { continue };
                // A move that is drawn from several stands for as many times that it was legal.
                let uses = sample.uses.entry(term).or_default();
                uses.legal += if has_choice { choices } else { 0 };
                uses.waiting += usize::from(choices == 1 && has_choice);
            }
            if play.machine().failure().is_some() {
                break;
            }
        }
        sample
    }

    pub fn moves(&self) -> impl Iterator<Item = &Term> {
        self.uses.keys()
    }

    /// The moves that roles make while it is another's turn, as `noop` usually is.
    pub fn waiting_moves(&self) -> BTreeSet<Term> {
        let is_waiting = |(term, uses): &(&Term, &Uses)| {
            let fewest = if term.args().is_empty() { 1 } else { FEWEST_WAITS };
            WAITS_ONCE_IN * uses.waiting >= uses.legal && uses.waiting >= fewest
        };
        self.uses.iter().filter(is_waiting).map(|(term, _)| term.clone()).collect()
    }
}
