//! Arithmetic on whole numbers of 32 bits.

use crate::diagnostics::render::Diagnostic;
use crate::front::lower::{Lowered, call};
use crate::front::tree::Tree;
use crate::rules::Variable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    Plus,
    Minus,
    Times,
    /// It rounds down.
    Quotient,
    Min,
    Max,
    /// It has the sign of the divisor, to go with a quotient that rounds down.
    Remainder,
    Abs,
    /// It changes no whole number. Sheets for Epilog, which has fractions, put it round a quotient.
    Floor,
}

/// Each function with its name, and the least and most arguments that it takes.
const FUNCTIONS: [(Function, &str, usize, usize); 9] = [
    (Function::Plus, "plus", 1, usize::MAX),
    (Function::Minus, "minus", 2, usize::MAX),
    (Function::Times, "times", 1, usize::MAX),
    (Function::Quotient, "quotient", 2, usize::MAX),
    (Function::Min, "min", 1, usize::MAX),
    (Function::Max, "max", 1, usize::MAX),
    (Function::Remainder, "remainder", 2, 2),
    (Function::Abs, "abs", 1, 1),
    (Function::Floor, "floor", 1, 1),
];

impl Function {
    pub(super) fn of(name: &str, arity: usize) -> Option<Self> {
        FUNCTIONS.iter().find(|&&(_, it, least, most)| it == name && (least..=most).contains(&arity)).map(|it| it.0)
    }

    /// The function that is also a relation with this many arguments, of which the last is its value.
    pub(super) fn of_relation(name: &str, arity: usize) -> Option<Self> {
        let function = Self::of(name, arity.checked_sub(1).filter(|&operands| operands >= 2)?)?;
        (function != Self::Remainder).then_some(function)
    }

    pub(super) fn name(self) -> &'static str {
        FUNCTIONS[self as usize].1
    }

    /// `None` for a division by zero.
    fn combine(self, a: i64, b: i64) -> Option<i64> {
        let quotient = || (a * b.signum()).checked_div_euclid(b.abs());
        Some(match self {
            Self::Plus => a + b,
            Self::Minus => a - b,
            Self::Times => a * b,
            Self::Quotient => quotient()?,
            Self::Remainder => a - b * quotient()?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Abs | Self::Floor => a,
        })
    }
}

pub(super) enum Expression {
    Number(i32),
    Variable(Variable),
    Apply(Function, Vec<Expression>),
}

/// A value does not fit in 32 bits.
pub(super) struct Overflow;

/// The number that a name spells. `01` and `+1` are other names than `1`, and so no numbers.
pub(super) fn number(name: &str) -> Option<i32> {
    name.parse().ok().filter(|value: &i32| value.to_string() == name)
}

/// Whether anyone would take a name for a number, as with `2.5`, `07` and `5000000000`.
pub(super) fn is_numeral(name: &str) -> bool {
    let mut parts = name.strip_prefix(['-', '+']).unwrap_or(name).splitn(2, '.');
    parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Expression {
    /// `variable` numbers a tree that is a variable.
    pub(super) fn read<'a>(tree: &Tree<'a>, variable: &mut impl FnMut(&Tree<'a>) -> Option<Variable>) -> Lowered<Self> {
        if let Some(variable) = variable(tree) {
            return Ok(Self::Variable(variable));
        }
        let (name, args) = call(tree)?;
        let (message, help) = match (number(&name), Function::of(&name, args.len()), args) {
            (Some(value), _, []) => return Ok(Self::Number(value)),
            (_, Some(function), _) => {
                return args
                    .iter()
                    .map(|arg| Self::read(arg, variable))
                    .collect::<Lowered<_>>()
                    .map(|it| Self::Apply(function, it));
            }
            (.., []) => (
                format!("`{name}` is not a number"),
                "numbers are whole and have 32 bits; to name one, write `(#const size 8)` or `#const size = 8`"
                    .to_owned(),
            ),
            _ => (
                format!("there is no function `{name}` with {}", crate::front::arguments(args.len())),
                format!("the functions are {}", FUNCTIONS.map(|it| format!("`{}`", it.1)).join(", ")),
            ),
        };
        Err(Box::new(Diagnostic::error(message).at(tree.span.clone(), "this is calculated with").help(help)))
    }

    /// Its numbers and variables, from left to right.
    pub(super) fn leaves(&self) -> Vec<&Self> {
        if let Self::Apply(_, operands) = self { operands.iter().flat_map(Self::leaves).collect() } else { vec![self] }
    }

    /// `None` if it divides by zero.
    pub(super) fn value(&self, value_of: &impl Fn(Variable) -> i32) -> Result<Option<i32>, Overflow> {
        let (function, operands) = match self {
            Self::Number(value) => return Ok(Some(*value)),
            Self::Variable(variable) => return Ok(Some(value_of(*variable))),
            Self::Apply(function, operands) => (*function, operands),
        };
        let mut total = None;
        for operand in operands {
            let Some(value) = operand.value(value_of)?.map(i64::from) else { return Ok(None) };
            let combined = match total {
                Some(total) => function.combine(i64::from(total), value),
                None => Some(if function == Function::Abs { value.abs() } else { value }),
            };
            let Some(combined) = combined else { return Ok(None) };
            total = Some(i32::try_from(combined).map_err(|_| Overflow)?);
        }
        Ok(total)
    }
}

/// The variables of some expressions, each once.
pub(super) fn variables_in<'e>(expressions: impl IntoIterator<Item = &'e Expression>) -> Vec<Variable> {
    let leaves = expressions.into_iter().flat_map(Expression::leaves);
    let mut found: Vec<_> =
        leaves.filter_map(|it| if let Expression::Variable(it) = it { Some(*it) } else { None }).collect();
    found.sort_unstable();
    found.dedup();
    found
}

/// The value of a constant's declaration.
pub(in crate::front::standard) fn constant_value(tree: &Tree<'_>) -> Lowered<i32> {
    let value = match tree.variables().next() {
        None => Expression::read(tree, &mut |_| None)?.value(&|_| 0).ok().flatten(),
        Some(_) => None,
    };
    let fault =
        || Diagnostic::error("this has no value").at(tree.span.clone(), "a constant is a whole number of 32 bits");
    value.ok_or_else(|| Box::new(fault()))
}
