//! Trusted. The certificate file, and its recheck. `docs/certificate-format.md` gives the bytes.

pub(crate) mod codec;
mod fault;
mod file;
pub(crate) mod induction;
pub(crate) mod limits;
pub(crate) mod model;
pub(crate) mod origin;
pub(crate) mod proof;
mod recheck;
mod section;
mod shard;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use fault::Fault;
pub(crate) use recheck::Contents;
pub(crate) use section::{Kind, Section};
pub(crate) use shard::Shard;

use crate::language::Version;
#[cfg(feature = "search")]
use crate::language::{source::Source, spec::Spec};

/// The sources of a specification, a claim about it, and the evidence.
#[derive(Clone, Debug)]
pub struct Certificate {
    version: Version,
    sections: Vec<Section>,
}

/// The content of a module's or a configuration's section.
#[derive(Serialize, Deserialize)]
struct Embedded {
    name: String,
    text: String,
}

#[cfg(feature = "search")]
fn embed(kind: Kind, source: &Source) -> Section {
    Section::encode(kind, &Embedded { name: source.name.clone(), text: source.text.to_string() })
}

impl Certificate {
    /// Sections of one kind keep their order in `claim_and_evidence`.
    #[cfg(feature = "search")]
    pub(crate) fn new(
        spec: &Spec,
        config: Option<&Source>,
        claim_and_evidence: Vec<Section>,
    ) -> Self {
        let Contents { root, imports, config, .. } = &Contents::of(spec, config);
        let modules = [root].into_iter().chain(imports).map(|source| embed(Kind::Module, source));
        let config = config.iter().map(|source| embed(Kind::Config, source));
        let mut sections: Vec<_> = modules.chain(config).chain(claim_and_evidence).collect();
        sections.sort_by_key(Section::kind);
        Self { version: spec.version, sections }
    }

    /// The same claim and evidence, about other sources. Only a recheck tells whether they fit.
    #[cfg(feature = "search")]
    pub(crate) fn with_sources(&self, spec: &Spec, config: Option<&Source>) -> Self {
        let rest = self.sections.iter().filter(|section| section.kind > Kind::Config);
        Self { version: self.version, ..Self::new(spec, config, rest.cloned().collect()) }
    }

    #[cfg(fuzzing)]
    pub(crate) fn forged(sections: Vec<Section>) -> Self {
        Self { version: Version::NEWEST, sections }
    }

    /// The same, as a translation of these files.
    #[cfg(feature = "search")]
    pub(crate) fn with_origin(mut self, origin: &origin::Origin, originals: &[Source]) -> Self {
        self.sections.push(Section::encode(Kind::Origin, origin));
        self.sections.extend(originals.iter().map(|source| embed(Kind::Original, source)));
        self
    }

    /// The size of all the sections, decompressed.
    pub(crate) fn content_bytes(&self) -> u64 {
        self.sections.iter().map(|section| section.length).sum()
    }

    /// The sections of one kind, in order.
    pub(crate) fn sections(&self, kind: Kind) -> Vec<&Section> {
        self.sections.iter().filter(|section| section.kind == kind).collect()
    }

    pub(crate) fn has(&self, kind: Kind) -> bool {
        self.sections.iter().any(|section| section.kind == kind)
    }

    /// The one section of this kind.
    pub(crate) fn only(&self, kind: Kind) -> Result<&Section, Fault> {
        match self.sections(kind)[..] {
            [section] => Ok(section),
            ref all => Err(Fault::malformed(format!("it has {} {kind} sections", all.len()))),
        }
    }
}
