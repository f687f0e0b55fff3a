//! Factors a sum of products: `a·b + a·c` becomes `a·(b + c)`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Circuit, Gate, GateId, Netlist, Signal, Signals};
use crate::support::FxIndexMap;

/// Deeper factors are rare, and each level takes stack.
const DEEPEST: usize = 24;

impl Circuit {
    /// The `or` of the `and` of each product.
    pub(crate) fn sum(&mut self, mut products: Vec<Signals>) -> Signal {
        products.retain(|product| !product.contains(&Signal::FALSE));
        for product in &mut products {
            product.retain(|signal| *signal != Signal::TRUE);
            product.sort_unstable();
            product.dedup();
        }
        self.factored(products, DEEPEST)
    }

    fn factored(&mut self, mut products: Vec<Signals>, depth: usize) -> Signal {
        if products.iter().any(Signals::is_empty) {
            return Signal::TRUE;
        }
        // A round can leave products with a new common factor, such as equal sums.
        while depth > 0 && products.len() > 1 {
            let before = products.len();
            products = self.factor_once(products, depth);
            if products.len() == before {
                break;
            }
        }
        let terms: Signals = products.into_iter().map(|product| self.and(product)).collect();
        self.or(terms)
    }

    /// Takes each product's most frequent signal out of all the products that chose the same.
    fn factor_once(&mut self, products: Vec<Signals>, depth: usize) -> Vec<Signals> {
        let groups = by_commonest(products, |product| product);
        let merge = |mut group: Vec<Signals>| {
            let mut common = group[0].clone();
            if group.len() > 1 {
                group.iter().for_each(|product| common.retain(|signal| product.contains(signal)));
                group.iter_mut().for_each(|product| product.retain(|signal| !common.contains(signal)));
                let rest = self.factored(group, depth - 1);
                common.extend((rest != Signal::TRUE && !common.contains(&rest)).then_some(rest));
            }
            common
        };
        groups.into_values().map(merge).collect()
    }
}

impl Netlist {
    /// Factors the sums that sharing has brought out, where nothing else reads their products. Says whether there were any.
    pub(crate) fn factor(&mut self, roots: &[Signal]) -> bool {
        let uses = self.uses(roots.iter().copied());
        for sum in (0..uses.len()).filter(|&gate| uses[gate] > 0) {
            let Gate::And(inputs) = &self.gates[sum] else { continue };
            // A sum is the complement of an `and` of complements.
            let is_product = |input: &Signal| {
                input.is_negated() && uses[input.gate()] == 1 && matches!(self.gates[input.gate()], Gate::And(_))
            };
            let (products, mut terms): (Vec<Signal>, Vec<Signal>) = inputs.iter().copied().partition(is_product);
            let products = products.into_iter().map(|product| (product, Signals::from(self.inputs(product.gate()))));
            for (common, group) in by_commonest(products.collect(), |(_, factors)| factors) {
                let Some(common) = common.filter(|_| group.len() > 1) else {
                    terms.extend(group.iter().map(|(product, _)| product));
                    continue;
                };
                let rests = group.into_iter().map(|(_, mut factors)| {
                    factors.retain(|factor| *factor != common);
                    !self.product(factors)
                });
                let rests = rests.collect();
                let any = !self.product(rests);
                terms.push(!self.product([common, any].into_iter().collect()));
            }
            if terms.len() < self.inputs(GateId::new(sum)).len() {
                self.gates[sum] = Gate::And(terms.into());
            }
        }
        self.gates.len() > uses.len()
    }

    fn product(&mut self, factors: Signals) -> Signal {
        if let [only] = factors[..] {
            return only;
        }
        self.gates.push(Gate::And(factors));
        Signal::of(GateId::new(self.gates.len() - 1))
    }
}

/// Sorts products by the one of their `factors` that most of them have.
fn by_commonest<P>(products: Vec<P>, factors: impl Fn(&P) -> &Signals) -> FxIndexMap<Option<Signal>, Vec<P>> {
    let mut counts: FxHashMap<Signal, u32> = FxHashMap::default();
    products.iter().flat_map(&factors).for_each(|&signal| *counts.entry(signal).or_default() += 1);
    let mut groups: FxIndexMap<_, Vec<P>> = FxIndexMap::default();
    for product in products {
        let commonest = factors(&product).iter().copied().max_by_key(|signal| (counts[signal], Reverse(*signal)));
        groups.entry(commonest).or_default().push(product);
    }
    groups
}
