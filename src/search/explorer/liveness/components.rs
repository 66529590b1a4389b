//! Untrusted. Strongly connected components of a product, nested as Streett pairs require, and the
//! ranks that they give.
//!
//! Tarjan's algorithm finishes a component after all that it leads to, so each gets the least rank
//! that its edges allow. That depends on the graph alone, and not on how its states are numbered.

use fixedbitset::FixedBitSet;

use super::graph::{Extent, Graph};
use super::lasso;
use super::product::{Node, Obstacle, Product};
use checker::reference::liveness::Case;
use language::Monitor;

pub(crate) enum Outcome {
    Holds(Measures),
    /// The states of a behavior that breaks the property, and the index of the one after the last.
    Lasso(Vec<usize>, usize),
    Unknown(Obstacle),
}

/// For each level, a rank and a pair for each node of the product.
pub(crate) struct Measures {
    pub width: usize,
    pub levels: Vec<Vec<[u32; 2]>>,
}

enum Stop {
    /// A component that meets every pair, once the requests of these pairs are dropped.
    Fair(Vec<Node>, Vec<usize>),
    Unknown(Obstacle),
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        Self::Unknown(obstacle)
    }
}

/// The product must have fewer than 2^31 nodes. Only a graph without a frontier gets measures.
pub(crate) fn decide(graph: &Graph, extent: Extent, case: &Case, monitor: &Monitor) -> Outcome {
    let product = Product::new(graph, extent, case, monitor);
    let none = || FixedBitSet::with_capacity(product.pairs);
    let mut search = Components {
        product: &product,
        marks: vec![0; product.len()],
        finished: 0,
        levels: Vec::from_iter(
            (extent.expanded == extent.known).then(|| vec![[0; 2]; product.len()]),
        ),
        dropped: Vec::new(),
        requested: none(),
        always_requested: none(),
        answered: none(),
    };
    match search.decompose(&mut product.initial()) {
        Ok(()) => Outcome::Holds(Measures { width: product.width, levels: search.levels }),
        Err(Stop::Unknown(obstacle)) => Outcome::Unknown(obstacle),
        Err(Stop::Fair(component, dropped)) => match lasso::through(&product, &component, &dropped)
        {
            Ok((states, back_to)) => Outcome::Lasso(states, back_to),
            Err(obstacle) => Outcome::Unknown(obstacle),
        },
    }
}

/// In a mark: the rest is the number of the node's component. It compares above any open node's mark.
const FINISHED: u32 = 1 << 31;

struct Components<'p> {
    product: &'p Product<'p>,
    /// Zero if unvisited; for an open node, one more than its place on the stack of open nodes.
    marks: Vec<u32>,
    finished: u32,
    /// Empty if no measures are wanted.
    levels: Vec<Vec<[u32; 2]>>,
    /// The pair of each component that this search is inside.
    dropped: Vec<usize>,
    requested: FixedBitSet,
    always_requested: FixedBitSet,
    answered: FixedBitSet,
}

struct Frame {
    mark: u32,
    /// The least mark that is known to be reachable.
    low: u32,
    /// Where this node's targets start among those that are still to be looked at.
    targets: usize,
}

impl Components<'_> {
    fn decompose(&mut self, roots: &mut dyn Iterator<Item = Node>) -> Result<(), Stop> {
        let first = FINISHED | self.finished;
        let (mut open, mut frames, mut targets) = (Vec::new(), Vec::<Frame>::new(), Vec::new());
        for root in roots {
            targets.push(root);
            while !targets.is_empty() || !frames.is_empty() {
                if let Some(done) = frames.pop_if(|frame| frame.targets == targets.len()) {
                    if done.low == done.mark {
                        self.finish(&open[done.mark as usize - 1..], first)?;
                        open.truncate(done.mark as usize - 1);
                    } else if let Some(parent) = frames.last_mut() {
                        parent.low = parent.low.min(done.low);
                    }
                    continue;
                }
                let node = targets.pop().expect("the top frame has a target left");
                match (self.marks[node as usize], frames.last_mut()) {
                    (0, _) => {
                        open.push(node);
                        let (mark, start) = (open.len() as u32, targets.len());
                        self.marks[node as usize] = mark;
                        let mut low = mark;
                        self.product.edges(node, &self.dropped, |target, _| {
                            match self.marks[target as usize] {
                                0 => targets.push(target),
                                seen => low = low.min(seen),
                            }
                        })?;
                        frames.push(Frame { mark, low, targets: start });
                    }
                    (seen, Some(frame)) => frame.low = frame.low.min(seen),
                    (_, None) => {}
                }
            }
        }
        Ok(())
    }

    /// Gives a component its pair and its rank. Components from `first` on are its peers.
    fn finish(&mut self, members: &[Node], first: u32) -> Result<(), Stop> {
        let (mark, level) = (FINISHED | self.finished, self.dropped.len());
        self.finished += 1;
        members.iter().for_each(|&node| self.marks[node as usize] = mark);
        self.requested.clear();
        self.answered.clear();
        self.always_requested.insert_range(..);
        let mut has_cycle = false;
        for &node in members {
            self.product.edges(node, &self.dropped, |target, step| {
                if self.marks[target as usize] == mark {
                    has_cycle = true;
                    self.requested.union_with(&step.requests);
                    self.always_requested.intersect_with(&step.requests);
                    self.answered.union_with(&step.responses);
                }
            })?;
        }
        // A pair that every edge requests needs no further level.
        let last = self.always_requested.difference(&self.answered).next();
        let pair = match last.or_else(|| self.requested.difference(&self.answered).next()) {
            Some(pair) => pair,
            None if has_cycle => return Err(Stop::Fair(members.to_vec(), self.dropped.clone())),
            None => 0,
        };

        let (mut rank, ranked) = (1, if self.levels.is_empty() { &[] } else { members });
        for &node in ranked {
            self.product.edges(node, &self.dropped, |target, step| {
                if (first..mark).contains(&self.marks[target as usize]) {
                    let [their_rank, their_pair] = self.levels[level][target as usize];
                    let may_tie = step.requests[pair] && !step.responses[pair];
                    let may_share =
                        pair > their_pair as usize || (pair == their_pair as usize && may_tie);
                    rank = rank.max(their_rank + u32::from(!may_share));
                }
            })?;
        }
        ranked.iter().for_each(|&node| self.levels[level][node as usize] = [rank, pair as u32]);

        if has_cycle && last.is_none() {
            self.dropped.push(pair);
            if self.levels.len() == self.dropped.len() {
                self.levels.push(vec![[0; 2]; self.marks.len()]);
            }
            // All else that the members lead to is finished, so the search stays among them.
            members.iter().for_each(|&node| self.marks[node as usize] = 0);
            self.decompose(&mut members.iter().copied())?;
            self.dropped.pop();
            members.iter().for_each(|&node| self.marks[node as usize] = mark);
            self.finished = (mark ^ FINISHED) + 1;
        }
        Ok(())
    }
}
