//! Trusted. One thread's current state and next state, as the numbers of their cells.
//!
//! Only the check of a set of states loads any. Each variable is a *cell*. A cell is *split* if every
//! stored state has a function with one small domain there, and then each result is a cell too. So
//! `pc[p]` can be read without the rest of `pc`.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::check::{Layout, Numbers, Parts, Split, Table};
use super::error::Result;
use super::mapping::{Function, Watch};
use super::narrowing::Universe;
use super::probes::{MOST_PROBES, Probes};
use super::reads::{CellId, Origin, Reads, STATES};
use super::scope::Slots;
use super::trie::Trie;
use super::value::{Value, Values};
use format::model::Shape;
use language::model::Model;

/// In a register, that its cell is not loaded.
pub(super) const EMPTY: u32 = u32::MAX;

/// Past this many numbers of its own, the memory starts afresh at the next state.
const CAPACITY: usize = 200_000;
const VIEWS: usize = 1 << 10;

pub(super) struct Memory<'m> {
    pub(super) numbers: Numbers<'m>,
    pub(super) layout: &'m Layout,
    pub(super) reads: Rc<Reads>,
    /// From `STATES` on: the cells of the current state, those of the next, and for each
    /// variable whether the two agree. The probes come last.
    pub(super) registers: Vec<Cell<u32>>,
    /// Values that were recently made for split cells.
    views: RefCell<Vec<Option<(CellId, u32, Value)>>>,
    pub(super) trie: RefCell<Trie>,
    pub(super) probes: RefCell<Probes>,
    universes: Vec<OnceCell<Option<Universe>>>,
    held: Cell<usize>,
    /// Once it is full, it is not used until it is cleared.
    pub(super) is_full: Cell<bool>,
    /// If not, every formula is evaluated afresh each time.
    pub(super) recalls: bool,
}

impl<'m> Memory<'m> {
    /// The first cell of the current state.
    pub(super) const NOW: CellId = STATES;

    pub(super) fn new(
        model: &'m Model,
        table: &'m Table<'m>,
        layout: &'m Layout,
        recalls: bool,
    ) -> Self {
        let probes = if layout.variables > 0 { MOST_PROBES } else { 0 };
        let count = Self::NOW + 2 * layout.splits.len() + layout.variables + probes;
        Self {
            numbers: Numbers::new(model, table),
            layout,
            reads: Rc::new(Reads::new(count)),
            registers: vec![Cell::new(EMPTY); count],
            views: RefCell::new(vec![
                None;
                VIEWS * usize::from(layout.splits.len() > layout.variables)
            ]),
            trie: RefCell::default(),
            probes: RefCell::default(),
            universes: layout.elements.iter().map(|_| OnceCell::new()).collect(),
            held: Cell::new(0),
            is_full: Cell::new(false),
            recalls,
        }
    }

    /// The first cell of the next state.
    #[inline]
    pub(super) fn next(&self) -> CellId {
        Self::NOW + self.layout.splits.len()
    }

    #[inline]
    fn agreement(&self, variable: usize) -> CellId {
        self.next() + self.layout.splits.len() + variable
    }

    pub(super) fn slots(&self, first: CellId) -> Slots {
        Slots::in_memory(self.layout.variables, Origin { reads: self.reads.clone(), cell: first })
    }

    /// All that a variable's sets hold, if it is always a set and that is not much.
    #[inline]
    pub(super) fn universe(&self, variable: usize) -> Option<&Universe> {
        let elements = self.layout.elements.get(variable)?.as_ref().filter(|_| self.recalls)?;
        self.universes[variable].get_or_init(|| Universe::new(&self.numbers, elements)).as_ref()
    }

    /// Counts what is kept elsewhere for the trie's results.
    pub(super) fn hold(&self, items: usize) {
        self.held.set(self.held.get() + items);
    }

    /// Whether there is no room for more.
    pub(super) fn measure(&self) -> bool {
        let kept = self.numbers.own().max(self.held.get() / 8);
        self.is_full.set(self.trie.borrow().is_full() || kept > CAPACITY);
        self.is_full.get()
    }

    /// For a memory that holds no states, whose numbers are in use only while a part is evaluated.
    pub(super) fn make_room(&self) {
        if self.layout.variables == 0 && self.is_full.get() && self.reads.is_idle() {
            self.clear();
        }
    }

    /// After this only the table's numbers still mean what they did.
    pub(super) fn clear(&self) {
        self.numbers.restart();
        self.trie.borrow_mut().clear();
        self.probes.take();
        self.held.set(0);
        self.is_full.set(false);
        self.views.borrow_mut().fill(None);
        self.registers.iter().for_each(|register| register.set(EMPTY));
    }

    /// Puts a state in the cells from `first` on. It fails if a split cell gets another shape.
    #[inline]
    pub(super) fn load(&self, first: CellId, state: &[u32]) -> bool {
        for (variable, &number) in state.iter().enumerate() {
            if self.registers[first + variable].get() != number
                && !self.set(first, variable, number)
            {
                return false;
            }
            let agrees = self.registers[Self::NOW + variable].get() == number;
            self.registers[self.agreement(variable)].set(agrees.into());
        }
        true
    }

    fn set(&self, first: CellId, cell: usize, number: u32) -> bool {
        let register = &self.registers[first + cell];
        register.set(number);
        let Some(Split { domain, cells }) = &self.layout.splits[cell] else {
            if first == Self::NOW && cell < self.layout.variables {
                self.load_probes(cell, number);
            }
            return true;
        };
        let parts = &mut Parts::new();
        let is_loaded = self.numbers.parts(number, parts)
            == Some(Shape::Function { domain: *domain })
            && cells.clone().zip(&*parts).all(|(cell, &part)| {
                self.registers[first + cell].get() == part || self.set(first, cell, part)
            });
        if !is_loaded {
            register.set(EMPTY);
        }
        is_loaded
    }

    /// The value of a cell, watched if the cell is split.
    pub(super) fn view(&self, cell: CellId) -> Result<Value> {
        let side = if cell < self.next() { Self::NOW } else { self.next() };
        let number = self.registers[cell].get();
        let Some(Split { domain, cells }) = &self.layout.splits[cell - side] else {
            return self.numbers.value(number);
        };
        let place = (number as usize + 97 * cell) % VIEWS;
        if let Some((.., value)) =
            self.views.borrow()[place].as_ref().filter(|it| (it.0, it.1) == (cell, number))
        {
            return Ok(value.clone());
        }
        let origin = Origin { reads: self.reads.clone(), cell };
        let watch = Box::new(Watch { origin, first: side + cells.start, edited: 0 });
        let mut results = Values::with_capacity(cells.len());
        for own in cells.clone() {
            results.push(self.view(side + own)?);
        }
        let (domain, bookmark) = (self.numbers.value(*domain)?, self.numbers.bookmark(number));
        let value =
            Value::Function(Function::watched(domain.to_set()?.clone(), results, bookmark, watch));
        self.views.borrow_mut()[place] = Some((cell, number, value.clone()));
        Ok(value)
    }

    /// Whether a step is known to leave a variable as it is.
    #[inline]
    pub(super) fn is_kept(&self, variable: usize, now: &Slots, next: &Slots) -> bool {
        let first = |state: &Slots| state.origin.as_ref().map(|origin| origin.cell);
        match (first(now), first(next)) {
            (Some(Self::NOW), Some(Self::NOW)) => true,
            (Some(Self::NOW), Some(_)) => {
                self.reads.note(self.agreement(variable));
                self.registers[self.agreement(variable)].get() == 1
            }
            (Some(first), None) => matches!(next.kept_from(variable, first + variable), Some(None)),
            _ => false,
        }
    }
}
