//! Untrusted. The work that a search may yet do, shared out so that no result depends on the workers.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use language::Monitor;

#[derive(Clone)]
pub(crate) struct Budget {
    left: u64,
    spent: u64,
    monitor: Monitor,
    /// For each enclosing list of goals: the first that has failed, and the one that this is for.
    /// The result of a later goal is discarded unread, so its search may end at any moment.
    races: Vec<(Arc<AtomicUsize>, usize)>,
}

impl Budget {
    pub(crate) fn new(work: u64, monitor: &Monitor) -> Self {
        Self { left: work, spent: 0, monitor: monitor.clone(), races: Vec::new() }
    }

    pub(crate) fn left(&self) -> u64 {
        self.left
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn spend(&mut self, work: u64) {
        (self.left, self.spent) = (self.left.saturating_sub(work), self.spent.saturating_add(work));
    }

    pub(crate) fn is_over(&self) -> bool {
        self.left == 0
            || self.monitor.is_cancelled()
            || self.races.iter().any(|(failed, own)| failed.load(Relaxed) < *own)
    }

    /// A budget of its own for a part of the search. The caller then spends what that has spent.
    pub(crate) fn part(&self, work: u64) -> Self {
        Self { left: work, spent: 0, ..self.clone() }
    }

    /// The same, for the goal at `position` in a list whose first failure is noted in `failed`.
    pub(crate) fn racing(mut self, failed: &Arc<AtomicUsize>, position: usize) -> Self {
        self.races.push((failed.clone(), position));
        self
    }

    /// Runs `search` with no more than `work` of this budget.
    pub(crate) fn at_most<T>(&mut self, work: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.part(work.min(self.left));
        let result = search(&mut part);
        self.spend(part.spent);
        result
    }

    pub(crate) fn interruptible<T>(&self, search: impl FnOnce() -> T) -> T {
        prover::interruptible(&self.monitor, search)
    }
}
