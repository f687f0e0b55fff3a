//! The values that each argument can have in play, and from those the rows that each built-in condition needs.
//!
//! This is a fixed point over one set for each [`Slot`]. It errs towards more values: it ignores negations, and which
//! values go together. So a table has every row that play can ask for. Sets only grow, and a budget ends the growth.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::endings::Ending;
use super::expression::{Expression, Overflow, is_numeral, number, variables_in};
use super::goal::{Calculation, Count, Goal, INPUTS, Kind, Rule, Site};
use super::modes::Modes;
use super::values::{Value, Values};
use crate::front::clause::Program;
use crate::front::limits;
use crate::front::safety::role_variable;
use crate::rules::{Atom, RelationId, Slot, Span, Symbol, Term, Variable, variables};

/// A fact is taken to have no bound of its own once it has this many more values than its `base` lists.
const BEYOND_BASE: usize = 512;
/// The most levels in a term that is listed. A function that can hold itself has endlessly many.
pub(super) const MOST_LEVELS: usize = 16;

/// The values of each variable of a rule, once something has bound it.
type Bindings = Vec<Option<Values>>;

/// The inputs of a calculation, and its result.
pub(super) type Row = ([Value; INPUTS], i32);

pub(super) enum Obstacle {
    /// A condition needs the values of a variable, and nothing lists them.
    Unbound(Variable, Span),
    Overflow(Span),
    /// A calculation would have no result for a numeral that is no number of ours.
    NotWhole(Symbol, Span),
    /// The budget is spent, or a table is too long.
    TooMany,
    TooManyToCount(Span),
    TooManyToList(Span),
    /// A slot has outgrown its `base`.
    BeyondBase(Slot),
}

/// What a calculation has needed so far.
#[derive(Default)]
pub(super) struct Table {
    pub rows: Vec<Row>,
    /// How often it got longer. A calculation that feeds itself keeps doing so.
    pub growths: usize,
}

pub(super) struct Flow<'f, 'a> {
    names: &'f Program<'a>,
    modes: &'f Modes,
    /// Empty while states that end the game are followed too.
    pub endings: &'f [Ending<'f>],
    /// What `base` lists for each slot, and whether facts are read within that.
    pub bases: FxHashMap<Slot, (Values, bool)>,
    /// The steps that are left, and the rows that tables may still get.
    pub budget: usize,
    pub rows_left: usize,
    slots: FxHashMap<Slot, Values>,
    pub tables: FxHashMap<Site, Table>,
    /// The uses of `same` that give a variable its value.
    pub binding_sames: FxHashSet<Site>,
    /// The rules that have read each slot, the rule in hand, and those that have to be followed again.
    readers: FxHashMap<Slot, BTreeSet<usize>>,
    current: usize,
    stale: BTreeSet<usize>,
    /// That of the rule in hand.
    site: Site,
}

/// A slot that only `site` uses.
pub(super) fn own_slot(site: Site, variable: Variable) -> Slot {
    Slot::Relation(RelationId(u32::MAX - site.0), variable.index())
}

/// The slot for what callers give in one argument. It lies past the arguments that the relation has.
fn asked_slot(atom: &Atom, place: usize) -> Slot {
    Slot::Relation(atom.relation, atom.args.len() + place)
}

impl Calculation {
    /// Whether a comparison holds. `leq` fails for anything but numbers.
    pub(super) fn compares(&self, number_of: &impl Fn(Variable) -> Option<i32>) -> Result<bool, Overflow> {
        let is_at_most = matches!(self.operand_values(number_of)?, [Some(left), Some(right)] if left <= right);
        Ok(is_at_most == (self.kind == Kind::AtMost))
    }

    /// The values of its first and last operand.
    fn operand_values(&self, number_of: &impl Fn(Variable) -> Option<i32>) -> Result<[Option<i32>; 2], Overflow> {
        if self.inputs.iter().any(|&input| number_of(input).is_none()) {
            return Ok([None; 2]);
        }
        let value = |operand: &Expression| operand.value(&|input| number_of(input).unwrap_or_default());
        let first = value(&self.operands[0])?;
        Ok([first, self.operands.get(1).map_or(Ok(first), value)?])
    }
}

impl<'f, 'a> Flow<'f, 'a> {
    pub(super) fn new(names: &'f Program<'a>, modes: &'f Modes, budget: usize) -> Self {
        let (endings, bases, slots, tables, binding_sames, readers, current, stale) = Default::default();
        Self {
            names,
            modes,
            endings,
            bases,
            budget,
            rows_left: limits::TABLE_ROWS,
            slots,
            tables,
            binding_sames,
            readers,
            current,
            stale,
            site: Site::new(0),
        }
    }

    /// Follows the rules with the numbers in `chosen` until nothing is new. An obstacle comes with its rule.
    pub(super) fn run(&mut self, rules: &[Rule<'a>], chosen: BTreeSet<usize>) -> Result<(), (usize, Obstacle)> {
        self.readers.clear();
        self.stale = chosen;
        // A rule that feeds itself goes on at once, so that its readers see it only when it has finished.
        while let Some(index) = self.stale.take(&self.current).or_else(|| self.stale.pop_first()) {
            self.current = index;
            self.follow(&rules[index]).map_err(|obstacle| (index, obstacle))?;
        }
        Ok(())
    }

    pub(super) fn values(&self, slot: Slot) -> Values {
        self.slots.get(&slot).cloned().unwrap_or_default()
    }

    pub(super) fn slots(&self) -> FxHashMap<Slot, Values> {
        self.slots.clone()
    }

    /// Of the slots that `base` could still bound, the one with the largest number that it does not list.
    pub(super) fn furthest_beyond_base(&self) -> Option<Slot> {
        let beyond = self.bases.iter().filter(|(_, (_, is_applied))| !is_applied).filter_map(|(&slot, (listed, _))| {
            let unlisted = self.values(slot).filter(|value| !listed.contains(value));
            Some((unlisted.iter().filter_map(Value::number).map(i32::unsigned_abs).max()?, slot))
        });
        beyond.max_by_key(|&(size, _)| size).map(|(_, slot)| slot)
    }

    /// Forgets all values, and from now on reads facts in `slot` only as far as `base` lists them.
    pub(super) fn start_again_within_base(&mut self, slot: Slot) {
        self.bases.entry(slot).and_modify(|(_, is_applied)| *is_applied = true);
        self.slots.clear();
        self.tables.clear();
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Obstacle> {
        self.budget = self.budget.checked_sub(steps.max(1)).ok_or(Obstacle::TooMany)?;
        Ok(())
    }

    fn read(&mut self, slot: Slot) -> Values {
        self.readers.entry(slot).or_default().insert(self.current);
        self.values(slot)
    }

    fn add(&mut self, slot: Slot, values: &Values) -> Result<(), Obstacle> {
        let known = self.slots.entry(slot).or_default();
        let (has_grown, length) = (known.add(values), known.len());
        if has_grown {
            let readers = self.readers.get(&slot);
            self.stale.extend(readers.into_iter().flatten());
            // Moving values in memory is far quicker than a step.
            self.spend(readers.map_or(0, BTreeSet::len) + length / 256)?;
        }
        match self.bases.get(&slot) {
            Some((listed, false)) if length > listed.len() + BEYOND_BASE => Err(Obstacle::BeyondBase(slot)),
            _ => self.spend(values.len()),
        }
    }

    fn constant(&self, name: Symbol) -> Value {
        number(&self.names.symbols[name.index()]).map_or(Value::Name(name), Value::Number)
    }

    /// Adds the instances of `term` to a slot. A variable without values is a fault that a later check describes.
    fn give(&mut self, slot: Slot, term: &Term, bindings: &Bindings) -> Result<(), Obstacle> {
        let values = match term {
            Term::Variable(variable) => bindings[variable.index()].clone().unwrap_or_default(),
            Term::Constant(name) => Values::from_iter([self.constant(*name)]),
            Term::Compound(name, args) => {
                for (place, arg) in args.iter().enumerate() {
                    self.give(Slot::Function(*name, place), arg, bindings)?;
                }
                Values::from_iter([Value::Function(*name, args.len())])
            }
        };
        self.add(slot, &values)
    }

    /// Keeps the variables of `term` to the values that they can have where it stands in `slot`.
    fn bind(&mut self, slot: Slot, term: &Term, bindings: &mut Bindings) -> Result<(), Obstacle> {
        match term {
            Term::Variable(variable) => {
                let values = self.read(slot);
                self.narrow(*variable, values, bindings)
            }
            Term::Constant(_) => Ok(()),
            Term::Compound(name, args) => args
                .iter()
                .enumerate()
                .try_for_each(|(place, arg)| self.bind(Slot::Function(*name, place), arg, bindings)),
        }
    }

    fn narrow(&mut self, variable: Variable, values: Values, bindings: &mut Bindings) -> Result<(), Obstacle> {
        let Some(known) = &mut bindings[variable.index()] else {
            bindings[variable.index()] = Some(values);
            return self.spend(1);
        };
        let (few, many) = if known.len() < values.len() { (&*known, &values) } else { (&values, &*known) };
        self.spend(few.len())?;
        *known = few.filter(|value| many.contains(value));
        Ok(())
    }

    fn keep(&mut self, term: &Term, bindings: &mut Bindings, test: impl Fn(Value) -> bool) -> Result<(), Obstacle> {
        let Term::Variable(variable) = term else { return Ok(()) };
        let Some(known) = &mut bindings[variable.index()] else { return Ok(()) };
        *known = known.filter(test);
        self.spend(known.len())
    }

    fn follow(&mut self, rule: &Rule<'a>) -> Result<(), Obstacle> {
        self.site = rule.site;
        let mut bindings = vec![None; rule.variables.len()];
        if !rule.given.is_empty() {
            let mut asked = bindings.clone();
            for (place, arg) in rule.head.args.iter().enumerate() {
                if self.modes.is_given(rule.head.relation, place) {
                    self.bind(asked_slot(&rule.head, place), arg, &mut asked)?;
                }
            }
            for &variable in &rule.given {
                self.give(own_slot(rule.site, variable), &Term::Variable(variable), &asked)?;
                bindings[variable.index()] = asked[variable.index()].take();
            }
        }
        self.solve(&rule.body, &mut bindings)?;
        // Two negations can bind a variable, and an unbound role ranges over the roles.
        for variable in variables(&rule.head.args) {
            if bindings[variable.index()].is_none() {
                let mut values = self.values(own_slot(rule.site, variable));
                if role_variable(&rule.head) == Some(variable) {
                    values.add(&self.read(Slot::Relation(RelationId::ROLE, 0)));
                }
                bindings[variable.index()] = Some(values);
            }
        }
        for (place, arg) in rule.head.args.iter().enumerate() {
            let slot = Slot::Relation(rule.head.relation, place);
            self.give(slot, arg, &bindings)?;
            if slot.as_read() != slot {
                self.give(slot.as_read(), arg, &bindings)?;
            }
        }
        Ok(())
    }

    /// Narrows `bindings` to what the solutions of a conjunction can have.
    fn solve(&mut self, goals: &[Goal<'a>], bindings: &mut Bindings) -> Result<(), Obstacle> {
        self.spend(goals.len() + bindings.len())?;
        let mut waiting = Vec::new();
        for goal in goals {
            match goal {
                // A relation that callers give arguments has results only for what it has been asked. So it waits its
                // turn: if its results could narrow the question, it might never be asked.
                Goal::Atom(atom, _) if !self.modes.has_given(atom) => self.bind_atom(atom, bindings)?,
                Goal::Not(..) => {}
                _ => waiting.push(goal),
            }
        }
        // Tests come first where they can, so that calculations start from fewer values.
        let is_test =
            |goal: &Goal<'_>| matches!(goal, Goal::Distinct(..) | Goal::Calculation(Calculation { result: None, .. }));
        waiting.sort_by_key(|goal| (!is_test(goal), matches!(goal, Goal::Atom(..))));
        let (mut calculations, mut place, mut blocked) = (Vec::new(), 0, None);
        while let Some(&goal) = waiting.get(place) {
            match self.apply(goal, bindings) {
                Ok(()) => {
                    calculations.extend(if let Goal::Calculation(it) = waiting.remove(place) {
                        Some(it)
                    } else {
                        None
                    });
                    (place, blocked) = (0, None);
                }
                Err(unbound @ Obstacle::Unbound(..)) => {
                    // The later of two goals that wait is the one that the earlier, a test, waits for.
                    if !matches!(goal, Goal::Distinct(..)) && (blocked.is_none() || !is_test(goal)) {
                        blocked = Some(unbound);
                    }
                    place += 1;
                }
                Err(obstacle) => return Err(obstacle),
            }
        }
        blocked.map_or(Ok(()), Err)?;
        // A later condition may have ruled out rows of an earlier one.
        for calculation in calculations.iter().rev().skip(1) {
            self.calculate(calculation, bindings)?;
        }
        goals.iter().try_for_each(|goal| match goal {
            Goal::Not(inner, _) => self.solve_negated(inner, bindings),
            _ => Ok(()),
        })
    }

    /// Narrows nothing, but keeps the values of the variables that only these goals bind.
    fn solve_negated(&mut self, goals: &[Goal<'a>], bindings: &Bindings) -> Result<(), Obstacle> {
        let mut inner = bindings.clone();
        self.solve(goals, &mut inner)?;
        for (index, values) in inner.iter().enumerate().filter(|&(index, _)| bindings[index].is_none()) {
            values.iter().try_for_each(|values| self.add(own_slot(self.site, Variable::new(index)), values))?;
        }
        Ok(())
    }

    fn bind_atom(&mut self, atom: &Atom, bindings: &mut Bindings) -> Result<(), Obstacle> {
        for (place, arg) in atom.args.iter().enumerate() {
            if !self.modes.is_given(atom.relation, place) {
                self.bind(Slot::Relation(atom.relation, place), arg, bindings)?;
            }
        }
        let (RelationId::TRUE, [Term::Compound(name, args)]) = (atom.relation, &atom.args[..]) else { return Ok(()) };
        for (place, arg) in args.iter().enumerate() {
            let (slot, endings) = (Slot::Function(*name, place), self.endings);
            self.spend(endings.len())?;
            for ending in endings.iter().filter(|ending| ending.slot == slot) {
                self.keep(arg, bindings, |value| !ending.ends_at(args.len(), value))?;
            }
            if let Some((listed, true)) = self.bases.get(&slot).cloned() {
                self.keep(arg, bindings, |value| value.number().is_none() || listed.contains(value))?;
            }
        }
        Ok(())
    }

    /// Passes on the arguments that a relation's rules rely on their callers for.
    fn ask(&mut self, atom: &Atom, span: &Span, bindings: &Bindings) -> Result<(), Obstacle> {
        let modes = self.modes;
        let given = || atom.args.iter().enumerate().filter(|&(place, _)| modes.is_given(atom.relation, place));
        given().try_for_each(|(_, arg)| require(variables([arg]), span, bindings))?;
        given().try_for_each(|(place, arg)| self.give(asked_slot(atom, place), arg, bindings))
    }

    /// Changes no binding if it fails with [`Obstacle::Unbound`].
    fn apply(&mut self, goal: &Goal<'a>, bindings: &mut Bindings) -> Result<(), Obstacle> {
        self.spend(1)?;
        match goal {
            Goal::Calculation(calculation) => self.calculate(calculation, bindings),
            Goal::Count(count) => self.count(count, bindings),
            Goal::Distinct([other, Term::Constant(name)] | [Term::Constant(name), other], tree) => {
                require(variables([other]), &tree.span, bindings)?;
                let excluded = self.constant(*name);
                self.keep(other, bindings, |value| value != excluded)
            }
            Goal::Same(site, [left, right], tree) => {
                let is_bound = |side| require(variables([side]), &tree.span, bindings);
                let (known, other) = match (is_bound(left), is_bound(right)) {
                    (Ok(()), Ok(())) => {
                        self.binding_sames.remove(site);
                        return Ok(());
                    }
                    (Ok(()), _) => (left, right),
                    (unbound, other) => other.or(unbound).map(|()| (right, left))?,
                };
                self.binding_sames.insert(*site);
                self.give(own_slot(*site, Variable(0)), known, bindings)?;
                self.bind(own_slot(*site, Variable(0)), other, bindings)
            }
            Goal::Any(branches, _) => {
                let mut joined: Option<Bindings> = None;
                for branch in branches {
                    let mut own = bindings.clone();
                    self.solve(branch, &mut own)?;
                    for (values, earlier) in own.iter_mut().zip(joined.iter().flatten()) {
                        self.spend(earlier.as_ref().map_or(0, Values::len))?;
                        *values = values.take().zip(earlier.as_ref()).map(|(mut values, earlier)| {
                            values.add(earlier);
                            values
                        });
                    }
                    joined = Some(own);
                }
                *bindings = joined.unwrap_or_else(|| vec![Some(Values::default()); bindings.len()]);
                Ok(())
            }
            Goal::Atom(atom, tree) => {
                self.ask(atom, &tree.span, bindings)?;
                self.bind_atom(atom, bindings)
            }
            Goal::Distinct(..) | Goal::Not(..) => Ok(()),
        }
    }

    fn calculate(&mut self, calculation: &Calculation, bindings: &mut Bindings) -> Result<(), Obstacle> {
        let Calculation { inputs, result, span, .. } = calculation;
        require(inputs.iter().copied(), span, bindings)?;
        let unused = Values::from_iter([Value::Number(0)]);
        let [firsts, seconds] =
            [0, 1].map(|at| inputs.get(at).and_then(|it| bindings[it.index()].clone()).unwrap_or(unused.clone()));
        let leaves: usize = calculation.operands.iter().map(|operand| operand.leaves().len()).sum();
        self.spend(firsts.len().saturating_mul(seconds.len()).saturating_mul(leaves.div_ceil(4)))?;
        for value in firsts.iter().chain(seconds.iter()) {
            if let Value::Name(name) = value
                && is_numeral(&self.names.symbols[name.index()])
            {
                return Err(Obstacle::NotWhole(name, span.clone()));
            }
        }

        let mut rows = Vec::new();
        for pair in firsts.iter().flat_map(|first| seconds.iter().map(move |second| [first, second])) {
            let input = |variable| inputs.iter().position(|&it| it == variable).map(|at| pair[at]);
            let number_of = |variable| input(variable)?.number();
            let overflow = |Overflow| Obstacle::Overflow(span.clone());
            let Some(result) = result else {
                rows.extend(calculation.compares(&number_of).map_err(overflow)?.then_some((pair, 0)));
                continue;
            };
            let [Some(low), Some(high)] = calculation.operand_values(&number_of).map_err(overflow)? else { continue };
            let (fixed, known) = match *result {
                Expression::Variable(variable) => (input(variable), bindings[variable.index()].as_ref()),
                Expression::Number(number) => (Some(Value::Number(number)), None),
                Expression::Apply(..) => continue,
            };
            let fits = |value| fixed.is_none_or(|it| it == value) && known.is_none_or(|it| it.contains(value));
            match known.filter(|_| low < high) {
                Some(known) => {
                    self.spend(known.len())?;
                    let within = known.iter().filter(|&it| fits(it)).filter_map(Value::number);
                    rows.extend(within.filter(|it| (low..=high).contains(it)).map(|number| (pair, number)));
                }
                None => {
                    self.spend((i64::from(high) - i64::from(low)).max(0) as usize)?;
                    let within = (low..=high).filter(|&number| fits(Value::Number(number)));
                    rows.extend(within.take(limits::TABLE_ROWS + 1).map(|number| (pair, number)));
                }
            }
            if rows.len() > limits::TABLE_ROWS {
                break;
            }
        }
        let (table, is_too_long) = (self.tables.entry(calculation.site).or_default(), rows.len() > limits::TABLE_ROWS);
        table.growths += usize::from(rows.len() > table.rows.len());
        for (at, input) in inputs.iter().enumerate() {
            bindings[input.index()] = Some(rows.iter().map(|(pair, _)| pair[at]).collect());
        }
        for variable in variables_in(result) {
            bindings[variable.index()] = Some(rows.iter().map(|&(_, number)| Value::Number(number)).collect());
        }
        table.rows = rows;
        if is_too_long { Err(Obstacle::TooMany) } else { Ok(()) }
    }

    fn count(&mut self, count: &Count<'a>, bindings: &mut Bindings) -> Result<(), Obstacle> {
        require(count.shared.iter().copied(), &count.span, bindings)?;
        let mut inner = vec![None; bindings.len()];
        for &variable in &count.shared {
            self.give(own_slot(count.site, variable), &Term::Variable(variable), bindings)?;
            inner[variable.index()] = bindings[variable.index()].clone();
        }
        self.solve(&count.condition, &mut inner)?;
        require(count.counted.iter().copied(), &count.span, &inner)?;
        let mut most = 1_usize;
        for &variable in &count.counted {
            let slot = own_slot(count.site, variable);
            self.give(slot, &Term::Variable(variable), &inner)?;
            most = most.saturating_mul(self.terms_in(slot, MOST_LEVELS)?);
        }
        if most > limits::COUNTED {
            return Err(Obstacle::TooManyToCount(count.span.clone()));
        }
        self.spend(most)?;
        let totals: Values = (0..=most as i32).map(Value::Number).collect();
        variables_in([&count.result]).into_iter().try_for_each(|it| self.narrow(it, totals.clone(), bindings))
    }

    /// How many terms a slot stands for. `usize::MAX` if some have more than `levels` levels.
    pub(super) fn terms_in(&mut self, slot: Slot, levels: usize) -> Result<usize, Obstacle> {
        let (values, mut total) = (self.read(slot), 0_usize);
        self.spend(values.len())?;
        for value in values.iter() {
            let mut instances = 1_usize;
            if let Value::Function(name, arity) = value {
                for place in 0..arity {
                    let inner =
                        if levels == 0 { usize::MAX } else { self.terms_in(Slot::Function(name, place), levels - 1)? };
                    if inner == usize::MAX {
                        return Ok(inner);
                    }
                    instances = instances.saturating_mul(inner);
                }
            }
            total = total.saturating_add(instances);
        }
        Ok(total)
    }
}

fn require(mut needed: impl Iterator<Item = Variable>, span: &Span, bindings: &Bindings) -> Result<(), Obstacle> {
    needed.find(|it| bindings[it.index()].is_none()).map_or(Ok(()), |it| Err(Obstacle::Unbound(it, span.clone())))
}
