//! Finding the game that is played in each round, by playing it.

use std::cmp::Reverse;

use ggp_runtime::search::Budget;
use ggp_runtime::{Declined, Game, Limits, Machine, Move, Rng, Role};

const MOST_CHOICES: usize = 32;
const MOST_ROUNDS: usize = 1000;
/// The random matches that must show the same moves in each round, and no regard for the order of rounds.
const TRIALS: usize = 16;
const ROLES: [Role; 2] = [Role::new(0), Role::new(1)];

/// One of the choices of a round, the same for both roles. The lower it is, the more it pays when both make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice(usize);

impl Choice {
    pub const COOPERATION: Self = Self(0);
}

/// A symmetric game of one round.
pub(super) struct Stage {
    /// For each role, its move for each choice.
    moves: [Vec<Move>; 2],
    /// What a cooperator scores in a match against each choice.
    cooperator_scores: Vec<u8>,
    defection: Choice,
}

impl Stage {
    /// The stage of `game`, or why it has none. Only the clock limits the work, and no count does.
    pub fn find(game: &dyn Game, limits: &Limits) -> Result<Self, Declined> {
        let mut table = Table::new(game, limits)?;
        table.check_order()?;
        let payoffs = table.payoffs()?;
        let count = table.moves[0].len();
        // What `role` and its rival score, by the places of their moves.
        let scores = |role: Role, own: usize, rival: usize| {
            let [first, second] = if role == ROLES[0] { payoffs[own][rival] } else { payoffs[rival][own] };
            if role == ROLES[0] { (first, second) } else { (second, first) }
        };

        // Moves correspond if they have the same results. Names only settle ties, alike for both roles.
        let [first, second] = ROLES.map(|role| {
            let mut order: Vec<usize> = (0..count).collect();
            order.sort_by_cached_key(|&own| {
                let mut results: Vec<_> = (0..count).map(|rival| scores(role, own, rival)).collect();
                results.sort_unstable();
                (Reverse(results), game.move_name(role, table.moves[role.index()][own]))
            });
            order
        });
        let mut pairs: Vec<[usize; 2]> = first.into_iter().zip(second).map(Into::into).collect();
        let result = |own: [usize; 2], rival: [usize; 2]| scores(ROLES[0], own[0], rival[1]);
        let is_fair = |own, rival| result(own, rival) == scores(ROLES[1], own[1], rival[0]);
        if !pairs.iter().all(|&own| pairs.iter().all(|&rival| is_fair(own, rival))) {
            return Err(unsuited("the two roles have different payoffs"));
        }

        pairs.sort_by_key(|&both| Reverse(result(both, both)));
        let against: Vec<_> = pairs.iter().map(|&rival| result(pairs[0], rival)).collect();
        let worst = (1..count).min_by_key(|&choice| (against[choice].0, Reverse(against[choice].1)));
        Ok(Self {
            moves: [0, 1].map(|role| pairs.iter().map(|pair| table.moves[role][pair[role]]).collect()),
            cooperator_scores: against.iter().map(|&(own, _)| own).collect(),
            defection: worst.map_or(Choice::COOPERATION, Choice),
        })
    }

    /// The choice that costs a cooperator most.
    pub fn defection(&self) -> Choice {
        self.defection
    }

    /// Whether a choice leaves a cooperator with less than cooperation does.
    pub fn is_hostile(&self, choice: Choice) -> bool {
        self.cooperator_scores[choice.0] < self.cooperator_scores[Choice::COOPERATION.0]
    }

    pub fn action(&self, role: Role, choice: Choice) -> Move {
        self.moves[role.index()][choice.0]
    }

    pub fn choice(&self, role: Role, action: Move) -> Option<Choice> {
        self.moves[role.index()].iter().position(|&known| known == action).map(Choice)
    }
}

fn unsuited(reason: impl std::fmt::Display) -> Declined {
    Declined::new(format!("it plays repeated symmetric games of two roles that move together, and here {reason}"))
}

/// Where trial matches are played.
struct Table<'a> {
    initial: &'a [u64],
    machine: Box<dyn Machine>,
    /// Each role's moves in the first round, sorted by name so that all engines play the same trials.
    moves: [Vec<Move>; 2],
    budget: Budget,
    longest: usize,
}

impl<'a> Table<'a> {
    fn new(game: &'a dyn Game, limits: &Limits) -> Result<Self, Declined> {
        let mut limits = limits.clone();
        limits.playouts = None;
        let budget = Budget::new(&limits);
        match game.roles().len() {
            2 => {}
            1 => return Err(unsuited("there is one role")),
            roles => return Err(unsuited(format_args!("there are {roles} roles"))),
        }
        let mut machine = game.machine();
        let mut moves = ROLES.map(|role| machine.legal(role).to_vec());
        match moves.each_ref().map(Vec::len) {
            [..2, _] | [_, ..2] => return Err(unsuited("a role has no choice in the first step")),
            [first, second] if first != second => return Err(unsuited("one role has more moves than the other")),
            [count, _] if count > MOST_CHOICES => {
                return Err(Declined::new(format!("it takes up to {MOST_CHOICES} choices, and this game has {count}")));
            }
            _ => {}
        }
        for role in ROLES {
            moves[role.index()].sort_by_cached_key(|&action| game.move_name(role, action));
        }
        Ok(Self { initial: game.initial(), machine, moves, budget, longest: 0 })
    }

    /// Both roles' scores after a match in which `round` gives the places of their moves.
    fn play(&mut self, round: impl Fn(usize) -> [usize; 2]) -> Result<[u8; 2], Declined> {
        self.machine.load(self.initial);
        for number in 0..=MOST_ROUNDS {
            if !self.budget.has_more() {
                return Err(Declined::new("the start clock is too short to work out the payoffs"));
            }
            if self.machine.is_terminal() {
                self.longest = self.longest.max(number);
                return Ok(ROLES.map(|role| self.machine.goal(role)));
            }
            for (role, moves) in ROLES.into_iter().zip(&self.moves) {
                let legal = self.machine.legal(role);
                if legal.len() != moves.len() || !legal.iter().all(|action| moves.contains(action)) {
                    return Err(unsuited("the moves change from step to step"));
                }
            }
            let [first, second] = round(number);
            self.machine.advance(&[self.moves[0][first], self.moves[1][second]]);
        }
        Err(Declined::new(format!("it takes up to {MOST_ROUNDS} rounds, and this game can go on for longer")))
    }

    /// Checks, on random matches, that there are several rounds and that the first two can change places.
    fn check_order(&mut self) -> Result<(), Declined> {
        let (mut rng, count) = (Rng::new(0), self.moves[0].len());
        for _ in 0..TRIALS {
            let mut rounds: Vec<_> = (0..=MOST_ROUNDS).map(|_| [rng.below(count), rng.below(count)]).collect();
            let scores = self.play(|number| rounds[number])?;
            rounds.swap(0, 1);
            if self.play(|number| rounds[number])? != scores && self.longest > 1 {
                return Err(unsuited("the scores depend on the order of the steps"));
            }
        }
        if self.longest > 1 { Ok(()) } else { Err(unsuited("there is only one round")) }
    }

    /// The scores when the roles keep to one move each for a whole match, by the first role's and then the second's.
    fn payoffs(&mut self) -> Result<Vec<Vec<[u8; 2]>>, Declined> {
        let count = self.moves[0].len();
        (0..count).map(|first| (0..count).map(|second| self.play(|_| [first, second])).collect()).collect()
    }
}
