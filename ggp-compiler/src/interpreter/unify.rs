//! Unifies the head of a rule with the shape of a call.
//!
//! Each variable and each subterm is a *class*, and unifying merges classes (Huet's algorithm). The
//! result is a graph and is never written out as terms, which could be exponentially larger.

use super::shape::Node;
use crate::rules::{Literal, Rule, Symbol, Term, Variable};
use crate::support::id;

id! {
    /// A set of variables and subterms that must be one term.
    Class
}

/// What a class is known to be: a name with arguments, of which a constant has none.
pub(super) type Form = Option<(Symbol, Vec<Class>)>;

/// A most general unifier. It mentions each class by one name only.
pub(super) struct Unifier {
    /// By class.
    pub forms: Vec<Form>,
    /// The classes, each after its arguments.
    pub bottom_up: Vec<Class>,
    /// By variable of the rule.
    pub variables: Vec<Class>,
    pub key: Vec<Class>,
    pub answer: Vec<Class>,
}

/// Unifies the head of `rule` with the arguments `nodes`, and the sides of each of its equalities.
pub(super) fn unify(rule: &Rule, nodes: &[Node]) -> Option<Unifier> {
    let mut graph = Graph::default();
    for _ in &rule.variables {
        graph.add(None);
    }

    // Arguments that the nodes have yet to describe, the next one last.
    let mut upcoming: Vec<Class> = rule.head.args.iter().rev().map(|arg| graph.add_term(arg)).collect();
    let (mut key, mut answer, mut seen) = (Vec::new(), Vec::new(), Vec::new());
    for &node in nodes {
        let class = upcoming.pop().expect("a shape has the arity of its relation");
        seen.push(class);
        match node {
            Node::Apply(functor, arity) => {
                let args: Vec<Class> = (0..arity).map(|_| graph.add(None)).collect();
                upcoming.extend(args.iter().rev());
                let applied = graph.add(Some((functor, args)));
                graph.merge(class, applied)?;
            }
            Node::Given => key.push(class),
            Node::Wanted => answer.push(class),
            Node::Ignored => {}
            Node::Again(position) => graph.merge(class, seen[position as usize])?,
        }
    }
    for literal in &rule.body {
        if let Literal::Same(left, right) = literal {
            let (left, right) = (graph.add_term(left), graph.add_term(right));
            graph.merge(left, right)?;
        }
    }

    let roots: Vec<Class> = (0..graph.forms.len()).map(|index| graph.root(Class::new(index))).collect();
    let mut forms = graph.forms;
    let args = forms.iter_mut().flatten().flat_map(|(_, args)| args);
    args.chain(&mut key).chain(&mut answer).for_each(|class| *class = roots[*class]);
    let variables = roots[..rule.variables.len()].to_vec();
    Some(Unifier { bottom_up: bottom_up(&forms)?, forms, variables, key, answer })
}

/// Orders classes after their arguments. There is no such order if one would contain itself.
fn bottom_up(forms: &[Form]) -> Option<Vec<Class>> {
    let args = |class: Class| forms[class.index()].iter().flat_map(|(_, args)| args);
    let classes = (0..forms.len()).map(Class::new);
    let mut parents = vec![0_u32; forms.len()];
    classes.clone().flat_map(args).for_each(|&arg| parents[arg] += 1);

    let mut ready: Vec<Class> = classes.filter(|&class| parents[class] == 0).collect();
    let mut order = Vec::new();
    while let Some(class) = ready.pop() {
        order.push(class);
        for &arg in args(class) {
            parents[arg] -= 1;
            if parents[arg] == 0 {
                ready.push(arg);
            }
        }
    }
    order.reverse();
    (order.len() == forms.len()).then_some(order)
}

/// A union-find forest whose first classes are the rule's variables. Only roots have forms.
#[derive(Default)]
struct Graph {
    parents: Vec<Class>,
    forms: Vec<Form>,
}

impl Graph {
    fn add(&mut self, form: Form) -> Class {
        let class = Class::new(self.forms.len());
        self.parents.push(class);
        self.forms.push(form);
        class
    }

    fn add_term(&mut self, term: &Term) -> Class {
        match term {
            Term::Variable(Variable(index)) => Class(*index),
            Term::Constant(name) => self.add(Some((*name, Vec::new()))),
            Term::Compound(functor, args) => {
                let args = args.iter().map(|arg| self.add_term(arg)).collect();
                self.add(Some((*functor, args)))
            }
        }
    }

    fn root(&mut self, mut class: Class) -> Class {
        while self.parents[class] != class {
            self.parents[class] = self.parents[self.parents[class]];
            class = self.parents[class];
        }
        class
    }

    fn merge(&mut self, left: Class, right: Class) -> Option<()> {
        let mut pairs = vec![(left, right)];
        while let Some((left, right)) = pairs.pop() {
            let (left, right) = (self.root(left), self.root(right));
            if left == right {
                continue;
            }
            self.parents[right] = left;
            match (self.forms[right].take(), &mut self.forms[left]) {
                (None, _) => {}
                (form, unknown @ None) => *unknown = form,
                (Some((functor, args)), Some((other, other_args))) => {
                    if functor != *other || args.len() != other_args.len() {
                        return None;
                    }
                    pairs.extend(other_args.iter().copied().zip(args));
                }
            }
        }
        Some(())
    }
}
