//! Trusted. From a certificate on disk to the checker, and from its answer to a report.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::report::Report;
use crate::watchdog;
use checker::{Conclusion, Method, Verdict};
use format::{Certificate, Fault, Limits, Medium, Shard};
use language::Monitor;

/// Of a larger file, the states are read when they are needed.
const HELD_BYTES: u64 = 4 << 20;
/// With less content than this, the machine is not asked how much memory it has.
const SMALL_BYTES: u64 = 1 << 20;

/// A file that any thread can read a part of.
#[derive(Debug)]
pub struct SharedFile(pub Mutex<File>);

impl Medium for SharedFile {
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}

/// The file must be at its start.
pub fn read(file: File) -> Result<Certificate, Fault> {
    let length = file.metadata()?.len();
    let again = (length > HELD_BYTES).then(|| file.try_clone()).transpose()?;
    let medium = again.map(|file| Arc::new(SharedFile(file.into())) as Arc<dyn Medium>);
    Certificate::read(BufReader::new(file), length, &Limits::default(), medium)
}

pub fn open(path: &Path) -> Result<Certificate, Fault> {
    File::open(path).map_err(Fault::from).and_then(read).map_err(|fault| match fault {
        Fault::Io(error) => io::Error::other(format!("{}: {error}", path.display())).into(),
        fault => fault,
    })
}

pub fn recheck(certificate: &Certificate) -> Report {
    recheck_watched(certificate, &Monitor::default())
}

pub fn recheck_watched(certificate: &Certificate, monitor: &Monitor) -> Report {
    match checker::check_read(certificate, room_for(certificate), monitor) {
        Ok(certified) => certified.into(),
        Err(fault) => failure(certificate, fault, monitor),
    }
}

/// The report holds only if the other shares pass too.
pub fn recheck_share(certificate: &Certificate, shard: Shard, monitor: &Monitor) -> Report {
    recheck_by(certificate, Method { shard, ..Method::USUAL }, monitor)
}

/// The states get at most half of the program's memory.
fn room_for(certificate: &Certificate) -> u64 {
    let is_small = certificate.content_bytes() < SMALL_BYTES;
    if is_small { u64::MAX } else { watchdog::bounds().memory_or_most().as_u64() / 2 }
}

pub fn recheck_by(certificate: &Certificate, method: Method, monitor: &Monitor) -> Report {
    match checker::check_by(certificate, Method { room: room_for(certificate), ..method }, monitor)
    {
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
