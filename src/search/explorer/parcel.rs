//! Untrusted. States in a form that another process can read, though its heap numbers values differently.
//!
//! A parcel has rows in the numbers of its writer, and defines each value that no earlier parcel from
//! that writer to that reader has. Atoms need no definition: their numbers are the same everywhere.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::store::{Heap, Lease, Tag, Val};
use format::model::decode_chunk;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Parcel {
    /// For each value: its number, how many parts or characters it has, and those. Parts come first.
    definitions: Vec<u32>,
    count: u32,
    /// Coded as a certificate's chunk is.
    pub(crate) rows: Vec<u8>,
}

impl Parcel {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.definitions[..]) + self.rows.len()
    }
}

/// Writes parcels for one reader.
#[derive(Default)]
pub(crate) struct Exporter {
    /// By position in the heap.
    defined: FixedBitSet,
    texts: FxHashSet<Val>,
}

impl Exporter {
    pub(crate) fn parcel(&mut self, cells: &[u32], width: usize, heap: &Heap) -> Parcel {
        let mut definitions = Vec::new();
        self.defined.grow(heap.positions());
        cells.iter().for_each(|&cell| self.define(Val(cell), heap, &mut definitions));
        let (count, rows) = ((cells.len() / width) as u32, evidence::rows::chunk(cells, width));
        Parcel { definitions, count, rows }
    }

    fn define(&mut self, value: Val, heap: &Heap, out: &mut Vec<u32>) {
        match value.tag() {
            Tag::Text if self.texts.insert(value) => {
                let text = heap.text(value);
                out.extend([value.0, text.chars().count() as u32]);
                out.extend(text.chars().map(u32::from));
            }
            Tag::Set | Tag::Function | Tag::Large
                if !self.defined.put(value.payload() as usize) =>
            {
                let parts = heap.parts(value);
                if value.is_compound() {
                    parts.iter().for_each(|&part| self.define(part, heap, out));
                }
                out.extend([value.0, parts.len() as u32]);
                out.extend(parts.iter().map(|part| part.0));
            }
            _ => {}
        }
    }
}

/// Reads the parcels of one writer, in order.
#[derive(Default)]
pub(crate) struct Importer(FxHashMap<Val, Val>);

impl Importer {
    /// The rows, end to end. Absent if the parcel is malformed, or the heap is full.
    pub(crate) fn open(
        &mut self,
        parcel: &Parcel,
        width: usize,
        heap: &Heap,
        lease: &mut Lease,
    ) -> Option<Vec<u32>> {
        let (mut rest, mut parts) = (&parcel.definitions[..], Vec::new());
        while let Some((&[value, length], after)) = rest.split_first_chunk() {
            let (value, (words, later)) = (Val(value), after.split_at_checked(length as usize)?);
            rest = later;
            let own = if value.is(Tag::Text) {
                heap.string(&Option::<String>::from_iter(
                    words.iter().map(|&it| char::from_u32(it)),
                )?)
            } else {
                parts.clear();
                for &word in words {
                    parts.push(if value.is_compound() { self.own(Val(word))? } else { Val(word) });
                }
                heap.intern(value.tag(), &parts, lease)?
            };
            self.0.insert(value, own);
        }
        let mut cells = decode_chunk(&parcel.rows, width, parcel.count as usize)?;
        for cell in &mut cells {
            *cell = self.own(Val(*cell))?.0;
        }
        Some(cells)
    }

    #[inline]
    fn own(&self, value: Val) -> Option<Val> {
        if value.tag() < Tag::Text { Some(value) } else { self.0.get(&value).copied() }
    }
}
