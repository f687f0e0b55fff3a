//! Limits on what compiling may cost. They count work and memory, not seconds, so that a sheet
//! compiles, or does not, on every machine alike.

use std::cell::Cell;
use std::fmt;
use std::time::Instant;

use ggp_core::Stop;

use crate::ground::Ground;
use crate::rules::RuleId;

/// What a stored row and a ground condition are taken to cost while grounding, in bytes.
const ROW_BYTES: usize = 64;
const CONDITION_BYTES: usize = 32;
/// What a literal, a fact or a move is taken to cost in each phase while optimising, in bytes.
const LITERAL_BYTES: usize = 200;
/// The tape keeps a copy of the move tables.
const TABLE_WORD_BYTES: usize = 16;

/// What one compilation, or one question to the interpreter, may take, within the limits that hold for all. Past it comes an
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
///
/// ```
/// use ggp_compiler::{Allowance, Sheet};
///
/// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
/// let sheet = Sheet::parse("wait.kif", rules)?;
/// assert!(sheet.compile_within(&Allowance::new().with_memory(1 << 20), &mut |_| {}).is_ok());
/// assert!(sheet.compile_within(&Allowance::new().with_memory(100), &mut |_| {}).is_err());
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    pub(crate) memory: Option<usize>,
    pub(crate) stop: Stop,
    pub(crate) work: Option<usize>,
    pub(crate) ground_rules: Option<usize>,
    pub(crate) deadline: Option<Instant>,
}

impl Allowance {
    /// No more than the usual limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most memory, in bytes. Its use is estimated from counts, and so is the same on every machine.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory: Some(memory), ..self }
    }

    /// Sets a flag by which another thread cancels. Grounding heeds it many times a second, and each later stage
    /// before it begins.
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }

    /// Sets the most work for grounding, in steps of joining. Each row and ground condition counts as several.
    ///
    /// A large sheet is ground up to four times, as written and rewritten, and this holds for each.
    #[must_use]
    pub fn with_work(self, work: usize) -> Self {
        Self { work: Some(work), ..self }
    }

    /// Sets a time at which grounding is cancelled.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Whether optimising may go on with this many literals, and words of move tables.
    pub(crate) fn admit(&self, literals: usize, table_words: usize) -> Result<(), Exceeded> {
        self.check(literals.saturating_mul(LITERAL_BYTES).saturating_add(table_words * TABLE_WORD_BYTES))
    }

    /// Whether it would have paid for a grounding that took `work`.
    pub(crate) fn admit_work(&self, work: usize) -> Result<(), Exceeded> {
        self.check(0).and(self.work.map_or(Ok(()), |most| Limit::Work(most).check(work)))
    }

    fn check(&self, bytes: usize) -> Result<(), Exceeded> {
        if self.stop.is_raised() {
            return Err(Exceeded { limit: Limit::Cancelled, rule: None });
        }
        self.memory.map_or(Ok(()), |most| Limit::Memory(most).check(bytes))
    }
}

/// One thing that a sheet can need too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    JoinSteps,
    Rows,
    Conditions,
    TermDepth,
    TermSize,
    Operations,
    TableWords,
    /// The bytes of an [`Allowance`].
    Memory(usize),
    /// The work of an [`Allowance`].
    Work(usize),
    /// The ground rules of an [`Allowance`].
    GroundRules(usize),
    /// The work of one [`Budget::attempt`].
    Attempt,
    Cancelled,
}

impl Limit {
    /// Whether the caller set it, so that it says nothing of the sheet.
    pub(crate) fn is_allowance(self) -> bool {
        matches!(self, Self::Memory(_) | Self::Work(_) | Self::GroundRules(_) | Self::Cancelled)
    }

    pub(crate) const fn most(self) -> usize {
        match self {
            Self::JoinSteps => 100_000_000,
            Self::Rows => 12_000_000,
            Self::Conditions => 24_000_000,
            Self::TermDepth => 512,
            Self::TermSize => 65_536,
            Self::Operations => 8_000_000,
            Self::TableWords => 32_000_000,
            Self::Memory(most) | Self::Work(most) | Self::GroundRules(most) => most,
            Self::Attempt | Self::Cancelled => 0,
        }
    }

    pub(crate) fn check(self, amount: usize) -> Result<(), Exceeded> {
        if amount <= self.most() { Ok(()) } else { Err(Exceeded { limit: self, rule: None }) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self {
            Self::JoinSteps => "steps of joining",
            Self::Work(_) => "steps of grounding",
            Self::Rows => "ground terms, atoms and index entries",
            Self::Conditions => "ground conditions",
            Self::GroundRules(_) => "ground rules",
            Self::TermDepth => "levels in one term",
            Self::TermSize => "symbols in one term",
            Self::Operations => "operations",
            Self::TableWords => "words of move tables",
            Self::Memory(bytes) => return write!(f, "{} MiB of memory", bytes >> 20),
            Self::Attempt => return f.write_str("one attempt"),
            Self::Cancelled => return f.write_str("its time"),
        };
        write!(f, "{} {unit}", self.most())
    }
}

/// A limit that was passed, and the rule that spent the most towards it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exceeded {
    pub limit: Limit,
    pub rule: Option<RuleId>,
}

/// The grounder's running account.
pub(crate) struct Budget<'a> {
    steps: usize,
    rows: usize,
    conditions: usize,
    /// The rows of the attempts that were given up, and where an attempt keeps its own count for that.
    wasted_rows: usize,
    tally: Option<&'a Cell<usize>>,
    /// The most work of one of its attempts, and the work at which it is given up if it is one itself.
    most_work: usize,
    last_work: usize,
    next_check: usize,
    next_report: usize,
    allowance: &'a Allowance,
    /// Told now and then what fraction of the tightest limit is spent.
    report: &'a mut dyn FnMut(f64),
}

const STEPS_BETWEEN_REPORTS: usize = 1 << 21;
const STEPS_BETWEEN_CHECKS: usize = 1 << 11;
/// The steps that a row or a ground condition counts for in the work of an [`Allowance`].
const STEPS_TO_STORE: usize = 4;

impl<'a> Budget<'a> {
    pub(crate) fn new(allowance: &'a Allowance, report: &'a mut dyn FnMut(f64)) -> Self {
        let (last_work, next_report) = (usize::MAX, STEPS_BETWEEN_REPORTS);
        Self {
            steps: 0,
            rows: 0,
            conditions: 0,
            wasted_rows: 0,
            tally: None,
            most_work: 0,
            last_work,
            next_check: 0,
            next_report,
            allowance,
            report,
        }
    }

    /// Runs one grounding, which ends with [`Limit::Attempt`] after the `most` work. Each has the whole allowance.
    ///
    /// The rows of one that fails still count towards [`Limit::Rows`], so that a refusal does not take twice as long.
    pub(crate) fn attempt(
        &mut self,
        most: Option<usize>,
        ground: impl FnOnce(Budget) -> Result<Ground, Exceeded>,
    ) -> Result<Ground, Exceeded> {
        let last_work = most.unwrap_or(usize::MAX);
        let (wasted_rows, rows) = (self.wasted_rows, Cell::new(0));
        let outcome =
            ground(Budget { last_work, wasted_rows, tally: Some(&rows), ..Budget::new(self.allowance, self.report) });
        self.most_work = self.most_work.max(outcome.as_ref().map_or(last_work, |ground| ground.work));
        if outcome.is_err() {
            self.wasted_rows += rows.get();
        }
        outcome
    }

    pub(crate) fn most_work(&self) -> usize {
        self.most_work
    }

    #[inline]
    pub(crate) fn step(&mut self, count: usize) -> Result<(), Exceeded> {
        self.steps += count;
        if self.steps < self.next_check { Ok(()) } else { self.take_stock() }
    }

    fn take_stock(&mut self) -> Result<(), Exceeded> {
        self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
        if self.allowance.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Exceeded { limit: Limit::Cancelled, rule: None });
        }
        self.check_work(self.work())?;
        if self.steps < self.next_report {
            return Ok(());
        }
        self.next_report = self.steps + STEPS_BETWEEN_REPORTS;
        let share = self.accounts().map(|(limit, spent)| spent as f64 / limit.most() as f64).fold(0.0, f64::max);
        (self.report)(share.min(1.0));
        self.check_allowance()?;
        Limit::JoinSteps.check(self.steps)
    }

    /// Charges for a stored tuple of `width` terms.
    pub(crate) fn row(&mut self, width: usize) -> Result<(), Exceeded> {
        self.rows += 1 + width / 8;
        self.tally.inspect(|tally| tally.set(self.rows));
        self.check_allowance()?;
        Limit::Rows.check(self.rows + self.wasted_rows)
    }

    pub(crate) fn conditions(&mut self, count: usize) -> Result<(), Exceeded> {
        self.conditions += count;
        self.check_allowance()?;
        Limit::Conditions.check(self.conditions)
    }

    /// Fails if so many more conditions would pass a limit.
    pub(crate) fn foresee(&self, conditions: usize) -> Result<(), Exceeded> {
        let work = self.work().saturating_add(conditions.saturating_mul(STEPS_TO_STORE));
        self.check_foreseen(work, Limit::Conditions.check(self.conditions.saturating_add(conditions)))
    }

    /// Fails if so many rows alone would pass a limit.
    pub(crate) fn foresee_rows(&self, rows: usize) -> Result<(), Exceeded> {
        self.check_foreseen(rows.saturating_mul(STEPS_TO_STORE), Limit::Rows.check(rows))
    }

    /// Unless another attempt may follow, a limit for all sheets is the better reason: no allowance would help.
    fn check_foreseen(&self, work: usize, limit: Result<(), Exceeded>) -> Result<(), Exceeded> {
        if self.last_work == usize::MAX { limit.and(self.check_work(work)) } else { self.check_work(work).and(limit) }
    }

    fn check_work(&self, work: usize) -> Result<(), Exceeded> {
        // An estimate may pass both at once, and then the lower one counts.
        match self.allowance.work {
            Some(most) if most < self.last_work => Limit::Work(most).check(work),
            _ if work > self.last_work => Err(Exceeded { limit: Limit::Attempt, rule: None }),
            _ => Ok(()),
        }
    }

    /// What has been spent of the work of an [`Allowance`].
    pub(crate) fn work(&self) -> usize {
        self.steps + STEPS_TO_STORE * (self.rows + self.conditions)
    }

    /// Everything spent so far, each account weighed by its limit.
    pub(crate) fn spent(&self) -> usize {
        self.accounts().map(|(limit, spent)| spent * (Limit::JoinSteps.most() / limit.most())).sum()
    }

    fn check_allowance(&self) -> Result<(), Exceeded> {
        self.allowance.check(self.rows * ROW_BYTES + self.conditions * CONDITION_BYTES)
    }

    fn accounts(&self) -> impl Iterator<Item = (Limit, usize)> + use<> {
        [(Limit::JoinSteps, self.steps), (Limit::Rows, self.rows), (Limit::Conditions, self.conditions)].into_iter()
    }
}
