//! Writes a rule again in standard GDL, with a table of facts for each built-in condition.

use super::expression::Expression;
use super::flow::{Flow, MOST_LEVELS, Obstacle, own_slot};
use super::goal::{Calculation, Count, Goal, Kind, Rule, Site};
use super::values::Value;
use crate::front::clause::Program;
use crate::front::limits;
use crate::front::standard::Context;
use crate::front::tree::Tree;
use crate::rules::{Slot, Span, Variable};

type Written<T> = Result<T, Obstacle>;

pub(super) struct Writer<'w, 'f, 'a, 'r> {
    pub flow: &'w mut Flow<'f, 'a>,
    pub names: &'w Program<'a>,
    pub context: &'w mut Context<'a, 'r>,
    pub rule: &'w Rule<'a>,
    /// The tables and rules that the new conditions read.
    pub made: &'w mut Vec<Tree<'a>>,
}

fn numeral<'a>(number: impl ToString, span: &Span) -> Tree<'a> {
    Tree::word(number.to_string(), span)
}

/// Every way to take one item from each list.
fn product<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |rows, list| {
        rows.iter()
            .flat_map(|row| list.iter().map(move |item| [&row[..], std::slice::from_ref(item)].concat()))
            .collect()
    })
}

impl<'a> Writer<'_, '_, 'a, '_> {
    pub(super) fn body(&mut self) -> Written<Vec<Tree<'a>>> {
        let rule = self.rule;
        let mut body = self.domains("asked_", rule.site, &rule.given)?;
        body.append(&mut self.all(&rule.body)?);
        Ok(body)
    }

    fn all(&mut self, goals: &[Goal<'a>]) -> Written<Vec<Tree<'a>>> {
        goals.iter().map(|goal| self.goal(goal)).collect()
    }

    fn conjunction(&mut self, goals: &[Goal<'a>], span: &Span) -> Written<Tree<'a>> {
        let mut parts = self.all(goals)?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { Tree::list("and", parts, span) })
    }

    fn goal(&mut self, goal: &Goal<'a>) -> Written<Tree<'a>> {
        Ok(match goal {
            Goal::Atom(_, tree) | Goal::Distinct(_, tree) => tree.clone(),
            Goal::Not(inner, span) => Tree::list("not", [self.conjunction(inner, span)?], span),
            Goal::Any(branches, span) => Tree::list(
                "or",
                branches.iter().map(|it| self.conjunction(it, span)).collect::<Written<Vec<_>>>()?,
                span,
            ),
            Goal::Same(site, _, tree) if self.flow.binding_sames.contains(site) => {
                let terms = self.terms(own_slot(*site, Variable(0)), &tree.span)?;
                let relation =
                    self.table("same_", terms.into_iter().map(|term| vec![term.clone(), term]), &tree.span)?;
                Tree::apply(&relation, tree.args().to_vec(), &tree.span)
            }
            Goal::Same(_, _, tree) => Tree::apply("distinct", tree.args().to_vec(), &tree.span).negated(),
            Goal::Calculation(calculation) => self.calculation(calculation)?,
            Goal::Count(count) => self.count(count)?,
        })
    }

    fn variable(&self, variable: Variable) -> Tree<'a> {
        self.rule.variables[variable.index()].clone()
    }

    fn leaf(&self, leaf: &Expression, span: &Span) -> Tree<'a> {
        match leaf {
            Expression::Variable(variable) => self.variable(*variable),
            Expression::Number(number) => numeral(number, span),
            Expression::Apply(..) => unreachable!("a leaf is a number or a variable"),
        }
    }

    /// Writes facts, and returns the name of their relation.
    fn table(&mut self, stem: &str, rows: impl IntoIterator<Item = Vec<Tree<'a>>>, span: &Span) -> Written<String> {
        let relation = self.context.new_relation(stem);
        for row in rows {
            // A wide row counts for several.
            let size: usize = row.iter().map(|term| term.parts().count()).sum();
            self.flow.rows_left = self.flow.rows_left.checked_sub(size.div_ceil(8)).ok_or(Obstacle::TooMany)?;
            self.made.push(Tree::apply(&relation, row, span));
        }
        Ok(relation)
    }

    /// The terms that a slot stands for.
    fn terms(&mut self, slot: Slot, span: &Span) -> Written<Vec<Tree<'a>>> {
        if self.flow.terms_in(slot, MOST_LEVELS)? > limits::TABLE_ROWS {
            return Err(Obstacle::TooManyToList(span.clone()));
        }
        let instances =
            self.flow.values(slot).iter().map(|value| self.instances(value, span)).collect::<Written<Vec<_>>>()?;
        Ok(instances.concat())
    }

    fn instances(&mut self, value: Value, span: &Span) -> Written<Vec<Tree<'a>>> {
        let names = self.names;
        Ok(match value {
            Value::Number(number) => vec![numeral(number, span)],
            Value::Name(name) => vec![Tree::word(names.symbols[name.index()].clone(), span)],
            Value::Function(name, arity) => {
                let args = (0..arity)
                    .map(|place| self.terms(Slot::Function(name, place), span))
                    .collect::<Written<Vec<_>>>()?;
                let rows = self.rows(&args, span)?;
                rows.into_iter().map(|args| Tree::apply(&names.symbols[name.index()], args, span)).collect()
            }
        })
    }

    /// The [`product`] of some columns, if that is within the limits.
    fn rows(&mut self, columns: &[Vec<Tree<'a>>], span: &Span) -> Written<Vec<Vec<Tree<'a>>>> {
        let count = columns.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let widest = |column: &Vec<Tree<'_>>| column.iter().map(|term| term.parts().count()).max().unwrap_or_default();
        match count.saturating_mul(columns.iter().map(widest).sum()) {
            0 if count == 0 => Ok(Vec::new()),
            size if size > limits::WORDS => Err(Obstacle::TooManyToList(span.clone())),
            size => self.flow.spend(size.saturating_mul(columns.len())).map(|()| product(columns)),
        }
    }

    /// For each variable, a condition that lists its values.
    fn domains(&mut self, stem: &str, site: Site, variables: &[Variable]) -> Written<Vec<Tree<'a>>> {
        let domain = |&variable: &Variable| {
            let tree = self.variable(variable);
            let span = tree.span.clone();
            let terms = self.terms(own_slot(site, variable), &span)?;
            Ok(Tree::apply(&self.table(stem, terms.into_iter().map(|term| vec![term]), &span)?, [tree], &span))
        };
        variables.iter().map(domain).collect()
    }

    /// The table has a column for each number and variable as written, so that `(plus_1 3 1 4)` can be read.
    fn calculation(&mut self, calculation: &Calculation) -> Written<Tree<'a>> {
        let Calculation { site, kind, operands, inputs, result, span } = calculation;
        let stem = match (kind, &operands[0]) {
            (Kind::Equal, Expression::Apply(function, _)) => function.name(),
            (Kind::Equal, _) => "evaluate",
            (Kind::Between, _) => "range",
            (Kind::AtMost, _) => "leq",
            (Kind::NotAtMost, _) => "not_leq",
        };
        let leaves: Vec<_> = operands.iter().flat_map(Expression::leaves).collect();
        let mut rows = Vec::new();
        for (values, number) in self.flow.tables.remove(site).unwrap_or_default().rows {
            let columns =
                values[..inputs.len()].iter().map(|&it| self.instances(it, span)).collect::<Written<Vec<_>>>()?;
            for terms in self.rows(&columns, span)? {
                self.flow.spend(leaves.len())?;
                let cell = |leaf: &&Expression| match leaf {
                    Expression::Variable(it) => terms[usize::from(*it != inputs[0])].clone(),
                    _ => self.leaf(leaf, span),
                };
                rows.push(leaves.iter().map(cell).chain(result.iter().map(|_| numeral(number, span))).collect());
            }
            if rows.len() > self.flow.rows_left {
                return Err(Obstacle::TooMany);
            }
        }
        let relation = self.table(&format!("{stem}_"), rows, span)?;
        Ok(Tree::apply(&relation, leaves.into_iter().chain(result).map(|leaf| self.leaf(leaf, span)), span))
    }

    /// Counts along a list of the candidates: `(count SHARED... K N)` says that N of the first K meet the condition.
    fn count(&mut self, count: &Count<'a>) -> Written<Tree<'a>> {
        let span = &count.span;
        let [shared, counted] =
            [&count.shared, &count.counted].map(|all| Vec::from_iter(all.iter().map(|&it| self.variable(it))));
        let domains = self.domains("count_for_", count.site, &count.shared)?;
        let meets = Tree::apply(&self.context.new_relation("counted_"), [&shared[..], &counted].concat(), span);
        let condition = self.all(&count.condition)?;
        self.made.push(Tree::rule(meets.clone(), condition.into_iter().chain(domains.clone()), span));

        let columns =
            count.counted.iter().map(|&it| self.terms(own_slot(count.site, it), span)).collect::<Written<Vec<_>>>()?;
        let candidates = self.rows(&columns, span)?;
        let last = candidates.len();
        let step = |from: usize| vec![numeral(from, span), numeral(from + 1, span)];
        let list = self.table(
            "candidate_",
            candidates.into_iter().enumerate().map(|(at, row)| [step(at), row].concat()),
            span,
        )?;
        let one_more = self.table("one_more_", (0..last).map(step), span)?;

        let relation = self.context.new_relation("count_");
        let so_far = |place: &Tree<'a>, total: &Tree<'a>| {
            Tree::apply(&relation, shared.iter().chain([place, total]).cloned(), span)
        };
        let [before, place, old, new] = ["k", "k", "n", "n"].map(|stem| self.context.new_variable(stem, span));
        let candidate = Tree::apply(&list, [before.clone(), place.clone()].into_iter().chain(counted), span);
        let raised = Tree::apply(&one_more, [old.clone(), new.clone()], span);
        self.made.extend([
            Tree::rule(so_far(&numeral(0, span), &numeral(0, span)), domains, span),
            Tree::rule(so_far(&place, &new), [candidate.clone(), so_far(&before, &old), meets.clone(), raised], span),
            Tree::rule(so_far(&place, &old), [candidate, so_far(&before, &old), meets.negated()], span),
        ]);
        Ok(so_far(&numeral(last, span), &self.leaf(&count.result, span)))
    }
}
