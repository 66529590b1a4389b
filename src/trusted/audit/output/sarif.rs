//! Trusted. Diagnostics as a SARIF 2.1.0 log, for code scanning services.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::annotation::{Annotation, Place, annotations};
use super::manual::Manual;
use checker::{Trace, TraceState, Verdict};
use host::report::Report;
use language::Fix;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn write(reports: &[&Report], verdict: Verdict, manual: Manual) -> Value {
    let codes: BTreeSet<_> = annotations(reports).map(|found| found.diagnostic.code).collect();
    // Modules that share an import each report its faults.
    let mut seen = BTreeSet::new();
    let results = annotations(reports).map(result).filter(|one| seen.insert(one.to_string()));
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

fn result(annotation: Annotation) -> Value {
    let diagnostic = annotation.diagnostic;
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": annotation.severity("note"),
        "message": message(&format!("{}{help}", diagnostic.message)),
    });
    let label = |index: usize| {
        let (span, text) = &diagnostic.labels[index];
        location(Some(annotation.place_of(*span)), text)
    };
    if let Some(place) = annotation.place() {
        let text = diagnostic.labels.first().map_or("", |(_, text)| text);
        result["locations"] = json!([location(Some(place), text)]);
    }
    if diagnostic.labels.len() > 1 {
        let related = (1..diagnostic.labels.len()).map(|index| {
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
        result["codeFlows"] = json!([code_flow(&annotation, trace)]);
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

fn code_flow(annotation: &Annotation, trace: &Trace) -> Value {
    let step = |(index, state): (usize, &TraceState)| {
        let action = state.action.as_deref().unwrap_or("initial state");
        let mut text = format!("State {}: {action}", index + 1);
        let mut values = Map::new();
        for (name, value) in &state.variables {
            text += &format!("\n/\\ {name} = {value}");
            values.insert(name.clone(), json!({ "text": braced(&value.to_string()) }));
        }
        json!({ "location": location(annotation.place(), &text), "state": values })
    };
    let steps: Value = trace.states.iter().enumerate().map(step).collect();
    let text = match trace.loops_to {
        Some(index) => format!("A behavior that goes back to state {} for ever", index + 1),
        None => "A behavior that starts in an initial state".into(),
    };
    json!({ "message": message(&text), "threadFlows": [{ "locations": steps }] })
}

fn location(place: Option<Place>, text: &str) -> Value {
    let mut location = json!({});
    if let Some(place) = place {
        location["physicalLocation"] = json!({ "artifactLocation": artifact(&place) });
        if let Some(region) = region(&place) {
            location["physicalLocation"]["region"] = region;
        }
    }
    if !text.is_empty() {
        location["message"] = message(text);
    }
    location
}

fn artifact(place: &Place) -> Value {
    let path = utf8_percent_encode(&place.file, ESCAPED_IN_A_PATH);
    match std::path::Path::new(&place.file).is_absolute() {
        true => json!({ "uri": format!("file:///{}", path.to_string().trim_start_matches('/')) }),
        false => json!({ "uri": path.to_string() }),
    }
}

fn region(place: &Place) -> Option<Value> {
    let (start, end) = place.range?;
    Some(
        json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 }),
    )
}

/// In a message, `[text](target)` would be a link.
fn message(text: &str) -> Value {
    json!({ "text": braced(text).replace("](", "] (") })
}

/// In a message, `{0}` would be a placeholder.
fn braced(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
