//! How likely each opponent is to make each move.

use ggp_runtime::search::{Budget, Decision, View, World};
use ggp_runtime::{Move, Role};

use crate::published::poker::{Menu, Recent, Turn, normalise, softmax};

/// What is counted of a role's move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Event {
    /// How often random play would have chosen it.
    Offered,
    Chosen,
    ChosenFrom(Menu),
    ChosenIn(View),
}

/// Expected counts: a move made in a world counts as much as that world is likely.
struct Counts(Recent<(Role, Move, Event), f64>);

impl Counts {
    fn get(&self, role: Role, action: Move, event: Event) -> f64 {
        self.0.get(&(role, action, event)).copied().unwrap_or(0.0)
    }

    fn add(&mut self, role: Role, action: Move, event: Event, weight: f64) {
        *self.0.entry((role, action, event), 0, || 0.0) += weight;
    }

    /// Counts a choice in every way that does not depend on what the player knew.
    fn add_habit(&mut self, Turn { role, legal, .. }: Turn<'_>, action: Move, weight: f64) {
        legal.iter().for_each(|&offer| self.add(role, offer, Event::Offered, weight / legal.len() as f64));
        self.add(role, action, Event::Chosen, weight);
        self.add(role, action, Event::ChosenFrom(Menu::of(legal)), weight);
    }
}

/// Three estimates, each the prior of the next: a role's liking for each move, its choices from the same legal moves,
/// and its choices in the same information set.
pub(super) struct Model {
    prior: f64,
    /// For each of the three tables.
    bytes: usize,
    /// Apart from the habits, which their great number would crowd out.
    by_view: Counts,
    habits: Counts,
    /// Those of the match in play. They are counted anew for each move, since later percepts explain earlier choices.
    new_habits: Counts,
}

impl Model {
    /// A world less likely than this is not worth the room for its counts.
    const NEGLIGIBLE: f64 = 1e-6;

    pub fn new(prior: f64, memory: usize) -> Self {
        let bytes = memory / 3;
        let [by_view, habits, new_habits] = [(); 3].map(|()| Counts(Recent::new(bytes)));
        Self { prior, bytes, by_view, habits, new_habits }
    }

    /// Sets `shares` to the probability of each legal move. None is 0.
    pub fn predict(&self, Turn { role, view, legal }: Turn<'_>, shares: &mut Vec<f64>) {
        let habit = |action, event| self.habits.get(role, action, event) + self.new_habits.get(role, action, event);
        let unseen = self.prior / legal.len() as f64;
        let liking = |&action| (habit(action, Event::Chosen) + unseen) / (habit(action, Event::Offered) + unseen);
        shares.clear();
        shares.extend(legal.iter().map(liking));
        normalise(shares);
        let mut refine = |count: &dyn Fn(Move) -> f64| {
            shares.iter_mut().zip(legal).for_each(|(share, &action)| *share = count(action) + self.prior * *share);
            normalise(shares);
        };
        let menu = Menu::of(legal);
        refine(&|action| habit(action, Event::ChosenFrom(menu)));
        refine(&|action| self.by_view.get(role, action, Event::ChosenIn(view)));
    }

    /// Learns from the match so far, and gives the [weights](Self::weigh) of its worlds.
    pub fn follow_match(&mut self, worlds: &[World], budget: &Budget) -> Vec<f64> {
        let weights = self.weigh(worlds, budget.part(0.5));
        self.new_habits = Counts(Recent::new(self.bytes));
        for (decision, weight) in decisions(worlds, &weights, budget.part(1.0)) {
            self.new_habits.add_habit(turn(decision), decision.action, weight);
        }
        weights
    }

    /// Learns for good from the worlds in which a match may have ended. An abandoned match has none.
    pub fn close_match(&mut self, worlds: &[World], budget: &Budget) {
        let weights = self.weigh(worlds, budget.part(0.5));
        self.new_habits = Counts(Recent::new(self.bytes));
        for (decision, weight) in decisions(worlds, &weights, budget.part(1.0)) {
            self.habits.add_habit(turn(decision), decision.action, weight);
            self.by_view.add(decision.role, decision.action, Event::ChosenIn(decision.view), weight);
        }
    }

    /// The probability of each world, by Bayes's rule. If time is short, it is of the first few alone.
    fn weigh(&self, worlds: &[World], mut budget: Budget) -> Vec<f64> {
        let (mut logs, mut shares) = (Vec::new(), Vec::new());
        for world in worlds {
            // The world's own weight is for random play, which gives each move one share in so many.
            let odds = |decision: &Decision| {
                self.predict(turn(decision), &mut shares);
                let place = decision.legal.iter().position(|&action| action == decision.action);
                place.map_or(1.0, |place| shares[place] * shares.len() as f64)
            };
            logs.push(world.weight.ln() + world.decisions.iter().map(odds).map(f64::ln).sum::<f64>());
            if !budget.has_more() {
                break;
            }
        }
        softmax(&mut logs);
        logs
    }
}

fn turn(decision: &Decision) -> Turn<'_> {
    Turn { role: decision.role, view: decision.view, legal: &decision.legal }
}

/// Each decision with the weight of its world, for as long as there is time.
fn decisions<'a>(
    worlds: &'a [World],
    weights: &[f64],
    mut budget: Budget,
) -> impl Iterator<Item = (&'a Decision, f64)> {
    let likely = worlds.iter().zip(weights).filter(|&(_, &weight)| weight > Model::NEGLIGIBLE);
    likely
        .take_while(move |_| budget.has_more())
        .flat_map(|(world, &weight)| world.decisions.iter().map(move |decision| (decision, weight)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_estimate_is_the_prior_of_the_next() {
        let (role, [a, b, c]) = (Role::new(1), [0, 1, 2].map(Move::new));
        let (seen, unseen) = (View::START, View::START.after(a, &[]));
        let mut model = Model::new(2.0, 1 << 20);
        model.habits.add_habit(Turn { role, view: seen, legal: &[a, b] }, a, 2.0);
        model.by_view.add(role, a, Event::ChosenIn(seen), 2.0);
        let check = |role, view, legal: &[Move], expected: f64| {
            let mut shares = Vec::new();
            model.predict(Turn { role, view, legal }, &mut shares);
            assert!((shares[0] - expected).abs() < 1e-12, "{shares:?} should start with {expected}");
        };
        // The likings are (2 + 1) / (1 + 1) for a, (0 + 1) / (1 + 1) for b, and 1 for c.
        check(role, unseen, &[a, c], 1.5 / 2.5);
        check(role, unseen, &[a, b], (2.0 + 2.0 * 0.75) / 4.0);
        check(role, unseen, &[b, a], 0.125);
        check(role, seen, &[a, b], (2.0 + 2.0 * 0.875) / 4.0);
        check(Role::new(0), seen, &[a, b], 0.5);
    }
}
