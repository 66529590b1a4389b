//! Trusted. The files that a model names: where they may lie, and how they are read.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::folders::folder_of;
use language::inputs::Readings;
use language::source::Source;

/// The size of all of a model's inputs, which share one section of its certificate.
pub const INPUT_BYTES: u64 = 128 << 20;

pub struct Territory {
    /// Where a relative name starts.
    base: PathBuf,
    /// Without links.
    folders: Vec<PathBuf>,
}

impl Territory {
    pub fn new<'f>(base: &Path, folders: impl IntoIterator<Item = &'f Path>) -> Self {
        let folders = folders.into_iter().filter_map(|folder| folder.canonicalize().ok());
        Self { base: base.into(), folders: folders.collect() }
    }

    /// The path without links. The file need not exist.
    pub fn locate(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.base.join(name);
        let real = resolve(&path).map_err(|error| format!("cannot find {name}: {error}"))?;
        if self.folders.iter().any(|folder| real.starts_with(folder)) {
            Ok(real)
        } else {
            Err(format!("{name} is outside the project's folders, at {}", real.display()))
        }
    }

    /// With LF line ends and no byte-order mark. Absent if there is no such file.
    pub fn read(&self, name: &str) -> Result<Option<Arc<str>>, String> {
        let (path, mut text) = (self.locate(name)?, String::new());
        let fault = |why: &dyn std::fmt::Display| format!("cannot read {}: {why}", path.display());
        match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            // Opening a pipe would wait for its other end.
            Ok(metadata) if !metadata.is_file() => {
                return Err(fault(&"it is not an ordinary file"));
            }
            Ok(metadata) if metadata.len() > INPUT_BYTES => return Err(fault(&too_large())),
            _ => {}
        }
        File::open(&path)
            .and_then(|mut file| file.read_to_string(&mut text))
            .map_err(|error| fault(&error))?;
        Ok(Some(Source::new(name, None, &text).text))
    }

    /// How the files here differ from those that were read.
    pub fn differences(&self, then: &Readings) -> Vec<String> {
        let difference = |(name, then): (&String, &Option<Arc<str>>)| match (self.read(name), then)
        {
            (Err(why), _) => Some(why),
            (Ok(now), _) if now == *then => None,
            (Ok(Some(now)), Some(then)) => {
                let same = now.lines().zip(then.lines()).take_while(|(a, b)| a == b).count();
                Some(format!("{name} has changed, first at line {}", same + 1))
            }
            (Ok(Some(_)), None) => Some(format!("{name} did not exist, and now does")),
            (Ok(None), _) => Some(format!("{name} is gone")),
        };
        then.files.iter().filter_map(difference).collect()
    }
}

pub fn too_large() -> String {
    format!("a model's inputs may have at most {} MiB", INPUT_BYTES >> 20)
}

/// A link that leads nowhere is an error, since writing would follow it.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.file_name()) {
        (Err(error), Some(name)) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            Ok(resolve(folder_of(path))?.join(name))
        }
        (found, _) => found,
    }
}
