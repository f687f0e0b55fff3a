//! Runs procedures, with tabling.
//!
//! # The life of a table
//!
//! A call with a new key *opens* a table and pushes a frame that tries its clauses; the caller asks
//! again when that frame is gone. Usually the table is *closed* by then, and the caller loops over it.
//!
//! A clause that calls an open table cannot know all its answers. It is saved as a *waiter*, which is
//! resumed once for each answer that the table has or gains, and its frame notes the oldest table
//! waited for. A frame that has run out of clauses and waits for nothing older than itself is a
//! *leader*: it resumes waiters until none has an answer left to see, and then closes its own table and
//! every newer one. These are the components of Tarjan's algorithm, and each is at its least fixed point.
//!
//! Every open table can reach the running rule. A negated call cannot, so it never meets an open table.

use std::ops::Range;

use super::database::Database;
use super::limits::{Limit, Limits};
use super::program::{Candidates, Clause, END, Label, Op, Operand, Procedure};
use super::shape::ShapeId;
use super::tables::{OpenId, RowId, TableId, Tables};
use super::terms::TermId;
use crate::rules::{Dependence, RuleId};
use crate::support::id;

id! {
    /// A clause that waits for an open table.
    WaiterId
}

#[inline]
fn procedure(procedures: &[Option<Procedure>], shape: ShapeId) -> &Procedure {
    procedures[shape.index()].as_ref().expect("a procedure is compiled before its first table opens")
}

/// Why a proof has stopped short.
pub(super) enum Stop {
    /// It can go on once this shape has a procedure.
    Compile(ShapeId),
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// A place in a clause, and the table that the clause answers.
#[derive(Clone, Copy)]
struct Task {
    shape: ShapeId,
    table: TableId,
    open: OpenId,
    clause: u32,
    label: Label,
}

impl Task {
    #[inline]
    fn clause(self, procedures: &[Option<Procedure>]) -> &Clause {
        &procedure(procedures, self.shape).clauses[self.clause as usize]
    }
}

struct Frame {
    task: Task,
    /// The clauses yet to be tried. A resumed waiter has `None`, as it did not open its table.
    candidates: Option<Candidates>,
    registers: Range<usize>,
    /// A jump to here or before ends the clause. For a waiter, those loops belong to the frame that it left.
    floor: Label,
    /// The oldest open table that this frame, or one that it started, has waited for.
    oldest: OpenId,
}

struct Open {
    shape: ShapeId,
    table: TableId,
    last_waiter: Option<WaiterId>,
    /// The lengths of [`Proof::waiters`] and [`Proof::ready`] when the table opened.
    older_waiters: usize,
    older_ready: usize,
}

struct Waiter {
    /// It is at an [`Op::Call`].
    task: Task,
    /// Where its registers start in [`Proof::saved`].
    saved: usize,
    awaited: (ShapeId, TableId),
    last_seen: Option<RowId>,
    is_ready: bool,
    /// The one before it that waits for the same table.
    previous: Option<WaiterId>,
}

/// The stacks of the question in hand, all empty between questions.
#[derive(Default)]
pub(super) struct Proof {
    frames: Vec<Frame>,
    registers: Vec<TermId>,
    /// For each loop, in the place of its first register: the row that comes next.
    cursors: Vec<Option<RowId>>,
    open: Vec<Open>,
    waiters: Vec<Waiter>,
    saved: Vec<TermId>,
    /// The waiters that may have an answer to see.
    ready: Vec<WaiterId>,
    /// The key, answer or arguments that a step has gathered.
    tuple: Vec<TermId>,
    pub steps: u64,
    pub words: usize,
    /// Those of the words that went to static tables.
    pub static_words: usize,
}

impl Proof {
    /// Opens the table of a question, whose shape has a procedure.
    pub(super) fn start(
        &mut self,
        shape: ShapeId,
        key: &[TermId],
        procedures: &[Option<Procedure>],
        database: &mut Database,
    ) {
        key.clone_into(&mut self.tuple);
        self.open(shape, procedure(procedures, shape), database);
        self.schedule(procedures, database);
    }

    /// The rule at which [`Proof::run`] stopped.
    pub(super) fn rule(&self, procedures: &[Option<Procedure>]) -> Option<RuleId> {
        self.frames.last().map(|frame| frame.task.clause(procedures).rule)
    }

    /// Gives up the question, and drops the tables that it leaves unfinished.
    pub(super) fn abandon(&mut self, database: &mut Database) {
        self.open.iter().for_each(|open| database.memos[open.shape].invalidate());
        *self = Self::default();
    }

    /// Runs until there is no frame left.
    pub(super) fn run(
        &mut self,
        procedures: &[Option<Procedure>],
        database: &mut Database,
        limits: Limits,
        cancel: &ggp_core::Stop,
    ) -> Result<(), Stop> {
        while let Some(&Frame { task, registers: Range { start: base, .. }, floor, .. }) = self.frames.last() {
            let (clause, steps_before) = (task.clause(procedures), self.steps);
            let steps = &clause.steps[..];
            let mut label = task.label;
            loop {
                self.steps += 1;
                let step = &steps[label as usize];
                let mut target = step.on_failure;
                let succeeded = match &step.op {
                    Op::Call { shape, key, negated, meanwhile } => {
                        self.gather(key, base);
                        let memo = database.current(*shape)?;
                        match memo.tables.find(&self.tuple).map(|id| (id, memo.tables.table(id))) {
                            None if memo.is_stored() => *negated,
                            None => {
                                self.check_limits(limits, cancel)?;
                                // This step runs again when the callee's frame is gone.
                                self.top().task.label = label;
                                let callee = procedures.get(shape.index()).and_then(Option::as_ref);
                                self.open(*shape, callee.ok_or(Stop::Compile(*shape))?, database);
                                break;
                            }
                            Some((id, table)) => {
                                if let Some(open) = table.open {
                                    debug_assert!(!negated, "the sheet is stratified");
                                    self.wait(Task { label, ..task }, (*shape, id), open, table.first.is_some());
                                    target = *meanwhile;
                                    false
                                } else {
                                    if let Op::Next { into, .. } = steps[label as usize + 1].op {
                                        self.cursors[base + into as usize] = table.first;
                                    }
                                    table.first.is_some() != *negated
                                }
                            }
                        }
                    }
                    Op::Next { shape, into } => {
                        self.check_limits(limits, cancel)?;
                        let (tables, into) = (&database.memos[*shape].tables, base + *into as usize);
                        let row = self.cursors[into];
                        if let Some(row) = row {
                            self.cursors[into] = tables.after(row);
                            self.store(into, tables.answer(row));
                        }
                        row.is_some()
                    }
                    Op::Holds { fact, negated } => database.holds(self.read(*fact, base)) != *negated,
                    Op::Unpack { term, functor, arity, into } => {
                        let args = database.terms.unpack(self.read(*term, base), *functor, *arity);
                        args.inspect(|args| self.store(base + *into as usize, args)).is_some()
                    }
                    Op::Pack { functor, args, into } => {
                        self.gather(args, base);
                        self.registers[base + *into as usize] = database.terms.pack(*functor, &self.tuple)?;
                        true
                    }
                    Op::Same(left, right) => self.read(*left, base) == self.read(*right, base),
                    Op::Distinct(pairs) => pairs.iter().any(|&(a, b)| self.read(a, base) != self.read(b, base)),
                    Op::Answer(answer) => {
                        self.gather(answer, base);
                        self.answer(task, database);
                        self.check_limits(limits, cancel)?;
                        false
                    }
                };
                if succeeded {
                    label += 1;
                } else if target > floor {
                    label = target;
                } else {
                    break;
                }
            }
            clause.heat.update(|heat| heat + self.steps - steps_before);
            self.schedule(procedures, database);
        }
        Ok(())
    }

    #[inline]
    fn check_limits(&self, limits: Limits, cancel: &ggp_core::Stop) -> Result<(), Limit> {
        if self.steps > limits.steps {
            Err(Limit::Steps)
        } else if self.words > limits.words {
            Err(Limit::Memory)
        } else if cancel.is_raised() {
            Err(Limit::Cancelled)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a frame is running")
    }

    #[inline]
    fn read(&self, operand: Operand, base: usize) -> TermId {
        match operand {
            Operand::Register(register) => self.registers[base + register as usize],
            Operand::Term(term) => term,
        }
    }

    #[inline]
    fn gather(&mut self, operands: &[Operand], base: usize) {
        self.tuple.clear();
        for &operand in operands {
            self.tuple.push(self.read(operand, base));
        }
    }

    #[inline]
    fn store(&mut self, into: usize, terms: &[TermId]) {
        for (offset, &term) in terms.iter().enumerate() {
            self.registers[into + offset] = term;
        }
    }

    /// Counts a new table or row.
    #[inline]
    fn charge(&mut self, dependence: Dependence) {
        let words = Tables::OVERHEAD + self.tuple.len();
        self.words += words;
        if dependence == Dependence::Static {
            self.static_words += words;
        }
    }

    /// Room for the registers of a new frame.
    #[inline]
    fn reserve(&mut self, count: usize) -> Range<usize> {
        let start = self.frames.last().map_or(0, |frame| frame.registers.end);
        if self.registers.len() < start + count {
            self.words += 3 * count;
            self.registers.resize(start + count, TermId(0));
            self.cursors.resize(start + count, None);
        }
        start..start + count
    }

    /// Opens the table for the key in `tuple`. Its frame has no clause until it is scheduled.
    #[inline]
    fn open(&mut self, shape: ShapeId, procedure: &Procedure, database: &mut Database) {
        let open = OpenId::new(self.open.len());
        let memo = &mut database.memos[shape];
        let table = memo.tables.create(&self.tuple, Some(open));
        self.charge(memo.dependence);
        let (older_waiters, older_ready) = (self.waiters.len(), self.ready.len());
        self.open.push(Open { shape, table, last_waiter: None, older_waiters, older_ready });

        let registers = self.reserve(procedure.registers);
        for (offset, &term) in self.tuple.iter().enumerate() {
            self.registers[registers.start + offset] = term;
        }
        let task = Task { shape, table, open, clause: 0, label: 0 };
        let candidates = Some(procedure.candidates(&self.tuple, &database.terms));
        self.frames.push(Frame { task, candidates, registers, floor: END, oldest: open });
    }

    /// Adds the answer in `tuple` to the table of `task`.
    #[inline]
    fn answer(&mut self, task: Task, database: &mut Database) {
        let memo = &mut database.memos[task.shape];
        if !memo.tables.insert(task.table, &self.tuple) {
            return;
        }
        self.charge(memo.dependence);
        if self.tuple.is_empty() {
            // The call asked only whether, so one answer is all.
            memo.tables.close(task.table);
        }
        let mut next = self.open[task.open].last_waiter;
        while let Some(id) = next {
            self.steps += 1;
            let waiter = &mut self.waiters[id];
            if !std::mem::replace(&mut waiter.is_ready, true) {
                self.ready.push(id);
            }
            next = waiter.previous;
        }
    }

    /// Saves the running clause until the open table that it has called has answers for it.
    fn wait(&mut self, task: Task, awaited: (ShapeId, TableId), open: OpenId, is_ready: bool) {
        let frame = self.top();
        frame.oldest = frame.oldest.min(open);
        let registers = frame.registers.clone();
        self.words += size_of::<Waiter>() / 4 + registers.len();

        let id = WaiterId::new(self.waiters.len());
        let previous = self.open[open].last_waiter.replace(id);
        self.waiters.push(Waiter { task, saved: self.saved.len(), awaited, last_seen: None, is_ready, previous });
        self.saved.extend_from_slice(&self.registers[registers]);
        if is_ready {
            self.ready.push(id);
        }
    }

    /// Finds the next thing to run, now that the top frame has no clause in progress.
    #[inline]
    fn schedule(&mut self, procedures: &[Option<Procedure>], database: &mut Database) {
        if self.top().candidates.is_none() {
            self.pop();
        }
        let frame = self.top();
        let Task { shape, table, open, .. } = frame.task;
        let is_open = database.memos[shape].tables.table(table).open.is_some();
        if is_open && let Some(clause) = frame.candidates.as_mut().and_then(Iterator::next) {
            frame.task.clause = clause;
            frame.task.label = 0;
            return;
        }

        if frame.oldest == open {
            let Open { older_waiters, older_ready, .. } = self.open[open];
            if self.ready.len() > older_ready && self.resume(older_ready, procedures, database) {
                return;
            }
            for Open { shape, table, .. } in self.open.drain(open.index()..) {
                database.memos[shape].tables.close(table);
            }
            if let Some(first) = self.waiters.get(older_waiters) {
                self.saved.truncate(first.saved);
                self.waiters.truncate(older_waiters);
            }
        }
        self.pop();
    }

    /// Drops the top frame. The one below now depends on all that it did.
    #[inline]
    fn pop(&mut self) {
        if let (Some(done), Some(below)) = (self.frames.pop(), self.frames.last_mut()) {
            below.oldest = below.oldest.min(done.oldest);
        }
    }

    /// Pushes a frame for a waiter and an answer that it has not seen, if any but the `older` has one.
    fn resume(&mut self, older: usize, procedures: &[Option<Procedure>], database: &Database) -> bool {
        while let Some(&id) = self.ready[older..].last() {
            let waiter = &mut self.waiters[id];
            let Waiter { mut task, saved, awaited: (shape, table), last_seen, .. } = *waiter;
            let tables = &database.memos[shape].tables;
            let unseen = last_seen.map_or(tables.table(table).first, |row| tables.after(row));
            let is_useful = database.memos[task.shape].tables.table(task.table).open.is_some();
            let Some(row) = unseen.filter(|_| is_useful) else {
                waiter.is_ready = false;
                self.ready.pop();
                continue;
            };
            waiter.last_seen = Some(row);

            let count = procedure(procedures, task.shape).registers;
            let registers = self.reserve(count);
            self.registers[registers.clone()].copy_from_slice(&self.saved[saved..][..count]);
            if let Op::Next { into, .. } = task.clause(procedures).steps[task.label as usize + 1].op {
                self.store(registers.start + into as usize, tables.answer(row));
                task.label += 1;
            }
            let floor = task.label;
            task.label += 1;
            self.frames.push(Frame { task, candidates: None, registers, floor, oldest: task.open });
            return true;
        }
        false
    }
}
