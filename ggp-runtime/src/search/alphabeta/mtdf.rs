//! MTD(f) (Plaat, Schaeffer, Pijls and de Bruin, 1996): a value from a series of yes-or-no searches.

use super::search::Search;
use crate::search::Frame;

impl Search<'_> {
    /// As [`Self::round`], but each search only asks whether the value reaches a guess, and its answer is the next guess.
    ///
    /// Every answer tightens a bound, so this ends even if the evaluator does not repeat itself.
    pub fn converge(&mut self, root: &mut Frame, order: &[usize], depth: u32) -> Option<(f32, usize)> {
        let mut guess = self.leader.take().map_or(50.0, |(value, _)| value);
        (self.estimates, self.extensions) = (0, 0);
        let (role, mut order) = (self.seat.role.index(), order.to_vec());
        let (mut floor, mut ceiling) = (0.0_f32, 100.0);
        loop {
            let test = guess.max(floor.next_up());
            let (value, best) = self.own_moves(root, &order, None, depth, [test.next_down(), test])?;
            if value >= test {
                (floor, self.leader) = (value, Some((value, best)));
                root.select(best);
                order.sort_by_key(|&pick| root.legal[role][pick] != root.joint[role]);
            } else {
                ceiling = value;
            }
            if floor >= ceiling {
                return Some(*self.leader.get_or_insert((value, best)));
            }
            guess = value;
        }
    }
}
