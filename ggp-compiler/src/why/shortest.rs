//! Chooses a proof that does not lean on itself.
//!
//! In a recursion, a rule whose conditions all hold may be no reason at all: two cells are each connected because the
//! other is. So the instances of rules are gathered backwards from the claim, and then fired forwards in rounds. The
//! instance that first gives an atom reads only atoms of earlier rounds. An atom's round does not depend on the claim
//! that was asked about, so a reader who asks about one premise after another also comes to an end.

use std::collections::VecDeque;

use super::book::Book;
use super::search::{Aim, Progress, Search};
use crate::Error;
use crate::front::written::{Pattern, Sentence};
use crate::rules::{Atom, Literal};
use crate::support::FxIndexSet;

pub(super) type Proof<'s> = (&'s Sentence, Progress<'s>);

/// A rule whose conditions hold, with its recursive atoms as places in the list of those.
struct Instance<'s> {
    proof: Proof<'s>,
    head: usize,
    premises: Vec<usize>,
}

/// The last step of a proof of the ground `claim` that has the fewest levels of recursion.
pub(super) fn prove<'s>(
    book: &'s Book,
    search: &mut Search<'_>,
    step: usize,
    claim: &Atom,
) -> Result<Option<Proof<'s>>, Error> {
    let is_recursive = book.is_recursive(claim.relation);
    let aim = if is_recursive { Aim::AllProofs } else { Aim::OneProof };
    let mut atoms: FxIndexSet<Atom> = FxIndexSet::from_iter([claim.clone()]);
    let (mut instances, mut explored) = (Vec::new(), 0);
    for layers in 1_usize.. {
        for head in std::mem::replace(&mut explored, atoms.len())..atoms.len() {
            let claim = Pattern { atom: atoms[head].clone(), variables: Vec::new() };
            for sentence in book.sentences(claim.atom.relation) {
                let Some(start) = search.start(sentence, &claim)? else { continue };
                for progress in search.run(step, start, aim)?.proofs {
                    let recursive = progress.met.iter().filter_map(|(literal, _)| match literal {
                        Literal::Holds(atom) if is_recursive && book.is_recursive(atom.relation) => Some(atom),
                        _ => None,
                    });
                    let premises: Vec<usize> =
                        recursive.map(|atom| atoms.insert_full(progress.bindings.instance(atom)).0).collect();
                    if head == 0 && premises.is_empty() {
                        return Ok(Some((sentence, progress)));
                    }
                    instances.push(Instance { proof: (sentence, progress), head, premises });
                }
            }
        }
        // A proof of so many rounds has all its atoms in as many layers. Doubling keeps the cost of looking linear.
        let is_whole = explored == atoms.len();
        if is_whole || layers.is_power_of_two() {
            match first_to_fire(&instances, atoms.len()) {
                Some((place, round)) if is_whole || round <= layers => {
                    return Ok(Some(instances.swap_remove(place).proof));
                }
                _ if is_whole => break,
                _ => {}
            }
        }
    }
    Ok(None)
}

/// The instance that first gives atom 0, and its round, from 1.
fn first_to_fire(instances: &[Instance<'_>], atoms: usize) -> Option<(usize, usize)> {
    let mut readers = vec![Vec::new(); atoms];
    for (place, instance) in instances.iter().enumerate() {
        instance.premises.iter().for_each(|&premise| readers[premise].push(place));
    }
    let mut missing: Vec<usize> = instances.iter().map(|instance| instance.premises.len()).collect();
    let mut ready: VecDeque<_> = (0..instances.len()).filter(|&place| missing[place] == 0).map(|it| (it, 1)).collect();
    while let Some((place, round)) = ready.pop_front() {
        let head = instances[place].head;
        if head == 0 {
            return Some((place, round));
        }
        for reader in std::mem::take(&mut readers[head]) {
            missing[reader] -= 1;
            ready.extend((missing[reader] == 0).then_some((reader, round + 1)));
        }
    }
    None
}
