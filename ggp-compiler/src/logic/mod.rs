//! The ground program: each atom as a disjunction of conjunctions, over facts and sets of moves.

mod alternatives;
mod evaluate;
mod exclusive;
mod frequencies;
mod implied;
mod moves;
mod phases;
mod print;
mod simplify;
mod table;
#[cfg(test)]
mod tests;
mod truth_tables;
mod values;

use std::ops::{Not, Range};

use ggp_core::Role;
use smallvec::SmallVec;

pub(crate) use self::alternatives::Alternatives;
pub(crate) use self::frequencies::Frequencies;
pub(crate) use self::moves::MoveSets;
pub(crate) use self::phases::{
    Phase, Phased, are_exclusive, exclusive_groups, split_into_phases, without_the_impossible,
};
pub(crate) use self::truth_tables::TruthTable;
use crate::ground::{AtomId, ClauseId};
use crate::support::{for_each_component, id};

id! {
    /// A fact that the state may hold.
    FactId
}
id! {
    /// A move of one role, numbered across all roles.
    MoveId
}
id! {
    /// A set of [`MoveSets`].
    SetId
}
id! {
    /// A definition of [`Logic::defs`].
    DefId
}

/// Something that is true or false in a step, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

/// What a [`Lit`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    False,
    Fact(FactId),
    /// One of these moves is played.
    Moves(SetId),
    Def(DefId),
}

impl Lit {
    pub(crate) const FALSE: Self = Self(0);
    pub(crate) const TRUE: Self = Self(1);

    pub(crate) fn constant(value: bool) -> Self {
        Self(value.into())
    }

    pub(crate) fn subject(self) -> Subject {
        let index = self.0 >> 3;
        match self.0 >> 1 & 3 {
            0 => Subject::False,
            1 => Subject::Fact(FactId(index)),
            2 => Subject::Moves(SetId(index)),
            _ => Subject::Def(DefId(index)),
        }
    }

    pub(crate) fn def(self) -> Option<DefId> {
        if let Subject::Def(def) = self.subject() { Some(def) } else { None }
    }

    pub(crate) fn set(self) -> Option<SetId> {
        if let Subject::Moves(set) = self.subject() { Some(set) } else { None }
    }

    pub(crate) fn fact(self) -> Option<FactId> {
        if let Subject::Fact(fact) = self.subject() { Some(fact) } else { None }
    }

    /// The fact that it says holds, if that is what it says.
    pub(crate) fn holding_fact(self) -> Option<FactId> {
        self.fact().filter(|_| !self.is_negated())
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl From<FactId> for Lit {
    fn from(fact: FactId) -> Self {
        Self(fact.0 << 3 | 2)
    }
}

impl From<SetId> for Lit {
    fn from(set: SetId) -> Self {
        Self(set.0 << 3 | 4)
    }
}

impl From<DefId> for Lit {
    fn from(def: DefId) -> Self {
        Self(def.0 << 3 | 6)
    }
}

pub(crate) type Lits = SmallVec<[Lit; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub clause: ClauseId,
    pub lits: Lits,
}

/// An atom holds if all the literals of one of its bodies do.
#[derive(Clone, Debug)]
pub(crate) struct Def {
    pub atom: AtomId,
    pub bodies: Vec<Body>,
}

impl Def {
    pub(crate) fn lits(&self) -> impl Iterator<Item = Lit> {
        self.bodies.iter().flat_map(|body| body.lits.iter().copied())
    }

    /// The literal that this is just another name for, if there is one.
    pub(crate) fn alias(&self) -> Option<Lit> {
        match &self.bodies[..] {
            [body] if body.lits.len() == 1 => Some(body.lits[0]),
            _ => None,
        }
    }
}

/// What a game asks of its rules.
#[derive(Clone, Debug)]
pub(crate) struct Outputs {
    /// By [`FactId`].
    pub next: Vec<Lit>,
    /// By [`MoveId`].
    pub legal: Vec<Lit>,
    pub terminal: Lit,
    /// In the order of [`Names::goals`](crate::ground::Names::goals).
    pub goals: Vec<Lit>,
    /// In the order of [`Names::percepts`](crate::ground::Names::percepts).
    pub percepts: Vec<Lit>,
}

impl Outputs {
    fn all(&self) -> impl Iterator<Item = Lit> {
        let lists = [&self.legal, &self.next, &self.goals, &self.percepts];
        std::iter::once(self.terminal).chain(lists.into_iter().flatten().copied())
    }

    fn map(&self, mut map: impl FnMut(Lit) -> Lit) -> Self {
        let mut each = |lits: &[Lit]| lits.iter().map(|&lit| map(lit)).collect();
        Self {
            next: each(&self.next),
            legal: each(&self.legal),
            goals: each(&self.goals),
            percepts: each(&self.percepts),
            terminal: map(self.terminal),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Logic {
    /// Each reads only those before it and those in its cycle. Some output needs each.
    pub defs: Vec<Def>,
    /// Runs of definitions that read each other, never under a negation. They mean their least fixed point.
    pub cycles: Vec<Range<usize>>,
    pub outputs: Outputs,
    pub sets: MoveSets,
    /// What each definition is another name for, or else itself.
    resolved: Vec<Lit>,
}

/// The numbers below `count` in order: one at a time, or a whole cycle, which is marked `true`.
pub(crate) fn steps(count: usize, cycles: &[Range<usize>]) -> impl Iterator<Item = (Range<usize>, bool)> {
    let (mut at, mut cycles) = (0, cycles.iter().peekable());
    std::iter::from_fn(move || {
        let step = cycles.next_if(|cycle| cycle.start == at).map_or((at..at + 1, false), |cycle| (cycle.clone(), true));
        at = step.0.end;
        (at <= count).then_some(step)
    })
}

/// A part of a [`Logic`].
pub(crate) struct Cone {
    pub defs: Vec<bool>,
    pub facts: Vec<FactId>,
}

impl Logic {
    /// Orders `defs`, and drops those that no output needs.
    pub(crate) fn new(mut defs: Vec<Def>, outputs: Outputs, sets: MoveSets) -> Self {
        let (mut order, mut cycles) = (Vec::new(), Vec::new());
        let roots = outputs.all().filter_map(Lit::def).map(DefId::index);
        let reads = |def: usize| defs[def].lits().filter_map(Lit::def).map(DefId::index);
        for_each_component(defs.len(), roots, reads, |members, cyclic| {
            if cyclic {
                cycles.push(order.len()..order.len() + members.len());
            }
            order.extend_from_slice(members);
        });
        let mut places = vec![DefId(0); defs.len()];
        order.iter().enumerate().for_each(|(place, &def)| places[def] = DefId::new(place));
        let moved = |lit: Lit| lit.def().map_or(lit, |def| Lit::from(places[def]).negated_if(lit.is_negated()));
        let ordered = order.iter().map(|&def| {
            let mut bodies = std::mem::take(&mut defs[def].bodies);
            bodies.iter_mut().flat_map(|body| &mut body.lits).for_each(|lit| *lit = moved(*lit));
            Def { atom: defs[def].atom, bodies }
        });
        let defs: Vec<Def> = ordered.collect();
        let mut logic = Self { defs, cycles, outputs: outputs.map(moved), sets, resolved: Vec::new() };
        for own in (0..logic.defs.len()).map(DefId::new) {
            let alias = logic.defs[own].alias().filter(|alias| alias.def().is_none_or(|earlier| earlier < own));
            logic.resolved.push(alias.map_or(own.into(), |alias| logic.resolve(alias)));
        }
        logic
    }

    /// Moves the percepts to a logic of their own, which has no other outputs. Play then carries nothing for them.
    pub(crate) fn take_percepts(&mut self) -> Self {
        let percepts = std::mem::take(&mut self.outputs.percepts);
        let only = Outputs { next: Vec::new(), legal: Vec::new(), terminal: Lit::FALSE, goals: Vec::new(), percepts };
        let taken = Self::new(self.defs.clone(), only, self.sets.clone());
        *self = Self::new(std::mem::take(&mut self.defs), self.outputs.clone(), self.sets.clone());
        taken
    }

    /// The definitions in order: one at a time, or a whole cycle, which is marked `true`.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        steps(self.defs.len(), &self.cycles)
    }

    /// The number of bodies and of the literals in them.
    pub(crate) fn size(&self) -> usize {
        self.defs.iter().flat_map(|def| &def.bodies).map(|body| 1 + body.lits.len()).sum()
    }

    /// The move that `role` always has, if it never has another.
    pub(crate) fn forced_move(&self, role: Role) -> Option<MoveId> {
        match *self.sets.possible(role) {
            [only] if self.outputs.legal[only] == Lit::TRUE => Some(only),
            _ => None,
        }
    }

    /// What `roots` read, directly or not.
    pub(crate) fn cone(&self, roots: impl IntoIterator<Item = Lit>) -> Cone {
        let mut cone = Cone { defs: vec![false; self.defs.len()], facts: Vec::new() };
        let mut open: Vec<Lit> = roots.into_iter().collect();
        while let Some(lit) = open.pop() {
            match lit.subject() {
                Subject::Fact(fact) => cone.facts.push(fact),
                Subject::Def(def) if !std::mem::replace(&mut cone.defs[def], true) => {
                    open.extend(self.defs[def].lits())
                }
                _ => {}
            }
        }
        cone.facts.sort_unstable();
        cone.facts.dedup();
        cone
    }

    /// What `lit` is another name for.
    pub(crate) fn resolve(&self, lit: Lit) -> Lit {
        lit.def().map_or(lit, |def| self.resolved[def].negated_if(lit.is_negated()))
    }
}
