//! Straight-line code over a frame of slots: the one form that every fast engine runs.
//!
//! A slot holds a word in scalar code, and one bit for each lane in lanes code.

use std::fmt;

/// The result of the operation at this place in its [`Block`].
pub type Value = u32;

/// An operation on one value. All but `Not` are for scalar code only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Flips every bit.
    Not,
    /// All ones if any bit is set.
    Any,
    /// All ones if this bit is set.
    Spread(u8),
    /// A shift towards the high bits.
    Left(u8),
    /// A shift towards the low bits.
    Right(u8),
}

impl Unary {
    /// Its result on one word.
    #[inline(always)]
    pub fn apply(self, word: u64) -> u64 {
        match self {
            Self::Not => !word,
            Self::Any => u64::from(word != 0).wrapping_neg(),
            Self::Spread(bit) => (word.wrapping_shr(bit.into()) & 1).wrapping_neg(),
            Self::Left(bits) => word.wrapping_shl(bits.into()),
            Self::Right(bits) => word.wrapping_shr(bits.into()),
        }
    }
}

/// A bitwise operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// `a & b`
    And,
    /// `a | b`
    Or,
    /// `a ^ b`
    Xor,
    /// `a & !b`
    AndNot,
}

impl Binary {
    /// Its result on two words.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
        }
    }
}

/// One step of a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// What a slot holds now.
    Load(u32),
    /// Writes a slot. It has no result.
    Store(u32, Value),
    /// A word. In lanes code, all zeros or all ones.
    Const(u64),
    /// See [`Unary`].
    Unary(Unary, Value),
    /// See [`Binary`].
    Binary(Binary, Value, Value),
    /// Any function of three values, for lanes only: bit `4a + 2b + c` of the table is the result.
    Ternary(u8, [Value; 3]),
    /// Where the table's row for a move starts: `min(slot, rows - 1) * width`.
    Row {
        /// Holds the number of the move.
        slot: u32,
        /// How many moves the role has.
        rows: u32,
        /// The words in a row.
        width: u32,
    },
    /// The table's word at an offset from a [`Op::Row`].
    Lookup(Value, u32),
    /// Runs a [`Scan`](super::Scan), for scalar code only. It has no result, and its block has nothing but scans.
    Scan {
        /// Where it is in the table.
        start: u32,
        /// About how many other operations take as long.
        work: u32,
    },
}

impl Op {
    /// The values that it reads.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let (values, count) = match *self {
            Self::Load(_) | Self::Const(_) | Self::Row { .. } | Self::Scan { .. } => ([0; 3], 0),
            Self::Store(_, a) | Self::Unary(_, a) | Self::Lookup(a, _) => ([a; 3], 1),
            Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Ternary(_, values) => (values, 3),
        };
        values.into_iter().take(count)
    }

    /// The same operation on other values.
    #[must_use]
    pub fn map(self, mut map: impl FnMut(Value) -> Value) -> Self {
        match self {
            Self::Load(_) | Self::Const(_) | Self::Row { .. } | Self::Scan { .. } => self,
            Self::Store(slot, a) => Self::Store(slot, map(a)),
            Self::Unary(op, a) => Self::Unary(op, map(a)),
            Self::Binary(op, a, b) => Self::Binary(op, map(a), map(b)),
            Self::Ternary(table, values) => Self::Ternary(table, values.map(map)),
            Self::Lookup(row, offset) => Self::Lookup(map(row), offset),
        }
    }

    /// Whether it computes something, as against moving or naming a value.
    pub fn is_work(&self) -> bool {
        !matches!(self, Self::Load(_) | Self::Store(..) | Self::Const(_))
    }

    /// Where its scan is in the table, if it is one.
    pub fn scan(&self) -> Option<usize> {
        if let Self::Scan { start, .. } = *self { Some(start as usize) } else { None }
    }
}

/// The function with the truth table of an [`Op::Ternary`], on words.
#[inline(always)]
pub(crate) fn ternary(table: u8, [a, b, c]: [u64; 3]) -> u64 {
    let entry = |index: u8| Unary::Spread(index).apply(table.into());
    let select = |by: u64, set: u64, clear: u64| (by & set) | (!by & clear);
    let half =
        |first: u8| select(b, select(c, entry(first + 3), entry(first + 2)), select(c, entry(first + 1), entry(first)));
    select(a, half(4), half(0))
}

/// Operations that run in order. Blocks pass values to each other only through slots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// Each reads only values before it.
    pub ops: Vec<Op>,
    /// The block runs again while this value has a bit set. That is how recursive rules settle.
    pub repeat_while: Option<Value>,
}

/// Blocks that run in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kernel(pub Vec<Block>);

impl Kernel {
    /// Its operations.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.0.iter().flat_map(|block| &block.ops)
    }

    /// How many operations compute something. A scan counts as those that take as long.
    pub fn work(&self) -> usize {
        self.ops().map(|op| if let Op::Scan { work, .. } = *op { work as usize } else { op.is_work().into() }).sum()
    }
}

/// What code may touch.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub slots: usize,
    /// The length of the move table; `None` for lanes code.
    pub table: Option<usize>,
}

impl Bounds {
    /// Whether `kernel` stays inside the frame and the table. Assembled code relies on this.
    pub(crate) fn admit(self, kernel: &Kernel) -> bool {
        kernel.0.iter().all(|block| {
            if block.ops.iter().any(|op| op.scan().is_some()) {
                // A scan checks its own places as it runs.
                return self.table.is_some()
                    && block.repeat_while.is_none()
                    && block.ops.iter().all(|op| op.scan().is_some());
            }
            let is_value = |value: Value, before: usize| {
                (value as usize) < before && !matches!(block.ops[value as usize], Op::Store(..))
            };
            block.repeat_while.is_none_or(|value| is_value(value, block.ops.len()))
                && (block.ops.iter().enumerate())
                    .all(|(at, op)| op.operands().all(|value| is_value(value, at)) && self.admit_op(*op, block))
        })
    }

    fn admit_op(self, op: Op, block: &Block) -> bool {
        let (is_scalar, table) = (self.table.is_some(), self.table.unwrap_or(0) as u64);
        match op {
            Op::Load(slot) | Op::Store(slot, _) => (slot as usize) < self.slots,
            Op::Const(word) => is_scalar || word == 0 || word == u64::MAX,
            Op::Unary(Unary::Not, _) | Op::Binary(..) => true,
            Op::Unary(Unary::Any, _) => is_scalar,
            Op::Unary(Unary::Spread(bits) | Unary::Left(bits) | Unary::Right(bits), _) => is_scalar && bits < 64,
            Op::Ternary(..) => !is_scalar,
            Op::Scan { .. } => false,
            Op::Row { slot, rows, width } => {
                is_scalar && (slot as usize) < self.slots && rows > 0 && u64::from(width) <= table
            }
            Op::Lookup(row, offset) => matches!(block.ops[row as usize],
                Op::Row { rows, width, .. } if u64::from(rows - 1) * u64::from(width) + u64::from(offset) < table),
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in &self.0 {
            for (at, op) in block.ops.iter().enumerate() {
                match *op {
                    Op::Load(slot) => writeln!(f, "  v{at} = [{slot}]"),
                    Op::Store(slot, a) => writeln!(f, "  [{slot}] = v{a}"),
                    Op::Const(word) => writeln!(f, "  v{at} = {word:#x}"),
                    Op::Unary(op, a) => writeln!(f, "  v{at} = {op:?} v{a}"),
                    Op::Binary(op, a, b) => writeln!(f, "  v{at} = {op:?} v{a} v{b}"),
                    Op::Ternary(table, [a, b, c]) => writeln!(f, "  v{at} = Ternary({table:#04x}) v{a} v{b} v{c}"),
                    Op::Row { slot, width, .. } => writeln!(f, "  v{at} = [{slot}] * {width}"),
                    Op::Lookup(row, offset) => writeln!(f, "  v{at} = table[v{row} + {offset}]"),
                    Op::Scan { start, work } => writeln!(f, "  scan table[{start}], for about {work} operations"),
                }?;
            }
            match block.repeat_while {
                Some(value) => writeln!(f, "  repeat while v{value}"),
                None => writeln!(f, "  end"),
            }?;
        }
        Ok(())
    }
}
