//! Which move to try next in a node of the tree, and which to play in the end.

use super::Arm;
use crate::Rng;
use crate::search::{Samples, best_index, rough_log};

/// A rule for choosing among one role's moves in a node. Scores run from 0 to 1.
pub trait Selection: Send + Sync {
    /// The move to try next.
    fn select(&self, bandit: &Bandit<'_>, rng: &mut Rng) -> Pick;

    /// Updates [`Arm::note`] after `pick` has scored `score`, before its mean takes that in.
    fn learn(&self, _arms: &mut [Arm], _pick: Pick, _score: f32) {}

    /// `Some(visits)` if the rule reads [`Bandit::amaf`]. A node with fewer visits than that borrows
    /// the statistics of its nearest ancestor that has enough.
    fn amaf_threshold(&self) -> Option<u32> {
        None
    }

    /// The move to play, if the rule has its own way to find it, as one that mixes must.
    fn play(&self, _arms: &[Arm], _rng: &mut Rng) -> Option<usize> {
        None
    }
}

/// One player's choice among the [arms](Arm) of a node.
#[non_exhaustive]
pub struct Bandit<'a> {
    /// Its moves, two or more, in an order that was drawn at random.
    pub arms: &'a [Arm],
    /// The visits to the node, those under way included. At least 1.
    pub visits: u32,
    /// The role's mean score from the node.
    pub value: f32,
    /// How much a leaf's score varies, as a share of how much one playout's does. It is below 1 in
    /// lanes, and [`Ucb1`] and [`Rave`] scale their exploration by it.
    pub noise: f32,
    pub(super) borrowed: &'a [Samples],
}

impl Bandit<'_> {
    /// All moves as first: the scores of the simulations in which the move was played, then or later.
    #[inline]
    pub fn amaf(&self, arm: &Arm) -> Samples {
        self.borrowed
            .get(arm.action().index())
            .copied()
            .filter(|samples| samples.weight > arm.amaf.weight)
            .unwrap_or(arm.amaf)
    }

    #[inline]
    fn log_visits(&self) -> f32 {
        rough_log(self.visits as f32 + 1.0)
    }

    #[inline]
    fn best(&self, value: impl Fn(&Arm) -> f32) -> Pick {
        Pick::certain(best_index(self.arms.iter().map(value)))
    }
}

/// The outcome of a selection.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The place of the move among the arms.
    pub index: usize,
    /// The probability with which it was drawn.
    pub probability: f32,
}

impl Pick {
    /// A pick that left nothing to chance.
    pub fn certain(index: usize) -> Self {
        Self::drawn(index, 1.0)
    }

    /// A pick that was drawn with `probability`.
    pub fn drawn(index: usize, probability: f32) -> Self {
        Self { index, probability }
    }
}

/// UCB1: the highest `mean + c * sqrt(ln N / n)`, after each move has been tried once.
#[derive(Clone, Copy, Debug)]
pub struct Ucb1 {
    exploration: f32,
    urgency: bool,
}

impl Ucb1 {
    /// The rule with the constant `c`.
    pub fn new(exploration: f32) -> Self {
        Self { exploration, urgency: false }
    }

    /// Lets a good move be tried again before all the others have been tried once.
    ///
    /// This is the unexplored-action urgency of Finnsson, "Generalized Monte-Carlo tree search
    /// extensions for general game playing", 2012: an untried move is worth a draw, plus the bonus
    /// of one visit times the share of moves that are untried.
    #[must_use]
    pub fn with_urgency(self, urgency: bool) -> Self {
        Self { urgency, ..self }
    }
}

impl Selection for Ucb1 {
    fn select(&self, bandit: &Bandit<'_>, _: &mut Rng) -> Pick {
        let bonus = self.exploration.max(1e-4) * bandit.noise * bandit.log_visits().sqrt();
        if !self.urgency {
            return bandit.best(|arm| arm.mean() + bonus * arm.uncertainty());
        }
        let untried = bandit.arms.iter().filter(|arm| arm.is_untried()).count();
        let urgency = 0.5 + bonus * untried as f32 / bandit.arms.len() as f32;
        bandit.best(|arm| if arm.is_untried() { urgency } else { arm.mean() + bonus * arm.uncertainty() })
    }
}

/// PUCT, as in AlphaZero: the highest `mean + c * prior * sqrt(N) / (n + 1)`. An untried move has its node's mean.
///
/// The priors come from [`Mcts::with_predictor`](super::Mcts::with_predictor).
#[derive(Clone, Copy, Debug)]
pub struct Puct {
    exploration: f32,
}

impl Puct {
    /// The rule with the constant `c`, for scores from 0 to 1.
    pub fn new(exploration: f32) -> Self {
        Self { exploration }
    }
}

impl Selection for Puct {
    fn select(&self, bandit: &Bandit<'_>, _: &mut Rng) -> Pick {
        let bonus = self.exploration * (bandit.visits as f32).sqrt();
        bandit.best(|arm| {
            // This is 1 / n, with the simulations under way.
            let rarity = arm.uncertainty() * arm.uncertainty();
            let mean = if arm.visits() == 0 && !arm.is_proved() { bandit.value } else { arm.mean() };
            mean + bonus * arm.prior() * rarity / (1.0 + rarity)
        })
    }
}

/// UCB1-tuned (Auer, Cesa-Bianchi and Fischer, 2002): explores less where scores vary less.
#[derive(Clone, Copy, Debug)]
pub struct Ucb1Tuned {
    exploration: f32,
}

impl Ucb1Tuned {
    /// The rule with its bonus multiplied by `exploration`. The paper's is 1.
    pub fn new(exploration: f32) -> Self {
        Self { exploration }
    }
}

impl Selection for Ucb1Tuned {
    fn select(&self, bandit: &Bandit<'_>, _: &mut Rng) -> Pick {
        let root_log = bandit.log_visits().sqrt();
        bandit.best(|arm| {
            let width = root_log * arm.uncertainty();
            let variance = (arm.note - arm.mean() * arm.mean()).max(0.0) + std::f32::consts::SQRT_2 * width;
            arm.mean() + self.exploration.max(1e-4) * width * variance.min(0.25).sqrt()
        })
    }

    fn learn(&self, arms: &mut [Arm], pick: Pick, score: f32) {
        let arm = &mut arms[pick.index];
        arm.note += (score * score - arm.note) / (arm.visits() as f32 + 1.0);
    }
}

/// RAVE (Gelly and Silver, 2011): blends a move's mean with its mean wherever it was played later on.
#[derive(Clone, Copy, Debug)]
pub struct Rave {
    exploration: f32,
    bias: f32,
    threshold: u32,
}

impl Rave {
    /// A move with no statistics at all starts as this many samples of the node's own value.
    const PRIOR: f32 = 0.1;
    /// The [`Arm::uncertainty`] of an untried move, as if it had half a visit.
    const UNTRIED: f32 = std::f32::consts::SQRT_2;

    /// The rule with an exploration constant. The later plays count for at most `1 / bias` visits.
    pub fn new(exploration: f32, bias: f32) -> Self {
        Self { exploration, bias, threshold: 0 }
    }

    /// GRAVE (Cazenave, 2015): a node with fewer than `threshold` visits borrows an ancestor's statistics.
    ///
    /// Unlike the paper's, an ancestor knows only its own moves; for others the node uses its own statistics.
    #[must_use]
    pub fn generalised(self, threshold: u32) -> Self {
        Self { threshold, ..self }
    }
}

impl Selection for Rave {
    fn select(&self, bandit: &Bandit<'_>, _: &mut Rng) -> Pick {
        let bonus = self.exploration * bandit.noise * bandit.log_visits().sqrt();
        bandit.best(|arm| {
            if arm.is_proved() {
                return arm.mean();
            }
            let amaf = bandit.amaf(arm);
            let (weight, sum) = (amaf.weight + Self::PRIOR, amaf.sum + Self::PRIOR * bandit.value);
            let own = arm.visits() as f32 * (1.0 + self.bias * weight);
            (arm.mean() * own + sum) / (own + weight) + bonus * arm.uncertainty().min(Self::UNTRIED)
        })
    }

    fn amaf_threshold(&self) -> Option<u32> {
        Some(self.threshold)
    }
}

/// Regret matching (Hart and Mas-Colell, 2000), for roles that move together. It plays a mixed strategy.
///
/// Regrets are estimated from the one move that was tried, with each move's mean as the baseline.
#[derive(Clone, Copy, Debug)]
pub struct RegretMatching {
    exploration: f32,
}

impl RegretMatching {
    /// The rule that tries a uniformly random move with probability `exploration`.
    pub fn new(exploration: f32) -> Self {
        Self { exploration: exploration.clamp(1e-3, 1.0) }
    }

    /// The strategy before exploration: each move in proportion to its positive regret.
    fn strategy(arms: &[Arm]) -> impl Fn(&Arm) -> f32 + Copy + use<> {
        let total: f32 = arms.iter().map(|arm| arm.note.max(0.0)).sum();
        let (scale, even) = if total > 1e-9 { (1.0 / total, 0.0) } else { (0.0, 1.0 / arms.len() as f32) };
        move |arm| arm.note.max(0.0) * scale + even
    }
}

impl Selection for RegretMatching {
    fn select(&self, bandit: &Bandit<'_>, rng: &mut Rng) -> Pick {
        let (strategy, floor) = (Self::strategy(bandit.arms), self.exploration / bandit.arms.len() as f32);
        let probability = |arm| (1.0 - self.exploration) * strategy(arm) + floor;
        let index = rng.weighted(bandit.arms.iter().map(probability));
        Pick::drawn(index, probability(&bandit.arms[index]))
    }

    fn learn(&self, arms: &mut [Arm], pick: Pick, score: f32) {
        let strategy = Self::strategy(arms);
        let surprise = (score - arms[pick.index].mean()) / pick.probability;
        let expected =
            arms.iter().map(|arm| strategy(arm) * arm.mean()).sum::<f32>() + strategy(&arms[pick.index]) * surprise;
        arms[pick.index].note += surprise;
        arms.iter_mut().for_each(|arm| arm.note += arm.mean() - expected);
    }

    fn play(&self, arms: &[Arm], rng: &mut Rng) -> Option<usize> {
        // The visits are the average strategy, once exploration and its scatter are taken out.
        let explored = self.exploration * arms.iter().map(|arm| arm.visits() as f32).sum::<f32>() / arms.len() as f32;
        let weights = arms.iter().map(|arm| arm.visits() as f32 - explored - 2.0 * explored.sqrt());
        let weights = weights.map(|weight| weight.max(0.0));
        weights.clone().any(|weight| weight > 0.0).then(|| rng.weighted(weights))
    }
}

/// The rule for the move to play when the search is over. Proofs are applied before it is asked.
pub trait FinalChoice: Send + Sync {
    /// The place of the move among `arms`, of which there is at least one.
    fn choose(&self, arms: &[Arm], rng: &mut Rng) -> usize;
}

/// The move tried most often, and of those the best.
#[derive(Clone, Copy, Debug)]
pub struct MostVisits;

impl FinalChoice for MostVisits {
    fn choose(&self, arms: &[Arm], _: &mut Rng) -> usize {
        let most = arms.iter().map(Arm::visits).max();
        let merit = if most == Some(0) { Arm::prior } else { Arm::mean };
        best_index(arms.iter().map(|arm| if Some(arm.visits()) == most { merit(arm) } else { -1.0 }))
    }
}

/// The move with the highest `mean - caution / sqrt(visits)`.
#[derive(Clone, Copy, Debug)]
pub struct BestMean {
    caution: f32,
}

impl BestMean {
    /// The rule that distrusts a move with few visits by `caution`.
    pub fn new(caution: f32) -> Self {
        Self { caution }
    }
}

impl FinalChoice for BestMean {
    fn choose(&self, arms: &[Arm], _: &mut Rng) -> usize {
        best_index(arms.iter().map(|arm| arm.mean() - self.caution.max(1e-4) * arm.uncertainty()))
    }
}
