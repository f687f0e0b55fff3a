//! How far training has come, for whoever watches it.

use std::fmt;

use super::trial::Leads;

/// What [`SelfPlay::train`](super::SelfPlay::train) has reached. It prints as one line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainingProgress {
    /// The matches of self-play that the network has learned from.
    pub matches: u64,
    /// While a long training tries out settings: the number of the attempt, from 1. Each counts its matches anew.
    pub attempt: Option<usize>,
    /// Whether there is a best network yet, which training would give if it stopped now.
    pub has_network: bool,
    /// How that network did against tree search. This is measured only under a clock.
    pub against_search: Option<TrialScore>,
    /// How it did against the best one before it.
    pub against_last: Option<TrialScore>,
}

/// The result of some quick matches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrialScore {
    /// From 0 to 100, where 50 is even.
    pub score: f64,
    /// How many were played.
    pub matches: u64,
}

impl Leads {
    pub(super) fn score(&self) -> Option<TrialScore> {
        (self.0.count > 0).then(|| TrialScore { score: 50.0 + self.0.mean() / 2.0, matches: self.0.count })
    }
}

impl fmt::Display for TrainingProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.attempt.map_or(Ok(()), |attempt| write!(f, "trying settings no. {attempt}: "))?;
        write!(f, "{} matches of self-play", self.matches)?;
        match self.against_search {
            Some(score) => write!(f, "; against tree search: {score}")?,
            None if self.has_network => write!(f, "; against tree search: not measured")?,
            None => {}
        }
        self.against_last.map_or(Ok(()), |score| write!(f, "; against its last best: {score}"))
    }
}

impl fmt::Display for TrialScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} in {} quick match{}", self.score, self.matches, if self.matches == 1 { "" } else { "es" })
    }
}
