//! Untrusted. The states that have been seen, numbered in the order of their arrival.
//!
//! States are compared exactly. Since they are numbered level by level, this is also the queue.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::heap::{Heap, Lease, same};
use super::index::Index;
use super::region::Words;
use super::value::{Tag, Val};

/// States with more variables than this are stored as `GROUPS` interned groups of variables.
const WIDEST: usize = 8;
const GROUPS: usize = 4;

/// How a state's variables become the words that are stored.
pub(crate) struct Packing {
    variables: usize,
    /// Empty if each variable is stored as it is.
    groups: Vec<Range<usize>>,
}

impl Packing {
    pub(crate) fn new(variables: usize) -> Self {
        let group = |index| variables * index / GROUPS..variables * (index + 1) / GROUPS;
        let groups = if variables > WIDEST { (0..GROUPS).map(group).collect() } else { Vec::new() };
        Self { variables, groups }
    }

    pub(crate) fn width(&self) -> usize {
        if self.groups.is_empty() { self.variables } else { GROUPS }
    }

    /// Appends the packed state. Groups that it shares with `near`, a packed state, cost nothing.
    #[inline]
    pub(crate) fn pack(
        &self,
        state: &[Val],
        near: &[Val],
        heap: &Heap,
        lease: &mut Lease,
        packed: &mut Vec<Val>,
    ) -> Option<()> {
        if self.groups.is_empty() {
            packed.extend_from_slice(state);
        }
        for (index, group) in self.groups.iter().enumerate() {
            let values = &state[group.clone()];
            packed.push(match near.get(index) {
                Some(&old) if same(heap.parts(old), values) => old,
                _ => heap.intern(Tag::Set, values, lease)?,
            });
        }
        Some(())
    }

    #[inline]
    pub(crate) fn unpack(&self, packed: &[Val], heap: &Heap, state: &mut [Val]) {
        if self.groups.is_empty() {
            state.copy_from_slice(packed);
        }
        for (group, &values) in self.groups.iter().zip(packed) {
            state[group.clone()].copy_from_slice(heap.parts(values));
        }
    }
}

#[repr(align(128))]
#[derive(Default)]
struct Counter(AtomicUsize);

pub(crate) struct Visited {
    width: usize,
    rows: Words,
    index: Index,
    count: Counter,
}

impl Visited {
    pub(crate) fn new(width: usize) -> std::io::Result<Self> {
        let rows = Words::reserve(width.max(1) << 31)?;
        Ok(Self { width, rows, index: Index::new()?, count: Counter::default() })
    }

    pub(crate) fn len(&self) -> usize {
        self.count.0.load(Relaxed)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len() * self.width * size_of::<Val>() + self.index.bytes()
    }

    pub(crate) fn clear(&mut self) {
        self.index.clear();
        self.count = Counter::default();
    }

    /// Frees the index. Rows can still be read by their number.
    pub(crate) fn seal(&mut self) {
        self.index.release();
    }

    #[inline]
    pub(crate) fn row(&self, number: usize) -> &[Val] {
        self.rows.get(number * self.width, self.width)
    }

    /// The first of two trips to memory that an insertion makes. Those of a batch can overlap.
    #[inline]
    pub(crate) fn prefetch_cell(&self, hash: u64) {
        self.index.prefetch(hash);
    }

    #[inline]
    pub(crate) fn prefetch_row(&self, hash: u64) {
        if let Ok(entry) = self.index.find(hash, |_| true) {
            self.rows.prefetch((entry as usize - 1) * self.width);
        }
    }

    /// The row's number, whether it is new or not. `None` if there is no room for it.
    #[inline]
    pub(crate) fn insert(&self, row: &[Val], hash: u64, if_new: impl FnOnce()) -> Option<u32> {
        let matches = |entry: u32| same(self.row(entry as usize - 1), row);
        if let Ok(entry) = self.index.find(hash, matches) {
            return Some(entry - 1);
        }
        let entry = self.index.insert(hash, matches, || {
            // The margin keeps the count from passing the rows, whatever the other workers do.
            let room = self.rows.len() / self.width.max(1) - (1 << 12);
            let number = (self.len() < room).then(|| self.count.0.fetch_add(1, Relaxed))?;
            self.rows.fill(number * self.width, row);
            if_new();
            Some(number as u32 + 1)
        })?;
        Some(entry - 1)
    }
}
