//! Kaiser's player: advisors in the manner of Hoyle's, each weighted by how it plays alone.

mod advisors;

use std::fmt;

use ggp_runtime::search::{Evaluator, GoalValue, Studied};
use ggp_runtime::{Declined, Machine, Rng, Role, Start};

use self::advisors::Advisor;
use super::parts::{Column, Effort, Mobility, Record, Study, Trials, soften};
use super::{NOTHING_FOUND, found_nothing, seen_by, sum_in_words};
use crate::Options;
use ggp_analysis::features::Reader;

/// The random play that sets the advisors' scales: the most matches, and the most of the budget.
const MOST_MATCHES: usize = 500;
const SAMPLE_SHARE: f64 = 0.2;
/// An advisor is heard if following it scores this many points more, or less, than doing the opposite.
const LEAST_EDGE: f32 = 10.0;
/// The points that one standard deviation of an advisor's measure is worth, if following it always wins.
const LOUDEST: f32 = 10.0;
/// The standard deviation taken for a goal value.
const GOAL_DEVIATION: f32 = 25.0;

/// Sums the advice on pieces, distances, columns, quantities, moves and goals that proves useful in quick matches.
#[derive(Clone, Default)]
pub struct Kaiser {
    effort: Effort,
    studied: Studied,
    council: Option<Council>,
}

#[derive(Clone)]
struct Council {
    members: Vec<Member>,
    gauge: Gauge,
}

#[derive(Clone)]
struct Member {
    name: &'static str,
    advisor: Advisor,
    mean: f32,
    deviation: f32,
    /// Its correlation with the score in random play, if that is known.
    correlation: f32,
    /// The points for each unit of its measure.
    weight: f32,
}

#[derive(Clone)]
struct Gauge {
    reader: Reader,
    role: Role,
    words: Vec<u64>,
    mobility: Mobility,
}

impl Gauge {
    /// Each member with its measure of the machine's state. They must be in their own order.
    fn ask<'a>(
        &'a mut self,
        members: impl Iterator<Item = &'a Member>,
        machine: &'a mut dyn Machine,
    ) -> impl Iterator<Item = (&'a Member, f32)> {
        self.reader.read(machine.state()).clone_into(&mut self.words);
        members.map(|member| (member, member.advisor.measure(machine, &self.words, self.role, &mut self.mobility)))
    }
}

impl Member {
    /// `None` if its measure never varied in random play.
    fn new(name: &'static str, advisor: Advisor, study: &Study) -> Option<Self> {
        let role = study.start.role;
        let column = match &advisor {
            Advisor::Facts(sum) => Column::of(&study.sample, |words| sum.value(words)),
            Advisor::Moves => Column::new(&study.sample, |row| row.moves[role.index()]),
            Advisor::Goal => {
                return Some(Self {
                    name,
                    advisor,
                    mean: 50.0,
                    deviation: GOAL_DEVIATION,
                    correlation: 0.0,
                    weight: 0.0,
                });
            }
        };
        let (mean, deviation, correlation) =
            (column.mean, column.variance.sqrt(), column.correlation(&study.scores(role)));
        column.varies().then_some(Self { name, advisor, mean, deviation, correlation, weight: 0.0 })
    }
}

impl Council {
    fn new(mut study: Study) -> Self {
        let advisors = advisors::all(&mut study).into_iter().take_while(|_| study.has_time());
        let mut members: Vec<_> = advisors.filter_map(|(name, advisor)| Member::new(name, advisor, &study)).collect();
        let Study { start, reader, mut budget, .. } = study;
        let mut gauge = Gauge { reader, role: start.role, words: Vec::new(), mobility: Mobility::default() };

        // Each member enters twice: to be followed, and to be contradicted.
        let records = members.iter().flat_map(|it| [it.correlation, -it.correlation].map(Record::seeded)).collect();
        let judge = |entrant: usize, machine: &mut dyn Machine| {
            let advice = gauge.ask([&members[entrant / 2]].into_iter(), machine);
            let lead: f32 = advice.map(|(member, measure)| (measure - member.mean) / member.deviation).sum();
            soften(50.0 + [LOUDEST, -LOUDEST][entrant % 2] * lead)
        };
        let mut trials = Trials::new(start, records, judge);
        trials.play(&Vec::from_iter(0..2 * members.len()), &mut budget);
        let edges: Vec<_> = trials.records.chunks(2).map(|pair| pair[0].mean() - pair[1].mean()).collect();
        for (member, edge) in members.iter_mut().zip(edges).filter(|(_, edge)| edge.abs() >= LEAST_EDGE) {
            member.weight = LOUDEST * edge / 100.0 / member.deviation;
        }
        Self { members, gauge }
    }

    fn is_silent(&self) -> bool {
        heard(&self.members).next().is_none()
    }
}

fn heard(members: &[Member]) -> impl Iterator<Item = &Member> {
    members.iter().filter(|member| member.weight != 0.0)
}

impl Kaiser {
    /// An evaluator that has no advisors yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The name of each advisor, heard or not, and its measure of the machine's state. It may move the machine.
    ///
    /// A measure of the board or of quantities is the player's less its rivals'.
    #[cfg(test)]
    pub(super) fn advice(&mut self, machine: &mut dyn Machine) -> Vec<(&'static str, f32)> {
        let Some(Council { members, gauge }) = &mut self.council else { return Vec::new() };
        gauge.ask(members.iter(), machine).map(|(member, measure)| (member.name, measure)).collect()
    }

    pub(super) fn of(options: &Options) -> Self {
        Self { effort: Effort::of(options), ..Self::default() }
    }
}

impl Evaluator for Kaiser {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if !self.studied.covers(start) {
            self.council = Study::new(start, self.effort, MOST_MATCHES, SAMPLE_SHARE).map(Council::new);
            self.studied = Studied::of(start);
        }
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        let Some(Council { members, gauge }) = self.council.as_mut().filter(|it| !it.is_silent()) else {
            return GoalValue.evaluate(machine, role, rng);
        };
        let lead: f32 = gauge.ask(heard(members), machine).map(|(it, measure)| it.weight * (measure - it.mean)).sum();
        seen_by(role, gauge.role, soften(50.0 + lead))
    }

    fn shortfall(&self) -> Option<String> {
        self.council.as_ref().is_none_or(Council::is_silent).then(|| found_nothing("kaiser"))
    }
}

impl fmt::Display for Kaiser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(council) = self.council.as_ref().filter(|it| !it.is_silent()) else {
            return f.write_str(NOTHING_FOUND);
        };
        f.write_str(&sum_in_words(heard(&council.members).map(|member| (member.weight, member.name))))
    }
}
