//! Untrusted. Puts certificates on disk, so that no failure damages or loses a good one.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::subject::Finding;
use checker::Verdict;
use evidence::output::{self, Kind, UNFINISHED, unwritable};
use format::{Certificate, Limits, Shard};
use host::folders::folder_of;
use host::report::Report;
use language::Diagnostic;

/// What becomes of a certificate that is in the way, and has a better [`standing`] than the new one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    Replace,
    /// It stays, and the new one is not written.
    Keep,
    /// It gets `.previous` added to its name.
    SetAside,
}

/// Saves the certificate before `recheck` starts, so that stopping the recheck loses no search.
/// If the rechecker rejects it, the file becomes what it was.
pub fn save_and_recheck(
    finding: Finding,
    file: &Path,
    clash: Clash,
    recheck: impl FnOnce(Finding) -> Finding,
) -> Finding {
    let Some(certificate) = &finding.certificate else { return finding };
    let digest = certificate.digest();
    let earlier = file.is_file().then(|| hold(file).ok()).flatten();
    let mut saved = save(certificate, standing(&finding.report), file, clash);
    let mut finding = recheck(finding);
    if finding.report.verdict == Verdict::Rejected
        && file.is_file()
        && host::certificates::open(file).is_ok_and(|present| present.digest() == digest)
    {
        saved = restore(file, earlier).map(|()| None);
    }
    match saved {
        Ok(warning) => finding.report.diagnostics.extend(warning),
        Err(error) => finding.report.fail(Verdict::Io, unwritable(file, error)),
    }
    finding
}

/// A handle keeps the content after the name is taken. Windows may refuse to replace a file that is
/// open, so there the content is read at once.
fn hold(file: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if cfg!(windows) {
        Box::new(io::Cursor::new(fs::read(file)?))
    } else {
        Box::new(File::open(file)?)
    })
}

fn restore(file: &Path, earlier: Option<impl Read>) -> io::Result<()> {
    let Some(mut earlier) = earlier else { return fs::remove_file(file.canonicalize()?) };
    output::write_with(file, Kind::Certificate, &mut |out| io::copy(&mut earlier, out).map(drop))
}

fn save(
    certificate: &Certificate,
    new_standing: u8,
    file: &Path,
    clash: Clash,
) -> io::Result<Option<Diagnostic>> {
    if file.exists() && !file.is_file() {
        return write(certificate, file).map(|()| None);
    }
    let linked = file.canonicalize().ok().filter(|_| file.is_symlink());
    let target = linked.unwrap_or_else(|| file.to_owned());
    fs::create_dir_all(folder_of(&target))?;
    let _turn = take_turn(folder_of(&target));

    let in_the_way =
        (clash != Clash::Replace).then(|| host::certificates::open(&target).ok()).flatten();
    let is_better = |old: &Certificate| {
        standing(&host::certificates::recheck_share(old, Shard::NOTHING, &Default::default()))
            > new_standing
    };
    let Some(good) = in_the_way.filter(is_better) else {
        return write(certificate, &target).map(|()| None);
    };
    let message = if clash == Clash::Keep {
        format!("{} keeps the certificate of the last run that passed", file.display())
    } else {
        let mut previous = target.clone().into_os_string();
        previous.push(".previous");
        write(&good, previous.as_ref()).map_err(|error| {
            let why = format!("its good certificate cannot become {}", previous.display());
            io::Error::new(error.kind(), format!("{why}: {error}"))
        })?;
        write(certificate, &target)?;
        format!("the good certificate in {} is now {}", file.display(), previous.display())
    };
    let help = "a run that fails never discards a good certificate; delete it if it is not wanted";
    Ok(Some(Diagnostic::warning("tlacert::archive::kept", message).help(help)))
}

/// Highest for `ok`, then for what lacks only omitted proofs.
fn standing(report: &Report) -> u8 {
    if report.verdict == Verdict::Ok { 2 } else { report.only_omissions.into() }
}

/// Refuses to write what would be too large to read.
pub fn write(certificate: &Certificate, file: &Path) -> io::Result<()> {
    certificate.fits(&Limits::default()).map_err(io::Error::other)?;
    output::write_with(file, Kind::Certificate, &mut |out| certificate.write_to(out))
}

/// Moves a file that has a certificate's place in the archive, but is none, to a free name.
pub(super) fn move_aside(file: &Path) -> io::Result<PathBuf> {
    let name = |number| PathBuf::from(format!("{}.unknown-{number}", file.display()));
    let free = (1..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(file, &free).map(|()| free)
}

/// Keeps other runs from writing in the folder until the result is dropped. Where a folder cannot
/// be locked, or another program holds its lock, writes are still atomic.
pub(super) fn take_turn(folder: &Path) -> Option<File> {
    let handle = File::open(folder).ok()?;
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        match handle.try_lock() {
            Ok(()) => return Some(handle),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5));
            }
            Err(_) => return None,
        }
    }
}

/// Removes what killed runs left in the folder.
pub(super) fn sweep(folder: &Path) -> io::Result<()> {
    let Some(_turn) = take_turn(folder) else { return Ok(()) };
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(UNFINISHED.as_bytes()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use language::Version;

    fn finding(content: &[u8]) -> Finding {
        let sections = vec![evidence::raw_section(format::Kind::Notes, content)];
        let certificate = Certificate { version: Version::NEWEST, sections };
        Finding { report: Report::together(&[]), certificate: Some(certificate) }
    }

    #[test]
    fn a_certificate_is_on_disk_during_its_recheck_and_withdrawn_if_rejected() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("c");
        let save = |content, verdict| {
            save_and_recheck(finding(content), file, Clash::Replace, |finding| {
                assert_eq!(fs::read(file).unwrap(), finding.certificate.unwrap().to_bytes());
                Report::new(verdict, Default::default()).into()
            });
            fs::read(file).ok()
        };
        assert_eq!(save(b"one", Verdict::Rejected), None);
        let good = save(b"two", Verdict::Limit);
        assert!(good.is_some());
        assert_eq!(save(b"six", Verdict::Rejected), good);
    }
}
