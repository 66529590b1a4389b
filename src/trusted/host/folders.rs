//! Trusted. Sources on disk: reading them, and finding the modules that they import.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::report::Report;
use checker::Verdict;
use language::source::Source;
use language::spec::Spec;
use language::{Diagnostic, Library, Loaded, Severity};

/// The size of the largest module or configuration.
const FILE_BYTES: u64 = 16 << 20;

/// The root module's folder, and the search path.
pub struct Folders<'a> {
    pub beside: &'a Path,
    pub search_path: &'a [PathBuf],
}

impl Library for Folders<'_> {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        module_in(self.beside, module)
    }

    fn elsewhere(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        self.search_path.iter().find_map(|folder| module_in(folder, module).transpose()).transpose()
    }
}

fn module_in(folder: &Path, module: &str) -> Result<Option<Source>, Diagnostic> {
    let path = folder.join(format!("{module}.tla"));
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        _ => read(&path).map(Some),
    }
}

/// Loads a module with all that it imports. The report has the warnings.
pub fn load(module: &Path, search_path: &[PathBuf]) -> (Report, Option<Spec>) {
    match read(module) {
        Ok(root) => {
            let folders = Folders { beside: folder_of(module), search_path };
            report_on(language::load(root, &folders))
        }
        Err(diagnostic) => (failure(diagnostic, Verdict::InvalidModule), None),
    }
}

pub fn report_on(loaded: Loaded) -> (Report, Option<Spec>) {
    let errors = loaded.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    let verdicts = errors.map(|error| verdict_of(error, Verdict::InvalidModule));
    let verdict = verdicts.fold(Verdict::Ok, Verdict::and);
    let report = Report::new(verdict, loaded.sources).with(loaded.diagnostics);
    (report, loaded.spec)
}

/// The report on a file that [`read`] refused. `invalid` is the verdict if its content is at fault.
pub fn failure(diagnostic: Diagnostic, invalid: Verdict) -> Report {
    Report::failure(verdict_of(&diagnostic, invalid), diagnostic)
}

fn verdict_of(error: &Diagnostic, invalid: Verdict) -> Verdict {
    match error.code.split("::").nth(1) {
        Some("io") => Verdict::Io,
        Some("limit") => Verdict::Limit,
        _ => invalid,
    }
}

pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(Source::new(name, Some(path.to_owned()), &read_text(path)?))
}

/// With its own line ends and byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    let shown = path.display();
    if bytes.len() as u64 > FILE_BYTES {
        let message = format!("{shown} is larger than the limit of {} MiB", FILE_BYTES >> 20);
        return Err(Diagnostic::error("tlacert::limit::file", message).help("split the module"));
    }
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        Diagnostic::error(
            "tlacert::source::encoding",
            format!("line {line} of {shown} is not UTF-8"),
        )
        .help("save the file as UTF-8")
    })?;
    Ok(text.to_owned())
}

pub fn unreadable(path: &Path, error: impl Display) -> Diagnostic {
    Diagnostic::error("tlacert::io::read", format!("cannot read {}: {error}", path.display()))
        .help("check the path and its permissions")
}

/// `.` for a bare file name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files under a folder that have one of the extensions, sorted. Hidden names are passed over.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible)
    {
        let path = entry.map_err(|error| unreadable(folder, error))?.into_path();
        let wanted = path.extension().is_some_and(|found| extensions.iter().any(|e| found == *e));
        if wanted && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}
