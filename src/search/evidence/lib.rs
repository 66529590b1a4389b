//! Untrusted. Makes certificates for the searches, and writes every output file.

pub mod output;
pub mod rows;
#[cfg(test)]
mod tests;
pub mod values;

use rayon::prelude::*;
use serde::Serialize;

use format::model::{Finding, ModelClaim, ModelEvidence};
use format::origin::Origin;
use format::proof::OBLIGATIONS_PER_SECTION;
use format::{Certificate, Contents, Digest, Embedded, Kind, Section, Stored, codec};
use kernel::Derivation;
use language::model::Model;
use language::source::Source;
use language::spec::Spec;

/// The chunks of a model's evidence are cut into sections of this size, to be compressed in parallel.
const CHUNKS_BYTES: usize = 1 << 20;

/// Sections of one kind keep their order in `claim_and_evidence`.
pub fn certificate(
    spec: &Spec,
    config: Option<&Source>,
    claim_and_evidence: Vec<Section>,
) -> Certificate {
    let Contents { root, imports, config, .. } = &contents(spec, config);
    let modules = [root].into_iter().chain(imports).map(|source| embed(Kind::Module, source));
    let config = config.iter().map(|source| embed(Kind::Config, source));
    let mut sections: Vec<_> = modules.chain(config).chain(claim_and_evidence).collect();
    sections.sort_by_key(Section::kind);
    Certificate { version: spec.version, sections }
}

pub fn certify(model: &Model, finding: Finding, evidence: ModelEvidence) -> Certificate {
    let claim = ModelClaim { premises: model.premises.clone(), finding };
    let mut sections = model_sections(evidence);
    sections.push(section(Kind::ModelClaim, &claim));
    let inputs = Some(model.spec.inputs.readings()).filter(|inputs| !inputs.is_empty());
    sections.extend(inputs.map(|inputs| section(Kind::Inputs, &inputs)));
    certificate(&model.spec, Some(model.spec.sources.get(model.config)), sections)
}

/// The same claim and evidence, about other sources. Only a recheck tells whether they fit.
pub fn with_sources(earlier: &Certificate, spec: &Spec, config: Option<&Source>) -> Certificate {
    let rest = earlier.sections.iter().filter(|section| section.kind > Kind::Config);
    Certificate { version: earlier.version, ..certificate(spec, config, rest.cloned().collect()) }
}

/// The same, as a translation of these files.
pub fn with_origin(mut plain: Certificate, origin: &Origin, originals: &[Source]) -> Certificate {
    plain.sections.push(section(Kind::Origin, origin));
    plain.sections.extend(originals.iter().map(|source| embed(Kind::Original, source)));
    plain
}

/// The sources that a certificate about `spec` holds.
pub fn contents(spec: &Spec, config: Option<&Source>) -> Contents {
    let root = spec.sources.get(spec[spec.root].span.source).clone();
    let is_import = |source: &&Source| {
        !source.built_in && [&root].into_iter().chain(config).all(|s| s.name != source.name)
    };
    let mut imports: Vec<_> = spec.sources.iter().filter(is_import).cloned().collect();
    imports.sort_by(|a, b| a.name.cmp(&b.name));
    Contents::new(root, imports, config.cloned())
}

/// One entry for each obligation, in order.
pub fn derivation_sections(derivations: &[Option<&Derivation>]) -> Vec<Section> {
    let groups = derivations.par_chunks(OBLIGATIONS_PER_SECTION);
    groups.map(|group| section(Kind::Derivations, group)).collect()
}

pub fn model_sections(mut evidence: ModelEvidence) -> Vec<Section> {
    let (mut sections, mut chunks) = (vec![section(Kind::Evidence, &evidence)], Chunks::default());
    for chunk in evidence.matrices().into_iter().flat_map(|rows| std::mem::take(&mut rows.chunks)) {
        sections.extend(chunks.add(&chunk));
    }
    sections.extend(chunks.finish());
    sections
}

/// Joins the chunks of a model's evidence, and cuts them into sections as they come.
#[derive(Default)]
pub struct Chunks(Vec<u8>);

impl Chunks {
    /// Gives some sections, once there is one for each thread.
    pub fn add(&mut self, chunk: &[u8]) -> Vec<Section> {
        self.0.extend((chunk.len() as u32).to_le_bytes());
        self.0.extend(chunk);
        let full = self.0.len() / CHUNKS_BYTES;
        if full < rayon::current_num_threads() {
            return Vec::new();
        }
        let rest = self.0.split_off(full * CHUNKS_BYTES);
        std::mem::replace(self, Self(rest)).finish()
    }

    pub fn finish(self) -> Vec<Section> {
        self.0.par_chunks(CHUNKS_BYTES).map(|part| raw_section(Kind::Chunks, part)).collect()
    }
}

pub fn section<T: Serialize + ?Sized>(kind: Kind, value: &T) -> Section {
    raw_section(kind, &codec::encode(value))
}

/// Hashes and compresses at once, so make many sections in parallel.
pub fn raw_section(kind: Kind, content: &[u8]) -> Section {
    let stored = zstd::bulk::compress(content, zstd::DEFAULT_COMPRESSION_LEVEL)
        .expect("compressing into memory does not fail");
    Section {
        kind,
        length: content.len() as u64,
        hash: Digest::of(content),
        stored: Stored::Held(stored),
    }
}

fn embed(kind: Kind, source: &Source) -> Section {
    section(kind, &Embedded { name: source.name.clone(), text: source.text.to_string() })
}
