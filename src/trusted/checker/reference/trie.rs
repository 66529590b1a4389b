//! Trusted. Results, each under the numbers of the cells that it depends on.
//!
//! A node asks for the cells that every entry below it has read, and their numbers lead to the next
//! node or to a result. The way to a result asks for all that it depends on. Whatever else is asked for,
//! or is forgotten, only makes it apply less often.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::reads::{CellId, Cells};

/// A table that is full at this many rows, or once all have this many words, is emptied.
const MOST_ROWS: usize = 1 << 16;
const MOST_WORDS: usize = 1 << 21;

/// A table and one of its nodes. Table 0 stands for nothing, and `RESULT` for a result.
type Link = [u32; 2];
const RESULT: u32 = u32::MAX;

/// The edges of all the nodes, under one root, that ask for the same cells.
struct Table {
    cells: Box<[CellId]>,
    /// With linear probing. A row is a node, or 0 if it is free, then a `Link`, then the numbers.
    words: Vec<u32>,
    mask: usize,
    len: usize,
}

#[derive(Default)]
pub(super) struct Trie {
    roots: Vec<Link>,
    /// Table `n` is at `n - 1`.
    tables: Vec<Table>,
    by_cells: FxHashMap<(usize, Cells), u32>,
    nodes: u32,
    words: usize,
}

impl Table {
    /// The place in `words` of this edge's row, or else of the free row where it belongs.
    #[inline(always)]
    fn place(&self, node: u32, numbers: impl Iterator<Item = u32> + Clone) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, number| (hash.rotate_left(26) ^ u64::from(number)).wrapping_mul(ODD);
        let mut row = (numbers.clone().fold(mix(0, node), mix) >> 40) as usize;
        loop {
            let place = (row & self.mask) * (3 + self.cells.len());
            let (head, own) = self.words[place..][..3 + self.cells.len()].split_at(3);
            let bits = numbers.clone().zip(own).fold(head[0] ^ node, |bits, (a, b)| bits | a ^ b);
            if bits == 0 || head[0] == 0 {
                return place;
            }
            row += 1;
        }
    }

    /// Gives the number of words that it has gained.
    fn make_room(&mut self, may_grow: bool) -> usize {
        let (rows, width) = (self.mask + 1, 3 + self.cells.len());
        if 2 * self.len < rows {
            return 0;
        }
        if rows >= MOST_ROWS || (!may_grow && rows > 8) {
            self.words.fill(0);
            self.len = 0;
            return 0;
        }
        let old = std::mem::replace(&mut self.words, vec![0; 2 * rows * width]);
        self.mask = 2 * rows - 1;
        for row in old.chunks(width).filter(|row| row[0] != 0) {
            let place = self.place(row[0], row[3..].iter().copied());
            self.words[place..][..width].copy_from_slice(row);
        }
        old.len()
    }
}

impl Trie {
    /// A root outlasts `clear`.
    pub(super) fn root(&mut self) -> usize {
        self.roots.push([0; 2]);
        self.roots.len() - 1
    }

    pub(super) fn is_full(&self) -> bool {
        self.words > 2 * MOST_WORDS || self.nodes > 1 << 31
    }

    pub(super) fn clear(&mut self) {
        *self = Self { roots: vec![[0; 2]; self.roots.len()], ..Self::default() };
    }

    /// `asked` is given the cells of each node on the way.
    #[inline(always)]
    pub(super) fn find(
        &self,
        root: usize,
        registers: &[Cell<u32>],
        mut asked: impl FnMut(&[CellId]),
    ) -> Option<u32> {
        let [mut index, mut node] = self.roots[root];
        while let Some(table) = self.tables.get((index as usize).wrapping_sub(1)) {
            let place = table.place(node, table.cells.iter().map(|&cell| registers[cell].get()));
            asked(&table.cells);
            (index, node) = (table.words[place + 1], table.words[place + 2]);
        }
        (index == RESULT).then_some(node)
    }

    /// `cells` are all that the result depends on.
    pub(super) fn insert(
        &mut self,
        root: usize,
        registers: &[Cell<u32>],
        mut cells: Cells,
        result: u32,
    ) {
        let mut link = self.node_for(root, self.roots[root], &cells, result);
        self.roots[root] = link;
        while link[0] != RESULT {
            let [index, node] = link;
            let table = &mut self.tables[index as usize - 1];
            self.words += table.make_room(self.words < MOST_WORDS);
            cells.retain(|cell| !table.cells.contains(cell));
            let numbers = table.cells.iter().map(|&cell| registers[cell].get());
            let place = table.place(node, numbers.clone());
            table.len += usize::from(std::mem::replace(&mut table.words[place], node) == 0);
            table.words[place + 3..].iter_mut().zip(numbers).for_each(|(word, it)| *word = it);
            let old = [table.words[place + 1], table.words[place + 2]];
            link = self.node_for(root, old, &cells, result);
            self.tables[index as usize - 1].words[place + 1..][..2].copy_from_slice(&link);
        }
    }

    /// What takes the place of `link` on the way to an entry that still needs `cells`.
    fn node_for(&mut self, root: usize, link: Link, cells: &Cells, result: u32) -> Link {
        if cells.is_empty() {
            return [RESULT, result];
        }
        let old =
            self.tables.get((link[0] as usize).wrapping_sub(1)).map_or(&[][..], |it| &it.cells);
        let common = Cells::from_iter(old.iter().copied().filter(|cell| cells.contains(cell)));
        if !old.is_empty() && common.len() == old.len() {
            return link;
        }
        let asked = if common.is_empty() { cells.clone() } else { common };
        let index = self.by_cells.entry((root, asked)).or_insert_with_key(|(_, cells)| {
            let words = vec![0; 4 * (3 + cells.len())];
            self.words += 64 + 2 * words.len();
            self.tables.push(Table { cells: cells[..].into(), words, mask: 3, len: 0 });
            self.tables.len() as u32
        });
        self.nodes += 1;
        [*index, self.nodes]
    }
}
