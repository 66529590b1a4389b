//! Untrusted. The files as the user sees them: open buffers first, then the disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::Metadata;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use gen_lsp_types::{Location, TextEdit, Uri};
use serde::{Deserialize, Serialize};
use url::Url;

use super::text::Encoding;
use crate::index::lenient;
use archive::manifest::{self, Manifest};
use archive::subject::Subject;
use checker::Verdict;
use host::folders::{self, folder_of};
use host::report::Report;
use language::source::{Source, Sources, Span};
use language::syntax::token::Token;
use language::{Diagnostic, Library};

/// A file goes by its absolute path, and a buffer without a file by its URI as a relative one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Files {
    pub(super) buffers: BTreeMap<PathBuf, Buffer>,
    pub(super) search_path: Vec<PathBuf>,
    /// The folders that the editor has open.
    pub(super) roots: Vec<PathBuf>,
    /// Where a built-in module is written when there is a reason to show it.
    pub(super) scratch: Option<PathBuf>,
    pub(super) encoding: Encoding,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Buffer {
    /// As the client spells it, which is the only spelling that it is sure to recognise.
    pub(super) uri: Uri,
    pub(super) version: i32,
    pub(super) text: Arc<str>,
    /// Whether the client's text ends its lines with CR LF, which `text` does not.
    has_crlf: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Stamp {
    Buffer(Arc<str>),
    Disk {
        modified: Option<SystemTime>,
        changed: (i64, i64),
        length: u64,
    },
    Absent,
    /// The file changed while it was in use.
    Outdated,
}

impl Stamp {
    fn of(file: Metadata) -> Self {
        // A copy can keep the time of modification, but not that of the last change.
        #[cfg(unix)]
        let changed = (file.ctime(), file.ctime_nsec());
        #[cfg(not(unix))]
        let changed = (0, 0);
        Self::Disk { modified: file.modified().ok(), changed, length: file.len() }
    }
}

/// Each file that some result came from, those that were looked for in vain included.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Inputs(BTreeMap<PathBuf, Stamp>);

impl Inputs {
    /// For files that were read at some time after `start`.
    pub(super) fn since(
        start: SystemTime,
        files: &Files,
        paths: impl Iterator<Item = PathBuf>,
    ) -> Self {
        let stamp = |path: &Path| match files.stamp(path) {
            Stamp::Disk { modified, .. } if modified > Some(start) => Stamp::Outdated,
            stamp => stamp,
        };
        Self(paths.map(|path| (path.clone(), stamp(&path))).collect())
    }

    pub(super) fn and(mut self, mut other: Self) -> Self {
        self.0.append(&mut other.0);
        self
    }

    pub(super) fn are_current(&self, files: &Files) -> bool {
        self.0.iter().all(|(path, stamp)| files.stamp(path) == *stamp)
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }
}

pub(super) fn path_of(uri: &Uri) -> PathBuf {
    let file = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file");
    file.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.0.clone().into())
}

pub(super) fn is_config(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "cfg")
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Files {
    pub(super) fn set(&mut self, uri: Uri, version: i32, text: &str) {
        let has_crlf = text.contains("\r\n");
        // The client counts a byte-order mark, so something as wide must take its place.
        let padded = text
            .strip_prefix('\u{feff}')
            .map(|rest| " ".repeat(self.encoding.width('\u{feff}')) + rest);
        let text = Source::new("", None, padded.as_deref().unwrap_or(text)).text;
        self.buffers.insert(path_of(&uri), Buffer { uri, version, text, has_crlf });
    }

    /// New lines end as the buffer's do.
    pub(super) fn text_edit(&self, sources: &Sources, span: Span, text: &str) -> TextEdit {
        let buffer = sources.get(span.source).path.as_ref().and_then(|it| self.buffers.get(it));
        let line_end = if buffer.is_some_and(|it| it.has_crlf) { "\r\n" } else { "\n" };
        TextEdit {
            range: self.encoding.range(sources, span),
            new_text: text.replace('\n', line_end),
        }
    }

    pub(super) fn uri(&self, path: &Path) -> Option<Uri> {
        match self.buffers.get(path) {
            Some(buffer) => Some(buffer.uri.clone()),
            None => Url::from_file_path(path).ok().map(|url| Uri(url.into())),
        }
    }

    pub(super) fn location(&self, sources: &Sources, span: Span) -> Option<Location> {
        let source = sources.get(span.source);
        let uri = self.uri(&source.path.clone().or_else(|| self.written_out(source))?)?;
        Some(Location { uri, range: self.encoding.range(sources, span) })
    }

    /// Each has a folder to itself, lest it hide a built-in module from another.
    fn written_out(&self, built_in: &Source) -> Option<PathBuf> {
        let folder = self.scratch.as_ref()?.join(Path::new(&built_in.name).file_stem()?);
        let file = folder.join(&built_in.name);
        if !file.exists() {
            std::fs::create_dir_all(folder).ok()?;
            std::fs::write(&file, &*built_in.text).ok()?;
        }
        Some(file)
    }

    /// The modules and the configurations in a folder.
    pub(super) fn within(&self, folder: &Path) -> Vec<PathBuf> {
        let on_disk = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let open = self.buffers.keys().filter(|path| path.parent() == Some(folder)).cloned();
        let mut paths: Vec<_> = on_disk.chain(open).collect();
        paths.retain(|path| is_config(path) || path.extension().is_some_and(|it| it == "tla"));
        paths.sort();
        paths.dedup();
        paths
    }

    fn stamp(&self, path: &Path) -> Stamp {
        if let Some(buffer) = self.buffers.get(path) {
            return Stamp::Buffer(buffer.text.clone());
        }
        let jar = path.parent().filter(|jar| folders::is_jar(jar) && folders::exists(path));
        let metadata = jar.unwrap_or(path).metadata().ok().filter(|_| path.is_absolute());
        metadata.map_or(Stamp::Absent, Stamp::of)
    }
}

/// Reads what one module or configuration needs, and remembers what that was.
pub(super) struct Reader<'f> {
    pub(super) files: &'f Files,
    pub(super) manifest: Manifest,
    /// Why the manifest could not be read.
    pub(super) refusal: Option<Report>,
    inputs: RefCell<Inputs>,
}

/// The imports of one root module.
pub(super) struct Imports<'r> {
    reader: &'r Reader<'r>,
    beside: &'r Path,
}

impl<'f> Reader<'f> {
    pub(super) fn new(files: &'f Files, path: &Path) -> Self {
        let governing = path.is_absolute().then(|| Manifest::governing(path)).transpose();
        let (manifest, refusal) = match governing {
            Ok(manifest) => (manifest.unwrap_or_default(), None),
            Err(refusal) => (Manifest::default(), Some(refusal)),
        };
        let reader = Self { files, manifest, refusal, inputs: RefCell::default() };
        for folder in path.ancestors().skip(1) {
            reader.exists(&folder.join(manifest::FILE_NAME));
        }
        reader
    }

    pub(super) fn exists(&self, path: &Path) -> bool {
        let mut inputs = self.inputs.borrow_mut();
        *inputs.0.entry(path.to_owned()).or_insert_with(|| self.files.stamp(path)) != Stamp::Absent
    }

    pub(super) fn read(&self, path: &Path) -> Result<Source, Diagnostic> {
        self.exists(path);
        let Some(Buffer { text, .. }) = self.files.buffers.get(path) else {
            return folders::read(path);
        };
        let name = match path.is_relative().then(|| lenient::tokens(text, 0)).as_deref() {
            // Without a file, a module cannot be misnamed.
            Some([_, (_, Token::Identifier(module), _), ..]) => format!("{module}.tla"),
            _ => file_name(path),
        };
        Ok(Source { name, path: Some(path.to_owned()), built_in: false, text: text.clone() })
    }

    /// A module and its imports, ready for a search.
    pub(super) fn subject(&self, module: &Path) -> Result<Subject, Report> {
        let root = self.read(module).map_err(|it| folders::failure(it, Verdict::InvalidModule))?;
        Subject::new(folders::report_on(language::load(root, &self.imports_of(module))))
    }

    pub(super) fn search_path(&self) -> impl Iterator<Item = &Path> {
        self.manifest.library.iter().chain(&self.files.search_path).map(PathBuf::as_path)
    }

    pub(super) fn imports_of<'r>(&'r self, root: &'r Path) -> Imports<'r> {
        Imports { reader: self, beside: folder_of(root) }
    }

    /// The files of the other modules that `root` could import.
    pub(super) fn importable(&self, root: &Path) -> Vec<PathBuf> {
        let folders = root.parent().into_iter().chain(self.search_path());
        let paths = folders.flat_map(|folder| self.files.within(folder));
        paths.filter(|path| !is_config(path) && path != root && path.is_absolute()).collect()
    }

    pub(super) fn into_inputs(self) -> Inputs {
        self.inputs.into_inner()
    }

    fn module_in(&self, folder: &Path, module: &str) -> Option<Result<Source, Diagnostic>> {
        let path = folder.join(format!("{module}.tla"));
        self.exists(&path).then(|| self.read(&path))
    }
}

impl Library for Imports<'_> {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        self.reader.module_in(self.beside, module).transpose()
    }

    fn elsewhere(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        self.reader.search_path().find_map(|it| self.reader.module_in(it, module)).transpose()
    }
}
