//! Trusted. A report as text for a terminal. No text of a source reaches it as a control code.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource};

use super::{Diagnostic, Report, Severity, StepStatus, TheoremStatus, Trace};
use crate::language::source::{Source, SourceId, Sources, Span};

/// Replaces control codes and bidirectional overrides by as many `?` as they have bytes, so that
/// spans stay valid.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (c.is_control() && !matches!(c, '\n' | '\t')) {
            shown.extend(std::iter::repeat_n('?', c.len_utf8()));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// With its folder, if it is on disk.
pub(crate) fn file_name(source: &Source) -> String {
    source.path.as_ref().map_or_else(|| source.name.clone(), |path| path.display().to_string())
}

impl Report {
    /// The diagnostics, each with the lines of source that it labels.
    pub(crate) fn rendered_diagnostics(&self, colour: bool) -> String {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme)
            .with_links(false)
            .with_wrap_lines(false)
            .tab_width(8);
        let mut files = Files { sources: &self.sources, shown: BTreeMap::new() };
        let mut text = String::new();
        for diagnostic in &self.diagnostics {
            // Writing to a string cannot fail.
            let _ = handler.render_report(&mut text, &files.excerpt(diagnostic));
            text.push('\n');
        }
        text
    }

    /// The claim and what it rests on.
    pub(crate) fn write_claim(&self, out: &mut impl Write) -> fmt::Result {
        let assumed = self.theorems.iter().flat_map(|theorem| &theorem.assumes);
        let assumed: BTreeSet<_> = assumed.map(|fact| fact.to_string()).collect();
        write_list(out, "claim", &self.claim)?;
        write_list(out, "rests on", &self.rests_on)?;
        write_list(out, "assumes", &assumed)
    }

    /// All but the diagnostics and the last line.
    pub(crate) fn write_findings(&self, out: &mut impl Write) -> fmt::Result {
        if let Some(trace) = &self.trace {
            write_trace(out, trace)?;
        }
        for note in &self.notes {
            writeln!(out, "{}\n", printable(note.trim_end()))?;
        }
        self.write_claim(out)?;
        let open = self.theorems.iter().filter(|t| t.status == TheoremStatus::Incomplete);
        write_list(out, "not proved", open.map(|theorem| &theorem.name))
    }

    /// Such as `12/13 steps proved` or `302 states`.
    pub(crate) fn size(&self) -> Option<String> {
        let plural = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        if let Some(trace) = &self.trace {
            Some(format!("trace of {}", plural(trace.states.len() as u64, "state")))
        } else if let Some(states) = self.states {
            Some(plural(states, "state"))
        } else if self.steps.is_empty() {
            None
        } else {
            Some(format!("{}/{} steps proved", self.count(StepStatus::Proved), self.steps.len()))
        }
    }

    /// The verdict and the figures, on one line.
    pub(crate) fn summary(&self) -> String {
        let mut parts: Vec<String> = self.size().into_iter().collect();
        let numbers = self.details.iter().filter(|(_, value)| value.is_number() && **value != 0);
        parts.extend(numbers.map(|(name, value)| format!("{name} {value}")));
        if parts.is_empty() {
            self.verdict.to_string()
        } else {
            format!("{}: {}", self.verdict, parts.join(", "))
        }
    }
}

/// The diagnostics, the findings and the verdict, without colour.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.rendered_diagnostics(false))?;
        self.write_findings(out)?;
        out.write_str(&self.summary())
    }
}

fn write_list<'a>(
    out: &mut impl Write,
    mut heading: &str,
    items: impl IntoIterator<Item = &'a String>,
) -> fmt::Result {
    for item in items {
        for line in printable(item).lines() {
            writeln!(out, "{heading:<12}{line}")?;
            heading = "";
        }
    }
    Ok(())
}

fn write_trace(out: &mut impl Write, trace: &Trace) -> fmt::Result {
    for (index, state) in trace.states.iter().enumerate() {
        let action = state.action.as_deref().unwrap_or("initial state");
        writeln!(out, "State {}: {}", index + 1, printable(action))?;
        let before = index.checked_sub(1).map(|previous| &trace.states[previous].variables);
        for pair in &state.variables {
            let mark = if before.is_some_and(|before| !before.contains(pair)) { '*' } else { ' ' };
            writeln!(out, "  {mark} /\\ {} = {}", printable(&pair.0), printable(&pair.1))?;
        }
        writeln!(out)?;
    }
    match trace.loops_to {
        Some(index) if index + 1 == trace.states.len() => writeln!(out, "Stuttering for ever\n"),
        Some(index) => writeln!(out, "Back to state {}\n", index + 1),
        None => Ok(()),
    }
}

/// The printable text of each source, made once however many diagnostics label it.
struct Files<'a> {
    sources: &'a Sources,
    shown: BTreeMap<SourceId, Arc<NamedSource<String>>>,
}

impl Files<'_> {
    fn excerpt(&mut self, diagnostic: &Diagnostic) -> Excerpt {
        let (drawn, listed): (Vec<_>, Vec<_>) =
            diagnostic.labels.iter().partition(|(span, _)| self.fits_a_screen(*span));
        let mut message = diagnostic.message.clone();
        for (span, text) in listed {
            let (line, column) = self.sources.position(*span);
            let file = file_name(self.sources.get(span.source));
            message += &format!("\n{file}:{line}:{column}: {text}");
        }
        let mut labelled: Vec<SourceId> = Vec::new();
        for (span, _) in &drawn {
            if !labelled.contains(&span.source) {
                labelled.push(span.source);
            }
        }
        // miette shows one source for each diagnostic, so the others become related ones.
        let mut parts = labelled.into_iter().map(|source| self.labels_in(source, &drawn));
        let first = parts.next().unwrap_or_default();
        Excerpt {
            message: printable(&message),
            code: Some(diagnostic.code),
            severity: Some(diagnostic.severity),
            help: diagnostic.help.as_deref().map(printable),
            related: parts.collect(),
            ..first
        }
    }

    /// A label on a very long line would be of no use, and miette panics on one.
    fn fits_a_screen(&self, span: Span) -> bool {
        const LINE_BYTES: usize = 1000;
        let text = self.sources.get(span.source).text.as_bytes();
        let (before, after) = text.split_at(span.start as usize);
        let in_line = |byte: &&u8| **byte != b'\n';
        let before = before.iter().rev().take(LINE_BYTES).take_while(in_line).count();
        before + after.iter().take(LINE_BYTES).take_while(in_line).count() < LINE_BYTES
    }

    fn labels_in(&mut self, id: SourceId, labels: &[&(Span, String)]) -> Excerpt {
        let source = self.sources.get(id);
        let name = printable(&file_name(source));
        let shown = self
            .shown
            .entry(id)
            .or_insert_with(|| Arc::new(NamedSource::new(&name, printable(&source.text))));
        let here = labels.iter().filter(|(span, _)| span.source == id);
        let labels = here.enumerate().map(|(index, (span, text))| {
            let text = (!text.is_empty()).then(|| printable(text));
            let range = span.start as usize..span.end as usize;
            if index == 0 {
                LabeledSpan::new_primary_with_span(text, range)
            } else {
                LabeledSpan::new_with_span(text, range)
            }
        });
        Excerpt {
            message: format!("in {name}"),
            file: Some(shown.clone()),
            labels: labels.collect(),
            ..Excerpt::default()
        }
    }
}

/// A diagnostic in the form that miette draws.
#[derive(Debug, Default, thiserror::Error)]
#[error("{message}")]
struct Excerpt {
    message: String,
    code: Option<&'static str>,
    severity: Option<Severity>,
    help: Option<String>,
    file: Option<Arc<NamedSource<String>>>,
    labels: Vec<LabeledSpan>,
    related: Vec<Excerpt>,
}

impl miette::Diagnostic for Excerpt {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.code.map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Some(Severity::Error) => miette::Severity::Error,
            Some(Severity::Warning) => miette::Severity::Warning,
            Some(Severity::Advice) | None => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        self.file.as_ref().map(|file| file as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.related.iter().map(|related| related as _)))
    }
}
