//! How new a state is.

/// The states that a trail remembers.
const MEMORY: usize = 6;

/// The last few states of a playout in which a role had a choice.
#[derive(Clone, Default)]
pub(super) struct Trail {
    states: [Vec<u64>; MEMORY],
    visits: usize,
}

impl Trail {
    pub fn visit(&mut self, state: &[u64]) {
        self.visits += 1;
        state.clone_into(&mut self.states[(self.visits - 1) % MEMORY]);
    }

    pub fn clear(&mut self) {
        self.visits = 0;
    }

    pub fn latest(&self) -> &[u64] {
        &self.states[self.visits.saturating_sub(1) % MEMORY]
    }

    /// The number of facts in which `state` differs from the most similar one on the trail.
    pub fn distance(&self, state: &[u64]) -> u32 {
        let distance = |seen: &Vec<u64>| seen.iter().zip(state).map(|(one, other)| (one ^ other).count_ones()).sum();
        self.states.iter().take(self.visits).map(distance).min().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_is_to_the_most_similar_of_the_last_states() {
        let mut trail = Trail::default();
        [0b1111, 0b0011].iter().for_each(|&state| trail.visit(&[state]));
        assert_eq!([0b1111, 0b0111, 0b1000].map(|state| trail.distance(&[state])), [0, 1, 3]);
        (0..MEMORY).for_each(|_| trail.visit(&[0]));
        assert_eq!(trail.distance(&[0b1111]), 4);
    }
}
