//! A sheet as its author wrote it, arranged for looking things up.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::render::{Diagnostic, Source};
use crate::front::arguments;
use crate::front::written::{Condition, Pattern, Sentence, Vocabulary};
use crate::rules::{Atom, Literal, RelationId, Rules, Term};
use crate::{Error, ErrorKind, Sheet};

/// The most bytes in a question or a move.
const MAX_LENGTH: usize = 1 << 16;
/// The most variables in a question.
const MAX_VARIABLES: usize = crate::front::limits::VARIABLES;

pub(super) struct Book {
    pub sheet: Sheet,
    pub vocabulary: Vocabulary,
    /// By relation: what concludes it. Every keyword is here, and every relation that the author names.
    sentences: FxHashMap<RelationId, Vec<Sentence>>,
    /// The relations that have a rule in a recursion.
    recursive: FxHashSet<RelationId>,
    /// Where each sentence starts that the interpreter has.
    kept: FxHashSet<usize>,
}

impl Book {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let (vocabulary, written) = Vocabulary::of(sheet.text(), sheet.rules());
        let keywords = (0..).map(RelationId::new).take_while(|relation| relation.is_keyword());
        let mut sentences: FxHashMap<_, Vec<_>> = keywords.map(|keyword| (keyword, Vec::new())).collect();
        for sentence in written {
            for atom in sentence.body.iter().flat_map(Condition::literals).filter_map(Literal::atom) {
                sentences.entry(atom.relation).or_default();
            }
            sentences.entry(sentence.head.atom.relation).or_default().push(sentence);
        }
        let (recursive, kept) = Default::default();
        let mut book = Self { sheet: sheet.clone(), vocabulary, sentences, recursive, kept };
        book.note_kept(sheet.rules());
        book
    }

    /// Notes that the interpreter has `rules`.
    pub(super) fn note_kept(&mut self, rules: &Rules) {
        let recursive = rules.strata.iter().filter(|stratum| stratum.recursive).flat_map(|stratum| &stratum.rules);
        self.recursive.extend(recursive.map(|&rule| rules.rules[rule].head.relation));
        self.kept.extend(rules.rules.iter().map(|rule| rule.span.start));
    }

    /// The sentences for `relation` that the interpreter lacks, as play does not depend on them or they are repeats.
    pub(super) fn left_out(&self, relation: RelationId) -> impl Iterator<Item = &Sentence> {
        self.sentences(relation).iter().filter(|sentence| !self.kept.contains(&sentence.span.start))
    }

    pub(super) fn sentences(&self, relation: RelationId) -> &[Sentence] {
        self.sentences.get(&relation).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_recursive(&self, relation: RelationId) -> bool {
        self.recursive.contains(&relation)
    }

    /// Reads a move, if `text` is one ground term.
    pub(super) fn read_move(&mut self, text: &str) -> Option<Term> {
        let wrapped = (text.len() <= MAX_LENGTH).then(|| format!("(true {text})"))?;
        let Pattern { mut atom, variables } = self.vocabulary.read(&wrapped).ok()?;
        atom.args.pop().filter(|_| atom.args.is_empty() && variables.is_empty())
    }

    /// Reads a question, and checks its relation and its role.
    pub(super) fn read_question(&mut self, text: &str) -> Result<Pattern, Error> {
        let excess = |limit| Error::plain(ErrorKind::Fault, format_args!("the question has more than {limit}"));
        if text.len() > MAX_LENGTH {
            return Err(excess(format!("{MAX_LENGTH} bytes")));
        }
        let refuse =
            |faults: &[_]| Error::new(ErrorKind::Fault, &Source::new("question", text.to_owned()).into(), faults);
        let claim = self.vocabulary.read(text).map_err(|faults| refuse(&faults))?;
        if claim.variables.len() > MAX_VARIABLES {
            return Err(excess(format!("{MAX_VARIABLES} variables")));
        }
        let Some((message, help)) = self.unknown_relation(&claim).or_else(|| self.unknown_role(&claim)) else {
            return Ok(claim);
        };
        Err(refuse(&[Diagnostic::error(message).at(0..text.len(), "").help(help)]))
    }

    fn unknown_relation(&self, Pattern { atom, variables }: &Pattern) -> Option<(String, String)> {
        if self.sentences.contains_key(&atom.relation) {
            return None;
        }
        let words = &self.vocabulary;
        let name = words.name(atom.relation);
        let mut known: Vec<RelationId> = self.sentences.keys().copied().collect();
        known.sort_unstable();
        if let Some(&other) = known.iter().find(|&&other| words.name(other) == name) {
            let help = format!("this has {}; a variable such as `?x` stands for any value", atom.args.len());
            return Some((format!("`{name}` takes {}", arguments(words.arity(other))), help));
        }
        let is_last_in = |relation| {
            let mut lasts = self.sentences(relation).iter().filter_map(|sentence| sentence.head.atom.args.last());
            lasts.any(|last| last.name().is_some_and(|it| self.sheet.rules().symbols[it] == name))
        };
        let likeness = |relation| strsim::jaro_winkler(name, words.name(relation));
        let closest = known.into_iter().max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)));
        let shown = words.show_atom(atom, variables);
        let help = match closest.filter(|&closest| likeness(closest) > 0.8) {
            _ if matches!(name, "not" | "or" | "and" | "distinct" | "<=") => {
                "ask about one relation: the answer says why it holds, or why not".to_owned()
            }
            _ if is_last_in(RelationId::INIT) || is_last_in(RelationId::NEXT) => {
                format!("it is a fact of states, so ask `(true {shown})`")
            }
            _ if is_last_in(RelationId::LEGAL) => format!("it is a move, so ask `(legal ROLE {shown})`"),
            Some(closest) => format!("did you mean `{}`?", words.name(closest)),
            None => "ask about `true`, `legal`, `next`, `goal`, `terminal`, or the head of any rule".to_owned(),
        };
        Some((format!("the sheet has no relation `{name}`"), help))
    }

    fn unknown_role(&self, Pattern { atom: Atom { relation, args }, variables }: &Pattern) -> Option<(String, String)> {
        let roles = &self.sheet.rules().roles;
        let takes_role =
            matches!(*relation, RelationId::LEGAL | RelationId::GOAL | RelationId::DOES | RelationId::SEES);
        let role = args.first().filter(|role| takes_role && !matches!(role, Term::Variable(_)))?;
        let is_open = matches!(role, Term::Compound(..)) && !variables.is_empty();
        (!is_open && !roles.contains(role)).then(|| {
            let message = format!("the sheet has no role `{}`", self.vocabulary.show_term(role, variables));
            (message, format!("the roles are {}", self.sheet.roles().join(", ")))
        })
    }
}
