//! How near a state is to each of the facts that the goals read.

use ggp_analysis::features::Facts;
use ggp_runtime::{Game, Term};

/// Past this many pairs of a source and a target, further targets only hold or do not.
const MOST_PAIRS: usize = 1 << 20;

/// From [`Level::FAR`] to [`Level::HOLDS`]. There are few, so that what follows from a level can be a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(u8);

impl Level {
    /// Out of reach, or at no known distance.
    pub const FAR: Self = Self(0);
    pub const HOLDS: Self = Self(u8::MAX);

    /// The level of a fact that is `distance` away, and never more than `longest`.
    pub fn at(distance: usize, longest: usize) -> Self {
        let missing = (distance * usize::from(u8::MAX)).div_ceil(longest + 1);
        Self(u8::try_from(missing).map_or(0, |missing| u8::MAX - missing))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// From 0 to 1.
    pub fn closeness(self) -> f64 {
        f64::from(self.0) / f64::from(u8::MAX)
    }
}

/// Gives each target fact the best level that any fact of a state lends it. Facts are places in the ground rules.
pub(super) struct Nearness {
    reader: Facts,
    /// By ground fact, its number in `reader`.
    numbers: Vec<usize>,
    targets: Vec<usize>,
    /// By number in `reader`: places in `targets`, with their levels.
    lent: Vec<Vec<(u32, Level)>>,
    pairs: usize,
    /// The levels that every state has.
    floor: Vec<Level>,
    levels: Vec<Level>,
}

impl Nearness {
    /// At first each of `targets` holds or is far. `terms` are those of all the ground facts.
    pub fn new<'t>(game: &dyn Game, terms: impl Iterator<Item = &'t Term>, targets: &[usize]) -> Self {
        let mut reader = Facts::new(game);
        let numbers = terms.map(|term| reader.number(term)).collect();
        let (lent, floor) = (vec![Vec::new(); reader.terms().len()], vec![Level::FAR; targets.len()]);
        let mut this = Self { reader, numbers, targets: targets.to_vec(), lent, pairs: 0, floor, levels: Vec::new() };
        targets.iter().enumerate().for_each(|(slot, &fact)| this.lend(Some(fact), slot, Level::HOLDS));
        this
    }

    pub fn targets(&self) -> &[usize] {
        &self.targets
    }

    pub fn is_full(&self) -> bool {
        self.pairs > MOST_PAIRS
    }

    /// Makes `source`, or every state if there is none, lend `level` to the target at `slot`.
    pub fn lend(&mut self, source: Option<usize>, slot: usize, level: Level) {
        self.pairs += 1;
        match source {
            Some(fact) => self.lent[self.numbers[fact]].push((slot as u32, level)),
            None => self.floor[slot] = level,
        }
    }

    /// The level of each target in `state`.
    pub fn read(&mut self, game: &dyn Game, state: &[u64]) -> &[Level] {
        self.levels.clone_from(&self.floor);
        for lent in self.reader.read(game, state).iter().filter_map(|&fact| self.lent.get(fact)) {
            for &(slot, level) in lent {
                let best = &mut self.levels[slot as usize];
                *best = level.max(*best);
            }
        }
        &self.levels
    }
}
