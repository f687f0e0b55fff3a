//! Factors a sum of products: `a·b + a·c` becomes `a·(b + c)`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Circuit, Signal, Signals};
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
        let mut counts: FxHashMap<Signal, u32> = FxHashMap::default();
        products.iter().flatten().for_each(|&signal| *counts.entry(signal).or_default() += 1);
        let mut groups: FxIndexMap<Option<Signal>, Vec<Signals>> = FxIndexMap::default();
        for product in products {
            let commonest = product.iter().copied().max_by_key(|signal| (counts[signal], Reverse(*signal)));
            groups.entry(commonest).or_default().push(product);
        }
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
