//! Turns the terms of a word into gates.

use ggp_core::program::Unary;
use smallvec::SmallVec;

use super::scans::{Input, Plan};
use super::tables::Tables;
use super::terms::{Operand, Place, Target, Term};
use crate::lower::circuit::{Circuit, Scans, Signal, Signals};
use crate::support::{FxIndexMap, FxIndexSet};

/// This many conditions on bits of one word are tested together, under a mask.
const WORTH_MASKING: usize = 3;

/// Products of signals, each with the lanes in which it counts.
type Products = FxIndexMap<Signals, u64>;

pub(super) struct WordGates<'a> {
    pub circuit: Circuit,
    pub tables: Tables<'a>,
    /// The value of each word. Bits that are no atom's place may hold anything.
    pub words: Vec<Signal>,
}

impl WordGates<'_> {
    /// The `or` of `terms`, which is right in the bits of `used`.
    pub(super) fn word<'t>(&mut self, terms: impl IntoIterator<Item = &'t Term>, used: u64) -> Signal {
        let mut direct = Products::default();
        let mut tests: FxIndexMap<Place, Products> = FxIndexMap::default();
        for term in terms {
            let (products, product, lanes) = match term.pattern.target {
                Target::Any(place) if term.lanes.is_power_of_two() => {
                    (&mut direct, self.one_instance(term), place.mask())
                }
                Target::Lanes(_) if term.lanes.is_power_of_two() && term.pattern.operands.len() > WORTH_MASKING => {
                    (&mut direct, self.one_instance(term), term.lanes)
                }
                Target::Lanes(_) => (&mut direct, self.product(term), term.lanes),
                Target::Any(place) => (tests.entry(place).or_default(), self.product(term), term.lanes),
            };
            *products.entry(product).or_default() |= lanes;
        }
        for (place, products) in tests {
            let hits = self.sum(products, !0);
            *direct.entry([self.circuit.unary(Unary::Any, hits)].into_iter().collect()).or_default() |= place.mask();
        }
        self.sum(direct, used)
    }

    /// About how many more operations `terms` would take. It leaves no gates behind.
    pub(super) fn trial<'t>(&mut self, terms: impl Iterator<Item = &'t Term>) -> usize {
        let (mut terms, before) = (Vec::from_iter(terms), self.circuit.len());
        terms.sort_by_key(|term| term.pattern.target.word());
        for terms in terms.chunk_by(|a, b| a.pattern.target.word() == b.pattern.target.word()) {
            self.word(terms.iter().copied(), !0);
        }
        self.circuit.take_back(before)
    }

    /// What `plans` set in each of `count` words, from the word `first` on.
    pub(super) fn scanned(&mut self, plans: Vec<Plan>, first: usize, count: usize) -> Vec<Signal> {
        if plans.is_empty() {
            return vec![Signal::FALSE; count];
        }
        let (mut inputs, mut scans) = (FxIndexSet::default(), Vec::new());
        for Plan { mut scan, inputs: own, cost } in plans {
            let own: Vec<u32> = own.iter().map(|input| inputs.insert_full(self.input(input)).0 as u32).collect();
            scan.updates
                .iter_mut()
                .for_each(|it| *it = it.map(|input| own[input as usize], |word| word - first as u32));
            scans.push((scan, cost));
        }
        self.circuit.scan(Scans { inputs: inputs.into_iter().collect(), words: count, scans })
    }

    /// The word of `list` whose index has a bit for each of `tests`: whether any of those bits of the state is set.
    pub(super) fn look_up(&mut self, list: Vec<u64>, tests: impl Iterator<Item = Vec<u32>>) -> Signal {
        let mut index = Signals::new();
        for (mut test, bit) in tests.zip(0..) {
            test.sort_unstable();
            let masked = test.chunk_by(|a, b| a / 64 == b / 64).map(|bits| {
                let mask = self.circuit.constant(bits.iter().map(|bit| 1 << (bit % 64)).sum());
                self.circuit.and([self.words[bits[0] as usize / 64], mask])
            });
            let masked: Signals = masked.collect();
            let hits = self.circuit.or(masked);
            let factors = [self.circuit.unary(Unary::Any, hits), self.circuit.constant(1 << bit)];
            index.push(self.circuit.and(factors));
        }
        let index = self.circuit.or(index);
        self.circuit.entry(list, index)
    }

    fn input(&mut self, input: &Input) -> Signal {
        match input {
            &Input::Word(word, negated) => self.words[word].negated_if(negated),
            Input::Moves(lits) => {
                self.tables.word(&mut self.circuit, lits.iter().zip(0..).map(|(&lit, bit)| (1 << bit, lit)))
            }
        }
    }

    /// A product is masked only if it could spill into another's lanes.
    fn sum(&mut self, products: Products, used: u64) -> Signal {
        let masked = products.into_iter().map(|(mut product, lanes)| {
            let spill = product.iter().fold(used & !lanes, |spill, &signal| spill & self.circuit.ones(signal));
            product.extend((spill != 0).then(|| self.circuit.constant(lanes)));
            product
        });
        let masked = masked.collect();
        self.circuit.sum(masked)
    }

    fn product(&mut self, term: &Term) -> Signals {
        let (mut windows, mut places) = (SmallVec::new(), Vec::new());
        for &(operand, negated) in &term.pattern.operands {
            match operand {
                Operand::Window(start) => windows.push((negated, start)),
                Operand::Same(place) => places.push((place, negated)),
            }
        }
        let mut product = self.doubled(&mut windows, term.lanes);
        product.extend(windows.into_iter().map(|(negated, start)| self.window(start, term.lanes).negated_if(negated)));
        if !term.moves.is_empty() {
            product.push(self.tables.word(&mut self.circuit, term.moves.iter().map(|&(lane, lit)| (1 << lane, lit))));
        }
        product.extend(self.same(places, term));
        product
    }

    /// Takes four evenly spaced windows on one word out of `windows`, if there are such, and gives their product.
    ///
    /// Four in a row are two pairs, and the word of all pairs takes one shift.
    fn doubled(&mut self, windows: &mut SmallVec<[(bool, i64); 4]>, lanes: u64) -> Signals {
        windows.sort_unstable();
        let word_of = |start: i64, lane: u32| (start + i64::from(lane)) / 64;
        let is_row = |four: &[(bool, i64)]| {
            four[0].0 == four[3].0
                && four.windows(2).all(|pair| pair[1].1 - pair[0].1 == four[1].1 - four[0].1)
                && word_of(four[0].1, lanes.trailing_zeros()) == word_of(four[3].1, lanes.ilog2())
        };
        let Some(at) = windows.windows(4).position(is_row) else { return Signals::new() };
        let ((negated, start), step) = (windows[at], windows[at + 1].1 - windows[at].1);
        windows.drain(at..at + 4);
        let number = word_of(start, lanes.trailing_zeros());
        let word = self.words[number as usize].negated_if(negated);
        let neighbours = self.circuit.unary(Unary::Right(step as u8), word);
        let pairs = self.circuit.and([word, neighbours]);
        let shift = |by: i64| if by < 0 { Unary::Left(-by as u8) } else { Unary::Right(by as u8) };
        [start, start + 2 * step]
            .into_iter()
            .map(|start| self.circuit.unary(shift(start - 64 * number), pairs))
            .collect()
    }

    /// A term with one lane, as signals that are all ones or all zeros.
    fn one_instance(&mut self, term: &Term) -> Signals {
        let lane = i64::from(term.lanes.trailing_zeros());
        let places = term.pattern.operands.iter().map(|&(operand, negated)| match operand {
            Operand::Window(start) => (Place::Bit((start + lane) as u32), negated),
            Operand::Same(place) => (place, negated),
        });
        let mut product = self.same(places.collect(), term);
        if !term.moves.is_empty() {
            let played: Signals =
                term.moves.iter().map(|&(_, lit)| self.tables.whole(&mut self.circuit, lit)).collect();
            product.push(self.circuit.or(played));
        }
        product
    }

    /// The conditions that are the same in all of a term's lanes.
    fn same(&mut self, mut places: Vec<(Place, bool)>, term: &Term) -> Signals {
        let mut product: Signals =
            term.pattern.same_moves.iter().map(|&lit| self.tables.whole(&mut self.circuit, lit)).collect();
        places.sort_by_key(|(place, _)| place.word());
        for together in places.chunk_by(|a, b| a.0.word() == b.0.word()) {
            let word = self.words[together[0].0.word()];
            if together.len() >= WORTH_MASKING {
                let misses = [false, true].map(|negated| {
                    let bits =
                        together.iter().filter(|other| other.1 == negated).fold(0, |all, other| all | other.0.mask());
                    let bits = self.circuit.constant(bits);
                    self.circuit.and([bits, word.negated_if(!negated)])
                });
                let misses = self.circuit.or(misses);
                product.push(!self.circuit.unary(Unary::Any, misses));
                continue;
            }
            product.extend(together.iter().map(|&(place, negated)| match place {
                Place::Bit(bit) => self.circuit.unary(Unary::Spread((bit % 64) as u8), word).negated_if(negated),
                Place::Whole(_) => word.negated_if(negated),
            }));
        }
        product
    }

    /// The 64 bits from `start` on, right in `lanes`.
    fn window(&mut self, start: i64, lanes: u64) -> Signal {
        let (first, shift) = (start.div_euclid(64), start.rem_euclid(64) as u8);
        let from_first = u64::MAX >> shift;
        let halves = [(first, from_first, Unary::Right(shift)), (first + 1, !from_first, Unary::Left(64 - shift))];
        let needed = || halves.iter().filter(|(_, bits, _)| lanes & bits != 0);
        // Shifting the plain words saves an operation if they are kept as complements.
        let negated = needed().all(|&(word, ..)| self.words[word as usize].is_negated());
        let shifted =
            needed().map(|&(word, _, op)| self.circuit.unary(op, self.words[word as usize].negated_if(negated)));
        let shifted: Signals = shifted.collect();
        self.circuit.or(shifted).negated_if(negated)
    }
}
