//! What the advisors measure.

use std::collections::{BTreeMap, BTreeSet};

use ggp_analysis::features::{Pattern, PatternMatcher};
use ggp_compiler::view::Condition;
use ggp_runtime::{Machine, Role};

use crate::published::heuristic::parts::{Feature, Layout, Mobility, Place, Study, Weighted, manhattan, read_by};

/// Distances are worked out for each pair of a fact and a cell, so larger boards go without.
const MOST_CELLS: usize = 1024;
/// A fact that is seen only at the end of this many random matches or more is a target.
const TARGET_ENDS: usize = 3;

#[derive(Clone)]
pub(super) enum Advisor {
    /// What the facts give the player, less what they give its rivals.
    Facts(Weighted),
    /// The number of legal moves at the player's next turn.
    Moves,
    /// The goal value.
    Goal,
}

impl Advisor {
    /// Its measure of the machine's state, whose facts are `words`. Only [`Self::Moves`] moves the machine.
    pub fn measure(&self, machine: &mut dyn Machine, words: &[u64], role: Role, mobility: &mut Mobility) -> f32 {
        match self {
            Self::Facts(sum) => sum.value(words),
            Self::Moves => mobility.actions(machine, role) as f32,
            Self::Goal => f32::from(machine.goal(role)),
        }
    }
}

/// The advisors that have something to measure in this game, by name. [`Advisor::Moves`] is last.
pub(super) fn all(study: &mut Study) -> Vec<(&'static str, Advisor)> {
    let opening = study.reader.learn(&study.start.state);
    let mut advisors = Advisors { goal_facts: goal_facts(study), study, opening, sums: BTreeMap::new() };
    for board in study.analysis.boards.iter().take_while(|_| study.has_time()) {
        advisors.add_board(&Layout::new(board, study.reader.facts()));
    }
    for (nth, quantity) in study.analysis.quantities.iter().enumerate().take_while(|_| study.has_time()) {
        if let Some((amount, _)) = study.amount(nth) {
            advisors.add("purse", quantity.owner, amount);
        }
    }
    // A pattern with gaps fits good facts and bad alike, so only those that name one fact count.
    let exact = advisors.goal_facts.iter().filter_map(|facts| <[usize; 1]>::try_from(&facts[..]).ok()).flatten();
    let pattern = Feature::Count(study.reader.set(exact));
    advisors.add("goal pattern", Some(study.start.role), pattern);
    let on_facts = advisors.sums.into_iter().map(|(name, sum)| (name, Advisor::Facts(sum)));
    on_facts.chain([("goal value", Advisor::Goal), ("moves", Advisor::Moves)]).collect()
}

/// For each pattern that the goal rules ask for, the facts that fit it.
fn goal_facts(study: &Study) -> Vec<Vec<usize>> {
    let (clauses, patterns) = (study.clauses(), PatternMatcher::new(study.reader.facts()));
    let conditions = read_by(&clauses, &["goal"]).into_iter().flat_map(|clause| &clause.body);
    let positive = conditions.filter(|condition| matches!(condition, Condition::Holds(_)));
    let wanted: BTreeSet<_> = positive.filter_map(Condition::fact).map(Pattern::of).collect();
    wanted.iter().take_while(|_| study.has_time()).map(|pattern| patterns.matching(pattern)).collect()
}

struct Advisors<'a> {
    study: &'a Study<'a>,
    opening: Vec<u64>,
    goal_facts: Vec<Vec<usize>>,
    sums: BTreeMap<&'static str, Weighted>,
}

impl Advisors<'_> {
    /// What nobody owns counts as the player's.
    fn add(&mut self, advisor: &'static str, owner: Option<Role>, feature: Feature) {
        let sign = if owner.is_none_or(|owner| owner == self.study.start.role) { 1.0 } else { -1.0 };
        self.sums.entry(advisor).or_default().terms.push((sign, feature));
    }

    fn add_board(&mut self, layout: &Layout) {
        let (study, reader) = (self.study, &self.study.reader);
        let mut sides = BTreeMap::<_, Vec<(usize, usize)>>::new();
        layout.contents.iter().for_each(|(content, facts)| sides.entry(content.owner).or_default().extend(facts));
        for (&owner, facts) in &sides {
            self.add("pieces", owner, Feature::Count(reader.set(facts.iter().map(|&(fact, _)| fact))));
            let mut columns = BTreeMap::<_, Vec<_>>::new();
            for &(fact, cell) in facts {
                columns.entry(layout.board.coordinates(cell)[0]).or_default().push(fact);
            }
            let columns = columns.into_values().map(|it| reader.set(it));
            self.add("occupied columns", owner, Feature::Hits(columns.collect()));
        }
        if layout.diameter() == 0.0 || layout.used_cells > MOST_CELLS {
            return;
        }
        for (content, facts) in layout.contents.iter().take_while(|_| study.has_time()) {
            let places: Vec<_> = facts.iter().map(|&(fact, cell)| (fact, layout.place(cell))).collect();
            let distances = |ends: Vec<Place>| {
                let nearest = |place| ends.iter().map(|&end| manhattan(place, end)).reduce(f32::min);
                let found = places.iter().map(|&(fact, place)| Some((fact, nearest(place)?)));
                found.collect::<Option<Vec<_>>>().map(|found| reader.map(found))
            };
            if let Some(distances) = distances(reader.map(places.clone()).values(&self.opening).collect()) {
                self.add("distance from the start", content.owner, Feature::Sum(distances));
            }
            if let Some(distances) = distances(self.targets(&places)) {
                self.add("distance to the target", content.owner, Feature::Least(distances, layout.diameter()));
            }
        }
    }

    /// The places that the goal rules single out for one content, or else those where it ends random matches.
    fn targets(&self, places: &[(usize, Place)]) -> Vec<Place> {
        let fitting = |facts: &Vec<usize>| -> Vec<_> {
            places.iter().filter(|(fact, _)| facts.binary_search(fact).is_ok()).map(|&(_, place)| place).collect()
        };
        let named: Vec<_> = self.goal_facts.iter().map(fitting).filter(|it| 2 * it.len() <= places.len()).collect();
        if named.iter().any(|places| !places.is_empty()) {
            return named.concat();
        }
        let (sample, numbers) = (&self.study.sample, places.iter().enumerate().map(|(nth, &(fact, _))| (fact, nth)));
        let (numbers, mut ends) = (self.study.reader.map(numbers), vec![0; places.len()]);
        sample.ends.iter().flat_map(|words| numbers.values(words)).for_each(|nth| ends[nth] += 1);
        sample.rows.iter().flat_map(|row| numbers.values(&row.before)).for_each(|nth| ends[nth] = 0);
        places.iter().zip(ends).filter(|&(_, ends)| ends >= TARGET_ENDS).map(|(&(_, place), _)| place).collect()
    }
}
