//! Trusted. A certificate's table of values: from a number to its value, and back.

use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::matrix::Matrix;
use super::{require, unfounded};
use crate::reference::error::{Cause, Error, Result, heed};
use crate::reference::value::{ABSENT, Bookmark, Set, Value, Values};
use format::model::{Shape, ValueTable};
use language::model::Model;

/// How deep values may nest. Comparing and printing them recurses.
const GREATEST_HEIGHT: u32 = 50_000;

pub struct Table<'t> {
    model: &'t Model,
    source: &'t ValueTable,
    /// Tells this table's bookmarks from those of any other.
    serial: u32,
    integers: FxHashMap<i64, u32>,
    strings: FxHashMap<&'t str, u32>,
    model_values: FxHashMap<u32, u32>,
    groups: Vec<Group>,
    by_shape: FxHashMap<Shape, Vec<usize>>,
    len: u32,
}

struct Group {
    shape: Shape,
    first: u32,
    /// At least that of every value up to its last.
    height: u32,
    rows: Matrix,
}

impl<'t> Table<'t> {
    pub fn new(model: &'t Model, source: &'t ValueTable) -> Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(1);
        let is_known = |&index: &u32| (index as usize) < model.model_values.len();
        require(source.model_values.iter().all(is_known), "a model value does not exist")?;
        let mut len = 2;
        let mut table = Self {
            model,
            source,
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            integers: numbered(source.integers.iter().copied(), &mut len)?,
            strings: numbered(source.strings.iter().map(String::as_str), &mut len)?,
            model_values: numbered(source.model_values.iter().copied(), &mut len)?,
            groups: Vec::new(),
            by_shape: FxHashMap::default(),
            len,
        };
        let monitor = &model.spec.monitor;
        let matrices =
            source.groups.par_iter().map(|group| Matrix::new(&group.rows, monitor)?.index(monitor));
        for (group, rows) in source.groups.iter().zip(matrices.collect::<Result<Vec<_>>>()?) {
            table.add(group.shape, rows)?;
        }
        Ok(table)
    }

    fn add(&mut self, shape: Shape, rows: Matrix) -> Result<()> {
        let (last_part, size) = match shape {
            Shape::Set { size } => (rows.largest(), Some(size)),
            Shape::Function { domain } => match self.group_of(domain).map(|group| group.shape) {
                Some(Shape::Set { size }) => (rows.largest().max(domain), Some(size)),
                _ => (domain, None),
            },
        };
        require(last_part < self.len, "a value has a part that does not precede it")?;
        require(size == Some(rows.width() as u32), "a value does not have its stated shape")?;
        for row in 0..rows.len() as u32 {
            heed(&self.model.spec.monitor)?;
            let earlier = self.find(shape, |column| Some(rows.get(row, column)));
            require(earlier.is_none(), "a value is listed twice")?;
        }
        let height_of = |group: Option<&Group>| group.map_or(0, |group| group.height);
        let height = height_of(self.groups.last()).max(height_of(self.group_of(last_part)) + 1);
        if height > GREATEST_HEIGHT {
            let message = format!("values nest more than {GREATEST_HEIGHT} deep");
            return Err(Error::new(Cause::TooDeep, message));
        }

        let first = self.len;
        self.len = first
            .checked_add(rows.len() as u32)
            .ok_or_else(|| unfounded("there are too many values"))?;
        self.by_shape.entry(shape).or_default().push(self.groups.len());
        self.groups.push(Group { shape, first, height, rows });
        Ok(())
    }

    fn group_of(&self, number: u32) -> Option<&Group> {
        self.groups[..self.groups.partition_point(|group| group.first <= number)].last()
    }

    fn find(&self, shape: Shape, mut part: impl FnMut(usize) -> Option<u32>) -> Option<u32> {
        let mut groups = self.by_shape.get(&shape)?.iter().map(|&index| &self.groups[index]);
        groups.find_map(|group| Some(group.first + group.rows.find(&mut part)?))
    }

    /// The number of a value, if it is listed.
    #[inline]
    pub(super) fn number(&self, value: &Value) -> Option<u32> {
        match value {
            Value::Boolean(truth) => Some(u32::from(*truth)),
            Value::Integer(number) => self.integers.get(number).copied(),
            Value::String(word) => {
                self.marked(&word.bookmark, || self.strings.get(&*word.text).copied())
            }
            Value::Model(word) => {
                self.marked(&word.bookmark, || self.model_values.get(&word.rank).copied())
            }
            Value::Set(set) => self.set_number(set),
            Value::Function(function) => self.marked(&function.bookmark, || {
                let shape = Shape::Function { domain: self.set_number(function.domain())? };
                self.find_parts(shape, function.results())
            }),
        }
    }

    #[inline]
    fn set_number(&self, set: &Set) -> Option<u32> {
        self.marked(&set.bookmark, || {
            self.find_parts(Shape::Set { size: set.len() as u32 }, set.elements())
        })
    }

    #[inline(never)]
    fn find_parts(&self, shape: Shape, parts: &[Value]) -> Option<u32> {
        self.find(shape, |column| self.number(&parts[column]))
    }

    #[inline]
    fn marked(&self, bookmark: &Bookmark, find: impl FnOnce() -> Option<u32>) -> Option<u32> {
        if bookmark.get().0 != self.serial {
            bookmark.set((self.serial, find().unwrap_or(ABSENT)));
        }
        Some(bookmark.get().1).filter(|&number| number != ABSENT)
    }
}

fn numbered<T: Hash + Eq>(
    atoms: impl ExactSizeIterator<Item = T>,
    len: &mut u32,
) -> Result<FxHashMap<T, u32>> {
    let count = atoms.len();
    let numbers: FxHashMap<_, _> = atoms.zip(*len..).collect();
    require(numbers.len() == count, "a value is listed twice")?;
    *len += count as u32;
    Ok(numbers)
}

/// One thread's values of a table. It keeps those built last, so that neighbouring states share parts.
pub struct Decoder<'t> {
    table: &'t Table<'t>,
    recent: Vec<Option<(u32, Value)>>,
}

impl<'t> Decoder<'t> {
    pub fn new(table: &'t Table<'t>) -> Self {
        Self { table, recent: vec![None; table.len.min(1 << 16).next_power_of_two() as usize] }
    }

    pub fn value(&mut self, number: u32) -> Result<Value> {
        let place = number as usize & (self.recent.len() - 1);
        if let Some((kept, value)) = &self.recent[place]
            && *kept == number
        {
            return Ok(value.clone());
        }
        require(number < self.table.len, "a value does not exist")?;
        let value = match self.table.group_of(number) {
            Some(group) => self.compound(group, number)?,
            None => self.atom(number as usize),
        };
        self.recent[place] = Some((number, value.clone()));
        Ok(value)
    }

    fn atom(&self, number: usize) -> Value {
        let Table { model, source, .. } = self.table;
        let strings = 2 + source.integers.len();
        let model_values = strings + source.strings.len();
        match number {
            0 | 1 => Value::Boolean(number == 1),
            _ if number < strings => Value::Integer(source.integers[number - 2]),
            _ if number < model_values => Value::string(model, &source.strings[number - strings]),
            _ => Value::model_value(model, source.model_values[number - model_values]),
        }
    }

    fn compound(&mut self, group: &Group, number: u32) -> Result<Value> {
        heed(&self.table.model.spec.monitor)?;
        let mut parts = Values::with_capacity(group.rows.width());
        for column in 0..group.rows.width() {
            parts.push(self.value(group.rows.get(number - group.first, column))?);
        }
        let value = match group.shape {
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
            Value::Set(set) => set.bookmark.set((self.table.serial, number)),
            Value::Function(function) => function.bookmark.set((self.table.serial, number)),
            _ => {}
        }
        Ok(value)
    }
}
