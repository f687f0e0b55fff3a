//! Follows values through a calculation or a count, and notes the rows that its table needs.

use super::{Bindings, Flow, MOST_LEVELS, Obstacle, own_slot, require};
use crate::front::limits;
use crate::front::standard::numbers::expression::{Expression, Overflow, is_numeral, variables_in};
use crate::front::standard::numbers::goal::{Calculation, Count, Kind};
use crate::front::standard::numbers::values::{Value, Values};
use crate::rules::{Term, Variable};

impl Calculation {
    /// Whether a comparison holds. `leq` fails for anything but numbers.
    pub(in crate::front::standard::numbers) fn compares(
        &self,
        number_of: &impl Fn(Variable) -> Option<i32>,
    ) -> Result<bool, Overflow> {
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

impl<'a> Flow<'_, 'a> {
    pub(super) fn calculate(&mut self, calculation: &Calculation, bindings: &mut Bindings) -> Result<(), Obstacle> {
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

    pub(super) fn count(&mut self, count: &Count<'a>, bindings: &mut Bindings) -> Result<(), Obstacle> {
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
}
