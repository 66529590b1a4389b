//! Untrusted. Sorts rows of numbers that are costly to fetch.
//!
//! As many columns as fit are packed into one integer with the row's index, and those integers are
//! sorted. Only rows that tie are fetched again.

use std::ops::Range;

use rayon::prelude::*;

use language::Monitor;

const KEY_BITS: u32 = 96;
/// Fewer items than this are not worth sharing among threads.
pub(super) const SHARE: usize = 4096;

/// A sort cannot be cancelled, so more keys than this are split first.
const SORTED_AT_ONCE: usize = 1 << 22;

/// The least and the greatest number in a column.
pub(crate) type Bounds = (u32, u32);

/// Writes the given columns of the row with the given index.
pub(crate) trait Fetch: Fn(usize, Range<usize>, &mut [u32]) + Sync {}
impl<F: Fn(usize, Range<usize>, &mut [u32]) + Sync> Fetch for F {}

/// The indices of `count` rows, in their lexicographic order unless the run is cancelled.
pub(crate) fn order(
    count: usize,
    bounds: &[Bounds],
    fetch: impl Fetch,
    monitor: &Monitor,
) -> Vec<u32> {
    let mut keys: Vec<_> =
        (0..count).into_par_iter().with_min_len(SHARE).map(|index| index as u128).collect();
    refine(&mut keys, 0, bounds, &fetch, monitor);
    keys.into_par_iter().with_min_len(SHARE).map(|key| key as u32).collect()
}

fn refine(
    keys: &mut [u128],
    from: usize,
    bounds: &[Bounds],
    fetch: &impl Fetch,
    monitor: &Monitor,
) {
    if keys.len() < 2 || from == bounds.len() || monitor.is_cancelled() {
        return;
    }
    let bits = |&(least, greatest): &Bounds| u32::BITS - (greatest - least).leading_zeros();
    let totals = bounds[from..].iter().scan(0, |total, column| {
        *total += bits(column);
        Some(*total)
    });
    let to = from + totals.take(KEY_BITS as usize).take_while(|&total| total <= KEY_BITS).count();
    let pack = |keys: &mut [u128]| {
        let mut cells = [0; KEY_BITS as usize];
        for key in keys.iter_mut().take_while(|_| !monitor.is_cancelled()) {
            let index = *key as u32;
            fetch(index as usize, from..to, &mut cells[..to - from]);
            let columns = cells.iter().zip(&bounds[from..to]);
            let packed = columns.fold(0, |packed, (cell, column)| {
                packed << bits(column) | u128::from(cell - column.0)
            });
            *key = packed << 32 | u128::from(index);
        }
    };
    let ties = |left: &u128, right: &u128| left >> 32 == right >> 32;
    if keys.len() < SHARE {
        pack(keys);
        keys.sort_unstable();
        keys.chunk_by_mut(ties).for_each(|run| refine(run, to, bounds, fetch, monitor));
    } else {
        keys.par_chunks_mut(SHARE).for_each(pack);
        sort(keys, monitor);
        if to < bounds.len() {
            keys.par_chunk_by_mut(ties).for_each(|run| refine(run, to, bounds, fetch, monitor));
        }
    }
}

fn sort(keys: &mut [u128], monitor: &Monitor) {
    if monitor.is_cancelled() {
        return;
    }
    if keys.len() <= SORTED_AT_ONCE {
        return keys.par_sort_unstable();
    }
    let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
    rayon::join(|| sort(low, monitor), || sort(high, monitor));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_wider_than_a_key_are_sorted() {
        let mut random = fastrand::Rng::with_seed(7);
        let cell = |_| [3, 4, u32::MAX][random.usize(..3)];
        let cells: Vec<u32> = (0..11 * 3 * SHARE).map(cell).collect();
        let rows: Vec<_> = cells.chunks(11).collect();
        let sorted = order(
            rows.len(),
            &[(3, u32::MAX); 11],
            |index, columns: Range<usize>, cells: &mut [u32]| {
                cells.copy_from_slice(&rows[index][columns]);
            },
            &Monitor::default(),
        );
        let mut expected = rows.clone();
        expected.sort();
        assert!(sorted.iter().map(|&index| rows[index as usize]).eq(expected));
    }
}
