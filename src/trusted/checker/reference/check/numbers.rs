//! Trusted. One thread's numbers for values: those of the table, and after them its own.
//!
//! A value has one number, so numbers are equal exactly when values are. A table may also list a set
//! with its elements out of order, but no value has that number.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::values::{Parts, Table};
use super::{require, unfounded};
use crate::reference::error::{Result, heed};
use crate::reference::value::{Bookmark, Set, Value, Values};
use format::model::Shape;
use language::model::Model;

/// How many values are kept once they are built, so that neighbouring states share parts.
const RECENT: u32 = 1 << 16;

pub struct Numbers<'t> {
    model: &'t Model,
    table: &'t Table<'t>,
    /// Tells its bookmarks from those of any other numbering.
    serial: Cell<u32>,
    own: RefCell<(Vec<Entry>, FxHashMap<Entry, u32>)>,
    recent: RefCell<Vec<Option<(u32, Value)>>>,
    work: Cell<i64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Entry {
    Integer(i64),
    String(std::sync::Arc<str>),
    Model(u32),
    Compound(Shape, Parts),
}

fn new_serial() -> u32 {
    static SERIAL: AtomicU32 = AtomicU32::new(1);
    SERIAL.fetch_add(1, Relaxed)
}

impl<'t> Numbers<'t> {
    pub fn new(model: &'t Model, table: &'t Table<'t>) -> Self {
        let recent =
            vec![None; (2 * table.len().clamp(128, RECENT / 2)).next_power_of_two() as usize];
        let (own, work) = Default::default();
        Self {
            model,
            table,
            serial: Cell::new(new_serial()),
            own,
            recent: RefCell::new(recent),
            work,
        }
    }

    /// Whether the number is the table's, and so outlasts `restart`.
    pub(super) fn is_listed(&self, number: u32) -> bool {
        number < self.table.len()
    }

    /// How many numbers are its own.
    pub(crate) fn own(&self) -> usize {
        self.own.borrow().0.len()
    }

    /// Grows with the parts that have been looked up.
    pub(crate) fn work(&self) -> i64 {
        self.work.get()
    }

    /// Forgets its own numbers.
    pub(crate) fn restart(&self) {
        self.serial.set(new_serial());
        self.own.take();
        self.recent.borrow_mut().fill(None);
    }

    pub(crate) fn bookmark(&self, number: u32) -> Bookmark {
        Cell::new((self.serial.get(), number))
    }

    /// The number of a set or a function, if it is known without a search.
    #[inline]
    pub(crate) fn known(&self, value: &Value) -> Option<u32> {
        let (serial, number) = match value {
            Value::Set(set) => set.bookmark.get(),
            Value::Function(function) => function.bookmark().get(),
            _ => return None,
        };
        (serial == self.serial.get()).then_some(number)
    }

    #[inline]
    pub(crate) fn number(&self, value: &Value) -> u32 {
        let atom = |entry| self.table.atom_number(value).unwrap_or_else(|| self.add(entry));
        match value {
            Value::Boolean(truth) => u32::from(*truth),
            Value::Integer(number) => atom(Entry::Integer(*number)),
            Value::String(it) => self.marked(&it.bookmark, || atom(Entry::String(it.text.clone()))),
            Value::Model(word) => self.marked(&word.bookmark, || atom(Entry::Model(word.rank))),
            Value::Set(set) => self.of_set(set),
            Value::Function(function) => self.marked(function.bookmark(), || {
                let domain = self.of_set(function.domain());
                self.of_values(Shape::Function { domain }, function.results())
            }),
        }
    }

    #[inline]
    fn of_set(&self, set: &Set) -> u32 {
        let shape = Shape::Set { size: set.len() as u32 };
        self.marked(&set.bookmark, || self.of_values(shape, set.elements()))
    }

    #[inline]
    fn marked(&self, bookmark: &Bookmark, find: impl FnOnce() -> u32) -> u32 {
        if bookmark.get().0 != self.serial.get() {
            bookmark.set((self.serial.get(), find()));
        }
        bookmark.get().1
    }

    #[inline(never)]
    fn of_values(&self, shape: Shape, parts: &[Value]) -> u32 {
        self.work.set(self.work.get() + 4 + parts.len() as i64 / 2);
        let mut numbers = Parts::with_capacity(parts.len());
        parts.iter().for_each(|part| numbers.push(self.number(part)));
        self.of_parts(shape, &numbers)
    }

    /// The parts must be as many as the shape has, and those of a set in canonical order.
    #[inline]
    pub(crate) fn of_parts(&self, shape: Shape, parts: &[u32]) -> u32 {
        self.table
            .find(shape, parts)
            .unwrap_or_else(|| self.add(Entry::Compound(shape, parts.into())))
    }

    #[inline(never)]
    fn add(&self, entry: Entry) -> u32 {
        let (entries, numbers) = &mut *self.own.borrow_mut();
        *numbers.entry(entry).or_insert_with_key(|entry| {
            entries.push(entry.clone());
            self.table.len() + entries.len() as u32 - 1
        })
    }

    /// Puts the parts in `parts`, which must be empty. Gives nothing for an atom.
    #[inline]
    pub(crate) fn parts(&self, number: u32, parts: &mut Parts) -> Option<Shape> {
        let Some(own) = number.checked_sub(self.table.len()) else {
            let (shape, listed) = self.table.parts(number)?;
            parts.extend(listed);
            return Some(shape);
        };
        let (entries, _) = &*self.own.borrow();
        let Entry::Compound(shape, own) = entries.get(own as usize)? else { return None };
        parts.extend_from_slice(own);
        Some(*shape)
    }

    #[inline]
    pub fn value(&self, number: u32) -> Result<Value> {
        if number < 2 {
            return Ok(Value::Boolean(number == 1));
        }
        let place = number as usize & (self.recent.borrow().len() - 1);
        if let Some((_, value)) = self.recent.borrow()[place].as_ref().filter(|it| it.0 == number) {
            return Ok(value.clone());
        }
        let value = self.build(number)?;
        self.recent.borrow_mut()[place] = Some((number, value.clone()));
        Ok(value)
    }

    #[inline(never)]
    fn build(&self, number: u32) -> Result<Value> {
        let model = self.model;
        heed(&model.spec.monitor)?;
        let parts = &mut Parts::new();
        let Some(shape) = self.parts(number, parts) else {
            let own = number.checked_sub(self.table.len());
            return match own.map(|own| self.own.borrow().0.get(own as usize).cloned()) {
                None => Ok(self.table.atom(model, number as usize)),
                Some(Some(Entry::Integer(number))) => Ok(Value::Integer(number)),
                Some(Some(Entry::String(text))) => Ok(Value::string(model, &text)),
                Some(Some(Entry::Model(index))) => Ok(Value::model_value(model, index)),
                Some(_) => Err(unfounded("a value does not exist")),
            };
        };
        let parts = parts.iter().map(|&part| self.value(part)).collect::<Result<Values>>()?;
        let value = match shape {
            Shape::Set { .. } => {
                require(parts.is_sorted_by(|a, b| a < b), "a set's elements are out of order")?;
                let set = Set::ascending(parts);
                // Tuples compare sooner when they share their domain.
                Value::Set(if set.is_indices() { Set::indices(set.len()) } else { set })
            }
            Shape::Function { domain } => {
                Value::function(self.value(domain)?.to_set()?.clone(), parts)
            }
        };
        match &value {
            Value::Set(set) => set.bookmark.set((self.serial.get(), number)),
            Value::Function(function) => function.bookmark().set((self.serial.get(), number)),
            _ => {}
        }
        Ok(value)
    }
}
