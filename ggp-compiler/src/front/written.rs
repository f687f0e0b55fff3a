//! The sentences of a checked sheet as their author sees them: each whole, with its `or`s, needed by play or not.
//!
//! What is not standard GDL comes as the sentences that stand for it, each with the place of what was written.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::clause::fold_case;
pub(crate) use super::expand::Condition;
use super::lower::{Lowered, call};
use super::parse::parse;
use super::report::Report;
use super::safety::{is_role, role_variable};
use super::standard::standardise;
use super::tree::{Node, Tree};
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Rules, Span, Symbol, Term, Variable, variables};
use crate::support::FxIndexSet;

impl Condition {
    /// Whether it gives `variable` a value, whichever way it holds.
    fn binds(&self, variable: Variable) -> bool {
        match self {
            Self::Literal(Literal::Holds(atom), _) => variables(&atom.args).any(|it| it == variable),
            Self::Literal(..) => false,
            Self::Any(branches, _) => branches.iter().all(|branch| branch.iter().any(|it| it.binds(variable))),
        }
    }
}

/// An atom that may have variables, and their names.
#[derive(Clone)]
pub(crate) struct Pattern {
    pub atom: Atom,
    pub variables: Vec<String>,
}

pub(crate) struct Sentence {
    /// Its variables are those of the whole sentence.
    pub head: Pattern,
    pub body: Vec<Condition>,
    pub span: Span,
}

/// A sheet's names, numbered as in its [`Rules`], and then those that only questions have used.
pub(crate) struct Vocabulary {
    symbols: FxIndexSet<String>,
    constants: Vec<String>,
    relations: FxIndexSet<(Symbol, usize)>,
}

impl Vocabulary {
    /// Reads a sheet's sentences. `rules` are what checking `text` gave.
    pub(crate) fn of(text: &str, rules: &Rules) -> (Self, Vec<Sentence>) {
        let mut vocabulary = Self {
            symbols: rules.symbols.iter().cloned().collect(),
            constants: rules.constants.clone(),
            relations: rules.relations.iter().map(|relation| (relation.name, relation.arity)).collect(),
        };
        let trees = parse(text).expect("a checked sheet parses");
        let trees = standardise(text, trees, &mut Report::default()).sentences;
        let read = |tree| Reader::new(&mut vocabulary).sentence(tree).expect("the sheet was checked");
        let sentences = trees.iter().map(read).collect();
        (vocabulary, sentences)
    }

    /// Reads one atom in either syntax, whether or not the sheet has its names.
    pub(crate) fn read(&mut self, text: &str) -> Result<Pattern, Vec<Diagnostic>> {
        let [tree] = &parse(text)?[..] else {
            let fault = Diagnostic::error("expected one relation with its arguments").at(0..text.len(), "here");
            return Err(vec![fault.help("as in `terminal` or `(legal white (mark 1 1))`")]);
        };
        let mut reader = Reader::new(self);
        let atom = reader.atom(tree).map_err(|fault| vec![*fault])?;
        Ok(Pattern { atom, variables: reader.names })
    }

    pub(crate) fn name(&self, relation: RelationId) -> &str {
        &self.symbols[self.relations[relation.index()].0.index()]
    }

    pub(crate) fn arity(&self, relation: RelationId) -> usize {
        self.relations[relation.index()].1
    }

    pub(crate) fn show_term(&self, term: &Term, variables: &[String]) -> String {
        match term {
            Term::Variable(variable) => variables[variable.index()].clone(),
            Term::Constant(name) => self.constants.get(name.index()).unwrap_or(&self.symbols[name.index()]).clone(),
            Term::Compound(name, args) => self.show_call(&self.symbols[name.index()], args, variables),
        }
    }

    pub(crate) fn show_atom(&self, atom: &Atom, variables: &[String]) -> String {
        self.show_call(self.name(atom.relation), &atom.args, variables)
    }

    pub(crate) fn show_call(&self, name: &str, args: &[Term], variables: &[String]) -> String {
        let args: Vec<String> = args.iter().map(|arg| self.show_term(arg, variables)).collect();
        if args.is_empty() { name.to_owned() } else { format!("({name} {})", args.join(" ")) }
    }
}

/// Adds `stem` to `names`, with a number after it if it is taken.
pub(crate) fn add_variable(names: &mut Vec<String>, stem: &str) {
    let taken: FxHashSet<&String> = names.iter().collect();
    let mut spellings = std::iter::once(stem.to_owned()).chain((2..).map(|suffix| format!("{stem}{suffix}")));
    let name = spellings.find(|name| !taken.contains(name));
    names.extend(name);
}

/// Reads one sentence.
struct Reader<'v, 'a> {
    vocabulary: &'v mut Vocabulary,
    keys: FxIndexSet<Cow<'a, str>>,
    names: Vec<String>,
}

impl<'v, 'a> Reader<'v, 'a> {
    fn new(vocabulary: &'v mut Vocabulary) -> Self {
        Self { vocabulary, keys: FxIndexSet::default(), names: Vec::new() }
    }

    fn sentence(mut self, tree: &Tree<'a>) -> Lowered<Sentence> {
        let (head, conditions) = tree.split_rule().expect("a checked rule has a head");
        let (atom, mut body) = (self.atom(head)?, Vec::new());
        for condition in conditions {
            self.condition(condition, true, &mut body)?;
        }
        // An unbound role ranges over the roles.
        if let Some(role) = role_variable(&atom).filter(|&role| !body.iter().any(|it| it.binds(role))) {
            body.insert(0, Condition::Literal(is_role(role), head.span.clone()));
        }
        Ok(Sentence { head: Pattern { atom, variables: self.names }, body, span: tree.span.clone() })
    }

    fn condition(&mut self, tree: &Tree<'a>, positive: bool, body: &mut Vec<Condition>) -> Lowered<()> {
        let (name, args) = call(tree)?;
        let is_junction = name == "or" || tree.is_operator("and");
        let literal = match (&*name, args) {
            ("not", [negated]) => return self.condition(negated, !positive, body),
            _ if is_junction => {
                let mut branches = Vec::new();
                for part in args {
                    let mut branch = Vec::new();
                    self.condition(part, positive, &mut branch)?;
                    branches.push(branch);
                }
                if (name == "or") == positive && args.len() != 1 {
                    body.push(Condition::Any(branches, tree.span.clone()));
                } else {
                    body.extend(branches.into_iter().flatten());
                }
                return Ok(());
            }
            ("distinct", [left, right]) if positive => Literal::Distinct(self.term(left)?, self.term(right)?),
            ("distinct", [left, right]) => Literal::Same(self.term(left)?, self.term(right)?),
            _ if positive => Literal::Holds(self.atom(tree)?),
            _ => Literal::Not(self.atom(tree)?),
        };
        body.push(Condition::Literal(literal, tree.span.clone()));
        Ok(())
    }

    fn atom(&mut self, tree: &Tree<'a>) -> Lowered<Atom> {
        let (name, args) = self.call(tree)?;
        Ok(Atom { relation: RelationId::new(self.vocabulary.relations.insert_full((name, args.len())).0), args })
    }

    fn call(&mut self, tree: &Tree<'a>) -> Lowered<(Symbol, Vec<Term>)> {
        let (name, args) = call(tree)?;
        let name = Symbol::new(self.vocabulary.symbols.insert_full(name.into_owned()).0);
        Ok((name, args.iter().map(|arg| self.term(arg)).collect::<Lowered<_>>()?))
    }

    fn term(&mut self, tree: &Tree<'a>) -> Lowered<Term> {
        let (Node::Variable(spelling), Some(key)) = (&tree.node, tree.variable_key()) else {
            let (name, args) = self.call(tree)?;
            return Ok(if args.is_empty() { Term::Constant(name) } else { Term::Compound(name, args) });
        };
        let (index, is_new) = self.keys.insert_full(key);
        if is_new {
            add_variable(&mut self.names, &format!("?{}", fold_case(spelling.strip_prefix('?').unwrap_or(spelling))));
        }
        Ok(Term::Variable(Variable::new(index)))
    }
}
