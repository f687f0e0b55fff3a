//! A few random matches, by which most games that do not suit are refused at once.

use super::EquilibriumError;
use super::walk::Walk;
use crate::{MAX_PLAYOUT_LENGTH, Rng, Role};

const PROBES: usize = 32;
/// These go on to the end whatever the size, so that a fault which no limit would mend is the one reported.
const WHOLE_PROBES: usize = 4;
/// A quarter of the estimates reach the one of this rank, so their mean is at least a quarter of it.
const RANK: usize = PROBES / 4;
/// That quarter, halved again for bad luck.
const CAUTION: f64 = 8.0;
/// A tree with more states than the memory has words is taken not to fit.
const BYTES_PER_STATE: usize = 8;

impl Walk<'_> {
    /// A number that the states of the tree are very likely to exceed. It errs towards too few.
    ///
    /// The product of the widths along a random match is, on average, the number of states at that depth.
    pub(super) fn least_states(&mut self, root: &[u64]) -> Result<f64, EquilibriumError> {
        let by_memory = (self.ledger.left / BYTES_PER_STATE) as f64;
        let most = self.budget.count_left().map_or(by_memory, |count| by_memory.min(count as f64));
        let (mut rng, mut estimates) = (Rng::new(0), Vec::new());
        for number in 0..PROBES {
            let enough = if number < WHOLE_PROBES { f64::INFINITY } else { most * CAUTION };
            estimates.push(self.probe(root, enough, &mut rng)? / CAUTION);
            estimates.sort_by(|one, other| other.total_cmp(one));
            match estimates.get(RANK - 1) {
                Some(&least) if least > by_memory => return Err(EquilibriumError::OutOfMemory),
                Some(&least) if least > most => return Err(EquilibriumError::OutOfBudget),
                _ => {}
            }
        }
        Ok(estimates[RANK - 1])
    }

    /// One estimate of the states in the tree, which is cut short once it is over `enough`.
    fn probe(&mut self, root: &[u64], enough: f64, rng: &mut Rng) -> Result<f64, EquilibriumError> {
        self.machine.load(root);
        let (mut level, mut states, mut joint) = (1.0, 1.0, Vec::new());
        for _ in 0..=MAX_PLAYOUT_LENGTH {
            if self.is_over() {
                return self.goals().map(|_| states);
            }
            joint.clear();
            for role in Role::all(self.machine.role_count()) {
                let legal = self.machine.legal(role);
                level *= legal.len() as f64;
                joint.extend(rng.choose(legal).copied());
            }
            states += level;
            if states > enough {
                return Ok(states);
            }
            self.spend()?;
            self.machine.advance(&joint);
        }
        Err(EquilibriumError::TooDeep)
    }
}
