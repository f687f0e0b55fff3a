//! Lanes code: the bit-sliced kernels of each phase.
//!
//! A lane goes on computing after its game has ended, so `look` notes what the goals need while the
//! lane still runs. That is the goals themselves if they come nearly free with `terminal`. Otherwise
//! it is the facts that they read, and the goals wait until the lanes are refilled.

mod gates;
mod picks;
mod relevance;

use ggp_core::program::{Kernel, LaneFrame, LanePhase, LaneProgram};
use rustc_hash::FxHashMap;

use self::gates::Gates;
use self::picks::Picks;
use self::relevance::relevant_facts;
use crate::cost::budget::{Exceeded, Limit};
use crate::logic::{FactId, Lit, Logic, Phased};
use crate::lower::circuit::{Circuit, Netlist, Output, Signal, Signals, Table, signals, split_long_blocks};
use crate::support::Threads;

/// Noting one signal takes about as long as this many literals of a rule.
const NOTE_COST: usize = 2;
/// A block runs once for each part of the masks, and from the second on its code and its data should be in the nearest caches.
const LONGEST_BLOCK: usize = 400;

struct Lowering<'a> {
    game: &'a Phased,
    frame: LaneFrame,
    /// The facts that have a slot, in the order of the slots.
    stored: Vec<FactId>,
    relevant: Vec<bool>,
    /// Where `look` notes facts and phases for the sake of `score`; `None` if it finds the goals itself.
    notes: Option<Notes>,
    /// The first slot that the kernels of a phase may use for themselves.
    scratch: usize,
}

struct Notes {
    facts: FxHashMap<FactId, usize>,
    /// Empty if the goals are the same in every phase.
    phases: Vec<usize>,
}

/// The result lacks its `fact_bits`, which only the scalar code knows.
pub(crate) fn lower(game: &Phased, threads: Threads) -> Result<LaneProgram, Exceeded> {
    let stored: Vec<FactId> = game.stored_facts().collect();
    let frame = LaneFrame { facts: stored.len(), goals: game.names.goals.len() };
    let scratch = frame.end();
    let mut lowering = Lowering { game, frame, stored, relevant: relevant_facts(game), notes: None, scratch };
    let mut slots = lowering.scratch;
    let mut score = lowering.deferred_score(&mut slots);
    let mut operations = score.work();
    let phases = threads.map(game.phases.len(), |number| lowering.phase(number)).map(|(phase, needed)| {
        slots = slots.max(needed);
        operations += phase.look.work() + phase.record.work() + phase.advance.work();
        Limit::Operations.check(operations).map(|()| phase)
    });
    let mut phases: Vec<LanePhase> = phases.collect::<Result<_, _>>()?;
    let kernels = phases.iter_mut().flat_map(|phase| [&mut phase.look, &mut phase.record, &mut phase.advance]);
    let first_free = slots;
    for kernel in kernels.chain([&mut score]) {
        let mut free = first_free;
        *kernel = split_long_blocks(kernel, LONGEST_BLOCK, &mut free);
        slots = slots.max(free);
    }
    Ok(LaneProgram {
        phases,
        slots: slots as u32,
        fact_bits: Vec::new(),
        goals: game.names.goals.iter().map(|&(role, score)| (role.index() as u32, score)).collect(),
        score,
    })
}

impl Lowering<'_> {
    /// The kernel that works out the goals from notes, if that is cheaper; else an empty one.
    fn deferred_score(&mut self, slots: &mut usize) -> Kernel {
        let logics = || self.game.phases.iter().map(|phase| &phase.logic);
        let saving = |logic: &Logic| {
            let (goals, outputs) = (logic.cone(logic.outputs.goals.iter().copied()), &logic.outputs);
            let others = logic.cone(outputs.legal.iter().copied().chain([outputs.terminal]));
            let own = logic.defs.iter().enumerate().filter(|&(def, _)| goals.defs[def] && !others.defs[def]);
            let now = own.map(|(_, def)| def.lits().count()).sum::<usize>() + NOTE_COST * outputs.goals.len();
            now as i64 - (2 * NOTE_COST * goals.facts.len()) as i64
        };
        if logics().map(saving).sum::<i64>() <= 0 {
            return Kernel::default();
        }

        let mut circuit = Circuit::new();
        let (mut notes, mut facts) = (FxHashMap::default(), vec![Signal::FALSE; self.game.initial.len()]);
        let mut goals: Vec<Vec<Signal>> = Vec::new();
        for logic in logics() {
            let cone = logic.cone(logic.outputs.goals.iter().copied());
            for &fact in &cone.facts {
                notes.entry(fact).or_insert_with(|| {
                    facts[fact] = circuit.input(*slots, !0);
                    take(slots)
                });
            }
            let mut gates = Gates::new(&mut circuit, logic, &cone.defs, &facts, &[]);
            goals.push(logic.outputs.goals.iter().map(|&goal| gates.signal(&mut circuit, goal)).collect());
        }
        let differ = goals.iter().any(|other| *other != goals[0]);
        let phases: Vec<usize> = goals.iter().filter(|_| differ).map(|_| take(slots)).collect();
        let in_phase: Vec<Signal> = phases.iter().map(|&slot| circuit.input(slot, !0)).collect();
        let mut outputs = Vec::new();
        for (goal, slot) in self.frame.goals().enumerate() {
            let case = |phase: usize| in_phase.get(phase).copied().into_iter().chain([goals[phase][goal]]).collect();
            outputs.push(Output::new(slot, circuit.sum((0..goals.len()).map(case).collect())));
        }
        self.notes = Some(Notes { facts: notes, phases });
        let mut netlist = Netlist::from(circuit);
        netlist.share(&signals([&outputs]));
        let [score] = netlist.schedule([&outputs], &mut Table::default(), slots);
        // The goals can be asked for in the middle of a step, so the phases keep clear of these slots.
        self.scratch = *slots;
        score
    }

    /// With the number of slots that it needs.
    fn phase(&self, number: usize) -> (LanePhase, usize) {
        let phase = &self.game.phases[number];
        let (logic, mut circuit) = (&phase.logic, Circuit::new());
        let mut facts = vec![Signal::FALSE; self.game.initial.len()];
        for (&fact, slot) in self.stored.iter().zip(self.frame.facts()) {
            facts[fact] =
                phase.facts[fact].map_or_else(|| circuit.input(slot, !0), |value| Signal::FALSE.negated_if(value));
        }
        let mut free = self.scratch;
        let fact_slot = |fact| self.frame.facts().start + self.stored.partition_point(|&other| other < fact);
        let mut picks: Vec<Picks> = (logic.sets.roles().zip(self.game.alternatives(number)))
            .map(|(role, places)| Picks::new(&mut circuit, (logic, role), places, &facts, fact_slot, &mut free))
            .collect();
        let names = &self.game.names;
        let kind = |fact: FactId| names.terms.args(names.facts[fact]).last().copied();
        picks.iter_mut().for_each(|picks| picks.tell_by_kind(&mut circuit, kind));
        let mut gates = Gates::new(&mut circuit, logic, &vec![true; logic.defs.len()], &facts, &picks);

        let look = self.look(number, &picks, &mut circuit, &mut gates);
        let (mut advance, mut record) = (Vec::new(), Vec::new());
        for (&fact, slot) in self.stored.iter().zip(self.frame.facts()) {
            let output = Output::new(slot, gates.signal(&mut circuit, logic.outputs.next[fact])).replacing(facts[fact]);
            if self.relevant[fact] { advance.push(output) } else { record.push(output) }
        }

        let mut netlist = Netlist::from(circuit);
        let roots = signals([&look, &advance, &record]);
        netlist.share(&roots);
        if netlist.factor(&roots) {
            netlist.share(&roots);
        }
        let [look, advance] = netlist.schedule([&look, &advance], &mut Table::default(), &mut free);
        let [record] = netlist.schedule([&record], &mut Table::default(), &mut free);
        (LanePhase { look, record, advance, choices: picks.into_iter().map(|picks| picks.choice).collect() }, free)
    }

    fn look(&self, number: usize, picks: &[Picks], circuit: &mut Circuit, gates: &mut Gates) -> Vec<Output> {
        let logic = &self.game.phases[number].logic;
        let noted: Vec<(usize, Lit)> = match &self.notes {
            None => self.frame.goals().zip(logic.outputs.goals.iter().copied()).collect(),
            Some(notes) => {
                let facts = logic.cone(logic.outputs.goals.iter().copied()).facts.into_iter();
                let phases =
                    notes.phases.iter().enumerate().map(|(phase, &slot)| (slot, Lit::constant(phase == number)));
                facts.map(|fact| (notes.facts[&fact], fact.into())).chain(phases).collect()
            }
        };
        let running = circuit.input(LaneFrame::RUNNING, !0);
        let mut outputs = Vec::new();
        for (moves, slot) in picks.iter().flat_map(|picks| picks.places.iter().zip(picks.first as usize..)) {
            let legal: Signals =
                moves.iter().map(|&(action, _)| gates.signal(circuit, logic.outputs.legal[action])).collect();
            outputs.push(Output::new(slot, circuit.or(legal)));
        }
        let terminal = gates.signal(circuit, logic.outputs.terminal);
        outputs.push(Output::new(LaneFrame::RUNNING, circuit.and([running, !terminal])).replacing(running));
        for (slot, lit) in noted {
            let (new, old) = (gates.signal(circuit, lit), circuit.input(slot, !0));
            outputs.push(Output::new(slot, circuit.select(running, new, old)).replacing(old));
        }
        outputs
    }
}

fn take(free: &mut usize) -> usize {
    *free += 1;
    *free - 1
}
