//! What the accessors of a generated module call. With a constant argument, all of it folds into masks and shifts.

use std::fmt::Debug;

use super::{Fact, Generated, State};

/// The bits of some facts: the first word of a state that has one, and a mask for each word from there on.
pub type Group<const SPAN: usize> = (usize, [u64; SPAN]);

/// The place of `number` among the `count` numbers from `least` on.
#[inline(always)]
pub fn rank(number: impl TryInto<i64>, least: i64, count: usize) -> Option<usize> {
    usize::try_from(number.try_into().ok()?.checked_sub(least)?).ok().filter(|&rank| rank < count)
}

/// The bit of `group` that is set, counted across the words of `state`. At most one is.
#[inline(always)]
pub fn set_bit<const SPAN: usize>(state: &[u64], (first, masks): &Group<SPAN>) -> Option<usize> {
    let (mut found, mut place) = (0, 0);
    for (nth, (word, mask)) in state.get(*first..)?.first_chunk::<SPAN>()?.iter().zip(masks).enumerate() {
        found |= word & mask;
        place |= if word & mask == 0 { 0 } else { nth };
    }
    (found != 0).then(|| 64 * (first + place) + found.trailing_zeros() as usize)
}

/// What `by_phase` has for the phase of `state`.
#[inline(always)]
pub fn in_phase<'a, T, const PERIOD: usize>(state: &[u64], by_phase: &'a [T; PERIOD]) -> &'a T {
    &by_phase[state.last().map_or(0, |&phase| phase.min(PERIOD as u64 - 1) as usize)]
}

/// The facts that hold, for an iterator over one relation.
pub fn fluents<G: Generated>(relations: &G::Relations) -> impl Iterator<Item = G::Fluent> + use<G> {
    State::<G>(*relations).facts().map(Fact::fluent)
}

/// Whether a fact holds, for a relation that has no table.
pub fn holds<G: Generated>(relations: &G::Relations, fluent: G::Fluent) -> bool {
    G::tables().fluents.number(fluent).is_some_and(|fact| State::<G>(*relations).contains(Fact::new(fact)))
}

/// For an accessor that gives a plain value, and was given arguments that its relation never has.
#[cold]
#[track_caller]
pub fn outside(relation: &str, arguments: &dyn Debug) -> ! {
    panic!("no fact `{relation}` of this game has the arguments {arguments:?}")
}
