//! A long course begins with a few short ones, each with one setting changed, and goes on as the strongest did.
//!
//! No one setting suits all games. Small steps, for one, help in chess and do harm in reversi.

use std::sync::Arc;
use std::time::Duration;

use super::super::network::Network;
use super::super::setup::seconds_left;
use super::super::training::Recipe;
use super::{Contest, Course, next_seconds};
use crate::Declined;

/// The share of the course for each attempt. That must be at least so many seconds, since contests use one thread.
const ATTEMPT_SHARE: f64 = 0.02;
/// A course of 200 seconds has spent a little before its audition.
pub(super) const LEAST_SECONDS: f64 = 3.8;
/// However long the course, an attempt takes no more seconds than this.
const MOST_SECONDS: f64 = 120.0;
/// The time of its contest with the strongest so far, and of assessing it if it wins, beside its own.
const CONTEST_SHARE: f64 = 0.4;
const ASSESSING_SHARE: f64 = 0.1;
/// Contests go by the clock where there is one, since a simpler network is also quicker.
const TIME_A_MOVE: Duration = Duration::from_micros(500);
/// The mean lead that a change must bring. Two runs with the same settings differ too.
const LEAST_LEAD: f64 = 12.0;
const FEWEST_MATCHES: u64 = 20;

#[derive(Clone, Copy)]
struct Settings {
    recipe: Recipe,
    has_patterns: bool,
}

/// Each changes the strongest settings so far.
const CHANGES: [fn(&mut Settings); 4] = [
    |_| {},
    |settings| settings.recipe.lambda = 0.6,
    |settings| settings.recipe.step_factor = 0.45,
    |settings| settings.has_patterns = false,
];

impl Course<'_> {
    /// Leaves the training with the strongest attempt's network and recipe. A short course has no audition.
    pub(super) fn audition(&mut self, least_seconds: f64) -> Result<(), Declined> {
        let seconds = MOST_SECONDS.min(ATTEMPT_SHARE * seconds_left(&self.budget, 1));
        if !self.budget.has_known_end() || seconds < least_seconds {
            return Ok(());
        }
        let first = self.training.network().clone();
        let mut strongest: Option<(Settings, Arc<Network>)> = None;
        for (nth, change) in CHANGES.into_iter().enumerate() {
            let mut settings =
                strongest.as_ref().map_or(Settings { recipe: Recipe::USUAL, has_patterns: true }, |it| it.0);
            change(&mut settings);
            // A trained network relies on the patterns that it has.
            let can_drop = first.matches == 0 && !first.layout.is_empty();
            let network =
                if settings.has_patterns { Some(first.clone()) } else { first.without_patterns().filter(|_| can_drop) };
            let Some(network) = network else { continue };
            self.training.restart(network, settings.recipe);
            self.tried_at = first.matches;
            self.learn(next_seconds(&self.budget, seconds), Some(nth + 1))?;
            if self.is_stopped() {
                break;
            }
            let network = Arc::new(self.training.network().clone());
            if strongest.as_ref().is_none_or(|(_, other)| self.is_stronger([&network, other], CONTEST_SHARE * seconds))
            {
                // A network that was given stays the best until a whole stage has challenged it.
                if first.matches == 0 && network.matches > 0 {
                    self.best = None;
                    let tried = self.assess(&next_seconds(&self.budget, ASSESSING_SHARE * seconds));
                    self.budget.spend(tried);
                }
                strongest = Some((settings, network));
            }
        }
        if let Some((settings, network)) = strongest {
            self.tried_at = self.best.as_ref().map_or(0, |best| best.network.matches);
            self.training.restart(Arc::unwrap_or_clone(network), settings.recipe);
        }
        Ok(())
    }

    /// Whether the first network clearly beats the second, in matches for so many seconds.
    fn is_stronger(&mut self, networks: [&Arc<Network>; 2], seconds: f64) -> bool {
        let (mut part, time) =
            (next_seconds(&self.budget, seconds), self.budget.count_left().is_none().then_some(TIME_A_MOVE));
        let leads = Contest { start: self.start, networks, memory: self.memory }.run(time, &mut self.rng, &mut part);
        self.budget.spend(part.spent());
        leads.0.count >= FEWEST_MATCHES && leads.evidence() > 1.0 && leads.0.mean() > LEAST_LEAD
    }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::super::train_with_shortest_attempt;
    use crate::{Limits, Role, Start, Stop, Weights};

    /// The weights and the attempts of a course that is stopped in the attempt `last`.
    fn course(weights: Option<&Weights>, last: usize) -> (Weights, Vec<usize>) {
        let rules = ggp_games::find("connect-four").unwrap().rules;
        let (game, stop) = (Sheet::parse("test.kif", rules).unwrap().load(None).unwrap(), Stop::new());
        let start = Start::new(game, Role::new(0)).with_limits(Limits::playouts(500_000).with_stop(stop.clone()));
        let mut attempts = Vec::new();
        let trained = train_with_shortest_attempt(0.0, &start, weights, 64 << 20, &mut |progress| {
            attempts.extend(progress.attempt);
            if progress.attempt == Some(last) {
                stop.raise();
            }
        });
        attempts.dedup();
        (trained.unwrap().unwrap(), attempts)
    }

    #[test]
    fn every_change_is_tried_alike_on_each_run_and_a_trained_network_keeps_its_patterns() {
        let (weights, attempts) = course(None, 0);
        assert_eq!(attempts, [1, 2, 3, 4]);
        assert!(weights == course(None, 0).0);
        let (further, attempts) = course(Some(&weights), 0);
        assert_eq!((attempts, further.patterns.len()), (vec![1, 2, 3], weights.patterns.len()));
    }

    #[test]
    fn a_course_that_is_stopped_in_an_attempt_gives_the_strongest_before_it() {
        assert!(course(None, 1).0.matches > 0);
        // No contest of so short a course has enough matches, so the first attempt stays the strongest.
        let ((second, _), (third, attempts)) = (course(None, 2), course(None, 3));
        assert!(second == third && attempts == [1, 2, 3], "{attempts:?}");
    }
}
