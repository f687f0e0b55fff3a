//! The states of a few random matches, by their facts.

use ggp_runtime::search::{Budget, RandomPlay};
use ggp_runtime::{Start, Term};
use rustc_hash::FxHashMap;

const MATCHES: usize = 32;
/// The sample ends once its states hold this many facts in all.
const MOST_FACTS: usize = 150_000;
/// Or once their different terms have this many bytes, since on the interpreter terms can grow without end.
const MOST_TEXT: usize = 1 << 20;

pub(super) struct SampledStates {
    /// Each fact that was seen.
    pub facts: Vec<Term>,
    /// In the order of their steps.
    pub states: Vec<Seen>,
    /// Whether there are two roles, and their scores had the same sum in every match, of two or more.
    pub is_duel: bool,
}

pub(super) struct Seen {
    pub step: u32,
    pub words: Vec<u64>,
    /// Places in [`SampledStates::facts`].
    pub facts: Vec<usize>,
}

impl SampledStates {
    pub fn take(start: &Start, budget: &mut Budget) -> Self {
        let mut play = RandomPlay::new(&*start.game, start.seed).starting_at(&start.state);
        let (mut places, mut facts, mut states) = (FxHashMap::default(), Vec::new(), Vec::new());
        let (mut size, mut text) = (0, 0);
        while play.habits().matches < MATCHES && size <= MOST_FACTS && text <= MOST_TEXT && budget.has_more() {
            budget.spend(1);
            let (step, words, is_over) = (play.depth(), play.state().to_vec(), play.is_over());
            if play.machine().failure().is_some() {
                break;
            } else if !is_over {
                let place = |fact: Term| {
                    *places.entry(fact).or_insert_with_key(|fact| {
                        text += fact.len();
                        facts.push(fact.clone());
                        facts.len() - 1
                    })
                };
                let facts: Vec<usize> = start.game.fact_terms(&words).into_iter().map(place).collect();
                size += 1 + facts.len();
                states.push(Seen { step, words, facts });
            }
            play.advance();
        }
        states.sort_by_key(|seen| seen.step);
        let is_duel = start.game.roles().len() == 2 && play.habits().matches > 1 && !play.habits().sum_varies;
        Self { facts, states, is_duel }
    }
}
