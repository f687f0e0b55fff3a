//! The facts that decide a match, such as the cells of a winning line.

use ggp_compiler::view::{GroundRules, Literal, Node};
use ggp_runtime::Term;
use rustc_hash::FxHashSet;

use crate::{Board, ContentKind};

/// A reason with more cells than this, and more than a third of the board, is a count and not a figure.
const FEW_CELLS: usize = 5;

/// The cells of `board` that decided the finished state with these `facts`, in ascending order.
///
/// They are those of the shortest proof of `terminal`, or else of a score. A match that ends on a full board or by a
/// count has none.
///
/// ```
/// use ggp_analysis::{Analysis, deciding_cells};
/// use ggp_runtime::Limits;
///
/// let sheet = ggp_compiler::Sheet::parse("tictactoe.kif", ggp_games::find("tictactoe").unwrap().rules)?;
/// let board = &Analysis::new(&*sheet.load(None)?, &Limits::playouts(100)).boards[0];
/// let facts = ["(cell 1 1 x)", "(cell 2 2 x)", "(cell 3 3 x)", "(cell 1 2 o)", "(cell 1 3 o)", "(cell 2 1 blank)"];
/// let rules = sheet.ground_rules(&ggp_compiler::Allowance::new())?;
/// assert_eq!(deciding_cells(&rules, board, &facts.map(Into::into)), [0, 4, 8]);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub fn deciding_cells(rules: &GroundRules, board: &Board, facts: &[Term]) -> Vec<usize> {
    let holding: FxHashSet<&Term> = facts.iter().collect();
    let values = rules.evaluate(|fact| holding.contains(&rules.facts()[fact].term), &[]);
    let proofs = shortest_proofs(rules, &values);
    let cells = |root: Literal| {
        let placed = proved_by(rules, &proofs, root).into_iter().filter_map(|fact| board.locate_term(fact));
        let filled = placed.filter(|at| at.content.is_none_or(|it| board.contents[it].kind != ContentKind::Blank));
        let mut cells: Vec<usize> = filled.map(|at| at.cell).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    };
    let mut goals: Vec<_> = rules.goals().iter().filter(|goal| goal.holds.holds(&values)).collect();
    goals.sort_by_key(|goal| std::cmp::Reverse(goal.value));
    let is_draw = goals.len() > 1 && goals.iter().all(|goal| goal.value == goals[0].value);
    let roots = [rules.terminal()].into_iter().chain(goals.iter().filter(|_| !is_draw).map(|goal| goal.holds));
    let most = FEW_CELLS.max(board.cell_count() / 3);
    roots.map(cells).find(|cells| (1..=most).contains(&cells.len())).unwrap_or_default()
}

/// The body that proves a node, and how many facts it takes.
#[derive(Clone, Copy)]
struct Proof<'a> {
    body: &'a [Literal],
    facts: usize,
}

/// A proof only gives way to a shorter one, so none rests on itself.
fn shortest_proofs<'a>(rules: &'a GroundRules, values: &[bool]) -> Vec<Option<Proof<'a>>> {
    let mut proofs: Vec<Option<Proof>> = vec![None; values.len()];
    for (nodes, is_cycle) in rules.steps() {
        let mut again = true;
        while std::mem::take(&mut again) {
            for node in nodes.clone().filter(|&node| values[node]) {
                let add = |sum: usize, literal: &Literal| match literal.is_negated() {
                    true => literal.holds(values).then_some(sum),
                    false => Some(sum.saturating_add(proofs[literal.node()]?.facts)),
                };
                let by_body = |body: &'a Vec<Literal>| Some(Proof { body, facts: body.iter().try_fold(0, add)? });
                let best = match &rules.nodes()[node] {
                    Node::Derived(bodies) => bodies.iter().filter_map(by_body).min_by_key(|proof| proof.facts),
                    other => Some(Proof { body: &[], facts: matches!(other, Node::Fact(_)).into() }),
                };
                if best.is_some_and(|new| proofs[node].is_none_or(|old| new.facts < old.facts)) {
                    (proofs[node], again) = (best, is_cycle);
                }
            }
        }
    }
    proofs
}

/// The facts that the proof of `root` finds true.
fn proved_by<'a>(rules: &'a GroundRules, proofs: &[Option<Proof>], root: Literal) -> Vec<&'a Term> {
    let (mut open, mut seen, mut facts) = (vec![root], FxHashSet::default(), Vec::new());
    while let Some(literal) = open.pop() {
        let Some(proof) = proofs[literal.node()].filter(|_| !literal.is_negated() && seen.insert(literal)) else {
            continue;
        };
        open.extend(proof.body);
        if let Node::Fact(fact) = rules.nodes()[literal.node()] {
            facts.push(&rules.facts()[fact].term);
        }
    }
    facts
}
