//! The module that a user sees. Most of its code is written once, in the runtime's `typed`.

use std::path::Path;

use ggp_core::program::{Choice, INTERFACE, Program};
use ggp_core::{Limits, Term};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::block::{number, word};
use super::domains::Domains;
use super::kernels::{Kernels, documented_kernels};
use super::sources::Sources;
use super::{accessors, docs, names};
use crate::structure::functions;
use crate::support::Threads;
use crate::{Compilation, Error, ErrorKind};

/// What the hints of a game may cost. A count gives the same module on every machine.
const PLAYOUTS_FOR_HINTS: u64 = 1_000;

impl Compilation {
    /// The game as a formatted Rust file, for `mod NAME;`. The same sheet always gives the same text.
    ///
    /// `runtime` is the path by which the file finds `ggp` or `ggp_runtime`, of this very version.
    ///
    /// ```
    /// use ggp_compiler::Sheet;
    ///
    /// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
    /// assert!(Sheet::parse("wait.kif", rules)?.compile()?.to_rust("ggp")?.contains("pub enum Role"));
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn to_rust(&self, runtime: &str) -> Result<String, Error> {
        Ok(formatted(self.module_parts(&crate_path(runtime)?)))
    }

    /// The inside of the module, in the parts between which a reader expects a blank line.
    pub(crate) fn module_parts(&self, runtime: &TokenStream) -> Vec<TokenStream> {
        let (domains, mut program) = (Domains::new(&self.sheet, &self.program), self.program.clone());
        let relations = accessors::relations(&domains, &program);
        let (functions, hints) = Threads::for_rules(self.stats().ground_rules).both(
            || functions::prove(&self.sheet, &mut program, &relations),
            || self.sheet.hints(&self.program.fact_bits(), &Limits::playouts(PLAYOUTS_FOR_HINTS)),
        );
        let kernels = documented_kernels(program, &quote!(super::internal), &Sources::of(&self.sheet));
        let file = Path::new(self.sheet.name()).file_name().unwrap_or_default().to_string_lossy();
        let about = spaced(docs::module(&file, &kernels, self.stats()));
        let Kernels { module, mut program, has_scalar } = kernels;
        // A module must not depend on the folder in which it was built.
        program.invalid_scores.iter_mut().for_each(|rules| rules.file = file.to_string());
        program.hints = hints;
        let (roles, words) = (number(program.roles.len()), number(program.initial.len()));
        let initial = program.initial.iter().copied().map(word);
        let (cursor, legal_words) = if has_scalar { on_stack(&program) } else { on_thread(&program) };
        let (legal_words, bytes) = (number(legal_words.max(1)), Literal::byte_string(&program.to_bytes()));
        let fact_words = number(program.facts.len().div_ceil(64));
        let percept_words = number(program.percept_slots().map(|slots| slots.len()).max().unwrap_or(0));
        let mut parts = opening(&about, runtime, &program.roles);
        parts.extend([
            quote! {
                /// The [`Fact`]s that hold at one point of a match. It is `Copy`, and prints and parses as GDL.
                ///
                /// It has the methods of [`Relations`].
                pub type State = runtime::typed::State<Game>;
            },
            quote! {
                /// A [`Fluent`] that a [`State`] may have, as a number. It prints and parses as GDL.
                pub type Fact = runtime::typed::Fact<Game>;
            },
            quote! {
                /// An [`Action`] of one [`Role`], as a number. It prints and parses as GDL.
                pub type Move = runtime::typed::Move<Game>;
            },
            quote! {
                /// The legal moves of one [`Role`].
                pub type Moves = runtime::typed::Moves<Game>;
            },
            quote! {
                /// A [`Sight`] that one [`Role`] may be shown in a step, as a number. It prints and parses as GDL.
                pub type Percept = runtime::typed::Percept<Game>;
            },
            quote! {
                /// The [`Percept`]s of one [`Role`] in one step.
                pub type Percepts = runtime::typed::Percepts<Game>;
            },
            player(&program),
            quote! {
                /// One move for each role, in the order of [`Role::ALL`].
                pub type Joint = [Move; #roles];
            },
            quote! {
                /// A match with its history: it can undo and redo, and is saved and loaded as text.
                pub type Match = runtime::typed::Match<Game>;
            },
            quote! {
                /// What a [`Player`] has found.
                pub type Report = runtime::typed::Report<Game>;
            },
            quote! {
                /// A window on the search of a [`Player`], for another thread.
                pub type Progress = runtime::typed::Progress<Game>;
            },
            quote! { use self::runtime::{internal, typed::TypedTerm}; },
        ]);
        parts.extend(domains.items().filter(|item| !item.is_empty()));
        parts.extend(accessors::items(&domains, &self.program, &functions));
        parts.extend([
            quote! {
                self::runtime::implement_game!(#roles);
            },
            quote! {
                const INITIAL: [u64; #words] = [#(#initial),*];
                const LEGAL_WORDS: usize = #legal_words;
                const PERCEPT_WORDS: usize = #percept_words;
                const FACT_WORDS: usize = #fact_words;
            },
            cursor,
            module,
            quote! {
                /// The rule text, the names, and the code that the tape runs.
                static PROGRAM: &[u8] = #bytes;
            },
        ]);
        parts
    }
}

pub(super) fn crate_path(path: &str) -> Result<TokenStream, Error> {
    let parsed = syn::parse::Parser::parse_str(syn::Path::parse_mod_style, path)
        .map_err(|_| Error::plain(ErrorKind::Fault, format_args!("`{path}` is not a path to a crate")))?;
    Ok(quote!(#parsed))
}

pub(super) fn formatted(parts: Vec<TokenStream>) -> String {
    let format = |part| prettyplease::unparse(&syn::parse2(part).expect("the compiler writes valid Rust"));
    parts.into_iter().map(format).collect::<Vec<_>>().join("\n")
}

/// What every module starts with, up to its `Game` and its `Role`.
pub(super) fn opening(about: &[String], runtime: &TokenStream, roles: &[Term]) -> Vec<TokenStream> {
    let variants: Vec<_> = names::role_variants(roles).iter().map(|name| format_ident!("{name}")).collect();
    let (role_docs, role_names) =
        (spaced(roles.iter().map(|role| names::code(role)).collect()), roles.iter().map(Term::as_str));
    let (count, interface) = (number(roles.len()), number(INTERFACE));
    vec![
        quote! { #(#![doc = #about])* },
        quote! {
            #![allow(dead_code, unreachable_patterns, unreachable_pub, unused_qualifications, unused_variables)]
            #![allow(non_camel_case_types, non_snake_case, variant_size_differences)]
            #![allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        },
        quote! { use #runtime as runtime; },
        quote! {
            const _: () = ::core::assert!(
                runtime::internal::INTERFACE == #interface,
                "this module was generated for another version of ggp; generate it again from its rule sheet"
            );
        },
        quote! {
            /// The rules, as methods: `initial`, `is_terminal`, `legal`, `next`, `goals` and more.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct Game;
        },
        quote! {
            /// A role. It prints and parses as GDL.
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum Role { #(#[doc = #role_docs] #variants,)* }
        },
        quote! {
            const ROLES: [Role; #count] = [#(Role::#variants),*];
            const ROLE_NAMES: [&str; #count] = [#(#role_names),*];
            self::runtime::implement_role!(#count);
        },
    ]
}

/// Where the rules hide the state, the player's type has no way to take one.
fn player(program: &Program) -> TokenStream {
    match program.percepts {
        Some(_) => quote! {
            /// An agent in its seat, from [`Game::player`]. It is shown its own moves and its [`Percepts`].
            pub type Player<A> = runtime::typed::PerceptPlayer<Game, A>;
        },
        None => quote! {
            /// An agent in its seat, from [`Game::player`]. It is shown the [`State`].
            pub type Player<A> = runtime::typed::Player<Game, A>;
        },
    }
}

/// Lines as `///` gives them to a `doc` attribute.
pub(super) fn spaced(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!(" {line}") }).collect()
}

/// A function `cursor` that calls the kernels directly, and the most words of legal moves that a role has.
fn on_stack(program: &Program) -> (TokenStream, usize) {
    let mut most_words = 0;
    let mut legal = |choice: &Choice| match choice {
        Choice::Forced(action) => {
            let action = number(action.index());
            quote!(Legal::Forced(#action))
        }
        Choice::Among { slot, moves, .. } => {
            most_words = most_words.max(moves.len());
            let (slot, words, moves) = (number(*slot), number(moves.len()), moves.as_flattened());
            let length = moves.iter().rposition(|&action| action != 0).map_or(0, |last| last + 1);
            let moves = moves[..length].iter().copied().map(number);
            quote!(Legal::Among { slot: #slot, words: #words, moves: &[#(#moves),*] })
        }
    };
    let phases = program.scalar.phases.iter().map(|phase| {
        let choices = phase.choices.iter().map(&mut legal);
        quote!(&[#(#choices),*])
    });
    let slots = number(program.scalar.slots);
    let cursor = quote! {
        #[inline(always)]
        fn cursor(state: &[u64]) -> runtime::internal::OnStack<kernels::Scalar, #slots> {
            use self::runtime::internal::{Legal, OnStack};
            const LEGAL: &[&[Legal]] = &[#(#phases),*];
            OnStack::new(state, LEGAL)
        }
    };
    (cursor, most_words)
}

/// The same for a game whose scalar code stays on the tape. Its legal moves get a bit each.
fn on_thread(program: &Program) -> (TokenStream, usize) {
    let cursor = quote! {
        fn cursor(state: &[u64]) -> runtime::internal::OnThread<Game> {
            runtime::internal::OnThread::new(state)
        }
    };
    (cursor, program.moves.iter().map(Vec::len).max().unwrap_or(0).div_ceil(64))
}

#[cfg(test)]
mod tests {
    use crate::Sheet;

    const COIN: &str = "(role caller) (legal caller (call heads)) (legal caller (call tails))
(<= (next (called ?side)) (does caller (call ?side)))
(<= terminal (true (called ?side))) (<= (goal caller 100) (true (called heads)))";

    fn rust(name: &str) -> String {
        Sheet::parse(name, COIN).unwrap().compile().unwrap().to_rust("ggp").unwrap()
    }

    /// What follows changes with every tuning of the kernels, and is tested by running it.
    #[test]
    fn the_module_of_a_tiny_game() {
        let text = rust("coin.kif");
        insta::assert_snapshot!(text.split_once("\nconst INITIAL").unwrap().0);
    }

    #[test]
    fn a_kernel_quotes_its_rules() {
        let text = rust("coin.kif");
        let advance = text.split_once("Turns the state").unwrap().1.split_once("fn advance_0").unwrap().0;
        assert!(advance.contains("2 | (<= (next (called ?side)) (does caller (call ?side)))"), "{advance}");
        assert!(!advance.contains("goal"), "{advance}");
    }

    #[test]
    fn only_a_step_that_is_mostly_lines_asks_for_vectors() {
        let wants = |name| {
            let sheet = Sheet::parse(name, ggp_games::find(name).unwrap().rules).unwrap();
            sheet.compile().unwrap().to_rust("ggp").unwrap().contains("WANTS_VECTORS: bool = true")
        };
        assert_eq!(["connect-four", "breakthrough"].map(wants), [true, false]);
    }

    #[test]
    fn the_text_does_not_depend_on_the_run_or_the_folder() {
        assert_eq!(rust("coin.kif"), rust("/home/games/coin.kif"));
    }
}
