//! A game as a coloured graph, whose automorphisms are symmetries of the game.

use ggp_core::Role;

use super::circuit::{Circuit, Gate, GateId, Wire};
use crate::structure::Steps;
use crate::support::isomorphism::{Edge, Graph, Vertex};
use crate::view::{Goal, GroundRules, Literal};

/// The places of a vertex's parts. A wire's place says whether it is negated.
const HOLDS: u32 = 0;
const FAILS: u32 = 1;
const MEMBER: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Colour {
    Fact,
    /// A fact that play neither reads nor changes. Any two could be exchanged, which would tell nothing.
    Idle(u32),
    Player,
    Chance,
    Move,
    Goal(u8),
    Terminal,
    Played,
    And,
    Looped,
}

/// The game with these `goals`, twice over. Each half begins with the facts, and then the roles.
pub(super) fn draw(
    rules: &GroundRules,
    circuit: &Circuit,
    goals: &[Goal],
    chance: Option<Role>,
    steps: &mut Steps,
) -> Option<Graph<Colour>> {
    let mut graph = Graph::new();
    // What is still to be joined to a wire. Gates that nothing reads are so left out.
    let mut readers: Vec<(Vertex, Wire)> =
        rules.facts().iter().map(|fact| (graph.add(Colour::Fact), circuit.wire(fact.next))).collect();
    let colour = |role| if Some(role) == chance { Colour::Chance } else { Colour::Player };
    let roles: Vec<_> = Role::all(rules.role_count()).map(|role| graph.add(colour(role))).collect();
    readers.push((graph.add(Colour::Terminal), circuit.wire(rules.terminal())));
    let mut of_role = |colour, role: Role, condition| {
        let vertex = graph.add(colour);
        graph.join(vertex, MEMBER, roles[role.index()]);
        readers.push((vertex, circuit.wire(condition)));
        vertex
    };
    let moves: Vec<_> = rules.moves().iter().map(|it| of_role(Colour::Move, it.role, it.legal)).collect();
    goals.iter().for_each(|goal| _ = of_role(Colour::Goal(goal.value), goal.role, goal.holds));

    let mut drawn = vec![None; circuit.gates.len()];
    while let Some((reader, Wire { gate, is_negated })) = readers.pop() {
        let vertex = *drawn[gate].get_or_insert_with(|| draw_gate(circuit, gate, &moves, &mut graph, &mut readers));
        graph.join(reader, if is_negated { FAILS } else { HOLDS }, vertex);
        steps.take(1)?;
    }
    for (place, fact) in rules.facts().iter().enumerate() {
        let Wire { gate, .. } = circuit.wire(fact.next);
        if gate == circuit.wire(Literal::TRUE).gate && graph.edges[place].len() == 1 {
            graph.colours[place] = Colour::Idle(place as u32);
        }
    }

    let half = graph.colours.len();
    graph.colours.extend_from_within(..);
    for vertex in 0..half {
        steps.take(graph.edges[vertex].len())?;
        graph.edges[vertex].sort_unstable();
        let moved = |edge: &Edge| Edge { to: Vertex::new(half + edge.to.index()), ..*edge };
        graph.edges.push(graph.edges[vertex].iter().map(moved).collect());
    }
    Some(graph)
}

fn draw_gate(
    circuit: &Circuit,
    gate: GateId,
    moves: &[Vertex],
    graph: &mut Graph<Colour>,
    readers: &mut Vec<(Vertex, Wire)>,
) -> Vertex {
    let (colour, wires, members): (_, &[Wire], &[usize]) = match &circuit.gates[gate.index()] {
        Gate::Fact(fact) => return Vertex::new(*fact),
        Gate::Played(members) => (Colour::Played, &[], members),
        Gate::And(wires) => (Colour::And, wires, &[]),
        Gate::Looped(node) => (Colour::Looped, &[circuit.definition(*node)], &[]),
    };
    let vertex = graph.add(colour);
    readers.extend(wires.iter().map(|&wire| (vertex, wire)));
    members.iter().for_each(|&action| graph.join(vertex, MEMBER, moves[action]));
    vertex
}

/// Whether giving each vertex of the first half its partner in the second keeps all colours and edges.
pub(super) fn keeps(graph: &Graph<Colour>, partners: &[Vertex]) -> bool {
    let mut is_taken = vec![false; graph.colours.len()];
    partners.iter().enumerate().all(|(vertex, &partner)| {
        let mut edges: Vec<_> =
            graph.edges[vertex].iter().map(|edge| Edge { to: partners[edge.to.index()], ..*edge }).collect();
        edges.sort_unstable();
        !std::mem::replace(&mut is_taken[partner], true)
            && graph.colours[vertex] == graph.colours[partner]
            && edges == graph.edges[partner]
    })
}
