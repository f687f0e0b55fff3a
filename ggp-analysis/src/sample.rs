//! A record of random play.

use ggp_runtime::search::{Budget, Habits, RandomPlay};
use ggp_runtime::{Engine, Game, Move, Role};

use crate::features::Facts;

const MOST_STATES: usize = 6000;
const MOST_INTERPRETED_STATES: usize = 2000;
const MOST_FACTS: usize = 300_000;
/// Terms can grow without end, and each is kept as text.
const MOST_NEW_TEXT: usize = 1 << 20;

/// One state of a match. The next in a [`PlayRecord`] follows it, if it has a joint move.
pub(crate) struct Visit {
    pub facts: Vec<usize>,
    pub depth: u32,
    /// The players that have more than one move.
    pub choosers: Vec<Role>,
    pub joint: Option<Vec<Move>>,
}

impl Visit {
    /// The only player with a choice.
    pub(crate) fn mover(&self) -> Option<Role> {
        if let [only] = self.choosers[..] { Some(only) } else { None }
    }
}

/// Some states in the order of play. It has at least the initial one.
pub(crate) struct PlayRecord {
    pub visits: Vec<Visit>,
    /// Whether the limits ended it early.
    pub is_short: bool,
    pub habits: Habits,
}

impl PlayRecord {
    /// Spends one from `budget` for each match.
    pub(crate) fn take(game: &dyn Game, facts: &mut Facts, budget: &mut Budget) -> Self {
        let most = if game.engine() == Engine::Interpreter { MOST_INTERPRETED_STATES } else { MOST_STATES };
        let (mut play, players) = (RandomPlay::new(game, 0), game.player_roles());
        let (mut visits, mut seen, mut text) = (Vec::new(), 0, 0);
        let mut is_short = false;
        while !is_short && visits.len() < most && seen < MOST_FACTS && text < MOST_NEW_TEXT {
            let known = facts.terms().len();
            let holding = facts.read(game, play.state()).to_vec();
            seen += holding.len();
            text += facts.terms()[known..].iter().map(|term| term.len()).sum::<usize>();
            let mut visit = Visit { facts: holding, depth: play.depth(), choosers: Vec::new(), joint: None };
            let (has_more, machine) = (budget.has_more(), play.machine());
            if has_more && !machine.is_terminal() {
                visit.choosers = players.iter().copied().filter(|&role| machine.legal(role).len() > 1).collect();
            }
            if has_more && machine.failure().is_none() {
                visit.joint = play.advance().map(<[Move]>::to_vec);
                budget.spend(visit.joint.is_none().into());
            }
            // A machine that gave up is in no state worth recording.
            is_short = !has_more || play.machine().failure().is_some();
            visits.push(visit);
        }
        Self { visits, is_short, habits: play.habits() }
    }

    /// Each state with its joint move and the state that followed.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (&Visit, &[Move], &Visit)> {
        self.visits.windows(2).filter_map(|pair| Some((&pair[0], pair[0].joint.as_deref()?, &pair[1])))
    }
}
