//! Any question about any state of one line of play, where a machine answers only those of play.

use super::Interpreter;
use super::limits::{Limits, Overrun};
use super::shape::{Node, Shape, Source};
use super::solver::Solver;
use super::state;
use super::terms::TermId;
use crate::front::limits::NESTING;
use crate::rules::{Atom, RelationId, RuleId, Term, Variable, subterms};
use crate::{Error, ErrorKind, Sheet};

/// The most symbols in the answers to one question.
const MAX_SYMBOLS: usize = 1 << 22;

/// The most steps in finding out whether one rule fires: at first, and after several rules have needed more.
const STEPS_FOR_A_RULE: u64 = 1 << 22;
const LEAST_STEPS_FOR_A_RULE: u64 = 1 << 16;

pub(crate) struct Inspector {
    game: Interpreter,
    solver: Solver,
    /// By step: the facts, in ascending order.
    states: Vec<Vec<TermId>>,
    /// By step: each role with its move. The last state has none.
    joints: Vec<Vec<[TermId; 2]>>,
    /// The step that the solver is at.
    entered: Option<usize>,
    steps_for_a_rule: u64,
}

impl Inspector {
    /// For a line that begins with `facts`, or else in the initial state.
    pub(crate) fn starting_at(sheet: &Sheet, facts: Option<&[ggp_core::Term]>) -> Result<Self, Error> {
        let mut inspector = Self::new(sheet)?;
        if let Some(facts) = facts {
            let first = super::setup::state_with_facts(&inspector.game, facts);
            let first = first.map_err(|error| Error::plain(ErrorKind::Fault, error))?;
            inspector.states = vec![state::decode(&first).collect()];
        }
        Ok(inspector)
    }

    pub(crate) fn new(sheet: &Sheet) -> Result<Self, Error> {
        let game = Interpreter::new(sheet, Limits::default())?;
        let (solver, states) = (Solver::new(&game.shared), vec![state::decode(&game.initial).collect()]);
        Ok(Self { game, solver, states, joints: Vec::new(), entered: None, steps_for_a_rule: STEPS_FOR_A_RULE })
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        &self.game.shared.sheet
    }

    /// The interpreter's steps so far.
    pub(crate) fn work(&self) -> u64 {
        self.solver.work.total
    }

    /// Adds a step to the line. The moves are legal in its last state.
    pub(crate) fn play(&mut self, moves: &[Term]) -> Result<(), Error> {
        let (shared, terms) = (&self.game.shared, &mut self.solver.database.terms);
        let pairs = self.game.roles.iter().zip(moves).map(|(&role, action)| Ok([role, terms.intern(action)?]));
        let joint =
            pairs.collect::<Result<Vec<_>, _>>().map_err(|limit| shared.refusal(Overrun { limit, rule: None }))?;
        self.enter(self.joints.len());
        self.solver.database.set_moves(joint.iter().copied());
        self.entered = None;
        let next = self.solver.question(RelationId::NEXT, 0, 1);
        let shared = &self.game.shared;
        let first = self.solver.solve(next, &[], shared.limits).map_err(|overrun| shared.refusal(overrun))?;
        let mut facts: Vec<TermId> = self.solver.answers(next, first).collect();
        facts.sort_unstable();
        self.states.push(facts);
        self.joints.push(joint);
        Ok(())
    }

    /// Leaves the line for any state, about which [`Inspector::fires`] can then be asked. `None` if terms have no more room.
    pub(crate) fn suppose_state(&mut self, facts: &[Term]) -> Option<()> {
        let mut facts = self.intern(facts)?;
        facts.sort_unstable();
        self.entered = None;
        self.solver.database.set_state(facts.into_iter());
        Some(())
    }

    /// Supposes a move for each role in that state.
    pub(crate) fn suppose_moves(&mut self, joint: &[Term]) -> Option<()> {
        let joint = self.intern(joint)?;
        self.solver.database.set_moves(self.game.roles.iter().zip(joint).map(|(&role, action)| [role, action]));
        Some(())
    }

    fn intern(&mut self, terms: &[Term]) -> Option<Vec<TermId>> {
        terms.iter().map(|term| self.solver.database.terms.intern(term).ok()).collect()
    }

    /// Whether the conditions of `rule` hold in what is supposed. `None` if that costs too much to find out.
    pub(crate) fn fires(&mut self, rule: RuleId) -> Option<bool> {
        let arity = self.game.shared.rules().rules[rule].head.args.len();
        let shape = self.solver.database.intern(Shape::flat(Source::Rule(rule), 0, arity));
        let limits = Limits { steps: self.steps_for_a_rule, ..self.game.shared.limits };
        let first = self.solver.solve(shape, &[], limits).ok();
        if first.is_none() {
            // A sheet may have dozens of such rules, and together they should cost little more than one.
            self.steps_for_a_rule = LEAST_STEPS_FOR_A_RULE.max(self.steps_for_a_rule / 4);
        }
        first.map(|first| first.is_some())
    }

    fn enter(&mut self, step: usize) {
        if self.entered.replace(step) != Some(step) {
            self.solver.database.set_state(self.states[step].iter().copied());
            self.solver.database.set_moves(self.joints.get(step).into_iter().flatten().copied());
        }
    }

    /// Each way to give the variables of `atom` values so that it holds at `step`, in an order that the sheet fixes.
    pub(crate) fn answers(&mut self, step: usize, atom: &Atom) -> Result<Vec<Vec<(Variable, Term)>>, Error> {
        if !atom.args.iter().all(|arg| self.knows(arg)) {
            return Ok(Vec::new());
        }
        let (mut nodes, mut key, mut wanted) = (Vec::new(), Vec::new(), Vec::<(Variable, u32)>::new());
        for term in subterms(&atom.args) {
            nodes.push(match term {
                Term::Constant(name) => {
                    key.push(TermId::from(*name));
                    Node::Given
                }
                Term::Compound(functor, args) => Node::Apply(*functor, args.len() as u32),
                Term::Variable(variable) => match wanted.iter().find(|(other, _)| other == variable) {
                    Some(&(_, position)) => Node::Again(position),
                    None => {
                        wanted.push((*variable, nodes.len() as u32));
                        Node::Wanted
                    }
                },
            });
        }
        self.enter(step);
        let (shared, source) = (&self.game.shared, self.solver.database.source(atom.relation));
        let shape = self.solver.database.intern(Shape { source, nodes });
        let first = self.solver.solve(shape, &key, shared.limits).map_err(|overrun| shared.refusal(overrun))?;
        if wanted.is_empty() {
            return Ok(first.map(|_| Vec::new()).into_iter().collect());
        }

        let values: Vec<TermId> = self.solver.answers(shape, first).collect();
        let (mut rows, mut room) = (Vec::new(), MAX_SYMBOLS);
        for values in values.chunks(wanted.len()) {
            let pair = |(&(variable, _), &value)| Some((variable, self.spell(value, NESTING, &mut room)?));
            rows.push(wanted.iter().zip(values).map(pair).collect::<Option<Vec<_>>>().ok_or_else(too_large)?);
        }
        self.solver.work.total += (MAX_SYMBOLS - room) as u64;
        rows.sort_by_cached_key(|row| Vec::from_iter(subterms(row.iter().map(|(_, value)| value)).map(Term::name)));
        Ok(rows)
    }

    /// The step since which the ground `fact` has been as it is at `step`: true, or false.
    pub(crate) fn since(&mut self, step: usize, fact: &Term) -> usize {
        let Some(Ok(fact)) = self.knows(fact).then(|| self.solver.database.terms.intern(fact)) else { return 0 };
        let holds = |step: usize| self.states[step].binary_search(&fact).is_ok();
        (1..=step).rfind(|&later| holds(later - 1) != holds(step)).unwrap_or(0)
    }

    /// Whether the sheet has all the names in `term`. Nothing holds of any other.
    fn knows(&self, term: &Term) -> bool {
        let count = self.game.shared.rules().symbols.len();
        subterms([term]).filter_map(Term::name).all(|name| name.index() < count)
    }

    /// A term as a tree, unless that is deeper than `depth` or has more symbols than there is `room` for.
    fn spell(&self, term: TermId, depth: usize, room: &mut usize) -> Option<Term> {
        *room = room.checked_sub(1)?;
        let (terms, depth) = (&self.solver.database.terms, depth.checked_sub(1)?);
        let args: Vec<Term> =
            terms.args(term).iter().map(|&arg| self.spell(arg, depth, room)).collect::<Option<_>>()?;
        let name = terms.functor(term);
        Some(if args.is_empty() { Term::Constant(name) } else { Term::Compound(name, args) })
    }
}

fn too_large() -> Error {
    let excess = format!("more than {MAX_SYMBOLS} symbols, or more than {NESTING} levels in one term");
    Error::plain(ErrorKind::Limit, format_args!("the answers to a condition are too large to explain: {excess}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_costly_rules_take_little_more_than_one() {
        let numbers: String = (0..40).map(|number| format!("(n {number})")).collect();
        let wide = |nth| format!("(<= (fits {nth} ?a ?b ?c ?d ?e) (n ?a) (n ?b) (n ?c) (n ?d) (n ?e) (not (true ?e)))");
        let rules = "(role r) (init (at 0)) (legal r wait) (goal r 0) (<= terminal (true (at ?x)) (fits ?x 1 1 1 1 1))";
        let sheet = Sheet::parse("wide.kif", &(numbers + rules + &String::from_iter((0..10).map(wide)))).unwrap();
        let mut inspector = Inspector::new(&sheet).unwrap();
        let mut totals = Vec::new();
        for rule in (0..sheet.rules().rules.len()).map(RuleId::new) {
            if inspector.fires(rule).is_none() {
                totals.push(inspector.work());
            }
        }
        assert!(totals.len() == 10 && totals[9] < 2 * totals[0], "{totals:?}");
    }
}
