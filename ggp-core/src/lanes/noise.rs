//! Random bits for every lane at once.

use crate::{Mask, Rng};

/// Eight xoshiro256++ generators side by side. They need no multiplication, which AVX2 lacks for words.
pub(super) struct Noise([Mask; 4]);

impl Noise {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self(std::array::from_fn(|_| Mask(std::array::from_fn(|_| rng.next_u64()))))
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, masks: &mut [Mask]) {
        let [mut a, mut b, mut c, mut d] = self.0;
        for mask in masks {
            for word in 0..Mask::WORDS {
                let (a, b, c, d) = (&mut a.0[word], &mut b.0[word], &mut c.0[word], &mut d.0[word]);
                mask.0[word] = a.wrapping_add(*d).rotate_left(23).wrapping_add(*a);
                let shifted = *b << 17;
                *c ^= *a;
                *d ^= *b;
                *b ^= *c;
                *a ^= *d;
                *c ^= shifted;
                *d = d.rotate_left(45);
            }
        }
        self.0 = [a, b, c, d];
    }
}
