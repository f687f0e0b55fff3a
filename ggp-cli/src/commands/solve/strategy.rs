//! Prints an equilibrium. A strategy can be long, so it is written as it is named.

use std::io::{self, BufWriter, Write, stdout};

use ggp_runtime::search::{Equilibrium, InformationSet};
use ggp_runtime::{Game, Observation, Role};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::line::names;
use super::{rounded, score, values_in_words};
use crate::output::json_line;

/// The information sets that people are shown without asking.
const SHORT: usize = 30;
const UNFINISHED: &str = "the time ran out before the exploitability reached its target";

pub struct Answer<'a> {
    pub game: &'a dyn Game,
    pub equilibrium: Equilibrium,
    pub solved: bool,
    pub in_full: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    solved: bool,
    values: Vec<Value>,
    exploitability: f64,
    /// Empty, for scripts that read every method's answer.
    line: [(); 0],
    states: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<Strategy<'a>>,
}

struct Strategy<'a>(&'a Answer<'a>);

impl Serialize for Strategy<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.choices())
    }
}

/// An information set in words.
#[derive(Serialize)]
struct Choice<'a> {
    role: &'a str,
    history: Vec<Step>,
    #[serde(serialize_with = "as_object")]
    mix: Vec<(String, f64)>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Step {
    Own { r#move: String, percepts: Vec<String> },
    Joint { joint: Vec<String> },
}

fn as_object<S: Serializer>(mix: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(mix.iter().map(|(name, probability)| (name, probability)))
}

impl Answer<'_> {
    pub fn print_json(&self) -> io::Result<()> {
        json_line(&Summary {
            solved: self.solved,
            values: self.equilibrium.values().iter().map(|&value| score(value)).collect(),
            exploitability: self.equilibrium.exploitability(),
            line: [],
            states: self.equilibrium.states(),
            reason: (!self.solved).then_some(UNFINISHED),
            strategy: self.in_full.then_some(Strategy(self)),
        })
    }

    pub fn print(&self) -> io::Result<()> {
        let mut out = BufWriter::new(stdout().lock());
        let values = values_in_words(self.game, self.equilibrium.values());
        if self.solved {
            writeln!(out, "Solved after {} states: {values}", self.equilibrium.states())?;
        } else {
            writeln!(out, "Not solved: {UNFINISHED}. Try more --seconds.\nSo far: {values}")?;
        }
        writeln!(out, "Exploitability: {:.6} points", self.equilibrium.exploitability())?;
        if self.in_full || self.choices().nth(SHORT).is_none() {
            self.choices().try_for_each(|choice| choice.print(&mut out))?;
        } else {
            writeln!(out, "The strategy is long: --strategy prints it.")?;
        }
        out.flush()
    }

    fn choices(&self) -> impl Iterator<Item = Choice<'_>> {
        let of_role = move |role| self.equilibrium.strategy(role).map(move |set| Choice::new(self.game, role, &set));
        self.game.player_roles().into_iter().flat_map(of_role)
    }
}

impl<'a> Choice<'a> {
    fn new(game: &'a dyn Game, role: Role, set: &InformationSet) -> Self {
        let name = |action| game.move_name(role, action).unwrap_or_default();
        let step = |observation: &Observation| match *observation {
            Observation::Joint(joint) => Some(Step::Joint { joint: names(game, joint) }),
            Observation::Percepts(action, percepts) => {
                let mut percepts: Vec<_> = percepts.iter().filter_map(|&it| game.percept_name(role, it)).collect();
                percepts.sort();
                Some(Step::Own { r#move: name(action), percepts })
            }
            _ => None,
        };
        let mut mix: Vec<_> = set.mix.iter().map(|&(action, p)| (name(action), (p * 1e9).round() / 1e9)).collect();
        mix.sort_by(|one, other| one.0.cmp(&other.0));
        Self { role: &game.roles()[role.index()], history: set.history.iter().filter_map(step).collect(), mix }
    }

    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let step = |step: &Step| match step {
            Step::Own { r#move, percepts } if percepts.is_empty() => r#move.clone(),
            Step::Own { r#move, percepts } => format!("{move} [{}]", percepts.join(" ")),
            Step::Joint { joint } => joint.join(" "),
        };
        let steps: Vec<_> = self.history.iter().map(step).collect();
        let when = if steps.is_empty() { "at the start".to_owned() } else { format!("after {}", steps.join(", ")) };
        let played = self.mix.iter().filter(|(_, probability)| rounded(*probability) > 0.0);
        let mix: Vec<_> = played.map(|(name, probability)| format!("{name} {}", rounded(*probability))).collect();
        writeln!(out, "{} {when}: {}", self.role, mix.join(", "))
    }
}
