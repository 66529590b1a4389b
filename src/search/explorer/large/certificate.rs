//! Untrusted. Makes the set of states of a certificate as a stream, with the bytes that `state_set` gives.
//!
//! Rank 0 numbers the values. Each rank sorts its own states by those numbers, and rank 0 merges them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::found::{Found, Levels, batch_rows};
use super::runs::{Merge, Runs, Source, heed, sorted};
use super::sized;
use super::tape::{Space, Tape};
use crate::run::Fault;
use crate::state_set::{Numbering, column_order};
use crate::store::{Heap, Val};
use crate::team::{Team, garbled};
use crate::worker::Checked;
use evidence::Chunks;
use format::model::{CHUNK_ROWS, ModelEvidence, Rows, StateSet, ValueTable, decode_chunk};
use format::{Digest, Section, Stored};
use language::{Monitor, Progress};

/// How many rows a rank hands to rank 0 at once.
const HANDFUL_ROWS: usize = sized(1 << 15, 8);
/// How many blocks of the levels are read at once.
const SHARE_BLOCKS: usize = 64;

/// The distinct values of each variable.
pub(super) struct Columns {
    /// In this rank's states.
    own: Vec<Vec<u32>>,
    /// On rank 0, the same for each rank, in the numbers of rank 0.
    all: Vec<Vec<Vec<u32>>>,
}

impl Columns {
    pub(super) fn gather(found: &mut Found, team: &Team, monitor: &Monitor) -> Checked<Self> {
        let (levels, width) = (&found.levels, found.levels.width);
        let none = || vec![FxHashSet::default(); width];
        let add = |mut sets: Vec<FxHashSet<u32>>, mut block: usize| {
            heed(monitor)?;
            let end = levels.len().min(block + SHARE_BLOCKS);
            let cells = levels.take(&mut block, end, usize::MAX / width)?;
            for (variable, set) in sets.iter_mut().enumerate() {
                let mut last = None;
                let column = cells[variable..].iter().step_by(width);
                column
                    .filter(|&&it| last.replace(it) != Some(it))
                    .for_each(|&it| _ = set.insert(it));
            }
            Ok(sets)
        };
        let join = |mut sets: Vec<FxHashSet<u32>>, more: Vec<_>| {
            sets.iter_mut().zip(more).for_each(|(set, more)| set.extend(more));
            Checked::Ok(sets)
        };
        let firsts = (0..levels.len()).into_par_iter().step_by(SHARE_BLOCKS);
        let sets = firsts.try_fold(none, add).try_reduce(none, join)?;
        let own = Vec::from_iter(sets.into_iter().map(Vec::from_iter));
        let send = |values: &Vec<u32>| {
            let mut piles = vec![Vec::new(); team.size()];
            piles[0].clone_from(values);
            found.post.deliver(piles, 1)
        };
        Ok(Self { all: own.iter().map(send).collect::<Checked<_>>()?, own })
    }
}

/// The evidence without its chunks, and the sections that have those.
pub(super) type Streamed = (ModelEvidence, Vec<Section>);

pub(super) struct Writer<'w> {
    pub(super) heap: &'w Heap,
    pub(super) team: &'w Team,
    /// For the sorted states.
    pub(super) space: &'w Arc<Space>,
    /// For the sections.
    pub(super) spool: Arc<Space>,
    pub(super) total: u64,
}

/// From each interned value to its number in the certificate.
type Numbers = FxHashMap<u32, u32>;

impl Writer<'_> {
    /// Only rank 0 gets it.
    pub(super) fn write(&self, levels: Levels, columns: Columns) -> Checked<Option<Streamed>> {
        let width = levels.width;
        self.heap.monitor().report(Progress::Writing { done: 0, total: self.total as usize });
        let (values, order, numbers) = self.number(columns)?;
        let runs = self.sort(levels, &order, numbers)?;
        let mut own = runs.merged()?;
        let Some(values) = values else { return self.hand_over(&mut own, width).map(|()| None) };

        let own = Box::new(move || own.take(HANDFUL_ROWS)) as Source;
        let others =
            (1..self.team.size()).map(|rank| Box::new(move || self.fetch(rank, width)) as Source);
        let rows = Rows { width: width as u32, count: self.total, chunks: Vec::new() };
        let states = Some(StateSet { columns: order, rows, depths: None, ranks: Vec::new() });
        let mut evidence = ModelEvidence { values, states, traces: Vec::new() };
        let all = Merge::new([own].into_iter().chain(others), width)?;
        let sections = self.sections(&mut evidence, all, width)?;
        self.team.hear(Some(None::<usize>))?;
        Ok(Some((evidence, sections)))
    }

    /// The table on rank 0, the variable of each column, and the number of each of this rank's values.
    fn number(
        &self,
        Columns { own, all }: Columns,
    ) -> Checked<(Option<ValueTable>, Vec<u32>, Numbers)> {
        let (mut table, mut order, mut replies) = (None, None, vec![Vec::new(); self.team.size()]);
        if self.team.rank() == 0 {
            let values = all.iter().flatten().flatten().copied().map(Val);
            let (numbering, listed) = Numbering::of_values(self.heap, values).ok_or(Fault)?;
            let distinct =
                |ranks: &Vec<Vec<u32>>| FxHashSet::from_iter(ranks.iter().flatten()).len();
            let variables = column_order(&Vec::from_iter(all.iter().map(distinct)));
            (table, order) = (Some(listed), Some(variables.iter().map(|&it| it as u32).collect()));
            for ranks in all {
                for (reply, values) in replies.iter_mut().zip(ranks) {
                    reply.extend(
                        values.iter().flat_map(|&it| numbering.number(Val(it)).to_le_bytes()),
                    );
                }
            }
        }
        let (order, reply) = (self.team.hear(order)?, self.team.exchange(replies)?.swap_remove(0));
        let numbers = reply.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        Ok((table, order, own.into_iter().flatten().zip(numbers).collect()))
    }

    fn sort(&self, levels: Levels, order: &[u32], numbers: Numbers) -> Checked<Runs> {
        let (width, monitor) = (levels.width, self.heap.monitor());
        let (mut runs, mut next) = (Runs::new(width, self.space, monitor), 0);
        while next < levels.len() {
            let held = self.space.held() + levels.bytes() + runs.bytes();
            let rows = batch_rows(self.heap, held, width, self.total / self.team.size() as u64)?;
            let mut cells = levels.take(&mut next, levels.len(), rows)?;
            let renumber = |state: &mut Vec<u32>, row: &mut [u32]| {
                state.clear();
                state.extend(order.iter().map(|&variable| numbers[&row[variable as usize]]));
                row.copy_from_slice(state);
            };
            cells
                .par_chunks_exact_mut(width)
                .with_min_len(CHUNK_ROWS)
                .for_each_init(Vec::new, renumber);
            runs.add(&sorted(cells, width, monitor)?)?;
        }
        Ok(runs)
    }

    fn sections(
        &self,
        evidence: &mut ModelEvidence,
        mut rows: Merge,
        width: usize,
    ) -> Checked<Vec<Section>> {
        let (mut tape, mut spooled, mut done) = (Tape::new(&self.spool), Vec::new(), 0);
        let mut spool = |sections: Vec<Section>| {
            sections.into_iter().try_for_each(|mut section| {
                if let Stored::Held(bytes) = &mut section.stored {
                    let bytes = std::mem::take(bytes);
                    spooled.push((section, tape.add(&bytes)?, Digest::of(&bytes)));
                }
                Checked::Ok(())
            })
        };
        let mut chunks = Chunks::default();
        for group in &mut evidence.values.groups {
            group.rows.chunks.drain(..).try_for_each(|chunk| spool(chunks.add(&chunk)))?;
        }
        while let cells @ [_, ..] = &rows.take(CHUNK_ROWS)?[..] {
            heed(self.heap.monitor())?;
            spool(chunks.add(&evidence::rows::chunk(cells, width)))?;
            done += cells.len() / width;
            self.heap.monitor().report(Progress::Writing { done, total: self.total as usize });
        }
        spool(chunks.finish())?;
        let medium = Arc::new(tape);
        let away = |(section, range, hash)| Section {
            stored: Stored::Away { medium: medium.clone(), range, hash },
            ..section
        };
        Ok(spooled.into_iter().map(away).collect())
    }

    /// Rank 0 names a rank, which answers with its next rows.
    fn fetch(&self, rank: usize, width: usize) -> Checked<Vec<u32>> {
        self.team.hear(Some(Some(rank)))?;
        let message = self.team.exchange(vec![Vec::new(); self.team.size()])?.swap_remove(rank);
        let (rows, count) = message.split_last_chunk().ok_or_else(garbled)?;
        decode_chunk(rows, width, u32::from_le_bytes(*count) as usize).ok_or_else(garbled)
    }

    fn hand_over(&self, rows: &mut Merge, width: usize) -> Checked<()> {
        let mut next = || {
            let cells = rows.take(HANDFUL_ROWS)?;
            let mut message = evidence::rows::chunk(&cells, width);
            message.extend(((cells.len() / width) as u32).to_le_bytes());
            Checked::Ok(message)
        };
        let mut ready = next()?;
        while let Some(rank) = self.team.hear::<Option<usize>>(None)? {
            let mut messages = vec![Vec::new(); self.team.size()];
            if rank == self.team.rank() {
                messages[0] = std::mem::take(&mut ready);
            }
            self.team.exchange(messages)?;
            if rank == self.team.rank() {
                ready = next()?;
            }
        }
        Ok(())
    }
}
