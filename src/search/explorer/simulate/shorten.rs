//! Untrusted. Shortens a random behavior that ends in a violation.
//!
//! A small breadth-first search starts from the initial states, and then from each state of the
//! behavior. It looks for the same violation, or for a quicker way to a later state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Found;
use crate::store::Val;
use crate::trace::Path;
use crate::worker::Worker;

/// The successors that the first search may generate, and that the others may share. These are counts
/// so that the result does not depend on timing.
const FIRST_SEARCH: usize = 100_000;
const OTHER_SEARCHES: usize = 200_000;
/// Each search copies the rest of the behavior, so in a long one they start some states apart.
const MOST_SEARCHES: usize = 256;

pub(super) fn shorten(
    found: &mut Found,
    initial: &Path,
    worker: &mut Worker,
    is_late: &dyn Fn() -> bool,
) {
    let spacing = found.path.len().div_ceil(MOST_SEARCHES);
    let (budget, mut start) = (OTHER_SEARCHES * spacing / found.path.len(), 0);
    while start + 1 < found.path.len() && !is_late() {
        let (roots, budget) = if start == 0 {
            (&initial[..], FIRST_SEARCH)
        } else {
            (&found.path[start..=start], budget)
        };
        let search = Shortcut { rest: &found.path[start..], rank: found.trouble.rank(), is_late };
        if let Some(rest) = search.run(roots, budget, worker) {
            found.path.splice(start.., rest);
        }
        start += spacing;
    }
}

struct Shortcut<'s> {
    /// What is to be replaced by something shorter.
    rest: &'s [Vec<Val>],
    rank: (u8, u32),
    is_late: &'s dyn Fn() -> bool,
}

impl Shortcut<'_> {
    fn run(&self, roots: &[Vec<Val>], mut budget: usize, worker: &mut Worker) -> Option<Path> {
        let stride = worker.stride();
        // The violation may be about the last step, so that is kept.
        let joinable = &self.rest[..self.rest.len() - 1];
        let positions: FxHashMap<_, _> = joinable.iter().zip(0..).collect();
        let mut seen = FxHashSet::from_iter(roots.iter().cloned());
        // Each state with its parent, and the length of the path to it.
        let mut queue = Vec::from_iter(roots.iter().map(|root| (root.clone(), None, 1)));
        // The length of the whole, the last state that is new, and what follows that.
        let mut best: (usize, Option<usize>, Path) = (self.rest.len(), None, Path::new());
        for index in 0.. {
            let Some((state, _, length)) = queue.get(index).cloned() else { break };
            if length >= best.0 || (self.is_late)() || worker.program.heap.must_stop() {
                break;
            }
            let mut offer = |ending: &[Vec<Val>]| {
                if length + ending.len() < best.0 {
                    best = (length + ending.len(), Some(index), ending.to_vec());
                }
            };
            if let Some(&position) = positions.get(&state) {
                offer(&self.rest[position + 1..]);
            }
            if budget == 0 {
                continue;
            }
            worker.state = state;
            worker.check_invariants();
            worker.expand();
            for (trouble, beyond) in worker.troubles.drain(..) {
                if trouble.rank() == self.rank {
                    offer(beyond.as_slice());
                }
            }
            budget = budget.saturating_sub(1 + worker.successors.len() / stride);
            for successor in worker.successors.chunks_exact(stride).map(|row| &row[..stride - 1]) {
                if seen.insert(successor.to_vec()) {
                    queue.push((successor.to_vec(), Some(index), length + 1));
                }
            }
        }
        let indices = std::iter::successors(Some(best.1?), |&index| queue[index].1);
        let mut path = Path::from_iter(indices.map(|index| queue[index].0.clone()));
        path.reverse();
        path.extend(best.2);
        Some(path)
    }
}
