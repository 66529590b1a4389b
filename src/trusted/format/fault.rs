//! Trusted. Why a certificate cannot be used.

use language::{Refusal, Version};

/// Why a certificate shows nothing.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("this is not a certificate: it does not start with the magic bytes")]
    NotACertificate,
    #[error(
        "the certificate has format version {format} and semantics version {semantics}, and this \
         program reads versions 1 to {}",
        Version::NEWEST as u32
    )]
    Version { format: u32, semantics: u32 },
    /// The bytes are not those that were written.
    #[error("the certificate is damaged: {0}")]
    Damaged(String),
    /// The bytes match their hashes, but break a rule of the format.
    #[error("the certificate is malformed: {0}")]
    Malformed(String),
    /// The evidence is well formed, but wrong.
    #[error("the certificate does not establish its claim: {0}")]
    Unfounded(String),
    #[error("the certificate does not establish its claim: its modules are not valid")]
    Invalid(Refusal),
    #[error("the certificate is too large: {what} is {found}, and the limit is {limit}")]
    Limit { what: &'static str, found: u64, limit: u64 },
    /// Checking the evidence passes a limit of the evaluator.
    #[error("the certificate is too large to recheck: {0}")]
    Exhausted(String),
    #[error("the recheck was cancelled")]
    Cancelled,
    #[error("cannot read {0}")]
    Io(#[from] std::io::Error),
}

impl Fault {
    pub fn malformed(why: impl Into<String>) -> Self {
        Self::Malformed(why.into())
    }

    pub fn unfounded(why: impl Into<String>) -> Self {
        Self::Unfounded(why.into())
    }
}
