//! Trusted. Diagnostics with their places, for the formats that put them beside the source.

use std::path::Path;

use checker::Trace;
use host::report::{Report, file_name};
use language::source::Span;
use language::{Diagnostic, Severity};

pub(super) struct Annotation<'a> {
    pub(super) diagnostic: &'a Diagnostic,
    pub(super) report: &'a Report,
    /// The counterexample, which goes with the first error of its report.
    pub(super) trace: Option<&'a Trace>,
}

/// A line and a column, both from 1. Columns count characters.
pub(super) type Position = (u32, u32);

pub(super) struct Place {
    /// From the current folder if it is under that, since review tools match paths to a checkout.
    pub(super) file: String,
    /// The first character, and the one after the last. Absent when the whole file is meant.
    pub(super) range: Option<(Position, Position)>,
}

pub(super) fn annotations<'a>(reports: &[&'a Report]) -> impl Iterator<Item = Annotation<'a>> {
    reports.iter().flat_map(|&report| {
        let mut trace = report.trace.as_ref();
        report.diagnostics.iter().map(move |diagnostic| {
            let trace = trace.take_if(|_| diagnostic.severity == Severity::Error);
            Annotation { diagnostic, report, trace }
        })
    })
}

impl Annotation<'_> {
    /// Its first label, or else the input that its report is about.
    pub(super) fn place(&self) -> Option<Place> {
        if let Some(&(span, _)) = self.diagnostic.labels.first() {
            return Some(self.place_of(span));
        }
        let input = ["file", "certificate"].iter().find_map(|key| self.report.details.get(key));
        Some(Place { file: relative(input?.as_str()?), range: None })
    }

    pub(super) fn place_of(&self, span: Span) -> Place {
        let sources = &self.report.sources;
        let range = (sources.position(span), sources.position(Span { start: span.end, ..span }));
        Place { file: relative(&file_name(sources.get(span.source))), range: Some(range) }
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

fn relative(file: &str) -> String {
    let (path, here) = (path_clean::clean(file), std::env::current_dir().ok());
    let inner: Option<&Path> = here.and_then(|here| path.strip_prefix(here).ok());
    inner.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
