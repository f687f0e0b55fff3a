//! The module of kernels that generated games and built libraries share.
//!
//! rustc needs about a second for every few thousand operations, while the runtime assembles the
//! same code in a millisecond. So only kernels of moderate size are written as Rust; larger ones stay
//! in the program, and the tape runs them. The tape also runs all lanes code, which rustc would make slower.

use ggp_core::program::{Kernel, PerceptProgram, Program, ScalarProgram};
use proc_macro2::TokenStream;
use quote::quote;

use super::scalar;
use super::sources::Sources;

const MOST_SCALAR_OPERATIONS: usize = 30_000;
const MOST_TABLE_WORDS: usize = 250_000;

/// Generated kernels, and the program that must go with them.
pub(crate) struct Kernels {
    /// A private module `kernels`. It has a constant `NATIVE`, and if `has_scalar`, a type `Scalar`
    /// that implements `ScalarKernels`.
    pub module: TokenStream,
    /// Its frames fit the kernels, and it lacks the scalar code that they replace, unless the game has percepts.
    pub program: Program,
    pub has_scalar: bool,
}

/// Whether `kernels` have at most `most` operations. Plain copies cost rustc time too, if there are very many.
pub(super) fn are_within<'k>(kernels: impl Iterator<Item = &'k Kernel>, most: usize) -> bool {
    let (work, all) = kernels.fold((0, 0), |(work, all), kernel| (work + kernel.work(), all + kernel.ops().count()));
    work <= most && all <= 2 * most
}

/// `internal` is the path of the runtime's module of that name.
#[cfg(feature = "rustc")]
pub(crate) fn kernels(program: Program, internal: &TokenStream) -> Kernels {
    documented_kernels(program, internal, &Sources::default())
}

/// The same for people to read: each scalar kernel quotes its `sources`.
pub(super) fn documented_kernels(mut program: Program, internal: &TokenStream, sources: &Sources) -> Kernels {
    let (mut items, mut native) = (TokenStream::new(), quote!(Native::NONE));
    let original = program.percepts.clone().map(|percepts| (program.scalar.clone(), percepts));
    let has_scalar =
        are_within(program.scalar.kernels(), MOST_SCALAR_OPERATIONS) && program.scalar.table.len() <= MOST_TABLE_WORDS;
    if has_scalar {
        items.extend(scalar::take_kernels(&mut program, sources));
        native.extend(quote!(.with_scalar::<Scalar>()));
    }
    let (frame, percepts) = (program.frame(), program.percepts.as_mut());
    if let Some(code) =
        percepts.filter(|it| are_within(it.phases.iter(), MOST_SCALAR_OPERATIONS) && it.table.len() <= MOST_TABLE_WORDS)
    {
        items.extend(scalar::take_percepts(code, frame, sources));
        native.extend(quote!(.with_percepts::<percepts::Percepts>()));
    }
    // A belief finds the moves that explain a role's percepts by reasoning about this code.
    if let Some(((scalar, percepts), widened)) = original.zip(program.percepts.as_mut()) {
        program.scalar = ScalarProgram { slots: program.scalar.slots, ..scalar };
        *widened = PerceptProgram { slots: widened.slots, ..percepts };
    }
    let module = quote! {
        #[allow(unused, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod kernels {
            use #internal::*;
            pub(super) const NATIVE: Native = #native;
            #items
        }
    };
    Kernels { module, program, has_scalar }
}
