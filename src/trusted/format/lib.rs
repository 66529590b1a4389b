//! Trusted. The certificate file, and the types of what it holds. `docs/certificate-format.md`
//! gives the bytes.

pub mod codec;
mod contents;
mod digest;
mod fault;
mod file;
pub mod induction;
mod limits;
pub mod model;
pub mod origin;
pub mod proof;
mod section;
mod shard;
mod stored;
#[cfg(test)]
mod tests;

pub use contents::{Contents, Embedded, is_plain_name};
pub use digest::Digest;
pub use fault::Fault;
use language::Version;
pub use limits::Limits;
pub use section::{Kind, Section};
pub use shard::{Passed, Shard};
pub use stored::{Medium, Stored};

/// The sources of a specification, a claim about it, and the evidence. Nothing is checked yet.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub version: Version,
    pub sections: Vec<Section>,
}

impl Certificate {
    /// The size of all the sections, decompressed.
    pub fn content_bytes(&self) -> u64 {
        self.sections.iter().map(|section| section.length).sum()
    }

    /// The sections of one kind, in order.
    pub fn sections(&self, kind: Kind) -> Vec<&Section> {
        self.sections.iter().filter(|section| section.kind == kind).collect()
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.sections.iter().any(|section| section.kind == kind)
    }

    /// The one section of this kind.
    pub fn only(&self, kind: Kind) -> Result<&Section, Fault> {
        match self.sections(kind)[..] {
            [section] => Ok(section),
            ref all => Err(Fault::malformed(format!("it has {} {kind} sections", all.len()))),
        }
    }
}
