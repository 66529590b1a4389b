//! Untrusted. The `translate` command.

use std::io;
use std::path::{Path, PathBuf};

use super::{Output, edit};
use checker::Verdict;
use evidence::output::{self, Kind};
use host::folders::{self, Folders, folder_of};
use host::report::Report;
use import::{Imported, Notation, Question, misuse, pluscal};
use language::source::{Source, SourceId, Sources};
use language::{Diagnostic, Severity};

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
    /// Replace a PlusCal translation even if it was edited, or has fairness that the algorithm lacks
    #[arg(long, conflicts_with_all = ["output", "check"])]
    overwrite: bool,
    #[command(flatten)]
    question: Question,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.file);
        let report = match (Notation::of(&self.file), &self.output) {
            (Some(_), Some(folder)) => self.export(folder),
            (Some(_), None) => Err(misuse("a Promela or UPPAAL model needs `-o DIR`")),
            (None, Some(_)) => Err(misuse("PlusCal is translated in place, without `-o`")),
            (None, None) => self.question.suit(None).and_then(|()| self.in_place(search_path)),
        };
        output.report(&report.unwrap_or_else(|refusal| refusal))
    }

    fn export(&self, folder: &Path) -> Result<Report, Report> {
        let imported = Imported::read(&self.file, &self.question)?;
        let (module, config, provenance) = imported.translate()?;
        let files = [&module, &config].map(|source| folder.join(&source.name));
        let outputs = [(&*files[0], Kind::Module), (&*files[1], Kind::Config)];
        output::admit(&outputs, provenance.files())
            .map_err(|refusal| Report::failure(Verdict::Io, refusal))?;
        let mut report = Report::together(&[]);
        for ((file, kind), source) in outputs.into_iter().zip([module, config]) {
            output::write(file, kind, source.text.as_bytes())
                .map_err(|error| unwritable(file, error))?;
            report.notes.push(format!("wrote {}", file.display()));
        }
        imported.mention_unchecked(&mut report);
        Ok(report)
    }

    fn in_place(&self, search_path: &[PathBuf]) -> Result<Report, Report> {
        let invalid = |error| folders::failure(error, Verdict::InvalidModule);
        let original = folders::read_bytes(&self.file).map_err(invalid)?;
        let mut sources = Sources::default();
        let source = sources.add(folders::decode(&self.file, &original));
        let refusal = |error| invalid(error).about(sources.clone());
        let translated = pluscal::translate(&sources, source).map_err(refusal)?;
        let mut report = Report::new(Verdict::Ok, sources.clone());
        if self.check {
            translated
                .staleness()
                .into_iter()
                .for_each(|why| report.fail(Verdict::Incomplete, why));
            return Ok(report);
        }
        let edits = translated.edits(self.overwrite).map_err(refusal)?;
        let rewritten = edit::applied(&original, edits);
        if rewritten != original {
            report.diagnostics.extend(self.validate(&rewritten, search_path)?);
            output::rewrite(&self.file, &original, &rewritten)
                .map_err(|error| unwritable(&self.file, error))?;
            report.notes.push(format!("wrote {}", self.file.display()));
        }
        Ok(report)
    }

    /// Refuses a module that would not load. Where an import is at fault, the names cannot be
    /// checked, and there is a warning.
    fn validate(&self, module: &[u8], path: &[PathBuf]) -> Result<Option<Diagnostic>, Report> {
        // The lines that a diagnostic shows are in no file.
        let root = Source { path: None, ..folders::decode(&self.file, module) };
        let folders = Folders { beside: folder_of(&self.file), search_path: path };
        let mut loaded = language::load(root, &folders);
        let errors = &mut loaded.diagnostics;
        errors
            .retain(|it| it.severity == Severity::Error && it.code != "tlacert::module::misnamed");
        let is_of_import = |error: &&Diagnostic| {
            ["tlacert::module::missing", "tlacert::io::read"].contains(&error.code)
                || error.labels.first().is_none_or(|(span, _)| span.source != SourceId(0))
        };
        if let Some(Diagnostic { message, .. }) = errors.iter().find(is_of_import) {
            let message = format!("only the syntax of the translation is checked: {message}");
            let warning = Diagnostic::warning("tlacert::pluscal::unresolved", message);
            return Ok(Some(warning.help("`-I DIR` names a folder of modules")));
        }
        if errors.is_empty() {
            return Ok(None);
        }
        let message =
            format!("{} is left as it was: translated, it is not valid", self.file.display());
        let summary = Diagnostic::error("tlacert::pluscal::invalid", message)
            .help("the errors above are in the text that would have been written");
        let (mut report, _) = folders::report_on(loaded);
        report.details.insert("file", self.file.to_string_lossy().into());
        Err(report.with([summary]))
    }
}

fn unwritable(file: &Path, error: io::Error) -> Report {
    Report::failure(Verdict::Io, output::unwritable(file, error))
}
