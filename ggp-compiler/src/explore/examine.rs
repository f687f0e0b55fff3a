//! The whole search for flaws: complete where the game is small enough, and steered where it is not.

use std::time::{Duration, Instant};

use ggp_core::{Game, Rng, Simd};

use super::coverage::Coverage;
use super::explorer::Explorer;
use super::graph::Graph;
use super::{Finding, scouts};
use crate::{Location, Sheet};

/// How far [`Sheet::examine`] may go. Change the fields of the default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effort {
    /// The joint moves that may be played. A step of all 512 lanes counts as 16.
    pub steps: u64,
    /// A limit on time as well. Without one, a seed repeats the run on the same engine.
    pub time: Option<Duration>,
    /// Where the random numbers start.
    pub seed: u64,
    /// The instructions for the lanes.
    pub simd: Simd,
}

impl Default for Effort {
    fn default() -> Self {
        Self { steps: 8_000_000, time: None, seed: 0, simd: Simd::best() }
    }
}

/// What [`Sheet::examine`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Examination {
    /// For each kind of flaw that was met, the shortest way that led to it. [`Sheet::explain`] puts one into words.
    pub findings: Vec<Finding>,
    /// The joint moves that were played, in all lanes.
    pub moves: u64,
    /// The number of states that play can reach, if every one was searched.
    pub all_states: Option<usize>,
    /// Whether no match can have a [`Flaw`](crate::Flaw). With percepts, that takes a search of every history too.
    pub is_proved_sound: bool,
    /// The rules that play depends on, and whose conditions were never seen to hold.
    pub idle_rules: Vec<Location>,
    /// Whether those were tried in every state, with every joint move.
    pub is_idleness_proved: bool,
}

/// What is left for one stage of the search.
pub(super) struct Ration {
    steps: u64,
    pub deadline: Option<Instant>,
    /// The steps since the clock was read.
    unclocked: u64,
}

impl Ration {
    /// Reading the clock costs about as much as a step of a small game.
    const CLOCK_EVERY: u64 = 16;

    /// Whether there was anything left.
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        self.unclocked += steps;
        if self.unclocked >= Self::CLOCK_EVERY {
            self.unclocked = 0;
            if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                self.steps = 0;
            }
        }
        let had_some = self.steps > 0;
        self.steps = self.steps.saturating_sub(steps);
        had_some
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps == 0
    }
}

impl Sheet {
    /// Looks for the faults that show only in play. `game` is this sheet's, on any engine.
    ///
    /// It searches every state if there are few enough. Otherwise it plays on, in lanes if the engine has them, from
    /// the earliest states that showed each fact and move, from those that a rule which has not fired asks for, and from
    /// those with many rare facts.
    ///
    /// ```
    /// use ggp_compiler::{Effort, Sheet};
    ///
    /// let rules = "(role solo) (legal solo wait) (next done) (<= terminal (true done)) (goal solo 100)
    ///     (<= (goal solo 0) (true done) (not terminal))";
    /// let sheet = Sheet::parse("wait.kif", rules)?;
    /// let examined = sheet.examine(&*sheet.load(None)?, &Effort::default());
    /// assert!(examined.is_proved_sound && examined.all_states == Some(2));
    /// assert_eq!(examined.idle_rules[0].line, 2);
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn examine(&self, game: &dyn Game, effort: &Effort) -> Examination {
        // Before the clock starts, since a search that is left no time would call every rule idle.
        let mut coverage = Coverage::new(self, game);
        let start = effort.time.map(|time| (Instant::now(), time));
        // A stage gets a part of the steps, and has to end within a share of the time.
        let ration = |part: u64, share: f64| Ration {
            steps: effort.steps.div_ceil(part),
            deadline: start.and_then(|(start, time)| {
                start.checked_add(Duration::try_from_secs_f64(time.as_secs_f64() * share).ok()?)
            }),
            unclocked: 0,
        };
        let (mut explorer, mut rng) = (Explorer::new(game), Rng::new(effort.seed));
        play_at_random(&mut explorer, Some(&mut coverage), &mut rng, &mut ration(4096, 0.1));

        let (graph, mut moves) = Graph::search(&mut explorer, &mut ration(2, 0.35));
        let (mut is_complete, mut is_idleness_proved) = (graph.is_some(), false);
        if graph.is_none() || game.has_percepts() {
            // Only whole matches show cycles in a large game, and what a role cannot know.
            play_at_random(&mut explorer, None, &mut rng, &mut ration(64, 0.4));
        }
        match &graph {
            Some(graph) => {
                if game.has_percepts() && explorer.done.findings.is_empty() {
                    is_complete = play_every_match(&mut explorer, &mut ration(4, 0.8));
                }
                is_idleness_proved = graph.show_to(&mut coverage, game, &mut ration(4, 1.0));
            }
            None => moves += scouts::steer(&mut explorer, &mut coverage, effort.simd, &mut rng, &mut ration(2, 1.0)),
        }
        Examination {
            is_proved_sound: is_complete && explorer.done.findings.is_empty(),
            all_states: graph.map(|graph| graph.len()),
            moves: moves + explorer.done.steps,
            findings: explorer.done.findings,
            idle_rules: coverage.idle_places(),
            is_idleness_proved,
        }
    }
}

fn play_at_random(
    explorer: &mut Explorer<'_>,
    mut coverage: Option<&mut Coverage<'_>>,
    rng: &mut Rng,
    ration: &mut Ration,
) {
    // Matches count too, for a game that is over at once.
    while !explorer.has_failed() && ration.spend(1) {
        // The first match is finished, if there is time, so that even a long game shows its end.
        let cost = u64::from(explorer.done.matches > 0);
        explorer.play(&mut |_, legal| rng.choose(legal).copied(), &mut |_| {
            ration.unclocked += 1;
            !ration.spend(cost)
        });
        coverage.iter_mut().for_each(|coverage| coverage.look_along(&explorer.line, 0, ration.deadline));
    }
}

/// Whether the ration was enough. The game has no cycle.
fn play_every_match(explorer: &mut Explorer<'_>, ration: &mut Ration) -> bool {
    // Which of its legal moves each role takes at each step, and how many it has.
    let mut choices: Vec<(usize, usize)> = Vec::new();
    loop {
        let mut choose = |place: usize, legal: &[_]| {
            choices.extend((place == choices.len()).then_some((0, legal.len())));
            legal.get(choices[place].0).copied()
        };
        explorer.play(&mut choose, &mut |_| !ration.spend(1));
        if ration.is_spent() || explorer.knowledge.is_full() || explorer.has_failed() {
            return false;
        }
        while choices.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
        match choices.last_mut() {
            Some((taken, _)) => *taken += 1,
            None => return true,
        }
    }
}
