//! Plays single matches, and notes every flaw on the way. Whatever finds a flaw more quickly has it confirmed here.

use std::mem;

use ggp_core::{Game, MAX_PLAYOUT_LENGTH, Machine, Move, Role, Term};
use rustc_hash::FxHashMap;

use super::knowledge::{Clash, Knowledge};
use super::{Exploration, Finding, Flaw};
use crate::{Error, Sheet};

/// What is wrong with a state, as far as a search has to tell flaws apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symptom {
    NoScore,
    SeveralScores,
    InvalidScore,
    NoMove,
    BeyondBase,
}

impl Symptom {
    /// What is wrong with a role's scores at the end.
    pub(super) fn of(scores: ggp_core::Scores) -> Option<Self> {
        match scores.len() {
            _ if scores.is_adjusted() => Some(Self::InvalidScore),
            0 => Some(Self::NoScore),
            1 => None,
            _ => Some(Self::SeveralScores),
        }
    }
}

pub(super) struct Explorer<'a> {
    pub game: &'a dyn Game,
    machine: Box<dyn Machine>,
    /// The game's sheet, if it has a number that only `base` bounds.
    cut_off: Option<Sheet>,
    /// The joint moves of the latest match, end to end.
    pub line: Vec<Move>,
    pub knowledge: Knowledge,
    pub done: Exploration,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(game: &'a dyn Game) -> Self {
        let (line, done) = Default::default();
        let cut_off = Sheet::of(game).ok().filter(|sheet| sheet.extent().is_some_and(|it| it.has_cutoffs()));
        Self { game, machine: game.machine(), cut_off, line, knowledge: Knowledge::new(game), done }
    }

    pub(super) fn is_beyond_base(&self, fact: &Term) -> bool {
        self.cut_off.as_ref().and_then(|sheet| sheet.extent()?.beyond_base(fact)).is_some()
    }

    pub(super) fn fact_beyond_base(&self, state: &[u64]) -> Option<Term> {
        self.cut_off.as_ref()?;
        self.game.fact_terms(state).into_iter().find(|fact| self.is_beyond_base(fact))
    }

    /// Whether the engine has given up, so that the game cannot be played.
    pub(super) fn has_failed(&self) -> bool {
        self.done.findings.iter().any(|finding| matches!(finding.flaw, Flaw::Failure { .. }))
    }

    /// Plays some joint moves, given end to end, from the initial state.
    pub(super) fn follow(&mut self, line: &[Move]) {
        self.play(&mut |place, _| line.get(place).copied(), &mut |_| false);
    }

    /// Plays a match, for as long as `choose` gives moves. It gets the number of moves so far, and the legal ones.
    pub(super) fn play(
        &mut self,
        choose: &mut dyn FnMut(usize, &[Move]) -> Option<Move>,
        is_enough: &mut dyn FnMut(&Exploration) -> bool,
    ) {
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
            if let Some(fact) = self.fact_beyond_base(self.machine.state()) {
                self.note(Flaw::BeyondBase { fact });
            }
            if self.machine.is_terminal() {
                if step == 0 {
                    self.note(Flaw::OverAtOnce);
                }
                self.check_scores();
                break;
            }
            if let Some(earlier) = visited.insert(self.machine.state().into(), step) {
                has_cycled = true;
                self.note(Flaw::Cycle { length: step - earlier });
            }
            if step == MAX_PLAYOUT_LENGTH as usize {
                if !has_cycled {
                    self.note(Flaw::TooLong);
                }
                break;
            }
            if !self.advance(choose) || is_enough(&self.done) {
                break;
            }
        }
        if let Some(reason) = self.machine.failure() {
            self.note(Flaw::Failure { reason: reason.to_owned(), cause: Error::last_of(self.game) });
        }
    }

    /// Plays a joint move, if there is one and `choose` gives it.
    fn advance(&mut self, choose: &mut dyn FnMut(usize, &[Move]) -> Option<Move>) -> bool {
        let (start, roles) = (self.line.len(), || Role::all(self.game.roles().len()));
        if let Some(stuck) = roles().find(|&role| self.machine.legal(role).is_empty()) {
            self.note(Flaw::NoMove { role: self.game.roles()[stuck.index()].clone() });
            return false;
        }
        for role in roles() {
            let Some(action) = choose(self.line.len(), self.machine.legal(role)) else {
                self.line.truncate(start);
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
            match Symptom::of(scores) {
                Some(Symptom::InvalidScore) => self.note_invalid_score(role),
                Some(Symptom::NoScore) => self.note(Flaw::NoScore { role: name.clone() }),
                Some(_) => self.note(Flaw::SeveralScores { role: name.clone(), scores: scores.iter().collect() }),
                None => {}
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
