//! The parts of an analysis, in the order in which they are worked out.

use ggp_compiler::Sheet;
use ggp_compiler::structure::{Clocks, Evidence, Proofs, Work, find_symmetries, role_number, to_hints};
use ggp_runtime::search::Hints;
use ggp_runtime::{Game, Limits, Role, Term};
use serde::Serialize;

use crate::features::Facts;
use crate::players::Players;
use crate::relation::Relation;
use crate::sample::PlayRecord;
use crate::{
    Board, Counter, Finding, Latch, Moving, Quantity, Subgame, Successor, Symmetry, Turn, board, conduct, orders,
};

/// The structures of a game. Roles serialise as their places in [`Analysis::roles`].
///
/// Chance is not a player: it takes no turn, has no score and owns nothing.
///
/// ```
/// use ggp_analysis::Analysis;
/// use ggp_runtime::Limits;
///
/// let rules = ggp_games::find("connect-four").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("connect-four.kif", rules)?.load(None)?;
/// let analysis = Analysis::new(&*game, &Limits::playouts(500));
/// let board = &analysis.boards[0];
/// assert_eq!(board.size(), [7, 6]);
/// assert_eq!(board.coordinates(board.locate("(cell 4 1 red)").unwrap().cell), [3, 0]);
/// assert_eq!(board.cells_named("(drop 4)"), [[3, 10, 17, 24, 31, 38]]);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The names of the roles.
    pub roles: Vec<String>,
    /// The role `random`, if there is one.
    #[serde(serialize_with = "role_number")]
    pub chance: Option<Role>,
    /// Whether the sheet has `sees`. The findings are about the whole state, whatever a role is shown of it.
    pub has_percepts: bool,
    /// How the players share the choices, unless no move was sampled.
    pub moving: Option<Finding<Moving>>,
    /// Whether the players' final scores always have one sum. `None` for one player, or if two matches did not end.
    pub zero_sum: Option<Finding<bool>>,
    /// The static relations that order terms.
    pub successors: Vec<Successor>,
    /// The step counters.
    pub counters: Vec<Counter>,
    /// The facts that say whose turn it is. A game on two boards may have two sets.
    pub turns: Vec<Turn>,
    /// The boards, with the main one first.
    pub boards: Vec<Board>,
    /// Further boards, which suit only a drawing: lines between dots with their boxes, and pits with their stores.
    /// In a drawing, each takes the place of any of [`Self::boards`] that has its relation.
    #[serde(skip)]
    pub figures: Vec<Board>,
    /// The amounts that are neither counters nor on a board.
    pub quantities: Vec<Quantity>,
    /// The latches, other than the facts of counters.
    pub latches: Vec<Latch>,
    /// The independent subgames: none, or at least two.
    pub subgames: Vec<Subgame>,
    /// The symmetries from which all others follow, by doing one after another. None are sought in a game with percepts.
    pub symmetries: Vec<Symmetry>,
    /// The number of states behind the sampled findings.
    pub sampled_states: usize,
    /// What the limits cut short or left out, in words that are for people and may change.
    pub skipped: Vec<String>,
    /// The game's facts, with all that were sampled.
    #[serde(skip)]
    pub facts: Facts,
    /// The parsed rules, if there was time to read them.
    #[serde(skip)]
    pub sheet: Option<Sheet>,
}

impl Analysis {
    /// Finds as much as `limits` allow, cheap parts first, and lists the rest in [`Self::skipped`].
    ///
    /// A count bounds the random matches, and gives grounding 20,000 steps for each playout. Without a time the answer
    /// is the same on every run. The work is bounded even if the limits are generous.
    pub fn new(game: &dyn Game, limits: &Limits) -> Self {
        let mut work = Work::new(limits);
        let mut analysis = Self::survey(game, &mut work);
        analysis.prove(&work);
        analysis
    }

    /// The same without latches, subgames and symmetries, which need the ground rules.
    pub fn without_grounding(game: &dyn Game, limits: &Limits) -> Self {
        Self::survey(game, &mut Work::new(limits))
    }

    /// Only what the rules prove: successors, counters, latches, subgames and symmetries.
    pub fn without_play(game: &dyn Game, limits: &Limits) -> Self {
        let work = Work::new(limits);
        let (mut analysis, _) = Self::read(game, &work);
        analysis.prove(&work);
        analysis.symmetries.retain(|symmetry| symmetry.evidence == Evidence::Proved);
        analysis
    }

    /// Only what the rules prove without grounding: successors and counters.
    pub fn at_a_glance(game: &dyn Game, limits: &Limits) -> Self {
        Self::read(game, &Work::new(limits)).0
    }

    /// The proved counters, the subgames, a puzzle's latches and the symmetries, as bits of a state.
    ///
    /// There are none on the interpreter, whose facts have no bits, and no subgames or latches with chance or percepts.
    pub fn hints(&self) -> Hints {
        let bit = |term: &Term| self.facts.bit(self.facts.find(term)?);
        match self.chance.is_some() || self.has_percepts {
            true => to_hints(&self.counters, &[], &[], &self.symmetries, bit),
            false => to_hints(&self.counters, &self.subgames, &self.latches, &self.symmetries, bit),
        }
    }

    /// Also returns the shapes of the relations that go round in a cycle.
    fn read(game: &dyn Game, work: &Work) -> (Self, Vec<Term>) {
        let (roles, facts) = (game.roles().to_vec(), Facts::new(game));
        let (chance, has_percepts) = (game.chance(), game.has_percepts());
        let mut this = Self { roles, chance, has_percepts, facts, sheet: work.sheet(game), ..Self::default() };
        let cycles = this.read_rules(work).unwrap_or_else(|| {
            this.skip("successor relations and the proofs of counters: the static relations are past the limits");
            Vec::new()
        });
        (this, cycles)
    }

    fn survey(game: &dyn Game, work: &mut Work) -> Self {
        let players = &Players::of(game);
        let (mut this, cycles) = Self::read(game, work);

        // Making sense of a sample can take longer than playing it.
        let mut budget = work.budget.part(if work.budget.time_left().is_some() { 0.2 } else { 1.0 });
        let mut facts = std::mem::take(&mut this.facts);
        let sample = PlayRecord::take(game, &mut facts, &mut budget);
        this.sampled_states = sample.visits.len();
        this.skipped.extend(sample.is_short.then(|| "part of the random play".into()));
        this.moving = conduct::moving(&sample, players.count());
        this.zero_sum = conduct::zero_sum(&sample, players.count());

        let mut relations = Relation::all(&sample, &facts);
        this.skipped
            .extend(relations.iter().any(Relation::is_wide).then(|| "the facts with very many arguments".into()));
        relations.retain(|relation| !relation.is_wide());
        relations.retain(|relation| this.counters.iter().all(|counter| counter.relation != relation.shape));
        this.turns = conduct::turns(&sample, &relations, &cycles, &facts, game);
        let of_turns: Vec<_> = this.turns.iter().map(|turn| turn.facts[0].fact.shape()).collect();
        relations.retain(|relation| !of_turns.contains(&relation.shape) && !cycles.contains(&relation.shape));
        relations.retain(|relation| relation.as_counter(&sample, &facts).map(|it| this.counters.push(it)).is_none());

        let study = board::Study { game, players, sample: &sample, facts: &facts, successors: &this.successors };
        if study.find(&relations, &mut work.budget, &mut this.boards).is_none() {
            this.skip("some boards, and quantities");
        } else {
            this.figures = study.figures(&relations);
            relations
                .retain(|relation| !this.boards.iter().any(|board| board.relations().any(|it| *it == relation.shape)));
            for relation in &relations {
                if !work.budget.has_more() {
                    this.skip("some quantities");
                    break;
                }
                this.quantities.extend(Quantity::find(relation, &this.successors, players));
            }
        }
        Self { facts, ..this }
    }

    /// Returns the shapes of the relations that go round in a cycle.
    fn read_rules(&mut self, work: &Work) -> Option<Vec<Term>> {
        let (Clocks { counters, cycles, .. }, statics) = Clocks::of(self.sheet.as_ref()?, work)?;
        self.successors = orders::successors(&statics);
        self.counters = counters;
        Some(cycles)
    }

    fn skip(&mut self, part: &str) {
        self.skipped.push(part.to_owned());
    }

    fn prove(&mut self, work: &Work) {
        let find = |sheet| Proofs::find(sheet, self.chance, &self.counters, work);
        let Proofs { latches, subgames, skipped } = self.sheet.as_ref().map_or_else(Proofs::past_the_limits, find);
        (self.latches, self.subgames) = (latches, subgames);
        skipped.into_iter().for_each(|part| self.skip(part));
        if self.sheet.as_ref().and_then(|sheet| find_symmetries(sheet, work, &mut self.symmetries)).is_none() {
            self.skip("some symmetries");
        }
    }
}
