//! The values that each argument can have in play, and from those the rows that each built-in condition needs.
//!
//! This is a fixed point over one set for each [`Slot`]. It errs towards more values: it ignores negations, and which
//! values go together. So a table has every row that play can ask for. Sets only grow, and a budget ends the growth.

mod built_ins;
mod conditions;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::endings::Ending;
use super::expression::number;
use super::goal::{INPUTS, Rule, Site};
use super::modes::Modes;
use super::values::{Value, Values};
use crate::front::clause::Program;
use crate::front::limits;
use crate::rules::{RelationId, Slot, Span, Symbol, Term, Variable};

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
