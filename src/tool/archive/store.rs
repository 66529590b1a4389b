//! Untrusted. Puts certificates on disk, so that no failure damages or loses a good one.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use checker::Verdict;
use format::{Certificate, Limits, Shard};
use host::folders::folder_of;
use host::report::Report;
use language::Diagnostic;

/// Starts the name of a file that is being written, which a kill may leave behind.
const UNFINISHED: &str = ".tlacert-unfinished-";

/// What becomes of a certificate that is in the way, and has a better [`standing`] than the new one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    Replace,
    /// It stays, and the new one is not written.
    Keep,
    /// It gets `.previous` added to its name.
    SetAside,
}

/// Writes the certificate, and adds to the report what the user must know of that.
pub fn save(certificate: &Certificate, file: &Path, clash: Clash, report: &mut Report) {
    match try_save(certificate, standing(report), file, clash) {
        Ok(warning) => report.diagnostics.extend(warning),
        Err(error) => report.fail(Verdict::Io, unwritable(file, error)),
    }
}

fn try_save(
    certificate: &Certificate,
    new_standing: u8,
    file: &Path,
    clash: Clash,
) -> io::Result<Option<Diagnostic>> {
    // A device or a pipe must not be replaced by a file.
    if file.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return write_to(certificate, &File::create(file)?).map(|()| None);
    }
    let target = if file.is_symlink() { file.canonicalize()? } else { file.to_owned() };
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
        write(&good, previous.as_ref())?;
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

pub fn write(certificate: &Certificate, file: &Path) -> io::Result<()> {
    atomically(file, |handle| write_to(certificate, handle))
}

/// Refuses to write what would be too large to read.
fn write_to(certificate: &Certificate, mut output: impl Write) -> io::Result<()> {
    certificate.fits(&Limits::default()).map_err(io::Error::other)?;
    output.write_all(&certificate.to_bytes())
}

/// Writes any other result, such as a report, and makes its folder.
pub fn replace(file: &Path, content: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(file))?;
    atomically(file, |mut handle| io::Write::write_all(&mut handle, content))
}

/// The file is either as it was or complete, whenever the process or the machine stops.
fn atomically(file: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let unfinished = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder_of(file), |path| File::create_new(path))?;
    fill(unfinished.as_file())?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(file)?;
    Ok(())
}

/// Keeps other runs from writing in the folder until the result is dropped. Where a folder cannot
/// be locked, or another program holds its lock, writes are still atomic.
fn take_turn(folder: &Path) -> Option<File> {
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

pub fn unwritable(file: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error("tlacert::io::write", format!("cannot write {}: {error}", file.display()))
        .help("check the path, its permissions and the space on its disk")
}
