//! Trusted. A decoded matrix of numbers, each in as few bits as its column needs.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::{require, unfounded};
use crate::reference::error::{Cause, Error, Result, heed};
use format::model::{CHUNK_ROWS, Rows};
use language::Monitor;

type Words = SmallVec<[u64; 4]>;

pub(super) struct Matrix {
    columns: Vec<Column>,
    len: usize,
    words_per_row: usize,
    words: Vec<u64>,
    /// The bits of each word that tell rows apart.
    masks: Words,
    /// Once `index` has run, a table with linear probing. A place is 0, or has one more than a row in
    /// the bits of `row_bits`, and part of its hash in the others.
    places: Vec<AtomicU32>,
    row_bits: u32,
}

/// The tag of a row's hash, and the first place where the row may be.
type Probe = (u32, usize);

#[derive(Default)]
pub(super) struct Batch {
    words: Vec<u64>,
    probes: Vec<Option<Probe>>,
    pub(super) rows: Vec<Option<u32>>,
}

#[derive(Clone, Copy)]
struct Column {
    word: usize,
    shift: u32,
    mask: u64,
    largest: u32,
}

impl Matrix {
    pub(super) fn new(rows: &Rows, monitor: &Monitor) -> Result<Self> {
        require(rows.is_plausible(), "a matrix does not have its stated size")?;
        if rows.count >= u32::MAX.into() {
            return Err(Error::new(Cause::TooLarge, "a matrix has too many rows to hold"));
        }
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
        Ok(Self {
            columns,
            len: rows.count as usize,
            words_per_row,
            words,
            masks: Words::new(),
            places: Vec::new(),
            row_bits: 0,
        })
    }

    /// Lets `find` work, and refuses rows that are equal in the given columns, or else in all.
    pub(super) fn index(mut self, columns: Option<&[usize]>, monitor: &Monitor) -> Result<Self> {
        self.masks = smallvec![if columns.is_some() { 0 } else { u64::MAX }; self.words_per_row];
        for column in columns.into_iter().flatten().map(|&column| &self.columns[column]) {
            self.masks[column.word] |= column.mask << column.shift;
        }
        self.row_bits = u32::MAX >> (self.len as u32 | 1).leading_zeros();
        self.places = (0..self.len + self.len / 2 + 1)
            .into_par_iter()
            .with_min_len(CHUNK_ROWS)
            .map(|_| AtomicU32::new(0))
            .collect();
        let insert = |row: u32| {
            heed(monitor)?;
            let (tag, first) = self.probe(self.words_of(row));
            let mut places = self.places[first..].iter().chain(&self.places[..first]);
            let is_free_or_same = |place: &&AtomicU32| {
                let taken = place.compare_exchange(0, tag | (row + 1), Relaxed, Relaxed).err();
                taken.is_none_or(|entry| self.row_in(entry, tag, self.words_of(row)).is_some())
            };
            let entry = places.find(is_free_or_same).map(|place| place.load(Relaxed));
            require(entry == Some(tag | (row + 1)), "a row is listed twice")
        };
        (0..self.len as u32).into_par_iter().with_min_len(CHUNK_ROWS).try_for_each(insert)?;
        Ok(self)
    }

    pub(super) fn len(&self) -> usize {
        self.len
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

    /// The cells of a row.
    #[inline]
    pub(super) fn row(&self, row: u32) -> impl Iterator<Item = u32> {
        let words = self.words_of(row);
        self.columns.iter().map(|it| (words[it.word] >> it.shift & it.mask) as u32)
    }

    /// Puts the columns in this order.
    pub(super) fn rearrange(&mut self, order: &[usize]) {
        self.columns = order.iter().map(|&column| self.columns[column]).collect();
    }

    /// The row that has these cells, in the columns that are indexed.
    #[inline]
    pub(super) fn find(&self, cells: &[u32]) -> Option<u32> {
        let words: &mut Words = &mut smallvec![0; self.words_per_row];
        self.pack(cells, words).then(|| self.search(self.probe(words), words))?
    }

    /// As `find` for each row of `cells`. Their trips to memory overlap, so this is faster.
    pub(super) fn find_all(&self, cells: &[u32], batch: &mut Batch) {
        let Batch { words, probes, rows } = batch;
        let count = cells.len() / self.width().max(1);
        words.clear();
        words.resize(count * self.words_per_row, 0);
        probes.clear();
        let pairs = cells.chunks(self.width().max(1)).zip(words.chunks_mut(self.words_per_row));
        probes
            .extend(pairs.map(|(cells, words)| self.pack(cells, words).then(|| self.probe(words))));
        let entries = probes.iter().flatten().map(|&(_, first)| self.places[first].load(Relaxed));
        let row = |entry: u32| (entry & self.row_bits).saturating_sub(1) as usize;
        let touched = entries.filter_map(|entry| self.words.get(row(entry) * self.words_per_row));
        std::hint::black_box(touched.fold(0, |all, word| all ^ word));
        rows.clear();
        let pairs = probes.iter().zip(words.chunks(self.words_per_row));
        rows.extend(pairs.map(|(&probe, words)| self.search(probe?, words)));
    }

    /// Whether each cell fits its column. `words` must be zeros.
    #[inline]
    fn pack(&self, cells: &[u32], words: &mut [u64]) -> bool {
        self.columns.iter().zip(cells).fold(true, |fits, (column, &cell)| {
            words[column.word] |= u64::from(cell) << column.shift;
            fits & (cell <= column.largest)
        })
    }

    #[inline]
    fn search(&self, (tag, mut place): Probe, words: &[u64]) -> Option<u32> {
        loop {
            let entry = Some(self.places[place].load(Relaxed)).filter(|&entry| entry != 0)?;
            if let Some(row) = self.row_in(entry, tag, words) {
                return Some(row);
            }
            place = if place + 1 < self.places.len() { place + 1 } else { 0 };
        }
    }

    #[inline]
    fn probe(&self, words: &[u64]) -> Probe {
        let mix = |hash: u64, (word, mask): (&u64, &u64)| {
            let product = u128::from(hash ^ word & mask) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        let hash = mix(words.iter().zip(&self.masks).fold(1, mix), (&0, &0));
        let first = ((u128::from(hash) * self.places.len() as u128) >> 64) as usize;
        (hash as u32 & !self.row_bits, first)
    }

    /// The row of an entry, if it has these words.
    #[inline]
    fn row_in(&self, entry: u32, tag: u32, words: &[u64]) -> Option<u32> {
        let row = (entry & !self.row_bits == tag).then(|| (entry & self.row_bits) - 1)?;
        let mut pairs = self.words_of(row).iter().zip(words).zip(&self.masks);
        pairs.all(|((a, b), mask)| (a ^ b) & mask == 0).then_some(row)
    }
}
