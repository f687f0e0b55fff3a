//! Which rules play depends on, and in what order they can be evaluated.
//!
//! Stratification is by rule, not by relation, since published games define one score as the negation of another.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::clause::{Program, Renumbering};
use super::heads::Heads;
use super::limits;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, RuleId, Stratum};

/// What an engine asks about.
const QUESTIONS: [RelationId; 7] = [
    RelationId::ROLE,
    RelationId::INIT,
    RelationId::NEXT,
    RelationId::LEGAL,
    RelationId::GOAL,
    RelationId::TERMINAL,
    RelationId::SEES,
];

/// A rule, and the position of a literal in its body.
pub(super) type Step = (RuleId, usize);

/// A rule points to the atoms of its body, and an atom to the rules whose head unifies with it.
///
/// Rules that read the same atom share its node, so that many readers of many rules add up and do not multiply.
pub(super) struct RuleGraph {
    /// The first nodes are the clauses. An edge from one holds the position of the literal.
    graph: DiGraph<Option<RuleId>, u32>,
    needed: Vec<bool>,
    /// The number of each node's strongly connected component.
    components: Vec<usize>,
    pub strata: Vec<Stratum>,
}

fn node(rule: RuleId) -> NodeIndex {
    NodeIndex::new(rule.index())
}

impl RuleGraph {
    /// The rules for `kept` count as needed too.
    pub(super) fn new(program: &Program<'_>, heads: &Heads<'_>, kept: &[RelationId]) -> Result<Self, Diagnostic> {
        let mut graph = DiGraph::new();
        let (mut needed, mut pending) = (Vec::new(), Vec::new());
        for (id, clause) in program.numbered() {
            graph.add_node(Some(id));
            needed.push(QUESTIONS.iter().chain(kept).any(|&asked| asked == clause.rule.head.relation));
            pending.extend(needed[id].then_some(id));
        }

        let mut atoms = FxHashMap::default();
        let mut is_read = vec![false; program.relations.len()];
        while let Some(reader) = pending.pop() {
            for (position, atom) in program.clauses[reader].atoms() {
                is_read[atom.relation] = true;
                let mut pattern = atom.clone();
                Renumbering::default().atom(&mut pattern);
                let target = match atoms.entry(pattern) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        let target = *new.insert(graph.add_node(None));
                        for writer in heads.rules(atom).map_err(|_| too_tangled(program, (reader, position)))? {
                            graph.add_edge(target, node(writer), 0);
                            pending.extend((!std::mem::replace(&mut needed[writer], true)).then_some(writer));
                        }
                        target
                    }
                };
                graph.add_edge(node(reader), target, position as u32);
            }
        }

        // Facts have no edges: a table that is read at all is kept whole, and comes first.
        let mut strata = Vec::new();
        for (id, clause) in program.numbered().filter(|(_, clause)| clause.is_fact()) {
            needed[id] |= is_read[clause.rule.head.relation];
            strata.extend(needed[id].then(|| Stratum { rules: vec![id], recursive: false }));
        }
        let mut components = vec![0; graph.node_count()];
        // Unlike `tarjan_scc`, this does not recurse. It lists a component after all that it points to.
        for (number, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
            nodes.iter().for_each(|node| components[node.index()] = number);
            let rules = nodes.iter().filter_map(|&node| graph[node]);
            let mut rules: Vec<RuleId> = rules.filter(|&id| needed[id] && !program.clauses[id].is_fact()).collect();
            rules.sort_unstable();
            if !rules.is_empty() {
                strata.push(Stratum { rules, recursive: nodes.len() > 1 });
            }
        }
        Ok(Self { graph, needed, components, strata })
    }

    pub(super) fn is_needed(&self, rule: RuleId) -> bool {
        self.needed[rule]
    }

    /// The positions of the literals by which `rule` depends on itself.
    pub(super) fn recursive_literals(&self, rule: RuleId) -> impl Iterator<Item = usize> {
        let inside = self.graph.edges(node(rule)).filter(move |edge| self.together(node(rule), edge.target()));
        inside.map(|edge| *edge.weight() as usize)
    }

    /// The further steps of a shortest cycle that starts with one of [`Self::recursive_literals`].
    pub(super) fn cycle(&self, (rule, position): Step) -> Vec<Step> {
        let start = self.graph.edges(node(rule)).filter(|edge| *edge.weight() as usize == position);
        let mut queue: VecDeque<_> = start.collect();
        let mut reached_by = FxHashMap::default();
        while let Some(edge) = queue.pop_front() {
            if let (true, Entry::Vacant(new)) =
                (self.together(node(rule), edge.target()), reached_by.entry(edge.target()))
            {
                new.insert(edge);
                queue.extend(self.graph.edges(edge.target()));
            }
        }
        let backwards = std::iter::successors(reached_by.get(&node(rule)), |edge| reached_by.get(&edge.source()));
        let backwards = backwards.take_while(|edge| edge.source() != node(rule));
        let mut steps: Vec<Step> =
            backwards.filter_map(|edge| Some((self.graph[edge.source()]?, *edge.weight() as usize))).collect();
        steps.reverse();
        steps
    }

    fn together(&self, a: NodeIndex, b: NodeIndex) -> bool {
        self.components[a.index()] == self.components[b.index()]
    }
}

fn too_tangled(program: &Program<'_>, (rule, position): Step) -> Diagnostic {
    let message = format!("matching conditions with rules takes more than the limit of {} steps", limits::MATCHING);
    Diagnostic::error(message)
        .at(program.clauses[rule].conditions[position].clone(), "the limit was reached here")
        .help("thousands of different conditions each match thousands of rules: use variables to merge them")
}

/// Points at the first few of a chain of conditions.
pub(super) fn show_steps(
    program: &Program<'_>,
    diagnostic: Diagnostic,
    steps: impl Iterator<Item = Step>,
) -> Diagnostic {
    steps.take(3).fold(diagnostic, |diagnostic, (rule, position)| {
        let clause = &program.clauses[rule];
        let label = format!("`{}` depends on this", program.name(clause.rule.head.relation));
        diagnostic.at(clause.conditions[position].clone(), label)
    })
}
