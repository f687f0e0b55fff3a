//! Solving games with chance.

use super::duel::LARGEST_MATRIX;
use super::induction::MOST_JOINT_MOVES;
use super::{Advice, Halt, Probe, SolveError, matrix};
use crate::search::{Frame, StateTable};
use crate::{Move, Role, Scores};

/// Expectations that differ by less than this many points count as equal.
const ROUNDING: f32 = 1e-4;

/// Backward induction on expected scores. The players choose without knowing chance's move in the same step.
///
/// Two players who move together mix, if their expectations there have a constant sum. Otherwise players who
/// move together take the pure equilibrium with the highest total.
pub(super) struct Expectimax {
    pub chance: Role,
    /// Where each solved state's values begin.
    table: StateTable<usize>,
    values: Vec<f32>,
}

/// One state, as a game among the players.
struct Stage {
    /// Chance has only its first move here, so that a number stands for the players' moves.
    frame: Frame,
    throws: Vec<Move>,
    /// For each joint move, each role's expectation.
    payoffs: Vec<f32>,
}

enum Strategy {
    /// The number of a joint move.
    Pure(usize),
    Mixed([Role; 2], [Vec<f32>; 2]),
}

impl Expectimax {
    pub fn new(chance: Role) -> Self {
        Self { chance, table: StateTable::default(), values: Vec::new() }
    }

    pub fn advise(&mut self, probe: &mut Probe<'_>, frame: Frame, lists_ties: bool) -> Result<Advice, Halt> {
        let mut stage = self.stage(probe, frame, 0)?;
        let strategy = stage.strategy(self.chance)?;
        let (values, mut ties) = (stage.values(&strategy), Vec::new());
        let may_tie = |mover: &Role| lists_ties && values[mover.index()] < f32::from(Scores::MAX);
        if let Some(mover) = stage.frame.mover().filter(may_tie) {
            let holds = |&number: &usize| stage.payoff(number, mover) >= values[mover.index()] - ROUNDING;
            ties.extend((0..stage.frame.width()).filter(holds).map(|number| stage.frame.legal[mover.index()][number]));
        }
        let Stage { frame, throws, .. } = &mut stage;
        if let Strategy::Pure(number) = strategy {
            frame.select(number);
            if throws.len() == 1 {
                return Ok(Advice { values, joint: Some(stage.frame.joint), mixes: Vec::new(), ties });
            }
        }
        let mut mixes: Vec<_> = frame.joint.iter().map(|&action| vec![(action, 1.0)]).collect();
        mixes[self.chance.index()] = throws.iter().map(|&action| (action, 1.0 / throws.len() as f32)).collect();
        if let Strategy::Mixed(roles, strategies) = strategy {
            for (role, strategy) in roles.into_iter().zip(strategies) {
                mixes[role.index()] = frame.legal[role.index()].iter().copied().zip(strategy).collect();
            }
        }
        Ok(Advice { values, joint: None, mixes, ties })
    }

    /// Adds the values of the machine's state to `sums`.
    fn add_values(&mut self, probe: &mut Probe<'_>, depth: u32, sums: &mut [f64]) -> Result<(), SolveError> {
        let mut add = |values: &[f32]| sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
        if let Some(&first) = self.table.get(probe.machine.state()) {
            add(&self.values[first..]);
            return Ok(());
        }
        let Some(frame) = probe.open(depth, self.table.bytes() + 2 * size_of_val(&*self.values))? else {
            add(&probe.goals()?);
            return Ok(());
        };
        let stage = self.stage(probe, *frame, depth)?;
        let values = stage.values(&stage.strategy(self.chance)?);
        add(&values);
        self.table.insert(&stage.frame.state, self.values.len());
        self.values.extend(values);
        probe.frames.close(Box::new(stage.frame));
        Ok(())
    }

    fn stage(&mut self, probe: &mut Probe<'_>, mut frame: Frame, depth: u32) -> Result<Stage, SolveError> {
        let chance = self.chance.index();
        let throws = frame.legal[chance].clone();
        frame.legal[chance].truncate(1);
        if frame.mover().is_none() && frame.width() > MOST_JOINT_MOVES {
            return Err(SolveError::TooWide);
        }
        let (mut payoffs, mut sums) = (Vec::new(), vec![0.0; frame.legal.len()]);
        for number in 0..frame.width() {
            for &throw in &throws {
                // With one move in its list, chance keeps the move that it is given.
                frame.joint[chance] = throw;
                probe.play(&mut frame, number)?;
                self.add_values(probe, depth + 1, &mut sums)?;
            }
            payoffs.extend(sums.iter_mut().map(|sum| (std::mem::take(sum) / throws.len() as f64) as f32));
        }
        Ok(Stage { frame, throws, payoffs })
    }
}

impl Stage {
    fn roles(&self) -> impl Iterator<Item = Role> + Clone + use<> {
        Role::all(self.frame.legal.len())
    }

    fn payoff(&self, number: usize, role: Role) -> f32 {
        self.payoffs[number * self.frame.legal.len() + role.index()]
    }

    fn strategy(&self, chance: Role) -> Result<Strategy, SolveError> {
        let numbers = 0..self.frame.width();
        let best = |numbers: &mut dyn Iterator<Item = usize>, worth: &dyn Fn(usize) -> f32| {
            let best = numbers.min_by(|&one, &other| worth(other).total_cmp(&worth(one)));
            best.map(Strategy::Pure).ok_or(SolveError::NoPureEquilibrium)
        };
        if let Some(mover) = self.frame.mover() {
            return best(&mut numbers.clone(), &|number| self.payoff(number, mover));
        }
        let choosers: Vec<_> = self.roles().filter(|role| self.frame.legal[role.index()].len() > 1).collect();
        if let [rows, columns] = choosers[..] {
            let sum = |number| self.payoff(number, rows) + self.payoff(number, columns);
            if numbers.clone().all(|number| (sum(number) - sum(0)).abs() < 10.0 * ROUNDING) {
                if numbers.len() > LARGEST_MATRIX {
                    return Err(SolveError::TooWide);
                }
                let payoffs: Vec<_> = numbers.map(|number| self.payoff(number, rows)).collect();
                let width = self.frame.legal[columns.index()].len();
                let equilibrium = matrix::solve(&payoffs, width);
                return Ok(match equilibrium.pure() {
                    Some([row, column]) => Strategy::Pure(row * width + column),
                    None => Strategy::Mixed([rows, columns], equilibrium.strategies),
                });
            }
        }
        let is_stable = |&number: &usize| {
            choosers.iter().all(|&role| {
                let mut variants = self.frame.digit(role).variants(number);
                variants.all(|other| self.payoff(other, role) <= self.payoff(number, role) + ROUNDING)
            })
        };
        let players = self.roles().filter(|&role| role != chance);
        best(&mut numbers.filter(is_stable), &|number| players.clone().map(|role| self.payoff(number, role)).sum())
    }

    fn values(&self, strategy: &Strategy) -> Vec<f32> {
        let value = |role| match strategy {
            Strategy::Pure(number) => self.payoff(*number, role),
            Strategy::Mixed(_, [rows, columns]) => {
                let odds = rows.iter().flat_map(|row| columns.iter().map(move |column| row * column));
                odds.enumerate().map(|(number, odds)| odds * self.payoff(number, role)).sum()
            }
        };
        self.roles().map(value).collect()
    }
}
