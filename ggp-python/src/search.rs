//! The search of `ggp.search`. Python drives it, so that the network runs on the caller's own thread.

use std::sync::{Arc, Mutex};

use ggp_runtime::Role;
use ggp_runtime::search::{Forest, Predictions};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::batch::Batch;
use crate::errors::{Unsupported, bad_value};
use crate::interrupt::lock;
use crate::tables::Tables;

/// For all trees together.
const MOST_BYTES: usize = 2 << 30;

/// An `f32` in the machine's order.
type Number = [u8; 4];

#[pyclass(module = "ggp._native")]
pub struct Search {
    forest: Mutex<Forest>,
    tables: Arc<Tables>,
    size: usize,
    /// The position and the player behind each row that the network was last given.
    rows: Vec<(usize, usize)>,
}

impl Search {
    /// Whether one player's value gives the other's.
    fn is_duel(tables: &Tables) -> bool {
        tables.players().len() == 2 && tables.is_zero_sum()
    }

    /// The observations and masks of the next batch.
    fn ask(&mut self) -> Option<[Vec<u8>; 2]> {
        let (mut forest, tables) = (lock(&self.forest), &*self.tables);
        let (batch, mut observations, mut masks) = (forest.next_batch()?, Vec::new(), Vec::new());
        self.rows.clear();
        for position in 0..batch.len() {
            for (player, &role) in tables.players().iter().enumerate() {
                let legal = batch.legal(position, role);
                if legal.len() > 1 || !Self::is_duel(tables) {
                    self.rows.push((position, player));
                    tables.append(tables.entries(batch.state(position), role), &mut observations);
                    let first = masks.len();
                    masks.resize(first + tables.actions().len(), 0);
                    legal.iter().for_each(|&played| masks[first + tables.action(role, played)] = 1);
                }
            }
        }
        Some([observations, masks])
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(batch: &mut Batch, simulations: u32, exploration: f32, leaves: usize, seed: u64) -> PyResult<Self> {
        let (core, tables) = (Arc::clone(&batch.setup.game.core), Arc::clone(&batch.setup.tables));
        let states: Vec<_> = batch.state_words().collect();
        let forest = Forest::new(&*core, states.iter().copied(), simulations)
            .map_err(|reason| Unsupported::new_err(format!("the search cannot take this game: {reason}")))?;
        let is_mover_enough = tables.players().len() == 1 || Self::is_duel(&tables) && tables.takes_turns();
        if !is_mover_enough && !tables.options().relative {
            return Err(Unsupported::new_err(
                "in this game the network judges a position once for each player, and must be able to tell which; \
                 use an encoding with relative=True",
            ));
        }
        let forest = forest.with_exploration(exploration).with_leaves(leaves).with_memory(MOST_BYTES).with_seed(seed);
        Ok(Self { forest: Mutex::new(forest), tables, size: states.len(), rows: Vec::new() })
    }

    /// The observations and masks to judge next, of which there may be none. `None` ends the search.
    fn leaves<'py>(&mut self, py: Python<'py>) -> Option<[Bound<'py, PyByteArray>; 2]> {
        py.detach(|| self.ask()).map(|arrays| arrays.map(|bytes| PyByteArray::new(py, &bytes)))
    }

    /// Takes the network's answer. A `share` of each prior is replaced by `noise`, which is laid out like the priors.
    fn answer(&mut self, priors: &[u8], values: &[u8], noise: &[u8], share: f32) -> PyResult<()> {
        let (tables, mut forest, count) = (&*self.tables, lock(&self.forest), self.tables.actions().len());
        let [priors, values, noise] = [priors, values, noise].map(|bytes| bytes.as_chunks().0);
        if (priors.len(), values.len()) != (self.rows.len() * count, self.rows.len()) {
            return Err(bad_value("the network's answer does not fit its observations"));
        }
        let (batch, mut noise) = (forest.batch(), noise.chunks_exact(count));
        let rows = self.rows.iter().zip(priors.chunks_exact(count).zip(values)).enumerate();
        for (row, (&(position, player), (priors, &value))) in rows {
            let (role, goal) = (tables.players()[player], tables.goal(f32::from_ne_bytes(value).into()) as f32);
            let is_alone = self.rows.get(row + 1).is_none_or(|next| next.0 != position)
                && row.checked_sub(1).is_none_or(|before| self.rows[before].0 != position);
            if is_alone && Self::is_duel(tables) {
                batch.values_mut(position)[tables.players()[1 - player].index()] = (100.0 - goal).clamp(0.0, 100.0);
            }
            batch.values_mut(position)[role.index()] = goal.clamp(0.0, 100.0);
            if batch.legal(position, role).len() > 1 && !blend(tables, batch, position, role, priors, 1.0) {
                return Err(bad_value(format_args!("the network gave every legal action the prior 0, in row {row}")));
            }
            noise.next().map(|noise| blend(tables, batch, position, role, noise, share));
        }
        Ok(())
    }

    /// Whether the trees have filled their memory.
    fn is_out_of_memory(&self) -> bool {
        lock(&self.forest).is_out_of_memory()
    }

    /// By game and player: the policy, the visits and the value. Then by game: whether it is solved, and its simulations.
    fn targets<'py>(&mut self, py: Python<'py>) -> [Bound<'py, PyByteArray>; 5] {
        let (tables, mut forest, count) = (&*self.tables, lock(&self.forest), self.tables.actions().len());
        forest.absorb();
        let seats = || (0..self.size).flat_map(|game| tables.players().iter().map(move |&role| (game, role)));
        let mut policies = vec![Number::default(); self.size * tables.players().len() * count];
        let mut visits = policies.clone();
        for (seat, (game, role)) in seats().enumerate() {
            for target in forest.targets(game, role) {
                let place = seat * count + tables.action(role, target.action);
                (policies[place], visits[place]) = (target.share.to_ne_bytes(), target.visits.to_ne_bytes());
            }
        }
        let value = |(game, role)| (tables.reward(forest.value(game, role).into()) as f32).to_ne_bytes();
        let values: Vec<_> = seats().flat_map(value).collect();
        let solved: Vec<_> = (0..self.size).map(|game| u8::from(forest.is_solved(game))).collect();
        let simulations: Vec<_> = (0..self.size).flat_map(|game| forest.simulations(game).to_ne_bytes()).collect();
        [policies.as_flattened(), visits.as_flattened(), &values, &solved, &simulations]
            .map(|it| PyByteArray::new(py, it))
    }
}

/// Replaces a `share` of a role's priors by `weights`, which are by action. Says whether any legal action has weight.
fn blend(
    tables: &Tables,
    batch: &mut Predictions,
    position: usize,
    role: Role,
    weights: &[Number],
    share: f32,
) -> bool {
    let weight = |batch: &Predictions, nth: usize| {
        f64::from(f32::from_ne_bytes(weights[tables.action(role, batch.legal(position, role)[nth])]))
    };
    let moves = 0..batch.legal(position, role).len();
    let total: f64 = moves.clone().map(|nth| weight(batch, nth)).sum();
    for nth in moves.filter(|_| total > 0.0) {
        let new = (weight(batch, nth) / total) as f32;
        let prior = &mut batch.priors_mut(position, role)[nth];
        *prior = (1.0 - share) * *prior + share * new;
    }
    total > 0.0
}
