//! Trusted. How the evidence about a model is cut into sections.
//!
//! The one `evidence` section holds the [`ModelEvidence`], in which each matrix has only its width and
//! its count. The `chunks` sections, joined in order, hold the chunks of those matrices in the order in
//! which they appear there: each is its length, as four little-endian bytes, and then its bytes.

use std::ops::Range;

use rayon::prelude::*;

use super::{CHUNK_ROWS, ModelEvidence, Rows, decode_chunk};
use crate::{Certificate, Fault, Kind, Section};

/// The rows of a set of states, left in their sections.
pub struct Shelf<'c> {
    sections: Vec<&'c Section>,
    /// Where each section starts when they are joined, and then where the last ends.
    starts: Vec<u64>,
    /// Of each chunk of the rows.
    places: Vec<Range<u64>>,
    /// Has no chunks.
    pub rows: Rows,
}

/// Reads from a shelf, best in ascending order.
pub struct Browser<'s> {
    shelf: &'s Shelf<'s>,
    /// How many sections are decompressed together.
    batch: usize,
    /// The contents of some sections, from the one with this index on.
    open: (usize, Vec<Vec<u8>>),
}

impl ModelEvidence {
    pub fn matrices(&mut self) -> Vec<&mut Rows> {
        let mut matrices: Vec<_> =
            self.values.groups.iter_mut().map(|group| &mut group.rows).collect();
        if let Some(states) = &mut self.states {
            matrices.push(&mut states.rows);
            matrices.extend(&mut states.depths);
            matrices.extend(states.ranks.iter_mut().map(|ranks| &mut ranks.rows));
        }
        matrices
    }

    pub fn read(certificate: &Certificate) -> Result<Self, Fault> {
        Ok(Self::read_shelving(certificate, |_| false)?.0)
    }

    /// If `is_shelved` says so of the evidence without its chunks, the rows of the states get none.
    pub fn read_shelving(
        certificate: &Certificate,
        is_shelved: impl FnOnce(&Self) -> bool,
    ) -> Result<(Self, Option<Shelf<'_>>), Fault> {
        let mut evidence: Self = certificate.only(Kind::Evidence)?.decode()?;
        let rows = evidence.states.as_ref().map(|states| states.rows.clone());
        let shelved =
            (rows.is_some() && is_shelved(&evidence)).then_some(evidence.values.groups.len());
        let (sections, mut starts) = (certificate.sections(Kind::Chunks), vec![0]);
        for section in &sections {
            if section.length == 0 {
                // No chunk leads there.
                section.bytes()?;
            }
            starts.push(starts[starts.len() - 1] + section.length);
        }
        let shelf = Shelf { sections, starts, places: Vec::new(), rows: rows.unwrap_or_default() };
        let mut browser = Browser { batch: 2 * rayon::current_num_threads(), ..shelf.browse() };
        let (mut places, mut end) = (Vec::new(), 0);
        for (index, rows) in evidence.matrices().into_iter().enumerate() {
            for _ in 0..rows.count.div_ceil(CHUNK_ROWS as u64) {
                let length = browser.bytes(end..end + 4)?.try_into().expect("four bytes");
                let place = end + 4..end + 4 + u64::from(u32::from_le_bytes(length));
                end = place.end;
                if shelved == Some(index) {
                    places.push(place);
                } else {
                    rows.chunks.push(browser.bytes(place)?);
                }
            }
        }
        if shelf.starts.last() != Some(&end) {
            return Err(Fault::malformed("a chunk belongs to nothing, or is missing"));
        }
        Ok((evidence, shelved.map(|_| Shelf { places, ..shelf })))
    }
}

impl Shelf<'_> {
    pub fn chunks(&self) -> usize {
        self.places.len()
    }

    pub fn browse(&self) -> Browser<'_> {
        Browser { shelf: self, batch: 1, open: (0, Vec::new()) }
    }

    pub fn all(&self) -> Result<Rows, Fault> {
        let mut browser = self.browse();
        let chunks = self.places.iter().map(|place| browser.bytes(place.clone()));
        Ok(Rows { chunks: chunks.collect::<Result<_, _>>()?, ..self.rows })
    }
}

impl Browser<'_> {
    /// The rows of one chunk, end to end.
    pub fn rows(&mut self, chunk: usize) -> Result<Vec<u32>, Fault> {
        let Shelf { places, rows, .. } = self.shelf;
        decode_chunk(&self.bytes(places[chunk].clone())?, rows.width as usize, rows.rows_in(chunk))
            .ok_or_else(|| Fault::malformed("a chunk is malformed"))
    }

    /// A part of the joined contents.
    fn bytes(&mut self, Range { mut start, end }: Range<u64>) -> Result<Vec<u8>, Fault> {
        let (Shelf { sections, starts, .. }, mut bytes) = (self.shelf, Vec::new());
        if end > starts[sections.len()] {
            return Err(Fault::malformed("a chunk is missing"));
        }
        while start < end {
            let index = starts.partition_point(|&first| first <= start) - 1;
            if !(self.open.0..self.open.0 + self.open.1.len()).contains(&index) {
                let batch = sections[index..].par_iter().take(self.batch);
                self.open = (index, batch.map(|it| it.bytes()).collect::<Result<_, _>>()?);
            }
            let stop = end.min(starts[index + 1]);
            let inside = (start - starts[index]) as usize..(stop - starts[index]) as usize;
            bytes.extend_from_slice(&self.open.1[index - self.open.0][inside]);
            start = stop;
        }
        Ok(bytes)
    }
}
