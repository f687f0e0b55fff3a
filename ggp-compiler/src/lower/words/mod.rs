//! Scalar code: bitboards, found by the compiler.
//!
//! The atoms of a relation are laid out on a grid in machine words, with coordinates in the order of
//! the game's successor relations. The instances of a rule then differ by constant distances, and
//! dozens of them become a few shifts and masks. A poor layout costs speed, never correctness.

mod derived;
mod family;
mod gates;
mod legal;
mod order;
mod phase;
mod places;
mod scans;
mod state;
mod tables;
mod terms;
#[cfg(test)]
mod tests;

use ggp_core::program::{Home, Kernel, PerceptProgram, ScalarProgram};

use self::derived::Derived;
use self::legal::{Choosing, is_mostly_legal};
use self::order::Orders;
use self::phase::{PhaseCircuit, percept_kernel};
use self::scans::Scanning;
use self::state::{Facts, StateLayout};
use crate::cost::budget::{Exceeded, Limit};
use crate::logic::{FactId, Frequencies, Phase, Phased, TruthTable};
use crate::lower::circuit::Table;
use crate::rules::Rules;
use crate::support::Threads;

/// How many literals the trials of other state layouts may visit in all.
const TRIAL_BUDGET: usize = 400_000;
/// A family of facts tries at most this many grids, and a trial looks at no more than this many phases.
const MOST_GRIDS: usize = 6;
const TRIAL_PHASES: usize = 2;
/// A phase keeps its scans, or its truth tables, only if they make it this much cheaper, since rustc speeds up straight code alone.
const LEAST_GAIN: f64 = 1.4;
/// Once the table has this many words, further phases get neither, so that those do not fill it.
const MOST_WORDS_FOR_LISTS: usize = 8_000_000;

pub(crate) struct Words {
    pub program: ScalarProgram,
    /// Without terms.
    pub percepts: PerceptProgram,
    pub initial: Vec<u64>,
    pub homes: Vec<Home>,
}

pub(crate) fn lower(game: &Phased, rules: &Rules, threads: Threads) -> Result<Words, Exceeded> {
    lower_with(game, rules, threads, None)
}

/// What a test has made wherever that is possible, whatever it costs.
#[derive(Clone, Copy, PartialEq)]
enum Eager {
    Scans,
    Tables,
}

fn lower_with(game: &Phased, rules: &Rules, threads: Threads, eager: Option<Eager>) -> Result<Words, Exceeded> {
    let is_eager = eager == Some(Eager::Scans);
    let orders = Orders::new(&game.names, &rules.symbols);
    let facts = Facts::new(game, &orders);
    let derived: Vec<Derived> = game.phases.iter().map(|phase| Derived::new(&game.names, &phase.logic)).collect();
    let state = StateLayout::new(&facts, &best_grids(game, &facts, &derived, &orders));

    // A belief reasons about the code of a game with percepts, and cannot follow a scan or a truth table.
    let frequencies = if rules.has_percepts() { Vec::new() } else { Frequencies::sample(game) };

    let best_circuit = |number: usize, has_room: bool| {
        let (logic, derived, frequencies) = (&game.phases[number].logic, &derived[number], frequencies.get(number));
        let circuit = |scanning, tables: &[Vec<TruthTable>]| {
            let choosing = logic.sets.roles().map(|role| Choosing {
                tables: tables.get(role.index()).map_or(&[], Vec::as_slice),
                is_mostly_legal: frequencies.is_some_and(|frequencies| is_mostly_legal(logic, role, frequencies)),
            });
            PhaseCircuit::new(game, number, derived, &state, &orders, scanning, &choosing.collect::<Vec<_>>())
        };
        let has_room = frequencies.filter(|_| has_room);
        let mut scanning = has_room.map(|frequencies| Scanning { frequencies, is_eager });
        let (mut best, may_try) = (circuit(scanning, &[]), logic.size() <= TRIAL_BUDGET);
        if best.has_scans() && !is_eager && may_try {
            let straight = circuit(None, &[]);
            if straight.cost() as f64 <= LEAST_GAIN * best.cost() as f64 {
                (best, scanning) = (straight, None);
            }
        }
        if has_room.is_some() && may_try && !is_eager {
            let tables = game.truth_tables(number, eager == Some(Eager::Tables));
            // A literal seldom takes more than an operation, so few of them cannot be the cause of a high cost.
            if eager == Some(Eager::Tables)
                || tables.iter().flatten().map(|table| table.literals).sum::<usize>() > best.cost()
            {
                let tabled = circuit(scanning, &tables);
                if eager == Some(Eager::Tables) || LEAST_GAIN * (tabled.cost() as f64) < best.cost() as f64 {
                    best = tabled;
                }
            }
        }
        best
    };

    let (mut table, mut slots, mut phases, mut operations) = (Table::default(), 0, Vec::new(), 0);
    let mut with_lists = threads.map(game.phases.len(), |number| best_circuit(number, true));
    for number in 0..game.phases.len() {
        let best = (table.words.len() < MOST_WORDS_FOR_LISTS).then(|| with_lists.next()).flatten();
        let phase = best.unwrap_or_else(|| best_circuit(number, false)).finish(&mut table, &mut slots)?;
        operations += phase.look.work() + phase.advance.work() + phase.score.work();
        Limit::Operations.check(operations)?;
        phases.push(phase);
    }
    let percepts = lower_percepts(game, &state, &orders)?;
    let mut initial = state.words_with(|fact| game.initial[fact]);
    initial.resize(state.length(game), 0);
    let homes = (0..game.initial.len()).map(|fact| state.home(game, FactId::new(fact))).collect();
    Ok(Words { program: ScalarProgram { slots: slots as u32, table: table.words, phases }, percepts, initial, homes })
}

fn lower_percepts(game: &Phased, state: &StateLayout, orders: &Orders) -> Result<PerceptProgram, Exceeded> {
    let (mut table, mut slots, mut operations) = (Table::default(), state.frame(game).terminal(), 0);
    let mut phases = vec![Kernel::default(); game.phases.len()];
    for (number, kernel) in phases.iter_mut().enumerate().take(game.percepts.len()) {
        *kernel = percept_kernel(game, number, state, orders, &mut table, &mut slots)?;
        operations += kernel.work();
        Limit::Operations.check(operations)?;
    }
    Ok(PerceptProgram { terms: Vec::new(), slots: slots as u32, table: table.words, phases })
}

/// Tries other grids for one family of facts at a time, the largest first, and keeps what is cheaper.
fn best_grids(game: &Phased, facts: &Facts, derived: &[Derived], orders: &Orders) -> Vec<usize> {
    let size_of = |phase: &Phase| phase.logic.size() + game.initial.len() + 1;
    // Phases tend to be alike, so a large game spends its trials on the largest one.
    let mut phases: Vec<usize> = (0..game.phases.len()).collect();
    phases.sort_by_key(|&number| std::cmp::Reverse(size_of(&game.phases[number])));
    phases.truncate((TRIAL_BUDGET / (MOST_GRIDS * size_of(&game.phases[phases[0]]))).clamp(1, TRIAL_PHASES));
    let cost = |choices: &[usize]| {
        let state = StateLayout::new(facts, choices);
        phases
            .iter()
            .map(|&number| PhaseCircuit::new(game, number, &derived[number], &state, orders, None, &[]).cost())
            .sum::<usize>()
    };
    let size: usize = phases.iter().map(|&number| size_of(&game.phases[number])).sum();
    let mut families: Vec<usize> = (0..facts.families.len()).collect();
    families.sort_by_key(|&family| std::cmp::Reverse(facts.families[family].members.len()));
    let others =
        |family: usize| (1..facts.families[family].grids.len().min(MOST_GRIDS)).map(move |grid| (family, grid));

    let (mut best, mut least) = (vec![0; facts.families.len()], None);
    for (family, grid) in families.into_iter().flat_map(others).take((TRIAL_BUDGET / size).saturating_sub(1)) {
        let to_beat = *least.get_or_insert_with(|| cost(&best));
        let mut choices = best.clone();
        choices[family] = grid;
        let trial = cost(&choices);
        if trial < to_beat {
            (best, least) = (choices, Some(trial));
        }
    }
    best
}
