//! A program as bytes, which rustc embeds far more quickly than it builds an expression.
//!
//! Only the runtime of the compiler that wrote them reads them; the version guards against a mix.

use super::{
    Binary, Block, Choice, FixedFacts, Home, INTERFACE, InvalidScoreCase, InvalidScoreProgram, Invariants, Kernel,
    LaneChoice, LanePhase, LaneProgram, Op, PerceptProgram, Place, Program, ScalarPhase, ScalarProgram, StaleEndings,
    Unary,
};
use crate::hints::Ceiling;
use crate::{BitSet, BitSymmetry, Hints, Move, Pattern, Role, Scope, StepCounter, Term, Weights};

impl Program {
    /// The bytes that [`Program::from_bytes`] reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        INTERFACE.write(&mut bytes);
        self.write(&mut bytes);
        bytes
    }

    /// Reads a program, or returns `None` if the bytes are not one of this version.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        (u32::read(&mut bytes)? == INTERFACE).then(|| Self::read(&mut bytes))?.filter(|_| bytes.is_empty())
    }
}

trait Stored: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

impl Stored for u8 {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off_first().copied()
    }
}

/// Seven bits a byte, low bits first.
impl Stored for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = u8::read(bytes)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u64).write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        (0..u64::read(bytes)?).map(|_| T::read(bytes)).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(self.is_some().into());
        self.iter().for_each(|item| item.write(out));
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        if u8::read(bytes)? == 0 { Some(None) } else { T::read(bytes).map(Some) }
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::read(bytes)?, B::read(bytes)?))
    }
}

/// Stores a type as another one.
macro_rules! stored_as {
    ($($type:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $other = $to;
                to(self).write(out);
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                let from: fn($other) -> Option<Self> = $from;
                from(<$other>::read(bytes)?)
            }
        }
    )*};
}

stored_as! {
    u32 as u64: |&number| number.into(), |number| number.try_into().ok();
    u16 as u64: |&number| number.into(), |number| number.try_into().ok();
    // The sign goes in the lowest bit, so that small numbers take one byte.
    i16 as u16: |&number| (number << 1 ^ number >> 15) as u16, |code| Some((code >> 1) as i16 ^ -((code & 1) as i16));
    Move as u32: |action| action.index() as u32, |number| Some(Move::new(number as usize));
    Role as usize: |role| role.index(), |number| Some(Role::new(number));
    f32 as u32: |number| number.to_bits(), |bits| Some(f32::from_bits(bits));
    String as Vec<u8>: |text| text.as_bytes().to_vec(), |bytes| String::from_utf8(bytes).ok();
    usize as u64: |&number| number as u64, |number| number.try_into().ok();
    Term as Vec<(String, usize)>:
        |term| term.symbols().map(|(name, arity)| (name.to_owned(), arity)).collect(), Term::from_symbols;
    [u32; 3] as Vec<u32>: |numbers| numbers.to_vec(), |numbers| numbers.try_into().ok();
    [u32; 64] as Vec<u32>: |numbers| numbers.to_vec(), |numbers| numbers.try_into().ok();
    BitSet as Vec<u64>: |bits| bits.0.clone(), |words| Some(BitSet(words));
    Kernel as Vec<Block>: |kernel| kernel.0.clone(), |blocks| Some(Kernel(blocks));
}

/// Stores a struct as its fields.
macro_rules! stored_struct {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Stored::read(bytes)?),* })
            }
        }
    )*};
}

stored_struct! {
    Program { rules, roles, moves, facts, initial, invariants, scalar, lanes, percepts, invalid_scores, hints, network }
    Invariants { phases, rewrite_phases, exclusive, filled, endings }
    FixedFacts { holding, absent }
    StaleEndings { facts, groups, by_phase }
    Weights { matches, facts, bias, outputs, patterns, playout_share }
    Pattern { family, facts, tables }
    Scope { kind, bits }
    Hints { counter, subgames, ceilings, symmetries, scopes }
    BitSymmetry { bits, roles }
    StepCounter { bits, steps, horizon }
    Ceiling { score, set, clear }
    InvalidScoreProgram { file, facts, groups, cases }
    InvalidScoreCase { role, value, nearest, line, column, condition }
    PerceptProgram { terms, slots, table, phases }
    ScalarProgram { slots, table, phases }
    ScalarPhase { look, advance, score, choices }
    LaneProgram { slots, fact_bits, goals, phases, score }
    LanePhase { look, record, advance, choices }
    LaneChoice { possible, places, sampled }
    Place { legal, fact, row, column }
    Block { ops, repeat_while }
}

/// Stores an enum as a tag and the fields of the variant.
macro_rules! stored_enum {
    ($($type:ident { $($tag:literal => $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* })*) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($item),*))? $({$($field),*})? => {
                        out.push($tag);
                        $($($item.write(out);)*)?
                        $($($field.write(out);)*)?
                    }
                )*}
            }

            fn read(bytes: &mut &[u8]) -> Option<Self> {
                match u8::read(bytes)? {
                    $($tag => {
                        $($(let $item = Stored::read(bytes)?;)*)?
                        $($(let $field = Stored::read(bytes)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({$($field),*})?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

stored_enum! {
    Home { 0 => Bit(bit), 1 => Phases(phases) }
    Choice { 0 => Forced(action), 1 => Among { slot, moves, likely } }
    Unary { 0 => Not, 1 => Any, 2 => Spread(bit), 3 => Left(bits), 4 => Right(bits) }
    Binary { 0 => And, 1 => Or, 2 => Xor, 3 => AndNot }
    Op {
        0 => Load(slot), 1 => Store(slot, a), 2 => Const(word), 3 => Unary(op, a), 4 => Binary(op, a, b),
        5 => Ternary(table, values), 6 => Row { slot, rows, width }, 7 => Lookup(row, offset),
        8 => Scan { start, work }
    }
}
