//! Trusted. The certificate file, and its recheck. `docs/certificate-format.md` gives the bytes.

pub(crate) mod codec;
mod fault;
mod file;
pub(crate) mod limits;
pub(crate) mod model;
mod section;
mod shard;

use serde::{Deserialize, Serialize};

pub(crate) use fault::Fault;
pub(crate) use section::{Kind, Section};
pub(crate) use shard::Shard;

use crate::language::source::Source;

/// Fixes the bytes of the file.
const FORMAT_VERSION: u32 = 1;
/// Fixes what they mean: the built-in modules, the translation to sequents, the order of values,
/// symmetry's canonical forms and the numbering of the tableau.
const SEMANTICS_VERSION: u32 = 1;

/// The sources of a specification, a claim about it, and the evidence.
#[derive(Clone, Debug)]
pub struct Certificate {
    sections: Vec<Section>,
}

/// The content of a module's or a configuration's section.
#[derive(Serialize, Deserialize)]
struct Embedded {
    name: String,
    text: String,
}

impl Certificate {
    /// Sections of one kind keep their order in `claim_and_evidence`.
    #[cfg(feature = "search")]
    pub(crate) fn new(
        spec: &crate::language::spec::Spec,
        config: Option<&Source>,
        claim_and_evidence: Vec<Section>,
    ) -> Self {
        let embed = |kind, source: &Source| {
            let (name, text) = (source.name.clone(), source.text.to_string());
            Section::encode(kind, &Embedded { name, text })
        };
        let root = &spec.sources.get(spec[spec.root].span.source).name;
        let is_module = |source: &&Source| config.is_none_or(|config| config.name != source.name);
        let mut modules: Vec<_> =
            spec.sources.iter().filter(|source| !source.built_in).filter(is_module).collect();
        modules.sort_by_key(|source| (source.name != *root, &source.name));

        let modules = modules.into_iter().map(|source| embed(Kind::Module, source));
        let config = config.map(|source| embed(Kind::Config, source));
        let mut sections: Vec<_> = modules.chain(config).chain(claim_and_evidence).collect();
        sections.sort_by_key(Section::kind);
        Self { sections }
    }

    /// The sections of one kind, in order.
    pub(crate) fn sections(&self, kind: Kind) -> Vec<&Section> {
        self.sections.iter().filter(|section| section.kind == kind).collect()
    }

    /// The one section of this kind.
    pub(crate) fn only(&self, kind: Kind) -> Result<&Section, Fault> {
        match self.sections(kind)[..] {
            [section] => Ok(section),
            ref all => Err(Fault::malformed(format!("it has {} {kind} sections", all.len()))),
        }
    }
}
