//! A trained network as plain numbers, which files and generated modules carry.

/// What self-play has learned of one game: a network with one hidden layer. Each list has a number for each hidden unit.
///
/// The inputs are the facts in which a state differs from the initial one: 1 for a fact that it has gained, and -1 for
/// one that it has lost. `F` stands for a fact, by default as the number of its [bit](crate::Game::fact_bits).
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
    /// Where two players' scores add up to 100, only the first one's are given.
    pub outputs: Vec<Vec<Vec<f32>>>,
}

impl Weights {
    /// The hidden units come in blocks of this many.
    pub const BLOCK: usize = 64;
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
            && (self.outputs.len() == roles + 1 && self.outputs.iter().all(|each| each.len() == values))
            && lists.all(|list| list.len() == width && list.iter().all(|number| number.abs() <= Weights::LARGEST))
    }

    /// The same weights with another name for each fact. Those that get none are left out.
    pub fn rekeyed<G>(self, mut name: impl FnMut(F) -> Option<G>) -> Weights<G> {
        let facts = self.facts.into_iter().filter_map(|(fact, list)| Some((name(fact)?, list))).collect();
        Weights { matches: self.matches, facts, bias: self.bias, outputs: self.outputs }
    }
}
