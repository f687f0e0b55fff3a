//! The recursion of alpha-beta.

use std::cmp::Reverse;

use super::transpositions::{Entry, FAR, TO_THE_END, Transpositions};
use super::{Memory, Options};
use crate::search::{Budget, Digit, Evaluator, Frame, Seat, key_of, key_without};
use crate::{Move, Role, Scores};

/// Estimates stay this far inside the scale, so that a real win or loss outranks them.
const ESTIMATE_MARGIN: f32 = 0.5;
/// The most that a move is worth if some replies to it were not searched: more than any estimate, and less than a win.
const UNREFUTED: f32 = 100.0 - ESTIMATE_MARGIN / 2.0;
/// With reductions, this many moves are searched in full at once, and a line has this many steps that cost no depth.
const FULL_MOVES: usize = 3;
const MOST_EXTENSIONS: u32 = 16;
/// Beyond this many joint replies to one move, the rest are not searched.
const MOST_REPLIES: usize = 1 << 16;

/// One search. Its functions return `None` when the budget ends, and otherwise a value that is exact
/// if it lies within the window and a bound if it does not.
pub(super) struct Search<'a> {
    pub options: Options,
    pub evaluator: &'a mut dyn Evaluator,
    pub seat: &'a mut Seat,
    pub memory: &'a mut Memory,
    pub table: &'a Transpositions,
    pub budget: &'a mut Budget,
    /// How often a value was taken that depends on a horizon.
    pub estimates: u64,
    /// The forced steps on the current line that cost no depth.
    pub extensions: u32,
    /// The best of the root's moves that the current round has finished.
    pub leader: Option<(f32, usize)>,
    /// How many of them it has finished.
    pub finished: usize,
    /// The most steps below the state being searched on which its value so far rests.
    reach: u32,
}

impl<'a> Search<'a> {
    pub fn new(
        options: Options,
        evaluator: &'a mut dyn Evaluator,
        seat: &'a mut Seat,
        memory: &'a mut Memory,
        table: &'a Transpositions,
        budget: &'a mut Budget,
    ) -> Self {
        let (estimates, extensions, leader, finished, reach) = Default::default();
        Self { options, evaluator, seat, memory, table, budget, estimates, extensions, leader, finished, reach }
    }

    pub(super) fn play(&mut self, frame: &mut Frame, number: usize) -> Option<()> {
        self.budget.has_more().then(|| {
            self.budget.spend(1);
            frame.play(&mut *self.seat.machine, number);
        })
    }

    /// The score in a state in which play ends. Where the engine gave up, play only seems to end, and nothing is known.
    fn goal(&mut self) -> f32 {
        let (machine, own) = (&mut *self.seat.machine, self.seat.role);
        let score = machine.goal(own);
        if !self.memory.is_only_a_guarantee {
            let mut rivals = Role::all(machine.role_count()).filter(|&it| it != own && Some(it) != self.memory.chance);
            self.memory.is_only_a_guarantee = rivals.any(|rival| machine.goal(rival) + score != Scores::MAX);
        }
        if machine.failure().is_some() {
            self.estimates += 1;
            return 50.0;
        }
        f32::from(score)
    }

    fn exact(&mut self) -> Option<f32> {
        // An evaluator's certainty may rest on any number of steps.
        self.evaluator.exact(self.seat.machine.state(), self.seat.role).inspect(|_| self.reach = FAR)
    }

    /// Runs `search` on the state one step down, and keeps track of how far that reaches.
    pub(super) fn below<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let above = std::mem::take(&mut self.reach);
        let found = search(self);
        self.reach = above.max(self.reach + 1).min(FAR);
        found
    }

    /// The key of the machine's state for a search to `depth`, and the greatest reach of an entry that is true of it.
    ///
    /// A search that should end before any rule reads the step counter shares its entry with other steps.
    fn key(&self, depth: u32) -> (u64, u32) {
        let state = self.seat.machine.state();
        let shared = self.memory.counter.as_ref().and_then(|counter| {
            let room = counter.room(state)?.min(FAR - 1);
            (depth + self.options.quiescence <= room).then(|| (key_without(&counter.bits, state), room))
        });
        shared.unwrap_or_else(|| (key_of(state), FAR))
    }

    /// The value of a state that needs no search: the game is over, or the evaluator is certain.
    fn settled(&mut self) -> Option<f32> {
        if self.seat.machine.is_terminal() { Some(self.goal()) } else { self.exact() }
    }

    fn estimate(&mut self) -> f32 {
        self.estimates += 1;
        let estimate = self.evaluator.evaluate(&mut *self.seat.machine, self.seat.role, &mut self.seat.rng);
        let estimate = self.options.grain.map_or(estimate, |grain| (estimate / grain).round() * grain);
        if estimate.is_nan() { 50.0 } else { estimate.clamp(ESTIMATE_MARGIN, 100.0 - ESTIMATE_MARGIN) }
    }

    /// The best of the root's moves, as for [`Self::own_moves`]. If the budget ends first, `leader` has what was found.
    pub fn round(&mut self, root: &mut Frame, order: &[usize], depth: u32) -> Option<(f32, usize)> {
        (self.estimates, self.extensions, self.leader, self.finished) = (0, 0, None, 0);
        for &pick in order {
            let floor = self.leader.map_or(0.0, |(value, _)| value);
            if floor >= 100.0 && self.options.prunes {
                break;
            }
            let found = self.own_moves(root, &[pick], None, depth, [floor, 100.0])?;
            self.leader = self.leader.filter(|leader| leader.0 >= found.0).or(Some(found));
            self.finished += 1;
        }
        self.leader
    }

    /// The value after a joint move, which is the `nth` that this role tries if `is_own`, and else that the others do.
    fn value_after(
        &mut self,
        frame: &mut Frame,
        number: usize,
        (nth, is_own): (usize, bool),
        depth: u32,
        window: [f32; 2],
    ) -> Option<f32> {
        if let Some(dice) = self.dice(frame) {
            return self.expectation(frame, number, dice, depth);
        }
        if self.options.reduces && nth >= FULL_MOVES && depth >= 2 {
            let [alpha, beta] = window;
            let test = if is_own { [alpha, alpha.next_up()] } else { [beta.next_down(), beta] };
            self.play(frame, number)?;
            let reduced = depth.saturating_sub(if nth >= 4 * FULL_MOVES { 3 } else { 2 });
            let value = self.below(|this| this.value(reduced, test))?;
            if if is_own { value <= alpha } else { value >= beta } {
                return Some(value);
            }
        }
        let is_free = self.options.reduces && frame.width() == 1 && self.extensions < MOST_EXTENSIONS;
        self.play(frame, number)?;
        self.extensions += u32::from(is_free);
        let value = self.below(|this| this.value(depth - u32::from(!is_free), window));
        self.extensions -= u32::from(is_free);
        value
    }

    pub(super) fn value(&mut self, depth: u32, [alpha, beta]: [f32; 2]) -> Option<f32> {
        if depth == 0 {
            return self.quiet_value(self.options.quiescence, None, [alpha, beta]);
        }
        if let Some(value) = self.exact() {
            return Some(value);
        }
        let (key, room) = self.key(depth);
        let known = self.table.get(key).and_then(|entry| {
            if !entry.is_conclusive() {
                return Some(entry);
            }
            self.table.get_conclusive(key, self.memory.identity(self.seat.machine.state(), room < FAR))
        });
        if let Some(Entry { value, bounds: [is_floor, is_ceiling], depth: known_depth, reach, .. }) = known
            && known_depth >= depth
            && reach <= room
            && (is_floor && (is_ceiling || value >= beta) || is_ceiling && value <= alpha)
        {
            self.estimates += u64::from(known_depth != TO_THE_END);
            self.reach = reach;
            return Some(value);
        }
        let Some(mut frame) = self.memory.frames.open(&mut *self.seat.machine) else { return Some(self.goal()) };
        let (estimates, hint) = (self.estimates, known.map(|entry| entry.best));
        let order = self.own_order(&frame, hint);
        let (value, best) = self.own_moves(&mut frame, &order, hint, depth, [alpha, beta])?;
        self.memory.spare_lists.push(order);
        let depth = if estimates == self.estimates { TO_THE_END } else { depth };
        // A value that came to rest on the counter after all is true of this step alone, so only its move is shared.
        let reach = if self.reach <= room { self.reach } else { FAR };
        let entry = Entry { value, bounds: [value > alpha, value < beta], depth, reach, best };
        if entry.is_conclusive() && self.options.uses_table {
            self.table.insert_conclusive(key, self.memory.identity(&frame.state, room < FAR), entry);
        }
        self.table.insert(key, entry);
        self.memory.frames.close(frame);
        Some(value)
    }

    /// An empty list that has most likely been used before, so that a node allocates nothing.
    fn spare_list(&mut self) -> Vec<usize> {
        let mut list = self.memory.spare_lists.pop().unwrap_or_default();
        list.clear();
        list
    }

    fn own_order(&mut self, frame: &Frame, hint: Option<usize>) -> Vec<usize> {
        let (role, moves) = (self.seat.role, &frame.legal[self.seat.role.index()]);
        let hinted = hint.map(|number| frame.digit(role).of(number));
        let mut order = self.spare_list();
        order.extend(0..moves.len());
        let cutoffs = &self.memory.cutoffs;
        order.sort_unstable_by_key(|&pick| (Reverse((Some(pick) == hinted, cutoffs.get(role, moves[pick]))), pick));
        order
    }

    /// The best of this role's moves, with the number of the joint move that answers it best.
    pub fn own_moves(
        &mut self,
        frame: &mut Frame,
        order: &[usize],
        hint: Option<usize>,
        depth: u32,
        [mut alpha, beta]: [f32; 2],
    ) -> Option<(f32, usize)> {
        let Digit { place, count: own } = frame.digit(self.seat.role);
        let mut replies = self.replies(frame, hint);
        let joint = |reply: usize, pick: usize| reply.saturating_add(pick.saturating_mul(place));
        let highest = if frame.width() / own > MOST_REPLIES { UNREFUTED } else { 100.0 };
        self.memory.is_only_a_guarantee |= own > 1 && replies.len() > 1;
        let mut best = (-1.0, 0);
        for (nth, &pick) in order.iter().enumerate() {
            let (mut worst, mut refutation) = (101.0_f32, 0);
            for (index, &reply) in replies.iter().enumerate() {
                let window = if self.options.prunes { [alpha, beta.min(worst)] } else { [-1.0, 101.0] };
                let rank = if replies.len() == 1 { (nth, true) } else { (index, false) };
                let value = self.value_after(frame, joint(reply, pick), rank, depth, window)?;
                if value < worst {
                    (worst, refutation) = (value, index);
                }
                if self.options.prunes && worst <= alpha {
                    self.credit(frame, false, depth);
                    break;
                }
            }
            worst = worst.min(highest);
            if worst > best.0 {
                best = (worst, joint(replies[refutation], pick));
            }
            replies.swap(0, refutation);
            alpha = alpha.max(worst);
            if self.options.prunes && alpha >= beta {
                self.credit(frame, true, depth);
                break;
            }
        }
        self.memory.spare_lists.push(replies);
        Some(best)
    }

    /// The numbers of the joint moves in which this role makes its first move, the most promising first.
    fn replies(&mut self, frame: &mut Frame, hint: Option<usize>) -> Vec<usize> {
        let Digit { place, count: own } = frame.digit(self.seat.role);
        let count = frame.width() / own;
        self.estimates += u64::from(count > MOST_REPLIES);
        let (mut replies, dice) = (self.spare_list(), self.dice(frame));
        let numbers = (0..count.min(MOST_REPLIES)).map(|n| n / place * place * own + n % place);
        let hinted = hint.map(|number| number - number / place % own * place);
        let Memory { ranked, cutoffs, .. } = self.memory;
        ranked.clear();
        ranked.extend(numbers.filter(|&number| dice.is_none_or(|dice| dice.of(number) == 0)).map(|number| {
            frame.select(number);
            let moves = Role::all(frame.joint.len()).zip(&frame.joint);
            (Reverse((Some(number) == hinted, moves.map(|(role, &it)| u64::from(cutoffs.get(role, it))).sum())), number)
        }));
        ranked.sort_unstable();
        replies.extend(ranked.iter().map(|&(_, number)| number));
        replies
    }

    /// Remembers that this role's last move, or the others', caused a cutoff.
    fn credit(&mut self, frame: &Frame, is_own: bool, depth: u32) {
        self.memory.has_pruned = true;
        for (role, &action) in Role::all(frame.joint.len()).zip(&frame.joint) {
            if self.options.uses_history && (role == self.seat.role) == is_own {
                let count = self.memory.cutoffs.get_mut(role, action);
                *count = count.saturating_add(depth * depth);
            }
        }
    }

    /// The value at the horizon, where the mover may stand or make a move that gains a swing.
    fn quiet_value(&mut self, depth: u32, standing: Option<f32>, mut window: [f32; 2]) -> Option<f32> {
        if let Some(value) = self.settled() {
            return Some(value);
        }
        if depth == 0 {
            return Some(standing.unwrap_or_else(|| self.estimate()));
        }
        let Some(mut frame) = self.memory.frames.open(&mut *self.seat.machine) else { return Some(self.goal()) };
        if self.options.reduces && frame.width() == 1 {
            self.play(&mut frame, 0)?;
            self.memory.frames.close(frame);
            return self.below(|this| this.quiet_value(depth - 1, None, window));
        }
        let standing = standing.unwrap_or_else(|| self.estimate());
        // Near either end of the scale, the same gain in play moves an estimate less.
        let (mut best, swing) = (standing, self.options.swing * standing * (100.0 - standing) / 2_500.0);
        if let Some(mover) = frame.mover().filter(|_| self.dice(&frame).is_none()) {
            let (side, sign) = if mover == self.seat.role { (0, 1.0) } else { (1, -1.0) };
            for number in 0..frame.width() {
                if sign * best > sign * window[side] {
                    window[side] = best;
                }
                if window[0] >= window[1] {
                    break;
                }
                self.play(&mut frame, number)?;
                let after = self.below(|this| this.settled().unwrap_or_else(|| this.estimate()));
                if sign * (after - standing) >= swing {
                    frame.play(&mut *self.seat.machine, number);
                    let value = self.below(|this| this.quiet_value(depth - 1, Some(after), window))?;
                    best = sign * f32::max(sign * best, sign * value);
                }
            }
        }
        self.memory.frames.close(frame);
        Some(best)
    }

    /// The joint move numbered `best`, and then the table's best moves, for as long as chance has no choice.
    pub fn line(&mut self, root: &mut Frame, best: usize, depth: u32) -> Vec<Vec<Move>> {
        if self.dice(root).is_some() {
            return Vec::new();
        }
        root.play(&mut *self.seat.machine, best);
        let mut line = vec![root.joint.clone()];
        while line.len() < depth as usize
            && let Some(entry) = self.table.get(self.key(depth - line.len() as u32).0)
            && let Some(mut frame) = self.memory.frames.open(&mut *self.seat.machine)
            && self.dice(&frame).is_none()
        {
            frame.play(&mut *self.seat.machine, entry.best);
            line.push(frame.joint);
        }
        line
    }
}
