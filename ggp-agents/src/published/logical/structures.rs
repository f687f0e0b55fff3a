//! Fluxplayer's distances, from the structures of a game: across a board, and along a quantity or a counter.

use ggp_analysis::{Analysis, Board, ContentKind};
use ggp_compiler::view::GroundRules;
use ggp_runtime::search::Budget;
use ggp_runtime::{Game, Limits, Term};
use rustc_hash::FxHashMap;

use super::nearness::{Level, Nearness};

/// The random matches from which the structures are found.
const SAMPLED_MATCHES: u64 = 40;

/// Facts that are one thing in different places: a kind of piece, an amount or a count of steps.
struct Family {
    /// Each fact, with its place along each axis.
    members: Vec<(usize, Vec<usize>)>,
    /// By axis: its length if it is ordered. Along any other, different places are one apart.
    axes: Vec<Option<usize>>,
    only_rises: bool,
}

pub(super) fn refine(game: &dyn Game, rules: &GroundRules, nearness: &mut Nearness, limits: &Limits) {
    let mut budget = Budget::new(limits);
    let analysis = Analysis::without_grounding(game, &budget.part(0.7).rest_of(limits).with_playouts(SAMPLED_MATCHES));
    let slots: FxHashMap<_, _> = nearness.targets().iter().enumerate().map(|(slot, &fact)| (fact, slot)).collect();
    let boards = analysis.boards.iter().flat_map(|board| Family::of_board(board, rules));
    let amounts = analysis.quantities.iter().map(|it| Family::in_line(rules, |fact| it.amount_of(fact), false));
    let counters = analysis.counters.iter().map(|it| Family::in_line(rules, |fact| it.step(fact), true));
    for family in boards.chain(amounts).chain(counters) {
        let longest = family.axes.iter().map(|length| length.map_or(1, |length| length.saturating_sub(1))).sum();
        for (target, to) in &family.members {
            if nearness.is_full() || !budget.has_more() {
                return;
            }
            let Some(&slot) = slots.get(target) else { continue };
            for (source, from) in &family.members {
                if let Some(distance @ 1..) = family.distance(from, to) {
                    nearness.lend(Some(*source), slot, Level::at(distance, longest));
                }
            }
        }
    }
}

impl Family {
    fn of_board(board: &Board, rules: &GroundRules) -> Vec<Self> {
        let axes: Vec<_> = board.axes.iter().map(|axis| axis.ordered.then_some(axis.values.len())).collect();
        let mut members = vec![Vec::new(); board.contents.len()];
        for (number, fact) in rules.facts().iter().enumerate() {
            if let Some(placement) = board.locate_term(&fact.term)
                && let Some(content) = placement.content.filter(|&it| board.contents[it].kind != ContentKind::Blank)
            {
                members[content].push((number, board.coordinates(placement.cell)));
            }
        }
        members.into_iter().map(|members| Self { members, axes: axes.clone(), only_rises: false }).collect()
    }

    /// The facts that have a `value`, each at its rank among them.
    fn in_line<V: Ord>(rules: &GroundRules, value: impl Fn(&Term) -> Option<V>, only_rises: bool) -> Self {
        let facts = rules.facts().iter().enumerate();
        let mut line: Vec<_> = facts.filter_map(|(number, fact)| Some((value(&fact.term)?, number))).collect();
        line.sort_unstable();
        let members = line.iter().enumerate().map(|(rank, &(_, fact))| (fact, vec![rank])).collect();
        Self { members, axes: vec![Some(line.len())], only_rises }
    }

    /// The city-block distance, unless there is no way.
    fn distance(&self, from: &[usize], to: &[usize]) -> Option<usize> {
        let along =
            |((from, &to), length): ((&usize, &usize), &Option<usize>)| from.abs_diff(to).min(length.unwrap_or(1));
        (!self.only_rises || from <= to).then(|| from.iter().zip(to).zip(&self.axes).map(along).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::published::logical::fixtures::levels_at_start;

    #[test]
    fn a_piece_is_as_far_as_the_city_block_says_and_an_amount_as_the_difference() {
        let levels = levels_at_start(refine);
        // The knight starts at 1 1 on a board of 4 by 4. It has 0 of up to 8 coins, after 0 of 8 steps.
        assert_eq!(levels["(at 2 2 knight)"], Level::at(2, 6));
        assert_eq!(levels["(at 4 4 knight)"], Level::at(6, 6));
        assert_eq!(levels["(coins 3)"], Level::at(3, 8));
        assert_eq!(levels["(step 8)"], Level::at(8, 8));
    }
}
