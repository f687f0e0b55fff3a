//! One role's moves in every lane.

use crate::program::{LaneChoice, LaneFrame, Place};
use crate::{Mask, Move};

/// One role's moves in the current step, until [`Lanes::advance`](super::Lanes::advance). Get them from [`Lanes::choices`](super::Lanes::choices).
pub struct Choices<'a> {
    possible: &'a [Move],
    places: &'a [Option<Place>],
    frame: &'a mut [Mask],
}

impl<'a> Choices<'a> {
    #[inline(always)]
    pub(super) fn new(choice: Option<&'a LaneChoice>, frame: &'a mut [Mask]) -> Self {
        let (possible, places) = choice.map_or((&[][..], &[][..]), |choice| (&choice.possible, &choice.places));
        Self { possible, places, frame }
    }

    /// The moves that the role may have in this phase of the turn cycle, in ascending order.
    #[inline(always)]
    pub fn possible(&self) -> &'a [Move] {
        self.possible
    }

    /// The lanes in which `action` is legal. Only the running ones mean anything.
    #[inline(always)]
    pub fn legal(&self, action: Move) -> Mask {
        let Some(place) = self.place(action) else { return Mask::NONE };
        self.slot(place.legal) & self.slot(place.fact)
    }

    /// Keeps [`Lanes::sample`](super::Lanes::sample) from picking `action` in `lanes`.
    ///
    /// A role that always has the same single move in this phase plays it regardless.
    #[inline(always)]
    pub fn forbid(&mut self, action: Move, lanes: Mask) {
        if let Some(place) = self.place(action) {
            let lanes = lanes & self.slot(place.fact);
            self.frame[place.legal as usize] &= !lanes;
        }
    }

    /// After [`Lanes::sample`](super::Lanes::sample), the running lanes that play `action`.
    #[inline(always)]
    pub fn played(&self, action: Move) -> Mask {
        let Some(place) = self.place(action) else { return Mask::NONE };
        self.slot(place.row) & self.slot(place.column) & self.slot(place.fact) & self.frame[LaneFrame::RUNNING]
    }

    #[inline(always)]
    fn place(&self, action: Move) -> Option<Place> {
        *self.places.get(action.index())?
    }

    #[inline(always)]
    fn slot(&self, slot: u32) -> Mask {
        self.frame[slot as usize]
    }
}
