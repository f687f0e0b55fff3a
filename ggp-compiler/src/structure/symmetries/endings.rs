//! The last states of random matches, on which a symmetry of play is tested for keeping the scores.

use ggp_core::native::ones;
use ggp_core::{Rng, Role};

use crate::structure::Steps;
use crate::view::{GroundRules, Node};

/// Each has 64 matches, one in each bit of a word.
const BATCHES: usize = 2;
const LONGEST_MATCH: usize = 500;
/// An evaluation costs a step for so many literals, since it is far simpler work than a proof.
const LITERALS_A_STEP: usize = 8;

struct Batch {
    /// The matches that have ended.
    ended: u64,
    facts: Vec<u64>,
    /// For each of the rules' goals.
    goals: Vec<u64>,
}

pub(super) struct Endings(Vec<Batch>);

impl Endings {
    pub(super) fn sample(rules: &GroundRules, steps: &mut Steps) -> Option<Self> {
        let size = |node: &Node| if let Node::Played(moves) = node { moves.len() } else { 1 + node.reads().count() };
        let (cost, mut rng) = (2 * rules.nodes().iter().map(size).sum::<usize>() / LITERALS_A_STEP, Rng::new(0));
        (0..BATCHES).map(|_| play(rules, &mut rng, &mut || steps.take(cost))).collect::<Option<_>>().map(Self)
    }

    /// Whether each role's score in each ending is its image's in the image of that ending.
    ///
    /// Endings that all have the same scores show nothing, so the answer is then no.
    pub(super) fn keep_scores(&self, rules: &GroundRules, facts: &[usize], roles: &[usize]) -> bool {
        let varies = |batch: &Batch| batch.goals.iter().any(|&goal| goal != 0 && goal != batch.ended);
        let keeps = |Batch { ended, facts: holds, goals }: &Batch| {
            let mut image = vec![0; holds.len()];
            facts.iter().zip(holds).for_each(|(&fact, &lanes)| image[fact] = lanes);
            let values = rules.evaluate_lanes(|fact| image[fact], |_| 0);
            rules.goals().iter().zip(goals).all(|(goal, &lanes)| {
                let mut alike = rules.goals().iter().filter(|it| it.value == goal.value);
                let partner = alike.find(|it| it.role.index() == roles[goal.role.index()]);
                partner.map_or(0, |partner| partner.holds.lanes(&values) & ended) == lanes
            })
        };
        self.0.iter().any(varies) && self.0.iter().all(keeps)
    }
}

fn play(rules: &GroundRules, rng: &mut Rng, pay: &mut impl FnMut() -> Option<()>) -> Option<Batch> {
    let mut facts: Vec<u64> = rules.facts().iter().map(|fact| u64::from(fact.initial).wrapping_neg()).collect();
    let (mut running, mut ended) = (u64::MAX, 0);
    for _ in 0..LONGEST_MATCH {
        pay()?;
        let (values, mut played) = (rules.evaluate_lanes(|fact| facts[fact], |_| 0), vec![0_u64; rules.moves().len()]);
        ended |= running & rules.terminal().lanes(&values);
        running &= !ended;
        for role in Role::all(rules.role_count()) {
            let mut legal: [Vec<usize>; 64] = std::array::from_fn(|_| Vec::new());
            for action in rules.moves_of(role) {
                ones(rules.moves()[action].legal.lanes(&values) & running).for_each(|lane| legal[lane].push(action));
            }
            for (lane, legal) in legal.iter().enumerate() {
                match rng.choose(legal) {
                    Some(&action) => played[action] |= 1 << lane,
                    None => running &= !(1 << lane),
                }
            }
        }
        if running == 0 {
            break;
        }
        let values =
            rules.evaluate_lanes(|fact| facts[fact], |moves| moves.iter().fold(0, |any, &it| any | played[it]));
        for (lanes, fact) in facts.iter_mut().zip(rules.facts()) {
            *lanes = *lanes & !running | fact.next.lanes(&values) & running;
        }
    }
    let values = rules.evaluate_lanes(|fact| facts[fact], |_| 0);
    Some(Batch { ended, goals: rules.goals().iter().map(|goal| goal.holds.lanes(&values) & ended).collect(), facts })
}
