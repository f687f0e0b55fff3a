//! Telling new evidence from repeats of a match.
//!
//! A round has one match in each seating. It is a repeat if every one of its matches was played before, move for move,
//! and chance had no part in that. Only whole rounds are left out, so no seating gains weight over another.
//!
//! Agents that do not say whether they use chance are taken to use none, until two of their matches differ that had the
//! same seating and opening. From then on all their rounds count, the earlier ones too.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::series::statistics::GoalSums;

/// What part chance had in a match, its opening aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Chance {
    /// Every agent is known to use none, and the role `random` had no choice.
    None,
    /// Some player may have used it.
    Unknown,
    /// The role `random` had a choice.
    Dice,
    /// The referee replaced a move by a random one. That shows nothing about the players' other matches.
    Lapse,
}

/// What tells one match from the others of the same players in the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trace {
    pub(crate) round: u32,
    /// A hash of the seating and the opening.
    pub(crate) setup: u64,
    /// A hash of all the moves.
    pub(crate) moves: u64,
    pub(crate) chance: Chance,
}

/// The matches seen so far of some players in one game.
#[derive(Default)]
pub(crate) struct Repeats {
    seen: HashSet<(u64, u64)>,
    /// By setup: its first match without a lapse.
    first: HashMap<u64, Trace>,
    shows_chance: bool,
}

impl Repeats {
    /// Takes in a match, and says whether it differs from all before it.
    fn add(&mut self, trace: Trace) -> bool {
        if trace.chance != Chance::Lapse {
            let first = self.first.entry(trace.setup).or_insert(trace);
            // Under a clock, even agents without chance do not always play alike.
            self.shows_chance |= first.moves != trace.moves && [first.chance, trace.chance] != [Chance::None; 2];
        }
        self.seen.insert((trace.setup, trace.moves))
    }

    /// Takes in a round, and says whether it counts even if the players never [show chance](Self::shows_chance).
    pub(crate) fn add_round(&mut self, round: impl IntoIterator<Item = Trace>) -> bool {
        let mut is_new = false;
        for trace in round {
            is_new |= self.add(trace) || matches!(trace.chance, Chance::Dice | Chance::Lapse);
        }
        is_new
    }

    /// Whether matches have differed by chance, so that every round counts.
    pub(crate) fn shows_chance(&self) -> bool {
        self.shows_chance
    }
}

/// What one match adds to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Novelty {
    /// No earlier match had the same seating and moves.
    pub(crate) is_distinct: bool,
    /// It is evidence, for intervals and ratings.
    pub(crate) is_counted: bool,
}

/// Judges all the matches of some players in one game, which are in the order of their rounds.
pub(crate) fn judge(traces: &[Trace]) -> Vec<Novelty> {
    let (mut repeats, mut seen, mut novelties) = (Repeats::default(), HashSet::new(), Vec::new());
    for round in traces.chunk_by(|a, b| a.round == b.round) {
        let is_counted = repeats.add_round(round.iter().copied());
        novelties.extend(round.iter().map(|it| Novelty { is_distinct: seen.insert((it.setup, it.moves)), is_counted }));
    }
    novelties.iter_mut().for_each(|novelty| novelty.is_counted |= repeats.shows_chance());
    novelties
}

/// Goals on their way to an interval. Those that share an opening are not independent, and so make one observation.
#[derive(Default)]
pub(crate) struct Evidence {
    unpaired: GoalSums,
    /// By game and round: the sum of the goals, and their number.
    by_opening: BTreeMap<(usize, u32), (f64, usize)>,
}

impl Evidence {
    /// `opening` is the game and the round, if the match had a random opening.
    pub(crate) fn add(&mut self, goal: f64, opening: Option<(usize, u32)>) {
        let Some(opening) = opening else { return self.unpaired.add(goal) };
        let (sum, count) = self.by_opening.entry(opening).or_default();
        (*sum, *count) = (*sum + goal, *count + 1);
    }

    pub(crate) fn sample(&self) -> GoalSums {
        let mut sample = self.unpaired;
        self.by_opening.values().for_each(|&(sum, count)| sample.add_group(sum, count));
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::{Chance, Trace, judge};

    /// Each round has two seatings, and each letter is a match. Gives a `+` for each match that counts.
    fn counted(rounds: &str, chance: impl Fn(char) -> Chance) -> String {
        let trace = |(moves, number): (char, u32)| Trace {
            round: number / 2,
            setup: (number % 2).into(),
            moves: moves.into(),
            chance: chance(moves),
        };
        let traces: Vec<_> = rounds.replace(' ', "").chars().zip(0..).map(trace).collect();
        judge(&traces).iter().map(|novelty| if novelty.is_counted { '+' } else { '-' }).collect()
    }

    #[test]
    fn without_chance_only_rounds_with_a_new_match_count() {
        assert_eq!(counted("ab ab ac ab ac a", |_| Chance::None), "++--++-----");
    }

    #[test]
    fn unknown_agents_count_in_full_once_they_have_varied() {
        assert_eq!(counted("ab ab ab", |_| Chance::Unknown), "++----");
        assert_eq!(counted("ab ab ac", |_| Chance::Unknown), "++++++");
    }

    #[test]
    fn dice_count_even_when_they_fall_alike() {
        assert_eq!(counted("ab ab", |_| Chance::Dice), "++++");
    }

    #[test]
    fn one_late_move_does_not_make_repeats_count() {
        assert_eq!(counted("ab ab aL ab", |it| if it == 'L' { Chance::Lapse } else { Chance::Unknown }), "++--++--");
    }
}
