//! Trusted. Why a certificate cannot be used.

use crate::language::Version;
use crate::report::{Diagnostic, Report, Verdict};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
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
    #[error("the certificate is too large: {what} is {found}, and the limit is {limit}")]
    Limit { what: &'static str, found: u64, limit: u64 },
    #[error("cannot read {0}")]
    Io(#[from] std::io::Error),
}

impl Fault {
    pub(crate) fn malformed(why: impl Into<String>) -> Self {
        Self::Malformed(why.into())
    }

    pub(crate) fn unfounded(why: impl Into<String>) -> Self {
        Self::Unfounded(why.into())
    }
}

impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        let again = "make it again from its sources, or restore it from version control";
        let (verdict, code, help) = match fault {
            Fault::NotACertificate => (
                Verdict::Rejected,
                "tlacert::certificate::magic",
                "`tlacert prove` and `tlacert explore` write a certificate to `-o FILE`",
            ),
            Fault::Version { .. } => (
                Verdict::Rejected,
                "tlacert::certificate::version",
                "recheck it with the release that wrote it, or a later one",
            ),
            Fault::Damaged(_) => (Verdict::Rejected, "tlacert::certificate::damaged", again),
            Fault::Malformed(_) => (Verdict::Rejected, "tlacert::certificate::malformed", again),
            Fault::Unfounded(_) => (Verdict::Rejected, "tlacert::certificate::unfounded", again),
            Fault::Limit { .. } => {
                (Verdict::Limit, "tlacert::certificate::limit", "split the module or the model")
            }
            Fault::Io(_) => {
                (Verdict::Io, "tlacert::io::read", "check the path and its permissions")
            }
        };
        Report::failure(verdict, Diagnostic::error(code, fault.to_string()).help(help))
    }
}
