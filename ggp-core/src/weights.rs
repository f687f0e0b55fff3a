//! A trained network as plain numbers, which files and generated modules carry.

/// What self-play has learned of one game: tables of [patterns](Pattern), and a network with one hidden layer.
///
/// Each list of the network has a number for each hidden unit. Its inputs are the facts in which a state differs from the
/// initial one: 1 for a fact that it has gained, and -1 for one that it has lost.
/// `F` stands for a fact, by default as the number of its [bit](crate::Game::fact_bits).
#[derive(Clone, Debug, PartialEq)]
pub struct Weights<F = usize> {
    /// The matches of self-play that it has learned from.
    pub matches: u64,
    /// The weights from each fact.
    pub facts: Vec<(F, Vec<f32>)>,
    /// The sums of the hidden units in the initial state.
    pub bias: Vec<f32>,
    /// For each role that may be to choose, and last for several at once: the weights to each player's value.
    ///
    /// Where two players' scores add up to 100, only the first one's are given. Where a turn takes several steps, all that is
    /// given for each, and step `n` of a match has those of `n` modulo their number.
    pub outputs: Vec<Vec<Vec<f32>>>,
    /// What each of these gives for a state is added to the outputs.
    pub patterns: Vec<Pattern<F>>,
    /// How far a search should go by random playouts rather than by the network, from 0 to 1.
    pub playout_share: f32,
}

/// A few cells, with a number for each way to fill them.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern<F = usize> {
    /// Patterns of one family learn from each other, so their tables are equally long.
    pub family: usize,
    /// Each fact that holds moves this far along a table, as far as its end.
    pub facts: Vec<(F, u16)>,
    /// One for each list of [`Weights::outputs`], in their order. An empty one gives 0.
    pub tables: Vec<Vec<i16>>,
}

impl Pattern {
    /// The number in a table that adds 1 to an output.
    pub const ONE: f32 = 4096.0;
    /// The most patterns of a network.
    pub const MOST: usize = 1024;
    /// The most numbers in all their tables, if none were empty.
    pub const MOST_NUMBERS: usize = 1 << 21;
}

impl<F> Pattern<F> {
    /// The length of its tables, other than empty ones. It is at least 1.
    pub fn size(&self) -> usize {
        self.tables.iter().map(Vec::len).fold(1, usize::max)
    }
}

impl Weights {
    /// The hidden units come in blocks of this many.
    pub const BLOCK: usize = 64;
    /// The most steps of a turn that have outputs of their own.
    pub const MOST_STAGES: usize = 3;
    /// A file gives no weights for a fact that it leaves out, so without a limit a small one could ask for any memory.
    const MOST_UNITS: usize = 1024;
    /// With larger numbers a sum could overflow.
    const LARGEST: f32 = 1e6;
}

impl<F> Weights<F> {
    /// Whether its lists fit each other and a game of so many roles and players, and no number is beyond a million.
    pub fn is_sound(&self, roles: usize, players: usize) -> bool {
        let (width, values) = (self.bias.len(), self.outputs.first().map_or(0, Vec::len));
        let mut lists =
            self.facts.iter().map(|(_, list)| list).chain(self.outputs.iter().flatten()).chain([&self.bias]);
        ((1..=Weights::MOST_UNITS).contains(&width) && width % Weights::BLOCK == 0)
            && (values == players || (values, players) == (1, 2))
            && ((1..=Weights::MOST_STAGES).any(|stages| self.outputs.len() == stages * (roles + 1))
                && self.outputs.iter().all(|each| each.len() == values))
            && lists.all(|list| list.len() == width && list.iter().all(|number| number.abs() <= Weights::LARGEST))
            && (0.0..=1.0).contains(&self.playout_share)
            && self.has_sound_patterns(self.outputs.len() * values)
    }

    fn has_sound_patterns(&self, tables: usize) -> bool {
        let fits = |pattern: &Pattern<F>| {
            let is_whole = |table: &Vec<i16>| [0, pattern.size()].contains(&table.len());
            pattern.tables.len() == tables && pattern.tables.iter().all(is_whole) && pattern.size() <= u16::MAX.into()
        };
        self.patterns.len() <= Pattern::MOST
            && self.patterns.iter().all(fits)
            && self.patterns.iter().map(Pattern::size).sum::<usize>().saturating_mul(tables) <= Pattern::MOST_NUMBERS
    }

    /// The same weights with another name for each fact. Those that get none are taken never to hold.
    pub fn rekeyed<G>(self, mut name: impl FnMut(F) -> Option<G>) -> Weights<G> {
        let facts = self.facts.into_iter().filter_map(|(fact, list)| Some((name(fact)?, list))).collect();
        let rekeyed = |Pattern { family, facts, tables }: Pattern<F>| {
            let facts = facts.into_iter().filter_map(|(fact, offset)| Some((name(fact)?, offset))).collect();
            Pattern { family, facts, tables }
        };
        let patterns = self.patterns.into_iter().map(rekeyed).collect();
        let Self { matches, bias, outputs, playout_share, .. } = self;
        Weights { matches, facts, bias, outputs, patterns, playout_share }
    }
}
