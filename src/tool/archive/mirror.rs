//! Untrusted. From a folder of certificates back to the paths that `check` made them from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::homes::Homes;
use super::inventory::Inventory;
use super::manifest::Manifest;
use super::orphans::source_name;
use super::{normal, shown};
use host::folders::{self, folder_of};

/// What to give to `check`.
pub struct Mirrored {
    pub archive: PathBuf,
    pub paths: BTreeSet<PathBuf>,
}

impl Mirrored {
    /// For an archive or a folder in one, and for sources whose archive is `archive`. Absent for
    /// certificates that have no sources here.
    pub fn of(path: &Path, archive: &Path) -> Option<Self> {
        let (path, archive) = (normal(path), normal(archive));
        if !path.is_dir() {
            let is_source = !audit::is_certificate(&path) && has_work(&path);
            return is_source.then(|| Self::new(&archive, [path]));
        }
        let certificates = folders::files_under(&path, audit::is_certificate).ok()?;
        let behind = |candidate: &Path| {
            let paths = sources(&path, &certificates, candidate, candidate == archive);
            (!paths.is_empty()).then(|| Self::new(candidate, paths))
        };
        let inner = path.strip_prefix(folder_of(&archive));
        let is_archived = inner.is_ok_and(|inner| archive.join(inner).is_dir());
        let is_sources = certificates.is_empty() || (is_archived && !path.starts_with(&archive));
        if is_sources && has_work(&path) {
            return Some(Self::new(&archive, [path]));
        }
        if path.starts_with(&archive) {
            behind(&archive)
        } else {
            path.ancestors().find_map(behind)
        }
    }

    fn new(archive: &Path, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { archive: shown(archive), paths: paths.into_iter().map(|it| spoken(&it)).collect() }
    }
}

/// What `folder` mirrors, if `archive` is its archive. Unless that is certain, a certificate must
/// still have its source to show it.
fn sources(
    folder: &Path,
    certificates: &[PathBuf],
    archive: &Path,
    is_certain: bool,
) -> BTreeSet<PathBuf> {
    let (homes, parent) = (Homes::read(archive).unwrap_or_default(), folder_of(archive));
    let (mut paths, mut is_beside) = (BTreeSet::new(), false);
    for certificate in certificates {
        let Some((name, _)) = source_name(certificate) else { continue };
        let Ok(inner) = folder_of(certificate).strip_prefix(archive) else { continue };
        match homes.of(certificate) {
            // Such a path is mirrored from its own last folder.
            Some(home) => paths.extend(inner.iter().next().map(|last| home.join(last))),
            None => is_beside |= is_certain || parent.join(inner).join(name).exists(),
        }
    }
    paths.retain(|path| has_work(path));
    let beside = folder.strip_prefix(archive).map(|inner| normal(&parent.join(inner)));
    paths.extend(beside.into_iter().filter(|it| is_beside && has_work(it)).flat_map(projects));
    paths
}

/// A `tlacert.toml` applies only to a path at or below it. So a folder that has none is split at
/// those that lie under it.
fn projects(folder: PathBuf) -> Vec<PathBuf> {
    let manifest = Manifest::governing(&folder).ok().filter(Manifest::is_absent);
    let inventory = manifest.and_then(|manifest| Inventory::new(&folder, &manifest).ok());
    let Some(inventory) = inventory.filter(|it| it.manifests().next().is_some()) else {
        return vec![folder];
    };
    let homes = Vec::from_iter(inventory.manifests().map(folder_of));
    let outermost = |file: &Path| {
        let home = homes.iter().filter(|home| file.starts_with(home)).min();
        home.map_or(file, |home| home).to_owned()
    };
    inventory.files().map(outermost).collect()
}

/// What cannot be read counts, so that `check` says why.
fn has_work(path: &Path) -> bool {
    let manifest = Manifest::governing(path).unwrap_or_default();
    let is_work = |inventory: Inventory| match path.is_dir() {
        true => inventory.files().next().is_some(),
        false => !inventory.work.is_empty(),
    };
    path.exists() && Inventory::new(path, &manifest).map_or(true, is_work)
}

/// As [`shown`], with `.` for the current folder.
fn spoken(path: &Path) -> PathBuf {
    if path == normal(Path::new(".")) { ".".into() } else { shown(path) }
}
