//! Trusted. What one pass finds out about rows that are too many to hold.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::unfounded;
use crate::reference::error::{Result, heed};
use format::Fault;
use format::model::{Browser, Shelf};
use language::Monitor;

/// Fewer chunks than this are seldom worth a section of their own.
const SHARED_CHUNKS: usize = 32;

/// Of rows that strictly ascend, and so are distinct.
pub(super) struct Survey<'s> {
    pub(super) shelf: &'s Shelf<'s>,
    /// The first row and the last of each chunk.
    ends: Vec<[Vec<u32>; 2]>,
    /// The numbers in each column.
    pub(super) stored: Vec<FxHashSet<u32>>,
    ascends: bool,
}

impl<'s> Survey<'s> {
    /// Absent unless the rows strictly ascend. They must have a column.
    pub(super) fn of(shelf: &'s Shelf, monitor: &Monitor) -> Result<Option<Self>> {
        let stored = vec![FxHashSet::default(); shelf.rows.width as usize];
        let empty = || Self { shelf, ends: Vec::new(), stored: stored.clone(), ascends: true };
        let add = |(mut survey, mut browser): (Self, Browser<'s>), chunk| {
            heed(monitor)?;
            survey.add(&browser.rows(chunk).map_err(unreadable)?);
            Ok((survey, browser))
        };
        let survey = (0..shelf.chunks())
            .into_par_iter()
            .with_min_len(SHARED_CHUNKS)
            .try_fold(|| (empty(), shelf.browse()), add)
            .map(|folded: Result<_>| Ok(folded?.0))
            .try_reduce(empty, |earlier, later| Result::Ok(earlier.then(later)))?;
        let ascends = survey.ascends && survey.ends.is_sorted_by(|one, next| one[1] < next[0]);
        Ok(ascends.then_some(survey))
    }

    fn add(&mut self, cells: &[u32]) {
        let width = self.stored.len();
        self.ascends &= cells.chunks(width).is_sorted_by(|row, next| row < next);
        self.ends.push([&cells[..width], &cells[cells.len() - width..]].map(<[u32]>::to_vec));
        for (column, stored) in self.stored.iter_mut().enumerate() {
            let mut last = None;
            let all = cells[column..].iter().step_by(width);
            all.filter(|&&number| last.replace(number) != Some(number))
                .for_each(|&number| _ = stored.insert(number));
        }
    }

    fn then(mut self, later: Self) -> Self {
        self.ends.extend(later.ends);
        self.stored.iter_mut().zip(later.stored).for_each(|(own, more)| own.extend(more));
        Self { ascends: self.ascends && later.ascends, ..self }
    }

    /// The only chunk that may have this row.
    pub(super) fn chunk_of(&self, row: &[u32]) -> Option<usize> {
        let chunk = self.ends.partition_point(|[_, last]| &last[..] < row);
        self.ends.get(chunk).filter(|[first, _]| &first[..] <= row).map(|_| chunk)
    }
}

pub(super) fn unreadable(fault: Fault) -> crate::reference::Error {
    match fault {
        Fault::Malformed(why) => unfounded(why),
        other => unfounded(other.to_string()),
    }
}
