//! Where a state keeps each fact.

use ggp_runtime::{Game, Term};

/// The turn cycle has no more phases than this.
const MOST_PHASES: u64 = 32;

/// What tells whether a fact holds in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// This bit of the state, counted across its words.
    Bit(usize),
    /// The turn cycle: the fact holds in each phase whose bit is set here.
    Phases(u32),
}

impl Home {
    /// The homes of `count` facts of a game that does not run on the interpreter, as `number` numbers them.
    pub fn all(game: &dyn Game, count: usize, number: impl Fn(&Term) -> Option<usize>) -> Vec<Self> {
        let (mut homes, mut state) = (vec![Self::Phases(0); count], vec![0; game.initial().len()]);
        for phase in 0..MOST_PHASES {
            // The last word of a state is its phase. With only one phase it holds facts, and any value means that phase.
            state.last_mut().into_iter().for_each(|word| *word = phase);
            for fact in game.fact_terms(&state).iter().filter_map(&number) {
                if let Self::Phases(phases) = &mut homes[fact] {
                    *phases |= 1 << phase;
                }
            }
        }
        for (bit, fact) in game.fact_bits().iter().filter_map(|(bit, term)| Some((*bit, number(term)?))) {
            homes[fact] = Self::Bit(bit);
        }
        homes
    }

    /// Whether the fact holds in `state`.
    #[inline]
    pub fn holds(self, state: &[u64]) -> bool {
        match self {
            Self::Bit(bit) => state.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1),
            Self::Phases(phases) => state.last().is_some_and(|&phase| phases >> phase.min(MOST_PHASES - 1) & 1 == 1),
        }
    }
}
