//! Numbers the values of an argument's type from 0, both here and in generated code, so that they can index a table.

use ggp_core::Term;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::block::number;
use super::domains::{Domains, Enum, Field, Form, Range, Type, numeral};
use super::enums::{applied, bindings, ident, integer};

/// A type with more values gets no ranks.
const MOST_RANKS: usize = 1 << 16;

impl Range {
    fn count(self) -> Option<usize> {
        usize::try_from(self.1.checked_sub(self.0)?).ok().filter(|&last| last < MOST_RANKS).map(|last| last + 1)
    }
}

impl Domains<'_> {
    /// How many ranks the values of these fields have together, if they have any.
    pub(super) fn count(&self, fields: &[Field]) -> Option<usize> {
        let times = |count: usize, field: &Field| count.checked_mul(self.count_of(field.kind)?);
        fields.iter().try_fold(1, times).filter(|&count| count <= MOST_RANKS)
    }

    /// The rank of `args`, of which the last counts least. The fields must have a [count](Self::count).
    pub(super) fn rank(&self, fields: &[Field], args: &[Term]) -> usize {
        let step = |rank: usize, (field, arg): (&Field, _)| {
            rank * self.count_of(field.kind).unwrap_or(0) + self.rank_of(field.kind, arg)
        };
        fields.iter().zip(args).fold(0, step)
    }

    /// An expression for the same, of variables. It returns `None` for a number outside its range.
    pub(super) fn rank_expression(&self, fields: &[Field], args: impl Iterator<Item = Ident>) -> TokenStream {
        let terms = fields.iter().zip(args).enumerate().map(|(place, (field, arg))| {
            let rank = match field.kind {
                Type::Integer(range) => integer_rank(range, &arg),
                Type::Enum(own) if !self.enums[own].is_flat() => quote!(#arg.rank()?),
                _ => quote!(#arg as usize),
            };
            let weight = self.count(&fields[place + 1..]).filter(|&weight| weight > 1).map(number);
            weight.map_or_else(|| rank.clone(), |weight| quote!(#rank * #weight))
        });
        if fields.is_empty() { quote!(0) } else { quote!(#(#terms)+*) }
    }

    /// The method that [`Self::rank_expression`] calls on an enum with fields.
    pub(super) fn rank_method(&self, own: &Enum) -> Option<TokenStream> {
        let starts = self.starts(own)?;
        let arms = own.variants.iter().zip(&starts).map(|(variant, &start)| {
            let (bound, start) = (applied(variant, bindings(variant)), number(start));
            let rank = (!variant.fields.is_empty()).then(|| self.rank_expression(&variant.fields, bindings(variant)));
            let rank = rank.into_iter();
            quote!(Self::#bound => #start #(+ #rank)*,)
        });
        let numbers = own.numbers.map(|range| {
            let (start, rank) = (number(starts[own.variants.len()]), integer_rank(range, &ident("number")));
            quote!(Self::Number(number) => #start + #rank,)
        });
        Some(quote!(#[inline] fn rank(self) -> Option<usize> { Some(match self { #(#arms)* #numbers }) }))
    }

    /// The first rank of each variant, that of the numbers, and the count.
    fn starts(&self, own: &Enum) -> Option<Vec<usize>> {
        let counts = own.variants.iter().map(|variant| self.count(&variant.fields));
        let mut starts = vec![0];
        for count in counts.chain([own.numbers.map_or(Some(0), Range::count)]) {
            starts.push(starts.last()? + count?);
        }
        (!own.has_other).then_some(starts)
    }

    fn count_of(&self, kind: Type) -> Option<usize> {
        match kind {
            Type::Integer(range) => range.count(),
            Type::Role => Some(self.roles.len()),
            Type::Enum(place) if self.enums[place].is_flat() => Some(self.enums[place].variants.len()),
            Type::Enum(place) => self.starts(&self.enums[place])?.pop(),
            Type::Text => None,
        }
    }

    fn rank_of(&self, kind: Type, term: &Term) -> usize {
        let rank = || match kind {
            Type::Integer(Range(least, _)) => Some((numeral(term)? - least) as usize),
            Type::Role => self.roles.iter().position(|role| role == term),
            Type::Text => None,
            Type::Enum(place) => {
                let own = &self.enums[place];
                match own.form(term) {
                    Form::Variant(nth, _) if own.is_flat() => Some(nth),
                    Form::Variant(nth, it) => Some(self.starts(own)?[nth] + self.rank(&it.fields, term.args())),
                    Form::Number(it) => Some(self.starts(own)?[own.variants.len()] + (it - own.numbers?.0) as usize),
                    Form::Other => None,
                }
            }
        };
        rank().expect("the type has a count, and this term")
    }
}

fn integer_rank(range: Range, variable: &Ident) -> TokenStream {
    let (least, count) = (integer(range.0), number(range.count().unwrap_or(0)));
    quote!(internal::rank(#variable, #least, #count)?)
}
