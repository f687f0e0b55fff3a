//! A [`Program`] as a [`Game`]: the engines `tape` and `compiled`.

mod machine;
mod perceiver;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use self::machine::GroundMachine;
use crate::backend::{LaneTape, ScalarTape};
use crate::native::Native;
use crate::program::{Bounds, Choice, LaneChoice, LaneFrame, LanePhase, Program};
use crate::{
    Engine, Game, Hints, InvalidScore, Lanes, Limits, Machine, Move, Percept, PositionError, Role, SheetSlot, Simd,
    Term, Weights,
};

/// Slots that are never used, so that two threads' frames do not share a cache line.
const PADDING: usize = 16;

/// A game with a fixed list of facts and moves. Clones share their code.
#[derive(Clone)]
pub struct GroundGame(Arc<Code>);

/// A program, and the means to run it.
pub(crate) struct Code {
    pub program: Program,
    pub native: Native,
    engine: Engine,
    role_names: Vec<String>,
    sheet: SheetSlot,
    /// Made when first needed. The first two are not needed if rustc built that part.
    scalar: OnceLock<ScalarTape>,
    percepts: OnceLock<ScalarTape>,
    lanes: [OnceLock<LaneTape>; 4],
}

impl GroundGame {
    /// The engine `tape` for a program, or `None` if its parts do not fit together.
    pub fn tape(program: Program) -> Option<Self> {
        Self::new(program, Native::NONE, Engine::Tape)
    }

    /// The engine `compiled` for a program and the kernels generated from it, or `None` as for [`Self::tape`].
    pub fn compiled(program: Program, native: Native) -> Option<Self> {
        Self::new(program, native, Engine::Compiled)
    }

    /// What it runs.
    pub fn program(&self) -> &Program {
        &self.0.program
    }

    fn new(program: Program, native: Native, engine: Engine) -> Option<Self> {
        let is_sound = scalar_is_sound(&program) && percepts_are_sound(&program) && lanes_are_sound(&program);
        is_sound.then(|| {
            let (sheet, scalar, percepts, lanes) = Default::default();
            let role_names = program.roles.iter().map(Term::to_string).collect();
            Self(Arc::new(Code { program, native, engine, role_names, sheet, scalar, percepts, lanes }))
        })
    }
}

impl Code {
    pub(crate) fn scalar_tape(&self) -> Option<&ScalarTape> {
        let scalar = &self.program.scalar;
        let make =
            || ScalarTape::new(&scalar.kernels().collect::<Vec<_>>(), scalar.slots as usize, scalar.table.clone());
        (!self.native.has_scalar()).then(|| self.scalar.get_or_init(make))
    }

    #[inline]
    fn percept_tape(&self) -> Option<&ScalarTape> {
        let code = self.program.percepts.as_ref().filter(|_| !self.native.has_percepts())?;
        let make = || ScalarTape::new(&code.phases.iter().collect::<Vec<_>>(), code.slots as usize, code.table.clone());
        Some(self.percepts.get_or_init(make))
    }

    #[inline]
    pub(crate) fn lane_tape(&self, simd: Simd) -> &LaneTape {
        let (lanes, set) = (&self.program.lanes, simd.instruction_set());
        let make = || LaneTape::new(&lanes.kernels().collect::<Vec<_>>(), lanes.slots as usize, simd);
        self.lanes[set as usize].get_or_init(make)
    }
}

fn scalar_is_sound(program: &Program) -> bool {
    let (scalar, roles) = (&program.scalar, program.roles.len());
    let bounds = Bounds { slots: scalar.slots as usize, table: Some(scalar.table.len()) };
    let fits = |choice: &Choice| match choice {
        Choice::Forced(_) => true,
        Choice::Among { slot, moves, .. } => *slot as usize + moves.len() <= bounds.slots,
    };
    program.period() > 0
        && !program.initial.is_empty()
        && program.moves.len() == roles
        && program.frame().end() <= bounds.slots
        && scalar.phases.iter().all(|phase| phase.choices.len() == roles && phase.choices.iter().all(fits))
        && scalar.kernels().all(|kernel| bounds.admit(kernel))
}

fn percepts_are_sound(program: &Program) -> bool {
    program.percepts.as_ref().is_none_or(|code| {
        let bounds = Bounds { slots: code.slots as usize, table: Some(code.table.len()) };
        code.phases.len() == program.period()
            && program.percept_slots().all(|slots| slots.end <= bounds.slots)
            && code.phases.iter().all(|kernel| bounds.admit(kernel))
    })
}

fn lanes_are_sound(program: &Program) -> bool {
    let (lanes, frame): (_, LaneFrame) = (&program.lanes, program.lane_frame());
    let bounds = Bounds { slots: lanes.slots as usize, table: None };
    let fits = |(choice, moves): (&LaneChoice, &Vec<Term>)| {
        let slots = choice.places.iter().flatten().flat_map(|place| [place.legal, place.fact, place.row, place.column]);
        slots.map(|slot| slot as usize).all(|slot| slot < bounds.slots)
            && choice.possible.iter().all(|action| action.index() < moves.len())
            && choice.sampled.is_none_or(|(first, places)| {
                frame.end() <= first as usize && first as usize + LaneChoice::slots(places as usize) <= bounds.slots
            })
    };
    let is_sound = |phase: &LanePhase| {
        phase.choices.len() == program.moves.len() && phase.choices.iter().zip(&program.moves).all(fits)
    };
    lanes.phases.len() == program.period()
        && frame.end() <= bounds.slots
        && lanes.fact_bits.iter().all(|&bit| (bit as usize) < 64 * program.initial.len())
        && lanes.goals.iter().all(|&(role, _)| (role as usize) < program.roles.len())
        && lanes.phases.iter().all(is_sound)
        && lanes.kernels().all(|kernel| bounds.admit(kernel))
}

impl Game for GroundGame {
    fn rules(&self) -> &str {
        &self.program().rules
    }

    fn sheet_slot(&self) -> &SheetSlot {
        &self.0.sheet
    }

    fn engine(&self) -> Engine {
        self.0.engine
    }

    fn roles(&self) -> &[String] {
        &self.0.role_names
    }

    fn role_terms(&self) -> &[Term] {
        &self.program().roles
    }

    fn initial(&self) -> &[u64] {
        &self.program().initial
    }

    fn fact_terms(&self, state: &[u64]) -> Vec<Term> {
        let program = self.program();
        program.facts.iter().filter(|(_, home)| program.holds(state, *home)).map(|(term, _)| term.clone()).collect()
    }

    fn state_with_facts(&self, facts: &[Term]) -> Result<Vec<u64>, PositionError> {
        self.program().state_with_facts(facts)
    }

    fn fact_bits(&self) -> Vec<(usize, Term)> {
        self.program().fact_bits()
    }

    fn move_count(&self, role: Role) -> Option<usize> {
        Some(self.program().moves.get(role.index()).map_or(0, Vec::len))
    }

    fn move_term(&self, role: Role, action: Move) -> Option<Term> {
        self.program().moves.get(role.index())?.get(action.index()).cloned()
    }

    fn move_with_term(&self, role: Role, term: &Term) -> Option<Move> {
        term.find_in(self.program().moves.get(role.index())?).map(Move::new)
    }

    fn has_percepts(&self) -> bool {
        self.program().percepts.is_some()
    }

    fn percept_count(&self, role: Role) -> Option<usize> {
        Some(self.program().percept_terms(role.index()).len())
    }

    fn percept_term(&self, role: Role, percept: Percept) -> Option<Term> {
        self.program().percept_terms(role.index()).get(percept.index()).cloned()
    }

    fn percept_with_term(&self, role: Role, term: &Term) -> Option<Percept> {
        term.find_in(self.program().percept_terms(role.index())).map(Percept::new)
    }

    fn invalid_scores(&self, state: &[u64]) -> Vec<InvalidScore> {
        self.program().invalid_scores(state)
    }

    fn machine(&self) -> Box<dyn Machine> {
        Box::new(GroundMachine::new(self.0.clone()))
    }

    fn lanes(&self, simd: Simd) -> Option<Lanes> {
        Some(Lanes::new(self.0.clone(), simd))
    }

    fn hints(&self, limits: &Limits) -> Hints {
        let prove = || Some(Arc::clone(self.0.sheet.get()?).hints(&self.fact_bits(), limits));
        self.program().hints.clone().or_else(prove).unwrap_or_default()
    }

    fn network(&self) -> Option<&Weights> {
        self.program().network.as_ref()
    }

    fn grounded(&self, _: Option<Duration>) -> Option<GroundGame> {
        Some(self.clone())
    }
}
