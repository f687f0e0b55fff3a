//! Grounding: from rules with variables to [`Logic`] over a fixed list of facts and moves.

mod collect;
mod demand;
mod goals;
mod join;
mod reach;
mod split;
mod store;
mod table;
mod terms;
mod tuples;

use std::sync::Arc;

use ggp_core::{Role, Term};
use rustc_hash::FxHashMap;

pub(crate) use self::collect::compare;
use self::demand::Demand;
pub(crate) use self::goals::InvalidGoal;
pub(crate) use self::split::ClauseId;
use self::split::Instances;
pub(crate) use self::store::AtomId;
use self::store::Store;
pub(crate) use self::terms::{TermId, Terms};
pub(crate) use self::tuples::Tuples;
use crate::cost::budget::{Budget, Exceeded, Limit};
use crate::logic::{FactId, Logic};
use crate::rewrite::{Draft, Plan, Premises};
use crate::rules::{Atom, Dependence, RelationId, RuleId, Rules};

/// A game without variables.
#[derive(Clone)]
pub(crate) struct Ground {
    pub names: Arc<Names>,
    pub logic: Logic,
    /// Whether each fact holds at the start.
    pub initial: Vec<bool>,
    /// What grounding took, in the units of [`Allowance::with_work`](crate::Allowance::with_work).
    pub work: usize,
    /// The facts that were found always to hold, and which the logic no longer reads.
    pub constants: Vec<FactId>,
    /// What the rules were rewritten on the strength of, if anything.
    pub premises: Option<Arc<Premises>>,
}

/// What the numbers in a [`Logic`] stand for.
#[derive(Clone)]
pub(crate) struct Names {
    pub terms: Terms,
    /// A relation, then the arguments. Relations past the sheet's own come from rewriting or splitting rules.
    pub atoms: Tuples,
    pub roles: Vec<TermId>,
    pub facts: Vec<TermId>,
    /// The first role's moves, then the second's, and so on.
    pub moves: Vec<TermId>,
    /// In ascending order. A role that may get an invalid value has [`ADJUSTED_GOAL`] last.
    ///
    /// [`ADJUSTED_GOAL`]: ggp_core::program::ADJUSTED_GOAL
    pub goals: Vec<(Role, u8)>,
    pub invalid_goals: Vec<InvalidGoal>,
    /// The first role's percepts, then the second's, and so on.
    pub percepts: Vec<(Role, TermId)>,
    /// The rule that each clause came from.
    pub clauses: Vec<RuleId>,
    /// The atoms of each static relation.
    pub static_atoms: Vec<Vec<AtomId>>,
}

impl Names {
    pub(crate) fn relation(&self, atom: AtomId) -> RelationId {
        RelationId(self.atoms.get(atom.0)[0])
    }

    pub(crate) fn args(&self, atom: AtomId) -> &[TermId] {
        &self.atoms.get(atom.0)[1..]
    }
}

struct Grounder<'r, 'b> {
    rules: &'r Rules,
    store: Store<'b>,
    demand: Demand,
    instances: Instances,
    /// The first rule of the sheet that may give each atom of `goal`.
    goal_rules: FxHashMap<AtomId, RuleId>,
    /// What each rule has cost, to say which one spent the budget.
    spent: Vec<usize>,
}

/// A sheet that takes no more work than this as it is written is not rewritten.
const LITTLE_WORK: usize = 1_000_000;
/// Rewritten rules give slower code unless they save work. Up to the first of these, the sheet is taken as written if that
/// takes no more than the second times their work.
const MOST_WORK_COMPARED: usize = 12_000_000;
const LEAST_GAIN: f64 = 1.3;

pub(crate) fn ground(rules: &Rules, mut budget: Budget) -> Result<Ground, Exceeded> {
    let as_written = |budget: &mut Budget, most| budget.attempt(most, |budget| ground_as_written(rules, budget));
    let is_of_terms = |exceeded: &Exceeded| matches!(exceeded.limit, Limit::TermDepth | Limit::TermSize);
    let refusal = match as_written(&mut budget, Some(LITTLE_WORK)) {
        Err(Exceeded { limit: Limit::Attempt, .. }) => None,
        Err(exceeded) if is_of_terms(&exceeded) => Some(exceeded),
        outcome => return outcome,
    };
    let Some(plan) = Plan::of(rules) else { return refusal.map_or_else(|| as_written(&mut budget, None), Err) };
    let draft = plan.carry_out(&mut budget)?;
    let mut ground = match budget.attempt(None, |budget| ground_draft(&draft, budget)) {
        // A rewritten rule may build a term before the conditions that would have ruled it out.
        Err(exceeded) if is_of_terms(&exceeded) => refusal.map_or_else(|| as_written(&mut budget, None), Err),
        outcome => outcome,
    }?;
    let enough = (ground.work as f64 * LEAST_GAIN) as usize;
    if ground.work <= MOST_WORK_COMPARED && enough > LITTLE_WORK {
        match as_written(&mut budget, Some(enough)) {
            Ok(plain) => ground = plain,
            Err(exceeded @ Exceeded { limit: Limit::Cancelled, .. }) => return Err(exceeded),
            Err(_) => {}
        }
    }
    Ok(Ground { work: budget.most_work(), ..ground })
}

/// The result speaks of the sheet's own rules.
pub(crate) fn ground_draft(draft: &Draft, budget: Budget) -> Result<Ground, Exceeded> {
    let (rules, origins) = draft.to_rules();
    let blame = |exceeded: Exceeded| Exceeded { rule: exceeded.rule.map(|rule| origins[rule]), ..exceeded };
    let mut ground = ground_as_written(&rules, budget).map_err(blame)?;
    let Names { clauses, invalid_goals, .. } = Arc::make_mut(&mut ground.names);
    clauses
        .iter_mut()
        .chain(invalid_goals.iter_mut().map(|goal| &mut goal.rule))
        .for_each(|rule| *rule = origins[*rule]);
    Ok(Ground { premises: draft.premises.clone(), ..ground })
}

pub(crate) fn ground_as_written(rules: &Rules, budget: Budget) -> Result<Ground, Exceeded> {
    let mut grounder = Grounder::new(rules, budget);
    match grounder.run() {
        Ok(roles) => Ok(collect::collect(rules, grounder.store, grounder.instances, &grounder.goal_rules, roles)),
        Err(exceeded) => {
            let costliest = (0..rules.rules.len()).max_by_key(|&rule| grounder.spent[rule]).map(RuleId::new);
            Err(Exceeded { rule: exceeded.rule.or(costliest), ..exceeded })
        }
    }
}

/// The rows of each relation. Those of a relation that is not static are missing.
pub(crate) fn static_rows(rules: &Rules, budget: Budget) -> Result<Vec<Vec<Vec<Term>>>, Exceeded> {
    let mut grounder = Grounder::new(rules, budget);
    grounder.derive_static_atoms()?;
    let Store { terms, atoms, published, budget, .. } = &mut grounder.store;
    let mut row = |atom: &AtomId| {
        let row: Vec<Term> = atoms.get(atom.0)[1..].iter().map(|&term| terms.spelled(term, rules)).collect();
        budget.step(row.iter().map(|term| 4 + term.len()).sum()).map(|()| row)
    };
    published.iter().map(|atoms| atoms.iter().map(&mut row).collect()).collect()
}

impl<'r, 'b> Grounder<'r, 'b> {
    fn new(rules: &'r Rules, budget: Budget<'b>) -> Self {
        Self {
            rules,
            store: Store::new(rules.relations.len(), budget),
            demand: Demand::default(),
            instances: Instances::default(),
            goal_rules: FxHashMap::default(),
            spent: vec![0; rules.rules.len()],
        }
    }

    /// Returns the roles.
    fn run(&mut self) -> Result<Vec<TermId>, Exceeded> {
        let Store { terms, budget, .. } = &mut self.store;
        let roles =
            self.rules.roles.iter().map(|role| terms.build(role, &[], budget)).collect::<Result<Vec<_>, _>>()?;
        self.derive_atoms(&roles)?;
        for rule in (0..self.rules.rules.len()).map(RuleId::new) {
            if self.changes(rule) {
                self.charging(rule, |this| this.instantiate(rule))?;
            }
        }
        Ok(roles)
    }

    fn changes(&self, rule: RuleId) -> bool {
        self.atom_changes(&self.rules.rules[rule].head)
    }

    fn atom_changes(&self, atom: &Atom) -> bool {
        self.rules.relations[atom.relation].dependence != Dependence::Static
    }

    fn charging<T>(
        &mut self,
        rule: RuleId,
        work: impl FnOnce(&mut Self) -> Result<T, Exceeded>,
    ) -> Result<T, Exceeded> {
        let before = self.store.budget.spent();
        let result = work(self);
        self.spent[rule] += self.store.budget.spent() - before;
        result.map_err(|exceeded| match exceeded.limit {
            Limit::TermDepth | Limit::TermSize => Exceeded { rule: Some(rule), ..exceeded },
            _ => exceeded,
        })
    }
}
