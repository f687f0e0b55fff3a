//! A step of a generated game allocates nothing.

#![allow(unsafe_code, reason = "an allocator that counts")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use ggp::Rng;
use ggp::typed::Generated;

use crate::support::for_each_generated;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

pub fn steps_without_allocating<G: Generated>(game: G) {
    let (mut state, mut rng) = (game.initial(), Rng::new(1));
    // Percepts, and all of a huge game, need scratch space that the first call makes.
    let first = G::by_role(|role| game.legal(&state, role).get(0).unwrap());
    black_box(game.percepts(&state, G::ROLES[0], &first));
    let count = allocations(|| {
        while !game.is_terminal(&state) {
            let joint = G::by_role(|role| game.legal(&state, role).choose(&mut rng).unwrap());
            black_box((game.next(&state, &joint), game.joint_moves(&state).count()));
            black_box(game.percepts(&state, G::ROLES[0], &joint));
            game.play(&mut state, &joint).unwrap();
        }
        black_box((game.goals(&state), game.playout(&mut game.initial(), &mut rng)));
    });
    assert_eq!(count, 0, "{}", std::any::type_name::<G>());
}

#[test]
fn no_step_allocates() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
    for_each_generated!(steps_without_allocating);
}
