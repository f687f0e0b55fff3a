//! Strongly connected components, without recursion: a ground program can be millions deep.

/// Calls `found` with each component that `roots` reach, after all the components that it reaches,
/// and with whether it holds a cycle. Nodes are the numbers below `count`.
pub(crate) fn for_each_component<I: Iterator<Item = usize>>(
    count: usize,
    roots: impl IntoIterator<Item = usize>,
    successors: impl Fn(usize) -> I,
    mut found: impl FnMut(&[usize], bool),
) {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    struct Visit<I> {
        node: usize,
        successors: I,
        /// Where the node stands in `open`, counted from 1.
        place: u32,
        reads_itself: bool,
    }

    let mut lowest = vec![UNSEEN; count];
    let mut open = Vec::new();
    let mut path: Vec<Visit<I>> = Vec::new();
    for root in roots {
        let mut entering = (lowest[root] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                open.push(node);
                lowest[node] = open.len() as u32;
                path.push(Visit { node, successors: successors(node), place: lowest[node], reads_itself: false });
            }
            let Some(visit) = path.last_mut() else { break };
            let node = visit.node;
            match visit.successors.next() {
                Some(next) if lowest[next] == UNSEEN => entering = Some(next),
                Some(next) => {
                    visit.reads_itself |= next == node;
                    lowest[node] = lowest[node].min(lowest[next]);
                }
                None => {
                    if lowest[node] == visit.place {
                        let start = visit.place as usize - 1;
                        // Latest first puts most members after what they read.
                        open[start..].reverse();
                        found(&open[start..], visit.reads_itself || open.len() - start > 1);
                        open.drain(start..).for_each(|member| lowest[member] = DONE);
                    }
                    path.pop();
                    if let Some(parent) = path.last() {
                        lowest[parent.node] = lowest[parent.node].min(lowest[node]);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_after_what_they_reach() {
        let edges: [&[usize]; 6] = [&[1], &[2, 4], &[1, 3], &[3], &[], &[0]];
        let mut found = Vec::new();
        for_each_component(6, [0], |node| edges[node].iter().copied(), |c, cyclic| found.push((c.to_vec(), cyclic)));
        assert_eq!(found, [(vec![3], true), (vec![4], false), (vec![2, 1], true), (vec![0], false)]);
    }
}
