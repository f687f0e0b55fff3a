//! Symmetries: ways to exchange facts, moves and roles that leave the ground rules as they are.
//!
//! It errs towards silence: one that holds only for a reason that the shape of the rules does not show is missed.

mod circuit;
mod endings;
mod graph;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use ggp_core::{BitSet, Role, Term};

use self::circuit::Circuit;
use self::endings::Endings;
use self::graph::Colour;
use super::{Evidence, Steps, Work};
use crate::Sheet;
use crate::support::FxIndexSet;
use crate::support::isomorphism::{Graph, Partition, Vertex, pair_vertices};
use crate::view::GroundRules;

/// Where many facts are interchangeable, more would cost much and teach little.
const MOST_GENERATORS: usize = 64;
const MOST_PRODUCTS: usize = 128;
/// A game may have very many symmetries of play that change the scores. The search ends after so many.
const MOST_REFUSALS: usize = 16;

/// The image of each fact, of each role, of the ending and of each move, as the vertices of the graph number them.
type Images = Vec<usize>;

/// An exchange of facts and roles under which play goes on alike. If play can reach both a state and its image, each
/// role's prospects in the one are its image's in the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Symmetry {
    /// Each fact that it changes, with its image.
    pub facts: Vec<(Term, Term)>,
    /// The image of each role, as its place among the roles.
    pub roles: Vec<usize>,
    /// Each move that it changes or gives to another role: the move's role, the move, and its image.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub moves: Vec<(Role, Term, Term)>,
    /// Whether the initial state is its own image.
    pub keeps_start: bool,
    /// Sampled if only moves and endings are proved to be kept, and the scores were kept at the end of random matches.
    pub evidence: Evidence,
}

/// Adds symmetries to `found`, from which all others follow by doing one after another. `None` if it ended early.
pub fn find_symmetries(sheet: &Sheet, work: &Work, found: &mut Vec<Symmetry>) -> Option<()> {
    // The ground rules leave out what a role sees.
    if sheet.rules().has_percepts() {
        return Some(());
    }
    let (rules, steps) = (&sheet.ground_rules(&work.allowance(0.8)).ok()?, &mut work.steps(0.8));
    let (circuit, chance, facts) =
        (&Circuit::new(rules, steps)?, sheet.rules().chance().map(Role::new), rules.facts().len());
    let mut known = Vec::new();
    let whole = graph::draw(rules, circuit, rules.goals(), chance, steps)?;
    search(&whole, rules, &mut known, steps, &mut |images| {
        found.push(describe(rules, images, Evidence::Proved));
        Some(true)
    })?;

    // Scores often come from counting cell after cell, which hides that the order does not matter.
    let (play, mut endings, mut refusals) = (graph::draw(rules, circuit, &[], chance, steps)?, None, 0);
    let done = search(&play, rules, &mut known, steps, &mut |images| {
        let endings = endings.get_or_insert_with(|| Endings::sample(rules, &mut work.steps(0.8))).as_ref()?;
        let roles: Vec<_> = images[facts..][..rules.role_count()].iter().map(|image| image - facts).collect();
        let is_kept = endings.keep_scores(rules, &images[..facts], &roles);
        found.extend(is_kept.then(|| describe(rules, images, Evidence::Sampled)));
        refusals += usize::from(!is_kept);
        (refusals < MOST_REFUSALS).then_some(is_kept)
    });
    done.or((refusals == MOST_REFUSALS).then_some(()))
}

/// Adds to `known` the automorphisms of `graph` that `accept` takes. `None` if it, or the steps, ended the search.
///
/// It takes a fact, and finds an automorphism to each other fact that it can go to. Then it holds that fact in place, and
/// goes on with the next.
fn search(
    graph: &Graph<Colour>,
    rules: &GroundRules,
    known: &mut Vec<Images>,
    steps: &mut Steps,
    accept: &mut dyn FnMut(&Images) -> Option<bool>,
) -> Option<()> {
    let (facts, half, mut spend) = (rules.facts().len(), graph.colours.len() / 2, |taken| steps.take(taken));
    let (mut partition, mut generators) = (Partition::new(graph, &mut spend)?, products(known));
    let twin = |fact: usize| Vertex::new(half + fact);
    loop {
        let choices = |fact: &usize| partition.alike(Vertex::new(*fact)).len() / 2;
        let Some(base) = (0..facts).filter(|fact| choices(fact) > 1).min_by_key(|fact| Reverse(choices(fact))) else {
            return Some(());
        };
        let cell = partition.alike(Vertex::new(base)).iter().map(|vertex| vertex.index());
        let mut candidates: Vec<_> = cell.filter(|&fact| fact < half).collect();
        candidates.sort_unstable();
        let mut reached = orbit(base, &generators);
        for candidate in candidates {
            if !reached.contains(candidate)
                && let Some(mut images) = complete(graph, &mut partition, Vertex::new(base), twin(candidate))
            {
                images.truncate(first_move(rules) + rules.moves().len());
                if accept(&images)? {
                    known.push(images.clone());
                    (known.len() < MOST_GENERATORS).then_some(())?;
                    generators.push(images);
                    reached = orbit(base, &generators);
                }
            }
        }
        partition.pair(Vertex::new(base), twin(base))?;
        generators.retain(|images| images[base] == base);
    }
}

/// Each vertex's image under an automorphism that fits `partition` and pairs these two, if one is found.
fn complete(graph: &Graph<Colour>, partition: &mut Partition<'_>, first: Vertex, second: Vertex) -> Option<Vec<usize>> {
    let before = partition.mark();
    let partners = partition.pair(first, second).and_then(|()| pair_vertices(partition));
    partition.undo(before);
    let partners = partners.filter(|partners| graph::keeps(graph, partners))?;
    Some(partners.iter().map(|partner| partner.index() - partners.len()).collect())
}

/// `generators`, and some of what doing one after another gives, so that the search does not find those again.
fn products(generators: &[Images]) -> Vec<Images> {
    let (mut all, mut next) = (FxIndexSet::from_iter(generators.iter().cloned()), 0);
    while let Some(first) = all.get_index(next).filter(|_| all.len() < MOST_PRODUCTS).cloned() {
        next += 1;
        all.extend(generators.iter().map(|second| first.iter().map(|&image| second[image]).collect::<Images>()));
    }
    all.into_iter().collect()
}

/// The facts that `generators` can take `fact` to.
fn orbit(fact: usize, generators: &[Images]) -> BitSet {
    let (mut members, mut open) = (BitSet::default(), vec![fact]);
    while let Some(fact) = open.pop() {
        if !members.contains(fact) {
            members.insert(fact);
            open.extend(generators.iter().map(|images| images[fact]));
        }
    }
    members
}

fn first_move(rules: &GroundRules) -> usize {
    rules.facts().len() + rules.role_count() + 1
}

fn describe(rules: &GroundRules, images: &Images, evidence: Evidence) -> Symmetry {
    let facts = rules.facts();
    let moved = || facts.iter().zip(images).enumerate().filter(|(fact, (_, image))| fact != *image).map(|(_, it)| it);
    let (moves, first) = (rules.moves(), first_move(rules));
    let changed = (0..moves.len()).map(|own| (own, images[first + own] - first)).filter(|(own, image)| own != image);
    Symmetry {
        moves: changed
            .map(|(own, image)| (moves[own].role, moves[own].term.clone(), moves[image].term.clone()))
            .collect(),
        facts: moved().map(|(fact, &image)| (fact.term.clone(), facts[image].term.clone())).collect(),
        roles: images[facts.len()..][..rules.role_count()].iter().map(|image| image - facts.len()).collect(),
        keeps_start: moved().all(|(fact, &image)| fact.initial == facts[image].initial),
        evidence,
    }
}
