//! Groups of facts of which at most one holds: the pieces on a cell, the values of a counter.
//!
//! Candidates come from the shapes of the facts. They are proved together, by induction: no two
//! members hold at the start, and if no two hold before a step, no two can follow it. This errs
//! towards silence: a missing group costs a little speed, and a wrong one would lose matches.

use smallvec::SmallVec;

use super::implied::Implied;
use super::{FactId, Lit, Logic, MoveId, Subject};
use crate::ground::Names;
use crate::support::FxIndexMap;

/// How many literals the proofs may visit in all.
const PROOF_BUDGET: usize = 6_000_000;
const LARGEST_GROUP: usize = 256;
const MOST_ARGUMENTS: usize = 8;
/// A proof goes through the bodies of at most this many atoms, one within another.
const MOST_CASES: usize = 4;

/// The groups that each fact is in.
#[derive(Default)]
pub(super) struct Exclusive(Vec<SmallVec<[u32; 2]>>);

/// The groups of one relation's facts that agree in all arguments but some. They stand or fall together.
pub(super) type Scheme = Vec<Vec<FactId>>;

impl Exclusive {
    /// Whether the two never hold together.
    pub(super) fn clash(&self, a: FactId, b: FactId) -> bool {
        a != b && self.groups(a).iter().any(|group| self.groups(b).contains(group))
    }

    /// The numbers of the groups that `fact` is in.
    pub(super) fn groups(&self, fact: FactId) -> &[u32] {
        self.0.get(fact.index()).map_or(&[], |groups| groups)
    }

    /// The facts of each group, in ascending order.
    pub(super) fn members(&self) -> Vec<Vec<FactId>> {
        let mut members = Vec::new();
        for (groups, fact) in self.0.iter().zip(0..) {
            for &group in groups {
                members.resize(members.len().max(group as usize + 1), Vec::new());
                members[group as usize].push(FactId(fact));
            }
        }
        members
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(SmallVec::is_empty)
    }

    /// `phases` are the steps that play can take.
    pub(super) fn prove<'l>(names: &Names, initial: &[bool], phases: impl Iterator<Item = &'l Logic>) -> Self {
        Self::prove_schemes(&mut candidates(names).into_iter().map(Some).collect::<Vec<_>>(), initial, phases)
    }

    /// Takes away those of `schemes` that it cannot prove.
    pub(super) fn prove_schemes<'l>(
        schemes: &mut [Option<Scheme>],
        initial: &[bool],
        phases: impl Iterator<Item = &'l Logic>,
    ) -> Self {
        let starts_twice = |group: &Vec<FactId>| group.iter().filter(|fact| initial[fact.index()]).count() > 1;
        schemes.iter_mut().for_each(|scheme| _ = scheme.take_if(|groups| groups.iter().any(starts_twice)));
        let (steps, mut budget): (Vec<Implied>, _) = (phases.map(Implied::of_everything).collect(), PROOF_BUDGET);
        loop {
            let mut assumed = Self(vec![SmallVec::new(); initial.len()]);
            for (group, number) in schemes.iter().flatten().flatten().zip(0..) {
                group.iter().for_each(|&fact| assumed.0[fact].push(number));
            }
            let mut fails = |groups: &mut Scheme| {
                // Each scheme has a share of the budget, so that a hard one does not starve the others.
                let share = budget.min(PROOF_BUDGET / 4);
                let mut proof = Proof { assumed: &assumed, budget: share };
                let holds = groups.iter().all(|group| steps.iter().all(|step| proof.keeps(step, group)));
                budget -= share - proof.budget;
                !holds
            };
            if schemes.iter_mut().filter_map(|scheme| scheme.take_if(&mut fails)).count() == 0 {
                return assumed;
            }
        }
    }
}

/// For each relation: one argument free, its last two, all of them, or all but the last.
fn candidates(names: &Names) -> Vec<Scheme> {
    let mut schemes: FxIndexMap<_, FxIndexMap<Vec<u32>, Vec<FactId>>> = FxIndexMap::default();
    for (&term, fact) in
        names.facts.iter().zip(0..).filter(|(term, _)| names.terms.args(**term).len() <= MOST_ARGUMENTS)
    {
        let args = names.terms.args(term);
        let count = args.len();
        let wide = [count.saturating_sub(2)..count, 0..count, 0..count.saturating_sub(1)];
        let wide = wide.into_iter().filter(|free| free.len() > 1);
        for free in (0..args.len()).map(|column| column..column + 1).chain(wide) {
            let fixed = [&args[..free.start], &args[free.end..]].concat();
            let group =
                schemes.entry((names.terms.symbol(term), args.len(), free)).or_default().entry(fixed).or_default();
            group.extend((group.last() != Some(&FactId(fact))).then_some(FactId(fact)));
        }
    }
    let schemes =
        schemes.into_values().map(|groups| groups.into_values().filter(|group| group.len() > 1).collect::<Scheme>());
    schemes.filter(|groups| !groups.is_empty() && groups.iter().all(|group| group.len() <= LARGEST_GROUP)).collect()
}

struct Proof<'a> {
    assumed: &'a Exclusive,
    budget: usize,
}

impl Proof<'_> {
    fn keeps(&mut self, step: &Implied, group: &[FactId]) -> bool {
        let next = group.iter().map(|&fact| step.logic.outputs.next[fact]);
        let next: Vec<Lit> = next.filter(|&lit| lit != Lit::FALSE).collect();
        next.iter()
            .enumerate()
            .all(|(nth, &a)| next[..nth].iter().all(|&b| self.is_impossible(step, &[a, b], MOST_CASES)))
    }

    /// Whether `lits` can be shown never to hold together.
    fn is_impossible(&mut self, step: &Implied, lits: &[Lit], cases: usize) -> bool {
        let lits: Vec<Lit> = lits.iter().map(|&lit| step.logic.resolve(lit)).collect();
        let mut known: Vec<Lit> = lits.iter().flat_map(|&lit| step.with_consequences(lit)).collect();
        if !self.spend(1 + known.len()) {
            return false;
        }
        known.sort_unstable();
        known.dedup();
        let played = known.iter().filter(|lit| !lit.is_negated()).filter_map(|lit| lit.set());
        let fewest = played.map(|set| step.logic.sets.members(set)).min_by_key(|moves| moves.len());
        if known.iter().any(|&lit| self.contradicts(&known, lit))
            || fewest.is_some_and(|moves| moves.iter().all(|&action| self.rules_out(step, &known, MoveId(action))))
        {
            return true;
        }
        let open = lits.iter().enumerate().find_map(|(nth, lit)| Some((nth, lit.def().filter(|_| !lit.is_negated())?)));
        open.filter(|_| cases > 0).is_some_and(|(nth, def)| {
            let with = |body: &super::Body| [&lits[..nth], &lits[nth + 1..], &body.lits].concat();
            step.logic.defs[def].bodies.iter().all(|body| self.is_impossible(step, &with(body), cases - 1))
        })
    }

    /// `known` is sorted.
    fn contradicts(&self, known: &[Lit], lit: Lit) -> bool {
        let clashes =
            |fact| known.iter().filter_map(|other| other.holding_fact()).any(|other| self.assumed.clash(fact, other));
        known.binary_search(&!lit).is_ok() || lit.holding_fact().is_some_and(clashes)
    }

    /// Whether `action` cannot be played, or would not be legal, when `known` holds.
    fn rules_out(&mut self, step: &Implied, known: &[Lit], action: MoveId) -> bool {
        let sets = &step.logic.sets;
        let excludes = |lit: &Lit| match lit.subject() {
            Subject::Moves(set) if sets.members(set).binary_search(&action.0).is_ok() => lit.is_negated(),
            Subject::Moves(set) => !lit.is_negated() && sets.sole_role(set) == Some(sets.owners()[action]),
            _ => false,
        };
        if known.iter().any(excludes) {
            return self.spend(known.len());
        }
        // A second level recovers what was too much to remember for a move with many conditions.
        let direct = || step.with_consequences(step.logic.outputs.legal[action]);
        let mut needed = direct().chain(direct().flat_map(|lit| step.with_consequences(lit))).enumerate();
        needed
            .find(|&(_, lit)| self.contradicts(known, lit))
            .is_some_and(|(visited, _)| self.spend(known.len() + visited))
    }

    fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }
}
