//! Untrusted. The certificates whose sources were looked for, and are gone.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::homes::Homes;
use super::manifest::Manifest;
use super::settings::Settings;
use super::survey::{Obstacle, Survey};
use super::{Check, Job, shown, store};
use checker::Verdict;
use evidence::output::{Kind, unwritable};
use host::folders::{self, folder_of};
use host::report::Report;
use import::{Imported, Notation, Question};
use language::Diagnostic;

impl Check {
    /// Removes or points out the certificates whose sources are gone. Says whether it removed any.
    pub(super) fn tidy(
        &self,
        archive: &Path,
        surveys: &[Survey],
        jobs: &[Result<Job, Obstacle>],
        report: &mut Report,
    ) -> bool {
        let wanted: BTreeSet<_> = jobs.iter().flatten().map(|job| &*job.certificate).collect();
        let mut orphans = BTreeSet::new();
        for survey in surveys {
            match survey.orphans(archive, &wanted) {
                Ok(found) => orphans.extend(found),
                Err(unreadable) => report.fail(Verdict::Io, unreadable),
            }
        }
        for orphan in &orphans {
            let name = orphan.display();
            let gone = format!("the source of {name} is gone");
            let help = "`tlacert check --prune` removes it";
            if self.frozen {
                report.fail(Verdict::Rejected, audit::stale(gone).help(help));
            } else if !self.prune {
                let diagnostic = Diagnostic::warning("tlacert::archive::orphan", gone);
                report.diagnostics.push(diagnostic.help(help));
            } else if let Err(error) = std::fs::remove_file(orphan) {
                report.fail(Verdict::Io, unwritable(orphan, error));
            } else {
                report.notes.push(format!("removed {name}"));
            }
        }
        if self.prune {
            for folder in BTreeSet::from_iter(wanted.into_iter().map(folder_of)) {
                if let Err(error) = store::sweep(folder) {
                    report.fail(Verdict::Io, unwritable(folder, error));
                }
            }
        }
        if !self.frozen
            && let Err(failure) = Homes::record(archive, jobs.iter().flatten())
        {
            report.fail(Verdict::Io, failure);
        }
        self.prune && !orphans.is_empty()
    }
}

impl Survey {
    /// The certificates that `check` wrote for files under the path that are gone.
    fn orphans(
        &self,
        archive: &Path,
        wanted: &BTreeSet<&Path>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let mirror = self.mirror(&self.path);
        if !(self.path.is_dir() && mirror.is_dir()) {
            return Ok(Vec::new());
        }
        let homes = Homes::read(archive)?;
        let varied = BTreeSet::from_iter(wanted.iter().filter_map(|it| without_settings(it)));
        let is_orphan = |certificate: &PathBuf| {
            let inner = certificate.strip_prefix(archive).unwrap_or(certificate);
            let is_gone_from = |home: &Path| {
                let folder = folder_of(&home.join(inner)).to_owned();
                is_gone(certificate, &folder) || self.is_unlisted(certificate, &folder, &varied)
            };
            !wanted.contains(&*shown(certificate))
                && !self.manifest.excludes(certificate)
                && match homes.of(certificate) {
                    Some(home) => home.canonicalize().ok() == self.base.canonicalize().ok(),
                    // Release 0.1.0 kept no list, so the source may be in either place.
                    None => is_gone_from(folder_of(archive)),
                }
                && is_gone_from(&self.base)
        };
        let all = folders::files_under(&mirror, audit::is_certificate)?;
        Ok(all.into_iter().filter(is_orphan).map(|certificate| shown(&certificate)).collect())
    }

    /// Whether a certificate that no job wants is for settings that the manifest no longer has.
    /// `varied` has the names that the models with settings would have without them.
    fn is_unlisted(&self, certificate: &Path, folder: &Path, varied: &BTreeSet<PathBuf>) -> bool {
        (without_settings(certificate).is_some() || varied.contains(&shown(certificate)))
            && Kind::Certificate.describes(certificate).unwrap_or(false)
            && Manifest::governing(folder).is_ok_and(|other| other.is_same(&self.manifest))
    }
}

fn without_settings(certificate: &Path) -> Option<PathBuf> {
    let model = Settings::unsuffixed(certificate.file_stem()?.to_str()?.strip_suffix(".model")?)?;
    Some(certificate.with_file_name(format!("{model}.model.{}", audit::EXTENSION)))
}

/// Whether the folder lacks what the certificate was named after.
fn is_gone(certificate: &Path, folder: &Path) -> bool {
    let Some((name, property)) = source_name(certificate) else { return false };
    if !(certificate.is_file() && Kind::Certificate.describes(certificate).unwrap_or(false)) {
        return false;
    }
    // A name with a `+`, or with an unusual extension, cannot be told from the certificate's.
    let contents = host::certificates::open(certificate).and_then(|it| it.contents()).ok();
    let config = contents.filter(|it| it.originals.is_empty()).and_then(|it| it.config);
    let source = folder.join(name);
    let question = Question { property, query: None };
    let is_unknown = |refusal: Report| refusal.verdict == Verdict::Usage;
    (is_absent(&source) && config.is_none_or(|config| is_absent(&folder.join(config.name))))
        || (question.property.is_some()
            && Imported::read(&source, &question).is_err_and(is_unknown))
}

/// Not if it cannot be looked for, as behind a link to a disk that is not mounted.
fn is_absent(file: &Path) -> bool {
    let is_missing =
        |path: &&Path| path.symlink_metadata().is_err_and(|e| e.kind() == ErrorKind::NotFound);
    is_missing(&file) && file.ancestors().find(|path| !is_missing(path)).is_some_and(Path::is_dir)
}

/// The file, and the property in it, after which a certificate was named, if it was.
pub(super) fn source_name(certificate: &Path) -> Option<(String, Option<String>)> {
    let name = certificate.file_stem()?.to_str()?;
    if let Some(module) = name.strip_suffix(".proof") {
        return Some((format!("{module}.tla"), None));
    }
    let model = name.strip_suffix(".model")?;
    let model = Settings::unsuffixed(model).unwrap_or(model);
    let (file, rest) = model.rsplit_once('+').map_or((model, None), |(a, b)| (a, Some(b.into())));
    Some(match [model, file].map(|name| Notation::of(Path::new(name))) {
        [Some(_), _] => (model.into(), None),
        [_, Some(_)] => (file.into(), rest),
        _ if file.ends_with(".tla") => (file.into(), None),
        _ => (format!("{file}.cfg"), None),
    })
}
