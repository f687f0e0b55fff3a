//! Rules with their built-in conditions taken apart.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::expression::{Expression, Function, number, variables_in};
use crate::diagnostics::render::Diagnostic;
use crate::front::clause::Program;
use crate::front::limits;
use crate::front::lower::{Lowered, call};
use crate::front::standard::Context;
use crate::front::standard::survey::{COUNT, Survey};
use crate::front::tree::{RANGE, Shape, Tree};
use crate::rules::{Atom, Span, Term, Variable, variables};
use crate::support::{FxIndexMap, id};

id! {
    /// A use of a built-in relation, or a rule, that needs to know its values.
    Site
}

/// The most variables that one table is indexed by. Longer sums are taken in steps.
pub(super) const INPUTS: usize = 2;

pub(super) struct Rule<'a> {
    pub site: Site,
    pub head: Atom,
    pub body: Vec<Goal<'a>>,
    /// The first use of each variable.
    pub variables: Vec<Tree<'a>>,
    /// The variables of the head that only the rule's callers give values.
    pub given: Vec<Variable>,
    pub has_built_ins: bool,
    /// Whether a condition was added to list the roles.
    pub has_new_role: bool,
    pub span: Span,
}

impl Rule<'_> {
    pub(super) fn is_rewritten(&self) -> bool {
        self.has_built_ins || self.has_new_role || !self.given.is_empty()
    }
}

pub(super) enum Goal<'a> {
    Atom(Atom, Tree<'a>),
    Distinct([Term; 2], Tree<'a>),
    Not(Vec<Goal<'a>>, Span),
    Any(Vec<Vec<Goal<'a>>>, Span),
    Same(Site, [Term; 2], Tree<'a>),
    Calculation(Calculation),
    Count(Count<'a>),
}

pub(super) struct Calculation {
    pub site: Site,
    pub kind: Kind,
    pub operands: Vec<Expression>,
    /// The variables of the operands: at most [`INPUTS`].
    pub inputs: Vec<Variable>,
    /// A number or a variable. A comparison has none.
    pub result: Option<Expression>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The result is the one operand.
    Equal,
    /// The result lies between the two operands.
    Between,
    AtMost,
    /// A negated `leq`, which as a relation of its own can bound a number.
    NotAtMost,
}

pub(super) struct Count<'a> {
    pub site: Site,
    /// The variables that the rest of the rule gives values.
    pub shared: Vec<Variable>,
    /// The other variables of the template, whose tuples of values are counted.
    pub counted: Vec<Variable>,
    pub condition: Vec<Goal<'a>>,
    /// A number or a variable.
    pub result: Expression,
    pub span: Span,
}

/// Whether `atom` is a use of a built-in relation.
pub(in crate::front::standard) fn is_built_in(atom: &Tree<'_>, survey: &Survey) -> bool {
    let fits = |name: &str, arity| {
        matches!((name, arity), ("evaluate" | "leq" | "same", 2) | ("range" | COUNT, 3))
            || Function::of_relation(name, arity).is_some()
    };
    atom.is_operator(RANGE)
        || atom.as_call().is_some_and(|(name, args)| fits(&name, args.len()) && !survey.defines_name(&name))
}

fn check_variables(count: usize, span: &Span, label: &str) -> Lowered<()> {
    if count > limits::VARIABLES {
        let message = format!("this rule has more variables than the limit of {}", limits::VARIABLES);
        return Err(Box::new(Diagnostic::error(message).at(span.clone(), label)));
    }
    Ok(())
}

pub(super) struct Reader<'c, 'a, 'r> {
    /// It only numbers names and relations.
    pub names: Program<'a>,
    survey: &'c Survey,
    context: &'c mut Context<'a, 'r>,
    sites: usize,
    variables: FxIndexMap<Cow<'a, str>, Tree<'a>>,
    /// The variables that a `countofall` here would share with the rest of the rule.
    in_scope: FxHashSet<Cow<'a, str>>,
}

impl<'c, 'a, 'r> Reader<'c, 'a, 'r> {
    pub(super) fn new(survey: &'c Survey, context: &'c mut Context<'a, 'r>) -> Self {
        let (variables, in_scope) = Default::default();
        Self { names: Program::new(context.text), survey, context, sites: 0, variables, in_scope }
    }

    pub(super) fn rule(&mut self, head: &Tree<'a>, conditions: &[Tree<'a>], span: &Span) -> Lowered<Rule<'a>> {
        self.variables.clear();
        self.in_scope.clear();
        [head].into_iter().chain(conditions).for_each(|tree| self.bring_into_scope(tree));
        let (site, head, body) = (self.site(), self.atom(head)?, self.all(conditions)?);
        check_variables(self.variables.len(), span, "with those that its sums need")?;
        let (variables, has_built_ins) = (self.variables.values().cloned().collect(), self.sites > site.index() + 1);
        Ok(Rule {
            site,
            head,
            body,
            variables,
            given: Vec::new(),
            has_built_ins,
            has_new_role: false,
            span: span.clone(),
        })
    }

    fn site(&mut self) -> Site {
        self.sites += 1;
        Site::new(self.sites - 1)
    }

    fn bring_into_scope(&mut self, tree: &Tree<'a>) {
        let is_count = self.survey.counts() && tree.calls(COUNT, 3);
        self.in_scope.extend(tree.variable_key());
        tree.args()[if is_count { 2 } else { 0 }..].iter().for_each(|arg| self.bring_into_scope(arg));
    }

    fn variable(&mut self, tree: &Tree<'a>) -> Option<Variable> {
        let entry = self.variables.entry(tree.variable_key()?);
        let variable = Variable::new(entry.index());
        entry.or_insert_with(|| tree.clone());
        Some(variable)
    }

    fn term(&mut self, tree: &Tree<'a>) -> Lowered<Term> {
        if let Some(variable) = self.variable(tree) {
            return Ok(Term::Variable(variable));
        }
        let (name, args) = call(tree)?;
        let name = self.names.symbol(&name);
        Ok(if args.is_empty() { Term::Constant(name) } else { Term::Compound(name, self.terms(args)?) })
    }

    fn terms(&mut self, trees: &[Tree<'a>]) -> Lowered<Vec<Term>> {
        trees.iter().map(|tree| self.term(tree)).collect()
    }

    fn atom(&mut self, tree: &Tree<'a>) -> Lowered<Atom> {
        let (name, args) = call(tree)?;
        let name = self.names.symbol(&name);
        Ok(Atom { relation: self.names.relation(name, args.len()), args: self.terms(args)? })
    }

    fn all(&mut self, conditions: &[Tree<'a>]) -> Lowered<Vec<Goal<'a>>> {
        let mut goals = Vec::new();
        conditions.iter().try_for_each(|condition| self.condition(condition, &mut goals))?;
        Ok(goals)
    }

    fn condition(&mut self, tree: &Tree<'a>, goals: &mut Vec<Goal<'a>>) -> Lowered<()> {
        let one = std::slice::from_ref;
        let goal = match tree.shape() {
            Shape::All(parts) => return parts.iter().try_for_each(|part| self.condition(part, goals)),
            Shape::Any(parts) => {
                Goal::Any(parts.iter().map(|part| self.all(one(part))).collect::<Lowered<_>>()?, tree.span.clone())
            }
            Shape::Not(negated) => {
                let mut inner = self.all(one(negated))?;
                match &mut inner[..] {
                    [Goal::Calculation(calculation)] if calculation.kind == Kind::AtMost => {
                        calculation.kind = Kind::NotAtMost;
                        inner.remove(0)
                    }
                    _ => Goal::Not(inner, tree.span.clone()),
                }
            }
            Shape::Atom(name, args) if is_built_in(tree, self.survey) => self.built_in(&name, args, tree, goals)?,
            Shape::Atom(name, [left, right]) if name == "distinct" => {
                Goal::Distinct([self.term(left)?, self.term(right)?], tree.clone())
            }
            _ => Goal::Atom(self.atom(tree)?, tree.clone()),
        };
        goals.push(goal);
        Ok(())
    }

    /// The steps that a long calculation needs go to `goals`.
    fn built_in(
        &mut self,
        name: &str,
        args: &[Tree<'a>],
        tree: &Tree<'a>,
        goals: &mut Vec<Goal<'a>>,
    ) -> Lowered<Goal<'a>> {
        let span = &tree.span;
        let (last, others) = args.split_last().expect("a built-in relation has arguments");
        let (kind, mut operands) = match name {
            "same" => return Ok(Goal::Same(self.site(), [self.term(&args[0])?, self.term(last)?], tree.clone())),
            COUNT => return self.count(&args[0], &args[1], last, span),
            "leq" => (Kind::AtMost, self.expressions(args)?),
            "range" | RANGE => (Kind::Between, self.expressions(others)?),
            "evaluate" => (Kind::Equal, self.expressions(others)?),
            _ => (Kind::Equal, self.expressions(&[Tree::apply(name, others.to_vec(), span)])?),
        };
        let result = (kind != Kind::AtMost).then(|| self.result(last)).transpose()?;
        if variables_in(&operands).len() > INPUTS {
            let shorten = if kind == Kind::Equal { Self::in_steps } else { Self::with_one_variable };
            operands = operands.into_iter().map(|operand| shorten(self, operand, span, goals)).collect();
        }
        Ok(self.calculation(kind, operands, result, span))
    }

    fn calculation(
        &mut self,
        kind: Kind,
        operands: Vec<Expression>,
        result: Option<Expression>,
        span: &Span,
    ) -> Goal<'a> {
        let inputs = variables_in(&operands);
        Goal::Calculation(Calculation { site: self.site(), kind, operands, inputs, result, span: span.clone() })
    }

    fn expressions(&mut self, trees: &[Tree<'a>]) -> Lowered<Vec<Expression>> {
        if self.context.is_stanford {
            trees.iter().for_each(|tree| self.warn_of_fractions(tree));
        }
        trees.iter().map(|tree| Expression::read(tree, &mut |it| self.variable(it))).collect()
    }

    fn warn_of_fractions(&mut self, tree: &Tree<'a>) {
        let is_quotient = |tree: &Tree<'_>| tree.as_call().is_some_and(|(name, _)| name == Function::Quotient.name());
        if is_quotient(tree) {
            let warning = Diagnostic::warning("`quotient` rounds down in ggp, and gives a fraction in Epilog");
            self.context.report.add(warning.at(tree.span.clone(), "here").help("put `floor` round it, and both agree"));
        }
        let inner =
            if tree.calls(Function::Floor.name(), 1) && is_quotient(&tree.args()[0]) { &tree.args()[0] } else { tree };
        inner.args().iter().for_each(|arg| self.warn_of_fractions(arg));
    }

    fn result(&mut self, tree: &Tree<'a>) -> Lowered<Expression> {
        let result = self
            .variable(tree)
            .map(Expression::Variable)
            .or_else(|| tree.name().and_then(number).map(Expression::Number));
        result.ok_or_else(|| {
            let fault = Diagnostic::error("the result of a built-in relation is a variable or a number");
            Box::new(
                fault
                    .at(tree.span.clone(), "this is neither")
                    .help("the result comes last, as in `(evaluate (plus ?x 1) ?y)`"),
            )
        })
    }

    /// An expression with the same value and at most [`INPUTS`] variables.
    fn in_steps(&mut self, expression: Expression, span: &Span, goals: &mut Vec<Goal<'a>>) -> Expression {
        let Expression::Apply(function, all) = expression else { return expression };
        let (mut operands, mut inputs) = (Vec::new(), FxHashSet::default());
        for operand in all {
            let operand = self.with_one_variable(operand, span, goals);
            inputs.extend(variables_in([&operand]));
            if inputs.len() > INPUTS {
                operands = vec![self.step(Expression::Apply(function, operands), span, goals)];
                inputs = variables_in([&operands[0], &operand]).into_iter().collect();
            }
            operands.push(operand);
        }
        Expression::Apply(function, operands)
    }

    fn with_one_variable(&mut self, expression: Expression, span: &Span, goals: &mut Vec<Goal<'a>>) -> Expression {
        match variables_in([&expression]).len() {
            0 | 1 => expression,
            INPUTS => self.step(expression, span, goals),
            _ => {
                let shorter = self.in_steps(expression, span, goals);
                self.step(shorter, span, goals)
            }
        }
    }

    /// A new variable that has the value of `expression`.
    fn step(&mut self, expression: Expression, span: &Span, goals: &mut Vec<Goal<'a>>) -> Expression {
        let tree = self.context.new_variable("n", span);
        let variable = self.variable(&tree).expect("it is a variable");
        goals.push(self.calculation(Kind::Equal, vec![expression], Some(Expression::Variable(variable)), span));
        Expression::Variable(variable)
    }

    fn count(
        &mut self,
        template: &Tree<'a>,
        condition: &Tree<'a>,
        result: &Tree<'a>,
        span: &Span,
    ) -> Lowered<Goal<'a>> {
        check_variables(self.in_scope.len(), span, "in the rule of this count")?;
        let outer = self.in_scope.clone();
        let inside = template.variables().chain(condition.variables()).filter(|(key, _)| outer.contains(key));
        let mut shared: Vec<_> = inside.filter_map(|(_, tree)| self.variable(tree)).collect();
        shared.sort_unstable();
        shared.dedup();
        let mut counted: Vec<_> = variables([&self.term(template)?]).filter(|it| !shared.contains(it)).collect();
        counted.sort_unstable();
        counted.dedup();

        [template, condition].into_iter().for_each(|tree| self.bring_into_scope(tree));
        let condition = self.all(std::slice::from_ref(condition))?;
        self.in_scope = outer;
        Ok(Goal::Count(Count {
            site: self.site(),
            shared,
            counted,
            condition,
            result: self.result(result)?,
            span: span.clone(),
        }))
    }
}
