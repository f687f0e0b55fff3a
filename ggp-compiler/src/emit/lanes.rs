//! The lanes kernels as Rust, generic over the vector.

use ggp_core::program::Program;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::block::{Mode, number, statements};

/// A type `Lanes` that implements `LaneKernels`.
pub(super) fn kernels(program: &Program) -> TokenStream {
    let stages = |phase| ["look", "record", "advance"].map(|stage| format!("{stage}_{phase}"));
    let names = std::iter::once("score".to_owned()).chain((0..program.period()).flat_map(stages));
    let (mut functions, mut arms) = (TokenStream::new(), TokenStream::new());
    for (nth, (kernel, name)) in program.lanes.kernels().zip(names).enumerate() {
        let names: Vec<_> = (0..kernel.0.len()).map(|block| format_ident!("{name}_{block}")).collect();
        let (nth, bodies) = (number(nth), kernel.0.iter().map(|block| statements(block, Mode::Lanes)));
        arms.extend(quote!(#nth => { #(Part::<V>::each(|p| #names(f, p));)* }));
        functions.extend(quote! {#(
            fn #names<V: Vector>(f: &mut Frame, p: Part<V>) {
                p.apart(#[inline(always)] move || { #bodies });
            }
        )*});
    }
    let slots = number(program.lanes.slots);
    quote! {
        /// Bit `i` of each mask belongs to playout `i`.
        type Frame = [Mask; #slots];

        pub(super) struct Lanes;

        impl LaneKernels for Lanes {
            fn run<V: Vector>(kernel: usize, frame: &mut [Mask]) {
                let Some(f): Option<&mut Frame> = frame.first_chunk_mut() else { return };
                match kernel {
                    #arms
                    _ => {}
                }
            }
        }

        #functions
    }
}
