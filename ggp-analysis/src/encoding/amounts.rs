//! Counters and quantities, each as one number.

use ggp_runtime::Term;

use super::layout::MOST_PLANES_A_RELATION;
use crate::Analysis;

/// Facts of which one holds at a time, and which stand for one number.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Amount {
    /// The facts with a gap for the number, such as `(step _)`.
    pub pattern: Term,
    /// Each fact with its value, in ascending order up to 1. A counter starts at 0, and a quantity just above.
    pub values: Vec<(usize, f32)>,
}

impl Amount {
    /// The counters and the quantities among `facts`, which come in order, each with its number.
    pub(super) fn all(analysis: &Analysis, facts: &[(usize, &Term)]) -> Vec<Self> {
        let counters = analysis.counters.iter().map(|counter| {
            let own = facts.iter().filter(|(_, term)| term.shape() == counter.relation);
            // A sampled counter may go on past the last step that random play reached.
            let mut later = counter.facts.len()..;
            let steps =
                own.filter_map(|&(fact, term)| Some((fact, counter.step(term).or_else(|| later.next())? as i64)));
            Self::scaled(&counter.relation, steps.collect(), 0.0)
        });
        let shapes: Vec<_> = analysis.quantities.iter().map(|quantity| quantity.pattern.shape()).collect();
        let is_small = |shape: &Term| shapes.iter().filter(|other| *other == shape).count() <= MOST_PLANES_A_RELATION;
        let small = analysis.quantities.iter().filter(|quantity| is_small(&quantity.pattern.shape()));
        let quantities = small.map(|quantity| {
            let amounts = facts.iter().filter_map(|&(fact, term)| Some((fact, quantity.amount_of(term)?)));
            // None of its facts may hold, which must not look like the least.
            Self::scaled(&quantity.pattern, amounts.collect(), 1.0)
        });
        counters.chain(quantities).flatten().collect()
    }

    /// The value 0 is for the amount that is `margin` below the least.
    fn scaled(pattern: &Term, mut amounts: Vec<(usize, i64)>, margin: f64) -> Option<Self> {
        amounts.sort_by_key(|&(_, amount)| amount);
        let (least, most) = (amounts.first()?.1 as f64 - margin, amounts.last()?.1 as f64);
        let values = amounts.iter().map(|&(fact, amount)| (fact, ((amount as f64 - least) / (most - least)) as f32));
        (least < most).then(|| Self { pattern: pattern.clone(), values: values.collect() })
    }

    /// The highest value among the facts that hold, or 0 if none does.
    pub(super) fn value(&self, holds: impl Fn(usize) -> bool) -> f32 {
        self.values.iter().rfind(|&&(fact, _)| holds(fact)).map_or(0.0, |&(_, value)| value)
    }
}
