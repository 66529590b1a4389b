//! Trusted. How the evidence about a model is cut into sections.
//!
//! The one `evidence` section holds the [`ModelEvidence`], in which each matrix has only its width and
//! its count. The `chunks` sections, joined in order, hold the chunks of those matrices in the order in
//! which they appear there: each is its length, as four little-endian bytes, and then its bytes.

use rayon::prelude::*;

use super::{CHUNK_ROWS, ModelEvidence, Rows};
use crate::certificate::{Certificate, Fault, Kind};

impl ModelEvidence {
    fn matrices(&mut self) -> Vec<&mut Rows> {
        let mut matrices: Vec<_> =
            self.values.groups.iter_mut().map(|group| &mut group.rows).collect();
        if let Some(states) = &mut self.states {
            matrices.push(&mut states.rows);
            matrices.extend(&mut states.depths);
            matrices.extend(states.ranks.iter_mut().map(|ranks| &mut ranks.rows));
        }
        matrices
    }

    pub(crate) fn read(certificate: &Certificate) -> Result<Self, Fault> {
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

    #[cfg(feature = "search")]
    pub(crate) fn sections(mut self) -> Vec<crate::certificate::Section> {
        use crate::certificate::Section;
        const SECTION_BYTES: usize = 1 << 20;

        let mut joined = Vec::new();
        for chunk in self.matrices().into_iter().flat_map(|rows| std::mem::take(&mut rows.chunks)) {
            joined.extend((chunk.len() as u32).to_le_bytes());
            joined.extend(chunk);
        }
        let mut sections = vec![Section::encode(Kind::Evidence, &self)];
        sections.par_extend(
            joined.par_chunks(SECTION_BYTES).map(|part| Section::from_bytes(Kind::Chunks, part)),
        );
        sections
    }
}

#[cfg(feature = "search")]
pub(crate) fn certify(
    model: &crate::language::model::Model,
    finding: super::Finding,
    evidence: ModelEvidence,
) -> Certificate {
    let claim = super::ModelClaim { premises: model.premises.clone(), finding };
    let mut sections = evidence.sections();
    sections.push(crate::certificate::Section::encode(Kind::ModelClaim, &claim));
    Certificate::new(&model.spec, Some(model.spec.sources.get(model.config)), sections)
}
