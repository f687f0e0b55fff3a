//! Steps drawn from random matches, with how each match ended.

use ggp_analysis::features::Reader;
use ggp_runtime::search::{Budget, RandomPlay};
use ggp_runtime::{Rng, Role, Start};

/// The steps of one match say much the same about its result, so few are kept.
const ROWS_A_MATCH: usize = 4;
const MOST_WORDS: usize = 1 << 21;

/// One step. Its states are as a [`Reader`] gives them.
pub(crate) struct Row {
    pub before: Vec<u64>,
    pub after: Vec<u64>,
    /// Whether it ended the match.
    pub is_last: bool,
    /// By role: the score at the end of the match.
    pub scores: Vec<f32>,
    /// By role: the most legal moves in the round of turns that ends here.
    pub moves: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct SampledSteps {
    pub rows: Vec<Row>,
    /// The last state of each match.
    pub ends: Vec<Vec<u64>>,
}

impl SampledSteps {
    /// Plays up to `matches` matches, and spends each state from `budget`.
    pub fn take(start: &Start, reader: &mut Reader, matches: usize, budget: &mut Budget) -> Self {
        let mut rng = Rng::new(start.seed);
        let mut play = RandomPlay::new(&*start.game, rng.next_u64()).starting_at(&start.state);
        let roles = Role::all(start.game.roles().len());
        let (mut sample, mut words) = (Self::default(), 0);
        let mut line = MatchInPlay::default();
        while sample.ends.len() < matches && words + line.words.len() < MOST_WORDS && budget.has_more() {
            budget.spend(1);
            let machine = play.machine();
            line.push(machine.state());
            let is_over = machine.is_terminal() || {
                line.moves.extend(roles.clone().map(|role| machine.legal(role).len()));
                line.moves.iter().rev().take(roles.len()).any(|&moves| moves == 0)
            };
            if machine.failure().is_some() || is_over && line.steps() == 0 {
                break;
            }
            if is_over {
                let scores: Vec<_> = roles.clone().map(|role| f32::from(machine.goal(role))).collect();
                let steps = (0..ROWS_A_MATCH).map(|_| rng.below(line.steps()));
                sample.rows.extend(steps.map(|step| line.row(step, &scores, reader)));
                let end = reader.learn(line.state(line.steps()));
                words += end.len() * (2 * ROWS_A_MATCH + 1);
                sample.ends.push(end);
            }
            if play.advance().is_none() {
                line.clear();
            }
        }
        sample
    }

    /// A correlation with the result that is smaller than this may well be chance.
    pub fn noise(&self) -> f32 {
        2.0 / (self.ends.len() as f32).sqrt()
    }
}

/// The match in play.
#[derive(Default)]
struct MatchInPlay {
    words: Vec<u64>,
    /// Where each state ends among the words.
    ends: Vec<usize>,
    /// The number of legal moves, by step and then by role.
    moves: Vec<usize>,
}

impl MatchInPlay {
    fn push(&mut self, state: &[u64]) {
        self.words.extend_from_slice(state);
        self.ends.push(self.words.len());
    }

    fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
        self.moves.clear();
    }

    fn steps(&self) -> usize {
        self.ends.len() - 1
    }

    fn state(&self, step: usize) -> &[u64] {
        &self.words[step.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[step]]
    }

    fn row(&self, step: usize, scores: &[f32], reader: &mut Reader) -> Row {
        let roles = scores.len();
        let round = self.moves.chunks(roles).skip((step + 1).saturating_sub(roles)).take(roles);
        Row {
            before: reader.learn(self.state(step)),
            after: reader.learn(self.state(step + 1)),
            is_last: step + 1 == self.steps(),
            scores: scores.to_vec(),
            moves: (0..roles).map(|role| round.clone().map(|moves| moves[role]).max().unwrap_or(0) as f32).collect(),
        }
    }
}
