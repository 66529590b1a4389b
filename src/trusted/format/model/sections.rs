//! Trusted. How the evidence about a model is cut into sections.
//!
//! The one `evidence` section holds the [`ModelEvidence`], in which each matrix has only its width and
//! its count. The `chunks` sections, joined in order, hold the chunks of those matrices in the order in
//! which they appear there: each is its length, as four little-endian bytes, and then its bytes.

use rayon::prelude::*;

use super::{CHUNK_ROWS, ModelEvidence, Rows};
use crate::{Certificate, Fault, Kind};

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
        let mut evidence: Self = certificate.only(Kind::Evidence)?.decode()?;
        let parts =
            certificate.sections(Kind::Chunks).into_par_iter().map(|section| section.bytes());
        let joined = parts.collect::<Result<Vec<_>, _>>()?.concat();
        let mut rest = &joined[..];
        for rows in evidence.matrices() {
            for _ in 0..(rows.count as usize).div_ceil(CHUNK_ROWS) {
                let split = rest.split_first_chunk().and_then(|(length, after)| {
                    after.split_at_checked(u32::from_le_bytes(*length) as usize)
                });
                let (chunk, after) = split.ok_or_else(|| Fault::malformed("a chunk is missing"))?;
                rows.chunks.push(chunk.to_vec());
                rest = after;
            }
        }
        if rest.is_empty() {
            Ok(evidence)
        } else {
            Err(Fault::malformed("a chunk belongs to nothing"))
        }
    }
}
