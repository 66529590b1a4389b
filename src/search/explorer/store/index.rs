//! Untrusted. A hash index that workers share: look-ups take no lock, and an insertion locks one
//! of many shards.
//!
//! A shard grows in place. A reader that races with growth may miss an entry, but then it takes the
//! lock and looks again; it never finds a wrong one, because the caller compares the contents.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use super::region::{Cells, prefetch};
use super::value::Val;

const SHARDS: usize = 64;
/// The shards are interleaved in blocks of this many cells, so that the memory in use is contiguous.
const BLOCK: usize = 64;

#[repr(align(128))]
#[derive(Default)]
struct Count(Mutex<usize>);

/// Each cell holds 32 bits of a hash and a non-zero entry.
pub(super) struct Index {
    cells: Cells,
    masks: [AtomicUsize; SHARDS],
    counts: [Count; SHARDS],
}

#[inline]
pub(crate) fn hash(words: &[Val]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    let (pairs, rest) = words.as_chunks::<2>();
    let state = pairs.iter().fold(0x243f_6a88_85a3_08d3, |state, [low, high]| {
        mix(state, u64::from(low.0) | u64::from(high.0) << 32)
    });
    mix(state, rest.first().map_or(1 << 40, |last| last.0.into()))
}

impl Index {
    pub(super) fn new() -> std::io::Result<Self> {
        Ok(Self {
            cells: Cells::reserve(1 << 32)?,
            masks: std::array::from_fn(|_| AtomicUsize::new(BLOCK - 1)),
            counts: std::array::from_fn(|_| Count::default()),
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.masks.iter().map(|mask| (mask.load(Relaxed) + 1) * size_of::<AtomicU64>()).sum()
    }

    /// Forgets every entry. It keeps its size, unless it was far from full.
    pub(super) fn clear(&mut self) {
        let size = self.masks.iter().map(|mask| mask.load(Relaxed) + 1).max().unwrap_or(BLOCK);
        self.cells.all()[..size * SHARDS].iter().for_each(|cell| cell.store(0, Relaxed));
        for (mask, Count(count)) in self.masks.iter_mut().zip(&mut self.counts) {
            if std::mem::take(count.get_mut()) * 16 < size {
                *mask.get_mut() = BLOCK - 1;
            }
        }
    }

    /// Gives the memory back. The index must not be used again.
    pub(super) fn release(&mut self) {
        self.cells.release();
    }

    #[inline(always)]
    fn shard(hash: u64) -> usize {
        (hash >> 32) as usize % SHARDS
    }

    #[inline(always)]
    fn cell(&self, shard: usize, position: usize) -> &AtomicU64 {
        &self.cells.all()[(position / BLOCK * SHARDS + shard) * BLOCK + position % BLOCK]
    }

    /// Asks for the first cell that a look-up will read.
    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        let shard = Self::shard(hash);
        prefetch(self.cell(shard, hash as usize & self.masks[shard].load(Relaxed)));
    }

    /// The entry that `matches`, or else the position where the search ended.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, matches: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let shard = Self::shard(hash);
        let mask = self.masks[shard].load(Relaxed);
        let mut position = hash as usize & mask;
        for _ in 0..=mask {
            let cell = self.cell(shard, position).load(Acquire);
            if cell == 0 {
                break;
            }
            if (cell >> 32) as u32 == hash as u32 && matches(cell as u32) {
                return Ok(cell as u32);
            }
            position = (position + 1) & mask;
        }
        Err(position)
    }

    /// The entry that `matches`, made by `create` if there is none. `None` if there is no room.
    pub(super) fn insert(
        &self,
        hash: u64,
        matches: impl Fn(u32) -> bool,
        create: impl FnOnce() -> Option<u32>,
    ) -> Option<u32> {
        let shard = Self::shard(hash);
        let mut count = self.counts[shard].0.lock();
        let size = self.masks[shard].load(Relaxed) + 1;
        if *count * 4 >= size * 3 {
            self.grow(shard, size)?;
        }
        let position = match self.find(hash, matches) {
            Ok(entry) => return Some(entry),
            Err(position) => position,
        };
        let entry = create()?;
        self.cell(shard, position).store(hash << 32 | u64::from(entry), Release);
        *count += 1;
        Some(entry)
    }

    #[cold]
    fn grow(&self, shard: usize, size: usize) -> Option<()> {
        if 2 * size * SHARDS > self.cells.all().len() {
            return None;
        }
        let mut old = Vec::with_capacity(size);
        for position in 0..size {
            let cell = self.cell(shard, position);
            old.push(cell.load(Relaxed));
            cell.store(0, Relaxed);
        }
        let mask = 2 * size - 1;
        // Writing a fresh page before reading it saves a fault.
        for position in (size..=mask).step_by(BLOCK) {
            self.cell(shard, position).store(0, Relaxed);
        }
        old.retain(|&cell| cell != 0);
        for cell in old {
            let mut position = (cell >> 32) as usize & mask;
            while self.cell(shard, position).load(Relaxed) != 0 {
                position = (position + 1) & mask;
            }
            self.cell(shard, position).store(cell, Release);
        }
        self.masks[shard].store(mask, Relaxed);
        Some(())
    }
}
