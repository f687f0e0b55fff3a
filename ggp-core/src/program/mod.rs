//! A ground game as data: its terms, the layout of its state, and its code for both modes.
//!
//! Step number `n` of a match runs the code of phase `n % period`.

mod bytes;
mod code;
mod definitions;
mod invalid_scores;
mod invariants;
mod scan;

use std::ops::Range;

pub use self::code::{Binary, Block, Kernel, Op, Unary, Value};
pub(crate) use self::code::{Bounds, ternary};
pub use self::definitions::Definition;
pub use self::invalid_scores::{InvalidScoreCase, InvalidScoreProgram};
pub use self::invariants::{FixedFacts, Invariants, StaleEndings};
pub use self::scan::{Condition, Scan, SlotBit, Update};
pub use crate::scores::ADJUSTED_GOAL;
use crate::{Hints, Move, Term, Weights};

/// The version of all that a generated module relies on: the runtime's `internal` and `implement_game!`, and a program's
/// bytes. Raise it with any change that an older module would notice.
pub const INTERFACE: u32 = 10;

/// Everything that the compiler knows of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The text of the rule sheet.
    pub rules: String,
    /// The terms of the roles.
    pub roles: Vec<Term>,
    /// The terms of each role's moves.
    pub moves: Vec<Vec<Term>>,
    /// The term of each fact, and where a state keeps it.
    pub facts: Vec<(Term, Home)>,
    /// The initial state. With more than one phase, the last word of a state is its phase.
    pub initial: Vec<u64>,
    /// What the code takes for granted about a state.
    pub invariants: Invariants,
    /// The code for one state at a time.
    pub scalar: ScalarProgram,
    /// The code for many.
    pub lanes: LaneProgram,
    /// The code for `sees`, if the sheet has it.
    pub percepts: Option<PerceptProgram>,
    /// What names the goal values that are no valid scores, if grounding met any.
    pub invalid_scores: Option<InvalidScoreProgram>,
    /// The hints of a generated game, which has no compiler beside it to work them out.
    pub hints: Option<Hints>,
    /// A trained network that was built in.
    pub network: Option<Weights>,
}

/// How a state says whether a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// By this bit, counted across its words.
    Bit(u32),
    /// The fact holds in phase `i` if bit `i` is set.
    Phases(u32),
}

impl Program {
    /// The number of phases.
    pub fn period(&self) -> usize {
        self.scalar.phases.len()
    }

    /// The phase of a state, or of a frame that starts with one.
    #[inline]
    pub fn phase_of(&self, state: &[u64]) -> usize {
        let phase = state.get(self.initial.len().wrapping_sub(1)).copied().unwrap_or(0);
        phase.min(self.period().saturating_sub(1) as u64) as usize
    }

    /// Whether the fact that lives at `home` holds in `state`.
    pub fn holds(&self, state: &[u64], home: Home) -> bool {
        match home {
            Home::Bit(bit) => state.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1),
            Home::Phases(phases) => phases.wrapping_shr(self.phase_of(state) as u32) & 1 == 1,
        }
    }

    /// The facts that have a bit of the state, each with that bit.
    pub fn fact_bits(&self) -> Vec<(usize, Term)> {
        let with_bit = |(term, home): &(Term, Home)| {
            if let Home::Bit(bit) = *home { Some((bit as usize, term.clone())) } else { None }
        };
        self.facts.iter().filter_map(with_bit).collect()
    }

    /// Where scalar code keeps its inputs and outputs.
    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { state: self.initial.len(), roles: self.roles.len() }
    }

    /// The terms of a role's percepts.
    pub fn percept_terms(&self, role: usize) -> &[Term] {
        self.percepts.as_ref().and_then(|percepts| percepts.terms.get(role)).map_or(&[], Vec::as_slice)
    }

    /// Where a [`PerceptProgram`] writes each role's percepts.
    pub fn percept_slots(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.roles.len()).scan(self.frame().terminal(), |end, role| {
            let start = *end;
            *end += self.percept_terms(role).len().div_ceil(64);
            Some(start..*end)
        })
    }

    /// Where lanes code keeps its inputs and outputs.
    pub fn lane_frame(&self) -> LaneFrame {
        LaneFrame { facts: self.lanes.fact_bits.len(), goals: self.lanes.goals.len() }
    }
}

/// Word-level code, in which one operation settles up to 64 facts or moves of one state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScalarProgram {
    /// The words in a frame.
    pub slots: u32,
    /// Words that depend only on a role's move, a row for each move; the lists of scans; and truth tables.
    pub table: Vec<u64>,
    /// The code of each phase.
    pub phases: Vec<ScalarPhase>,
}

/// The scalar code of one phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScalarPhase {
    /// Finds whether the state is terminal, and the legal moves.
    pub look: Kernel,
    /// After `look`, turns the state into the next one.
    pub advance: Kernel,
    /// Finds the goals. It leaves alone what `look` keeps for `advance`.
    pub score: Kernel,
    /// Each role's choice.
    pub choices: Vec<Choice>,
}

/// How to read one role's legal moves after `look`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// This move is legal, and no other ever is.
    Forced(Move),
    /// Each set bit in some words of the frame is a legal move.
    Among {
        /// The first of the words.
        slot: u32,
        /// The number of the move for each bit of each word.
        moves: Vec<[u32; 64]>,
        /// The bit of every move, if they share a word and most are usually legal. A playout then tries one at random first.
        likely: Vec<u8>,
    },
}

/// The fixed part of a scalar frame. The state comes first.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The words in a state.
    pub state: usize,
    /// The number of roles.
    pub roles: usize,
}

impl Frame {
    /// Holds the number of the move that a role plays.
    pub const fn played(self, role: usize) -> usize {
        self.state + role
    }

    /// Is not zero if the state is terminal.
    pub const fn terminal(self) -> usize {
        self.state + self.roles
    }

    /// The first of two words in which bit `n` says that a role has the goal value `n`.
    /// The bit after the last value says that one was adjusted.
    pub const fn scores(self, role: usize) -> usize {
        self.terminal() + 1 + 2 * role
    }

    /// The first slot that is free for other uses.
    pub const fn end(self) -> usize {
        self.scores(self.roles)
    }
}

/// Word-level code that finds every role's percepts. It has a frame and a table of its own, so playouts pay nothing.
///
/// Its frame starts with a state and a joint move, as a scalar [`Frame`] does. Then each role has a bit for each percept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PerceptProgram {
    /// The terms of each role's percepts.
    pub terms: Vec<Vec<Term>>,
    /// The words in a frame.
    pub slots: u32,
    /// Words that depend only on a role's move, a row for each move.
    pub table: Vec<u64>,
    /// The code of each phase.
    pub phases: Vec<Kernel>,
}

/// Bit-sliced code, in which one operation settles one fact or move in every lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneProgram {
    /// The masks in a frame.
    pub slots: u32,
    /// The bit of the state behind each fact's slot.
    pub fact_bits: Vec<u32>,
    /// The role and the value of each goal's slot, in ascending order.
    pub goals: Vec<(u32, u8)>,
    /// The code of each phase.
    pub phases: Vec<LanePhase>,
    /// Fills the goals' slots from what `look` noted of each lane while it was running.
    pub score: Kernel,
}

/// The lanes code of one phase. Its kernels run in the order given here, and the moves are chosen after `look`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LanePhase {
    /// Stops the lanes whose state is terminal, and finds the places that have a legal move.
    pub look: Kernel,
    /// Updates the facts that cannot affect play. Playouts skip it.
    pub record: Kernel,
    /// Updates the other facts.
    pub advance: Kernel,
    /// Each role's choice.
    pub choices: Vec<LaneChoice>,
}

impl LanePhase {
    /// About how many gates a step of a playout takes.
    pub fn work(&self) -> usize {
        self.look.work() + self.choices.iter().map(LaneChoice::work).sum::<usize>() + self.advance.work()
    }
}

/// One role's moves in one phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneChoice {
    /// The moves that it may have.
    pub possible: Vec<Move>,
    /// The place of each of those, by move number.
    pub places: Vec<Option<Place>>,
    /// The slot of the first place, and the number of places. `None` if the role always has the same single move.
    pub sampled: Option<(u32, u32)>,
}

impl LaneChoice {
    /// Full adders count 15 bits into 4 without waste.
    pub(crate) const NARROW: usize = 15;

    /// How many of so many places stand in a row. Long rows make the search for a row short, but that for a column long.
    pub fn width(places: usize) -> usize {
        if places < 0x100 { places.clamp(1, Self::NARROW) } else { 2 * Self::NARROW }
    }

    /// The slots of the places, then of the columns, and then of the rows. A lone column or row has none.
    pub fn slots(places: usize) -> usize {
        let axes = [Self::width(places), places.div_ceil(Self::width(places))];
        places + axes.into_iter().filter(|&length| length > 1).sum::<usize>()
    }

    /// About how many gates it takes to choose.
    pub fn work(&self) -> usize {
        self.sampled.filter(|&(_, places)| places > 1).map_or(0, |(_, places)| 300 + 10 * places as usize)
    }
}

/// The slots of a move. Moves that are never legal together may share all but `fact`.
///
/// Where one of the last three has nothing to tell apart, it is [`LaneFrame::RUNNING`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The lanes in which a move of this place is legal.
    pub legal: u32,
    /// The lanes in which that move would be this one.
    pub fact: u32,
    /// The lanes in which the row of this place was picked.
    pub row: u32,
    /// The same for its column.
    pub column: u32,
}

impl LaneProgram {
    /// How many kernels each phase has.
    pub const STAGES: usize = 3;

    /// All kernels, as engines number them: `score`, then those of each phase.
    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        let phases = self.phases.iter().flat_map(|phase| [&phase.look, &phase.record, &phase.advance]);
        std::iter::once(&self.score).chain(phases)
    }
}

impl ScalarProgram {
    /// How many kernels each phase has.
    pub const STAGES: usize = 3;

    /// All kernels, as the tape numbers them.
    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.phases.iter().flat_map(|phase| [&phase.look, &phase.advance, &phase.score])
    }
}

/// The fixed part of a lanes frame.
#[derive(Clone, Copy, Debug)]
pub struct LaneFrame {
    /// The number of stored facts.
    pub facts: usize,
    /// The number of goals of all roles.
    pub goals: usize,
}

impl LaneFrame {
    /// Holds the lanes that are in play.
    pub const RUNNING: usize = 0;

    /// The slots of the facts.
    pub const fn facts(self) -> Range<usize> {
        1..1 + self.facts
    }

    /// The slots of the goals.
    pub const fn goals(self) -> Range<usize> {
        self.facts().end..self.facts().end + self.goals
    }

    /// The first slot that is free for other uses.
    pub const fn end(self) -> usize {
        self.goals().end
    }
}
