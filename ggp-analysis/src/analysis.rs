//! The parts of an analysis, in the order in which they are worked out.

use std::sync::Arc;
use std::time::Duration;

use ggp_compiler::Sheet;
use ggp_compiler::view::GroundRules;
use ggp_runtime::{Game, Limits, Role};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::clocks::Clocks;
use crate::evidence::role_number;
use crate::outline::Outline;
use crate::players::Players;
use crate::relation::Relation;
use crate::sample::Sample;
use crate::work::Work;
use crate::{Board, Counter, Facts, Finding, Latch, Moving, Quantity, Subgame, Successor, Turn};
use crate::{board, conduct, latches, orders, subgames};

/// The proofs that facts exclude each other cannot be cancelled, so they start only with this much to spare.
pub(crate) const EXCLUSION_STEPS: usize = 6_000_000;
pub(crate) const EXCLUSION_TIME: Duration = Duration::from_secs(1);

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
    /// The amounts that are neither counters nor on a board.
    pub quantities: Vec<Quantity>,
    /// The latches, other than the facts of counters.
    pub latches: Vec<Latch>,
    /// The independent subgames: none, or at least two.
    pub subgames: Vec<Subgame>,
    /// The number of states behind the sampled findings.
    pub sampled_states: usize,
    /// What the limits cut short or left out, in words that are for people and may change.
    pub skipped: Vec<String>,
    /// The game's facts, with all that were sampled.
    #[doc(hidden)]
    #[serde(skip)]
    pub facts: Facts,
    /// The parsed rules, if there was time to read them.
    #[doc(hidden)]
    #[serde(skip)]
    pub sheet: Option<Sheet>,
    /// The ground rules, if they were asked for and were within the limits.
    #[serde(skip)]
    pub(crate) ground_rules: Option<Arc<GroundRules>>,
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

    /// The same without latches and subgames, which need the ground rules.
    pub fn without_grounding(game: &dyn Game, limits: &Limits) -> Self {
        Self::survey(game, &mut Work::new(limits))
    }

    /// Only what the rules prove, with no random play: successors, counters, latches and subgames.
    pub fn without_play(game: &dyn Game, limits: &Limits) -> Self {
        let work = Work::new(limits);
        let (mut analysis, _) = Self::read(game, &work);
        analysis.prove(&work);
        analysis
    }

    /// Only what the rules prove without grounding: successors and counters.
    pub fn at_a_glance(game: &dyn Game, limits: &Limits) -> Self {
        Self::read(game, &Work::new(limits)).0
    }

    /// Also returns the shapes of the relations that go round in a cycle.
    fn read(game: &dyn Game, work: &Work) -> (Self, Vec<String>) {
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
        let sample = Sample::take(game, &mut facts, &mut budget);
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
        let of_turns: Vec<_> = this.turns.iter().map(|turn| Outline::of(&turn.facts[0].fact).shape).collect();
        relations.retain(|relation| !of_turns.contains(&relation.shape) && !cycles.contains(&relation.shape));
        relations
            .retain(|relation| Counter::sampled(relation, &sample, &facts).map(|it| this.counters.push(it)).is_none());

        let study = board::Study { game, players, sample: &sample, facts: &facts, successors: &this.successors };
        if study.find(&relations, &mut work.budget, &mut this.boards).is_none() {
            this.skip("some boards, and quantities");
        } else {
            relations
                .retain(|relation| !this.boards.iter().any(|board| board.relations().any(|it| it == relation.shape)));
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
    fn read_rules(&mut self, work: &Work) -> Option<Vec<String>> {
        let sheet = self.sheet.as_ref()?;
        let statics = sheet.static_relations(&work.allowance(0.3)).ok()?;
        self.successors = orders::successors(&statics);
        let Clocks { counters, cycles } = Clocks::prove(&sheet.clauses(), &statics);
        self.counters = counters;
        Some(cycles)
    }

    fn skip(&mut self, part: &str) {
        self.skipped.push(part.to_owned());
    }

    fn prove(&mut self, work: &Work) {
        let Some(rules) = self.sheet.as_ref().and_then(|sheet| sheet.ground_rules(&work.allowance(0.8)).ok()) else {
            return self.skip("latches and subgames: the ground rules are past the limits");
        };
        match work.steps(1.0).take(rules.nodes().len()) {
            Some(()) => self.subgames = subgames::find(&rules, self.chance),
            None => self.skip("subgames"),
        }
        let counted: FxHashSet<&str> = self.counters.iter().flat_map(|it| &it.facts).map(String::as_str).collect();
        let exclusive = work.affords(EXCLUSION_STEPS, EXCLUSION_TIME).then(|| rules.exclusive_groups());
        let (groups, wanted) = (exclusive.as_deref().unwrap_or_default(), |fact: &str| !counted.contains(fact));
        let done = latches::find(&rules, groups, wanted, &mut work.steps(0.8), &mut self.latches);
        self.latches.iter_mut().for_each(|latch| latch.settles.retain(|goal| Some(goal.role) != self.chance));
        if done.and(exclusive).is_none() {
            self.skip("some latches");
        }
        self.ground_rules = Some(Arc::new(rules));
    }
}
