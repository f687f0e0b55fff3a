//! Conditions on unknown bits, and the SAT solver that finds values for them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Not;
use std::sync::Arc;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};

use crate::search::Budget;
use crate::{Limits, Rng};

/// The memory at which a formula stops growing.
const MOST_BYTES: usize = 128 << 20;
/// About what a gate and each of its inputs take, and what they take again in the solver.
const BYTES_A_GATE: usize = 96;
const BYTES_AN_INPUT: usize = 4;
const BYTES_A_VARIABLE: usize = 192;
const BYTES_A_CLAUSE: usize = 64;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Bit(u32);

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn known(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    fn literal(self, variable: Var) -> Lit {
        Lit::new(variable, self.0 & 1 == 0)
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The conjunction of its inputs. With none it is an unknown.
struct Gate {
    inputs: Arc<[Bit]>,
    /// The solver is told of a gate only when something depends on it, since most bits of a word are never read.
    variable: Option<Var>,
}

/// Ends a search when its time or its conflicts are spent.
struct Allowance {
    budget: RefCell<Budget>,
    conflicts: u64,
}

impl Callbacks for Allowance {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts = self.conflicts.saturating_sub(u64::from(matches!(kind, ClauseKind::Learnt)));
    }

    fn stop(&self) -> bool {
        self.conflicts == 0 || !self.budget.borrow_mut().has_more()
    }
}

/// A circuit with conditions on its outputs. Constants fold away, and equal gates are one.
pub(super) struct Formula {
    gates: Vec<Gate>,
    by_inputs: HashMap<Arc<[Bit]>, Bit>,
    solver: Solver<Allowance>,
    bytes: usize,
}

impl Formula {
    pub fn new(rng: &mut Rng) -> Self {
        let random_seed = (1 + rng.below(1 << 30)) as f64;
        let options = SolverOpts { random_seed, rnd_init_act: true, ..SolverOpts::default() };
        let allowance = Allowance { budget: RefCell::new(Budget::new(&Limits::default())), conflicts: 0 };
        let solver = Solver::new(options, allowance);
        let mut formula = Self { gates: Vec::new(), by_inputs: HashMap::new(), solver, bytes: 0 };
        // The first gate is the constant.
        let truth = formula.unknown();
        formula.require(&[truth]);
        formula
    }

    /// Sets the time, and the conflicts of the solver, for all work from now on.
    pub fn allow(&mut self, budget: Budget, conflicts: u64) {
        *self.solver.cb_mut() = Allowance { budget: RefCell::new(budget), conflicts };
    }

    /// Whether work may go on.
    pub fn has_more(&self) -> bool {
        !self.is_full() && !self.solver.cb().stop()
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// Whether the conditions are known to contradict each other.
    pub fn is_refuted(&self) -> bool {
        !self.solver.is_ok()
    }

    pub fn unknown(&mut self) -> Bit {
        self.add_gate(Arc::default())
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match [a.min(b), a.max(b)] {
            [Bit::TRUE, other] => other,
            [Bit::FALSE, _] => Bit::FALSE,
            _ if a == b => a,
            _ if a == !b => Bit::FALSE,
            inputs => self.shared_gate(&inputs),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (first, second) = (self.and(a, !b), self.and(!a, b));
        self.or(first, second)
    }

    /// Whether any of `bits` is set.
    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut clear: Vec<Bit> = bits.into_iter().filter(|&bit| bit != Bit::FALSE).map(Bit::not).collect();
        clear.sort_unstable();
        clear.dedup();
        match clear[..] {
            [] => Bit::FALSE,
            [Bit::FALSE, ..] => Bit::TRUE,
            [only] => !only,
            _ => !self.shared_gate(&clear),
        }
    }

    /// Adds the condition that at least one of `bits` is set.
    pub fn require(&mut self, bits: &[Bit]) {
        let mut clause = bits.iter().map(|&bit| self.encode(bit)).collect();
        self.add_clause(&mut clause);
    }

    /// Works out what the conditions force without any search, for [`Self::simplest`] to find.
    pub fn propagate(&mut self) {
        self.solver.simplify();
    }

    /// A constant if the value of `bit` has been found to be forced, and otherwise `bit`.
    pub fn simplest(&self, bit: Bit) -> Bit {
        let value = self.gates[bit.gate()].variable.map(|variable| self.solver.value_lvl_0(bit.literal(variable)));
        value.filter(|&value| value != lbool::UNDEF).map_or(bit, |value| Bit::known(value == lbool::TRUE))
    }

    /// Whether the conditions can hold with all of `assumed` set. `None` if the allowance ends first.
    ///
    /// What a search learns is kept, so the next one does not start afresh.
    pub fn solve(&mut self, assumed: &[Bit]) -> Option<bool> {
        let assumed: Vec<Lit> = assumed.iter().map(|&bit| self.encode(bit)).collect();
        let answer = self.solver.solve_limited(&assumed);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// Whether `bit`, which is in some condition, is set in the solution that was just found.
    pub fn is_set(&self, bit: Bit) -> bool {
        self.gates[bit.gate()].variable.is_some_and(|it| self.solver.value_lit(bit.literal(it)) == lbool::TRUE)
    }

    /// Tells the solver of `bit`, and of all that it depends on.
    pub fn encode(&mut self, bit: Bit) -> Lit {
        let (mut undefined, mut clause) = (Vec::new(), Vec::new());
        let literal = self.literal(bit, &mut undefined);
        while let Some((inputs, output)) = undefined.pop() {
            let mut converse = vec![output];
            for &input in inputs.iter() {
                let input = self.literal(input, &mut undefined);
                converse.push(!input);
                clause.clear();
                clause.extend([!output, input]);
                self.add_clause(&mut clause);
            }
            if !inputs.is_empty() {
                self.add_clause(&mut converse);
            }
        }
        literal
    }

    /// A gate that gets its variable here is added to `undefined`, as its inputs and its output.
    fn literal(&mut self, bit: Bit, undefined: &mut Vec<(Arc<[Bit]>, Lit)>) -> Lit {
        let gate = &mut self.gates[bit.gate()];
        bit.literal(*gate.variable.get_or_insert_with(|| {
            let variable = self.solver.new_var_default();
            undefined.push((Arc::clone(&gate.inputs), Lit::new(variable, true)));
            self.bytes += BYTES_A_VARIABLE;
            variable
        }))
    }

    fn add_clause(&mut self, clause: &mut Vec<Lit>) {
        self.bytes += BYTES_A_CLAUSE;
        self.solver.add_clause_reuse(clause);
    }

    fn shared_gate(&mut self, inputs: &[Bit]) -> Bit {
        self.by_inputs.get(inputs).copied().unwrap_or_else(|| {
            let inputs = Arc::from(inputs);
            let output = self.add_gate(Arc::clone(&inputs));
            self.by_inputs.insert(inputs, output);
            output
        })
    }

    fn add_gate(&mut self, inputs: Arc<[Bit]>) -> Bit {
        self.bytes += BYTES_A_GATE + BYTES_AN_INPUT * inputs.len();
        self.gates.push(Gate { inputs, variable: None });
        Bit((self.gates.len() as u32 - 1) << 1)
    }
}
