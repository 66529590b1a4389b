//! Untrusted. A set of rows as a few sorted runs, each coded in blocks on a tape.
//!
//! Rows are looked up in sorted batches, so that a block is read at most once for each.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::sync::Arc;

use rayon::prelude::*;

use super::sized;
use super::tape::{Block, Space, Tape};
use crate::run::Fault;
use crate::state_set::sort;
use crate::worker::Checked;
use language::Monitor;

const BLOCK_ROWS: usize = sized(1 << 10, 4);
/// How many rows of a batch one thread looks up.
const SHARE_ROWS: usize = sized(1 << 14, 8);
/// So many runs of about one size become one.
const FAN_IN: usize = 4;

/// The distinct rows, in ascending order.
pub(super) fn sorted(cells: Vec<u32>, width: usize, monitor: &Monitor) -> Checked<Vec<u32>> {
    let mut bounds = vec![(u32::MAX, 0); width];
    for row in cells.chunks_exact(width) {
        bounds.iter_mut().zip(row).for_each(|(it, &cell)| *it = (cell.min(it.0), cell.max(it.1)));
    }
    let row = |index: usize| &cells[index * width..][..width];
    let fetch = |index, columns, out: &mut [u32]| out.copy_from_slice(&row(index)[columns]);
    let order = sort::order(cells.len() / width, &bounds, fetch, monitor);
    let mut sorted = Vec::with_capacity(cells.len());
    for own in order.into_iter().map(|index| row(index as usize)) {
        if sorted.is_empty() || sorted[sorted.len() - width..].iter().ne(own) {
            sorted.extend(own.iter().copied());
        }
    }
    heed(monitor).map(|()| sorted)
}

pub(super) fn heed(monitor: &Monitor) -> Checked<()> {
    if monitor.is_cancelled() { Err(Fault.into()) } else { Ok(()) }
}

pub(super) struct Runs {
    width: usize,
    space: Arc<Space>,
    monitor: Monitor,
    all: Vec<Run>,
}

struct Run {
    tape: Tape,
    blocks: Vec<Block>,
    /// The first row of each block.
    firsts: Vec<Box<[u32]>>,
    rows: u64,
}

impl Runs {
    pub(super) fn new(width: usize, space: &Arc<Space>, monitor: &Monitor) -> Self {
        Self { width, space: space.clone(), monitor: monitor.clone(), all: Vec::new() }
    }

    pub(super) fn len(&self) -> u64 {
        self.all.iter().map(|run| run.rows).sum()
    }

    /// Besides the tapes.
    pub(super) fn bytes(&self) -> usize {
        let blocks: usize = self.all.iter().map(|run| run.blocks.len()).sum();
        blocks * (size_of::<Block>() + 32 + self.width * size_of::<u32>())
    }

    /// The rows must be sorted, and new.
    pub(super) fn add(&mut self, cells: &[u32]) -> Checked<()> {
        let mut blocks = cells.chunks(BLOCK_ROWS * self.width);
        let mut run = self.write(|| Ok(blocks.next().unwrap_or_default().to_vec()))?;
        while run.rows > 0 {
            let tier = |run: &Run| run.rows.ilog(FAN_IN as u64);
            let peers = self.all.iter().rev().take_while(|it| tier(it) <= tier(&run)).count();
            self.all.push(run);
            if peers + 1 < FAN_IN {
                break;
            }
            let parts = self.all.split_off(self.all.len() - 1 - peers);
            let mut merge = merged(&parts, self.width)?;
            run = self.write(|| merge.take(BLOCK_ROWS))?;
        }
        Ok(())
    }

    /// `next` gives the rows of one block after another, and then none.
    fn write(&self, mut next: impl FnMut() -> Checked<Vec<u32>>) -> Checked<Run> {
        let (blocks, firsts) = Default::default();
        let mut run = Run { tape: Tape::new(&self.space), blocks, firsts, rows: 0 };
        while let cells @ [_, ..] = &next()?[..] {
            heed(&self.monitor)?;
            run.blocks.push(run.tape.add_rows(cells, self.width)?);
            run.firsts.push(cells[..self.width].into());
            run.rows += (cells.len() / self.width) as u64;
        }
        Ok(run)
    }

    /// Those of some sorted rows that are not in the set.
    pub(super) fn unknown(&self, cells: Vec<u32>) -> Checked<Vec<u32>> {
        let sift = |share: &[u32]| {
            let mut rows = self.all.iter().rev();
            rows.try_fold(share.to_vec(), |rest, run| run.without(&rest, self.width, &self.monitor))
        };
        let shares: Checked<Vec<_>> = cells.par_chunks(SHARE_ROWS * self.width).map(sift).collect();
        drop(cells);
        Ok(shares?.concat())
    }

    pub(super) fn merged(&self) -> Checked<Merge<'_>> {
        merged(&self.all, self.width)
    }
}

impl Run {
    fn without(&self, cells: &[u32], width: usize, monitor: &Monitor) -> Checked<Vec<u32>> {
        let mut rest = Vec::with_capacity(cells.len());
        // The rows of the block before `next`, of which those before `start` are less than the wanted one.
        let (mut rows, mut start, mut next) = (Vec::new(), 0, 0);
        for wanted in cells.chunks_exact(width) {
            if self.firsts.get(next).is_some_and(|first| &first[..] <= wanted) {
                heed(monitor)?;
                next += self.firsts[next..].partition_point(|first| &first[..] <= wanted);
                (rows, start) = (self.tape.rows(self.blocks[next - 1], width)?, 0);
            }
            let order = loop {
                match rows.get(start..start + width).map(|row| row.cmp(wanted)) {
                    Some(Ordering::Less) => start += width,
                    order => break order,
                }
            };
            if order != Some(Ordering::Equal) {
                rest.extend(wanted.iter().copied());
            }
        }
        Ok(rest)
    }
}

fn merged(runs: &[Run], width: usize) -> Checked<Merge<'_>> {
    let sources = runs.iter().map(|run| {
        let mut blocks = run.blocks.iter().copied();
        Box::new(move || blocks.next().map_or(Ok(Vec::new()), |it| run.tape.rows(it, width)))
            as Source
    });
    Merge::new(sources, width)
}

/// Gives ascending rows, some at a time, and then none.
pub(super) type Source<'s> = Box<dyn FnMut() -> Checked<Vec<u32>> + 's>;

/// The rows of several sources, in ascending order.
pub(super) struct Merge<'s> {
    width: usize,
    cursors: BinaryHeap<Box<Cursor<'s>>>,
}

struct Cursor<'s> {
    source: Source<'s>,
    cells: Vec<u32>,
    /// Of the next row, which there always is.
    row: std::ops::Range<usize>,
}

impl<'s> Merge<'s> {
    pub(super) fn new(sources: impl Iterator<Item = Source<'s>>, width: usize) -> Checked<Self> {
        let mut cursors = BinaryHeap::new();
        for mut source in sources {
            let cells = source()?;
            cursors.extend(
                (!cells.is_empty()).then(|| Box::new(Cursor { source, cells, row: 0..width })),
            );
        }
        Ok(Self { width, cursors })
    }

    /// The next rows. They are fewer only at the end.
    pub(super) fn take(&mut self, rows: usize) -> Checked<Vec<u32>> {
        let (width, mut cells) = (self.width, Vec::with_capacity(rows * self.width));
        while cells.len() < rows * width {
            let Some(mut least) = self.cursors.peek_mut() else { break };
            cells.extend(least.cells[least.row.clone()].iter().copied());
            if least.row.end < least.cells.len() {
                least.row = least.row.end..least.row.end + width;
            } else if let more @ [_, ..] = &(least.source)()?[..] {
                (least.cells, least.row) = (more.to_vec(), 0..width);
            } else {
                PeekMut::pop(least);
            }
        }
        Ok(cells)
    }
}

/// The cursor with the least row is the greatest.
impl Ord for Cursor<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.cells[other.row.clone()].cmp(&self.cells[self.row.clone()])
    }
}

impl PartialOrd for Cursor<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cursor<'_> {}
