//! The methods by which a state is read: a value for facts that exclude each other, and a test for the rest.
//!
//! The arguments pick a row of a constant table, which has masks for the words that hold those facts. A relation that
//! is too large or too irregular for that is searched for among the facts that hold.

use ggp_core::Term;
use ggp_core::program::{Home, Program};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::block::{number, word};
use super::domains::{Domains, Field, Form, Variant};
use super::enums::{applied, bindings, ident, pattern};
use super::names::{self, Taken};
use crate::structure::functions::Function;
use crate::support::FxIndexSet;

/// The most numbers in the tables of all accessors.
const MOST_TABLE_ENTRIES: usize = 16_000;

/// The facts of each variant of `Fluent`, by their numbers.
pub(super) fn relations(domains: &Domains, program: &Program) -> Vec<Vec<usize>> {
    let fluent = &domains.enums[Domains::FLUENT];
    let mut relations = vec![Vec::new(); fluent.variants.len()];
    for (fact, (term, _)) in program.facts.iter().enumerate() {
        if let Form::Variant(place, _) = fluent.form(term) {
            relations[place].push(fact);
        }
    }
    relations
}

/// The type `Relations`, and its methods. `functions` says what was proved of each of the [`relations`].
pub(super) fn items(domains: &Domains, program: &Program, functions: &[Option<Function>]) -> Vec<TokenStream> {
    let words = number(program.initial.len());
    let mut items = vec![quote! {
        /// The facts of a [`State`], by relation. A state dereferences to this, so call these methods on the state.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct Relations([u64; #words]);
    }];
    let (mut taken, mut entries_left) = (Taken::methods(), MOST_TABLE_ENTRIES);
    let variants = domains.enums[Domains::FLUENT].variants.iter().zip(relations(domains, program));
    for (place, ((variant, facts), function)) in variants.zip(functions).enumerate() {
        let name = names::snake(variant.example.name()).unwrap_or_else(|| format!("fact{}", place + 1));
        let name = taken.first_free([name], &[("get_", ""), ("", "_facts")]);
        let (keys, values) = variant.fields.split_at(function.map_or(variant.fields.len(), |it| it.keys));
        let facts = facts.into_iter().map(|fact| (program.facts[fact].0.args(), program.facts[fact].1)).collect();
        let accessor = Accessor { domains, program, variant, name, keys, values, facts };
        let methods = accessor.methods(function.is_some_and(|it| it.is_total), &mut entries_left);
        items.push(quote!(impl Relations { #methods }));
    }
    items
}

struct Accessor<'a, 't> {
    domains: &'a Domains<'t>,
    program: &'a Program,
    variant: &'a Variant<'t>,
    name: String,
    /// The arguments that the caller gives, and those that follow from them. A test has none of those.
    keys: &'a [Field],
    values: &'a [Field],
    /// The arguments and the home of each fact.
    facts: Vec<(&'a [Term], Home)>,
}

fn tuple(items: impl Iterator<Item = impl quote::ToTokens>) -> TokenStream {
    let items: Vec<_> = items.collect();
    if let [only] = &items[..] { quote!(#only) } else { quote!((#(#items),*)) }
}

impl Accessor<'_, '_> {
    fn methods(&self, is_total: bool, entries_left: &mut usize) -> TokenStream {
        let (name, getter, pattern) = (ident(&self.name), format_ident!("get_{}", self.stem()), pattern(self.variant));
        let (keys, types): (Vec<_>, Vec<_>) = (self.key_names().collect(), self.types(self.keys).collect());
        let (parameters, value) = (quote!(&self #(, #keys: #types)*), tuple(self.types(self.values)));
        let body = self.by_table(entries_left).unwrap_or_else(|| self.by_search());
        let wanted = self.values.iter().map(|field| format!("`{}`", field.name)).collect::<Vec<_>>().join(" and ");
        let optional = format!(" The {wanted} with which {pattern} holds, if it does. It never holds with two.");

        let mut methods = if self.values.is_empty() {
            let doc = format!(" Whether {pattern} holds.");
            quote! {
                #[doc = #doc] #[inline] #[must_use]
                pub fn #name(#parameters) -> bool { self.#getter(#(#keys),*).is_some() }
                #[inline]
                fn #getter(#parameters) -> Option<()> { #body }
            }
        } else if is_total {
            let (doc, relation) = (format!(" The {wanted} with which {pattern} holds. There is just one."), &self.name);
            let panics = (!keys.is_empty()).then(|| {
                let panics =
                    format!(" If no such fact has these arguments. [`{getter}`](Self::{getter}) gives `None`.");
                quote!(#[doc = ""] #[doc = " # Panics"] #[doc = ""] #[doc = #panics])
            });
            let arguments = tuple(keys.iter());
            quote! {
                #[doc = #doc] #panics #[inline] #[must_use] #[track_caller]
                pub fn #name(#parameters) -> #value {
                    match self.#getter(#(#keys),*) {
                        Some(value) => value,
                        None => internal::outside(#relation, &#arguments),
                    }
                }
                #[doc = #optional] #[inline] #[must_use]
                pub fn #getter(#parameters) -> Option<#value> { #body }
            }
        } else {
            quote! {
                #[doc = #optional] #[inline] #[must_use]
                pub fn #name(#parameters) -> Option<#value> { #body }
            }
        };
        if !self.variant.fields.is_empty() {
            let (name, doc) = (self.iterator(), format!(" The arguments of each {pattern} that holds."));
            let (item, args) = (tuple(self.types(&self.variant.fields)), tuple(bindings(self.variant)));
            let bound = applied(self.variant, bindings(self.variant));
            methods.extend(quote! {
                #[doc = #doc]
                pub fn #name(&self) -> impl Iterator<Item = #item> + use<> {
                    internal::fluents::<Game>(self).filter_map(|fluent| match fluent {
                        Fluent::#bound => Some(#args),
                        _ => None,
                    })
                }
            });
        }
        methods
    }

    /// Its name, without the `_` that a keyword needs.
    fn stem(&self) -> &str {
        self.name.trim_end_matches('_')
    }

    fn iterator(&self) -> Ident {
        format_ident!("{}_facts", self.stem())
    }

    fn key_names(&self) -> impl Iterator<Item = Ident> {
        self.keys.iter().map(|field| ident(&field.name))
    }

    fn types(&self, fields: &[Field]) -> impl Iterator<Item = TokenStream> {
        fields.iter().map(|field| self.domains.type_name(field.kind))
    }

    fn by_search(&self) -> TokenStream {
        let (keys, iterator) = (self.key_names(), self.iterator());
        if self.values.is_empty() {
            let fluent = applied(self.variant, keys);
            return quote!(internal::holds::<Game>(self, Fluent::#fluent).then_some(()));
        }
        // No argument's name starts with `_`, so these hide none.
        let args: Vec<_> = (0..self.variant.fields.len()).map(|place| format_ident!("_{place}")).collect();
        let (all, (given, found)) = (tuple(args.iter()), args.split_at(self.keys.len()));
        let (keys, given, found) = (tuple(keys), tuple(given.iter()), tuple(found.iter()));
        quote!(self.#iterator().find_map(|#all| (#given == #keys).then_some(#found)))
    }

    fn by_table(&self, entries_left: &mut usize) -> Option<TokenStream> {
        let rows = self.domains.count(self.keys).filter(|rows| rows <= entries_left)?;
        let values: FxIndexSet<&[Term]> = self.facts.iter().map(|(args, _)| &args[self.keys.len()..]).collect();
        // Each row's bits, and its value in each phase, as places among `values`.
        let (mut bits, mut fixed) = (vec![Vec::new(); rows], vec![vec![None; rows]; self.program.period()]);
        for &(args, home) in &self.facts {
            let (row, value) = (self.domains.rank(self.keys, args), values.get_index_of(&args[self.keys.len()..])?);
            match home {
                Home::Bit(bit) => bits[row].push((bit as usize, value)),
                Home::Phases(phases) => (fixed.iter_mut().enumerate())
                    .filter(|(phase, _)| phases >> phase & 1 == 1)
                    .for_each(|(_, rows)| rows[row] = Some(value)),
            }
        }
        if fixed.iter().all(|rows| *rows == fixed[0]) {
            fixed.truncate(1);
        }
        let by_phase = fixed.iter().flatten().any(Option::is_some).then(|| self.by_phase(&fixed, &values));
        let by_bit = self.by_bit(&bits, &values, entries_left.checked_sub(by_phase.as_ref().map_or(0, |it| it.2))?);
        let mut parts = Vec::from_iter(by_phase);
        if bits.iter().any(|bits| !bits.is_empty()) {
            parts.push(by_bit?);
        }
        *entries_left = entries_left.checked_sub(parts.iter().map(|part| part.2).sum())?;
        let (row, tables) = (self.domains.rank_expression(self.keys, self.key_names()), parts.iter().map(|it| &it.0));
        let found = parts.iter().map(|part| part.1.clone()).reduce(|first, other| quote!(#first.or_else(|| #other)))?;
        Some(quote! { #(#tables)* let row = #row; #found })
    }

    fn literal(&self, value: &[Term]) -> TokenStream {
        tuple(self.values.iter().zip(value).map(|(field, term)| self.domains.value(field.kind, term)))
    }

    /// For the facts that follow from the turn: a table, an expression that reads it, and its size.
    fn by_phase(
        &self,
        fixed: &[Vec<Option<usize>>],
        values: &FxIndexSet<&[Term]>,
    ) -> (TokenStream, TokenStream, usize) {
        let entry = |value: &Option<usize>| {
            value.map(|value| self.literal(values[value])).map_or(quote!(None), |value| quote!(Some(#value)))
        };
        let phases = fixed.iter().map(|rows| rows.iter().map(entry)).map(|entries| quote!([#(#entries),*]));
        let (kind, rows, period) = (tuple(self.types(self.values)), number(fixed[0].len()), number(fixed.len()));
        let table = quote!(const BY_PHASE: &[[Option<#kind>; #rows]; #period] = &[#(#phases),*];);
        (table, quote!(internal::in_phase(&self.0, BY_PHASE)[row]), fixed.len() * fixed[0].len())
    }

    /// The same for the facts that have a bit. `None` if that would take more than `most` entries.
    fn by_bit(
        &self,
        rows: &[Vec<(usize, usize)>],
        values: &FxIndexSet<&[Term]>,
        most: usize,
    ) -> Option<(TokenStream, TokenStream, usize)> {
        let ends = |bits: &mut dyn Iterator<Item = &(usize, usize)>| {
            bits.map(|&(bit, _)| (bit, bit)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        };
        let (lowest, highest) = ends(&mut rows.iter().flatten())?;
        let span = rows.iter().filter_map(|row| ends(&mut row.iter())).map(|it| it.1 / 64 - it.0 / 64 + 1).max()?;
        let value_count = if self.values.is_empty() { 0 } else { highest + 1 - lowest };
        let size = Some(rows.len() * (1 + span) + value_count * self.values.len()).filter(|&size| size <= most)?;

        let groups = rows.iter().map(|row| {
            let first = ends(&mut row.iter()).map_or(0, |it| it.0 / 64).min(self.program.initial.len() - span);
            let mut masks = vec![0; span];
            row.iter().for_each(|&(bit, _)| masks[bit / 64 - first] |= 1 << (bit % 64));
            let (first, masks) = (number(first), masks.into_iter().map(word));
            quote!((#first, [#(#masks),*]))
        });
        let (span, count) = (number(span), number(rows.len()));
        let table = quote!(const BITS: &[internal::Group<#span>; #count] = &[#(#groups),*];);
        let bit = quote!(internal::set_bit(&self.0, &BITS[row]));
        if self.values.is_empty() {
            return Some((table, quote!(#bit.map(drop)), size));
        }
        // A bit that belongs to no fact is never found, so any value will do for it.
        let mut of_bit = vec![0; value_count];
        rows.iter().flatten().for_each(|&(bit, value)| of_bit[bit - lowest] = value);
        let literals: Vec<_> = values.iter().map(|value| self.literal(value)).collect();
        let (kind, of_bit) = (tuple(self.types(self.values)), of_bit.into_iter().map(|value| &literals[value]));
        let (count, lowest) = (number(value_count), (lowest > 0).then(|| number(lowest)).into_iter());
        let table = quote!(#table const VALUES: &[#kind; #count] = &[#(#of_bit),*];);
        Some((table, quote!(#bit.and_then(|bit| VALUES.get(bit #(- #lowest)*).copied())), size))
    }
}
