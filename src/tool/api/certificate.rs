//! Certificates, and their recheck.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Report, on_workers};
use audit::{Audit, Policy, Work};
use checker::Verdict;
use format::{Digest, Limits};
use host::certificates;

/// The sources of a specification, a claim about it, and the evidence.
#[derive(Clone, Debug)]
pub struct Certificate(pub(super) format::Certificate);

/// What the evidence of a certificate establishes. Only [`check`] makes one.
///
/// Its verdict need not be `ok`: a violation is certified too, and so is a proof with gaps.
#[derive(Clone, Debug)]
pub struct Certified(Report);

/// Why a certificate establishes nothing.
#[derive(Clone, Debug)]
pub struct Fault(Report);

/// Checks the bytes of a certificate. It reads no file and prints nothing.
pub fn check(bytes: &[u8], limits: Limits) -> Result<Certified, Fault> {
    match on_workers(|| checker::check(bytes, limits)).map_err(Fault)? {
        Ok(certified) => Ok(Certified(Report(certified.into()))),
        Err(fault) => Err(Fault(Report(fault.into()))),
    }
}

/// Rechecks a certificate file from the sources inside it.
pub fn recheck(certificate: &Path) -> Report {
    let recheck = || certificates::open(certificate).map(|read| certificates::recheck(&read));
    on_workers(|| Report(recheck().unwrap_or_else(Into::into))).unwrap_or_else(|refusal| refusal)
}

/// Rechecks every certificate under a folder, and links them: what one assumes and another proves
/// is no longer listed as assumed.
pub fn recheck_archive(folder: &Path) -> Result<Vec<(PathBuf, Report)>, Report> {
    let files = audit::certificates_in(&[folder.to_owned()]).map_err(Report)?;
    let policy = &Policy::default();
    let audit = Audit { work: Work::Whole, checkout: None, expected: &[], policy };
    let each = on_workers(|| audit.run(files).each)?;
    Ok(each.into_iter().map(|(file, report)| (file, Report(report))).collect())
}

impl Certificate {
    /// Identifies the content, whatever compressed it.
    pub fn digest(&self) -> Digest {
        self.0.digest()
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Writes the certificate whole or not at all. It replaces only an empty file or a certificate.
    #[cfg(feature = "search")]
    pub fn save(&self, file: &Path) -> std::io::Result<()> {
        archive::store::write(&self.0, file)
    }
}

impl Certified {
    /// The verdict, with its claims, theorems, steps and trace.
    pub fn report(&self) -> &Report {
        &self.0
    }
}

impl Fault {
    /// `Rejected` for damage or false evidence, and `Limit` if the recheck did not finish.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict()
    }

    /// The verdict, with the diagnostics that say why.
    pub fn report(&self) -> &Report {
        &self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.0.diagnostics.iter().take(1).try_for_each(|why| out.write_str(&why.message))
    }
}

impl std::error::Error for Fault {}
