//! Trusted. From a certificate on disk to the checker, and from its answer to a report.

use std::io::{self, BufReader};
use std::path::Path;

use crate::report::Report;
use checker::Conclusion;
use format::{Certificate, Fault, Limits, Shard};
use language::Monitor;

pub fn open(path: &Path) -> Result<Certificate, Fault> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        Certificate::read(BufReader::new(file), length, &Limits::default())
    };
    read().map_err(|fault| match fault {
        Fault::Io(error) => io::Error::other(format!("{}: {error}", path.display())).into(),
        fault => fault,
    })
}

pub fn recheck(certificate: &Certificate) -> Report {
    recheck_watched(certificate, &Monitor::default())
}

pub fn recheck_watched(certificate: &Certificate, monitor: &Monitor) -> Report {
    let mut limits = Limits::default();
    limits.monitor = monitor.clone();
    match checker::check(&certificate.to_bytes(), limits) {
        Ok(certified) => certified.into(),
        Err(fault) => report(certificate, Err(fault), true),
    }
}

/// The report holds only if the other shares pass too.
pub fn recheck_share(certificate: &Certificate, shard: Shard) -> Report {
    report(certificate, checker::check_share(certificate, shard), true)
}

/// The claim and what it rests on, unchecked.
pub fn describe(certificate: &Certificate) -> Report {
    report(certificate, checker::describe(certificate), false)
}

fn report(certificate: &Certificate, answer: Result<Conclusion, Fault>, rechecked: bool) -> Report {
    let report = answer.unwrap_or_else(Conclusion::from).into();
    Report { digest: Some(certificate.digest()), rechecked: Some(rechecked), ..report }
}
