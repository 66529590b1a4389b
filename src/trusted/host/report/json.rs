//! Trusted. A report as the JSON of `--format json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::Report;
use checker::{Step, Theorem, Trace, Verdict};
use format::Digest;
use language::source::{Sources, Span};
use language::{Diagnostic, Severity};

#[derive(Serialize)]
struct Object<'a> {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rechecked: Option<bool>,
    claim: Vec<String>,
    rests_on: Vec<String>,
    steps: &'a [Step],
    theorems: &'a [Theorem],
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<&'a Trace>,
    diagnostics: Vec<Message<'a>>,
    #[serde(flatten)]
    details: &'a BTreeMap<&'static str, serde_json::Value>,
}

#[derive(Serialize)]
struct Message<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    #[serde(flatten)]
    position: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    labels: Vec<Label<'a>>,
}

#[derive(Serialize)]
struct Label<'a> {
    #[serde(flatten)]
    position: Position,
    message: &'a str,
}

#[derive(Serialize)]
struct Position {
    file: String,
    line: u32,
    column: u32,
}

impl Position {
    fn of(span: Span, sources: &Sources) -> Self {
        let (line, column) = sources.position(span);
        Self { file: super::text::file_name(sources.get(span.source)), line, column }
    }
}

impl<'a> Message<'a> {
    fn of(diagnostic: &'a Diagnostic, sources: &Sources) -> Self {
        let label = |(span, message): &'a (Span, String)| Label {
            position: Position::of(*span, sources),
            message,
        };
        Self {
            severity: match diagnostic.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Advice => "advice",
            },
            code: diagnostic.code,
            message: &diagnostic.message,
            position: diagnostic.labels.first().map(|(span, _)| Position::of(*span, sources)),
            help: diagnostic.help.as_deref(),
            labels: diagnostic.labels.iter().map(label).collect(),
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Object {
            verdict: self.verdict,
            digest: self.digest,
            rechecked: self.rechecked,
            claim: self.claim.iter().map(ToString::to_string).collect(),
            rests_on: self.rests_on.iter().map(ToString::to_string).collect(),
            steps: &self.steps,
            theorems: &self.theorems,
            states: self.states,
            trace: self.trace.as_ref(),
            diagnostics: self.diagnostics.iter().map(|d| Message::of(d, &self.sources)).collect(),
            details: &self.details,
        }
        .serialize(serializer)
    }
}
