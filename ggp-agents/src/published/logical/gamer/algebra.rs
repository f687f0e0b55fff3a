//! Operations on sets of states, held as BDDs, within a budget and a limit on memory.

use std::cell::{Cell, OnceCell, RefCell};

use biodivine_lib_bdd::{Bdd, BddNode, BddPartialValuation, BddValuation, BddVariable, BddVariableSet, op_function};
use ggp_compiler::view::{GroundRules, Term};
use ggp_runtime::search::Budget;
use rustc_hash::FxHashMap;

use super::SymbolicError;

/// A variable's number has 16 bits, and each fact takes two.
pub(super) const MOST_FACTS: usize = 30_000;
/// The steps of an operation that count as one playout. The limits are checked this often.
const STEPS_FOR_A_PLAYOUT: usize = 1000;
/// What one step adds to the tables of an operation, at most.
const BYTES_FOR_A_STEP: usize = 24;

pub(super) type Outcome<T> = Result<T, SymbolicError>;
type Table = fn(Option<bool>, Option<bool>) -> Option<bool>;

/// A variable for each fact, followed by one for the same fact in the next state.
pub(super) struct Variables {
    set: BddVariableSet,
    /// By fact, its place in the order.
    places: Vec<usize>,
    by_term: FxHashMap<Term, usize>,
}

impl Variables {
    /// Facts that begin alike, such as the contents of one cell, lie together, which keeps diagrams narrow.
    pub fn new(rules: &GroundRules) -> Outcome<Self> {
        let facts = rules.facts();
        if facts.len() > MOST_FACTS {
            return Err(SymbolicError::TooLarge);
        }
        let mut ranks = FxHashMap::default();
        let mut key = |fact: usize| -> Vec<usize> {
            let term = &facts[fact].term;
            let parts = [String::new()].into_iter().chain(term.args().iter().map(Term::to_string));
            let rank = |part| *ranks.entry((term.name().to_owned(), part)).or_insert(fact);
            parts.enumerate().map(rank).collect()
        };
        let mut order: Vec<_> = (0..facts.len()).map(|fact| (key(fact), fact)).collect();
        order.sort_unstable();
        let mut places = vec![0; facts.len()];
        order.iter().enumerate().for_each(|(place, &(_, fact))| places[fact] = place);
        let by_term = facts.iter().enumerate().map(|(number, fact)| (fact.term.clone(), number)).collect();
        Ok(Self { set: BddVariableSet::new_anonymous(2 * facts.len() as u16), places, by_term })
    }

    pub fn constant(&self, holds: bool) -> Bdd {
        if holds { self.set.mk_true() } else { self.set.mk_false() }
    }

    pub fn now(&self, fact: usize) -> Bdd {
        self.set.mk_var(self.variable(fact))
    }

    pub fn next(&self, fact: usize) -> Bdd {
        self.set.mk_var(BddVariable::from_index(2 * self.places[fact] + 1))
    }

    fn variable(&self, fact: usize) -> BddVariable {
        BddVariable::from_index(2 * self.places[fact])
    }

    /// The places of `facts` in the order, ascending.
    pub fn places(&self, facts: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut places: Vec<_> = facts.map(|fact| self.places[fact]).collect();
        places.sort_unstable();
        places
    }

    /// The state in which just `terms` hold.
    pub fn valuation(&self, terms: &[Term]) -> BddValuation {
        let mut valuation = BddValuation::all_false(self.set.num_vars());
        for &fact in terms.iter().filter_map(|term| self.by_term.get(term)) {
            valuation.set_value(self.variable(fact), true);
        }
        valuation
    }

    /// The set that has only that state.
    pub fn singleton(&self, state: &BddValuation) -> Bdd {
        let variables = (0..self.places.len()).map(|fact| self.variable(fact));
        self.set.mk_conjunctive_clause(&BddPartialValuation::from_values_iter(variables.map(|it| (it, state[it]))))
    }

    pub fn count(&self, states: &Bdd) -> u64 {
        u64::try_from(states.exact_cardinality() >> self.places.len()).unwrap_or(u64::MAX)
    }

    /// By fact, the value that it has in all of `states`, if there is one. It takes one pass, unlike the crate's own.
    pub fn settled(&self, states: &Bdd) -> Vec<Option<bool>> {
        let count = usize::from(self.set.num_vars());
        // By variable: the values that some path gives it, and the end of the longest jump that starts there.
        let (mut seen, mut jumps) = (vec![[false; 2]; count], vec![0; count + 1]);
        jumps[0] = states.var_of(states.root_pointer()).to_index();
        for node in states.pointers().skip(2) {
            let variable = states.var_of(node).to_index();
            for (value, child) in [states.low_link_of(node), states.high_link_of(node)].into_iter().enumerate() {
                if !child.is_zero() {
                    seen[variable][value] = true;
                    jumps[variable + 1] = jumps[variable + 1].max(states.var_of(child).to_index());
                }
            }
        }
        (1..count).for_each(|variable| jumps[variable] = jumps[variable].max(jumps[variable - 1]));
        let value = |variable: usize| {
            let [as_false, as_true] = seen[variable];
            (as_false != as_true && jumps[variable] <= variable).then_some(as_true)
        };
        self.places.iter().map(|place| value(2 * place)).collect()
    }
}

/// The legal joint move that leads from one state to the next, over the facts that it may change.
pub(super) struct Transition {
    pub relation: Bdd,
    /// From [`Variables::places`].
    pub changed: Vec<usize>,
}

impl Transition {
    fn changes(&self, variable: BddVariable) -> bool {
        self.changed.binary_search(&(variable.to_index() / 2)).is_ok()
    }
}

/// Runs operations, and ends one half way if it passes a limit.
///
/// The crate asks an operator's truth table about each pair of nodes. Past a limit the table answers "false" to
/// everything, so the operation unwinds at once, and its result is thrown away.
pub(super) struct Algebra<'a> {
    budget: RefCell<&'a mut Budget>,
    memory: usize,
    held: Cell<usize>,
    steps: Cell<usize>,
    halt: OnceCell<SymbolicError>,
}

impl<'a> Algebra<'a> {
    pub fn new(budget: &'a mut Budget, memory: usize) -> Self {
        Self { budget: RefCell::new(budget), memory, held: Cell::new(0), steps: Cell::new(0), halt: OnceCell::new() }
    }

    /// Counts `set` against the memory.
    pub fn hold(&self, set: Bdd) -> Bdd {
        self.held.set(self.held.get() + bytes(&set));
        set
    }

    /// Puts `set` in the place of one that was held.
    pub fn replace(&self, place: &mut Bdd, set: Bdd) {
        self.held.set(self.held.get() - bytes(place));
        *place = self.hold(set);
    }

    /// Charges for one step that is no operation.
    pub fn step(&self) -> Outcome<()> {
        self.tick(self.steps.get());
        self.checked(())
    }

    pub fn and(&self, left: &Bdd, right: &Bdd) -> Outcome<Bdd> {
        self.apply(left, right, op_function::and)
    }

    pub fn or(&self, left: &Bdd, right: &Bdd) -> Outcome<Bdd> {
        self.apply(left, right, op_function::or)
    }

    pub fn minus(&self, left: &Bdd, right: &Bdd) -> Outcome<Bdd> {
        self.apply(left, right, op_function::and_not)
    }

    pub fn same(&self, left: &Bdd, right: &Bdd) -> Outcome<Bdd> {
        self.apply(left, right, op_function::iff)
    }

    /// The states to which `transition` leads from `states`.
    pub fn image(&self, states: &Bdd, transition: &Transition) -> Outcome<Bdd> {
        let is_old = |variable: BddVariable| variable.to_index().is_multiple_of(2) && transition.changes(variable);
        Ok(renamed(self.product(states, &transition.relation, is_old)?, |variable| variable.to_index() & !1))
    }

    /// The states from which `transition` leads into `states`.
    pub fn preimage(&self, states: &Bdd, transition: &Transition) -> Outcome<Bdd> {
        let later = renamed(states.clone(), |variable| variable.to_index() + usize::from(transition.changes(variable)));
        self.product(&later, &transition.relation, |variable| variable.to_index() % 2 == 1)
    }

    fn apply(&self, left: &Bdd, right: &Bdd, table: Table) -> Outcome<Bdd> {
        self.checked(Bdd::binary_op(left, right, self.limited(table)))
    }

    fn product(&self, left: &Bdd, right: &Bdd, is_hidden: impl Fn(BddVariable) -> bool) -> Outcome<Bdd> {
        let [and, or] = [op_function::and, op_function::or].map(|table| self.limited(table));
        self.checked(Bdd::binary_op_nested(left, right, is_hidden, and, or))
    }

    fn limited(&self, table: Table) -> impl Fn(Option<bool>, Option<bool>) -> Option<bool> {
        let first = self.steps.get();
        move |left, right| {
            self.tick(first);
            if self.halt.get().is_some() { Some(false) } else { table(left, right) }
        }
    }

    /// One more step of the operation that began at step `first`.
    #[inline]
    fn tick(&self, first: usize) {
        let steps = self.steps.replace(self.steps.get() + 1);
        if !steps.is_multiple_of(STEPS_FOR_A_PLAYOUT) || self.halt.get().is_some() {
            return;
        }
        let mut budget = self.budget.borrow_mut();
        if self.held.get() + (steps - first) * BYTES_FOR_A_STEP >= self.memory {
            self.halt.get_or_init(|| SymbolicError::OutOfMemory);
        } else if !budget.has_more() {
            self.halt.get_or_init(|| SymbolicError::OutOfBudget);
        }
        budget.spend(1);
    }

    fn checked<T>(&self, result: T) -> Outcome<T> {
        self.halt.get().cloned().map_or(Ok(result), Err)
    }
}

fn bytes(set: &Bdd) -> usize {
    size_of::<Bdd>() + set.size() * size_of::<BddNode>()
}

/// `rename` must keep the variables of `set` in their order.
fn renamed(set: Bdd, rename: impl Fn(BddVariable) -> usize) -> Bdd {
    let mut nodes = set.to_nodes();
    nodes.iter_mut().skip(2).for_each(|node| node.var = BddVariable::from_index(rename(node.var)));
    Bdd::from_nodes(&nodes).expect("a fact's two variables are neighbours")
}
