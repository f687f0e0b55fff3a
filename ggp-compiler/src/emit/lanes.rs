//! The lanes kernels as Rust, generic over the vector.

use ggp_core::program::Program;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::block::{Mode, number, statements};
use crate::lower::circuit::split_long_blocks;

const LONGEST_FUNCTION: usize = 1_200;

/// A type `Lanes` that implements `LaneKernels`. Widens the program's frame to what that needs.
pub(super) fn kernels(program: &mut Program) -> TokenStream {
    let stages = |phase| ["look", "sample", "record", "advance"].map(|stage| format!("{stage}_{phase}"));
    let names = std::iter::once("score".to_owned()).chain((0..program.period()).flat_map(stages));
    let (mut functions, mut arms, mut slots) = (TokenStream::new(), TokenStream::new(), program.lanes.slots as usize);
    for (nth, (kernel, name)) in program.lanes.kernels().zip(names).enumerate() {
        let mut free = program.lanes.slots as usize;
        let blocks = split_long_blocks(kernel, LONGEST_FUNCTION, &mut free).0;
        slots = slots.max(free);
        let names: Vec<_> = (0..blocks.len()).map(|part| format_ident!("{name}_{part}")).collect();
        let (nth, bodies) = (number(nth), blocks.iter().map(|block| statements(block, Mode::Lanes)));
        arms.extend(quote!(#nth => { #(#names(f, p);)* }));
        functions.extend(quote! {#(
            fn #names<V: Vector>(f: &mut Frame, p: Part<V>) {
                p.apart(#[inline(always)] move || { #bodies });
            }
        )*});
    }
    program.lanes.slots = slots as u32;
    let slots = number(slots);
    quote! {
        /// Bit `i` of each mask belongs to playout `i`.
        type Frame = [Mask; #slots];

        pub(super) struct Lanes;

        impl LaneKernels for Lanes {
            fn run<V: Vector>(kernel: usize, frame: &mut [Mask], p: Part<V>) {
                let Some(f) = frame.first_chunk_mut() else { return };
                match kernel {
                    #arms
                    _ => {}
                }
            }
        }

        #functions
    }
}
