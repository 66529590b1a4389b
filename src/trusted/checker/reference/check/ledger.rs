//! Trusted. States that must be among rows that are too many to hold.
//!
//! Each is noted as a *debt*. When there are many, the debts are sorted and held against the chunks
//! in one pass. Under `SYMMETRY` a debt has an entry for each image of its state, and any one pays it.
//!
//! An entry is paid only by a row that equals it, so a fault in the order could reject a good
//! certificate, but not accept a bad one.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::survey::{Survey, unreadable};
use crate::reference::error::{Result, heed};
use language::Monitor;

/// With room for one entry for so many rows, the passes cost little beside the evaluation.
const ROWS_PER_ENTRY: u64 = 8;
/// So many take little memory beside the program, and spare a small set most of its passes.
const CHEAP_ENTRIES: u64 = 1 << 20;
const FEWEST_ENTRIES: u64 = 1 << 12;

pub(super) struct Ledger<'l> {
    survey: &'l Survey<'l>,
    /// One for each column. Keys compare as rows do, since earlier columns have higher bits.
    fields: Vec<Field>,
    entries: Vec<Entry>,
    /// Each entry has this many words of its key in `tails`, after the first.
    tail: usize,
    tails: Vec<u64>,
    debts: u32,
    capacity: usize,
}

struct Field {
    variable: usize,
    least: u32,
    greatest: u32,
    word: usize,
    shift: u32,
    mask: u64,
}

struct Entry {
    head: u64,
    /// How many entries were made before it.
    index: u32,
    debt: u32,
}

impl<'l> Ledger<'l> {
    /// `columns` has the variable of each. The entries take about `room` bytes at most.
    pub(super) fn new(survey: &'l Survey, columns: &[u32], room: u64) -> Self {
        let (mut word, mut shift) = (0, u64::BITS);
        let field = |(&variable, stored): (&u32, &FxHashSet<u32>)| {
            let [least, greatest] =
                [stored.iter().min(), stored.iter().max()].map(|it| it.copied().unwrap_or(0));
            let bits = ((greatest - least) | 1).ilog2() + 1;
            if bits > shift {
                (word, shift) = (word + 1, u64::BITS);
            }
            shift -= bits;
            Field {
                variable: variable as usize,
                least,
                greatest,
                word,
                shift,
                mask: (1 << bits) - 1,
            }
        };
        let fields = Vec::from_iter(columns.iter().zip(&survey.stored).map(field));
        let fitting = room / (size_of::<Entry>() + word * size_of::<u64>() + 1) as u64;
        let wanted = CHEAP_ENTRIES.max(survey.shelf.rows.count / ROWS_PER_ENTRY);
        let capacity = fitting.min(wanted).clamp(FEWEST_ENTRIES, 1 << 30) as usize;
        let (entries, tails, debts) = Default::default();
        Self { survey, fields, entries, tail: word, tails, debts, capacity }
    }

    /// Notes that one of these images of a state, given end to end, must be a row. False if none can be.
    #[inline]
    pub(super) fn owe(&mut self, images: &[u32]) -> bool {
        let before = self.entries.len();
        for image in images.chunks_exact(self.fields.len()) {
            if self.fields.iter().all(|it| (it.least..=it.greatest).contains(&image[it.variable])) {
                self.enter(image);
            }
        }
        let is_owed = self.entries.len() > before;
        self.debts += u32::from(is_owed);
        is_owed
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.entries.len() >= self.capacity
    }

    /// Empties the ledger. Gives a state whose debt no row pays, if there is one.
    pub(super) fn settle(&mut self, monitor: &Monitor) -> Result<Option<Vec<u32>>> {
        let (mut entries, width) = (std::mem::take(&mut self.entries), self.fields.len());
        entries.sort_unstable_by(|one, other| {
            one.head.cmp(&other.head).then_with(|| self.tail_of(one).cmp(self.tail_of(other)))
        });
        let mut is_paid = vec![false; self.debts as usize];
        let (mut browser, mut wanted) = (self.survey.shelf.browse(), vec![0; width]);
        // The rows of a chunk, of which those before `start` are less than what is wanted.
        let (mut rows, mut start) = (Vec::new(), 0);
        for entry in &entries {
            wanted.iter_mut().zip(self.cells(entry)).for_each(|(cell, own)| *cell = own);
            if rows.is_empty() || rows[rows.len() - width..] < wanted[..] {
                let Some(chunk) = self.survey.chunk_of(&wanted) else { continue };
                heed(monitor)?;
                (rows, start) = (browser.rows(chunk).map_err(unreadable)?, 0);
            }
            for row in rows[start..].chunks_exact(width) {
                match row.cmp(&wanted) {
                    Ordering::Less => start += width,
                    order => {
                        is_paid[entry.debt as usize] |= order.is_eq();
                        break;
                    }
                }
            }
        }
        let unpaid = is_paid.iter().position(|&is_paid| !is_paid).map(|debt| {
            let entry = entries.iter().find(|it| it.debt as usize == debt);
            let mut state = vec![0; width];
            for (field, cell) in self.fields.iter().zip(self.cells(entry.expect("a debt has one")))
            {
                state[field.variable] = cell;
            }
            state
        });
        entries.clear();
        self.tails.clear();
        (self.entries, self.debts) = (entries, 0);
        Ok(unpaid)
    }

    /// Each variable must have a number within the bounds of its column.
    #[inline]
    fn enter(&mut self, state: &[u32]) {
        let (mut head, index) = (0, self.entries.len());
        self.tails.resize((index + 1) * self.tail, 0);
        for &Field { variable, least, word, shift, .. } in &self.fields {
            let bits = u64::from(state[variable] - least) << shift;
            match word.checked_sub(1) {
                None => head |= bits,
                Some(word) => self.tails[index * self.tail + word] |= bits,
            }
        }
        self.entries.push(Entry { head, index: index as u32, debt: self.debts });
    }

    #[inline]
    fn tail_of(&self, entry: &Entry) -> &[u64] {
        &self.tails[entry.index as usize * self.tail..][..self.tail]
    }

    /// In the order of the columns.
    #[inline]
    fn cells(&self, entry: &Entry) -> impl Iterator<Item = u32> {
        let (head, tail) = (entry.head, self.tail_of(entry));
        self.fields.iter().map(move |field| {
            let word = field.word.checked_sub(1).map_or(head, |word| tail[word]);
            field.least + (word >> field.shift & field.mask) as u32
        })
    }
}
