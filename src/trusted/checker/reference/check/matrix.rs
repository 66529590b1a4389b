//! Trusted. A decoded matrix of numbers, each in as few bits as its column needs.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{require, unfounded};
use crate::reference::error::{Result, heed};
use format::model::{CHUNK_ROWS, Rows};
use language::Monitor;

pub(super) struct Matrix {
    columns: Vec<Column>,
    words_per_row: usize,
    words: Vec<u64>,
    /// Every row, once `index` has run.
    rows: HashTable<u32>,
}

struct Column {
    word: usize,
    shift: u32,
    mask: u64,
    largest: u32,
}

impl Matrix {
    pub(super) fn new(rows: &Rows, monitor: &Monitor) -> Result<Self> {
        require(rows.is_plausible(), "a matrix does not have its stated size")?;
        let width = rows.width as usize;
        let decode = |chunk| {
            heed(monitor)?;
            rows.decode(chunk).ok_or_else(|| unfounded("a chunk is malformed"))
        };
        let join = |mut largest: Vec<u32>, row: &[u32]| {
            largest.iter_mut().zip(row).for_each(|(largest, &cell)| *largest = cell.max(*largest));
            largest
        };
        let largest = (0..rows.chunks.len())
            .into_par_iter()
            .map(|chunk| Ok(decode(chunk)?.chunks(width.max(1)).fold(vec![0; width], join)))
            .try_reduce(|| vec![0; width], |a, b| Ok(join(a, &b)))?;

        let (mut columns, mut word, mut shift) = (Vec::new(), 0, 0);
        for largest in largest {
            let bits = u32::BITS - largest.leading_zeros();
            if shift + bits.max(1) > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            columns.push(Column { word, shift, mask: (1 << bits) - 1, largest });
            shift += bits;
        }
        let words_per_row = word + 1;
        let mut words = vec![0; rows.count as usize * words_per_row];
        words.par_chunks_mut(CHUNK_ROWS * words_per_row).enumerate().try_for_each(
            |(chunk, words)| {
                for (row, words) in
                    decode(chunk)?.chunks(width.max(1)).zip(words.chunks_mut(words_per_row))
                {
                    for (column, &cell) in columns.iter().zip(row) {
                        words[column.word] |= u64::from(cell) << column.shift;
                    }
                }
                Ok(())
            },
        )?;
        Ok(Self { columns, words_per_row, words, rows: HashTable::new() })
    }

    /// Lets `find` work, and refuses equal rows.
    pub(super) fn index(mut self, monitor: &Monitor) -> Result<Self> {
        let mut rows = HashTable::with_capacity(self.len());
        for row in 0..self.len() as u32 {
            heed(monitor)?;
            let is_same = |&other: &u32| self.words_of(other) == self.words_of(row);
            let entry =
                rows.entry(hash(self.words_of(row)), is_same, |&row| hash(self.words_of(row)));
            require(
                matches!(entry, hashbrown::hash_table::Entry::Vacant(_)),
                "a row is listed twice",
            )?;
            entry.insert(row);
        }
        self.rows = rows;
        Ok(self)
    }

    pub(super) fn len(&self) -> usize {
        self.words.len() / self.words_per_row
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn largest(&self) -> u32 {
        self.columns.iter().map(|column| column.largest).max().unwrap_or(0)
    }

    #[inline]
    fn words_of(&self, row: u32) -> &[u64] {
        &self.words[row as usize * self.words_per_row..][..self.words_per_row]
    }

    #[inline]
    pub(super) fn get(&self, row: u32, column: usize) -> u32 {
        let Column { word, shift, mask, .. } = self.columns[column];
        (self.words_of(row)[word] >> shift & mask) as u32
    }

    /// The row that has `cell(column)` in each column.
    #[inline]
    pub(super) fn find(&self, mut cell: impl FnMut(usize) -> Option<u32>) -> Option<u32> {
        let mut words: SmallVec<[u64; 8]> = smallvec![0; self.words_per_row];
        for (index, column) in self.columns.iter().enumerate() {
            let cell = cell(index).filter(|&cell| cell <= column.largest)?;
            words[column.word] |= u64::from(cell) << column.shift;
        }
        self.rows.find(hash(&words), |&row| self.words_of(row).iter().eq(&words)).copied()
    }
}

#[inline]
fn hash(words: &[u64]) -> u64 {
    FxBuildHasher.hash_one(words)
}
