//! Trusted. A matrix of numbers, delta-coded in independent chunks.

use serde::{Deserialize, Serialize};

/// Rows in each chunk but the last.
pub const CHUNK_ROWS: usize = 1 << 14;

/// A row is coded against the one before it in its chunk, the first against zeros. For every eight
/// columns there is a byte whose bit `i` says that column `i` differs, then each of those
/// differences, modulo 2^32, as a zigzag LEB128 number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rows {
    pub width: u32,
    pub count: u64,
    /// Stored in sections of their own.
    #[serde(skip)]
    pub chunks: Vec<Vec<u8>>,
}

impl Rows {
    /// Whether the chunks are as many and as long as the dimensions need. That bounds what decoding
    /// allocates by the size of the input.
    pub fn is_plausible(&self) -> bool {
        let masks = self.width.div_ceil(8) as usize;
        self.chunks.len() == (self.count as usize).div_ceil(CHUNK_ROWS)
            && (self.width > 0 || self.count <= 1)
            && (self.count > 0 || self.width < 1 << 16)
            && self
                .chunks
                .iter()
                .enumerate()
                .all(|(i, bytes)| bytes.len() >= masks * self.rows_in(i))
    }

    pub(super) fn rows_in(&self, chunk: usize) -> usize {
        CHUNK_ROWS.min(self.count as usize - chunk * CHUNK_ROWS)
    }

    /// The rows of one chunk, end to end, unless it is malformed. The matrix must be plausible.
    pub fn decode(&self, chunk: usize) -> Option<Vec<u32>> {
        decode_chunk(&self.chunks[chunk], self.width as usize, self.rows_in(chunk))
    }
}

/// Absent unless the bytes are exactly `count` rows. They are given end to end.
pub fn decode_chunk(bytes: &[u8], width: usize, count: usize) -> Option<Vec<u32>> {
    let mut bytes = Some(bytes.iter()).filter(|it| it.len() >= width.div_ceil(8) * count)?;
    let mut row = vec![0_u32; width];
    let mut cells = Vec::with_capacity(width * count);
    for _ in 0..count {
        for columns in row.chunks_mut(8) {
            let mut mask = *bytes.next()?;
            while mask != 0 {
                let cell = columns.get_mut(mask.trailing_zeros() as usize)?;
                let zigzag = leb128(&mut bytes)?;
                *cell = cell.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
                mask &= mask - 1;
            }
        }
        cells.extend(row.iter().copied());
    }
    bytes.next().is_none().then_some(cells)
}

fn leb128(bytes: &mut std::slice::Iter<u8>) -> Option<u32> {
    let mut number = 0_u64;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.next()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number.try_into().ok();
        }
    }
    None
}
