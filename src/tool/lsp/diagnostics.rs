//! Untrusted. Diagnostics in the protocol's form, and the list that each file has been sent.

use std::collections::BTreeMap;

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, Location,
    PublishDiagnosticsParams, Uri,
};
use serde_json::json;

use super::files::{Files, path_of};
use checker::Verdict;
use host::report::Report;
use language::source::{SourceId, Sources, Span};
use language::{Diagnostic, Severity};

/// A diagnostic with the file that it belongs to.
pub(super) type Placed = (Uri, lsp::Diagnostic);

/// One that has no label in a file of the user's goes to the start of `home`.
pub(super) fn place(
    files: &Files,
    sources: &Sources,
    home: SourceId,
    diagnostic: &Diagnostic,
) -> Option<Placed> {
    let mut spans = diagnostic.labels.iter().map(|(span, _)| *span);
    let primary = spans.position(|span| !sources.get(span.source).built_in);
    let start = Span { source: home, start: 0, end: 0 };
    let Location { uri, range } =
        files.location(sources, primary.map_or(start, |index| diagnostic.labels[index].0))?;
    let others = diagnostic.labels.iter().enumerate().filter(|(index, _)| Some(*index) != primary);
    let related = others.filter_map(|(_, (span, message))| {
        let location = files.location(sources, *span)?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    });
    let report = Report::new(Verdict::Ok, sources.clone()).with([diagnostic.clone()]);
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\n{help}"));
    let placed = lsp::Diagnostic {
        range,
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Advice => DiagnosticSeverity::Information,
        }),
        code: Some(lsp::Code::String(diagnostic.code.to_owned())),
        source: Some("tlacert".to_owned()),
        message: lsp::Message::String(diagnostic.message.clone() + &help),
        related_information: Some(related.collect()),
        data: Some(json!({ "rendered": report.rendered_diagnostics(false).trim_end() })),
        ..lsp::Diagnostic::default()
    };
    Some((uri, placed))
}

#[derive(Default)]
pub(super) struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// The notifications that leave the client with exactly these. Each version of a buffer gets one.
    pub(super) fn update<'d>(
        &mut self,
        files: &Files,
        all: impl Iterator<Item = &'d Placed>,
    ) -> Vec<PublishDiagnosticsParams> {
        let empty = |uri: &Uri| PublishDiagnosticsParams {
            uri: uri.clone(),
            version: files.buffers.get(&path_of(uri)).map(|buffer| buffer.version),
            diagnostics: Vec::new(),
        };
        let open = files.buffers.values().map(|buffer| (buffer.uri.0.clone(), empty(&buffer.uri)));
        let mut lists: BTreeMap<_, _> = open.collect();
        for (uri, diagnostic) in all {
            let list = &mut lists.entry(uri.0.clone()).or_insert_with(|| empty(uri)).diagnostics;
            // Every module that imports a file finds the same errors in it.
            if !list
                .iter()
                .any(|it| it.range == diagnostic.range && it.message == diagnostic.message)
            {
                list.push(diagnostic.clone());
            }
        }
        let earlier = std::mem::replace(&mut self.0, lists);
        let gone = earlier.iter().filter(|(uri, _)| !self.0.contains_key(*uri));
        let changed = self.0.iter().filter(|(uri, list)| earlier.get(*uri) != Some(list));
        gone.map(|(_, list)| empty(&list.uri))
            .chain(changed.map(|(_, list)| list.clone()))
            .collect()
    }
}
