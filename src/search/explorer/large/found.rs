//! Untrusted. The states that one rank owns: in sorted runs to tell new ones from old, and by level.

use std::sync::Arc;

use super::post::Post;
use super::runs::{Runs, sorted};
use super::sized;
use super::tape::{Block, Space, Tape};
use crate::checkpoint::{Checkpoint, Reader, Record};
use crate::parcel::Parcel;
use crate::store::Heap;
use crate::team::Team;
use crate::worker::{Checked, Failure};
use language::Progress;

/// The least work that is taken from the queue, and a record of the journal.
const BLOCK_ROWS: usize = sized(256, 2);
/// A batch may be this large, and as large as this share of the states. Looking it up then costs
/// little for each of its rows, though it may read every run.
const BATCH_ROWS: usize = sized(1 << 20, 16);
const STATES_PER_BATCH_ROW: usize = 16;
/// With smaller batches than this, a search would crawl.
const FEWEST_ROWS: usize = sized(1 << 14, 1);
/// About what the program takes, and what the caches of a worker do.
const PROGRAM_BYTES: usize = 24 << 20;
const WORKER_BYTES: usize = 12 << 20;

/// Every state, level by level.
pub(super) struct Levels {
    pub(super) width: usize,
    tape: Tape,
    /// Each with its depth, from 0.
    blocks: Vec<(u32, Block)>,
}

impl Levels {
    pub(super) fn len(&self) -> usize {
        self.blocks.len()
    }

    pub(super) fn depth_of(&self, block: usize) -> Option<u32> {
        Some(self.blocks.get(block)?.0)
    }

    pub(super) fn first_of(&self, depth: u32) -> usize {
        self.blocks.partition_point(|&(own, _)| own < depth)
    }

    /// Takes about so many states from the block `next` on, up to the block `end`.
    pub(super) fn take(&self, next: &mut usize, end: usize, rows: usize) -> Checked<Vec<u32>> {
        let mut cells = Vec::new();
        while *next < end && cells.len() < rows.max(1) * self.width {
            cells.extend(self.tape.rows(self.blocks[*next].1, self.width)?);
            *next += 1;
        }
        Ok(cells)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..])
    }
}

pub(super) struct Found<'f> {
    heap: &'f Heap,
    team: &'f Team,
    space: Arc<Space>,
    pub(super) post: Post<'f>,
    runs: Runs,
    pub(super) levels: Levels,
    /// The states of the blocks before this have been expanded.
    pub(super) next: usize,
    /// How many states each level has, on all ranks together.
    pub(super) widths: Vec<u64>,
    pub(super) total: u64,
    pub(super) checkpoint: Option<Checkpoint<'f>>,
}

/// What is known of states that are added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(super) enum Origin {
    /// They are new, and an earlier run has expanded them.
    Expanded,
    /// They are new, and come from the queue of an earlier run.
    Waiting,
    /// They may have been found before.
    Search,
}

impl<'f> Found<'f> {
    pub(super) fn new(width: usize, heap: &'f Heap, team: &'f Team, space: &Arc<Space>) -> Self {
        Self {
            heap,
            team,
            space: space.clone(),
            post: Post::new(team, heap),
            runs: Runs::new(width, space, heap.monitor()),
            levels: Levels { width, tape: Tape::new(space), blocks: Vec::new() },
            next: 0,
            widths: Vec::new(),
            total: 0,
            checkpoint: None,
        }
    }

    /// In memory, besides the heap.
    pub(super) fn bytes(&self) -> usize {
        self.space.held() + self.runs.bytes() + self.levels.bytes()
    }

    /// How many rows to gather before they are added. It fails if the memory is used up.
    pub(super) fn batch_rows(&self) -> Checked<usize> {
        batch_rows(self.heap, self.bytes(), self.levels.width, self.runs.len())
    }

    /// Adds the rows that are new, of this rank and of all others. All must call it together.
    pub(super) fn add(&mut self, cells: Vec<u32>, depth: u32, origin: Origin) -> Checked<()> {
        let width = self.levels.width;
        let mut cells = sorted(self.post.route(cells, width)?, width, self.heap.monitor())?;
        if origin == Origin::Search {
            cells = self.runs.unknown(cells)?;
        }
        let mut checkpoint = self.checkpoint.as_mut().filter(|_| origin != Origin::Expanded);
        for rows in cells.chunks(BLOCK_ROWS * width) {
            self.levels.blocks.push((depth, self.levels.tape.add_rows(rows, width)?));
            if let Some(checkpoint) = &mut checkpoint {
                checkpoint.journal.add_states(depth, rows, width, self.heap)?;
            }
        }
        if origin == Origin::Expanded {
            self.next = self.levels.len();
        }
        self.runs.add(&cells)?;
        let count: u64 = self.team.all((cells.len() / width) as u64)?.iter().sum();
        if count > 0 {
            self.widths.resize(depth as usize + 1, 0);
            self.widths[depth as usize] += count;
            self.total += count;
        }
        Ok(())
    }

    /// Adds the states of an earlier run, which may have had any number of ranks.
    pub(super) fn restore(&mut self, readers: Vec<Reader>) -> Checked<()> {
        let width = self.levels.width;
        let mut journals = readers.into_iter().map(Journal::new).collect::<Checked<Vec<_>>>()?;
        loop {
            let least = journals.iter().filter_map(|it| Some(it.next.as_ref()?.0)).min();
            let Some(kind) = self.team.all(least)?.into_iter().flatten().min() else {
                return Ok(());
            };
            let (mut cells, most) = (Vec::new(), self.batch_rows()? * width);
            for journal in &mut journals {
                while cells.len() < most
                    && let Some((_, parcel)) = journal.next.take_if(|next| next.0 == kind)
                {
                    cells.extend(journal.reader.open_parcel(&parcel, width, self.heap)?);
                    journal.advance()?;
                }
            }
            self.add(cells, kind.0, kind.1)?;
            self.heap.monitor().report(Progress::Resuming { states: self.total as usize });
        }
    }
}

/// How many rows may be sorted at once, when `held` bytes are in use besides the heap.
pub(super) fn batch_rows(heap: &Heap, held: usize, width: usize, states: u64) -> Checked<usize> {
    // A row is in a hash table and in three lists, and has a key.
    let row_bytes = 4 * width * size_of::<u32>() + 48;
    if !heap.has_room_for(held + FEWEST_ROWS * row_bytes) {
        return Err(Failure::over_budget(heap));
    }
    let used = heap.bytes() + held + PROGRAM_BYTES + rayon::current_num_threads() * WORKER_BYTES;
    let room = heap.budget.bytes().saturating_sub(used) / 2;
    let wanted = (BATCH_ROWS / width.div_ceil(4)).max(states as usize / STATES_PER_BATCH_ROW);
    Ok(wanted.min(room / row_bytes).clamp(FEWEST_ROWS, 1 << 28))
}

/// A journal, with its next states. Their depth and origin never fall.
struct Journal {
    reader: Reader,
    next: Option<((u32, Origin), Parcel)>,
}

impl Journal {
    fn new(reader: Reader) -> Checked<Self> {
        let mut journal = Self { reader, next: None };
        journal.advance().map(|()| journal)
    }

    fn advance(&mut self) -> Checked<()> {
        let Some(record) = self.reader.next()? else { return Ok(()) };
        let Record::States(depth, parcel) = record else {
            return Err(self.reader.damaged("it is of another kind of search"));
        };
        let origin = if self.reader.is_waiting() { Origin::Waiting } else { Origin::Expanded };
        self.next = Some(((depth, origin), parcel));
        Ok(())
    }
}
