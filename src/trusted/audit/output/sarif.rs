//! Trusted. Diagnostics as a SARIF 2.1.0 log, for code scanning services.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::annotation::{Annotation, Place, abridged};
use super::manual::Manual;
use checker::{Trace, TraceState, Verdict};
use language::{Fix, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// GitHub refuses a log with more results.
const MOST_RESULTS: usize = 25_000;
/// GitHub shows 1,000 steps of a flow, and refuses a log with more than 10,000 in one.
const MOST_STATES: usize = 1000;
/// For the values of one trace, and of one state. GitHub takes 10 MB for the compressed log.
const TRACE_CHARACTERS: usize = 1 << 19;
const STATE_CHARACTERS: usize = 1 << 13;
/// GitHub shows no more locations of one result.
const MOST_LOCATIONS: usize = 100;

/// GitHub refuses a log in which a result has no location, so `input` is the last resort.
pub(super) fn write(
    mut annotations: Vec<Annotation>,
    input: &Path,
    verdict: Verdict,
    manual: Manual,
) -> Value {
    let codes: BTreeSet<_> = annotations.iter().map(|found| found.diagnostic.code).collect();
    if annotations.len() > MOST_RESULTS {
        annotations.sort_by_key(|found| found.diagnostic.severity != Severity::Error);
    }
    // Modules that share an import each report its faults.
    let mut seen = BTreeSet::new();
    let results = annotations.into_iter().map(|found| result(found, input));
    let results = results.filter(|one| seen.insert(one.to_string())).take(MOST_RESULTS);
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "tlacert",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().map(|code| rule(code, manual)).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful":
                    !matches!(verdict, Verdict::Usage | Verdict::Limit | Verdict::Io),
                "exitCode": verdict.status(),
                "exitCodeDescription": verdict.name(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    })
}

fn rule(code: &str, manual: Manual) -> Value {
    let mut rule = json!({ "id": code });
    if let Some(page) = manual.page(code) {
        rule["shortDescription"] = json!({ "text": page.first_sentence() });
        rule["fullDescription"] = json!({ "text": page.first_paragraph() });
        rule["help"] = json!({ "text": page.to_string(), "markdown": page.markdown });
    }
    rule
}

fn result(annotation: Annotation, input: &Path) -> Value {
    let diagnostic = annotation.diagnostic;
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": annotation.severity("note"),
        "message": message(&format!("{}{help}", diagnostic.message)),
    });
    let label = |index: usize| {
        let (span, text) = &diagnostic.labels[index];
        location(&annotation.place_of(*span), text)
    };
    let place = annotation.place().unwrap_or_else(|| annotation.whole(input));
    let text = diagnostic.labels.first().map_or("", |(_, text)| text);
    result["locations"] = json!([location(&place, text)]);
    if diagnostic.labels.len() > 1 {
        let related = (1..diagnostic.labels.len().min(MOST_LOCATIONS)).map(|index| {
            let mut related = label(index);
            related["id"] = index.into();
            related
        });
        result["relatedLocations"] = related.collect();
    }
    if !diagnostic.fixes.is_empty() {
        result["fixes"] = diagnostic.fixes.iter().map(|one| fix(&annotation, one)).collect();
    }
    if let Some(trace) = annotation.trace.filter(|trace| !trace.states.is_empty()) {
        result["codeFlows"] = json!([code_flow(&place, trace)]);
    }
    result
}

fn fix(annotation: &Annotation, fix: &Fix) -> Value {
    let place = annotation.place_of(fix.span);
    let replacement =
        json!({ "deletedRegion": region(&place), "insertedContent": { "text": fix.text } });
    json!({
        "description": message(&fix.title),
        "artifactChanges": [{ "artifactLocation": artifact(&place), "replacements": [replacement] }],
    })
}

/// Of a long trace, the two ends.
fn code_flow(place: &Place, trace: &Trace) -> Value {
    let count = trace.states.len();
    let room = STATE_CHARACTERS.min(TRACE_CHARACTERS / count.min(MOST_STATES));
    let step = |(index, state): (usize, &TraceState)| {
        let action = state.action.as_deref().unwrap_or("initial state");
        let mut text = format!("State {}: {action}", index + 1);
        let mut values = Map::new();
        for (name, value) in &state.variables {
            text += &format!("\n/\\ {name} = {value}");
            values.insert(name.clone(), json!({ "text": braced(&value.to_string()) }));
        }
        if text.len() > room {
            values.clear();
        }
        json!({ "location": location(place, &abridged(&text, room)), "state": values })
    };
    let left_out = MOST_STATES / 2..count.saturating_sub(MOST_STATES / 2);
    let shown = trace.states.iter().enumerate().filter(|(index, _)| !left_out.contains(index));
    let mut text = match trace.loops_to {
        Some(index) => format!("A behavior that goes back to state {} for ever", index + 1),
        None => "A behavior that starts in an initial state".into(),
    };
    if !left_out.is_empty() {
        text += &format!(". States {} to {} are left out", left_out.start + 1, left_out.end);
    }
    let steps: Value = shown.map(step).collect();
    json!({ "message": message(&text), "threadFlows": [{ "locations": steps }] })
}

fn location(place: &Place, text: &str) -> Value {
    let physical = json!({ "artifactLocation": artifact(place), "region": region(place) });
    let mut location = json!({ "physicalLocation": physical });
    if !text.is_empty() {
        location["message"] = message(text);
    }
    location
}

fn artifact(place: &Place) -> Value {
    let path = utf8_percent_encode(&place.file, ESCAPED_IN_A_PATH);
    match Path::new(&place.file).is_absolute() {
        true => json!({ "uri": format!("file:///{}", path.to_string().trim_start_matches('/')) }),
        false => json!({ "uri": path.to_string() }),
    }
}

fn region(place: &Place) -> Value {
    let Some((start, end)) = place.range else { return json!({ "startLine": 1 }) };
    json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 })
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({ "text": braced(text).replace("](", "] (") })
}

/// In a message, `{0}` would be a placeholder.
fn braced(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
