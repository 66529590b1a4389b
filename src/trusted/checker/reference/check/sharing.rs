//! Trusted. Shares numbered tasks out among the threads, with pauses in which progress is saved.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::reference::error::Result;
use crate::reference::mixed;

/// Runs `work` on every thread, each taking tasks in turn until `pauses` says so of the next one.
/// Also gives the first task that none took.
///
/// The error is that of the earliest task, and so is the mixture of kinds that is noted.
pub(super) fn share_out<T: Send>(
    tasks: Range<usize>,
    pauses: impl Fn(usize) -> bool + Sync,
    work: impl Fn(&mut dyn Iterator<Item = usize>) -> Result<T> + Sync,
) -> Result<(Vec<T>, usize)> {
    let next = AtomicUsize::new(tasks.start);
    let mut results = rayon::broadcast(|_| {
        let (mut last, mut mixed_at) = (0, None);
        let mut own = std::iter::from_fn(|| {
            mixed_at = mixed_at.or(mixed::was_met().then_some(last));
            last = (!pauses(next.load(Relaxed))).then(|| next.fetch_add(1, Relaxed))?;
            (last < tasks.end).then_some(last)
        });
        let (result, mixture) = mixed::watch(|| work(&mut own));
        if result.is_err() {
            next.fetch_max(tasks.end, Relaxed);
        }
        (last, result, mixture.map(|mixture| (mixed_at.unwrap_or(last), mixture)))
    });
    let mixtures = results.iter_mut().filter_map(|(.., mixture)| mixture.take());
    if let Some((_, first)) = mixtures.min_by_key(|&(task, _)| task) {
        first.note();
    }
    results.sort_by_key(|&(last, ..)| last);
    let results = results.into_iter().map(|(_, result, _)| result).collect::<Result<_>>()?;
    Ok((results, next.into_inner().min(tasks.end)))
}
