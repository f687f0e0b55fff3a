//! What the compiled code takes for granted, and the way from facts to a state that it plays rightly.
//!
//! The compiler proves these by one induction: they hold at the start, and a legal step keeps them all. So they also
//! hold for good after any other state that has them all, whether or not play can reach it.

use std::collections::HashMap;

use super::definitions::{Definition, Nodes};
use super::{Home, Program};
use crate::{BitSet, PositionError, Term};

/// What holds in every state of a program. A fact is known by its place in [`Program::facts`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invariants {
    /// A state is in exactly one of these, which are the program's phases. None is in one that play never reaches.
    pub phases: Vec<Option<FixedFacts>>,
    /// Unless there are none, it is also in one of these: the phases of the proof that a rewrite of the rules rests on.
    pub rewrite_phases: Vec<Option<FixedFacts>>,
    /// At most one fact of each group holds.
    pub exclusive: Vec<Vec<u32>>,
    /// At least one fact of each group holds. Only the accessors of a generated module rely on these.
    pub filled: Vec<Vec<u32>>,
    /// The endings that are never new in their phase.
    pub endings: StaleEndings,
}

/// The facts that have one value throughout a phase.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FixedFacts {
    /// Those that hold.
    pub holding: BitSet,
    /// Those that do not.
    pub absent: BitSet,
}

/// Endings that read only facts which the step into some phase leaves alone. The code of that phase does not test them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StaleEndings {
    /// The facts that the definitions read.
    pub facts: Vec<u32>,
    /// Each group means its least fixed point, given those before it.
    pub groups: Vec<Vec<Definition>>,
    /// By phase: the literal of each ending, and its text.
    pub by_phase: Vec<Vec<(u32, String)>>,
}

impl FixedFacts {
    fn allow(&self, fact: usize, holds: bool) -> bool {
        !if holds { &self.absent } else { &self.holding }.contains(fact)
    }
}

impl Program {
    /// The answer to [`Game::state_with_facts`](crate::Game::state_with_facts).
    pub fn state_with_facts(&self, facts: &[Term]) -> Result<Vec<u64>, PositionError> {
        let mut unknown: HashMap<&Term, usize> = facts.iter().zip(0..).collect();
        let mut holds: Vec<bool> = self.facts.iter().map(|(term, _)| unknown.remove(term).is_some()).collect();
        // What is left may only be spelt in another way.
        for fact in facts.iter().filter(|fact| unknown.contains_key(fact)) {
            let place = fact.find_in(self.facts.iter().map(|(term, _)| term));
            holds[place.ok_or_else(|| PositionError::UnknownFact(fact.clone()))?] = true;
        }
        self.state_where(&holds)
    }

    /// The same, given whether each of the program's facts holds.
    pub fn state_where(&self, holds: &[bool]) -> Result<Vec<u64>, PositionError> {
        let Invariants { phases, rewrite_phases, exclusive, filled, endings } = &self.invariants;
        let is_holding = |fact: &u32| holds[*fact as usize];
        for group in exclusive {
            if let [a, b] = group.iter().copied().filter(is_holding).take(2).collect::<Vec<_>>()[..] {
                return Err(self.impossible(holds, [a, b]));
            }
        }
        if let Some(group) = filled.iter().find(|group| !group.iter().any(is_holding)) {
            return Err(self.impossible(holds, group.iter().copied()));
        }
        let phase = self.phase_among(phases, holds)?;
        if !rewrite_phases.is_empty() {
            self.phase_among(rewrite_phases, holds)?;
        }
        let nodes = Nodes::new(endings.facts.iter().map(is_holding), &endings.groups);
        if let Some((_, ending)) = endings.by_phase[phase].iter().find(|(literal, _)| nodes.hold(*literal)) {
            return Err(PositionError::AlreadyOver { ending: ending.clone() });
        }

        let mut state = vec![0; self.initial.len()];
        state[self.initial.len() - 1] = phase as u64;
        for ((_, home), _) in self.facts.iter().zip(holds).filter(|(_, holds)| **holds) {
            if let Home::Bit(bit) = *home {
                state[bit as usize / 64] |= 1 << (bit % 64);
            }
        }
        Ok(state)
    }

    /// The phase that allows these facts. If none does, the error has a few facts that together rule out all.
    fn phase_among(&self, phases: &[Option<FixedFacts>], holds: &[bool]) -> Result<usize, PositionError> {
        let fits = |phase: &FixedFacts| holds.iter().enumerate().all(|(fact, &holds)| phase.allow(fact, holds));
        phases.iter().position(|phase| phase.as_ref().is_some_and(fits)).ok_or_else(|| {
            let (mut open, mut blamed) = (Vec::from_iter(phases.iter().flatten()), Vec::new());
            while !open.is_empty() {
                let left = |fact: usize| open.iter().filter(|phase| phase.allow(fact, holds[fact])).count();
                // A fact that was given is easier to recognise than one that was not.
                let Some(fact) = (0..holds.len()).min_by_key(|&fact| (left(fact), !holds[fact])) else { break };
                open.retain(|phase| phase.allow(fact, holds[fact]));
                blamed.push(fact as u32);
            }
            self.impossible(holds, blamed)
        })
    }

    fn impossible(&self, holds: &[bool], blamed: impl IntoIterator<Item = u32>) -> PositionError {
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for fact in blamed.into_iter().map(|fact| fact as usize) {
            if holds[fact] { &mut with } else { &mut without }.push(self.facts[fact].0.clone());
        }
        PositionError::Impossible { with, without }
    }
}
