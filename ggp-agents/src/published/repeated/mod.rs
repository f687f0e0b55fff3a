//! Players of repeated games.

mod stage;
mod strategy;

use ggp_runtime::search::Seat;
use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Role, Start};

use self::stage::Stage;
use self::strategy::{Round, Strategy};
use crate::parts::require_no_chance;
use crate::{Entry, Setting};

pub(crate) fn entries() -> Vec<Entry> {
    let about = "For repeated symmetric games: cooperates, then does what its rival last did";
    let entry = Entry::new("tit-for-tat", about, |options| Repeater {
        strategy: Strategy::named(options.word("strategy")),
        session: None,
    });
    vec![entry.with([Setting::word("strategy", "plain", Strategy::NAMES, "Tit for tat, or one of its classic rivals")])]
}

/// Plays each round by a [`Strategy`], with no search.
struct Repeater {
    strategy: Strategy,
    session: Option<Session>,
}

struct Session {
    seat: Seat,
    stage: Stage,
    history: Vec<Round>,
    /// Whether the move of its strategy was ever illegal.
    has_strayed: bool,
}

impl Agent for Repeater {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.session = None;
        require_no_chance(&*start.game)?;
        let stage = Stage::find(&*start.game, &start.limits)?;
        self.session = Some(Session { seat: Seat::new(start), stage, history: Vec::new(), has_strayed: false });
        Ok(())
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let Some(Session { seat, stage, history, .. }) = &mut self.session else { return };
        seat.observe(observation);
        if let Observation::Joint(joint) = observation {
            let choice = |role: Role| stage.choice(role, *joint.get(role.index())?);
            let (own, rival) = (choice(seat.role), choice(Role::new(1 - seat.role.index())));
            history.extend(own.zip(rival).map(|(own, rival)| Round { own, rival }));
        }
    }

    fn choose(&mut self, _: &Limits) -> Option<Move> {
        let Session { seat, stage, history, has_strayed } = self.session.as_mut()?;
        let wanted = stage.action(seat.role, self.strategy.choose(stage, history, &mut seat.rng));
        // That the moves never change was only sampled.
        if seat.legal().contains(&wanted) {
            return Some(wanted);
        }
        *has_strayed = true;
        seat.random_move()
    }

    fn is_deterministic(&self) -> bool {
        !matches!(self.strategy, Strategy::Joss) && self.shortfall().is_none()
    }

    fn shortfall(&self) -> Option<String> {
        let reason = "the game ceased to repeat its first round, so it played at random where its move was illegal";
        self.session.as_ref()?.has_strayed.then(|| reason.to_owned())
    }
}
