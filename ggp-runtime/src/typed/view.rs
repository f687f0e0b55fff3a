//! The way between numbered moves, facts and percepts, and the enums that a module has for their terms.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;
use std::sync::OnceLock;

use ggp_core::program::{Home, Program};

use super::cursor::Words;
use super::turns::TurnSigns;
use super::{Generated, ParseError};
use crate::Term;

/// A Rust type for some terms of a game: an enum of its module, an integer, or text. It prints as GDL.
pub trait TypedTerm: Copy + Debug + Display + Ord + Hash + Send + Sync + 'static {
    #[doc(hidden)]
    fn from_term(term: &'static Term) -> Option<Self>;
}

macro_rules! numerals {
    ($($type:ty)*) => {$(
        impl TypedTerm for $type {
            fn from_term(term: &Term) -> Option<Self> {
                // `01` and `+1` are other symbols than `1`.
                term.parse().ok().filter(|number: &Self| *term == number.to_string())
            }
        }
    )*};
}

numerals!(u8 u16 u32 u64 i8 i16 i32 i64);

impl TypedTerm for &'static str {
    fn from_term(term: &'static Term) -> Option<Self> {
        Some(term)
    }
}

/// Prints a function with its arguments.
pub fn write_term(f: &mut fmt::Formatter<'_>, name: &str, args: &[&dyn Display]) -> fmt::Result {
    f.pad(&(args.iter().fold(format!("({name}"), |text, arg| format!("{text} {arg}")) + ")"))
}

/// The one of `values` that `text` spells, in any case and spacing. `expected` says what they are.
pub fn parse_value<T: TypedTerm>(text: &str, values: &[T], expected: &str) -> Result<T, ParseError> {
    let terms: Vec<_> = values.iter().map(|value| Term::from(&value.to_string())).collect();
    let place = Term::parse(text).and_then(|term| term.find_in(&terms));
    place.map(|place| values[place]).ok_or_else(|| ParseError::new(text, expected))
}

/// Some numbered terms as values, and the way back.
pub(super) struct Numbered<T> {
    pub values: Vec<T>,
    sorted: Vec<(T, u32)>,
}

impl<T: TypedTerm> Numbered<T> {
    fn new(terms: impl IntoIterator<Item = &'static Term>) -> Self {
        let read = |term| T::from_term(term).expect("a module's enums cover its terms");
        let values: Vec<T> = terms.into_iter().map(read).collect();
        let mut sorted: Vec<_> = values.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        Self { values, sorted }
    }

    #[inline]
    pub(super) fn number(&self, value: T) -> Option<usize> {
        self.sorted.binary_search_by_key(&value, |entry| entry.0).ok().map(|place| self.sorted[place].1 as usize)
    }
}

/// What a game works out from its program when it is first needed. Tables in the module would cost rustc time.
pub struct Tables<G: Generated> {
    pub(super) fluents: Numbered<G::Fluent>,
    /// By role, as are the sights.
    pub(super) actions: Vec<Numbered<G::Action>>,
    pub(super) sights: Vec<Numbered<G::Sight>>,
    /// The number of the fact behind each bit of a state, if there is one.
    pub(super) fact_of_bit: Vec<Option<u32>>,
    /// For each phase, the facts that hold by the phase alone.
    pub(super) facts_of_phase: Vec<G::FactWords>,
    pub(super) turn_signs: OnceLock<TurnSigns<G>>,
}

impl<G: Generated> Default for Tables<G> {
    fn default() -> Self {
        let program: &'static Program = G::ground().program();
        let mut fact_of_bit = vec![None; 64 * G::StateWords::LENGTH];
        let mut facts_of_phase = vec![G::FactWords::ZERO; program.period()];
        for (fact, (_, home)) in program.facts.iter().enumerate() {
            match *home {
                Home::Bit(bit) => fact_of_bit[bit as usize] = Some(fact as u32),
                Home::Phases(phases) => (facts_of_phase.iter_mut().enumerate())
                    .for_each(|(phase, it)| it.as_mut()[fact / 64] |= u64::from(phases >> phase & 1) << (fact % 64)),
            }
        }
        Self {
            fluents: Numbered::new(program.facts.iter().map(|(term, _)| term)),
            actions: program.moves.iter().map(Numbered::new).collect(),
            sights: (0..program.roles.len()).map(|role| Numbered::new(program.percept_terms(role))).collect(),
            fact_of_bit,
            facts_of_phase,
            turn_signs: OnceLock::new(),
        }
    }
}

/// The one of the game's moves, of any role, that `text` spells.
pub fn parse_action<G: Generated>(text: &str) -> Result<G::Action, ParseError> {
    let action = G::ROLES.iter().find_map(|&role| super::Move::<G>::parse(role, text).ok());
    action.map(super::Move::action).ok_or_else(|| ParseError::new(text, "a move of this game"))
}

/// The one of the game's percepts, of any role, that `text` spells.
pub fn parse_sight<G: Generated>(text: &str) -> Result<G::Sight, ParseError> {
    let percept = G::ROLES.iter().find_map(|&role| super::Percept::<G>::parse(role, text).ok());
    percept.map(super::Percept::sight).ok_or_else(|| ParseError::new(text, "a percept of this game"))
}
