//! From the sentences that people write to sentences of standard GDL with the same meaning.
//!
//! Each pass rewrites trees, and what it makes keeps the place of what was written. So every later stage knows only
//! standard GDL, and still points at the author's lines. A pass leaves a malformed sentence for `lower` to describe.

mod absence;
mod constants;
mod leniency;
mod numbers;
mod ranges;
mod stanford;
mod survey;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

pub(super) use self::constants::CONSTANT;
pub(crate) use self::constants::{Constant, constants};
pub(crate) use self::numbers::Extent;
use super::report::Report;
use super::tree::{OPERATION, Tree};
use crate::rules::Span;
use crate::transcript::renaming::FreshNames;

/// The most characters that a new name takes from one of the sheet's.
const STEM_LENGTH: usize = 40;

pub(super) struct Standard<'a> {
    pub sentences: Vec<Tree<'a>>,
    /// The names of the relations and variables that the author did not write.
    pub made: FxHashSet<String>,
    /// Whether no pass changed anything.
    pub is_as_written: bool,
    /// `None` if play reads no table.
    pub extent: Option<Extent>,
}

/// What the passes share.
struct Context<'a, 'r> {
    text: &'a str,
    is_stanford: bool,
    report: &'r mut Report,
    /// Few sheets need a new name, so the words of the text are gathered at the first.
    fresh: Option<FreshNames>,
    made: FxHashSet<String>,
    is_changed: bool,
    extent: Option<Extent>,
}

pub(super) fn standardise<'a>(text: &'a str, mut sentences: Vec<Tree<'a>>, report: &mut Report) -> Standard<'a> {
    let is_stanford = sentences.iter().any(|sentence| sentence.is_operator(OPERATION));
    let mut context =
        Context { text, is_stanford, report, fresh: None, made: FxHashSet::default(), is_changed: false, extent: None };
    let mut run = |pass: fn(&mut Vec<Tree<'a>>, &mut Context<'a, '_>)| {
        if !context.report.has_faults() {
            pass(&mut sentences, &mut context);
        }
    };
    run(leniency::drop_headless);
    run(stanford::translate);
    run(constants::substitute);
    run(ranges::expand);
    run(leniency::accept_what_is_plain);
    run(numbers::tabulate);
    run(absence::name_what_is_absent);
    Standard { sentences, made: context.made, is_as_written: !context.is_changed, extent: context.extent }
}

impl<'a> Context<'a, '_> {
    /// A name like `stem` that the sheet lacks, in characters that every player reads.
    fn unused(&mut self, stem: &str) -> String {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let fresh = self
            .fresh
            .get_or_insert_with(|| FreshNames::besides(self.text.to_lowercase().split(|letter| !is_plain(letter))));
        self.is_changed = true;
        let stem: String = stem.chars().take(STEM_LENGTH).map(|it| if is_plain(it) { it } else { '_' }).collect();
        if stem.ends_with('_') { fresh.numbered(&stem) } else { fresh.like(&stem) }
    }

    /// The name for a new relation. A stem that ends with `_` gets a number.
    fn new_relation(&mut self, stem: &str) -> String {
        let name = self.unused(stem);
        self.made.insert(name.clone());
        name
    }

    fn new_variable(&mut self, stem: &str, span: &Span) -> Tree<'a> {
        let name = format!("?{}", self.unused(stem));
        self.made.insert(name.clone());
        Tree::variable(name, span)
    }
}
