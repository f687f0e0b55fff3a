//! Individualisation: where refinement leaves a choice of partners, try each.

use super::Vertex;
use super::partition::{Mark, Partition};

/// A vertex of the first half that had a choice.
struct Guess {
    vertex: Vertex,
    /// Partners are tried in ascending order. This is the latest, or at first the last vertex of the first half.
    tried: Vertex,
    before: Mark,
}

/// The partner of each vertex of the first half. `None` if no isomorphism fits `partition`, or if its steps are spent.
///
/// A choice nearly always comes from a symmetry of the game, so that the first guess holds.
pub(crate) fn pair_vertices(partition: &mut Partition<'_>) -> Option<Vec<Vertex>> {
    let half = partition.half();
    let first_half = |from: usize| (from..half).map(Vertex::new);
    let mut guesses: Vec<Guess> = Vec::new();
    loop {
        let settled = guesses.last().map_or(0, |guess| guess.vertex.index());
        let Some(vertex) = first_half(settled).find(|&vertex| partition.alike(vertex).len() > 2) else {
            return first_half(0).map(|vertex| partition.alike(vertex).iter().copied().max()).collect();
        };
        (partition.spend)(vertex.index() - settled)?;
        guesses.push(Guess { vertex, tried: Vertex::new(half - 1), before: partition.mark() });
        advance(partition, &mut guesses)?;
    }
}

/// Moves the last guess on to a partner that survives refinement, going back to earlier guesses when it has none.
fn advance(partition: &mut Partition<'_>, guesses: &mut Vec<Guess>) -> Option<()> {
    loop {
        let guess = guesses.last_mut()?;
        partition.undo(guess.before);
        let choices = partition.alike(guess.vertex).len();
        (partition.spend)(choices)?;
        let untried = partition.alike(guess.vertex).iter().copied().filter(|&other| other > guess.tried);
        let Some(partner) = untried.min() else {
            guesses.pop();
            continue;
        };
        guess.tried = partner;
        if partition.pair(guess.vertex, partner).is_some() {
            return Some(());
        }
    }
}
