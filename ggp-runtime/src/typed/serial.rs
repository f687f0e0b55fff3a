//! `serde` for the types of a generated module. Everything is written as GDL, never as bits or numbers.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::interpreted::{self, Interpreted};
use super::save::Save;
use super::{Fact, Generated, Match, Move, Percept, State};
use crate::Term;

/// Reads a string, and parses it.
pub fn deserialize_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(Error::custom)
}

/// Gives a type that prints and parses as GDL that form in `serde`.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_serde {
    ($type:ty) => {
        impl $crate::internal::serde::Serialize for $type {
            fn serialize<S: $crate::internal::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> $crate::internal::serde::Deserialize<'de> for $type {
            fn deserialize<D: $crate::internal::serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::internal::deserialize_text(deserializer)
            }
        }
    };
}

/// Stores a generic type as a plain one.
macro_rules! stored_as {
    ($($type:ty where $bound:ident, as $plain:ty: $to:expr, $from:expr;)*) => {$(
        impl<G: $bound> Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let to: fn(&Self) -> $plain = $to;
                to(self).serialize(serializer)
            }
        }

        impl<'de, G: $bound> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let from: fn($plain) -> Result<Self, Box<dyn std::error::Error>> = $from;
                from(Deserialize::deserialize(deserializer)?).map_err(Error::custom)
            }
        }
    )*};
}

/// A move or a percept.
#[derive(Serialize, Deserialize)]
struct OfRole {
    role: String,
    term: Term,
}

stored_as! {
    State<G> where Generated, as Vec<Term>:
        |state| state.facts().map(|fact| fact.term().clone()).collect(), |facts| Ok(Self::from_terms(&facts)?);
    Fact<G> where Generated, as Term: |fact| fact.term().clone(), |term| Ok(term.parse()?);
    Move<G> where Generated, as OfRole:
        |it| OfRole { role: it.role().to_string(), term: it.term().clone() },
        |it| Ok(Self::parse(it.role.parse()?, &it.term)?);
    Percept<G> where Generated, as OfRole:
        |it| OfRole { role: it.role().to_string(), term: it.term().clone() },
        |it| Ok(Self::parse(it.role.parse()?, &it.term)?);
    Match<G> where Generated, as Save: Save::of, |save| Ok(save.load()?);
    interpreted::State<G> where Interpreted, as Vec<Term>:
        |state| state.facts().collect(), |facts| Ok(Self::from_facts(&facts)?);
    interpreted::Move<G> where Interpreted, as OfRole:
        |it| OfRole { role: it.role_name().to_owned(), term: it.term() }, |it| Ok(Self::find(&it.role, &it.term)?);
}
