//! Untrusted. Codes a matrix of numbers, as [`Rows`] describes.

use rayon::prelude::*;

use format::model::{CHUNK_ROWS, Rows};

/// Codes `count` rows, each of which `fill` writes when given its index.
pub fn encode(width: usize, count: usize, fill: impl Fn(usize, &mut [u32]) + Sync) -> Rows {
    let chunk = |chunk: usize| {
        let (mut previous, mut row, mut bytes) = (vec![0; width], vec![0; width], Vec::new());
        for index in chunk * CHUNK_ROWS..count.min((chunk + 1) * CHUNK_ROWS) {
            fill(index, &mut row);
            push_row(&previous, &row, &mut bytes);
            previous.copy_from_slice(&row);
        }
        bytes
    };
    let chunks = (0..count.div_ceil(CHUNK_ROWS)).into_par_iter().map(chunk).collect();
    Rows { width: width as u32, count: count as u64, chunks }
}

/// Codes rows, which are given end to end, as one chunk.
pub fn chunk(cells: &[u32], width: usize) -> Vec<u8> {
    let (zeros, mut bytes) = (vec![0; width], Vec::with_capacity(cells.len()));
    cells.chunks_exact(width).fold(&zeros[..], |previous, row| {
        push_row(previous, row, &mut bytes);
        row
    });
    bytes
}

#[inline]
fn push_row(previous: &[u32], row: &[u32], bytes: &mut Vec<u8>) {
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
        let rows = encode(width, count, |i, row| row.copy_from_slice(&cells[i * width..][..width]));
        assert!(rows.is_plausible());
        assert_eq!([rows.decode(0).unwrap(), rows.decode(1).unwrap()].concat(), cells);
    }
}
