//! Trusted. Notes which cells of a state an evaluation reads.
//!
//! A value comes out of a cell in two ways only: `Slots` gives a variable, and `Function` a part of
//! one. Each notes the read through an `Origin`.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use smallvec::SmallVec;

/// An index into `Memory::registers`.
pub(super) type CellId = usize;
pub(super) type Cells = SmallVec<[CellId; 16]>;

/// Stands for a read that no cell describes, such as the level of a state, or for an effect.
pub(super) const UNTRACKED: CellId = 0;
/// Stands for an `ENABLED`, under which an argument may be primed.
pub(super) const MODAL: CellId = 1;
/// The cells from here up to `STATES` hold a key while it is looked up, and are never noted.
pub(super) const KEY: CellId = 2;
pub(super) const STATES: CellId = KEY + 80;

/// As a floor: no recording is under way, so nothing is noted.
const IDLE: usize = usize::MAX;

pub(super) struct Reads {
    /// Each with what `places` had for it before.
    entries: RefCell<Vec<(CellId, usize)>>,
    /// For each cell, how many entries there were once its last was added.
    places: Vec<Cell<usize>>,
    /// Where the entries of the innermost recording start.
    floor: Cell<usize>,
}

impl Reads {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            entries: RefCell::default(),
            places: vec![Cell::new(0); cells],
            floor: Cell::new(IDLE),
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.floor.get() == IDLE
    }

    #[inline]
    pub(super) fn note(&self, cell: CellId) {
        if self.floor.get() != IDLE && self.places[cell].get() <= self.floor.get() {
            self.add(cell);
        }
    }

    #[inline]
    pub(super) fn note_all(&self, cells: &[CellId]) {
        if self.floor.get() != IDLE {
            cells.iter().filter(|cell| !(KEY..STATES).contains(cell)).for_each(|&it| self.note(it));
        }
    }

    #[inline(never)]
    fn add(&self, cell: CellId) {
        let mut entries = self.entries.borrow_mut();
        let before = self.places[cell].replace(entries.len() + 1);
        entries.push((cell, before));
    }

    /// Also gives the cells that `work` read, in order. They count for any recording around it too.
    pub(super) fn record<T>(&self, work: impl FnOnce() -> T) -> (T, Cells) {
        let outer = self.floor.replace(self.entries.borrow().len());
        let (result, mut cells) = (work(), SmallVec::new());
        for (cell, before) in self.entries.borrow_mut().drain(self.floor.replace(outer)..) {
            self.places[cell].set(before);
            cells.push(cell);
        }
        self.note_all(&cells);
        (result, cells)
    }
}

/// The cell that a value came from.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) reads: Rc<Reads>,
    pub(super) cell: CellId,
}

impl Origin {
    #[inline]
    pub(super) fn note(&self) {
        self.reads.note(self.cell);
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cell {}", self.cell)
    }
}
