//! The sequential probability ratio test between two agents.
//!
//! A sample is a pair of matches with the agents exchanged, which cancels the advantage of a role. It scores 0, ¼,
//! ½, ¾ or 1. Each hypothesis fixes only the mean score, so the test is the generalised one: it compares the likeliest
//! distributions that have those means.

use std::fmt;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::job::match_id;
use super::ratings::expected_score;
use super::sql::{StorageError, column};
use super::traces;
use crate::series::repeats::{Repeats, Trace};

const LARGEST_ELO: f64 = 1000.0;

/// The games in which two agents meet.
const CONTESTED_GAMES: &str = "
    SELECT name FROM games
    WHERE listed AND (SELECT count(*) FROM json_each(roles) WHERE value NOT IN ('random', '(random)')) > 1";

/// A question: is the first agent ahead of the second by `elo0`, or by `elo1`?
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprt {
    /// The names of the two agents.
    pub agents: [String; 2],
    /// The lead under the hypothesis H0.
    pub elo0: f64,
    /// The lead under the hypothesis H1, which is the greater.
    pub elo1: f64,
    /// The chance of accepting H1 if H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 if H1 is true.
    pub beta: f64,
    /// Whether a verdict ends the run.
    pub stop: bool,
}

impl Default for Sprt {
    fn default() -> Self {
        Self { agents: Default::default(), elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.05, stop: true }
    }
}

/// Where a test stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtResult {
    /// The question.
    #[serde(flatten)]
    pub test: Sprt,
    /// In how many pairs of matches the first agent scored 0, ½, 1, 1½ and 2 points, without mere repeats.
    pub pairs: [u64; 5],
    /// The logarithm of the ratio of the likelihoods of H1 and H0.
    pub llr: f64,
    /// The values of `llr` at which H0 and H1 are accepted.
    pub bounds: [f64; 2],
    /// The hypothesis accepted, once a bound is reached.
    pub verdict: Option<Verdict>,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The lead is nearer to `elo0`, or below it.
    H0,
    /// The lead is nearer to `elo1`, or above it.
    H1,
}

impl Sprt {
    pub(super) fn check(&self, known: &[String]) -> Result<(), String> {
        let Self { agents: [first, second], elo0, elo1, alpha, beta, .. } = self;
        if first == second {
            Err("the test needs `agents`: the names of two different agents".to_owned())
        } else if let Some(name) = self.agents.iter().find(|name| !known.contains(name)) {
            Err(format!("the test names `{name}`, but the agents are {}", known.join(", ")))
        } else if !(-LARGEST_ELO <= *elo0 && elo0 < elo1 && *elo1 <= LARGEST_ELO) {
            Err(format!("the test needs `elo0` below `elo1`, and both from -{LARGEST_ELO} to {LARGEST_ELO}"))
        } else if ![alpha, beta].iter().all(|&&chance| 0.0 < chance && chance < 0.5) {
            Err("the test needs `alpha` and `beta` above 0 and below 0.5".to_owned())
        } else {
            Ok(())
        }
    }

    fn weigh(&self, pairs: [u64; 5]) -> SprtResult {
        let llr = misfit(pairs, expected_score(self.elo0)) - misfit(pairs, expected_score(self.elo1));
        let bounds = [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()];
        let verdict = (llr <= bounds[0]).then_some(Verdict::H0).or((llr >= bounds[1]).then_some(Verdict::H1));
        SprtResult { test: self.clone(), pairs, llr, bounds, verdict }
    }
}

/// The log-likelihood that is lost by requiring the distribution of scores to have this mean.
///
/// By Lagrange duality it is the maximum of the concave Σ count · ln(1 + θ · (score − mean)), over the θ that keep
/// every argument positive.
fn misfit(pairs: [u64; 5], mean: f64) -> f64 {
    let seen = (0..5_u8).zip(pairs).filter(|&(_, count)| count > 0);
    let terms = seen.map(|(quarters, count)| (count as f64, f64::from(quarters) / 4.0 - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..50 {
        let theta = low.midpoint(high);
        let slope: f64 = terms.clone().map(|(count, gap)| count * gap / (1.0 + theta * gap)).sum();
        if slope > 0.0 { low = theta } else { high = theta }
    }
    terms.map(|(count, gap)| count * (low.midpoint(high) * gap).ln_1p()).sum()
}

/// A test as it reads the results. It takes whole rounds, each of one pair in every game, in order and up to the
/// first verdict. So it does not matter which matches happened to finish first.
pub(super) struct Sequence {
    games: Vec<GamePairs>,
    rounds: u32,
    evidence: SprtResult,
}

/// The pairs of one game, by the first agent's half points.
#[derive(Default)]
struct GamePairs {
    name: String,
    repeats: Repeats,
    all: [u64; 5],
    without_repeats: [u64; 5],
}

/// Two matches with the agents exchanged.
struct Pair {
    half_points: usize,
    traces: Vec<Trace>,
}

impl GamePairs {
    fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    fn add(&mut self, Pair { half_points, traces }: Pair) {
        self.all[half_points] += 1;
        self.without_repeats[half_points] += u64::from(self.repeats.add_round(traces));
    }

    fn counted(&self) -> [u64; 5] {
        if self.repeats.shows_chance() { self.all } else { self.without_repeats }
    }
}

impl Sequence {
    pub(super) fn new(connection: &Connection, test: &Sprt) -> Result<Self, StorageError> {
        test.check(&column::<Vec<_>>(connection, "SELECT name FROM agents")?).map_err(StorageError::Test)?;
        let games = column::<Vec<_>>(connection, CONTESTED_GAMES)?.into_iter().map(GamePairs::new).collect();
        Ok(Self { games, rounds: 0, evidence: test.weigh([0; 5]) })
    }

    pub(super) fn restart(&mut self) {
        (self.rounds, self.evidence) = (0, self.evidence.test.weigh([0; 5]));
        self.games.iter_mut().for_each(|game| *game = GamePairs::new(std::mem::take(&mut game.name)));
    }

    /// Takes in the rounds that have been completed since the last call.
    pub(super) fn advance(&mut self, connection: &Connection) -> Result<&SprtResult, StorageError> {
        while self.evidence.verdict.is_none()
            && !self.games.is_empty()
            && let Some(round) = self.next_round(connection)?
        {
            self.rounds += 1;
            round.into_iter().for_each(|(game, pair)| self.games[game].add(pair));
            let pairs = std::array::from_fn(|score| self.games.iter().map(|game| game.counted()[score]).sum());
            self.evidence = self.evidence.test.weigh(pairs);
        }
        Ok(&self.evidence)
    }

    /// Each pair with the place of its game, or `None` if the round is not complete. A pair with a match that failed
    /// is left out.
    fn next_round(&self, connection: &Connection) -> Result<Option<Vec<(usize, Pair)>>, StorageError> {
        let query = "SELECT score FROM matches WHERE id = ?1 UNION ALL SELECT NULL FROM failures WHERE id = ?1";
        let mut query = connection.prepare_cached(query)?;
        let [tested, other] = &self.evidence.test.agents;
        let mut scored = Vec::new();
        for (place, game) in self.games.iter().enumerate() {
            let id = |number| match_id(&game.name, tested.min(other), Some(tested.max(other)), number);
            let (ids, mut points) = ([2 * self.rounds, 2 * self.rounds + 1].map(id), Some(0.0));
            for id in &ids {
                let mut rows = query.query([id])?;
                let Some(row) = rows.next()? else { return Ok(None) };
                points = points.zip(row.get::<_, Option<f64>>(0)?).map(|(points, score)| points + score);
            }
            scored.extend(points.map(|points| (place, ids, ((2.0 * points) as usize).min(4))));
        }
        let mut round = Vec::new();
        for (place, ids, halves) in scored {
            let traces = ids.iter().map(|id| traces::of_match(connection, id)).collect::<Result<_, _>>()?;
            round.push((place, Pair { half_points: if tested < other { halves } else { 4 - halves }, traces }));
        }
        Ok(Some(round))
    }
}

impl fmt::Display for SprtResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { test: Sprt { agents: [first, second], elo0, elo1, .. }, llr, bounds: [lower, upper], .. } = self;
        let verdict =
            self.verdict.map_or_else(|| "no verdict yet".to_owned(), |verdict| format!("{verdict:?} accepted"));
        let pairs: u64 = self.pairs.iter().sum();
        write!(f, "SPRT of {first} against {second}, H0 {elo0:+} Elo and H1 {elo1:+}: {verdict}. ")?;
        write!(f, "LLR {llr:.2} (bounds {lower:.2} and {upper:.2}) after {pairs} pairs of matches.")
    }
}

#[cfg(test)]
mod tests {
    use ggp_runtime::Rng;

    use super::{Sprt, Verdict, expected_score};

    /// The expected values are from SciPy's SLSQP, maximising over the five probabilities directly.
    #[test]
    fn the_ratio_agrees_with_a_general_optimiser() {
        for (pairs, elo0, elo1, llr) in [
            ([10, 40, 100, 60, 20], 0.0, 20.0, 3.2506),
            ([30, 0, 50, 0, 22], -10.0, 10.0, -0.9026),
            ([0, 3, 40, 9, 0], 0.0, 50.0, -1.4284),
            ([0, 0, 25, 0, 0], 0.0, 20.0, -1.4805),
        ] {
            let evidence = Sprt { elo0, elo1, ..Sprt::default() }.weigh(pairs);
            assert!((evidence.llr - llr).abs() < 1e-3, "{evidence:?}");
        }
    }

    #[test]
    fn straight_wins_reach_a_verdict_when_a_coin_would() {
        // Each adds ln(0.52875 / 0.5) = 0.05591, and the bound is ln(19) = 2.9444.
        let verdict = |wins| Sprt::default().weigh([0, 0, 0, 0, wins]).verdict;
        assert_eq!([verdict(0), verdict(52), verdict(53)], [None, None, Some(Verdict::H1)]);
    }

    #[test]
    fn wrong_verdicts_are_as_rare_as_promised() {
        let (test, mut rng) = (Sprt { elo1: 100.0, ..Sprt::default() }, Rng::new(1));
        for (elo, wrong) in [(0.0, Verdict::H1), (100.0, Verdict::H0)] {
            let mut trial = || {
                let mut pairs = [0; 5];
                loop {
                    pairs[2 * (0..2).filter(|_| rng.fraction() < expected_score(elo)).count()] += 1;
                    if let Some(verdict) = test.weigh(pairs).verdict {
                        return verdict;
                    }
                }
            };
            let errors = (0..1000).filter(|_| trial() == wrong).count();
            assert!((15..=70).contains(&errors), "{errors} wrong verdicts in 1000 at {elo} Elo");
        }
    }
}
