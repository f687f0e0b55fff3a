//! NEAT's genes (Stanley and Miikkulainen, 2002): links that carry the number of the innovation that made them.

use ggp_runtime::Rng;
use rustc_hash::FxHashMap;

use crate::published::trained::network::{Network, normal};

/// The chances that an offspring gains a node, and a link.
const NEW_NODE: f64 = 0.03;
const NEW_LINK: f64 = 0.5;
/// The chance that a weight changes, and the deviation of a change or of a new weight.
const NEW_WEIGHT: f64 = 0.25;
const WEIGHT_STEP: f32 = 0.2;
/// In a distance, what the mean difference of weights counts for. An unmatched gene counts for 1.
const WEIGHT_IMPORTANCE: f32 = 0.4;

/// The history of structure, by which the same change gets the same number in any genome.
///
/// Nodes are numbered from the inputs, and the output comes next.
pub(super) struct Innovations {
    inputs: usize,
    /// Where each node lies, from 0 for an input to 1 for the output. Links only go up, so there is no cycle.
    heights: Vec<f64>,
    links: FxHashMap<[usize; 2], usize>,
    /// The node that splits each link.
    splits: FxHashMap<usize, usize>,
}

impl Innovations {
    pub fn new(inputs: usize) -> Self {
        let heights = std::iter::repeat_n(0.0, inputs).chain([1.0]).collect();
        Self { inputs, heights, links: FxHashMap::default(), splits: FxHashMap::default() }
    }

    fn gene(&mut self, ends: [usize; 2], weight: f32) -> Gene {
        let next = self.links.len();
        Gene { innovation: *self.links.entry(ends).or_insert(next), ends, weight, is_enabled: true }
    }

    /// `None` if the link is too short to halve.
    fn split(&mut self, gene: &Gene) -> Option<usize> {
        let [low, high] = gene.ends.map(|node| self.heights[node]);
        let height = Some(low.midpoint(high)).filter(|&height| low < height && height < high)?;
        Some(*self.splits.entry(gene.innovation).or_insert_with(|| {
            self.heights.push(height);
            self.heights.len() - 1
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Gene {
    innovation: usize,
    ends: [usize; 2],
    weight: f32,
    is_enabled: bool,
}

/// Genes in the order of their innovations.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Genome(Vec<Gene>);

impl Genome {
    /// The first `linked` inputs linked to the output, and no hidden node. Evolution brings in the rest.
    pub fn minimal(linked: usize, innovations: &mut Innovations, rng: &mut Rng) -> Self {
        let output = innovations.inputs;
        Self(
            (0..linked.min(output)).map(|input| innovations.gene([input, output], WEIGHT_STEP * normal(rng))).collect(),
        )
    }

    fn find(&self, innovation: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&innovation, |gene| gene.innovation)
    }

    fn matching(&self, gene: &Gene) -> Option<&Gene> {
        self.find(gene.innovation).ok().map(|at| &self.0[at])
    }

    fn insert(&mut self, gene: Gene) {
        if let Err(at) = self.find(gene.innovation) {
            self.0.insert(at, gene);
        }
    }

    /// The compatibility distance. Excess and disjoint genes count alike.
    pub fn distance(&self, other: &Self) -> f32 {
        let differences = self.0.iter().filter_map(|gene| Some((other.matching(gene)?.weight - gene.weight).abs()));
        let (matched, difference) =
            differences.fold((0, 0.0), |(count, sum), difference| (count + 1, sum + difference));
        let unmatched = self.0.len() + other.0.len() - 2 * matched;
        unmatched as f32 + WEIGHT_IMPORTANCE * difference / matched.max(1) as f32
    }

    /// The structure of this, the fitter parent, with the weight of each matching gene from either.
    pub fn cross(&self, other: &Self, rng: &mut Rng) -> Self {
        let inherit = |gene: &Gene| match other.matching(gene) {
            Some(theirs) if rng.below(2) == 0 => Gene { weight: theirs.weight, ..*gene },
            _ => *gene,
        };
        Self(self.0.iter().map(inherit).collect())
    }

    pub fn mutate(&mut self, innovations: &mut Innovations, rng: &mut Rng) {
        for gene in &mut self.0 {
            if rng.fraction() < NEW_WEIGHT {
                gene.weight += WEIGHT_STEP * normal(rng);
            }
        }
        if rng.fraction() < NEW_NODE {
            self.add_node(rng.below(self.0.len()), innovations);
        }
        if rng.fraction() < NEW_LINK {
            let (nodes, pick) = (self.nodes(innovations), rng.below(self.0.len() + innovations.inputs));
            // Any input, or the source of a link that is there, which may be a hidden node.
            let source = self.0.get(pick).map_or_else(|| pick - self.0.len(), |gene| gene.ends[0]);
            let target = nodes[rng.below(nodes.len())];
            if innovations.heights[source] < innovations.heights[target] {
                self.insert(innovations.gene([source, target], WEIGHT_STEP * normal(rng)));
            }
        }
    }

    /// Puts a node in place of a link. The link into it weighs 1 and the one out keeps the weight, so little changes.
    fn add_node(&mut self, at: usize, innovations: &mut Innovations) {
        let old = self.0[at];
        if let Some(node) = old.is_enabled.then(|| innovations.split(&old)).flatten() {
            self.0[at].is_enabled = false;
            self.insert(innovations.gene([old.ends[0], node], 1.0));
            self.insert(innovations.gene([node, old.ends[1]], old.weight));
        }
    }

    /// The hidden nodes and the output, from the lowest.
    fn nodes(&self, innovations: &Innovations) -> Vec<usize> {
        let mut nodes: Vec<usize> = self.0.iter().map(|gene| gene.ends[1]).collect();
        nodes.sort_unstable_by(|&a, &b| innovations.heights[a].total_cmp(&innovations.heights[b]).then(a.cmp(&b)));
        nodes.dedup();
        nodes
    }

    pub fn network(&self, innovations: &Innovations) -> Network {
        let nodes = self.nodes(innovations);
        let places: FxHashMap<usize, usize> = nodes.iter().copied().zip(0..).collect();
        let mut links = vec![Vec::new(); nodes.len()];
        for &Gene { ends: [from, to], weight, .. } in self.0.iter().filter(|gene| gene.is_enabled) {
            links[places[&to]].push((places.get(&from).map_or(from, |place| innovations.inputs + place), weight));
        }
        Network(links)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linear(innovations: &mut Innovations, weights: [f32; 2]) -> Genome {
        Genome(vec![innovations.gene([0, 2], weights[0]), innovations.gene([1, 2], weights[1])])
    }

    #[test]
    fn the_same_split_gets_the_same_numbers_and_others_set_genomes_apart() {
        let mut innovations = Innovations::new(2);
        let [mut a, mut b, mut c] =
            [[1.0, 2.0], [1.0, 2.0], [2.0, 6.0]].map(|weights| linear(&mut innovations, weights));
        a.add_node(1, &mut innovations);
        c.add_node(0, &mut innovations);
        b.add_node(1, &mut innovations);
        let numbers = |genome: &Genome| genome.0.iter().map(|gene| gene.innovation).collect::<Vec<_>>();
        assert_eq!([&a, &b, &c].map(numbers), [[0, 1, 2, 3], [0, 1, 2, 3], [0, 1, 4, 5]]);
        // Four genes have no match, and the two that have differ by 2.5 in the mean.
        assert_eq!([a.distance(&b), a.distance(&c)], [0.0, 4.0 + 0.4 * 2.5]);
        assert_eq!(numbers(&c.cross(&a, &mut Rng::new(0))), [0, 1, 4, 5]);
        assert_eq!(a.network(&innovations), Network(vec![vec![(1, 1.0)], vec![(0, 1.0), (2, 2.0)]]));
    }

    #[test]
    fn no_mutation_makes_a_cycle() {
        let (mut innovations, mut rng) = (Innovations::new(3), Rng::new(1));
        let mut genome = Genome::minimal(2, &mut innovations, &mut rng);
        (0..2000).for_each(|_| genome.mutate(&mut innovations, &mut rng));
        let network = genome.network(&innovations);
        assert!(network.0.len() > 10 && network.is_sound(3));
    }
}
