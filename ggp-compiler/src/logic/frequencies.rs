//! How often each literal holds in random play. That decides only which code is made, and never what it computes.

use ggp_core::Rng;
use ggp_core::native::ones;

use super::table::Table;
use super::{Lit, Logic, Phased, SetId};

/// Sampling ends after this many steps, or once it has seen each phase twice and visited this many bodies or legal moves.
const MOST_STEPS: usize = 160;
const MOST_BODIES: usize = 12_000_000;
/// A cycle may need a round for each of its definitions, so past this many bodies in one state it is left unsettled.
const MOST_BODIES_TO_SETTLE: usize = MOST_BODIES / 16;

/// In how many of the sampled states of one phase each thing held.
pub(crate) struct Frequencies {
    counts: Table<u32>,
    states: u32,
}

impl Frequencies {
    /// One for each phase, from 64 matches at a time.
    pub(crate) fn sample(game: &Phased) -> Vec<Self> {
        let blank = game.phases.iter().map(|phase| Self { counts: Table::new(game, &phase.logic), states: 0 });
        let (mut all, mut rng): (Vec<Self>, _) = (blank.collect(), Rng::new(0));
        let (mut facts, mut running, mut bodies, mut moves) = (vec![0_u64; game.initial.len()], 0_u64, 0, 0);
        for step in 0..MOST_STEPS {
            let number = step % game.phases.len();
            if number == 0 {
                if bodies.max(moves) > MOST_BODIES && step >= 2 * game.phases.len() {
                    break;
                }
                for (lanes, &initial) in facts.iter_mut().zip(&game.initial) {
                    *lanes = if initial { *lanes | !running } else { *lanes & running };
                }
                running = !0;
            }
            let logic = &game.phases[number].logic;
            let mut lanes = Table { facts, ..Table::new(game, logic) };
            bodies += lanes.derive(logic);
            running &= !lanes.holding(logic.outputs.terminal);
            let legal = logic.outputs.legal.iter().map(|&lit| (lanes.holding(lit) & running).count_ones() as usize);
            moves += legal.sum::<usize>();
            running = lanes.choose_moves(logic, running, &mut rng);
            bodies += lanes.derive(logic);
            all[number].add(&lanes, running);
            facts = logic.outputs.next.iter().map(|&lit| lanes.holding(lit)).collect();
        }
        all
    }

    /// The share of states in which `lit` held. Nothing is taken to be impossible.
    pub(crate) fn of(&self, lit: Lit) -> f32 {
        let share = (self.counts.of(lit) as f32 + 0.02) / (self.states as f32 + 0.04);
        if lit.is_negated() { 1.0 - share } else { share }
    }

    fn add(&mut self, lanes: &Table<u64>, running: u64) {
        let Table { facts, sets, defs } = &mut self.counts;
        for (counts, lanes) in [(facts, &lanes.facts), (sets, &lanes.sets), (defs, &lanes.defs)] {
            counts.iter_mut().zip(lanes).for_each(|(count, lanes)| *count += (lanes & running).count_ones());
        }
        self.states += running.count_ones();
    }
}

/// Bit `i` of each word belongs to match `i`.
impl Table<u64> {
    /// Works out the definitions, and gives the number of bodies visited.
    fn derive(&mut self, logic: &Logic) -> usize {
        let mut visited = 0;
        self.defs.fill(0);
        for (range, is_cycle) in logic.steps() {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for def in range.clone() {
                    visited += logic.defs[def].bodies.len();
                    let lanes = self.defined(&logic.defs[def]);
                    has_grown |= std::mem::replace(&mut self.defs[def], lanes) != lanes && is_cycle;
                }
                has_grown &= visited < MOST_BODIES_TO_SETTLE;
            }
        }
        visited
    }

    /// Picks a random joint move in each of the lanes that are `running`, and gives those that had one.
    fn choose_moves(&mut self, logic: &Logic, mut running: u64, rng: &mut Rng) -> u64 {
        let mut played = vec![0_u64; logic.outputs.legal.len()];
        for role in logic.sets.roles() {
            let mut chosen = [(0, None); 64];
            for &action in logic.sets.possible(role) {
                for lane in ones(self.holding(logic.outputs.legal[action]) & running) {
                    let (count, best) = &mut chosen[lane];
                    *count += 1;
                    *best = if rng.below(*count) == 0 { Some(action) } else { *best };
                }
            }
            for (lane, (_, action)) in chosen.into_iter().enumerate() {
                match action {
                    Some(action) => played[action] |= 1 << lane,
                    None => running &= !(1 << lane),
                }
            }
        }
        for (set, lanes) in self.sets.iter_mut().enumerate() {
            *lanes = logic.sets.members(SetId::new(set)).iter().fold(0, |any, &action| any | played[action as usize]);
        }
        running
    }
}
