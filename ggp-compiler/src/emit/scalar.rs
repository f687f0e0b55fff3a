//! The scalar kernels as Rust, with a playout that fuses them.

use ggp_core::program::{Binary, Block, Choice, Frame, Kernel, Op, PerceptProgram, Program, ScalarPhase, Unary, Value};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::block::{number, statements, word};
use super::kernels::are_within;
use super::sources::Sources;
use crate::lower::circuit::split_long_blocks;

/// Up to this many operations, all phases' steps go into the playout's own loop, with the state in registers.
const MOST_INLINED: usize = 2_500;
/// rustc is slow on long functions.
const LONGEST_FUNCTION: usize = 1_500;

/// A type `Scalar` that implements `ScalarKernels`. Takes the code out of the program, and widens its frame.
pub(super) fn take_kernels(program: &mut Program, sources: &Sources) -> TokenStream {
    let (frame, period) = (program.frame(), program.period());
    let scalar = &mut program.scalar;
    let is_small = are_within(scalar.phases.iter().flat_map(|phase| [&phase.look, &phase.advance]), MOST_INLINED);
    let wants_vectors = is_small && is_mostly_lines(&scalar.phases);
    let (mut items, mut turns, mut slots) = (TokenStream::new(), Vec::new(), scalar.slots as usize);
    for (nth, phase) in scalar.phases.iter_mut().enumerate() {
        let by_bit = is_small.then(|| advance_by_bit(phase, frame, &mut scalar.table)).flatten();
        turns.push(in_phase(nth, period, frame, turn(nth, phase, frame, by_bit.is_some())));
        items.extend(by_bit.is_none().then(|| move_tables(nth, phase)));
        let own = [("look", &mut phase.look), ("advance", &mut phase.advance), ("score", &mut phase.score)];
        let kernels = own.into_iter().map(|(stage, kernel)| (stage, std::mem::take(kernel)));
        for (stage, kernel) in kernels.chain(by_bit.map(|kernel| ("advance_by_bit", kernel))) {
            let mut free = scalar.slots as usize;
            let docs = sources.docs(stage, nth);
            items.extend(quote!(#(#[doc = #docs])*));
            items.extend(function(&format_ident!("{stage}_{nth}"), &kernel, is_small && stage != "score", &mut free));
            slots = slots.max(free);
        }
    }
    scalar.slots = slots as u32;

    let steps = ["look", "advance", "score"].map(|stage| method(stage, frame, period));
    let state = number(frame.state);
    let (enter, leave) = match is_small {
        true => (quote!(let f = &mut { *outer };), quote!(outer[..#state].copy_from_slice(&f[..#state]);)),
        false => (quote!(let f = outer;), quote!()),
    };
    let table = std::mem::take(&mut scalar.table);
    let (slots, length, table) = (number(slots), number(table.len()), table.into_iter().map(word));
    quote! {
        /// The state, the joint move, what the kernels find, and what they keep for each other.
        type Frame = [u64; #slots];

        pub(super) struct Scalar;

        impl ScalarKernels for Scalar {
            const WANTS_VECTORS: bool = #wants_vectors;

            #(#steps)*

            #[inline(always)]
            fn playout(frame: &mut [u64], bits: Bits, mut dice: Dice, limit: u32) -> Run {
                let mut length = 0;
                let Some(outer): Option<&mut Frame> = frame.first_chunk_mut() else { return Run { length, stuck: true } };
                #enter
                let stuck = loop { #(#turns)* };
                #leave
                Run { length, stuck }
            }
        }

        #items

        /// A row for each move of each role in each phase, the lists of scans, and truth tables.
        static TABLE: [u64; #length] = [#(#table),*];
    }
}

/// A module `percepts` whose type `Percepts` implements `PerceptKernels`. Takes the code, and widens its frame.
pub(super) fn take_percepts(code: &mut PerceptProgram, frame: Frame, sources: &Sources) -> TokenStream {
    let (mut items, mut slots) = (TokenStream::new(), code.slots as usize);
    for (nth, kernel) in code.phases.iter_mut().enumerate() {
        let mut free = code.slots as usize;
        let docs = sources.docs("perceive", nth);
        items.extend(quote!(#(#[doc = #docs])*));
        items.extend(function(&format_ident!("perceive_{nth}"), &std::mem::take(kernel), false, &mut free));
        slots = slots.max(free);
    }
    code.slots = slots as u32;
    let (perceive, table) = (method("perceive", frame, code.phases.len()), std::mem::take(&mut code.table));
    let (slots, length, table) = (number(slots), number(table.len()), table.into_iter().map(word));
    quote! {
        mod percepts {
            use super::*;

            /// The state, the joint move, each role's percepts, and scratch space.
            type Frame = [u64; #slots];

            pub(super) struct Percepts;

            impl PerceptKernels for Percepts { #perceive }

            #items

            static TABLE: [u64; #length] = [#(#table),*];
        }
    }
}

/// Whether a third of a step or more goes into joining words with their own shifts, as a search for lines of four does.
fn is_mostly_lines(phases: &[ScalarPhase]) -> bool {
    let doublings = |block: &Block| {
        let is_shift =
            |shifted: Value, word| matches!(block.ops[shifted as usize], Op::Unary(Unary::Right(_), of) if of == word);
        let doubles = |op: &&Op| matches!(**op, Op::Binary(Binary::And, a, b) if is_shift(a, b) || is_shift(b, a));
        block.ops.iter().filter(doubles).count()
    };
    let kernels = || phases.iter().flat_map(|phase| [&phase.look, &phase.advance]);
    let in_lines = 2 * kernels().flat_map(|kernel| &kernel.0).map(doublings).sum::<usize>();
    3 * in_lines >= kernels().map(Kernel::work).sum::<usize>()
}

/// Runs `step` if the frame `f` is in the `nth` phase. One after another, these cost less than a `match` in each step.
fn in_phase(nth: usize, period: usize, frame: Frame, step: TokenStream) -> TokenStream {
    let (slot, phase) = (number(frame.state - 1), number(nth));
    match period - nth {
        _ if period == 1 => step,
        1 => quote!(if f[#slot] >= #phase { #step }),
        _ => quote!(if f[#slot] == #phase { #step }),
    }
}

/// A method that calls the function for this stage of the frame's phase.
fn method(stage: &str, frame: Frame, period: usize) -> TokenStream {
    let slot = number(frame.state - 1);
    let phase = if period > 1 { quote!(f[#slot]) } else { quote!(0) };
    let patterns = (0..period - 1).map(number).map(|nth| quote!(#nth)).chain([quote!(_)]);
    let (method, kernels) = (format_ident!("{stage}"), (0..period).map(|nth| format_ident!("{stage}_{nth}")));
    quote! {
        #[inline]
        fn #method(frame: &mut [u64]) {
            let Some(f): Option<&mut Frame> = frame.first_chunk_mut() else { return };
            match #phase { #(#patterns => #kernels(f),)* }
        }
    }
}

fn function(name: &Ident, kernel: &Kernel, inline: bool, free: &mut usize) -> TokenStream {
    let bodies = |kernel: &Kernel| kernel.0.iter().map(statements).collect::<Vec<_>>();
    if inline || kernel.ops().count() <= LONGEST_FUNCTION {
        let (inline, bodies) = (if inline { quote!(always) } else { quote!(never) }, bodies(kernel));
        return quote!(#[inline(#inline)] fn #name(f: &mut Frame) { #(#bodies)* });
    }
    let bodies = bodies(&split_long_blocks(kernel, LONGEST_FUNCTION, free));
    let parts: Vec<Ident> = (0..bodies.len()).map(|part| format_ident!("{name}_{part}")).collect();
    quote! {
        fn #name(f: &mut Frame) { #(#parts(f);)* }
        #(#[inline(never)] fn #parts(f: &mut Frame) { #bodies })*
    }
}

fn choices(phase: &ScalarPhase) -> impl Iterator<Item = (usize, usize, &[[u32; 64]])> {
    phase.choices.iter().enumerate().filter_map(|(role, choice)| match choice {
        Choice::Forced(_) => None,
        Choice::Among { slot, moves, .. } => Some((role, *slot as usize, &moves[..])),
    })
}

fn move_tables(nth: usize, phase: &ScalarPhase) -> TokenStream {
    let table = |(role, _, moves): (usize, usize, &[[u32; 64]])| {
        let (name, length) = (format_ident!("MOVES_{nth}_{role}"), number(moves.len()));
        let doc = format!(" The move behind each legal bit of role {role} in phase {nth}.");
        let words = moves.iter().map(|moves| moves.map(number)).map(|moves| quote!([#(#moves),*]));
        quote!(#[doc = #doc] static #name: [[u32; 64]; #length] = [#(#words),*];)
    };
    choices(phase).map(table).collect()
}

/// `advance` for a frame that holds each role's chosen legal bit in place of its move, which takes a
/// look-up off the playout's critical path. It adds its rows to `table`. `None` if the code needs the move's number.
fn advance_by_bit(phase: &ScalarPhase, frame: Frame, table: &mut Vec<u64>) -> Option<Kernel> {
    const MOST_ADDED_WORDS: usize = 8_192;
    let chooser = |slot: u32| choices(phase).find(|&(role, ..)| frame.played(role) == slot as usize);
    let (mut kernel, mut added, mut moved) = (phase.advance.clone(), Vec::new(), Vec::<(u32, usize)>::new());
    for (block, old) in kernel.0.iter_mut().zip(&phase.advance.0) {
        for op in &mut block.ops {
            match op {
                Op::Load(slot) if chooser(*slot).is_some() => return None,
                Op::Row { slot, rows, .. } => *rows = 64 * chooser(*slot)?.2.len() as u32,
                Op::Lookup(row, offset) => {
                    let Op::Row { slot, width, .. } = old.ops[*row as usize] else { return None };
                    let offsets = phase.advance.0.iter().flat_map(|block| offsets_of(block, slot));
                    let (first, width) = (offsets.min()? as usize, width as usize);
                    if moved.iter().all(|&(other, _)| other != slot) {
                        moved.push((slot, table.len() + added.len()));
                        for &action in chooser(slot)?.2.as_flattened() {
                            added.extend((0..width).map(|column| {
                                table.get(first + action as usize * width + column).copied().unwrap_or(0)
                            }));
                        }
                    }
                    *offset = (*offset as usize - first + moved.iter().find(|&&(other, _)| other == slot)?.1) as u32;
                }
                _ => {}
            }
        }
    }
    (added.len() <= MOST_ADDED_WORDS).then(|| table.extend(added)).map(|()| kernel)
}

/// Where a block reads the table for the move in `slot`.
fn offsets_of(block: &Block, slot: u32) -> impl Iterator<Item = u32> {
    block.ops.iter().filter_map(move |op| match *op {
        Op::Lookup(row, offset) if matches!(block.ops[row as usize], Op::Row { slot: read, .. } if read == slot) => {
            Some(offset)
        }
        _ => None,
    })
}

/// One step of the playout's loop.
fn turn(nth: usize, phase: &ScalarPhase, frame: Frame, by_bit: bool) -> TokenStream {
    let (look, terminal) = (format_ident!("look_{nth}"), number(frame.terminal()));
    let advance = if by_bit { format_ident!("advance_by_bit_{nth}") } else { format_ident!("advance_{nth}") };
    let picks = choices(phase).map(|(role, slot, moves)| {
        let (table, played) = (format_ident!("MOVES_{nth}_{role}"), number(frame.played(role)));
        let (start, end) = (number(slot), number(slot + moves.len()));
        let likely = if let Choice::Among { likely, .. } = &phase.choices[role] { &likely[..] } else { &[] };
        let likely = likely.iter().copied().map(number);
        let pick = match by_bit {
            true => quote!(pick_bit(bits, &f[#start..#end], &[#(#likely),*], &mut dice)),
            false => quote!(pick(bits, &f[#start..#end], &[#(#likely),*], &#table, &mut dice)),
        };
        quote! {
            let Some(chosen) = #pick else { break true };
            f[#played] = chosen;
        }
    });
    quote! {
        if length == limit { break false; }
        #look(f);
        if f[#terminal] != 0 { break false; }
        #(#picks)*
        #advance(f);
        length += 1;
    }
}
