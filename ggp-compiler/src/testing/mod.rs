//! What the tests of several stages share.

pub(crate) mod generator;
pub(crate) mod positions;
pub(crate) mod properties;

/// Two pieces on a ring that change their kind as they move, so that moves share places in the sampler.
pub(crate) const PIECES: &str = "(role solo) (init (at 0 slow)) (init (at 3 fast)) (init (step 0))
    (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 0)
    (becomes slow fast) (becomes fast back) (becomes back slow)
    (<= (reach slow ?a ?b) (or (succ ?a ?b) (succ ?b ?a)))
    (<= (reach fast ?a ?c) (succ ?a ?b) (or (succ ?b ?c) (succ ?c ?a)))
    (<= (reach back ?a ?c) (succ ?b ?a) (or (succ ?c ?b) (succ ?a ?c)))
    (<= (taken ?a) (true (at ?a ?k)))
    (<= (legal solo (go ?k ?a ?b)) (true (at ?a ?k)) (reach ?k ?a ?b) (not (taken ?b)))
    (<= (left ?a) (does solo (go ?k ?a ?b)))
    (<= (next (at ?b ?j)) (does solo (go ?k ?a ?b)) (becomes ?k ?j))
    (<= (next (at ?a ?k)) (true (at ?a ?k)) (not (left ?a)))
    (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
    (<= terminal (true (step 7)))
    (<= (goal solo 100) (taken 1))";

/// A game with a move for each setting of some wheels, which have these numbers of digits. That rule is on line 2.
pub(crate) fn dial(wheels: &[usize]) -> String {
    let each = |part: &dyn Fn(usize) -> String| (0..wheels.len()).map(part).collect::<String>();
    let digits = each(&|wheel| (0..wheels[wheel]).map(|digit| format!("(d{wheel} {digit}) ")).collect());
    let (setting, body) = (each(&|wheel| format!(" ?v{wheel}")), each(&|wheel| format!(" (d{wheel} ?v{wheel})")));
    format!(
        "(role r) (next done) (<= terminal (true done)) (goal r 100) {digits}\n(<= (legal r (dial{setting})){body})"
    )
}
