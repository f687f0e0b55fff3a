//! Which match of a run is next.

use std::collections::{HashSet, VecDeque};

use super::sprt::Sequence;
use super::{Error, Job, Outcome, Plan, Results};

/// The matches that one run has yet to play, wherever it plays them.
///
/// It keeps a remote player from being in two matches at once, and knows when a sequential test ends the run.
pub struct Schedule {
    test: Option<Sequence>,
    queue: VecDeque<Job>,
    /// The remote players that are in a match.
    busy: HashSet<String>,
    total: usize,
    /// The number of jobs that are taken, but not finished.
    pub(super) playing: usize,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The matches that this run has dealt with.
    pub done: usize,
    /// The matches that were pending when it began.
    pub total: usize,
    /// The match that has just been recorded. `None` at the start.
    pub latest: Option<(&'a Job, &'a Outcome)>,
}

impl Schedule {
    /// What is pending of `plan`. The other methods must be given the same results.
    pub fn new(plan: &Plan, results: &Results) -> Result<Self, Error> {
        let test = plan.stopping_rule().map(|test| results.read(|file| Sequence::new(file, test))).transpose()?;
        let queue = VecDeque::from(results.pending(plan)?);
        Ok(Self { test, total: queue.len(), queue, busy: HashSet::new(), playing: 0 })
    }

    /// The first job whose players are free, and which no other run has played in the meantime.
    pub fn take(&mut self, results: &Results) -> Result<Option<Job>, Error> {
        loop {
            let is_free = |job: &Job| job.remote_players().all(|address| !self.busy.contains(address));
            let Some(job) = self.queue.iter().position(is_free).and_then(|index| self.queue.remove(index)) else {
                return Ok(None);
            };
            if !results.contains(&job)? {
                self.busy.extend(job.remote_players().map(str::to_owned));
                self.playing += 1;
                return Ok(Some(job));
            }
        }
    }

    /// Records the outcome of a job that [`Schedule::take`] gave, and frees its players.
    pub fn finish(&mut self, results: &mut Results, job: &Job, outcome: &Outcome) -> Result<(), Error> {
        self.playing = self.playing.saturating_sub(1);
        self.busy.retain(|address| job.remote_players().all(|released| released != address));
        results.record(job, outcome)
    }

    /// How far the run has come.
    pub fn progress(&self) -> Progress<'static> {
        Progress { done: self.total - self.queue.len() - self.playing, total: self.total, latest: None }
    }

    /// Whether the plan's sequential test may stop the run, and has come to a verdict.
    pub fn is_decided(&mut self, results: &Results) -> Result<bool, Error> {
        let Some(test) = &mut self.test else { return Ok(false) };
        results.read(|file| {
            if test.advance(file)?.verdict.is_none() {
                return Ok(false);
            }
            // A failure that the test skipped may have been played since, so it is taken again from the start.
            test.restart();
            Ok(test.advance(file)?.verdict.is_some())
        })
    }
}
