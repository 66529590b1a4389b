//! Trusted. A certificate's table of values, in which each value is a list of the numbers of its parts.

use std::hash::Hash;
use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::matrix::Matrix;
use super::{require, unfounded};
use crate::reference::error::{Cause, Error, Result, heed};
use crate::reference::value::Value;
use format::model::{Shape, ValueTable};
use language::Monitor;
use language::model::Model;

/// How deep values may nest. Comparing and printing them recurses.
const GREATEST_HEIGHT: u32 = 50_000;

pub(crate) type Parts = SmallVec<[u32; 24]>;

pub struct Table<'t> {
    source: &'t ValueTable,
    integers: FxHashMap<i64, u32>,
    strings: FxHashMap<&'t str, u32>,
    model_values: FxHashMap<u32, u32>,
    groups: Vec<Group>,
    /// The `first` of each, close together.
    firsts: Vec<u32>,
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
    pub fn new(model: &Model, source: &'t ValueTable) -> Result<Self> {
        let is_known = |&index: &u32| (index as usize) < model.model_values.len();
        require(source.model_values.iter().all(is_known), "a model value does not exist")?;
        let mut len = 2;
        let mut table = Self {
            source,
            integers: numbered(source.integers.iter().copied(), &mut len)?,
            strings: numbered(source.strings.iter().map(String::as_str), &mut len)?,
            model_values: numbered(source.model_values.iter().copied(), &mut len)?,
            groups: Vec::new(),
            firsts: Vec::new(),
            by_shape: FxHashMap::default(),
            len,
        };
        let monitor = &model.spec.monitor;
        let matrices = source
            .groups
            .par_iter()
            .map(|group| Matrix::new(&group.rows, monitor)?.index(None, monitor));
        for (group, rows) in source.groups.iter().zip(matrices.collect::<Result<Vec<_>>>()?) {
            table.add(group.shape, rows, monitor)?;
        }
        Ok(table)
    }

    /// It has only the Booleans.
    pub(crate) fn empty() -> &'static Table<'static> {
        static NO_VALUES: LazyLock<ValueTable> = LazyLock::new(ValueTable::default);
        static EMPTY: LazyLock<Table> = LazyLock::new(|| {
            let (integers, strings, model_values, groups, firsts, by_shape) = Default::default();
            let source = &NO_VALUES;
            Table { source, integers, strings, model_values, groups, firsts, by_shape, len: 2 }
        });
        &EMPTY
    }

    fn add(&mut self, shape: Shape, rows: Matrix, monitor: &Monitor) -> Result<()> {
        let (last_part, size) = match shape {
            Shape::Set { size } => (rows.largest(), Some(size)),
            Shape::Function { domain } => match self.group_of(domain).map(|group| group.shape) {
                Some(Shape::Set { size }) => (rows.largest().max(domain), Some(size)),
                _ => (domain, None),
            },
        };
        require(last_part < self.len, "a value has a part that does not precede it")?;
        require(size == Some(rows.width() as u32), "a value does not have its stated shape")?;
        for row in (0..rows.len() as u32).take_while(|_| self.by_shape.contains_key(&shape)) {
            heed(monitor)?;
            let parts = Parts::from_iter(rows.row(row));
            require(self.find(shape, &parts).is_none(), "a value is listed twice")?;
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
            // The rest are for the values that a thread numbers by itself.
            .filter(|&len| len < 1 << 31)
            .ok_or_else(|| unfounded("there are too many values"))?;
        self.by_shape.entry(shape).or_default().push(self.groups.len());
        self.firsts.push(first);
        self.groups.push(Group { shape, first, height, rows });
        Ok(())
    }

    fn group_of(&self, number: u32) -> Option<&Group> {
        self.groups[..self.firsts.partition_point(|&first| first <= number)].last()
    }

    #[inline]
    pub(super) fn find(&self, shape: Shape, parts: &[u32]) -> Option<u32> {
        let mut groups = self.by_shape.get(&shape)?.iter().map(|&index| &self.groups[index]);
        groups.find_map(|group| Some(group.first + group.rows.find(parts)?))
    }

    pub(super) fn len(&self) -> u32 {
        self.len
    }

    pub(super) fn atom_number(&self, value: &Value) -> Option<u32> {
        match value {
            Value::Boolean(truth) => Some(u32::from(*truth)),
            Value::Integer(number) => self.integers.get(number).copied(),
            Value::String(word) => self.strings.get(&*word.text).copied(),
            Value::Model(word) => self.model_values.get(&word.rank).copied(),
            Value::Set(_) | Value::Function(_) => None,
        }
    }

    /// Of a number that is listed, and has no parts.
    pub(super) fn atom(&self, model: &Model, number: usize) -> Value {
        let source = self.source;
        let strings = 2 + source.integers.len();
        let model_values = strings + source.strings.len();
        match number {
            0 | 1 => Value::Boolean(number == 1),
            _ if number < strings => Value::Integer(source.integers[number - 2]),
            _ if number < model_values => Value::string(model, &source.strings[number - strings]),
            _ => Value::model_value(model, source.model_values[number - model_values]),
        }
    }

    /// Of a number that is listed, unless it is an atom's.
    #[inline]
    pub(super) fn parts(&self, number: u32) -> Option<(Shape, impl Iterator<Item = u32>)> {
        let Group { shape, first, rows, .. } = self.group_of(number)?;
        Some((*shape, rows.row(number - first)))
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
