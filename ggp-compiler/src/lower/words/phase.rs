//! The word-level circuit of one phase.

use ggp_core::program::{Choice, Frame, Kernel, ScalarPhase};
use ggp_core::{Move, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::derived::{Derived, Knot};
use super::gates::WordGates;
use super::legal::{Choosing, pack};
use super::order::Orders;
use super::places::{Instances, Places};
use super::scans::{Plan, Scanning};
use super::state::StateLayout;
use super::tables::Tables;
use super::terms::{Place, Term};
use crate::cost::budget::Exceeded;
use crate::logic::{DefId, FactId, Lit, Logic, MoveId, Phased};
use crate::lower::circuit::{Circuit, Netlist, Output, Signal, Table, signals};
use crate::support::for_each_component;

/// A recursion of known depth is unrolled if that takes at most this many terms for each word.
const MOST_UNROLLED: usize = 48;
/// Choosing a move costs about this many operations for each word of legal moves.
const PICK_COST: usize = 7;
/// The goals are needed once in about this many steps.
const STEPS_A_SCORE: usize = 24;

pub(super) struct PhaseCircuit<'a> {
    netlist: Netlist,
    tables: Tables<'a>,
    look: Vec<Output>,
    advance: Vec<Output>,
    score: Vec<Output>,
    choices: Vec<Choice>,
    /// The first slot after the legal moves.
    free: usize,
}

struct Builder<'a, 'p> {
    logic: &'a Logic,
    places: Places<'p>,
    gates: WordGates<'a>,
    /// The fact that a definition is the next value of.
    becomes: FxHashMap<DefId, Lit>,
    scanning: Option<Scanning<'p>>,
}

impl<'a> PhaseCircuit<'a> {
    pub(super) fn new(
        game: &'a Phased,
        number: usize,
        derived: &Derived,
        state: &StateLayout,
        orders: &Orders,
        scanning: Option<Scanning>,
        choosing: &[Choosing],
    ) -> Self {
        let phase = &game.phases[number];
        let (logic, outputs, frame) = (&phase.logic, &phase.logic.outputs, state.frame(game));
        let mut builder = Builder::new(logic, &phase.facts, frame, derived, state, orders, scanning);
        let inputs = builder.gates.words[..state.words].to_vec();

        let mut look = builder.outputs(frame.terminal(), 1, [(Place::Whole(0), outputs.terminal)]);
        let mut free = frame.end();
        let choosing = choosing.iter().copied().chain(std::iter::repeat(Choosing::default()));
        let choices =
            logic.sets.roles().zip(choosing).map(|(role, how)| builder.choice(role, how, &mut look, &mut free));
        let choices = choices.collect();
        let next = state.bits.iter().zip(&outputs.next).filter_map(|(bit, &lit)| Some((Place::Bit((*bit)?), lit)));
        let mut advance = builder.outputs(0, state.words, next);
        advance.iter_mut().zip(inputs).for_each(|(output, input)| output.replaces = Some(input));
        if game.phases.len() > 1 {
            let signal = builder.gates.circuit.constant(((number + 1) % game.phases.len()) as u64);
            advance.push(Output::new(state.words, signal));
        }
        let goals =
            game.names.goals.iter().map(|&(role, score)| Place::Bit(128 * role.index() as u32 + u32::from(score)));
        let score = builder.outputs(frame.scores(0), 2 * frame.roles, goals.zip(outputs.goals.iter().copied()));
        let WordGates { circuit, tables, .. } = builder.gates;
        Self { netlist: circuit.into(), tables, look, advance, score, choices, free }
    }

    /// About how many operations a step of a playout takes.
    pub(super) fn cost(&self) -> usize {
        let step = self.netlist.cost(signals([&self.look, &self.advance]));
        step + PICK_COST * self.look.len()
            + self.advance.len()
            + self.netlist.cost(signals([&self.score])) / STEPS_A_SCORE
    }

    pub(super) fn has_scans(&self) -> bool {
        self.netlist.has_scans()
    }

    /// Appends its rows to `table`, and raises `slots` to what it needs.
    pub(super) fn finish(mut self, table: &mut Table, slots: &mut usize) -> Result<ScalarPhase, Exceeded> {
        self.tables.write(&self.netlist.columns(signals([&self.advance])), table)?;
        let mut scoring = self.netlist.clone();
        scoring.share(&signals([&self.score]));
        self.netlist.share(&signals([&self.look, &self.advance]));
        let [look, advance] = self.netlist.schedule([&self.look, &self.advance], table, &mut self.free);
        let [score] = scoring.schedule([&self.score], table, &mut self.free);
        *slots = self.free.max(*slots);
        Ok(ScalarPhase { look, advance, score, choices: self.choices })
    }
}

/// The kernel for the percepts of phase `number`. Appends its rows to `table`, and raises `slots` to what it needs.
pub(super) fn percept_kernel(
    game: &Phased,
    number: usize,
    state: &StateLayout,
    orders: &Orders,
    table: &mut Table,
    slots: &mut usize,
) -> Result<Kernel, Exceeded> {
    let (logic, frame) = (&game.percepts[number], state.frame(game));
    let derived = Derived::new(&game.names, logic);
    let mut builder = Builder::new(logic, &game.phases[number].facts, frame, &derived, state, orders, None);
    let (mut places, mut words) = (Vec::new(), 0);
    for of_role in game.names.percepts.chunk_by(|a, b| a.0 == b.0) {
        places.extend((0..of_role.len()).map(|nth| Place::Bit((64 * words + nth) as u32)));
        words += of_role.len().div_ceil(64);
    }
    let outputs =
        builder.outputs(frame.terminal(), words, places.into_iter().zip(logic.outputs.percepts.iter().copied()));
    let WordGates { circuit, tables, .. } = builder.gates;
    let (mut netlist, mut free) = (Netlist::from(circuit), frame.terminal() + words);
    tables.write(&netlist.columns(signals([&outputs])), table)?;
    netlist.share(&signals([&outputs]));
    let [kernel] = netlist.schedule([&outputs], table, &mut free);
    *slots = free.max(*slots);
    Ok(kernel)
}

impl<'a: 'p, 'p> Builder<'a, 'p> {
    /// Lays out every definition of `logic`. `facts` are those that have one value throughout its phase.
    fn new(
        logic: &'a Logic,
        facts: &[Option<bool>],
        frame: Frame,
        derived: &'p Derived,
        state: &'p StateLayout,
        orders: &'p Orders,
        scanning: Option<Scanning<'p>>,
    ) -> Self {
        let mut circuit = Circuit::new();
        let ones = state.words_with(|fact| facts[fact.index()] != Some(false));
        let words = ones.iter().enumerate().map(|(word, &ones)| circuit.input(word, ones)).collect();
        let next = logic.outputs.next.iter().zip(0..);
        let mut builder = Self {
            logic,
            places: Places::new(logic, state, orders, &derived.columns),
            gates: WordGates { tables: Tables::new(&logic.sets, frame, &mut circuit), circuit, words },
            becomes: next.filter_map(|(lit, fact)| Some((lit.def()?, FactId(fact).into()))).collect(),
            scanning,
        };
        derived.knots.iter().for_each(|knot| builder.knot(knot));
        builder
    }

    fn knot(&mut self, knot: &Knot) {
        if !knot.is_recursive && self.places.dissolve(&knot.families[0]) {
            return;
        }
        knot.families.iter().for_each(|members| self.places.add_family(members));
        let first = self.places.words;
        let scanning = self.scanning.filter(|_| !knot.is_recursive);
        let laid_out: Vec<(Vec<Instances>, Vec<Place>)> =
            knot.families.iter().map(|members| self.lay_out(members, scanning)).collect();
        self.gates.words.resize(self.places.words, Signal::FALSE);
        let count = self.places.words - first;
        let (mut terms, mut used): (Vec<Vec<Term>>, _) = ((0..count).map(|_| Vec::new()).collect(), vec![0; count]);
        let mut scans = Vec::new();
        for (instances, heads) in &laid_out {
            heads.iter().for_each(|head| used[head.word() - first] |= head.mask());
            scans.extend(
                self.plan(instances, heads, scanning, |term| terms[term.pattern.target.word() - first].push(term)),
            );
        }

        let reads = |word: usize| terms[word].iter().flat_map(Term::reads).filter_map(|read| read.checked_sub(first));
        let mut components = Vec::new();
        for_each_component(count, 0..count, reads, |words, cyclic| components.push((words.to_vec(), cyclic)));
        let depths =
            if knot.is_recursive { self.depths(knot, first, &components) } else { vec![Some(1); components.len()] };
        for ((words, cyclic), depth) in components.iter().zip(depths) {
            let size: usize = words.iter().map(|&word| terms[word].len()).sum();
            let gates = &mut self.gates;
            match depth.filter(|depth| !cyclic || depth * size <= MOST_UNROLLED * words.len()) {
                Some(depth) => {
                    for &word in (0..depth).flat_map(|_| words) {
                        gates.words[first + word] = gates.word(&terms[word], used[word]);
                    }
                }
                None => {
                    let carried = gates.circuit.open_loop(words.iter().map(|&word| used[word]));
                    words.iter().zip(carried).for_each(|(&word, carried)| gates.words[first + word] = carried);
                    // Stray bits could flicker for ever, so here every bit must be right.
                    words.iter().for_each(|&word| gates.words[first + word] = gates.word(&terms[word], !0));
                    let settled =
                        gates.circuit.close_loop(words.iter().map(|&word| gates.words[first + word]).collect());
                    words.iter().zip(settled).for_each(|(&word, settled)| gates.words[first + word] = settled);
                }
            }
        }
        for (word, scanned) in (first..).zip(self.gates.scanned(scans, first, count)) {
            self.gates.words[word] = self.gates.circuit.or([self.gates.words[word], scanned]);
        }
    }

    fn lay_out(&mut self, members: &[DefId], scanning: Option<Scanning>) -> (Vec<Instances>, Vec<Place>) {
        let bodies = members.iter().enumerate().flat_map(|(nth, &def)| {
            self.logic.defs[def].bodies.iter().map(move |body| (nth, body.clause.0, &body.lits[..]))
        });
        let instances = self.places.instances(bodies);
        let facts: Option<Vec<Lit>> = members.iter().map(|def| self.becomes.get(def).copied()).collect();
        let mirrored = facts.and_then(|facts| self.places.mirror(members, &facts));
        let heads = mirrored.unwrap_or_else(|| self.places.choose(members, &instances, scanning));
        (instances, heads)
    }

    /// How many rounds each component of words needs; `None` if its atoms form a cycle.
    fn depths(&self, knot: &Knot, first: usize, components: &[(Vec<usize>, bool)]) -> Vec<Option<usize>> {
        let mut component_of = vec![0; self.places.words - first];
        for (number, (words, _)) in components.iter().enumerate() {
            words.iter().for_each(|&word| component_of[word] = number);
        }
        let component = |def: DefId| Some(component_of[self.places.place(def.into())?.word().checked_sub(first)?]);
        let mut members = knot.families.concat();
        members.sort_unstable();
        let (mut depths, mut of_def) = (vec![Some(1); components.len()], FxHashMap::<DefId, usize>::default());
        for def in members {
            let mut reads =
                self.logic.defs[def].lits().filter_map(Lit::def).filter(|&read| component(read) == component(def));
            // Only in a cycle does a definition read one that comes later.
            let depth = reads.try_fold(1, |depth, read| of_def.get(&read).map(|below| depth.max(below + 1)));
            of_def.extend(depth.map(|depth| (def, depth)));
            if let Some(number) = component(def) {
                depths[number] = depths[number].zip(depth).map(|(so_far, depth)| so_far.max(depth));
            }
        }
        depths
    }

    /// Gives the scans for the groups of instances that get one, and passes the terms of the others to `add`.
    fn plan(
        &mut self,
        groups: &[Instances],
        heads: &[Place],
        scanning: Option<Scanning>,
        add: impl FnMut(Term),
    ) -> Vec<Plan> {
        let straight = |group| {
            let batch = self.places.batch(group, heads);
            let plan = batch.plan();
            (batch.terms(&plan), plan.cost)
        };
        let (mut terms, costs): (Vec<Vec<Term>>, Vec<usize>) = groups.iter().map(straight).unzip();
        let mut scans = Vec::new();
        for (scanning, (bundle, parts)) in
            scanning.iter().flat_map(|it| std::iter::repeat(it).zip(Instances::bundles(groups)))
        {
            let estimate = parts.iter().map(|&part| costs[part]).sum();
            let Some(scan) = scanning.plan(&self.places, &bundle, heads, estimate) else { continue };
            // Straight code may shrink a hundredfold when it is factored, which only building it shows.
            let built = self.gates.trial(parts.iter().flat_map(|&part| &terms[part]));
            if scanning.prefers(&scan, built) {
                parts.iter().for_each(|&part| terms[part].clear());
                scans.push(scan);
            }
        }
        terms.into_iter().flatten().for_each(add);
        scans
    }

    /// `count` slots from `first` on, with these literals at places counted from there, and zeros elsewhere.
    fn outputs(&mut self, first: usize, count: usize, lits: impl IntoIterator<Item = (Place, Lit)>) -> Vec<Output> {
        let (heads, lits): (Vec<Place>, Vec<Lit>) = lits.into_iter().unzip();
        let instances =
            self.places.instances(lits.iter().enumerate().map(|(nth, lit)| (nth, 0, std::slice::from_ref(lit))));
        let mut terms: Vec<Vec<Term>> = (0..count).map(|_| Vec::new()).collect();
        let scans = self.plan(&instances, &heads, self.scanning, |term| terms[term.pattern.target.word()].push(term));
        let scanned = self.gates.scanned(scans, 0, count);
        let output = |((terms, scanned), slot): ((&Vec<Term>, Signal), usize)| {
            let straight = self.gates.word(terms, !0);
            Output::new(slot, self.gates.circuit.or([straight, scanned]))
        };
        terms.iter().zip(scanned).zip(first..).map(output).collect()
    }

    fn choice(&mut self, role: Role, choosing: Choosing, look: &mut Vec<Output>, free: &mut usize) -> Choice {
        let (possible, first) = (self.logic.sets.possible(role), self.logic.sets.range(role).start);
        if let Some(action) = self.logic.forced_move(role) {
            return Choice::Forced(Move::new(action.index() - first));
        }
        let tabled = || choosing.tables.iter().flat_map(|table| &table.moves);
        let in_tables: FxHashSet<&MoveId> = tabled().collect();
        let straight = || possible.iter().filter(|action| !in_tables.contains(action));
        let lits: Vec<Lit> = straight().map(|&action| self.places.meaning(self.logic.outputs.legal[action])).collect();
        let conditions: Vec<_> = lits.iter().map(|&lit| (self.places.place(lit), lit.is_negated())).collect();
        let bits = pack(&conditions, choosing.tables.iter().map(|table| table.moves.len()));
        let mut moves = vec![[0; 64]; bits.iter().max().map_or(0, |&last| last as usize / 64 + 1)];
        for (&bit, action) in bits.iter().zip(straight().chain(tabled())) {
            moves[bit as usize / 64][bit as usize % 64] = (action.index() - first) as u32;
        }
        let (slot, mut done) = (*free, lits.len());
        *free += moves.len();
        let mut words = self.outputs(slot, moves.len(), bits.iter().copied().map(Place::Bit).zip(lits));
        for table in choosing.tables {
            let (word, shift) = (&mut words[bits[done] as usize / 64].signal, bits[done] % 64);
            let tests =
                table.tests.iter().map(|facts| facts.iter().filter_map(|&fact| self.places.bit(fact)).collect());
            let legal = self.gates.look_up(table.rows.iter().map(|row| row << shift).collect(), tests);
            *word = self.gates.circuit.or([*word, legal]);
            done += table.moves.len();
        }
        look.extend(words);
        let is_guessed = choosing.is_mostly_legal && moves.len() == 1;
        let likely = bits.iter().filter(|_| is_guessed).map(|&bit| bit as u8).collect();
        Choice::Among { slot: slot as u32, moves, likely }
    }
}
