//! The scratch space of one call: a frame on the stack, or for a huge game this thread's machine.

use std::any::TypeId;
use std::cell::RefCell;
use std::hash::Hash;
use std::marker::PhantomData;

use super::{Generated, Move, Moves};
use crate::{Ending, Game, MAX_PLAYOUT_LENGTH, Machine, Playout, Rng, Scores};
use ggp_core::native::{Dice, Run, ScalarKernels, with_best_bits};
use ggp_core::program::Frame;

/// An array of words.
pub trait Words: Copy + Ord + Hash + Send + Sync + AsRef<[u64]> + AsMut<[u64]> {
    /// How many there are.
    const LENGTH: usize;
    /// No bit set.
    const ZERO: Self;

    /// As many of `words` as fit, and then zeros.
    #[inline(always)]
    fn from_prefix(words: &[u64]) -> Self {
        let (mut array, length) = (Self::ZERO, words.len().min(Self::LENGTH));
        array.as_mut()[..length].copy_from_slice(&words[..length]);
        array
    }
}

impl<const N: usize> Words for [u64; N] {
    const LENGTH: usize = N;
    const ZERO: Self = [0; N];
}

/// One state, with the means to reason about it.
pub trait Cursor<G: Generated> {
    /// Whether the state is terminal. This comes before `legal` and `advance`.
    fn look(&mut self) -> bool;
    /// The moves of a role.
    fn legal(&mut self, role: G::Role) -> Moves<G>;
    /// Plays a joint move.
    fn advance(&mut self, joint: &G::ByRole<Move<G>>);
    /// The goal values of each role.
    fn scores(&mut self) -> G::ByRole<Scores>;
    /// Plays to the end.
    fn playout(&mut self, rng: &mut Rng) -> Playout;
    /// The current state.
    fn state(&self) -> G::StateWords;
}

/// Where a frame shows one role's legal moves in one phase.
#[derive(Clone, Copy)]
pub enum Legal {
    /// The move of this number is legal, and no other ever is.
    Forced(u32),
    /// Each set bit in some words of the frame is a legal move.
    Among {
        /// The first of the words.
        slot: usize,
        /// How many there are.
        words: usize,
        /// The number of the move for each bit, less any zeros at the end.
        moves: &'static [u32],
    },
}

/// A frame of `SLOTS` words for the kernels `K`.
pub struct OnStack<K, const SLOTS: usize> {
    frame: [u64; SLOTS],
    /// By phase, then by role.
    legal: &'static [&'static [Legal]],
    kernels: PhantomData<K>,
}

impl<K, const SLOTS: usize> OnStack<K, SLOTS> {
    /// A frame that starts with `state`.
    #[inline(always)]
    pub fn new(state: &[u64], legal: &'static [&'static [Legal]]) -> Self {
        Self { frame: Words::from_prefix(state), legal, kernels: PhantomData }
    }
}

const fn layout<G: Generated>() -> Frame {
    Frame { state: G::StateWords::LENGTH, roles: G::ROLES.len() }
}

impl<G: Generated, K: ScalarKernels, const SLOTS: usize> Cursor<G> for OnStack<K, SLOTS> {
    #[inline(always)]
    fn look(&mut self) -> bool {
        K::look(&mut self.frame);
        self.frame[layout::<G>().terminal()] != 0
    }

    #[inline(always)]
    fn legal(&mut self, role: G::Role) -> Moves<G> {
        let phase = self.frame[layout::<G>().state - 1].min(self.legal.len() as u64 - 1);
        match &self.legal[phase as usize][role.into().index()] {
            Legal::Forced(action) => Moves::packed(role, Words::from_prefix(&[1]), std::slice::from_ref(action)),
            &Legal::Among { slot, words, moves } => {
                let mut bits = G::LegalWords::ZERO;
                // A loop of fixed length unrolls, where a copy of `words` words would be a call.
                for (index, word) in bits.as_mut().iter_mut().enumerate() {
                    *word = if index < words { self.frame[slot + index] } else { 0 };
                }
                Moves::packed(role, bits, moves)
            }
        }
    }

    #[inline(always)]
    fn advance(&mut self, joint: &G::ByRole<Move<G>>) {
        for (role, action) in joint.as_ref().iter().enumerate() {
            self.frame[layout::<G>().played(role)] = action.index() as u64;
        }
        K::advance(&mut self.frame);
    }

    #[inline(always)]
    fn scores(&mut self) -> G::ByRole<Scores> {
        K::score(&mut self.frame);
        G::by_role(|role| {
            let slot = layout::<G>().scores(role.into().index());
            Scores::from_words([self.frame[slot], self.frame[slot + 1]])
        })
    }

    #[inline]
    fn playout(&mut self, rng: &mut Rng) -> Playout {
        let Run { length, stuck } = with_best_bits(
            K::WANTS_VECTORS,
            #[inline(always)]
            |bits| K::playout(&mut self.frame, bits, Dice::new(rng.next_u64()), MAX_PLAYOUT_LENGTH),
        );
        let ending = match length {
            _ if stuck => Ending::Stuck,
            MAX_PLAYOUT_LENGTH => Ending::TooLong,
            _ => Ending::Terminal,
        };
        Playout::new(length, ending)
    }

    #[inline(always)]
    fn state(&self) -> G::StateWords {
        Words::from_prefix(&self.frame)
    }
}

thread_local! {
    /// The machines that are not in use, each with its game.
    static MACHINES: RefCell<Vec<(TypeId, Box<dyn Machine>)>> = const { RefCell::new(Vec::new()) };
}

/// This thread's machine for a game whose scalar code runs on the tape. It goes back when dropped.
pub struct OnThread<G: Generated>(Option<Box<dyn Machine>>, PhantomData<G>);

impl<G: Generated> OnThread<G> {
    /// The machine, at `state`.
    pub fn new(state: &[u64]) -> Self {
        let take = |machines: &RefCell<Vec<_>>| {
            let index = machines.borrow().iter().position(|(game, _)| *game == TypeId::of::<G>())?;
            Some(machines.borrow_mut().swap_remove(index).1)
        };
        let mut machine = MACHINES.try_with(take).ok().flatten().unwrap_or_else(|| G::ground().machine());
        // Calls about one state come in runs, and the machine remembers what it found.
        if machine.state() != state {
            machine.load(state);
        }
        Self(Some(machine), PhantomData)
    }

    pub(super) fn machine(&mut self) -> &mut dyn Machine {
        self.0.as_deref_mut().expect("only `drop` takes the machine")
    }
}

impl<G: Generated> Drop for OnThread<G> {
    fn drop(&mut self) {
        let entry = self.0.take().map(|machine| (TypeId::of::<G>(), machine));
        // A thread that is ending has no more use for it.
        let _ = MACHINES.try_with(|machines| machines.borrow_mut().extend(entry));
    }
}

impl<G: Generated> Cursor<G> for OnThread<G> {
    fn look(&mut self) -> bool {
        self.machine().is_terminal()
    }

    fn legal(&mut self, role: G::Role) -> Moves<G> {
        Moves::listed(role, self.machine().legal(role.into()))
    }

    fn advance(&mut self, joint: &G::ByRole<Move<G>>) {
        self.machine().advance(G::by_role(|role| crate::Move::from(joint[role])).as_ref());
    }

    fn scores(&mut self) -> G::ByRole<Scores> {
        G::by_role(|role| self.machine().scores(role.into()))
    }

    fn playout(&mut self, rng: &mut Rng) -> Playout {
        self.machine().playout(rng)
    }

    fn state(&self) -> G::StateWords {
        Words::from_prefix(self.0.as_deref().map_or(&[], Machine::state))
    }
}
