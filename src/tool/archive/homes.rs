//! Untrusted. Which folder each certificate of an archive mirrors.
//!
//! That is the archive's own parent, unless a hidden file in the archive lists another. Without the
//! list, a certificate of sources elsewhere would look like one whose sources were deleted.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Job, normal, store};
use evidence::output::{self, Kind};
use host::folders::{self, folder_of};
use language::Diagnostic;

const FILE_NAME: &str = ".outside.json";

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Homes {
    /// From the archive to a certificate, and from the archive's parent to the mirrored folder.
    outside: BTreeMap<String, String>,
    #[serde(skip)]
    archive: PathBuf,
}

impl Homes {
    pub(super) fn read(archive: &Path) -> Result<Self, Diagnostic> {
        let file = archive.join(FILE_NAME);
        let listed = match file.exists() {
            true => serde_json::from_str(&folders::read(&file)?.text)
                .map_err(|error| folders::unreadable(&file, error))?,
            false => Self::default(),
        };
        Ok(Self { archive: archive.into(), ..listed })
    }

    /// Absent for a certificate that is not listed.
    pub(super) fn of(&self, certificate: &Path) -> Option<PathBuf> {
        let listed = self.outside.get(&route(&self.archive, certificate))?;
        Some(normal(&folder_of(&self.archive).join(listed)))
    }

    /// Lists the jobs whose sources are elsewhere, and forgets the certificates that are gone.
    pub(super) fn record<'a>(
        archive: &Path,
        jobs: impl Iterator<Item = &'a Job>,
    ) -> Result<(), Diagnostic> {
        let (file, parent) = (archive.join(FILE_NAME), folder_of(archive));
        let _turn = store::take_turn(archive);
        let mut homes = Self::read(archive)?;
        let before = homes.outside.clone();
        homes.outside.retain(|certificate, _| archive.join(certificate).exists());
        for job in jobs {
            let certificate = route(archive, &normal(&job.certificate));
            match job.home == parent {
                true => homes.outside.remove(&certificate),
                false => homes.outside.insert(certificate, route(parent, &job.home)),
            };
        }
        if homes.outside == before {
            return Ok(());
        }
        let text = serde_json::to_string_pretty(&homes).map_err(io::Error::from);
        text.and_then(|text| output::write(&file, Kind::Homes, (text + "\n").as_bytes()))
            .map_err(|error| output::unwritable(&file, error))
    }
}

/// A relative path, the same on every system.
pub(super) fn route(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return to.to_string_lossy().into();
    }
    let up = from.iter().skip(shared).map(|_| "..".into());
    Vec::from_iter(up.chain(to.iter().skip(shared).map(|name| name.to_string_lossy()))).join("/")
}
