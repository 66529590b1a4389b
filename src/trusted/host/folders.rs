//! Trusted. Sources on disk: reading them, and finding the modules that they import.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::report::Report;
use checker::Verdict;
use language::source::{self, Source};
use language::spec::Spec;
use language::{Diagnostic, Library, Loaded, Severity};

/// The size of the largest module or configuration.
const FILE_BYTES: u64 = 16 << 20;

/// The root module's folder, and the search path.
pub struct Folders<'a> {
    pub beside: &'a Path,
    pub search_path: &'a [PathBuf],
}

impl Folders<'_> {
    fn other_case(&self, module: &str) -> Option<PathBuf> {
        let mut all =
            [self.beside].into_iter().chain(self.search_path.iter().map(PathBuf::as_path));
        all.find_map(|folder| other_case(&folder.join(format!("{module}.tla"))))
    }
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
    exists(&path).then(|| read(&path)).transpose()
}

/// A file that cannot be looked for counts as there, so that reading it says why.
pub fn exists(path: &Path) -> bool {
    let found =
        if is_in_jar(path) { with_file(path, |_| Ok(())) } else { path.metadata().map(drop) };
    !found.is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

/// Such a file counts as a folder.
pub fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")) && path.is_file()
}

fn is_in_jar(path: &Path) -> bool {
    is_jar(folder_of(path))
}

fn with_file<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
    if !is_in_jar(path) {
        return read(&mut File::open(path)?);
    }
    let mut jar = zip::ZipArchive::new(BufReader::new(File::open(folder_of(path))?))?;
    read(&mut jar.by_name(&path.file_name().unwrap_or_default().to_string_lossy())?)
}

/// Loads a module with all that it imports. The report has the warnings.
pub fn load(module: &Path, search_path: &[PathBuf]) -> (Report, Option<Spec>) {
    match read(module) {
        Ok(root) => {
            let folders = Folders { beside: folder_of(module), search_path };
            let mut loaded = language::load(root, &folders);
            for error in
                loaded.diagnostics.iter_mut().filter(|it| it.code == "tlacert::module::missing")
            {
                let name = error.labels.first().map(|&(span, _)| loaded.sources.text(span));
                let other = name.and_then(|name| folders.other_case(name));
                error.help = other.map(|other| case_counts(&other)).or(error.help.take());
            }
            report_on(loaded)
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

/// A byte that is not UTF-8 becomes U+FFFD, which each lexer takes only in a comment.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    Ok(decode(path, &read_bytes(path)?))
}

pub fn decode(path: &Path, bytes: &[u8]) -> Source {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Source::new(name, Some(path.to_owned()), &String::from_utf8_lossy(bytes))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    with_file(path, |file| file.take(FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, error))?;
    let shown = path.display();
    if bytes.len() as u64 > FILE_BYTES {
        let message = format!("{shown} is larger than the limit of {} MiB", FILE_BYTES >> 20);
        return Err(Diagnostic::error("tlacert::limit::file", message).help("split the module"));
    }
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..] = bytes[..] {
        let message = format!("{shown} is not UTF-8: it starts like UTF-16 or UTF-32");
        return Err(source::misencoded(message));
    }
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: impl Display) -> Diagnostic {
    let help = other_case(path).map(|other| case_counts(&other));
    Diagnostic::error("tlacert::io::read", format!("cannot read {}: {error}", path.display()))
        .help(help.unwrap_or_else(|| "check the path and its permissions".into()))
}

/// If there is no such file, one whose name differs only in letter case.
pub fn other_case(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|_| !path.exists())?;
    let beside = folder_of(path).read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let other = beside.filter(|other| other != name && other.eq_ignore_ascii_case(name)).min()?;
    Some(path.with_file_name(other))
}

pub fn case_counts(other: &Path) -> String {
    format!("there is {}, but the letter case of a file's name counts", other.display())
}

/// `.` for a bare file name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The wanted files under a folder, sorted. Hidden names are passed over.
pub fn files_under(
    folder: &Path,
    is_wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible)
    {
        let path = entry.map_err(|error| unreadable(folder, error))?.into_path();
        if is_wanted(&path) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}
