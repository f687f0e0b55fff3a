//! Whose turn it is. GDL has no turns: every role moves in every step, and those that wait have one legal move.

use super::cursor::Words;
use super::{Generated, Move, Moves, State};
use crate::{PlayError, Rng};

/// The most random matches, and steps of them in all, from which the signs of a turn are read.
const SAMPLED_MATCHES: usize = 32;
const SAMPLED_STEPS: usize = 2_000;

/// What [`Generated::play_turn`] takes. An `Action` and a [`Move`] both turn into one.
#[derive(Clone, Copy, Debug)]
pub enum Turn<G: Generated> {
    /// For whoever is to move.
    Action(G::Action),
    /// It is refused unless its own role is to move.
    Move(Move<G>),
}

impl<G: Generated> From<Move<G>> for Turn<G> {
    fn from(action: Move<G>) -> Self {
        Self::Move(action)
    }
}

/// What tells the mover in a step in which nobody has a choice. It comes from a fixed sample of play, which is harmless:
/// such a step is the same whoever is said to make it.
pub(super) struct TurnSigns<G: Generated> {
    /// By role: the facts that held whenever it alone had a choice, and never when another had.
    facts: Vec<G::FactWords>,
    /// The moves that were forced while another role had a choice.
    waits: Vec<Move<G>>,
}

impl<G: Generated> TurnSigns<G> {
    fn sample() -> Self {
        let (game, mut rng, mut waits) = (G::default(), Rng::new(0), Vec::new());
        let mut always: Vec<Option<G::FactWords>> = vec![None; G::ROLES.len()];
        let mut elsewhere = vec![G::FactWords::ZERO; G::ROLES.len()];
        let (mut state, mut matches) = (game.initial(), 0);
        for _ in 0..SAMPLED_STEPS {
            let legal = G::by_role(|role| game.legal(&state, role));
            if legal.as_ref().iter().any(Moves::is_empty) {
                (state, matches) = (game.initial(), matches + 1);
                if matches == SAMPLED_MATCHES {
                    break;
                }
                continue;
            }
            let joint = G::by_role(|role| legal[role].choose(&mut rng).expect("no role is without a move"));
            if let Choosers::One(mover) = choosers::<G>(&legal) {
                let (facts, mover) = (fact_set(&state), mover.into().index());
                combine(always[mover].get_or_insert(facts), facts, |old, new| old & new);
                for (role, &action) in joint.as_ref().iter().enumerate().filter(|(role, _)| *role != mover) {
                    combine(&mut elsewhere[role], facts, |old, new| old | new);
                    waits.extend((!waits.contains(&action)).then_some(action));
                }
            }
            state = game.next(&state, &joint);
        }
        let mut facts: Vec<_> = always.into_iter().map(|facts| facts.unwrap_or(Words::ZERO)).collect();
        facts.iter_mut().zip(elsewhere).for_each(|(own, other)| combine(own, other, |own, other| own & !other));
        Self { facts, waits }
    }

    fn mover(&self, state: &State<G>, legal: &G::ByRole<Moves<G>>) -> G::Role {
        let holding = fact_set(state);
        let signs = |role: G::Role| {
            let acts = legal[role].iter().any(|action| !self.waits.contains(&action));
            let own = self.facts[role.into().index()].as_ref().iter().zip(holding.as_ref());
            (acts, own.map(|(own, holding)| (own & holding).count_ones()).sum::<u32>())
        };
        // Of equals the last is taken, and the first role should be.
        G::ROLES.iter().rev().copied().max_by_key(|&role| signs(role)).expect("a game has a role")
    }
}

fn fact_set<G: Generated>(state: &State<G>) -> G::FactWords {
    let mut set = G::FactWords::ZERO;
    state.facts().for_each(|fact| set.as_mut()[fact.index() / 64] |= 1 << (fact.index() % 64));
    set
}

fn combine<W: Words>(own: &mut W, other: W, operation: impl Fn(u64, u64) -> u64) {
    own.as_mut().iter_mut().zip(other.as_ref()).for_each(|(own, &other)| *own = operation(*own, other));
}

enum Choosers<R> {
    None,
    One(R),
    Several,
}

#[inline]
fn choosers<G: Generated>(legal: &G::ByRole<Moves<G>>) -> Choosers<G::Role> {
    let mut roles = G::ROLES.iter().filter(|&&role| legal[role].len() > 1);
    match (roles.next(), roles.next()) {
        (None, _) => Choosers::None,
        (Some(&role), None) => Choosers::One(role),
        _ => Choosers::Several,
    }
}

/// The role whose turn it is, in a state that is not terminal and has these legal moves.
#[inline]
pub(super) fn mover<G: Generated>(state: &State<G>, legal: &G::ByRole<Moves<G>>) -> Option<G::Role> {
    match choosers::<G>(legal) {
        _ if legal.as_ref().iter().any(Moves::is_empty) => None,
        Choosers::None => Some(G::tables().turn_signs.get_or_init(TurnSigns::sample).mover(state, legal)),
        Choosers::One(role) => Some(role),
        Choosers::Several => None,
    }
}

/// The joint move in which the mover plays `turn`, in a state that is not terminal and has these legal moves.
#[inline]
pub(super) fn joint<G: Generated>(
    state: &State<G>,
    legal: &G::ByRole<Moves<G>>,
    turn: Turn<G>,
) -> Result<G::ByRole<Move<G>>, PlayError> {
    let (action, owner) = match turn {
        Turn::Action(action) => (action, None),
        Turn::Move(own) => (G::Action::from(own), Some(own.role())),
    };
    let Some(mover) = mover(state, legal) else { return Err(no_turn::<G>(legal, action)) };
    if let Some(owner) = owner.filter(|&owner| owner != mover) {
        return Err(PlayError::WrongRole { role: mover.to_string(), owner: owner.to_string() });
    }
    let own = G::tables().actions[mover.into().index()].number(action).map(|number| Move::new(mover, number));
    let own = own.filter(|&own| legal[mover].contains(own)).ok_or_else(|| legal[mover].refusal(action))?;
    Ok(G::by_role(|role| if role == mover { own } else { legal[role].get(0).expect("every role has a move") }))
}

#[cold]
fn no_turn<G: Generated>(legal: &G::ByRole<Moves<G>>, action: G::Action) -> PlayError {
    let roles = G::ROLES.iter().filter(|&&role| legal[role].len() > 1).map(ToString::to_string);
    let stuck = legal.as_ref().iter().find(|moves| moves.is_empty());
    stuck.map_or_else(|| PlayError::Simultaneous { roles: roles.collect() }, |moves| moves.refusal(action))
}
