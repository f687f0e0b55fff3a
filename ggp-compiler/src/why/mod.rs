//! Why a fact, move, goal or ending holds in a state, or why not.
//!
//! The interpreter says what holds, so any game can be asked about, whether it grounds or not. The reasons are then
//! found in the rules as their author wrote them.
//!
//! ```
//! use ggp_compiler::{Sheet, why::Inquiry};
//!
//! let rules = "(role solo) (init dark) (goal solo 100) (<= terminal (true lit))
//!     (<= (legal solo press) (true dark))
//!     (<= (next lit) (does solo press))";
//! let mut inquiry = Inquiry::new(&Sheet::parse("lamp.kif", rules)?)?;
//! inquiry.play(&["press"])?;
//! let answer = inquiry.why("(legal solo press)", 1, 3)?;
//! assert!(!answer.holds);
//! assert_eq!((answer.rules[0].line, &*answer.rules[0].conditions[0].text), (2, "(true dark)"));
//! # Ok::<(), ggp_compiler::Error>(())
//! ```

mod answer;
mod bindings;
mod book;
mod search;
mod shortest;
mod text;
mod tree;

use std::fmt;

pub use self::answer::{Answer, Attempt, Condition, Reason};
use self::bindings::Bindings;
use self::book::Book;
use self::search::Search;
use self::tree::Grower;
use crate::front::written::Pattern;
use crate::interpreter::Inspector;
use crate::rules::{Atom, Dependence, RelationId, Term};
use crate::{Error, ErrorKind, Sheet};

/// The most levels of rules in one [`Answer`].
pub const MAX_DEPTH: usize = 32;

/// A line of play from a game's initial state or a position, open to questions about any of its states.
pub struct Inquiry {
    book: Book,
    inspector: Inspector,
    /// The facts of the first state, unless that is the initial one.
    start: Option<Vec<ggp_core::Term>>,
    line: Vec<Vec<Term>>,
    /// The relations whose rules the inspector was given although play does not need them.
    added: Vec<RelationId>,
}

impl Inquiry {
    /// Starts at the initial state.
    pub fn new(sheet: &Sheet) -> Result<Self, Error> {
        Self::with_start(sheet, None)
    }

    /// Starts in the state that has just these facts.
    pub fn starting_at(sheet: &Sheet, facts: &[ggp_core::Term]) -> Result<Self, Error> {
        Self::with_start(sheet, Some(facts.to_vec()))
    }

    fn with_start(sheet: &Sheet, start: Option<Vec<ggp_core::Term>>) -> Result<Self, Error> {
        let inspector = Inspector::starting_at(sheet, start.as_deref())?;
        Ok(Self { book: Book::new(sheet), inspector, start, line: Vec::new(), added: Vec::new() })
    }

    /// The number of joint moves played, which is the step of the last state.
    pub fn steps(&self) -> usize {
        self.line.len()
    }

    /// Plays a joint move, a move for each role, in the last state. After an error the line is as it was.
    pub fn play(&mut self, joint: &[impl AsRef<str>]) -> Result<(), Error> {
        let (step, names) = (self.steps(), self.book.sheet.roles());
        let fault = |cause: String| Error::plain(ErrorKind::Fault, format_args!("move {}: {cause}", step + 1));
        if joint.len() != names.len() {
            return Err(fault(format!("expected a move for each of {}, but got {}", names.join(", "), joint.len())));
        }
        if self.holds(RelationId::TERMINAL, Vec::new())? {
            return Err(fault("the game is already over".to_owned()));
        }
        let mut moves = Vec::new();
        for (seat, (text, name)) in joint.iter().map(AsRef::as_ref).zip(&names).enumerate() {
            let action =
                self.book.read_move(text).ok_or_else(|| fault(format!("`{text:.200}` is not a ground term")))?;
            if !self.holds(RelationId::LEGAL, vec![self.book.sheet.rules().roles[seat].clone(), action.clone()])? {
                let help = format!("to see why, ask `(legal {name} {text:.200})` without this move");
                return Err(fault(format!("`{text:.200}` is not legal for {name}")).with(|it| it.help(help)));
            }
            moves.push(action);
        }
        self.inspector.play(&moves)?;
        self.line.push(moves);
        Ok(())
    }

    /// Why `question` holds in the state after `step` joint moves, or why not, to `depth` levels of rules.
    ///
    /// The question is an atom of any relation of the sheet. If it has variables, the answer is about the first instance
    /// that holds, or about why none does. `does` and whatever reads it, as `next` and `sees` mostly do, are answered under the joint move
    /// that the line has from that state, so they need a `step` below [`steps`](Self::steps).
    ///
    /// A faulty question is an [`ErrorKind::Fault`], and one that costs too much an [`ErrorKind::Limit`].
    pub fn why(&mut self, question: &str, step: usize, depth: usize) -> Result<Answer, Error> {
        let claim = self.book.read_question(question)?;
        if step > self.steps() {
            let message = format_args!("there is no state after move {step}: the line ends at {}", self.steps());
            return Err(Error::plain(ErrorKind::Fault, message));
        }
        self.add_rules_for(&claim)?;
        let relation = claim.atom.relation;
        if step == self.steps() && self.inspector.sheet().rules().relations[relation].dependence == Dependence::Moves {
            let name = self.book.vocabulary.name(relation);
            let message = format_args!(
                "`{name}` depends on the joint move made from this state, and none is given (on the command line, with `--does`)"
            );
            return Err(Error::plain(ErrorKind::Fault, message));
        }
        Grower::new(&self.book, Search::new(&mut self.inspector)).root(&claim, step, depth.min(MAX_DEPTH))
    }

    /// The interpreter's steps in answering so far, by which a caller of many questions can bound them all.
    pub fn work(&self) -> u64 {
        self.inspector.work()
    }

    fn holds(&mut self, relation: RelationId, args: Vec<Term>) -> Result<bool, Error> {
        Ok(!self.inspector.answers(self.line.len(), &Atom { relation, args })?.is_empty())
    }

    /// Checking drops the rules that play does not depend on. If `claim` does, this checks the sheet again with them.
    fn add_rules_for(&mut self, claim: &Pattern) -> Result<(), Error> {
        let relation = claim.atom.relation;
        let fits = |head| !matches!(Bindings::unify(head, claim), Ok(None));
        if relation.is_keyword()
            || self.added.contains(&relation)
            || !self.book.left_out(relation).any(|it| fits(&it.head))
        {
            return Ok(());
        }
        let sheet = self.inspector.sheet().keeping(&[&self.added[..], &[relation]].concat())?;
        let mut inspector = Inspector::starting_at(&sheet, self.start.as_deref())?;
        self.line.iter().try_for_each(|joint| inspector.play(joint))?;
        self.book.note_kept(sheet.rules());
        self.inspector = inspector;
        self.added.push(relation);
        Ok(())
    }
}

impl fmt::Debug for Inquiry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inquiry").field("sheet", &self.book.sheet).field("steps", &self.steps()).finish_non_exhaustive()
    }
}
