//! An agent's report, in terms that outlive the engine it was made on.

use ggp_runtime::{Agent, Move, Position, Role, Term};
use serde::Serialize;

/// The most candidates, and the most steps of the best line.
const MOST_SHOWN: usize = 60;

#[derive(Serialize)]
pub struct Thought {
    pub role: usize,
    agent: String,
    #[serde(rename = "move")]
    pub action: Term,
    values: Vec<f32>,
    solved: bool,
    playouts: u64,
    depth: Option<u32>,
    candidates: Vec<Candidate>,
    line: Vec<Vec<String>>,
    pub shortfall: Option<String>,
}

#[derive(Serialize)]
struct Candidate {
    #[serde(rename = "move")]
    action: String,
    value: f32,
    visits: u64,
}

impl Thought {
    pub fn new(position: &Position, role: Role, name: &str, chosen: Move, agent: &dyn Agent) -> Self {
        let report = agent.report();
        let candidate = |it: &ggp_runtime::Candidate| Candidate {
            action: position.move_name(role, it.action),
            value: it.value,
            visits: it.visits,
        };
        let names = |joint: &Vec<Move>| {
            Vec::from_iter(position.roles().zip(joint).map(|(role, &action)| position.move_name(role, action)))
        };
        Self {
            role: role.index(),
            agent: name.to_owned(),
            action: position.move_term(role, chosen),
            solved: report.solved,
            playouts: report.playouts,
            depth: report.depth,
            candidates: report.candidates.iter().take(MOST_SHOWN).map(candidate).collect(),
            line: report.line.iter().take(MOST_SHOWN).map(names).collect(),
            shortfall: agent.shortfall(),
            values: report.values,
        }
    }
}
