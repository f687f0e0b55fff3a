//! Depth-first search to a horizon, deepened for as long as the limits allow.

mod chance;
mod lookahead;
mod mtdf;
mod search;
mod transpositions;

use std::sync::Arc;

use ggp_core::StepCounter;

pub use self::lookahead::Lookahead;
use self::search::Search;
pub(super) use self::transpositions::Transpositions;
use super::guidance::{Adviser, seek_hints};
use super::{Budget, ByMove, Checked, DEEPEST, DEFAULT_MEMORY, Evaluator, Frames, GoalValue, Hints, Seat};
use crate::{Agent, Candidate, Declined, Game, Limits, Move, Observation, Report, Role, Start};

/// Iterative-deepening alpha-beta, with a transposition table, history ordering and quiescence.
///
/// With more roles than two it is paranoid: all the others play to lower its score. Where roles
/// move together it supposes that they see its move first. So its value is one that it can guarantee.
/// Where chance moves it takes the expectation, and prunes nothing.
///
/// Its report is [solved](Report::solved) when that guarantee is proved, every end that it met gave each rival 100 minus
/// its own score, and it never moved together with a rival. A move that was pruned may lead to another sum, so with
/// rivals any value but 0 and 100 then needs [a proof of the sum](Self::with_sum_prover). Its seed decides among equal moves.
pub struct AlphaBeta {
    options: Options,
    evaluator: Box<dyn Evaluator>,
    adviser: Option<Adviser>,
    sum_prover: Option<SumProver>,
    /// The state in which the match began.
    origin: Vec<u64>,
    seat: Option<Seat>,
    memory: Memory,
    table: Transpositions,
    report: Report,
}

type SumProver = Box<dyn Fn(&dyn Game, &[u64], &Limits) -> bool + Send>;

/// The share of what is left of a move's limits in which the sum may be proved.
const PROOF_SHARE: f64 = 0.25;

#[derive(Clone, Copy)]
struct Options {
    depth: u32,
    prunes: bool,
    uses_table: bool,
    uses_history: bool,
    reduces: bool,
    quiescence: u32,
    swing: f32,
    /// With MTD(f), the step to which estimates are rounded.
    grain: Option<f32>,
    memory: usize,
}

#[derive(Default)]
struct Memory {
    cutoffs: ByMove<u32>,
    frames: Frames,
    counter: Option<StepCounter>,
    chance: Option<Role>,
    /// Whether play has shown that what the role can guarantee may not be the result of best play.
    is_only_a_guarantee: bool,
    has_pruned: bool,
    /// What the sum prover said, once it has been asked.
    is_sum_proved: Option<bool>,
    /// Scratch space for [`Self::identity`].
    words: Vec<u64>,
    /// Lists of moves that nodes have given back.
    spare_lists: Vec<Vec<usize>>,
    /// Scratch space in which replies are sorted: whether each is the table's, its cutoffs, and its number.
    ranked: Vec<(std::cmp::Reverse<(bool, u64)>, usize)>,
}

impl Memory {
    fn new(start: &Start) -> Self {
        Self { chance: start.game.chance(), ..Self::default() }
    }

    /// The words by which the table knows `state`. Those of an entry that is shared among steps leave out the counter.
    fn identity<'a>(&'a mut self, state: &'a [u64], is_shared: bool) -> &'a [u64] {
        let Some(counter) = self.counter.as_ref().filter(|_| is_shared) else { return state };
        self.words.clear();
        // One more word tells it from a state in which the counter has run out.
        self.words.extend(counter.bits.cleared_in(state).chain([0]));
        &self.words
    }
}

impl Default for AlphaBeta {
    fn default() -> Self {
        Self::new()
    }
}

impl AlphaBeta {
    /// The search with its table, history and quiescence, which judges the horizon by [`GoalValue`].
    pub fn new() -> Self {
        let options = Options {
            depth: DEEPEST,
            prunes: true,
            uses_table: true,
            uses_history: true,
            reduces: false,
            quiescence: 4,
            swing: 2.0,
            grain: None,
            memory: DEFAULT_MEMORY,
        };
        Self {
            options,
            evaluator: Box::new(GoalValue),
            adviser: None,
            sum_prover: None,
            origin: Vec::new(),
            seat: None,
            memory: Memory::default(),
            table: Transpositions::default(),
            report: Report::default(),
        }
    }

    /// Plain minimax: no pruning, table, ordering or quiescence.
    pub fn minimax() -> Self {
        let mut agent = Self::new().with_table(false).with_history(false).with_quiescence(0, 0.0);
        agent.options.prunes = false;
        agent
    }

    /// Sets what judges positions at the horizon. A value outside 0 to 100 is reported as a [shortfall](Agent::shortfall).
    #[must_use]
    pub fn with_evaluator(self, evaluator: impl Evaluator + 'static) -> Self {
        Self { evaluator: Box::new(Checked::new(evaluator)), ..self }
    }

    /// Deepens to `depth` joint moves, from 1 to 999, unless a limit ends the search first. A greater depth sets none.
    ///
    /// It takes the place of the [default count](Limits::DEFAULT_PLAYOUTS), so with no limit set the depth is reached.
    #[must_use]
    pub fn with_depth(mut self, depth: u32) -> Self {
        self.options.depth = depth.clamp(1, DEEPEST);
        self
    }

    /// Sets whether values and best moves are remembered by state.
    #[must_use]
    pub fn with_table(mut self, table: bool) -> Self {
        self.options.uses_table = table;
        self
    }

    /// Sets whether moves that caused cutoffs elsewhere are tried first.
    #[must_use]
    pub fn with_history(mut self, history: bool) -> Self {
        self.options.uses_history = history;
        self
    }

    /// Follows, for up to `depth` moves past the horizon and at most 64, those that gain their mover at least `swing` points.
    ///
    /// That is for an even position. The gain needed shrinks towards either end of the scale.
    #[must_use]
    pub fn with_quiescence(mut self, depth: u32, swing: f32) -> Self {
        (self.options.quiescence, self.options.swing) = (depth.min(64), swing);
        self
    }

    /// Sets whether moves late in the order are first searched less deeply, and forced steps cost no depth.
    ///
    /// That sees further, but may miss what a full search to the same depth would find.
    #[must_use]
    pub fn with_reductions(mut self, reduces: bool) -> Self {
        self.options.reduces = reduces;
        self
    }

    /// Finds each depth's value by MTD(f): searches with no window, which close in on it from the last depth's.
    ///
    /// Estimates are rounded to multiples of `grain` points, at least a thousandth. A finer grain takes more searches.
    #[must_use]
    pub fn with_mtdf(mut self, grain: f32) -> Self {
        self.options.grain = Some(grain.max(1e-3));
        self
    }

    /// Sets the most memory for the table, in bytes.
    #[must_use]
    pub fn with_memory(mut self, memory: usize) -> Self {
        self.options.memory = memory;
        self
    }

    /// Sets who works out [`Hints`] in a tenth of the start clock. With a step counter, the table serves a position at
    /// other steps too, where no rule can tell them apart. That may change an estimate, but never a proved value.
    #[must_use]
    pub fn with_adviser(self, adviser: impl Fn(&Start) -> Hints + Send + Sync + 'static) -> Self {
        Self { adviser: Some(Arc::new(adviser)), ..self }
    }

    /// Sets who can prove, within some limits, that the players' scores add up to 100 at every end after a state.
    ///
    /// It is asked once in a match, when a value could be called solved but for the moves that were pruned.
    #[must_use]
    pub fn with_sum_prover(self, prover: impl Fn(&dyn Game, &[u64], &Limits) -> bool + Send + 'static) -> Self {
        Self { sum_prover: Some(Box::new(prover)), ..self }
    }

    /// Searches with another evaluator and quiescence, on a table that other threads may share.
    pub(super) fn analyse(
        &mut self,
        evaluator: Box<dyn Evaluator>,
        quiescence: (u32, f32),
        table: &Transpositions,
        budget: &mut Budget,
    ) -> Report {
        (self.evaluator, (self.options.quiescence, self.options.swing)) = (evaluator, quiescence);
        self.deepen(table, budget);
        self.report()
    }

    fn search(&mut self, budget: &mut Budget) -> Option<Move> {
        let mut table = std::mem::take(&mut self.table);
        if self.options.uses_table {
            table.prepare(budget, self.options.memory);
        }
        let chosen = self.deepen(&table, budget);
        self.table = table;
        chosen
    }

    fn deepen(&mut self, table: &Transpositions, budget: &mut Budget) -> Option<Move> {
        let Self { options, evaluator, sum_prover, origin, seat, memory, report, .. } = self;
        let (options, evaluator, seat) = (*options, &mut **evaluator, seat.as_mut()?);
        *report = Report::default();
        memory.cutoffs.values_mut().for_each(|count| *count /= 4);
        let role = seat.role.index();
        let mut chosen = seat.random_move()?;
        let Some(mut root) = memory.frames.open(seat.rewind()) else { return Some(chosen) };
        // Of equal moves the first is played, and it should not always be the same one.
        let mut order: Vec<usize> = (0..root.legal[role].len()).collect();
        seat.rng.shuffle(&mut order);
        let mut search = Search::new(options, evaluator, seat, memory, table, budget);
        for depth in 1..=options.depth {
            // A round that is cut short still counts: it began with the last round's choice.
            let drive = if options.grain.is_some() { Search::converge } else { Search::round };
            let is_whole = drive(&mut search, &mut root, &order, depth).is_some();
            let Some((value, best)) = search.leader else { break };
            if !is_whole && value == 0.0 {
                // Every move that was finished loses, so the next is better, whatever it is worth.
                chosen = root.legal[role][order[search.finished]];
                report.line.clear();
                report.candidates = vec![Candidate::new(chosen, 50.0, 0)];
                break;
            }
            root.select(best);
            // When every move loses, the last choice is the one that holds out longest.
            if value > 0.0 || depth == 1 {
                chosen = root.joint[role];
                order.sort_by_key(|&pick| root.legal[role][pick] != chosen);
                report.line = search.line(&mut root, best, depth);
            }
            let is_certain = is_whole && (search.estimates == 0 || value == 0.0 || value == 100.0);
            let has_rivals = root.legal.len() > 1 + usize::from(search.memory.chance.is_some());
            let may_miss_an_end = has_rivals && search.memory.has_pruned && 0.0 < value && value < 100.0;
            let limits = || search.budget.part(PROOF_SHARE).limits_left();
            let prove = || sum_prover.as_ref().is_some_and(|prove| prove(&*search.seat.game, origin, &limits()));
            report.solved = is_certain
                && !search.memory.is_only_a_guarantee
                && (!may_miss_an_end || *search.memory.is_sum_proved.get_or_insert_with(prove));
            report.values =
                (0..root.legal.len()).map(|other| if other == role { value } else { 100.0 - value }).collect();
            if let Some(chance) = search.memory.chance {
                report.values[chance.index()] = 0.0;
            }
            report.candidates = vec![Candidate::new(chosen, value, 0)];
            report.depth = Some(depth - u32::from(!is_whole));
            if is_certain || !is_whole {
                break;
            }
        }
        report.playouts = budget.spent();
        Some(chosen)
    }
}

impl Agent for AlphaBeta {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.origin.clone_from(&start.state);
        start.require_full_state()?;
        let mut budget = Budget::new(&start.limits);
        (self.seat, self.report) = (None, Report::default());
        let (hints, start) = seek_hints(self.adviser.as_ref().filter(|_| self.options.uses_table), start);
        self.evaluator.start(&start)?;
        (self.seat, self.memory) =
            (Some(Seat::new(&start)), Memory { counter: hints.counter().cloned(), ..Memory::new(&start) });
        self.table.forget();
        if start.limits.is_set() && self.options.uses_table {
            self.search(&mut budget);
        }
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some(seat) = &mut self.seat {
            seat.observe(observation);
        }
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let mut budget = Budget::new(limits);
        if limits.has_default_count() && self.options.depth < DEEPEST {
            budget = budget.without_count();
        }
        if let &[forced] = self.seat.as_mut()?.legal() {
            self.report = Report::default();
            return Some(forced);
        }
        self.search(&mut budget)
    }

    fn ponder(&mut self, limits: &Limits) {
        if self.options.uses_table {
            self.search(&mut Budget::new(limits));
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        self.evaluator.shortfall()
    }
}
