//! The player of Kuhlmann, Dresner and Stone: one heuristic, about one structure of the game.

mod heuristic;
mod panel;

use std::collections::BTreeMap;
use std::fmt;

use ggp_analysis::features::Reader;
use ggp_runtime::search::{Evaluator, GoalValue, Studied};
use ggp_runtime::{Agent, Declined, Machine, Rng, Role, Start};

use self::heuristic::{Heuristic, Measure};
use self::panel::Panel;
use super::parts::{Effort, Record, Study, Trials};
use super::{NOTHING_FOUND, found_nothing, seen_by};
use crate::parts::{Explained, Explainer, alpha_beta};
use crate::{Entry, Options, Setting};

/// The random play that seeds the heuristics: the most matches, and the most of the budget.
const SEEDING_MATCHES: usize = 500;
const SEEDING_SHARE: f64 = 0.2;
/// Only this many, the best seeded, enter the tournament.
const MOST_ENTRANTS: usize = 32;

const MEASURES: [(Measure, &str, &str); 6] = [
    (Measure::X, "x", "Fixes the heuristic: a piece's column"),
    (Measure::Y, "y", "Or else a piece's row"),
    (Measure::Distance, "distance", "Or else the distance between two pieces"),
    (Measure::Spread, "spread", "Or else the sum of those distances"),
    (Measure::Amount, "amount", "Or else a quantity"),
    (Measure::Markers, "markers", "Or else a count of markers"),
];

/// Which way a fixed heuristic drives its feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    /// Up.
    Max,
    /// Down.
    Min,
    /// To the end of its range that is farther from the start, so that one choice suits both sides of a race.
    Away,
}

/// Whose pieces, markers or quantities a fixed heuristic is about. Distances may be anyone's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Owner {
    /// The player's.
    #[default]
    Own,
    /// Another player's.
    Rival,
    /// Anyone's, or nobody's.
    Any,
}

/// Maximises or minimises one feature of the game's boards and quantities: the one that wins a tournament at the start.
///
/// ```
/// use ggp_agents::heuristic::Kuhlmann;
/// use ggp_runtime::{Limits, Role, Start, search::Evaluator};
///
/// let rules = ggp_games::find("breakthrough").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("breakthrough.kif", rules)?.load(None)?;
/// let mut evaluator = Kuhlmann::new();
/// evaluator.start(&Start::new(game, Role::new(0)).with_limits(Limits::playouts(10)))?;
/// assert!(evaluator.to_string().contains("markers"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Kuhlmann {
    effort: Effort,
    studied: Studied,
    /// The first of these that the game has limits the choice.
    fixed: BTreeMap<Measure, Aim>,
    owner: Owner,
    /// The place of the one to take, counted from 1.
    number: Option<usize>,
    heuristics: Vec<Heuristic>,
    chosen: Option<(usize, Judge)>,
}

/// One heuristic, ready to use.
#[derive(Clone)]
struct Judge {
    heuristic: Heuristic,
    reader: Reader,
    role: Role,
}

/// The heuristics that may be chosen, the most promising first, and a record for each of all that there are.
struct Field<'a> {
    study: Study<'a>,
    entrants: Vec<usize>,
    records: Vec<Record>,
}

impl Kuhlmann {
    /// An evaluator that chooses among all the heuristics.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn of(options: &Options) -> Self {
        let aims = [("max", Aim::Max), ("min", Aim::Min), ("away", Aim::Away)];
        let aim = |key| aims.iter().find(|(word, _)| *word == options.word(key)).map(|&(_, aim)| aim);
        Self {
            effort: Effort::of(options),
            fixed: MEASURES.iter().filter_map(|&(measure, key, _)| Some((measure, aim(key)?))).collect(),
            owner: match options.word("owner") {
                "own" => Owner::Own,
                "rival" => Owner::Rival,
                _ => Owner::Any,
            },
            number: Some(options.count("heuristic") as usize).filter(|&number| number > 0),
            ..Self::default()
        }
    }

    /// Finds the heuristics, and ranks those that are allowed by their correlation with the score in random play.
    fn field<'a>(&mut self, start: &'a Start) -> Result<Option<Field<'a>>, Declined> {
        (self.heuristics, self.chosen, self.studied) = Default::default();
        let Some(mut study) = Study::new(start, self.effort, SEEDING_MATCHES, SEEDING_SHARE) else { return Ok(None) };
        self.heuristics = Heuristic::all(&study);
        let mut entrants = self.allowed(study.reader.read(&start.state), start.role);
        if entrants.is_empty() && (self.number.is_some() || !self.fixed.is_empty()) {
            return Err(self.refusal());
        }
        let (scores, mut records) = (study.scores(start.role), vec![Record::seeded(0.0); self.heuristics.len()]);
        for &nth in entrants.iter().take_while(|_| study.has_time()) {
            let Heuristic { feature, maximises, .. } = &self.heuristics[nth];
            let correlation = study.column(feature).correlation(&scores);
            records[nth] = Record::seeded(if *maximises { correlation } else { -correlation });
        }
        entrants.sort_by(|&a, &b| records[b].mean().total_cmp(&records[a].mean()));
        entrants.truncate(MOST_ENTRANTS);
        Ok(Some(Field { study, entrants, records }))
    }

    fn allowed(&self, opening: &[u64], role: Role) -> Vec<usize> {
        let numbers = || 0..self.heuristics.len();
        if self.number.is_some() || self.fixed.is_empty() {
            return numbers().filter(|nth| self.number.is_none_or(|number| number == nth + 1)).collect();
        }
        let fits = |heuristic: &Heuristic, measure: Measure, aim: Aim| {
            let has_owner = match self.owner {
                _ if matches!(measure, Measure::Distance | Measure::Spread) => true,
                Owner::Own => heuristic.owner == Some(role),
                Owner::Rival => heuristic.owner.is_some_and(|owner| owner != role),
                Owner::Any => true,
            };
            let has_aim = match aim {
                Aim::Max => heuristic.maximises,
                Aim::Min => !heuristic.maximises,
                Aim::Away => heuristic.leads_away_from(opening),
            };
            heuristic.measure == measure && has_owner && has_aim
        };
        let fitting = |(&measure, &aim)| numbers().filter(|&nth| fits(&self.heuristics[nth], measure, aim)).collect();
        self.fixed.iter().map(fitting).find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
    }

    fn refusal(&self) -> Declined {
        let known: Vec<_> = (1..).zip(&self.heuristics).map(|(number, it)| format!("{number}, {it}")).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join("; ") };
        Declined::new(format!("no heuristic fits its options; in this game and start clock it found: {known}"))
    }

    fn judge(&self, nth: usize, study: &Study) -> Judge {
        Judge { heuristic: self.heuristics[nth].clone(), reader: study.reader.clone(), role: study.start.role }
    }
}

impl Evaluator for Kuhlmann {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if self.studied.covers(start) {
            return Ok(());
        }
        let Some(Field { mut study, entrants, records }) = self.field(start)? else { return Ok(()) };
        let judge =
            |nth: usize, machine: &mut dyn Machine| self.heuristics[nth].value(study.reader.read(machine.state()));
        let winner = Trials::new(start, records, judge).knock_out(entrants, &mut study.budget);
        self.chosen = winner.map(|nth| (nth, self.judge(nth, &study)));
        self.studied = Studied::of(start);
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        match &mut self.chosen {
            Some((_, judge)) => judge.evaluate(machine, role, rng),
            None => GoalValue.evaluate(machine, role, rng),
        }
    }

    fn shortfall(&self) -> Option<String> {
        self.chosen.is_none().then(|| found_nothing("kuhlmann"))
    }
}

impl Evaluator for Judge {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, _: &mut Rng) -> f32 {
        seen_by(role, self.role, self.heuristic.value(self.reader.read(machine.state())))
    }
}

impl fmt::Display for Kuhlmann {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((nth, judge)) = &self.chosen else { return f.write_str(NOTHING_FOUND) };
        write!(f, "{} (heuristic {} of {})", judge.heuristic, nth + 1, self.heuristics.len())
    }
}

pub(super) fn entry() -> Entry {
    const NAME: &str = "kuhlmann";
    let make = |options: &Options| -> Box<dyn Agent> {
        let (evaluator, explainer) = (Kuhlmann::of(options), Explainer::of(NAME, options));
        match options.word("choice") {
            "parallel" => Box::new(Panel::new(evaluator, explainer, options)),
            _ => Box::new(alpha_beta::search(options).with_evaluator(Explained(evaluator, explainer))),
        }
    };
    Entry::new(NAME, "Maximises or minimises one feature of the boards and quantities that it finds", make)
        .limited(alpha_beta::settings())
        .with(super::settings())
        .with([
            Setting::word("choice", "tournament", &["tournament", "parallel"], "How the heuristic is chosen"),
            Setting::count("searches", 4, 1..=MOST_ENTRANTS as u64, "With parallel, the heuristics that search")
                .needs("choice", &["parallel"]),
            Setting::count("heuristic", 0, 0..=1_000_000, "Fixes the heuristic by the number that explain gives it"),
        ])
        .with(MEASURES.map(|(_, key, about)| Setting::word(key, "off", &["off", "max", "min", "away"], about)))
        .with([Setting::word("owner", "own", &["own", "rival", "any"], "Whose feature a fixed heuristic is about")])
}
