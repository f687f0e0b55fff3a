//! Follows values through one rule: from the slots that its conditions read to those of its head.

use super::{Bindings, Flow, Obstacle, own_slot, require};
use crate::front::safety::role_variable;
use crate::front::standard::numbers::goal::{Calculation, Goal, Rule};
use crate::front::standard::numbers::values::Values;
use crate::rules::{Atom, RelationId, Slot, Span, Term, Variable, variables};

/// The slot for what callers give in one argument. It lies past the arguments that the relation has.
fn asked_slot(atom: &Atom, place: usize) -> Slot {
    Slot::Relation(atom.relation, atom.args.len() + place)
}

impl<'a> Flow<'_, 'a> {
    pub(super) fn follow(&mut self, rule: &Rule<'a>) -> Result<(), Obstacle> {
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
    pub(super) fn solve(&mut self, goals: &[Goal<'a>], bindings: &mut Bindings) -> Result<(), Obstacle> {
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
}
