//! Trees to clauses: says which list is a rule, a condition or a term.

use std::borrow::Cow;

use super::clause::{Program, RESERVED};
use super::expand::{Condition, Expander, Sentence};
use super::report::Report;
use super::tree::{Node, Tree};
use super::{hints, limits};
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, GoalValue, Literal, RelationId, Span, Symbol, Term, Variable};
use crate::support::FxIndexMap;

pub(super) type Lowered<T> = Result<T, Box<Diagnostic>>;

/// Reports and skips each malformed sentence.
pub(super) fn lower<'a>(text: &'a str, trees: Vec<Tree<'a>>, report: &mut Report) -> Program<'a> {
    let mut program = Program::new(text);
    let mut lowerer = Lowerer { program: &mut program, variables: FxIndexMap::default() };
    let mut expander = Expander::default();
    for tree in trees {
        let sentence = lowerer.sentence(&tree);
        if let Err(fault) = sentence.and_then(|sentence| expander.expand(sentence, lowerer.program)) {
            report.add(fault.within(tree.span));
        }
    }
    program.mentions.sort_by_key(|(_, span)| span.start);
    program.drop_repeats();
    program
}

/// What is wrong with the form of a sentence, if anything. `scratch` only gathers names.
pub(super) fn malformation<'a>(tree: &Tree<'a>, scratch: &mut Program<'a>) -> Option<Diagnostic> {
    Lowerer { program: scratch, variables: FxIndexMap::default() }.sentence(tree).err().map(|fault| *fault)
}

/// [`Tree::as_call`], or why it is none.
pub(super) fn call<'t, 'a>(tree: &'t Tree<'a>) -> Lowered<(Cow<'t, str>, &'t [Tree<'a>])> {
    let first = tree.items().first().unwrap_or(tree);
    tree.as_call().ok_or_else(|| match &first.node {
        Node::Variable(name) => {
            let message = format!("the variable `{name}` stands where a name must");
            let fault = fault(message, first, "only an argument can be a variable");
            if name.starts_with('?') { fault } else { Box::new(fault.help(hints::NO_OPERATORS)) }
        }
        _ if tree.items().is_empty() => fault("empty brackets", tree, "a name must come first"),
        _ => fault("a list must start with a name", first, "this has one pair of brackets too many"),
    })
}

fn fault(message: impl Into<String>, tree: &Tree<'_>, label: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).at(tree.span.clone(), label))
}

fn wrong_arity(name: &str, arity: usize, example: &str, tree: &Tree<'_>, found: usize) -> Box<Diagnostic> {
    let wanted = ["no arguments", "one argument", "two arguments"][arity];
    Box::new(
        fault(format!("`{name}` takes {wanted}"), tree, format!("this has {found}")).help(format!("as in `{example}`")),
    )
}

struct Lowerer<'p, 'a> {
    program: &'p mut Program<'a>,
    /// The current sentence's variables, by their spelling.
    variables: FxIndexMap<Cow<'a, str>, Symbol>,
}

impl<'a> Lowerer<'_, 'a> {
    fn sentence(&mut self, tree: &Tree<'a>) -> Lowered<Sentence> {
        self.variables.clear();
        let Some((head_tree, conditions)) = tree.split_rule() else {
            return Err(fault("this rule has no head", tree, "it concludes nothing"));
        };
        let head = self.head(head_tree)?;
        let mut body = Vec::new();
        for condition in conditions {
            self.condition(condition, true, &mut body)?;
        }
        let variables = self.variables.values().copied().collect();
        Ok(Sentence { head, head_span: head_tree.span.clone(), body, variables, span: tree.span.clone() })
    }

    fn head(&mut self, tree: &Tree<'a>) -> Lowered<Atom> {
        let (name, args) = call(tree)?;
        let help = match &*name {
            "true" => "`init` says what is true at the start, and `next` what is true after a move",
            "does" => "the players choose their moves: `legal` says what they may do",
            "not" => "whatever no rule concludes is false already",
            "or" | "distinct" | "<=" | "=>" => "a head is one relation with its arguments",
            _ => {
                let head = self.atom(tree, &name, args)?;
                return if head.relation == RelationId::GOAL { check_score(&args[1]).map(|()| head) } else { Ok(head) };
            }
        };
        Err(Box::new(fault(format!("no rule or fact may conclude `{name}`"), tree, "concluded here").help(help)))
    }

    /// Adds to a conjunction, with each `not` pushed down to an atom.
    fn condition(&mut self, tree: &Tree<'a>, positive: bool, body: &mut Vec<Condition>) -> Lowered<()> {
        let (name, args) = call(tree)?;
        let is_any = match (&*name, args) {
            ("not", [negated]) => return self.condition(negated, !positive, body),
            ("or", _) => positive,
            ("and", _) if tree.is_operator("and") => !positive,
            _ => return self.literal(tree, positive).map(|it| body.push(Condition::Literal(it, tree.span.clone()))),
        };
        if !is_any || args.len() == 1 {
            return args.iter().try_for_each(|part| self.condition(part, positive, body));
        }
        let mut branches = Vec::new();
        for part in args {
            let mut branch = Vec::new();
            self.condition(part, positive, &mut branch)?;
            match &mut branch[..] {
                [Condition::Any(nested, _)] => branches.append(nested),
                _ => branches.push(branch),
            }
        }
        body.push(Condition::Any(branches, tree.span.clone()));
        Ok(())
    }

    fn literal(&mut self, tree: &Tree<'a>, positive: bool) -> Lowered<Literal> {
        let (name, args) = call(tree)?;
        match (&*name, args) {
            ("distinct", [left, right]) if positive => Ok(Literal::Distinct(self.term(left)?, self.term(right)?)),
            ("distinct", [left, right]) => Ok(Literal::Same(self.term(left)?, self.term(right)?)),
            ("distinct", _) => Err(wrong_arity("distinct", 2, "(distinct ?x ?y)", tree, args.len())),
            ("not", _) => Err(wrong_arity("not", 1, "(not (true (turn ?p)))", tree, args.len())),
            ("<=", [left, _]) if left.variable_key().is_some() => {
                Err(Box::new(fault("`<=` starts a rule, and compares nothing", tree, "here").help(hints::COMPARISON)))
            }
            ("<=" | "=>", _) => Err(Box::new(
                fault("a rule stands inside another", tree, "a condition belongs here")
                    .help("a `)` may be missing before it"),
            )),
            _ => self.atom(tree, &name, args).map(if positive { Literal::Holds } else { Literal::Not }),
        }
    }

    fn atom(&mut self, tree: &Tree<'a>, name: &str, args: &[Tree<'a>]) -> Lowered<Atom> {
        if let Some(&(_, arity, example)) = RESERVED.iter().find(|it| it.0 == name && it.1 != args.len()) {
            return Err(wrong_arity(name, arity, example, tree, args.len()));
        }
        let name = self.program.symbol(name);
        Ok(Atom { relation: self.program.relation(name, args.len()), args: self.terms(args)? })
    }

    fn terms(&mut self, trees: &[Tree<'a>]) -> Lowered<Vec<Term>> {
        let mut terms = Vec::with_capacity(trees.len());
        for tree in trees {
            terms.push(self.term(tree)?);
        }
        Ok(terms)
    }

    fn term(&mut self, tree: &Tree<'a>) -> Lowered<Term> {
        if let (Node::Variable(spelling), Some(key)) = (&tree.node, tree.variable_key()) {
            return self.variable(spelling, key, &tree.span).map(Term::Variable);
        }
        let (name, args) = call(tree)?;
        let name = self.program.symbol(&name);
        if !args.is_empty() {
            return Ok(Term::Compound(name, self.terms(args)?));
        }
        *self.program.bracketed.entry(name).or_insert(true) &= matches!(tree.node, Node::List(_));
        Ok(Term::Constant(name))
    }

    fn variable(&mut self, spelling: &str, key: Cow<'a, str>, span: &Span) -> Lowered<Variable> {
        let index = match self.variables.get_index_of(&key) {
            Some(index) => index,
            None if self.variables.len() == limits::VARIABLES => {
                let message = format!("this rule has more variables than the limit of {}", limits::VARIABLES);
                return Err(Box::new(Diagnostic::error(message).at(span.clone(), "one too many")));
            }
            None => {
                let stem = format!("?{}", spelling.strip_prefix('?').unwrap_or(spelling));
                let mut name = self.program.symbol(&stem);
                let mut suffix = self.variables.len();
                while self.variables.values().any(|&taken| taken == name) {
                    name = self.program.symbol(&format!("{stem}{suffix}"));
                    suffix += 1;
                }
                self.variables.insert_full(key, name).0
            }
        };
        self.program.mentions.push((self.variables[index], span.clone()));
        Ok(Variable::new(index))
    }
}

fn check_score(value: &Tree<'_>) -> Lowered<()> {
    if let Node::Variable(_) = value.node {
        return Ok(());
    }
    match call(value)? {
        (name, []) if GoalValue::of(&name).is_valid() => Ok(()),
        (name, args) => {
            let help = hints::for_symbol(&name).filter(|_| !args.is_empty());
            let fault = fault(format!("`{name}` is not a score"), value, "a goal value");
            Err(Box::new(fault.help(help.as_deref().unwrap_or("a goal value is a whole number from 0 to 100"))))
        }
    }
}
