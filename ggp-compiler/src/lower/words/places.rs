//! Chooses a grid for each family of defined atoms.
//!
//! A family borrows the axes of what its rules read, so that one shift lines them up. A few such
//! grids are tried, with one of the family's own and with a word for each atom; the cheapest stays.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::family::{Axis, Columns, Grid};
use super::order::Orders;
use super::scans::Scanning;
use super::state::StateLayout;
use super::terms::{Batch, Place};
use crate::logic::{DefId, FactId, Lit, Lits, Logic, Subject};
use crate::support::FxIndexMap;

/// How many literals the grids tried for one family may visit in all.
const TRIAL_BUDGET: usize = 300_000;
/// The largest batches lend their axes, and only through their first conditions.
const LENDERS: usize = 4;
/// What a word costs its readers. One that is packed with no grid costs more, since no shift can line it up.
const WORD_COST: usize = 3;
const PACKED_WORD_COST: usize = 12;

/// Rule instances that are alike, before their places are known. A head is an index into a list of places.
pub(super) struct Instances {
    pub heads: Vec<usize>,
    /// For each condition, what it is in each instance.
    pub lits: Vec<Vec<Lit>>,
    /// The family and the sign of each condition.
    kinds: Columns,
}

impl Instances {
    /// Joins the groups that differ only in their clause, which can share a scan. Gives each with the numbers of its parts.
    pub(super) fn bundles(groups: &[Self]) -> impl Iterator<Item = (Self, Vec<usize>)> {
        let mut bundles: FxIndexMap<&Columns, Vec<usize>> = FxIndexMap::default();
        groups.iter().enumerate().for_each(|(nth, group)| bundles.entry(&group.kinds).or_default().push(nth));
        bundles.into_iter().map(|(kinds, parts)| {
            let heads = parts.iter().flat_map(|&part| &groups[part].heads).copied().collect();
            let column = |nth: usize| parts.iter().flat_map(|&part| &groups[part].lits[nth]).copied().collect();
            (Self { heads, lits: (0..kinds.len()).map(column).collect(), kinds: kinds.clone() }, parts)
        })
    }
}

/// Where everything that has been laid out so far lives.
pub(super) struct Places<'a> {
    logic: &'a Logic,
    state: &'a StateLayout<'a>,
    orders: &'a Orders<'a>,
    columns: &'a [Columns],
    /// What each definition stands for: itself, unless its whole family only renames other literals.
    meanings: Vec<Lit>,
    family_of: Vec<usize>,
    /// By family, the facts' first. Empty until the family is laid out.
    grids: Vec<Grid>,
    defs: Vec<Option<Place>>,
    /// The first word that is free.
    pub words: usize,
}

impl<'a> Places<'a> {
    pub(super) fn new(logic: &'a Logic, state: &'a StateLayout, orders: &'a Orders, columns: &'a [Columns]) -> Self {
        Self {
            logic,
            state,
            orders,
            columns,
            meanings: (0..logic.defs.len()).map(|def| DefId::new(def).into()).collect(),
            family_of: vec![0; logic.defs.len()],
            grids: state.grids.iter().copied().cloned().collect(),
            defs: vec![None; logic.defs.len()],
            words: state.words,
        }
    }

    /// The moves of all roles.
    pub(super) fn moves(&self) -> usize {
        self.logic.sets.owners().len()
    }

    pub(super) fn meaning(&self, lit: Lit) -> Lit {
        lit.def().map_or(lit, |def| self.meanings[def].negated_if(lit.is_negated()))
    }

    /// `None` if the phase says whether it holds.
    pub(super) fn bit(&self, fact: FactId) -> Option<u32> {
        self.state.bits[fact]
    }

    pub(super) fn place(&self, lit: Lit) -> Option<Place> {
        match lit.subject() {
            Subject::Fact(fact) => self.bit(fact).map(Place::Bit),
            Subject::Def(def) => self.defs[def],
            Subject::False | Subject::Moves(_) => None,
        }
    }

    /// If every member only renames a literal, makes it stand for that one and returns true.
    pub(super) fn dissolve(&mut self, members: &[DefId]) -> bool {
        let aliases: Option<Vec<Lit>> = members.iter().map(|&def| self.logic.defs[def].alias()).collect();
        for (&def, &alias) in members.iter().zip(aliases.iter().flatten()) {
            self.meanings[def] = self.meaning(alias);
        }
        aliases.is_some()
    }

    /// Numbers a family, which must precede reading it in [`Self::instances`].
    pub(super) fn add_family(&mut self, members: &[DefId]) {
        members.iter().for_each(|&def| self.family_of[def] = self.grids.len());
        self.grids.push(Grid::default());
    }

    /// Sorts bodies, each with its head and its clause, into groups that are alike.
    pub(super) fn instances<'l>(&self, bodies: impl Iterator<Item = (usize, u32, &'l [Lit])>) -> Vec<Instances> {
        let mut groups: FxIndexMap<Columns, Instances> = FxIndexMap::default();
        for (head, clause, lits) in bodies {
            let lits: Lits = lits.iter().map(|&lit| self.meaning(lit)).filter(|&lit| lit != Lit::TRUE).collect();
            if lits.contains(&Lit::FALSE) {
                continue;
            }
            let kind =
                |&lit: &Lit| self.family(lit).map_or(0, |family| family as u32 + 1) << 1 | u32::from(lit.is_negated());
            let key = lits.iter().map(kind).chain([clause]).collect();
            let group = groups.entry(key).or_insert_with(|| Instances {
                heads: Vec::new(),
                lits: vec![Vec::new(); lits.len()],
                kinds: lits.iter().map(kind).collect(),
            });
            group.heads.push(head);
            group.lits.iter_mut().zip(lits).for_each(|(all, lit)| all.push(lit));
        }
        groups.into_values().collect()
    }

    /// Conditions that have no place yet are left out, which only estimates may rely on.
    pub(super) fn batch(&self, instances: &Instances, heads: &[Place]) -> Batch {
        let mut batch = Batch { heads: instances.heads.iter().map(|&head| heads[head]).collect(), ..Batch::default() };
        for lits in &instances.lits {
            if lits[0].set().is_some() {
                batch.moves.push(lits.clone());
            } else if let Some(places) = lits.iter().map(|&lit| self.place(lit)).collect() {
                batch.conditions.push((lits[0].is_negated(), places));
            }
        }
        batch
    }

    /// Gives the members the same bits as these facts have, in new words.
    pub(super) fn mirror(&mut self, members: &[DefId], facts: &[Lit]) -> Option<Vec<Place>> {
        let bits = facts.iter().map(|&fact| if let Place::Bit(bit) = self.place(fact)? { Some(bit) } else { None });
        let bits: Vec<u32> = bits.collect::<Option<_>>()?;
        let first = bits.iter().min()? / 64 * 64;
        let places = bits.iter().map(|bit| Place::Bit(64 * self.words as u32 + bit - first)).collect();
        Some(self.settle(members, places, self.grids[self.family(facts[0])?].clone()))
    }

    /// Lays a family out, and returns the place of each member.
    pub(super) fn choose(
        &mut self,
        members: &[DefId],
        instances: &[Instances],
        scanning: Option<Scanning>,
    ) -> Vec<Place> {
        let columns: Vec<&Columns> = members.iter().map(|&def| &self.columns[def.index()]).collect();
        let size: usize = instances.iter().map(|group| group.heads.len() * (1 + group.lits.len())).sum();
        let mut options: Vec<(Vec<Place>, Grid, Vec<usize>)> = Vec::new();
        let grids = if members.len() > 1 { self.candidates(&columns, instances) } else { vec![Grid::default()] };
        let dense =
            grids.into_iter().map(|grid| (grid.planes(&columns), grid)).filter(|(planes, _)| !planes.is_sparse());
        for (planes, grid) in dense.take(2 + TRIAL_BUDGET / size.max(1)) {
            let (first, words) = (self.words as u32, planes.size.div_ceil(64));
            let place = |&(plane, bit): &(u32, u32)| match grid.axes.is_empty() {
                true => Place::Whole(first + plane),
                false => Place::Bit(64 * (first + plane * words) + bit),
            };
            let places: Vec<Place> = planes.cells.iter().map(place).collect();
            members.iter().zip(&places).for_each(|(&def, &place)| self.defs[def] = Some(place));
            let costs = self.costs(instances, &places);
            options.push((places, grid, costs));
        }
        // What a scan costs hardly depends on where its heads are.
        let packed: Vec<Place> = (0..members.len()).map(|nth| Place::Bit((64 * self.words + nth) as u32)).collect();
        let total = |costs: &[usize], parts: &[usize]| parts.iter().map(|&part| costs[part]).sum::<usize>();
        let scan = |(bundle, parts): (Instances, Vec<usize>)| {
            let straight = options.iter().map(|(_, _, costs)| total(costs, &parts)).max()?;
            Some((scanning?.plan(self, &bundle, &packed, straight)?.cost, parts))
        };
        let scans = Vec::from_iter(scanning.iter().flat_map(|_| Instances::bundles(instances)).filter_map(scan));
        let grids = options.len();
        if !scans.is_empty() {
            let costs = self.costs(instances, &packed);
            options.push((packed, Grid::default(), costs));
        }
        let cost = |(nth, (places, _, costs)): &(usize, (Vec<Place>, Grid, Vec<usize>))| {
            let used = places.iter().map(|place| place.word()).collect::<FxHashSet<_>>().len();
            let saved: usize = scans.iter().map(|(scan, parts)| total(costs, parts).saturating_sub(*scan)).sum();
            used * if *nth < grids { WORD_COST } else { PACKED_WORD_COST } + costs.iter().sum::<usize>() - saved
        };
        let best = options.into_iter().enumerate().min_by_key(cost);
        let (_, (places, grid, _)) = best.expect("a word for each member is always a candidate");
        self.settle(members, places, grid)
    }

    /// What straight code costs for each group of instances.
    fn costs(&self, instances: &[Instances], heads: &[Place]) -> Vec<usize> {
        instances.iter().map(|group| self.batch(group, heads).plan().cost).collect()
    }

    fn settle(&mut self, members: &[DefId], places: Vec<Place>, grid: Grid) -> Vec<Place> {
        members.iter().zip(&places).for_each(|(&def, &place)| self.defs[def] = Some(place));
        self.words = places.iter().map(|place| place.word() + 1).fold(self.words, usize::max);
        self.grids[self.family_of[members[0]]] = grid;
        places
    }

    /// The likeliest first.
    fn candidates(&self, members: &[&Columns], instances: &[Instances]) -> Vec<Grid> {
        let mut largest: Vec<&Instances> = instances.iter().collect();
        largest.sort_by_key(|group| Reverse(group.heads.len()));
        let lenders = largest
            .iter()
            .take(LENDERS)
            .flat_map(|group| group.lits.iter().take(LENDERS).map(move |lits| (*group, lits)));
        let mut borrowed: Vec<Grid> = Vec::new();
        for grid in lenders.filter_map(|(group, lits)| self.borrow(members, &group.heads, lits)) {
            borrowed.extend((!borrowed.contains(&grid)).then_some(grid));
        }
        borrowed.sort_by_key(|grid| Reverse(grid.axes.iter().map(|axis| axis.ranks.len()).product::<usize>()));

        let mut own: Vec<_> = (0..members[0].len())
            .map(|column| (column, self.orders.rank(members.iter().map(|member| member[column]))))
            .collect();
        own.sort_by_key(|(_, ranks)| Reverse(ranks.len()));
        let mut size = 1_usize;
        let fitting = own.iter().take_while(|(_, ranks)| {
            size = size.saturating_mul(ranks.len());
            ranks.len() > 1 && size <= 64
        });
        let fitting = fitting.count();
        let own = [Grid::dense(&own[..1]), Grid::dense(&own[..fitting]), Grid::default()];

        let mut grids = Vec::new();
        for grid in borrowed.into_iter().flat_map(|grid| [grid.with_relative_columns(members), grid]).chain(own) {
            grids.extend((!grids.contains(&grid)).then_some(grid));
        }
        grids
    }

    /// The axes of a condition, each on the column of the head that follows it most closely.
    fn borrow(&self, members: &[&Columns], heads: &[usize], lits: &[Lit]) -> Option<Grid> {
        const SAMPLE: usize = 500;
        let sample = || heads.iter().map(|&head| members[head]).zip(lits).step_by(1 + heads.len() / SAMPLE);
        let lender = &self.grids[self.family(lits[0])?];
        let mut options = Vec::new();
        for (nth, axis) in lender.axes.iter().enumerate() {
            for column in 0..members[0].len() {
                let ranks = sample().filter_map(|(member, &lit)| {
                    Some((axis.ranks.of(member[column])?, axis.ranks.of(self.columns_of(lit)[axis.column])?))
                });
                let ranks: Vec<(u32, u32)> = ranks.collect();
                let count = |key: fn(&(u32, u32)) -> u32| ranks.iter().map(key).collect::<FxHashSet<_>>().len();
                let (distances, values) = (count(|(own, lent)| own.wrapping_sub(*lent)), count(|(own, _)| *own));
                // Unrelated columns give one distance fewer than their values together.
                let is_related = distances == 1 || distances + 1 < values + count(|(_, lent)| *lent);
                if is_related && 2 * ranks.len() > sample().count() {
                    options.push((values == 1, distances, nth, column));
                }
            }
        }
        options.sort_unstable();
        let mut axes: Vec<(usize, Axis)> = Vec::new();
        for (_, _, nth, column) in options {
            if axes.iter().all(|(taken, axis)| *taken != nth && axis.column != column) {
                axes.push((nth, Axis { column, ..lender.axes[nth].clone() }));
            }
        }
        axes.sort_by_key(|(nth, _)| *nth);
        (!axes.is_empty())
            .then(|| Grid { axes: axes.into_iter().map(|(_, axis)| axis).collect(), relative: Vec::new() })
    }

    fn family(&self, lit: Lit) -> Option<usize> {
        match lit.subject() {
            Subject::Fact(fact) => Some(self.state.facts.family_of[fact]),
            Subject::Def(def) => Some(self.family_of[def]),
            Subject::False | Subject::Moves(_) => None,
        }
    }

    fn columns_of(&self, lit: Lit) -> &[u32] {
        match lit.subject() {
            Subject::Fact(fact) => &self.state.facts.columns[fact],
            Subject::Def(def) => &self.columns[def.index()],
            Subject::False | Subject::Moves(_) => &[],
        }
    }
}
