//! Random play, in search of the faults that no static check can see.

mod blame;
mod knowledge;
#[cfg(test)]
mod tests;

use std::{fmt, mem};

use ggp_core::{Game, InvalidScore, MAX_PLAYOUT_LENGTH, Machine, Move, Rng, Role, Term};

use crate::Error;
use rustc_hash::FxHashMap;

use self::knowledge::{Clash, Knowledge};

/// A fault of a sheet that shows only in play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// At the end of a match, more than one goal value holds for a role.
    #[non_exhaustive]
    SeveralScores {
        /// The role's name.
        role: String,
        /// The values, lowest first.
        scores: Vec<u8>,
    },
    /// At the end of a match, no goal value holds for a role other than `random`.
    #[non_exhaustive]
    NoScore {
        /// The role's name.
        role: String,
    },
    /// At the end of a match, a role has a goal value that is not a whole number from 0 to 100.
    #[non_exhaustive]
    InvalidScore {
        /// The role, the value and the rule.
        score: InvalidScore,
    },
    /// A role cannot move, although the match is not over.
    #[non_exhaustive]
    NoMove {
        /// The role's name.
        role: String,
    },
    /// A move is legal after one of two histories that look the same to its role, and not after the other.
    #[non_exhaustive]
    HiddenMove {
        /// The role's name.
        role: String,
        /// The move.
        action: Term,
    },
    /// The match is over after one of two histories that look the same to a role, and not after the other.
    #[non_exhaustive]
    HiddenEnd {
        /// The role's name.
        role: String,
    },
    /// The initial state is terminal.
    OverAtOnce,
    /// A state comes round again, so play can go on for ever.
    #[non_exhaustive]
    Cycle {
        /// How many joint moves lead from the state back to it.
        length: usize,
    },
    /// A match is not over after [`MAX_PLAYOUT_LENGTH`] joint moves.
    TooLong,
    /// The engine passed one of its limits. Unlike the others, this makes the game unplayable.
    #[non_exhaustive]
    Failure {
        /// What [`Machine::failure`] said.
        reason: String,
        /// The same in parts, if the engine keeps those.
        cause: Option<Error>,
    },
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SeveralScores { role, scores } => {
                let listed: Vec<String> = scores.iter().map(u8::to_string).collect();
                write!(f, "`{role}` can end a match with more than one score: {}", listed.join(" and "))
            }
            Self::NoScore { role } => write!(f, "`{role}` can end a match with no score"),
            Self::InvalidScore { score: InvalidScore { role_name, value, .. } } => {
                write!(f, "`{role_name}` can end a match with `{value:.200}`, which is not a score from 0 to 100")
            }
            Self::NoMove { role } => write!(f, "`{role}` can have no legal move before the match is over"),
            Self::HiddenMove { role, action } => {
                write!(f, "`{role}` cannot always know whether `{action:.200}` is legal")
            }
            Self::HiddenEnd { role } => write!(f, "`{role}` cannot always know whether the match is over"),
            Self::OverAtOnce => f.write_str("the game is over before anyone has moved"),
            Self::Cycle { length } => write!(f, "play can be endless: a state recurs, with a period of {length}"),
            Self::TooLong => write!(f, "play may be endless: a match is not over after {MAX_PLAYOUT_LENGTH} moves"),
            Self::Failure { reason, .. } => f.write_str(reason),
        }
    }
}

/// A flaw, and the way to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub flaw: Flaw,
    /// The joint moves that lead there from the initial state, with a term for each role.
    pub moves: Vec<Vec<String>>,
    /// For a hidden move or end: joint moves that look the same to the role, after which that is not so.
    pub lookalike: Option<Vec<Vec<String>>>,
}

/// What [`explore`] did and found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The number of matches begun.
    pub matches: u64,
    /// The number of joint moves played.
    pub steps: u64,
    /// For each kind of flaw that was met, the shortest way that led to it.
    pub findings: Vec<Finding>,
}

/// Plays uniformly random matches, until `is_enough` says so or the engine gives up.
///
/// `is_enough` is asked in every state. If it looks only at the counts, a seed repeats the run on the same engine.
/// To find nothing proves nothing: random play misses what takes skill to reach.
///
/// ```
/// use ggp_compiler::{Flaw, Sheet, explore};
///
/// let rules = "(role solo) (legal solo wait) (next done) (<= terminal (true done))";
/// let game = Sheet::parse("wait.kif", rules)?.load(None)?;
/// let found = explore(&*game, 1, |so_far| so_far.matches >= 10).findings;
/// assert!(matches!(&found[0].flaw, Flaw::NoScore { role, .. } if role == "solo"));
/// assert_eq!(found[0].moves, [["wait"]]);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub fn explore(game: &dyn Game, seed: u64, mut is_enough: impl FnMut(&Exploration) -> bool) -> Exploration {
    let mut explorer = Explorer {
        game,
        machine: game.machine(),
        rng: Rng::new(seed),
        line: Vec::new(),
        knowledge: Knowledge::new(game),
        done: Exploration::default(),
    };
    loop {
        explorer.play_match(&mut is_enough);
        if let Some(reason) = explorer.machine.failure() {
            explorer.note(Flaw::Failure { reason: reason.to_owned(), cause: Error::last_of(game) });
            return explorer.done;
        }
        if is_enough(&explorer.done) {
            return explorer.done;
        }
    }
}

struct Explorer<'a> {
    game: &'a dyn Game,
    machine: Box<dyn Machine>,
    rng: Rng,
    /// The joint moves of the current match, end to end.
    line: Vec<Move>,
    knowledge: Knowledge,
    done: Exploration,
}

impl Explorer<'_> {
    fn play_match(&mut self, is_enough: &mut impl FnMut(&Exploration) -> bool) {
        self.machine.load(self.game.initial());
        self.line.clear();
        self.knowledge.restart();
        self.done.matches += 1;
        let mut visited: FxHashMap<Box<[u64]>, usize> = FxHashMap::default();
        let mut has_cycled = false;
        for step in 0.. {
            if let Some(clash) = self.knowledge.compare(&mut *self.machine) {
                self.note_clash(clash);
            }
            if self.machine.is_terminal() {
                if step == 0 {
                    self.note(Flaw::OverAtOnce);
                }
                return self.check_scores();
            }
            if let Some(earlier) = visited.insert(self.machine.state().into(), step) {
                has_cycled = true;
                self.note(Flaw::Cycle { length: step - earlier });
            }
            if step == MAX_PLAYOUT_LENGTH as usize {
                return if !has_cycled {
                    self.note(Flaw::TooLong)
                };
            }
            if !self.advance() || is_enough(&self.done) {
                return;
            }
        }
    }

    /// Plays a random joint move, if there is one.
    fn advance(&mut self) -> bool {
        let start = self.line.len();
        for (role, name) in Role::all(self.game.roles().len()).zip(self.game.roles()) {
            let chosen = self.rng.choose(self.machine.legal(role)).copied();
            let Some(action) = chosen.filter(|_| self.machine.failure().is_none()) else {
                self.line.truncate(start);
                self.note(Flaw::NoMove { role: name.clone() });
                return false;
            };
            self.line.push(action);
        }
        self.knowledge.step(&mut *self.machine, &self.line[start..]);
        self.machine.advance(&self.line[start..]);
        self.done.steps += 1;
        self.machine.failure().is_none()
    }

    fn check_scores(&mut self) {
        for role in self.game.player_roles() {
            let (name, scores) = (&self.game.roles()[role.index()], self.machine.scores(role));
            match scores.len() {
                _ if scores.is_adjusted() => self.note_invalid_score(role),
                0 => self.note(Flaw::NoScore { role: name.clone() }),
                1 => {}
                _ => self.note(Flaw::SeveralScores { role: name.clone(), scores: scores.iter().collect() }),
            }
        }
    }

    fn note_invalid_score(&mut self, role: Role) {
        // Naming the value is slow, so it is done only for a way that will be kept.
        let length = self.line.len() / self.game.roles().len();
        let is_as_short =
            |known: &Finding| matches!(known.flaw, Flaw::InvalidScore { .. }) && known.moves.len() <= length;
        if !self.done.findings.iter().any(is_as_short)
            && let Some(score) = self.game.invalid_scores(self.machine.state()).into_iter().find(|it| it.role == role)
        {
            self.note(Flaw::InvalidScore { score });
        }
    }

    fn note_clash(&mut self, Clash { role, action, with, without }: Clash) {
        let name = self.game.roles()[role.index()].clone();
        let flaw = match action.and_then(|action| self.game.move_term(role, action)) {
            Some(action) => Flaw::HiddenMove { role: name, action },
            None => Flaw::HiddenEnd { role: name },
        };
        self.note_way(flaw, &with, Some(&without));
    }

    fn note(&mut self, flaw: Flaw) {
        let line = mem::take(&mut self.line);
        self.note_way(flaw, &line, None);
        self.line = line;
    }

    /// The ways are joint moves, end to end.
    fn note_way(&mut self, flaw: Flaw, way: &[Move], lookalike: Option<&[Move]>) {
        // A machine that has given up has no answers, which is no further flaw.
        if self.machine.failure().is_some() && !matches!(flaw, Flaw::Failure { .. }) {
            return;
        }
        let roles = self.game.roles().len().max(1);
        let is_alike = |known: &Finding| mem::discriminant(&known.flaw) == mem::discriminant(&flaw);
        if self.done.findings.iter().any(|known| is_alike(known) && known.moves.len() <= way.len() / roles) {
            return;
        }
        self.done.findings.retain(|known| !is_alike(known));
        let name = |(role, action)| self.game.move_name(Role::new(role), action).unwrap_or_default();
        let names = |way: &[Move]| {
            way.chunks(roles).map(|joint| joint.iter().copied().enumerate().map(name).collect()).collect()
        };
        self.done.findings.push(Finding { flaw, moves: names(way), lookalike: lookalike.map(names) });
    }
}
