//! Sets of the values that an argument or a variable can have.

use std::rc::Rc;

use crate::rules::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Number(i32),
    Name(Symbol),
    /// Any term with this function and arity, whose arguments are among the values of that function's slots.
    Function(Symbol, usize),
}

impl Value {
    pub(super) fn number(self) -> Option<i32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// In ascending order. Clones share their data.
#[derive(Clone, Default)]
pub(super) struct Values(Rc<Vec<Value>>);

impl Values {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Value> + Clone {
        self.0.iter().copied()
    }

    pub(super) fn contains(&self, value: Value) -> bool {
        self.0.binary_search(&value).is_ok()
    }

    pub(super) fn filter(&self, test: impl Fn(Value) -> bool) -> Self {
        Self(Rc::new(self.iter().filter(|&value| test(value)).collect()))
    }

    /// Whether any of `other` was new.
    pub(super) fn add(&mut self, other: &Self) -> bool {
        let new = other.filter(|value| !self.contains(value));
        if new.len() > 0 {
            let values = Rc::make_mut(&mut self.0);
            let is_in_order = values.last() < new.0.first();
            values.extend(new.iter());
            if !is_in_order {
                // This sort merges the two runs in linear time.
                values.sort();
            }
        }
        new.len() > 0
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        Self(Rc::new(values))
    }
}
