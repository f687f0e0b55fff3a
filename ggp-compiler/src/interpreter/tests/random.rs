//! Random programs, against the definition of their meaning: apply each stratum until nothing changes.

use std::collections::{BTreeSet, HashSet};

use ggp_core::{Game, Machine, Rng};

use super::{ENDLESS, Interpreter, Limits, SOLO, legal_names};
use crate::Sheet;
use crate::rules::{Atom, Literal, RelationId, Rules, Term};

const CONSTANTS: [&str; 3] = ["a", "b", "c"];
const VARIABLES: [&str; 3] = ["?x", "?y", "?z"];
const ARITIES: [usize; 6] = [2, 1, 2, 0, 1, 2];

/// Writes rules for relations in three layers. A layer may recurse, and negate those below it.
struct Author {
    rng: Rng,
}

impl Author {
    fn leaf(&mut self, variables: &[&str]) -> String {
        let variable = self.rng.choose(variables).filter(|_| self.rng.below(5) > 0);
        variable.or_else(|| self.rng.choose(&CONSTANTS)).unwrap().to_string()
    }

    fn term(&mut self, variables: &[&str], may_nest: bool) -> String {
        match self.rng.below(12) {
            0 if may_nest => format!("(f {})", self.leaf(variables)),
            1 if may_nest => format!("(g {} {})", self.leaf(variables), self.leaf(variables)),
            _ => self.leaf(variables),
        }
    }

    fn atom(&mut self, name: &str, arity: usize, variables: &[&str], may_nest: bool) -> String {
        let args: String = (0..arity).map(|_| format!(" {}", self.term(variables, may_nest))).collect();
        format!("({name}{args})")
    }

    /// An atom of the state or of one of the first `relations`, and the relation.
    fn condition(&mut self, relations: usize, variables: &[&str]) -> (String, Option<usize>) {
        match self.rng.below(relations + 2).checked_sub(2) {
            Some(index) => (self.atom(&format!("r{index}"), ARITIES[index], variables, true), Some(index)),
            None => (format!("(true {})", self.atom("e", 2, variables, true)), None),
        }
    }

    /// A rule whose head nests terms only if nothing in its body can depend on it, so that answers are finite.
    fn rule(&mut self, layer: usize, head: impl FnOnce(&mut Self, &[&str], bool) -> String) -> String {
        let (below, visible) = (2 * layer, (2 * layer + 2).min(ARITIES.len()));
        let (mut body, mut may_nest) = (Vec::new(), true);
        for _ in 0..self.rng.below(4) {
            let (atom, relation) = self.condition(visible, &VARIABLES);
            may_nest &= relation.is_none_or(|index| index < below);
            body.push(atom);
        }
        let bound: Vec<&str> = VARIABLES.into_iter().filter(|name| body.concat().contains(name)).collect();
        match self.rng.below(8) {
            0 | 1 => body.push(format!("(not {})", self.condition(below, &bound).0)),
            2 => body.push(self.atom("distinct", 2, &bound, true)),
            3 => body.push(format!("(not {})", self.atom("distinct", 2, &bound, true))),
            _ => {}
        }
        self.rng.shuffle(&mut body);
        format!("(<= {} {})\n", head(self, &bound, may_nest), body.join(" "))
    }

    fn sheet(&mut self) -> String {
        let mut text = format!("{ENDLESS} (legal solo pass) (<= (next (e ?x ?y)) (does solo (e ?x ?y)))\n");
        for _ in 0..7 {
            text += &format!("(init {})\n", self.atom("e", 2, &[], true));
        }
        for (index, &arity) in ARITIES.iter().enumerate() {
            let name = format!("r{index}");
            for _ in 0..4 {
                text += &self.rule(index / 2, |this, bound, may_nest| this.atom(&name, arity, bound, may_nest));
            }
        }
        for _ in 0..5 {
            text += &self.rule(3, |this, bound, _| format!("(legal solo {})", this.atom("e", 2, bound, false)));
            text += &self.rule(3, |this, bound, _| format!("(next {})", this.atom("e", 2, bound, false)));
        }
        text
    }
}

type Binding = Vec<Option<Term>>;

fn matches(pattern: &Term, value: &Term, binding: &mut Binding) -> bool {
    match (pattern, value) {
        (Term::Variable(variable), _) => binding[*variable].get_or_insert_with(|| value.clone()) == value,
        (Term::Compound(f, patterns), Term::Compound(g, values)) => {
            f == g && patterns.len() == values.len() && patterns.iter().zip(values).all(|(p, v)| matches(p, v, binding))
        }
        _ => pattern == value,
    }
}

fn substitute(term: &Term, binding: &Binding) -> Term {
    match term {
        Term::Variable(variable) => binding[*variable].clone().unwrap(),
        Term::Constant(_) => term.clone(),
        Term::Compound(functor, args) => {
            Term::Compound(*functor, args.iter().map(|a| substitute(a, binding)).collect())
        }
    }
}

fn instance(atom: &Atom, binding: &Binding) -> Atom {
    Atom { relation: atom.relation, args: atom.args.iter().map(|arg| substitute(arg, binding)).collect() }
}

fn solutions(body: &[Literal], variables: usize, model: &HashSet<Atom>) -> Vec<Binding> {
    let mut bindings = vec![vec![None; variables]];
    for literal in body {
        let Literal::Holds(atom) = literal else { continue };
        let facts = model.iter().filter(|fact| fact.relation == atom.relation);
        let extend = |(fact, mut binding): (&Atom, Binding)| {
            atom.args.iter().zip(&fact.args).all(|(p, v)| matches(p, v, &mut binding)).then_some(binding)
        };
        bindings = facts.flat_map(|fact| bindings.iter().map(move |b| (fact, b.clone()))).filter_map(extend).collect();
    }
    bindings.retain(|binding| {
        body.iter().all(|literal| match literal {
            Literal::Holds(_) => true,
            Literal::Not(atom) => !model.contains(&instance(atom, binding)),
            Literal::Distinct(left, right) => substitute(left, binding) != substitute(right, binding),
            Literal::Same(left, right) => substitute(left, binding) == substitute(right, binding),
        })
    });
    bindings
}

/// The last arguments of `relation` in the model of `rules` and `given`.
fn derive(rules: &Rules, given: &[Atom], relation: RelationId) -> Vec<Term> {
    let mut model: HashSet<Atom> = given.iter().cloned().collect();
    for stratum in &rules.strata {
        let mut size = None;
        while size.replace(model.len()) != Some(model.len()) {
            for rule in stratum.rules.iter().map(|&rule| &rules.rules[rule]) {
                let found = solutions(&rule.body, rule.variables.len(), &model);
                model.extend(found.iter().map(|binding| instance(&rule.head, binding)));
            }
        }
    }
    model.into_iter().filter(|atom| atom.relation == relation).filter_map(|mut atom| atom.args.pop()).collect()
}

fn print(term: &Term, rules: &Rules) -> String {
    match term {
        Term::Variable(name) => unreachable!("{name:?} in a model"),
        Term::Constant(name) => rules.constants[*name].clone(),
        Term::Compound(functor, args) => {
            let args: Vec<String> = args.iter().map(|arg| print(arg, rules)).collect();
            format!("({} {})", rules.symbols[*functor], args.join(" "))
        }
    }
}

/// Plays from the current state for long enough that joins are reordered, and comes back.
fn tune(machine: &mut dyn Machine, rng: &mut Rng) {
    let start = machine.state().to_vec();
    for _ in 0..500 {
        for _ in 0..2 {
            let action = *rng.choose(machine.legal(SOLO)).unwrap();
            machine.advance(&[action]);
        }
        machine.load(&start);
    }
}

#[test]
fn random_programs_have_their_least_models() {
    let (mut accepted, mut derived) = (0, 0);
    for seed in 0..600 {
        let mut author = Author { rng: Rng::new(seed) };
        let text = author.sheet();
        let Ok(sheet) = Sheet::parse("random.kif", &text) else { continue };
        accepted += 1;
        let (rules, game) = (sheet.rules(), Interpreter::new(&sheet, Limits::default()).unwrap());
        let names = |terms: &[Term]| terms.iter().map(|term| print(term, rules)).collect::<BTreeSet<_>>();
        let mut machine = game.machine();
        let mut state = derive(rules, &[], RelationId::INIT);
        for turn in 0..2 {
            if turn == 1 && seed % 8 == 0 {
                tune(&mut *machine, &mut author.rng);
            }
            let mut given: Vec<Atom> =
                state.into_iter().map(|fact| Atom { relation: RelationId::TRUE, args: vec![fact] }).collect();
            let (expected, found) = (derive(rules, &given, RelationId::LEGAL), legal_names(&game, &mut *machine, SOLO));
            assert_eq!(super::sorted(found.clone()), Vec::from_iter(names(&expected)), "seed {seed}:\n{text}");
            derived += found.len() - 1;

            let place = author.rng.below(found.len());
            let chosen = expected.into_iter().find(|term| print(term, rules) == found[place]).unwrap();
            given.push(Atom { relation: RelationId::DOES, args: vec![rules.roles[0].clone(), chosen] });
            state = derive(rules, &given, RelationId::NEXT);
            let action = machine.legal(SOLO)[place];
            machine.advance(&[action]);
            assert_eq!(BTreeSet::from_iter(game.facts(machine.state())), names(&state), "seed {seed}:\n{text}");
        }
    }
    assert!(accepted > 500 && derived > 2000, "{accepted} sheets, with {derived} derived moves");
}
