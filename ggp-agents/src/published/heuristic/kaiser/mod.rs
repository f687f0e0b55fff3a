//! Kaiser's player: advisors in the manner of Hoyle's, each weighted by how it plays alone.

mod advisors;

use std::fmt;

use ggp_analysis::features::Reader;
use ggp_runtime::search::Evaluator;
use ggp_runtime::{Machine, Rng, Role, Start};

use self::advisors::Advisor;
use super::parts::{Column, Effort, Mobility, Record, Study, Trials, soften};
use super::{Model, Studying, seen_by, sum_in_words};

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
pub type Kaiser = Studying<Council>;

/// The advisors of a [`Kaiser`], with their weights.
#[derive(Clone)]
pub struct Council {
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
                let deviation = GOAL_DEVIATION;
                return Some(Self { name, advisor, mean: 50.0, deviation, correlation: 0.0, weight: 0.0 });
            }
        };
        let (mean, deviation, correlation) =
            (column.mean, column.variance.sqrt(), column.correlation(&study.scores(role)));
        column.varies().then_some(Self { name, advisor, mean, deviation, correlation, weight: 0.0 })
    }
}

impl Council {
    /// `None` if the start leaves no time for study. It may be that no member is heard.
    pub(super) fn convene(start: &Start, effort: Effort) -> Option<Self> {
        let mut study = Study::new(start, effort, MOST_MATCHES, SAMPLE_SHARE)?;
        let advisors = advisors::all(&mut study).into_iter().take_while(|_| study.has_time());
        let mut members: Vec<_> = advisors.filter_map(|(name, advisor)| Member::new(name, advisor, &study)).collect();
        let Study { reader, mut budget, .. } = study;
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
        Some(Self { members, gauge })
    }

    /// The name of each advisor, heard or not, and its measure of the machine's state. It may move the machine.
    ///
    /// A measure of the board or of quantities is the player's less its rivals'.
    #[cfg(test)]
    pub(super) fn advice(&mut self, machine: &mut dyn Machine) -> Vec<(&'static str, f32)> {
        self.gauge.ask(self.members.iter(), machine).map(|(member, measure)| (member.name, measure)).collect()
    }
}

fn heard(members: &[Member]) -> impl Iterator<Item = &Member> {
    members.iter().filter(|member| member.weight != 0.0)
}

impl Model for Council {
    const NAME: &str = "kaiser";

    fn study(start: &Start, effort: Effort) -> Option<Self> {
        Self::convene(start, effort).filter(|council| heard(&council.members).next().is_some())
    }
}

impl Evaluator for Council {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        let Self { members, gauge } = self;
        let lead: f32 = gauge.ask(heard(members), machine).map(|(it, measure)| it.weight * (measure - it.mean)).sum();
        seen_by(role, gauge.role, soften(50.0 + lead))
    }
}

impl fmt::Display for Council {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sum_in_words(heard(&self.members).map(|member| (member.weight, member.name))))
    }
}
