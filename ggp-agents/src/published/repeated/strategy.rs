//! Tit for tat and its classic rivals, each a function of the rounds so far.

use ggp_runtime::Rng;

use super::stage::{Choice, Stage};

/// How often Joss defects after its rival has cooperated.
const SNEAKINESS: f64 = 0.1;

/// What the two roles chose in one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    pub own: Choice,
    pub rival: Choice,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Strategy {
    Plain,
    Suspicious,
    TwoTats,
    Joss,
    Grudger,
    Pavlov,
    Cooperate,
    Defect,
}

impl Strategy {
    pub const NAMES: &[&str] = &["plain", "suspicious", "two-tats", "joss", "grudger", "pavlov", "cooperate", "defect"];

    pub fn named(name: &str) -> Self {
        match name {
            "suspicious" => Self::Suspicious,
            "two-tats" => Self::TwoTats,
            "joss" => Self::Joss,
            "grudger" => Self::Grudger,
            "pavlov" => Self::Pavlov,
            "cooperate" => Self::Cooperate,
            "defect" => Self::Defect,
            _ => Self::Plain,
        }
    }

    pub fn choose(self, stage: &Stage, history: &[Round], rng: &mut Rng) -> Choice {
        let was_wronged = |round: &Round| stage.is_hostile(round.rival);
        match (self, history) {
            (Self::Defect, _) | (Self::Suspicious, []) => stage.defection(),
            (Self::Joss, [_, ..]) if rng.fraction() < SNEAKINESS => stage.defection(),
            (Self::Plain | Self::Suspicious | Self::Joss, [.., last]) => last.rival,
            (Self::TwoTats, [.., before, last]) if was_wronged(before) && was_wronged(last) => last.rival,
            (Self::Grudger, _) if history.iter().any(was_wronged) => stage.defection(),
            (Self::Pavlov, [.., last]) if stage.is_hostile(last.own) != was_wronged(last) => stage.defection(),
            _ => Choice::COOPERATION,
        }
    }
}
