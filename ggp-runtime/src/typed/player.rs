//! Agents that speak a generated game's types.

use super::seated::Seated;
use super::{Generated, Move, Percepts, Progress, Report, State};
use crate::{Agent, Declined, Limits, Observation};

/// A player looks for the moves that it was not told of this many steps ahead, and in this many states.
const MOST_STEPS_MISSED: usize = 4;
const MOST_STATES_TRIED: usize = 5_000;

/// An [`Agent`] seated in a generated game that hides nothing. The `player` method of such a game makes one.
///
/// It can be asked about any state, so undoing moves and starting again need no care. If that state comes a few steps
/// after the last, the agent is shown those steps, and keeps what it has learnt. Otherwise it starts afresh, with no
/// start clock.
#[derive(Debug)]
pub struct Player<G: Generated, A> {
    seated: Seated<G, A>,
    /// Where the agent believes the match to be.
    state: State<G>,
}

impl<G: Generated, A: Agent> Player<G, A> {
    /// Seats `agent` as `role`. `seed` is the source of all its chance.
    ///
    /// # Errors
    ///
    /// The agent cannot play this game, the role is chance, or the game has percepts and needs a [`PerceptPlayer`].
    pub fn new(role: G::Role, agent: A, seed: u64) -> Result<Self, Declined> {
        if G::default().has_percepts() {
            return Err(Declined::new("this game shows a role only its percepts, so it needs a `PerceptPlayer`"));
        }
        let state = G::default().initial();
        let mut player = Self { seated: Seated::new(role, agent, seed)?, state };
        player.start(&state, &Limits::default()).map(|()| player)
    }

    /// Begins a match in `state`, with `clock` as the start clock in which the agent studies the game.
    ///
    /// # Errors
    ///
    /// The agent declines to play from there.
    pub fn start(&mut self, state: &State<G>, clock: &Limits) -> Result<(), Declined> {
        self.seated.start(state, clock).map(|()| self.state = *state)
    }

    /// A legal move, chosen within `limits`. `None` if the role has none, or the agent declines to play from here.
    ///
    /// A forced move comes at once, without a search, and leaves the report empty.
    pub fn choose(&mut self, state: &State<G>, limits: &Limits) -> Option<Move<G>> {
        let legal = G::default().legal(state, self.seated.role);
        self.seated.forget_report();
        if legal.len() <= 1 {
            self.follow(state);
            return legal.get(0);
        }
        self.go_to(state).ok()?;
        self.seated.choose(limits).filter(|&action| legal.contains(action))
    }

    /// Thinks about `state` while others choose, until `limits` end it or there is nothing left to learn.
    ///
    /// Give it limits with a [`Stop`](crate::Stop), and raise that from another thread when the move has come.
    pub fn ponder(&mut self, state: &State<G>, limits: &Limits) {
        if !G::default().is_terminal(state) && self.go_to(state).is_ok() {
            self.seated.ponder(limits);
        }
    }

    /// Tells the agent of a joint move that was played. That is needed only where it could not find the move itself:
    /// when many steps pass between its choices, or a step has thousands of joint moves.
    pub fn observe(&mut self, joint: &G::ByRole<Move<G>>) {
        if G::default().play(&mut self.state, joint).is_ok() {
            self.seated.agent.observe(Observation::Joint(G::by_role(|role| crate::Move::from(joint[role])).as_ref()));
        }
    }

    /// What the last [`choose`](Self::choose) found.
    pub fn report(&self) -> Report<G> {
        self.seated.report()
    }

    /// A way for another thread to read the report while the player is searching.
    pub fn progress(&self) -> Progress<G> {
        self.seated.progress.clone()
    }

    /// The agent, as for its [`shortfall`](Agent::shortfall).
    pub fn agent(&self) -> &A {
        &self.seated.agent
    }

    fn go_to(&mut self, state: &State<G>) -> Result<(), Declined> {
        if self.follow(state) { Ok(()) } else { self.start(state, &Limits::default()) }
    }

    /// Shows the agent the steps that lead to `state`, if they can be found.
    fn follow(&mut self, state: &State<G>) -> bool {
        let mut left = MOST_STATES_TRIED;
        let steps = (0..=MOST_STEPS_MISSED).find_map(|length| steps_back(&self.state, state, length, &mut left));
        steps.iter().flatten().rev().for_each(|joint| self.observe(joint));
        steps.is_some()
    }
}

/// `length` joint moves that lead from one state to the other, the last first. Each state that it tries costs one of `left`.
fn steps_back<G: Generated>(
    from: &State<G>,
    to: &State<G>,
    length: usize,
    left: &mut usize,
) -> Option<Vec<G::ByRole<Move<G>>>> {
    let Some(rest) = length.checked_sub(1) else { return (from == to).then(Vec::new) };
    for joint in G::default().joint_moves(from) {
        *left = left.checked_sub(1)?;
        if let Some(mut steps) = steps_back(&G::default().next(from, &joint), to, rest, left) {
            steps.push(joint);
            return Some(steps);
        }
    }
    None
}

/// An [`Agent`] seated in a generated game with `sees`. The `player` method of such a game makes one.
///
/// No method takes a state, but for the one in which a match begins, so the agent cannot learn what the rules hide. It
/// must [observe](Self::observe) every step of a match, from the first.
#[derive(Debug)]
pub struct PerceptPlayer<G: Generated, A>(Seated<G, A>);

impl<G: Generated, A: Agent> PerceptPlayer<G, A> {
    /// Seats `agent` as `role`. `seed` is the source of all its chance.
    ///
    /// # Errors
    ///
    /// The agent cannot play this game, the role is chance, or the game has no percepts and needs a [`Player`].
    pub fn new(role: G::Role, agent: A, seed: u64) -> Result<Self, Declined> {
        if !G::default().has_percepts() {
            return Err(Declined::new("this game shows every move and has no percepts, so it needs a `Player`"));
        }
        let mut player = Self(Seated::new(role, agent, seed)?);
        player.restart().map(|()| player)
    }

    /// Begins a match in `state`, which every role knows, with `clock` as the start clock.
    ///
    /// # Errors
    ///
    /// The agent declines it.
    pub fn start(&mut self, state: &State<G>, clock: &Limits) -> Result<(), Declined> {
        self.0.start(state, clock)
    }

    /// Begins a new match in the initial state, with no start clock.
    ///
    /// # Errors
    ///
    /// The agent declines it.
    pub fn restart(&mut self) -> Result<(), Declined> {
        self.start(&G::default().initial(), &Limits::default())
    }

    /// A move that is legal as far as the role can tell, chosen within `limits`. `None` if it has none.
    pub fn choose(&mut self, limits: &Limits) -> Option<Move<G>> {
        self.0.choose(limits)
    }

    /// Thinks while others choose, until `limits` end it or there is nothing left to learn.
    pub fn ponder(&mut self, limits: &Limits) {
        self.0.ponder(limits);
    }

    /// Tells the agent of one step: the move that was played for its role, and what the role was shown.
    ///
    /// # Panics
    ///
    /// If the move or the percepts are another role's.
    #[track_caller]
    pub fn observe(&mut self, action: Move<G>, percepts: &Percepts<G>) {
        let role = self.0.role;
        assert!(action.role() == role, "{role} may not be shown the move of {}", action.role());
        assert!(percepts.role() == role, "{role} may not be shown the percepts of {}", percepts.role());
        let percepts: Vec<_> = percepts.iter().map(crate::Percept::from).collect();
        self.0.agent.observe(Observation::Percepts(action.into(), &percepts));
    }

    /// What the last [`choose`](Self::choose) found.
    pub fn report(&self) -> Report<G> {
        self.0.report()
    }

    /// A way for another thread to read the report while the player is searching.
    pub fn progress(&self) -> Progress<G> {
        self.0.progress.clone()
    }

    /// The agent, as for its [`shortfall`](Agent::shortfall).
    pub fn agent(&self) -> &A {
        &self.0.agent
    }
}
