//! Whether each role can tell, from its own moves and percepts, what it may do and when the match is over.

use ggp_core::{Game, Machine, Move, Percept, Role};
use rustc_hash::FxHashMap;

/// No more histories are remembered once they hold this many moves and percepts. Those known are still compared.
const MOST_REMEMBERED: usize = 1 << 22;
/// What an entry costs beside its lists, in the same unit.
const ENTRY_COST: usize = 16;

/// Two histories that look the same to `role`, each as joint moves end to end.
pub(super) struct Clash {
    pub role: Role,
    /// The move that is legal only after `with`. If there is none, the match is over only after `with`.
    pub action: Option<Move>,
    pub with: Vec<Move>,
    pub without: Vec<Move>,
}

/// All that one role has done and been shown, as a place in [`Knowledge::situations`].
type View = usize;

/// What a role faced when a view was first met.
struct Situation {
    /// In ascending order. `None` if the match was over.
    legal: Option<Vec<Move>>,
    /// The last step of that history.
    step: Option<usize>,
}

/// The histories met so far, by how they look to each role. It does nothing in a game without percepts.
pub(super) struct Knowledge {
    roles: Vec<Role>,
    /// The view that follows from a view, a move and percepts. The first views are the roles' at the start.
    views: FxHashMap<(View, Move, Vec<Percept>), View>,
    situations: Vec<Option<Situation>>,
    /// Joint moves, each with the step before it.
    steps: Vec<(Option<usize>, Vec<Move>)>,
    /// The last step of the current match.
    last_step: Option<usize>,
    /// No situation needs the steps from here on.
    kept_steps: usize,
    /// The view of each of `roles` in the current match, while it is followed.
    current: Vec<Option<View>>,
    size: usize,
}

impl Knowledge {
    pub(super) fn new(game: &dyn Game) -> Self {
        let roles = if game.has_percepts() { game.player_roles() } else { Vec::new() };
        let situations = roles.iter().map(|_| None).collect();
        let (views, steps, current) = Default::default();
        Self { roles, views, situations, steps, last_step: None, kept_steps: 0, current, size: 0 }
    }

    /// Whether it has had no room for some history.
    pub(super) fn is_full(&self) -> bool {
        self.size >= MOST_REMEMBERED
    }

    pub(super) fn restart(&mut self) {
        self.steps.truncate(self.kept_steps);
        self.last_step = None;
        self.current = (0..self.roles.len()).map(Some).collect();
    }

    /// Follows a joint move, which `machine` is about to play.
    pub(super) fn step(&mut self, machine: &mut dyn Machine, joint: &[Move]) {
        if self.current.iter().all(Option::is_none) {
            return;
        }
        let before = self.last_step.replace(self.steps.len());
        self.steps.push((before, joint.to_vec()));
        for (&role, current) in self.roles.iter().zip(&mut self.current) {
            let Some(view) = *current else { continue };
            let key = (view, joint[role.index()], machine.percepts(role, joint).to_vec());
            *current = self.views.get(&key).copied();
            if current.is_none() && self.size < MOST_REMEMBERED {
                self.size += ENTRY_COST + key.2.len();
                *current = Some(self.situations.len());
                self.views.insert(key, self.situations.len());
                self.situations.push(None);
            }
        }
    }

    /// Compares the state of `machine` with those that looked the same. A role is followed no further after a clash.
    pub(super) fn compare(&mut self, machine: &mut dyn Machine) -> Option<Clash> {
        let mut clash = None;
        for (nth, &role) in self.roles.iter().enumerate() {
            let Some(view) = self.current[nth] else { continue };
            let mut legal = (!machine.is_terminal()).then(|| machine.legal(role).to_vec());
            legal.iter_mut().for_each(|moves| moves.sort_unstable());
            let now = Situation { legal, step: self.last_step };
            match &self.situations[view] {
                Some(before) if before.legal == now.legal => {}
                Some(before) => {
                    clash = clash.or_else(|| self.clash(role, before, &now).or_else(|| self.clash(role, &now, before)));
                    self.current[nth] = None;
                }
                None => {
                    let fresh_steps = &self.steps[self.kept_steps..];
                    self.size += fresh_steps.iter().map(|(_, joint)| ENTRY_COST + joint.len()).sum::<usize>();
                    self.size += now.legal.as_ref().map_or(0, Vec::len);
                    self.kept_steps = self.steps.len();
                    self.situations[view] = Some(now);
                }
            }
        }
        clash
    }

    /// Something that is so in `with`, and not in `without`.
    fn clash(&self, role: Role, with: &Situation, without: &Situation) -> Option<Clash> {
        let action = match (&with.legal, without.legal.as_ref()?) {
            (Some(moves), others) => Some(*moves.iter().find(|action| others.binary_search(action).is_err())?),
            (None, _) => None,
        };
        Some(Clash { role, action, with: self.way(with.step), without: self.way(without.step) })
    }

    fn way(&self, last: Option<usize>) -> Vec<Move> {
        let steps: Vec<usize> = std::iter::successors(last, |&step| self.steps[step].0).collect();
        steps.into_iter().rev().flat_map(|step| &self.steps[step].1).copied().collect()
    }
}
