//! Trusted. Diagnostics as text, each with the lines of source that it labels.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Report, file_name, printable};
use language::source::{SourceId, Sources, Span};
use language::{Diagnostic, Severity};

impl Report {
    pub fn rendered_diagnostics(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let render = |diagnostic| renderer.render(&[group(diagnostic, &self.sources)]) + "\n\n";
        self.diagnostics.iter().map(render).collect()
    }
}

fn group(diagnostic: &Diagnostic, sources: &Sources) -> Group<'static> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Advice => Level::NOTE,
    };
    // A title has one line.
    let message = printable(&diagnostic.message);
    let (title, rest) = message.split_once('\n').unwrap_or((&message, ""));
    let rest = (!rest.is_empty()).then(|| Level::NOTE.no_name().message(rest.to_owned()));
    let help = diagnostic.help.as_ref().map(|help| Level::HELP.message(printable(help)));
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for label in &diagnostic.labels {
        let is_later = label.0.source != diagnostic.labels[0].0.source;
        by_source.entry((is_later, label.0.source)).or_default().push(label);
    }
    let snippets = by_source.into_iter().map(|((_, id), labels)| snippet(sources, id, &labels));
    Group::with_title(level.primary_title(title.to_owned()).id(diagnostic.code))
        .elements(snippets)
        .elements(rest.into_iter().chain(help))
}

/// Only the lines from the first label to the last, so that a long file costs nothing more.
fn snippet(
    sources: &Sources,
    source: SourceId,
    labels: &[&(Span, String)],
) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let text = &sources.get(source).text;
    let first = labels.iter().map(|(span, _)| span.start).min().unwrap_or(0);
    let last = labels.iter().map(|(span, _)| span.end).max().unwrap_or(0) as usize;
    let start = text[..first as usize].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[last..].find('\n').map_or(text.len(), |newline| last + newline + 1);
    let annotations = labels.iter().enumerate().map(|(index, (span, label))| {
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let range = span.start as usize - start..span.end as usize - start;
        kind.span(range).label((!label.is_empty()).then(|| printable(label)))
    });
    Snippet::source(printable(&text[start..end]))
        .path(printable(&file_name(sources.get(source))))
        .line_start(sources.position(Span { source, start: first, end: first }).0 as usize)
        .annotations(annotations)
}
