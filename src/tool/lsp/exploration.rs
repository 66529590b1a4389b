//! Untrusted. Explores a model in a worker, rechecks the finding, and puts it in the editor's terms.

use std::time::SystemTime;

use gen_lsp_types::{DiagnosticTag, Location};
use serde::{Deserialize, Serialize};

use super::diagnostics::{self, Placed};
use super::files::{Files, Inputs, Reader, file_name};
use super::models::Model;
use super::trace::Trace;
use archive::Expected;
use checker::Verdict;
use host::folders::folder_of;
use host::report::Report;
use import::pluscal;
use language::source::SourceId;
use language::spec::{Name, Spec};
use language::{Diagnostic, Monitor, Severity};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Conclusion {
    pub(super) outcome: Outcome,
    pub(super) diagnostics: Vec<Placed>,
    /// The files that the model itself has read, such as a log.
    pub(super) data: Inputs,
}

/// What a client that waits for the run is told.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// The verdict is `ok`, or the one that `tlacert.toml` expects.
    pub(super) passes: bool,
    pub(super) summary: String,
    /// As `tlacert explore` prints it.
    pub(super) report: String,
    /// The first error, and its place.
    error: Option<String>,
    location: Option<Location>,
    trace: Option<Trace>,
}

impl Conclusion {
    pub(super) fn failure(summary: String) -> Self {
        Self { outcome: Outcome { summary, ..Outcome::default() }, ..Self::default() }
    }
}

pub(super) fn explore(files: &Files, model: &Model, monitor: &Monitor) -> Conclusion {
    let mut reader = Reader::new(files, &model.config);
    let mut refusal = reader.refusal.take();
    let listing = model.listing(&reader.manifest);
    let expectation = listing.map(|(table, _)| table.expectation());
    let (expectation, mut idle) = (expectation.unwrap_or_default(), Vec::new());
    let (start, mut read) = (SystemTime::now(), Vec::new());
    let mut search = || {
        refusal.take().map_or(Ok(()), Err)?;
        let subject = reader.subject(&model.module)?.watched_by(monitor);
        let spec = subject.spec.clone();
        // A fair cycle must not hide the failure that is expected.
        let safety_first = !matches!(expectation.verdict, Expected::Ok | Expected::Property);
        let options = explorer::Options { safety_first, ..explorer::Options::default() };
        let finding = subject.explore(model.configuration(&reader)?, &options);
        let contents = finding.certificate.as_ref().and_then(|it| it.contents().ok());
        read.extend(contents.into_iter().flat_map(|it| it.inputs.files.into_keys()));
        idle = never_taken(files, model, &spec, &finding.report);
        Ok(finding.rechecked(monitor).report)
    };
    let mut report = search().unwrap_or_else(|refusal: Report| refusal);
    let stale = pluscal::staleness(&report.sources).unwrap_or_else(Some);
    let passes = expectation.is_met_by(&report) && stale.is_none();
    let mut summary = report.summary();
    if let Some((_, settings)) = listing.filter(|it| !it.1.is_empty()) {
        summary += &format!(", with {settings}");
    }
    summary += if report.rechecked == Some(true) { " (rechecked)" } else { "" };
    summary += match passes {
        _ if stale.is_some() => ", but the PlusCal translation is not current",
        true if report.verdict != Verdict::Ok => ", as tlacert.toml expects",
        false if expectation != Default::default() => ", which is not what tlacert.toml expects",
        _ => "",
    };
    report.diagnostics.extend(stale);
    let error = report.diagnostics.iter().find(|it| it.severity == Severity::Error);
    let label = error.and_then(|error| error.labels.first());
    let outcome = Outcome {
        passes,
        summary,
        report: report.to_string(),
        error: error.map(|error| error.message.clone()),
        location: label.and_then(|(span, _)| files.location(&report.sources, *span)),
        trace: report.trace.as_ref().map(|trace| Trace::of(files, &report.sources, trace)),
    };
    let data =
        Inputs::since(start, files, read.iter().map(|name| folder_of(&model.module).join(name)));
    Conclusion { outcome, diagnostics: [placed(files, &report), idle].concat(), data }
}

/// A violation has its trace in its message, for the editors that have no other place for it.
fn placed(files: &Files, report: &Report) -> Vec<Placed> {
    let mut findings = String::new();
    let _ = report.write_findings(&mut findings);
    let has_sources = report.sources.iter().next().is_some();
    let placed = report.diagnostics.iter().filter(|_| has_sources).filter_map(|diagnostic| {
        let mut diagnostic = diagnostic.clone();
        if report.trace.is_some() {
            diagnostic.help =
                Some(diagnostic.help.unwrap_or_default() + "\n\n" + findings.trim_end());
        }
        diagnostics::place(files, &report.sources, SourceId(0), &diagnostic)
    });
    placed.collect()
}

fn never_taken(files: &Files, model: &Model, spec: &Spec, found: &Report) -> Vec<Placed> {
    let names = found.details.get("never_taken").and_then(|it| it.as_array()).into_iter().flatten();
    let mark = |name: &str| {
        let definition = match spec[spec.root].names.get(name) {
            Some(&Name::Definition(id)) => Some(&spec[id]),
            _ => spec.definitions.iter().find(|it| *it.name == *name),
        };
        let message = format!("the action `{name}` is never taken in {}", file_name(&model.config));
        let mut warning = Diagnostic::warning("tlacert::archive::never_taken", message)
            .help("`tlacert explore --coverage` shows which of its guards never holds");
        warning.labels.extend(definition.map(|it| (it.span, "never taken".to_owned())));
        let (uri, mut placed) = diagnostics::place(files, &spec.sources, SourceId(0), &warning)?;
        placed.tags = Some(vec![DiagnosticTag::Unnecessary]);
        Some((uri, placed))
    };
    names.filter_map(|name| mark(name.as_str()?)).collect()
}
