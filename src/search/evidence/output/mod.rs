//! Untrusted. Every file that tlacert writes: whole or not at all, and never over a user's work.

mod kind;
mod place;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use kind::Kind;
use place::{Place, is_same};

use host::folders::folder_of;
use language::Diagnostic;

/// Starts the name of a file that is being written, which a kill may leave behind.
pub const UNFINISHED: &str = ".tlacert-unfinished-";

/// Refuses, before any work is done, what [`write`] would refuse, an output that is one of the
/// inputs, and two outputs at one place.
pub fn admit<'a>(
    outputs: &[(&Path, Kind)],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Diagnostic> {
    let (inputs, mut taken) = (Vec::from_iter(inputs), Vec::<PathBuf>::new());
    for &(file, kind) in outputs {
        let mut admit = || {
            let Place::File(target) = Place::of(file)? else { return Ok(()) };
            if let Some(input) = inputs.iter().find(|input| is_same(input, &target)) {
                return Err(occupied(format!("it is {}, which this run reads", input.display())));
            }
            if taken.iter().any(|other| is_same(other, &target)) {
                return Err(occupied("it is named for two outputs".into()));
            }
            vacant(&target, kind)?;
            permissions(&target)?;
            let folder = folder_of(&target);
            let present = folder.ancestors().find(|it| !kind.makes_folder() || it.exists());
            unfinished_in(present.unwrap_or(folder))?;
            taken.push(target);
            Ok(())
        };
        admit().map_err(|error| unwritable(file, error))?;
    }
    Ok(())
}

/// Whether the paths lead to one file, which need not exist yet.
pub fn is_one_file(one: &Path, other: &Path) -> bool {
    match [one, other].map(Place::of) {
        [Ok(Place::File(one)), Ok(Place::File(other))] => is_same(&one, &other),
        _ => is_same(one, other),
    }
}

/// Replaces only an empty file or an earlier output of the same kind. A device or a pipe is
/// written directly.
pub fn write(file: &Path, kind: Kind, content: &[u8]) -> io::Result<()> {
    write_with(file, kind, &mut |out| out.write_all(&kind.sealed(content)))
}

/// Writes some content to where it is told.
pub type Content<'c> = &'c mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// As [`write`], for a kind that has no seal.
pub fn write_with(file: &Path, kind: Kind, content: Content) -> io::Result<()> {
    let target = match Place::of(file)? {
        Place::Stdout => return send(io::stdout().lock(), content),
        Place::Stderr => return send(io::stderr().lock(), content),
        Place::Device => return send(File::options().write(true).open(file)?, content),
        Place::File(target) => target,
    };
    vacant(&target, kind)?;
    if kind.makes_folder() {
        fs::create_dir_all(folder_of(&target))?;
    }
    replace(&target, content)
}

/// Edits a source, provided that it still holds what it held `before`.
pub fn rewrite(file: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    match Place::of(file)? {
        Place::File(target) if fs::read(&target)? == before => {
            replace(&target, &mut |out| out.write_all(after))
        }
        Place::File(_) => Err(io::Error::other("it has changed since it was read")),
        _ => Err(io::Error::other("it is not an ordinary file")),
    }
}

fn send(stream: impl Write, content: Content) -> io::Result<()> {
    let mut stream = io::BufWriter::new(stream);
    content(&mut stream).and_then(|()| stream.flush())
}

fn vacant(target: &Path, kind: Kind) -> io::Result<()> {
    match target.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Ok(metadata) if metadata.len() == 0 || kind.describes(target)? => Ok(()),
        Ok(_) => Err(occupied(format!("it has content, and is not {kind}"))),
        Err(error) => Err(error),
    }
}

/// The file is either as it was or complete, whenever the process or the machine stops.
fn replace(target: &Path, content: Content) -> io::Result<()> {
    let unfinished = unfinished_in(folder_of(target))?;
    if let Some(permissions) = permissions(target)? {
        // Some file systems have no permissions to set.
        let _ = unfinished.as_file().set_permissions(permissions);
    }
    send(unfinished.as_file(), content)?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(target)?;
    Ok(())
}

/// A rename would replace even a file that is read-only.
fn permissions(target: &Path) -> io::Result<Option<fs::Permissions>> {
    match target.metadata().map(|metadata| metadata.permissions()) {
        Ok(permissions) if permissions.readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        permissions => Ok(permissions.ok()),
    }
}

fn unfinished_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(UNFINISHED).make_in(folder, |path| File::create_new(path))
}

/// The error for a file that could be written, but must not be.
pub fn occupied(why: String) -> io::Error {
    io::Error::new(io::ErrorKind::AlreadyExists, why)
}

pub fn unwritable(file: &Path, error: io::Error) -> Diagnostic {
    let message = format!("cannot write {}: {error}", file.display());
    if error.kind() == io::ErrorKind::AlreadyExists && error.raw_os_error().is_none() {
        return Diagnostic::error("tlacert::io::occupied", message)
            .help("name another file, or delete this one if it is not wanted");
    }
    Diagnostic::error("tlacert::io::write", message)
        .help("check the path, its permissions and the space on its disk")
}
