//! Trusted. From a certificate on disk to the checker, and from its answer to a report.

use std::io::{self, BufReader};
use std::path::Path;

use crate::report::Report;
use checker::{Conclusion, Verdict};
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
        Err(fault) => failure(certificate, fault, monitor),
    }
}

/// The report holds only if the other shares pass too.
pub fn recheck_share(certificate: &Certificate, shard: Shard, monitor: &Monitor) -> Report {
    outcome(certificate, checker::check_share(certificate, shard, monitor), monitor)
}

pub fn recheck_plainly(certificate: &Certificate, monitor: &Monitor) -> Report {
    outcome(certificate, checker::check_plainly(certificate, monitor), monitor)
}

fn outcome(
    certificate: &Certificate,
    checked: Result<Conclusion, Fault>,
    monitor: &Monitor,
) -> Report {
    match checked {
        Ok(conclusion) => report(certificate, conclusion, true),
        Err(fault) => failure(certificate, fault, monitor),
    }
}

/// The claim and what it rests on, unchecked.
pub fn describe(certificate: &Certificate) -> Report {
    report(certificate, checker::describe(certificate).unwrap_or_else(Conclusion::from), false)
}

fn failure(certificate: &Certificate, fault: Fault, monitor: &Monitor) -> Report {
    match monitor.cancellation().filter(|_| matches!(fault, Fault::Cancelled)) {
        Some(reason) => {
            report(certificate, Report::failure(Verdict::Limit, reason).conclusion, false)
        }
        None => report(certificate, fault.into(), true),
    }
}

fn report(certificate: &Certificate, conclusion: Conclusion, rechecked: bool) -> Report {
    Report { digest: Some(certificate.digest()), rechecked: Some(rechecked), ..conclusion.into() }
}
