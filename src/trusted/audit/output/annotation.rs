//! Trusted. Diagnostics with their places, for the formats that put them beside the source.

use std::path::{Path, PathBuf};

use checker::Trace;
use host::report::Report;
use language::source::Span;
use language::{Diagnostic, Severity};

pub(super) struct Annotation<'a> {
    pub(super) diagnostic: &'a Diagnostic,
    pub(super) report: &'a Report,
    /// The counterexample, which goes with the first error of its report.
    pub(super) trace: Option<&'a Trace>,
    style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Paths start from the current folder.
    Terminal,
    /// A service matches each path to a file of the repository.
    Review,
}

/// A line and a column, both from 1. Columns count characters.
pub(super) type Position = (u32, u32);

pub(super) struct Place {
    pub(super) file: String,
    /// The first character, and the one after the last. Absent when the whole file is meant.
    pub(super) range: Option<(Position, Position)>,
}

pub(super) fn annotations<'a>(
    reports: &[&'a Report],
    style: Style,
) -> impl Iterator<Item = Annotation<'a>> {
    reports.iter().flat_map(move |&report| {
        let mut trace = report.trace.as_ref();
        report.diagnostics.iter().map(move |diagnostic| {
            let trace = trace.take_if(|_| diagnostic.severity == Severity::Error);
            Annotation { diagnostic, report, trace, style }
        })
    })
}

impl Annotation<'_> {
    /// Its first label, or else the input that its report is about.
    pub(super) fn place(&self) -> Option<Place> {
        let label = self.diagnostic.labels.first().map(|&(span, _)| span);
        let is_in_file = |span: &Span| self.report.sources.get(span.source).path.is_some();
        match label.filter(|span| self.style == Style::Terminal || is_in_file(span)) {
            Some(span) => Some(self.place_of(span)),
            None => self.input().or_else(|| label.map(|span| self.place_of(span))),
        }
    }

    fn input(&self) -> Option<Place> {
        let named = ["file", "certificate"].iter().find_map(|key| self.report.details.get(key));
        let named = named.and_then(|file| file.as_str()).map(Path::new);
        let read = || self.report.sources.iter().find_map(|source| source.path.as_deref());
        Some(self.whole(named.or_else(read)?))
    }

    pub(super) fn whole(&self, file: &Path) -> Place {
        Place { file: relative(file, self.style), range: None }
    }

    pub(super) fn place_of(&self, span: Span) -> Place {
        let (sources, source) = (&self.report.sources, self.report.sources.get(span.source));
        let range = (sources.position(span), sources.position(Span { start: span.end, ..span }));
        let file = source.path.as_ref().map(|path| relative(path, self.style));
        Place { file: file.unwrap_or_else(|| source.name.clone()), range: Some(range) }
    }

    pub(super) fn severity(&self, advice: &'static str) -> &'static str {
        match self.diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Advice => advice,
        }
    }
}

/// `file:line:column`, or only the file.
impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.range {
            Some(((line, column), _)) => write!(out, "{}:{line}:{column}", self.file),
            None => out.write_str(&self.file),
        }
    }
}

fn relative(file: &Path, style: Style) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path_clean::clean(here.join(file));
    let under = |root: &Path| {
        let linked = || Some(path.canonicalize().ok()?.strip_prefix(root).ok()?.to_owned());
        path.strip_prefix(root).map(Path::to_owned).ok().or_else(linked)
    };
    let top =
        |inner: &Path| inner.ancestors().find(|it| it.join(".git").exists()).map(PathBuf::from);
    let in_repository = || {
        // A checkout that was made without git has no `.git`.
        let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
        [top(&here), top(&path), workspace].iter().flatten().find_map(|root| under(root))
    };
    let inner = (style == Style::Review).then(in_repository).flatten().or_else(|| under(&here));
    let shown = path_clean::clean(inner.as_deref().unwrap_or(file));
    shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// At most about so many characters, from both ends.
pub(super) fn abridged(text: &str, most: usize) -> String {
    let offsets = || text.char_indices().map(|(offset, _)| offset);
    match (offsets().nth(most / 2), offsets().nth_back(most / 2)) {
        (Some(head), Some(tail)) if head < tail => {
            format!("{}\n[...]\n{}", &text[..head], &text[tail..])
        }
        _ => text.into(),
    }
}
