//! The enums for moves, facts and percepts, and for their arguments.

use ggp_core::Term;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::block::number;
use super::domains::{Domains, Enum, Form, Range, Type, Variant, numeral};
use super::module::spaced;
use super::names::{code, role_variants};

const MOST_LISTED: usize = 6;
const ABOUT: [&str; Domains::OUTERMOST] = [
    "A move, whoever makes it, to build and to match on. See [`Game::play_turn`] and [`Move`].",
    "A fact, to build and to match on. See [`State`] and [`Fact`].",
    "A percept, whoever is shown it, to match on. See [`Percept`].",
];

pub(super) fn ident(name: &str) -> Ident {
    format_ident!("{name}")
}

pub(super) fn integer(number: i64) -> TokenStream {
    let magnitude = Literal::u64_unsuffixed(number.unsigned_abs());
    if number < 0 { quote!(-#magnitude) } else { quote!(#magnitude) }
}

impl Domains<'_> {
    /// Each enum, and then its methods.
    pub(super) fn items(&self) -> impl Iterator<Item = TokenStream> {
        self.enums.iter().enumerate().flat_map(|(place, own)| {
            let methods = (place >= Self::OUTERMOST).then(|| self.argument_methods(own));
            [self.definition(place, own), conversions(own)].into_iter().chain(methods)
        })
    }

    pub(super) fn type_name(&self, kind: Type) -> TokenStream {
        let name = match kind {
            Type::Integer(range) => ident(&range.type_name()),
            Type::Role => ident("Role"),
            Type::Enum(place) => ident(&self.enums[place].name),
            Type::Text => return quote!(&'static str),
        };
        quote!(#name)
    }

    /// An expression for `term`, which is of this type.
    pub(super) fn value(&self, kind: Type, term: &Term) -> TokenStream {
        let (name, text) = (self.type_name(kind), term.as_str());
        match kind {
            Type::Integer(_) => integer(numeral(term).expect("the argument has only numerals")),
            Type::Role => self.role(term).expect("the argument has only roles"),
            Type::Text => quote!(#text),
            Type::Enum(place) => match self.enums[place].form(term) {
                Form::Variant(_, variant) => {
                    let args = variant.fields.iter().zip(term.args()).map(|(field, arg)| self.value(field.kind, arg));
                    let variant = applied(variant, args);
                    quote!(#name::#variant)
                }
                Form::Number(number) => {
                    let number = integer(number);
                    quote!(#name::Number(#number))
                }
                Form::Other => quote!(#name::Other(#text)),
            },
        }
    }

    fn role(&self, term: &Term) -> Option<TokenStream> {
        let variant = ident(&role_variants(self.roles)[self.roles.iter().position(|role| role == term)?]);
        Some(quote!(Role::#variant))
    }

    fn definition(&self, place: usize, own: &Enum) -> TokenStream {
        let about = ABOUT.get(place).map_or_else(|| self.uses(place), |about| (*about).to_owned());
        let forms = own.variants.iter().take(MOST_LISTED).map(|variant| code(&variant.example.shape()));
        let forms = forms.reduce(|forms, form| format!("{forms}, {form}")).map(|forms| format!(", such as {forms}"));
        let about = spaced(vec![format!("{about} It prints as GDL{}.", forms.unwrap_or_default())]);
        let variants = own.variants.iter().map(|variant| {
            let (doc, types) = (describe(variant), variant.fields.iter().map(|field| self.type_name(field.kind)));
            let variant = applied(variant, types);
            quote!(#[doc = #doc] #variant,)
        });
        let numbers = own.numbers.map(|range @ Range(least, most)| {
            let (doc, kind) = (format!(" A numeral, from {least} to {most}"), ident(&range.type_name()));
            quote!(#[doc = #doc] Number(#kind),)
        });
        let other = own.has_other.then(|| {
            quote! {
                /// Any other term, in GDL. They are too many, or too long, to have variants.
                Other(&'static str),
            }
        });
        let name = ident(&own.name);
        quote! {
            #(#[doc = #about])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum #name { #(#variants)* #numbers #other }
        }
    }

    /// Where an enum is an argument.
    fn uses(&self, place: usize) -> String {
        let variants = self.enums.iter().flat_map(|own| own.variants.iter().map(move |variant| (own, variant)));
        let users = variants.filter(|(_, variant)| variant.fields.iter().any(|field| field.kind == Type::Enum(place)));
        let users = users.take(MOST_LISTED).map(|(own, variant)| format!("[`{}::{}`]", own.name, variant.name));
        format!("An argument of {}.", users.collect::<Vec<_>>().join(", "))
    }

    /// An enum of constants can be listed and parsed. Any other has a way to number its values, for the accessors.
    fn argument_methods(&self, own: &Enum) -> TokenStream {
        let name = ident(&own.name);
        if !own.is_flat() {
            return self.rank_method(own).map(|method| quote!(impl #name { #method })).unwrap_or_default();
        }
        let (count, all) = (number(own.variants.len()), own.variants.iter().map(|variant| ident(&variant.name)));
        let roles = own.variants.iter().filter_map(|variant| Some((ident(&variant.name), self.role(variant.example)?)));
        let arms: Vec<_> = roles.map(|(variant, role)| quote!(Self::#variant => Some(#role),)).collect();
        let role = (!arms.is_empty()).then(|| {
            quote! {
                /// The role that has this name, if one has.
                #[inline]
                #[must_use]
                pub fn role(self) -> Option<Role> { match self { #(#arms)* _ => None } }
            }
        });
        let expected = format!("a value of `{name}`");
        quote! {
            impl #name {
                /// Every value, in the order in which the sheet first mentions them.
                pub const ALL: [Self; #count] = [#(Self::#all),*];
                #role
            }
            self::runtime::implement_parsing!(#name, |text| internal::parse_value(text, &#name::ALL, #expected));
        }
    }
}

/// A variant's name, with `args` if it has fields.
pub(super) fn applied(variant: &Variant, args: impl Iterator<Item = impl quote::ToTokens>) -> TokenStream {
    let name = ident(&variant.name);
    if variant.fields.is_empty() { quote!(#name) } else { quote!(#name(#(#args),*)) }
}

/// Names for a variant's fields that hide no other name.
pub(super) fn bindings(variant: &Variant) -> impl Iterator<Item = Ident> + Clone + use<> {
    (0..variant.fields.len()).map(|place| format_ident!("a{place}"))
}

/// The terms of a variant as a code span, with a variable for each argument.
pub(super) fn pattern(variant: &Variant) -> String {
    let variables: String = variant.fields.iter().map(|field| format!(" ?{}", field.name)).collect();
    if variables.is_empty() { code(variant.example) } else { code(&format!("({}{variables})", variant.example.name())) }
}

fn describe(variant: &Variant) -> String {
    let ranges = variant.fields.iter().filter_map(|field| match field.kind {
        Type::Integer(Range(least, most)) => Some(format!(", `{}` from {least} to {most}", field.name)),
        _ => None,
    });
    format!(" {}{}", pattern(variant), ranges.collect::<String>())
}

/// From a term, and to its text.
fn conversions(own: &Enum) -> TokenStream {
    let (mut reads, mut writes) = (Vec::new(), Vec::new());
    for variant in &own.variants {
        let (function, text, args) = (variant.example.name(), variant.example.as_str(), bindings(variant));
        let read = applied(variant, args.clone().map(|arg| quote!(TypedTerm::from_term(#arg)?)));
        let (bound, written) = (applied(variant, args.clone()), args.clone());
        reads.push(quote!((#function, [#(#args),*]) => Some(Self::#read),));
        writes.push(match variant.fields.len() {
            0 => quote!(Self::#bound => f.pad(#text),),
            _ => quote!(Self::#bound => internal::write_term(f, #function, &[#(&#written),*]),),
        });
    }
    writes.extend(own.numbers.map(|_| quote!(Self::Number(number) => ::std::fmt::Display::fmt(&number, f),)));
    writes.extend(own.has_other.then(|| quote!(Self::Other(text) => f.pad(text),)));
    let rest = match (own.numbers, own.has_other) {
        (Some(_), true) => quote!(Some(TypedTerm::from_term(term).map_or(Self::Other(term), Self::Number))),
        (Some(_), false) => quote!(TypedTerm::from_term(term).map(Self::Number)),
        (None, true) => quote!(Some(Self::Other(term))),
        (None, false) => quote!(None),
    };
    let name = ident(&own.name);
    quote! {
        impl TypedTerm for #name {
            fn from_term(term: &'static runtime::Term) -> Option<Self> {
                match (term.name(), term.args()) { #(#reads)* _ => #rest }
            }
        }
        impl ::std::fmt::Display for #name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                match *self { #(#writes)* }
            }
        }
    }
}
