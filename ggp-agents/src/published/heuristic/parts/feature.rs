//! Numbers that can be read from a state.

use super::{Place, manhattan};
use ggp_analysis::features::{FactMap, FactSet};

#[derive(Clone, Debug)]
pub(crate) enum Feature {
    /// How many of the facts hold.
    Count(FactSet),
    /// The sum of the values of those that hold.
    Sum(FactMap<f32>),
    /// The least of those values, or the given one if none holds.
    Least(FactMap<f32>, f32),
    /// How many of the sets have a fact that holds.
    Hits(Vec<FactSet>),
    /// The sum of the Manhattan distances between every two of these pieces that are on the board.
    Spread(Vec<FactMap<Place>>),
}

impl Feature {
    /// Its value in a state, as a [`Reader`](ggp_analysis::features::Reader) gives it.
    #[inline]
    pub fn value(&self, words: &[u64]) -> f32 {
        match self {
            Self::Count(facts) => facts.count(words) as f32,
            Self::Sum(facts) => facts.values(words).sum(),
            Self::Least(facts, otherwise) => facts.values(words).reduce(f32::min).unwrap_or(*otherwise),
            Self::Hits(sets) => sets.iter().filter(|set| set.count(words) > 0).count() as f32,
            Self::Spread(pieces) => {
                let places = || pieces.iter().filter_map(|piece| piece.values(words).next());
                let to_earlier = |(nth, place)| places().take(nth).map(|other| manhattan(place, other)).sum::<f32>();
                places().enumerate().map(to_earlier).sum()
            }
        }
    }
}
