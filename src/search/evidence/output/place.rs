//! Untrusted. What a path leads to, through any links.

use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use host::folders::folder_of;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) enum Place {
    /// Whatever this is redirected to, the report goes there too, so it must not be replaced.
    Stdout,
    Stderr,
    /// Or a pipe.
    Device,
    /// An ordinary file, or none yet. The path is absolute, and is no link.
    File(PathBuf),
}

impl Place {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(metadata) if !metadata.is_file() => Ok(Self::Device),
            Ok(_) if is_open_as(path, Handle::stdout()) => Ok(Self::Stdout),
            Ok(_) if is_open_as(path, Handle::stderr()) => Ok(Self::Stderr),
            _ => resolved(path).map(Self::File),
        }
    }
}

fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// As `canonicalize`, for a file or a folder that may not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match (path.canonicalize(), path.read_link(), path.file_name()) {
            (Err(error), ..) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            (Err(_), Ok(link), _) => path = folder_of(&path).join(link),
            (Err(_), _, Some(name)) => return Ok(resolved(folder_of(&path))?.join(name)),
            (found, ..) => return found,
        }
    }
    Err(io::Error::other("it leads through too many links"))
}

/// By any name: a link, or other letter case on a file system that ignores it.
pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    // Opening a pipe to compare it would wait for its other end.
    let are_files = one.is_file() && other.is_file();
    one == other || (are_files && same_file::is_same_file(one, other).unwrap_or(false))
}
