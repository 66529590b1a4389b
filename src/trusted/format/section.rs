//! Trusted. One section of a certificate: hashed, and compressed until it is asked for.

use std::io::Read;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Fault, Stored, codec};
use crate::Digest;

/// What a section holds. The numbers are part of the format, and sections are stored in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[repr(u32)]
pub enum Kind {
    /// One for each module that is not built in, the root first.
    Module = 1,
    Config = 2,
    ProofClaim = 16,
    Derivations = 17,
    /// The search's own, and no part of the claim or the evidence.
    Notes = 18,
    ModelClaim = 32,
    Evidence = 33,
    Chunks = 34,
    /// Present if the model is a translation.
    Origin = 35,
    /// One for each file that it was translated from, the main one first.
    Original = 36,
    /// Present if the model read a file or the environment.
    Inputs = 37,
    InductionClaim = 48,
}

impl Kind {
    /// Whether a certificate with that kind of claim may hold a section of this kind.
    pub(super) fn goes_with(self, claim: Self) -> bool {
        match self {
            Self::Module => true,
            Self::Derivations => claim != Self::ModelClaim,
            Self::Notes => claim != Self::InductionClaim,
            Self::Config | Self::Evidence | Self::Chunks => claim != Self::ProofClaim,
            Self::Origin | Self::Original | Self::Inputs => claim == Self::ModelClaim,
            Self::ProofClaim | Self::ModelClaim | Self::InductionClaim => self == claim,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub kind: Kind,
    /// Of the content, as is the hash.
    pub length: u64,
    pub hash: Digest,
    pub stored: Stored,
}

impl Section {
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The content, decompressed anew and compared with its hash.
    pub fn bytes(&self) -> Result<Vec<u8>, Fault> {
        let fault = |why: &dyn std::fmt::Display| {
            Fault::malformed(format!("a {} section {why}", self.kind))
        };
        let broken = |error: &dyn std::fmt::Display| {
            fault(&format_args!("cannot be decompressed ({error})"))
        };
        let stored = self.stored.bytes()?;
        let mut stored = &stored[..];
        let frame = ruzstd::decoding::StreamingDecoder::new(&mut stored).map_err(|e| broken(&e))?;
        let mut content = Vec::new();
        frame.take(self.length + 1).read_to_end(&mut content).map_err(|e| broken(&e))?;
        if content.len() as u64 != self.length || !stored.is_empty() {
            return Err(fault(&"does not have its stated length"));
        }
        if Digest::of(&content) != self.hash {
            return Err(fault(&"does not have its stated hash"));
        }
        Ok(content)
    }

    pub fn decode<T: Serialize + DeserializeOwned>(&self) -> Result<T, Fault> {
        codec::decode(&self.bytes()?)
    }
}
