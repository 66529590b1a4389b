//! Untrusted. The `translate` command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Output;
use archive::store;
use checker::Verdict;
use host::folders::{self, folder_of};
use host::report::Report;
use import::{Imported, Notation, Question, misuse, pluscal};
use language::source::{Source, Sources};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A module with a PlusCal algorithm, a Promela model (.pml) or an UPPAAL model (.xml)
    file: PathBuf,
    /// Write a Promela or UPPAAL model's module and configuration to this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Write nothing, and fail if a PlusCal algorithm's translation is stale
    #[arg(long, conflicts_with = "output")]
    check: bool,
    #[command(flatten)]
    question: Question,
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        let report = match (Notation::of(&self.file), &self.output) {
            (Some(_), Some(folder)) => self.export(folder),
            (Some(_), None) => Err(misuse("a Promela or UPPAAL model needs `-o DIR`")),
            (None, Some(_)) => Err(misuse("PlusCal is translated in place, without `-o`")),
            (None, None) => self.question.suit(None).and_then(|()| self.in_place()),
        };
        output.report(&report.unwrap_or_else(|refusal| refusal))
    }

    fn export(&self, folder: &Path) -> Result<Report, Report> {
        let imported = Imported::read(&self.file, &self.question)?;
        let (module, config, _) = imported.translate()?;
        let mut report = Report::together(&[]);
        for Source { name, text, .. } in [module, config] {
            let file = folder.join(name);
            let written = std::fs::create_dir_all(folder).and_then(|()| replace(&file, &text));
            written.map_err(|error| unwritable(&file, error))?;
            report.notes.push(format!("wrote {}", file.display()));
        }
        imported.mention_unchecked(&mut report);
        Ok(report)
    }

    fn in_place(&self) -> Result<Report, Report> {
        let invalid = |error| folders::failure(error, Verdict::InvalidModule);
        let original = folders::read_text(&self.file).map_err(invalid)?;
        let mut sources = Sources::default();
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let source = sources.add(Source::new(name, Some(self.file.clone()), &original));
        let translated = pluscal::translate(&sources, source)
            .map_err(|error| invalid(error).about(sources.clone()))?;
        let mut report = Report::new(Verdict::Ok, sources);
        if self.check {
            translated
                .staleness()
                .into_iter()
                .for_each(|why| report.fail(Verdict::Incomplete, why));
            return Ok(report);
        }
        let rewritten = translated.splice(&original);
        if rewritten != original {
            replace(&self.file, &rewritten).map_err(|error| unwritable(&self.file, error))?;
            report.notes.push(format!("wrote {}", self.file.display()));
        }
        Ok(report)
    }
}

fn unwritable(file: &Path, error: io::Error) -> Report {
    Report::failure(Verdict::Io, store::unwritable(file, error))
}

/// The file is either as it was or complete, and keeps its permissions and the links that name it.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let target = if file.is_symlink() { file.canonicalize()? } else { file.to_owned() };
    let mut unfinished = tempfile::Builder::new()
        .make_in(folder_of(&target), |path| std::fs::File::create_new(path))?;
    if let Ok(permissions) = target.metadata().map(|metadata| metadata.permissions()) {
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        unfinished.as_file().set_permissions(permissions)?;
    }
    unfinished.write_all(text.as_bytes())?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(target)?;
    Ok(())
}
