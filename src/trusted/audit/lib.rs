//! Trusted. Rechecks certificates together, and holds them to what an auditor asks.

mod against;
pub mod checkpoint;
pub mod command;
pub mod output;
mod policy;
mod program;
mod receipt;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub use against::Checkout;
pub use against::{changed, stale};
pub use host::watchdog::Allocator;
pub use output::manual::Manual;
pub use policy::Policy;
pub use program::{Global, main};
pub use receipt::{Receipt, Work};

use checker::Verdict;
use format::{Certificate, Digest};
use host::folders;
use host::report::Report;
use host::watchdog::Watch;
use language::{Diagnostic, Monitor};

pub const EXTENSION: &str = "tlacert";

/// Files under this size are rechecked side by side. Larger ones take all the workers in turn,
/// which bounds the memory.
const SMALL_FILE_BYTES: u64 = 1 << 18;

pub struct Audit<'a> {
    pub work: Work,
    pub checkout: Option<Checkout<'a>>,
    /// If there is any, the digests that the certificates must have.
    pub expected: &'a [Digest],
    pub policy: &'a Policy,
}

/// The report on each certificate, and on what concerns them all.
pub struct Audited {
    pub each: Vec<(PathBuf, Report)>,
    pub overall: Report,
    pub receipts: Vec<Receipt>,
}

impl Audit<'_> {
    pub fn run(&self, files: Vec<PathBuf>) -> Audited {
        let watch = Watch::foreground();
        let small = |file: &Path| file.metadata().is_ok_and(|m| m.len() < SMALL_FILE_BYTES);
        let recheck = |file: &Path| self.recheck(file, files.len() > 1, &watch.monitor);
        let early: Vec<_> = files.par_iter().map(|f| small(f).then(|| recheck(f))).collect();
        let all = early.into_iter().zip(&files).map(|(done, f)| done.unwrap_or_else(|| recheck(f)));
        let (mut reports, receipts): (Vec<_>, Vec<_>) = all.unzip();

        // A part of the work shows no theorem, so there is nothing to link or to excuse.
        if !matches!(self.work, Work::Shard(..)) {
            self.policy.apply(&mut reports);
        }
        for (file, report) in files.iter().zip(&mut reports) {
            if report.diagnostics.iter().any(|diagnostic| !diagnostic.labels.is_empty()) {
                report.locate(|embedded| match &self.checkout {
                    Some(checkout) => checkout.locate(file, embedded),
                    None => against::mirrored(file, embedded),
                });
            }
        }
        let mut overall = Report::together(&reports);
        for digest in self.expected {
            if !reports.iter().any(|report| report.digest == Some(*digest)) {
                let message = format!("no certificate has the expected digest {digest}");
                overall.fail(Verdict::Rejected, unexpected(message));
            }
        }
        let receipts = receipts.into_iter().flatten().collect();
        Audited { each: files.into_iter().zip(reports).collect(), overall, receipts }
    }

    fn recheck(
        &self,
        file: &Path,
        among_many: bool,
        monitor: &Monitor,
    ) -> (Report, Option<Receipt>) {
        if let Some(reason) = monitor.cancellation() {
            return (Report::failure(Verdict::Limit, reason), None);
        }
        match host::certificates::open(file) {
            Err(fault) => (fault.into(), None),
            Ok(certificate) => match self.objections(file, &certificate) {
                warnings if warnings.iter().all(|it| it.severity != language::Severity::Error) => {
                    let (mut report, receipt) = self.work.on(&certificate, among_many, monitor);
                    report.diagnostics.extend(warnings);
                    (report, receipt)
                }
                diagnostics => {
                    let rejected = Report::new(Verdict::Rejected, Default::default());
                    (
                        Report { digest: Some(certificate.digest()), ..rejected.with(diagnostics) },
                        None,
                    )
                }
            },
        }
    }

    /// Why this is not the certificate that the auditor asked for.
    fn objections(&self, file: &Path, certificate: &Certificate) -> Vec<Diagnostic> {
        let digest = certificate.digest();
        if !self.expected.is_empty() && !self.expected.contains(&digest) {
            return vec![unexpected(format!("the digest {digest} is not an expected one"))];
        }
        let Some(checkout) = &self.checkout else { return Vec::new() };
        match certificate.contents() {
            Ok(contents) => checkout.differences(file, &contents, self.policy),
            Err(fault) => Report::from(fault).conclusion.diagnostics,
        }
    }
}

fn unexpected(message: String) -> Diagnostic {
    Diagnostic::error("tlacert::audit::unexpected", message)
        .help("a digest changes with any source, the claim or the evidence")
}

/// By its name.
pub fn is_certificate(file: &Path) -> bool {
    file.extension().is_some_and(|found| found == EXTENSION)
}

/// Each file, and the certificates under each folder.
pub fn certificates_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Report> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found = folders::files_under(path, is_certificate)
            .map_err(|diagnostic| Report::failure(Verdict::Io, diagnostic))?;
        if found.is_empty() {
            let message = format!("there is no certificate under {}", path.display());
            let diagnostic = Diagnostic::error("tlacert::usage::nothing", message)
                .help("in a folder, a certificate's name ends in `.tlacert`");
            return Err(Report::failure(Verdict::Usage, diagnostic));
        }
        files.extend(found);
    }
    Ok(files)
}
