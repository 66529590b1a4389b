//! Trusted. A matrix of numbers, delta-coded in independent chunks.

#[cfg(any(feature = "search", test))]
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Rows in each chunk but the last.
pub(crate) const CHUNK_ROWS: usize = 1 << 14;

/// A row is coded against the one before it in its chunk, the first against zeros. For every eight
/// columns there is a byte whose bit `i` says that column `i` differs, then each of those
/// differences, modulo 2^32, as a zigzag LEB128 number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rows {
    pub(crate) width: u32,
    pub(crate) count: u32,
    /// Stored in sections of their own.
    #[serde(skip)]
    pub(crate) chunks: Vec<Vec<u8>>,
}

impl Rows {
    /// Codes `count` rows, each of which `fill` writes when given its index.
    #[cfg(any(feature = "search", test))]
    pub(crate) fn encode(
        width: usize,
        count: usize,
        fill: impl Fn(usize, &mut [u32]) + Sync,
    ) -> Self {
        let chunk = |chunk: usize| {
            let (mut previous, mut row, mut bytes) = (vec![0; width], vec![0; width], Vec::new());
            for index in chunk * CHUNK_ROWS..count.min((chunk + 1) * CHUNK_ROWS) {
                fill(index, &mut row);
                for (old, new) in previous.chunks(8).zip(row.chunks(8)) {
                    let mask = bytes.len();
                    bytes.push(0);
                    for bit in (0..new.len()).filter(|&bit| old[bit] != new[bit]) {
                        bytes[mask] |= 1 << bit;
                        let difference = new[bit].wrapping_sub(old[bit]) as i32;
                        let mut zigzag = ((difference << 1) ^ (difference >> 31)) as u32;
                        while zigzag >= 0x80 {
                            bytes.push(zigzag as u8 | 0x80);
                            zigzag >>= 7;
                        }
                        bytes.push(zigzag as u8);
                    }
                }
                previous.copy_from_slice(&row);
            }
            bytes
        };
        let chunks = (0..count.div_ceil(CHUNK_ROWS)).into_par_iter().map(chunk).collect();
        Self { width: width as u32, count: count as u32, chunks }
    }

    /// Whether the chunks are as many and as long as the dimensions need. That bounds what decoding
    /// allocates by the size of the input.
    pub(crate) fn is_plausible(&self) -> bool {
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

    pub(crate) fn rows_in(&self, chunk: usize) -> usize {
        CHUNK_ROWS.min(self.count as usize - chunk * CHUNK_ROWS)
    }

    /// The rows of one chunk, end to end, unless it is malformed. The matrix must be plausible.
    pub(crate) fn decode(&self, chunk: usize) -> Option<Vec<u32>> {
        let mut bytes = self.chunks[chunk].iter();
        let mut row = vec![0_u32; self.width as usize];
        let mut cells = Vec::with_capacity(row.len() * self.rows_in(chunk));
        for _ in 0..self.rows_in(chunk) {
            for columns in row.chunks_mut(8) {
                let mut mask = *bytes.next()?;
                while mask != 0 {
                    let cell = columns.get_mut(mask.trailing_zeros() as usize)?;
                    let zigzag = leb128(&mut bytes)?;
                    *cell = cell.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg());
                    mask &= mask - 1;
                }
            }
            cells.extend_from_slice(&row);
        }
        bytes.next().is_none().then_some(cells)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_survive_coding() {
        let mut random = fastrand::Rng::with_seed(1);
        let (width, count) = (11, CHUNK_ROWS + 5);
        let cells: Vec<u32> =
            (0..width * count).map(|_| random.u32(..) >> random.u32(..32)).collect();
        let rows =
            Rows::encode(width, count, |i, row| row.copy_from_slice(&cells[i * width..][..width]));
        assert!(rows.is_plausible());
        assert_eq!([rows.decode(0).unwrap(), rows.decode(1).unwrap()].concat(), cells);
    }

    #[test]
    fn malformed_chunks_are_refused() {
        let rows = |bytes: &[u8]| Rows { width: 2, count: 1, chunks: vec![bytes.to_vec()] };
        assert_eq!(rows(&[0b10, 6]).decode(0), Some(vec![0, 3]));
        for bytes in [&[0b10][..], &[0b100, 6], &[0, 0], &[1, 0xff, 0xff, 0xff, 0xff, 0x7f]] {
            assert_eq!(rows(bytes).decode(0), None);
        }
        assert!(!Rows { width: u32::MAX, ..rows(&[0]) }.is_plausible());
    }
}
