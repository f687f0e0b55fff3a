//! Chinook's three parts (Schaeffer and others, 1996): alpha-beta, an opening book and an endgame table.

mod book;
mod endgame;
mod library;

use std::sync::Arc;

use ggp_runtime::search::{AlphaBeta, Budget, Evaluator, Seat, Studied};
use ggp_runtime::{Agent, Candidate, Declined, Limits, Machine, Move, Observation, Report, Rng, Role, Start};

use self::library::{Book, Lines, Stored, Table};
use crate::parts::{Evaluators, alpha_beta, require_no_chance};
use crate::registry::trained_file;
use crate::{Entry, Options, Setting, TrainError};

const NAME: &str = "chinook";
/// Of the time that is left at each stage, the shares for the evaluator, the endgame table and the book.
const EVALUATOR_SHARE: f64 = 0.5;
const TABLE_SHARE: f64 = 0.4;
const BOOK_SHARE: f64 = 0.9;
/// The share of the start clock in which a file's lines are replayed.
const REPLAY_SHARE: f64 = 0.8;

pub(super) fn entry(evaluators: &'static Evaluators) -> Entry {
    Entry::new(NAME, "Alpha-beta with an opening book and an endgame table", move |options| {
        let (play, studied, is_unprepared, report) = Default::default();
        Chinook { options: options.clone(), evaluators, play, studied, is_unprepared, report }
    })
    .limited(alpha_beta::one_thread_settings())
    .with(trained_file::settings())
    .with([
        evaluators.setting("learned"),
        Setting::flag("book", true, "Use an opening book"),
        Setting::count("positions", 0, 0..=100_000, "The most positions in each role's book; 0 suits it to the time"),
        Setting::count("endgames", 50_000, 0..=1_000_000, "The most states in each role's endgame table"),
    ])
    .trained_by(move |options, start, progress| train(options, evaluators, start, progress))
}

/// `limits`, with a `share` of both the time and the count that `budget` has left.
fn share_of(limits: &Limits, budget: &Budget, share: f64) -> Limits {
    let part = budget.part(share);
    let mut limits = part.rest_of(limits);
    limits.playouts = part.count_left();
    limits
}

/// An evaluator that has been started, and the endgame table. Starting it again, as the book does, changes nothing.
struct Informed {
    evaluator: Box<dyn Evaluator>,
    table: Table,
}

impl Evaluator for Informed {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        self.evaluator.evaluate(machine, role, rng)
    }

    fn exact(&mut self, state: &[u64], role: Role) -> Option<f32> {
        self.table.get(state).map(|&score| f32::from(score)).or_else(|| self.evaluator.exact(state, role))
    }

    fn shortfall(&self) -> Option<String> {
        self.evaluator.shortfall()
    }
}

/// The search, over the evaluator that the options name, which is started within a share of the budget.
fn informed_search(
    options: &Options,
    evaluators: &Evaluators,
    start: &Start,
    table: Table,
    budget: &mut Budget,
    share: f64,
) -> Result<AlphaBeta, Declined> {
    let limits = if start.limits.is_set() { share_of(&start.limits, budget, share) } else { Limits::default() };
    budget.spend(limits.playouts.unwrap_or(0));
    let mut evaluator = evaluators.chosen(options);
    evaluator.start(&start.clone().with_limits(limits))?;
    Ok(alpha_beta::search(options).with_evaluator(Informed { evaluator, table }))
}

/// What one role plays with.
struct Equipment {
    search: AlphaBeta,
    book: Book,
    /// The states in the endgame table.
    endgames: usize,
}

/// Builds one role's table and book, and notes in `lines` how their states are reached.
fn prepare(
    options: &Options,
    evaluators: &Evaluators,
    start: &Start,
    lines: &mut Lines,
    budget: &mut Budget,
    progress: &mut dyn FnMut(&str),
) -> Result<Equipment, Declined> {
    let mut part = budget.part(TABLE_SHARE);
    let table = endgame::build(start, options.count("endgames") as usize, lines, &mut part, progress);
    budget.spend(part.spent());
    let size = table.len();
    let mut search = informed_search(options, evaluators, start, table, budget, EVALUATOR_SHARE)?;
    let mut part = budget.part(if options.flag("book") { BOOK_SHARE } else { 0.0 });
    let mut progress = |line: &str| progress(&format!("{size} endgames, {line}"));
    let book = book::build(start, &mut search, options.count("positions"), lines, &mut part, &mut progress)?;
    budget.spend(part.spent());
    Ok(Equipment { search, book, endgames: size })
}

fn train(
    options: &Options,
    evaluators: &Evaluators,
    start: &Start,
    progress: &mut dyn FnMut(&str),
) -> Result<String, TrainError> {
    let (mut budget, roles, mut stored) = (Budget::new(&start.limits), start.game.roles(), Vec::new());
    for (role, name) in Role::all(roles.len()).zip(roles) {
        let start = Start::new(Arc::clone(&start.game), role).with_seed(start.seed).with_limits(start.limits.clone());
        let (mut lines, mut part) = (Lines::default(), budget.part(1.0 / (roles.len() - role.index()) as f64));
        prepare(options, evaluators, &start, &mut lines, &mut part, &mut |line| progress(&format!("{name}: {line}")))?;
        budget.spend(part.spent());
        stored.push(lines.store(&*start.game, role));
    }
    if stored.iter().all(Stored::is_empty) {
        Err(TrainError::NothingLearned)
    } else {
        trained_file::write(NAME, start, &stored)
    }
}

struct Chinook {
    options: Options,
    evaluators: &'static Evaluators,
    play: Option<(Seat, AlphaBeta, Book)>,
    studied: Studied,
    /// Whether it wanted a book or a table, and has neither.
    is_unprepared: bool,
    report: Report,
}

impl Chinook {
    fn equip(&self, start: &Start) -> Result<Equipment, Declined> {
        let (options, evaluators, mut budget) = (&self.options, self.evaluators, Budget::new(&start.limits));
        let recalled = trained_file::read(NAME, start, options, |stored: Vec<Stored>| {
            // A count limits thought, and reading is none.
            let limits = budget.part(REPLAY_SHARE).rest_of(&start.limits).with_playouts(u64::MAX);
            let stored = stored.get(start.role.index()).ok_or("a role has no book and table")?;
            stored.replay(&*start.game, start.role, options.count("endgames") as usize, &mut Budget::new(&limits))
        })?;
        let Some((table, book)) = recalled else {
            return prepare(options, evaluators, start, &mut Lines::default(), &mut budget, &mut |_| {});
        };
        let endgames = table.len();
        let search = informed_search(options, evaluators, start, table, &mut budget, 1.0)?;
        Ok(Equipment { search, book: if options.flag("book") { book } else { Book::default() }, endgames })
    }
}

impl Agent for Chinook {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let kept = self.play.take().filter(|_| self.studied.covers(start));
        require_no_chance(&*start.game)?;
        let (mut search, book) = match kept {
            Some((_, search, book)) => (search, book),
            None => {
                let Equipment { search, book, endgames } = self.equip(start)?;
                let wants_either = self.options.flag("book") || self.options.count("endgames") > 0;
                self.is_unprepared = wants_either && book.is_empty() && endgames == 0;
                self.studied = Studied::of(start);
                (search, book)
            }
        };
        search.start(&start.clone().with_limits(Limits::default()))?;
        self.play = Some((Seat::new(start), search, book));
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        if let Some((seat, search, _)) = &mut self.play {
            seat.observe(observation);
            search.observe(observation);
        }
    }

    /// Time that a move does not use is lost, so it searches even in the book, and the deeper search decides.
    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let (seat, search, book) = self.play.as_mut()?;
        let chosen = search.choose(limits)?;
        self.report = search.report();
        let is_deeper = |depth| !self.report.solved && Some(depth) > self.report.depth;
        let Some(advice) = book.get(&seat.state).filter(|advice| is_deeper(advice.depth)) else { return Some(chosen) };
        let value = |role| if role == seat.role { advice.value } else { 100.0 - advice.value };
        self.report.values = Role::all(seat.game.roles().len()).map(value).collect();
        self.report.candidates = vec![Candidate::new(advice.action, advice.value, 0)];
        self.report.depth = Some(advice.depth);
        self.report.line.clear();
        Some(advice.action)
    }

    fn ponder(&mut self, limits: &Limits) {
        self.play.iter_mut().for_each(|(_, search, _)| search.ponder(limits));
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn shortfall(&self) -> Option<String> {
        let unprepared = "it had neither an opening book nor an endgame table by the end of its start";
        let unprepared = self.is_unprepared.then(|| unprepared.to_owned());
        unprepared
            .into_iter()
            .chain(self.play.as_ref()?.1.shortfall())
            .reduce(|own, other| format!("{own}, and {other}"))
    }
}
