//! Conditions on the joint move, as sets.
//!
//! Each role makes exactly one move, so any condition on one role's move is a set of its moves, and
//! `and`, `or` and `not` are set operations. "Some move that leaves this cell alone", which frame
//! rules spell out thousands of times, becomes a single literal.

use ggp_core::Role;
use rustc_hash::FxHashMap;

use super::{Lit, Lits, MoveId, SetId};
use crate::ground::Tuples;

/// A set with more of a role's moves than this, and more than half, is kept as the negation of the others.
const LARGE: usize = 100;

#[derive(Clone, Debug)]
pub(crate) struct MoveSets {
    /// Sorted numbers of possible moves. No set is empty, or holds all that a role can do.
    sets: Tuples,
    /// The role of each move, in ascending order.
    owners: Vec<Role>,
    possible: Vec<Vec<MoveId>>,
    unions: FxHashMap<Lits, Lits>,
}

impl MoveSets {
    pub(crate) fn new(roles: usize, owners: Vec<Role>, is_possible: impl Fn(MoveId) -> bool) -> Self {
        let mut possible = vec![Vec::new(); roles];
        for action in (0..owners.len()).map(MoveId::new).filter(|&action| is_possible(action)) {
            possible[owners[action].index()].push(action);
        }
        Self { sets: Tuples::default(), owners, possible, unions: FxHashMap::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.sets.len()
    }

    pub(crate) fn roles(&self) -> impl ExactSizeIterator<Item = Role> + use<> {
        Role::all(self.possible.len())
    }

    pub(crate) fn owners(&self) -> &Vec<Role> {
        &self.owners
    }

    /// The numbers of all of a role's moves, possible here or not.
    pub(crate) fn range(&self, role: Role) -> std::ops::Range<usize> {
        self.owners.partition_point(|&owner| owner < role)..self.owners.partition_point(|&owner| owner <= role)
    }

    pub(crate) fn possible(&self, role: Role) -> &[MoveId] {
        &self.possible[role.index()]
    }

    pub(crate) fn members(&self, set: SetId) -> &[u32] {
        self.sets.get(set.0)
    }

    /// The members of a set, role by role.
    pub(crate) fn by_role(&self, set: SetId) -> impl Iterator<Item = (Role, &[u32])> {
        self.runs(self.members(set))
    }

    /// The role that has all the moves of `set`, if one does.
    pub(crate) fn sole_role(&self, set: SetId) -> Option<Role> {
        let (role, moves) = self.by_role(set).next()?;
        (moves.len() == self.members(set).len()).then_some(role)
    }

    /// "One of these moves is played". They are sorted, distinct and possible.
    pub(crate) fn any_of(&mut self, moves: &[u32]) -> Lit {
        if moves.is_empty() {
            Lit::FALSE
        } else if self.runs(moves).any(|(role, run)| run.len() == self.possible(role).len()) {
            Lit::TRUE
        } else {
            SetId(self.sets.insert(moves).0).into()
        }
    }

    /// Rewrites a disjunction of conditions on moves with as few as sets allow.
    pub(crate) fn or(&mut self, lits: &[Lit]) -> Lits {
        let mut positive: Lits = lits.iter().copied().filter(|lit| !lit.is_negated()).collect();
        positive.sort_unstable();
        positive.dedup();
        let union = self.union(positive);
        let (mut any, mut result) = (union[0], Lits::new());
        for &lit in lits.iter().filter(|lit| lit.is_negated()).chain(&union[1..]) {
            let role = self.role_of(lit);
            match result.iter().position(|&other| role.is_some() && self.role_of(other) == role) {
                Some(nth) => result[nth] = !self.filtered(lit, result[nth], true),
                None => result.push(lit),
            }
        }
        let role = self.role_of(any);
        if let Some(nth) = result.iter().position(|&other| role.is_some() && self.role_of(other) == role) {
            result[nth] = !self.filtered(result[nth], any, false);
            any = Lit::FALSE;
        }
        result.extend((any != Lit::FALSE).then_some(any));
        result
    }

    /// Rewrites a conjunction of conditions on moves with as few as sets allow.
    pub(crate) fn and(&mut self, lits: &[Lit]) -> Lits {
        let negations: Lits = lits.iter().map(|&lit| !lit).collect();
        self.or(&negations).iter().map(|&lit| !lit).collect()
    }

    fn role_of(&self, lit: Lit) -> Option<Role> {
        self.sole_role(lit.set()?)
    }

    fn moves_of(&self, lit: Lit) -> &[u32] {
        lit.set().map_or(&[], |set| self.members(set))
    }

    /// The union of some sets, as one literal and then the negated sets that stand for its large parts.
    fn union(&mut self, lits: Lits) -> Lits {
        if lits.len() < 2 {
            return Lits::from_slice(&[lits.first().copied().unwrap_or(Lit::FALSE)]);
        }
        if let Some(known) = self.unions.get(&lits) {
            return known.clone();
        }
        let members = || lits.iter().flat_map(|&lit| self.moves_of(lit)).copied();
        let mut moves: Vec<u32> = members().collect();
        if moves.len() > self.owners.len() / 8 {
            let mut is_member = vec![false; self.owners.len()];
            moves.drain(..).for_each(|action| is_member[action as usize] = true);
            moves.extend((0..self.owners.len() as u32).filter(|&action| is_member[action as usize]));
        } else {
            moves.sort_unstable();
            moves.dedup();
        }
        let (mut small, mut complements) = (Vec::new(), Vec::new());
        for (role, run) in self.runs(&moves) {
            let possible = self.possible(role);
            if run.len() > LARGE.max(possible.len() / 2) && run.len() < possible.len() {
                let mut run = run.iter().peekable();
                complements.push(
                    possible
                        .iter()
                        .map(|action| action.0)
                        .filter(|action| run.next_if_eq(&action).is_none())
                        .collect::<Vec<_>>(),
                );
            } else {
                small.extend_from_slice(run);
            }
        }
        let mut union = Lits::from_slice(&[self.any_of(&small)]);
        union.extend(complements.iter().map(|others| !self.any_of(others)));
        self.unions.insert(lits, union.clone());
        union
    }

    /// The moves of `from` that are, or are not, among those of `by`.
    fn filtered(&mut self, from: Lit, by: Lit, among: bool) -> Lit {
        let (mut from, mut by) = (self.moves_of(from), self.moves_of(by));
        if among && by.len() < from.len() {
            std::mem::swap(&mut from, &mut by);
        }
        let moves: Vec<u32> = from.iter().copied().filter(|action| by.binary_search(action).is_ok() == among).collect();
        self.any_of(&moves)
    }

    fn runs<'m>(&self, mut moves: &'m [u32]) -> impl Iterator<Item = (Role, &'m [u32])> {
        std::iter::from_fn(move || {
            let role = self.owners[*moves.first()? as usize];
            let length = moves.partition_point(|&action| self.owners[action as usize] == role);
            moves.split_off(..length).map(|run| (role, run))
        })
    }
}
