//! Chooses among a role's moves in every lane, without leaving the vectors.
//!
//! The moves stand in rows. Adders count each row, a random rank below the total finds its row, and then that row is copied
//! out and searched. These loops serve every game, and stay in the processor's cache of decoded instructions.

use super::adders::{count, full_adder, subtract};
use super::arithmetic::{Arithmetic, VectorWork};
use super::noise::Noise;
use super::vector::Part;
use crate::program::LaneChoice;
use crate::{Mask, Rng, Simd};

const NARROW: usize = LaneChoice::NARROW;
const WIDE: usize = 2 * NARROW;
/// So many columns are copied out at a time, which leaves registers for the rest.
const COLUMNS_AT_ONCE: usize = 5;

pub(super) struct Sampler {
    pub noise: Noise,
    /// How many moves of each row are legal.
    counts: Vec<[Mask; 5]>,
}

/// A choice among rows of `WIDTH` places, whose counts have `DIGITS`, and their sum `BITS`.
struct Choice<'a, const WIDTH: usize, const DIGITS: usize, const BITS: usize>(Slots<'a>);

struct Slots<'a> {
    sampler: &'a mut Sampler,
    places: &'a [Mask],
    columns: &'a mut [Mask],
    rows: &'a mut [Mask],
    running: &'a mut Mask,
}

impl Sampler {
    pub(super) fn new() -> Self {
        Self { noise: Noise::new(&mut Rng::new(0)), counts: Vec::new() }
    }

    /// Picks one of the `places` that are set in each lane, and takes the lanes that have none out of `running`.
    ///
    /// `slots` are as [`LaneChoice::slots`] counts them.
    #[inline(always)]
    pub(super) fn choose(&mut self, simd: Simd, places: usize, slots: &mut [Mask], running: &mut Mask) {
        if places <= 1 {
            return *running &= slots.first().copied().unwrap_or(Mask::NONE);
        }
        let (moves, picks) = slots.split_at_mut(places);
        let (columns, rows) = picks.split_at_mut(LaneChoice::width(places));
        if self.counts.len() < rows.len() {
            self.counts.resize(rows.len(), Default::default());
        }
        let is_narrow = columns.len() <= NARROW;
        let slots = Slots { sampler: self, places: moves, columns, rows, running };
        match places {
            ..=NARROW => Choice::<NARROW, 4, 4>(slots).run_with(simd),
            _ if is_narrow => Choice::<NARROW, 4, 8>(slots).run_with(simd),
            _ if places < 0x1000 => Choice::<WIDE, 5, 12>(slots).run_with(simd),
            _ => Choice::<WIDE, 5, 24>(slots).run_with(simd),
        }
    }
}

impl<const WIDTH: usize, const DIGITS: usize, const BITS: usize> VectorWork for Choice<'_, WIDTH, DIGITS, BITS> {
    #[inline(always)]
    fn run<V: Arithmetic>(&mut self, part: Part<V>) {
        let (total, mut any) = (self.count(part), part.get(&Mask::NONE));
        for digit in total {
            any = any | digit;
        }
        let running = any & part.get(self.0.running);
        part.set(self.0.running, running);
        let rank = self.0.sampler.noise.below(part, total, running);
        if BITS == DIGITS {
            let mut rank = rank;
            for (place, picked) in self.0.places.iter().zip(&mut *self.0.columns) {
                part.set(picked, count_down(&mut rank, part.get(place)));
            }
        } else {
            let within = self.find_row(part, rank);
            self.find_column(part, within);
        }
    }
}

impl<const WIDTH: usize, const DIGITS: usize, const BITS: usize> Choice<'_, WIDTH, DIGITS, BITS> {
    /// The full rows, and a last one that may be shorter.
    #[inline(always)]
    fn split(places: &[Mask]) -> (&[[Mask; WIDTH]], &[Mask]) {
        let (full, last) = places.split_at((places.len() - 1) / WIDTH * WIDTH);
        (full.as_chunks().0, last)
    }

    /// Notes the count of each full row, and gives the total.
    #[inline(always)]
    fn count<V: Arithmetic>(&mut self, part: Part<V>) -> [V; BITS] {
        let none = part.get(&Mask::NONE);
        let (full, last) = if BITS == DIGITS { (&[][..], self.0.places) } else { Self::split(self.0.places) };
        let mut total = [none; BITS];
        total[..DIGITS].copy_from_slice(&count::<V, DIGITS>(
            #[inline(always)]
            |column| if column < last.len() { part.get(&last[column]) } else { none },
            none,
        ));
        // The passes go back and forth, so that each starts on what the one before left in the cache.
        for (row, noted) in full.iter().zip(&mut self.0.sampler.counts).rev() {
            let count: [V; DIGITS] = count(
                #[inline(always)]
                |column| part.get(&row[column]),
                none,
            );
            let mut carry = none;
            for digit in 0..BITS {
                (total[digit], carry) =
                    full_adder(total[digit], if digit < DIGITS { count[digit] } else { none }, carry);
            }
            for digit in 0..DIGITS {
                part.set(&mut noted[digit], count[digit]);
            }
        }
        total
    }

    /// Marks the first row whose count the rank cannot pay, and gives the rank within it.
    #[inline(always)]
    fn find_row<V: Arithmetic>(&mut self, part: Part<V>, mut rank: [V; BITS]) -> [V; DIGITS] {
        let none = part.get(&Mask::NONE);
        let (mut found, mut within) = (none, [none; DIGITS]);
        let Some((last, full)) = self.0.rows.split_last_mut() else { return within };
        for (picked, count) in full.iter_mut().zip(&self.0.sampler.counts) {
            let (before, mut borrow) = (rank, none);
            for digit in 0..BITS {
                (rank[digit], borrow) =
                    subtract(rank[digit], if digit < DIGITS { part.get(&count[digit]) } else { none }, borrow);
            }
            // The counts add up to less than `2^BITS`, so the rank goes below zero only once.
            found = found | borrow;
            part.set(picked, borrow);
            for digit in 0..DIGITS {
                within[digit] = within[digit] | (before[digit] & borrow);
            }
        }
        part.set(last, !found);
        for digit in 0..DIGITS {
            within[digit] = within[digit] | (rank[digit] & !found);
        }
        within
    }

    #[inline(always)]
    fn find_column<V: Arithmetic>(&mut self, part: Part<V>, mut rank: [V; DIGITS]) {
        let (full, last) = Self::split(self.0.places);
        let (none, in_last) = (part.get(&Mask::NONE), part.get(&self.0.rows[full.len()]));
        let groups = self.0.columns.as_chunks_mut::<COLUMNS_AT_ONCE>().0;
        for (group, picks) in groups.iter_mut().take(WIDTH / COLUMNS_AT_ONCE).enumerate() {
            let (first, mut columns) = (group * COLUMNS_AT_ONCE, [none; COLUMNS_AT_ONCE]);
            for (nth, column) in columns.iter_mut().enumerate() {
                if let Some(place) = last.get(first + nth) {
                    *column = in_last & part.get(place);
                }
            }
            for (row, picked) in full.iter().zip(&*self.0.rows) {
                let (places, picked) = (&row[first..first + COLUMNS_AT_ONCE], part.get(picked));
                for nth in 0..COLUMNS_AT_ONCE {
                    columns[nth] = columns[nth] | (picked & part.get(&places[nth]));
                }
            }
            for nth in 0..COLUMNS_AT_ONCE {
                part.set(&mut picks[nth], count_down(&mut rank, columns[nth]));
            }
        }
    }
}

/// Takes one from `rank` in the lanes of `place`, and gives those that go below zero. That cannot happen twice within a row.
#[inline(always)]
fn count_down<V: Arithmetic, const DIGITS: usize>(rank: &mut [V; DIGITS], mut place: V) -> V {
    for digit in rank {
        (*digit, place) = (*digit ^ place, place & !*digit);
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each place, the lanes that chose it; and the lanes that go on.
    fn choose(sampler: &mut Sampler, simd: Simd, legal: &[Mask]) -> (Vec<Mask>, Mask) {
        let (mut slots, mut running, width) = (legal.to_vec(), Mask::ALL, LaneChoice::width(legal.len()));
        slots.resize(LaneChoice::slots(legal.len()), Mask::ALL);
        sampler.choose(simd, legal.len(), &mut slots, &mut running);
        let (columns, rows) = slots[legal.len()..].split_at(width);
        let chosen = |place: usize| columns[place % width] & *rows.get(place / width).unwrap_or(&Mask::ALL) & running;
        ((0..legal.len()).map(chosen).collect(), running)
    }

    #[test]
    fn each_lane_chooses_uniformly_among_its_own_legal_moves() {
        const ROUNDS: usize = 120;
        let (mut rng, mut sampler) = (Rng::new(1), Sampler::new());
        let full = [2, 3, 15, 16, 30, 255, 256, 300, 1_023].map(|count| (count, 1.0));
        for (count, density) in
            full.into_iter().chain([(14, 0.7), (100, 0.5), (510, 0.5), (1_500, 0.02), (4_200, 0.07)])
        {
            // Lane 0 has no move, and the odd lanes have others than the even ones.
            let patterns =
                [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa].map(|word| Mask([word; 8]) & Mask::range(1..512));
            let mut lanes =
                || patterns.iter().filter(|_| rng.fraction() < density).fold(Mask::NONE, |all, &lanes| all | lanes);
            let (legal, mut times): (Vec<Mask>, _) = ((0..count).map(|_| lanes()).collect(), vec![0; count]);
            for _ in 0..ROUNDS {
                let (chosen, running) = choose(&mut sampler, Simd::best(), &legal);
                assert_eq!(running, Mask::range(1..512));
                assert_eq!(chosen.iter().fold(Mask::NONE, |all, &lanes| all | lanes), running);
                assert_eq!(chosen.iter().map(Mask::count).sum::<usize>(), 511);
                for ((times, &chosen), &legal) in times.iter_mut().zip(&chosen).zip(&legal) {
                    assert!((chosen & !legal).is_empty());
                    *times += (chosen & patterns[1]).count();
                }
            }
            let observed: Vec<f64> =
                (0..count).filter(|&action| legal[action].contains(1)).map(|action| times[action] as f64).collect();
            let (expected, freedom) = ((256 * ROUNDS) as f64 / observed.len() as f64, observed.len() as f64 - 1.0);
            let chi_square: f64 = observed.iter().map(|times| (times - expected).powi(2) / expected).sum();
            assert!(chi_square < freedom + 6.0 * (2.0 * freedom).sqrt(), "{count} moves: {chi_square} for {freedom}");
        }
    }

    #[test]
    fn neighbouring_lanes_and_steps_choose_independently() {
        const MOVES: usize = 7;
        const ROUNDS: usize = 100;
        let mut sampler = Sampler::new();
        let ranks = |chosen: Vec<Mask>| {
            (0..Mask::LANES).map(move |lane| chosen.iter().position(|lanes| lanes.contains(lane)).unwrap())
        };
        let draws: Vec<usize> =
            (0..ROUNDS).flat_map(|_| ranks(choose(&mut sampler, Simd::best(), &[Mask::ALL; MOVES]).0)).collect();
        for distance in (1..=17).chain([64, 511, 512, 513, 1_024]) {
            let mut pairs = [0; MOVES * MOVES];
            draws.iter().zip(&draws[distance..]).for_each(|(a, b)| pairs[MOVES * a + b] += 1);
            let expected = (draws.len() - distance) as f64 / pairs.len() as f64;
            let chi_square: f64 = pairs.iter().map(|&times| (f64::from(times) - expected).powi(2) / expected).sum();
            assert!(chi_square < 100.0, "{chi_square} for 48 at a distance of {distance}");
        }
    }

    #[test]
    fn every_instruction_set_makes_the_same_choices() {
        let mut rng = Rng::new(2);
        for count in [2, 9, 15, 31, 200, 600, 4_100] {
            // Only the first lanes have more than 255 moves.
            let mut sparse = || Mask(std::array::from_fn(|_| rng.next_u64() & rng.next_u64())) | Mask::range(0..3);
            let legal: Vec<Mask> = (0..count).map(|_| sparse()).collect();
            let steps = |simd| {
                let mut sampler = Sampler::new();
                [(); 3].map(|()| choose(&mut sampler, simd, &legal))
            };
            Simd::available().for_each(|simd| assert_eq!(steps(simd), steps(Simd::best()), "{count} on {simd}"));
        }
    }
}
