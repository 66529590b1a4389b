//! Untrusted. Rechecked certificates as one HTML page, which needs no script and no other file.
//!
//! All text goes through maud, which escapes it.

mod graph;
mod listing;
mod proof;
mod trace;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::listing::Listing;
use checker::{Assumed, Verdict};
use format::{Contents, Digest};
use host::report::{Report, printable};
use language::proof::FactKind;
use language::source::Source;
use language::spec::Spec;

/// Even markup that got in by mistake could load and run nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn write(each: &[(PathBuf, Report)], overall: &Report) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "tlacert report: " (overall.verdict) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { "tlacert report " (badge(overall.verdict)) }
                    p .quiet {
                        "Each verdict is that of a recheck by tlacert " (env!("CARGO_PKG_VERSION"))
                        ". This page is not evidence: to confirm one, give the certificate to "
                        code { "tlacert-recheck" } " and compare the digest."
                    }
                    (overview(each))
                    (diagnostics(overall))
                }
                main {
                    @for (number, (file, report)) in each.iter().enumerate() {
                        (section(&anchor(number), file, report))
                    }
                }
            }
        }
    };
    // Control codes and overrides of direction could make a source read as something else.
    printable(&page.into_string())
}

fn anchor(number: usize) -> String {
    format!("c{}", number + 1)
}

fn badge(verdict: Verdict) -> Markup {
    let tone = match verdict {
        Verdict::Ok => "proved",
        Verdict::Incomplete => "omitted",
        _ => "failed",
    };
    html! { span .badge .(tone) { (verdict) } }
}

fn overview(each: &[(PathBuf, Report)]) -> Markup {
    html! {
        table .overview {
            tr { th { "Certificate" } th { "Verdict" } th { "Size" } th { "Digest" } }
            @for (number, (file, report)) in each.iter().enumerate() {
                tr {
                    td { a href={ "#" (anchor(number)) } { (file.display()) } }
                    td { (badge(report.verdict)) }
                    td { (report.size().unwrap_or_default()) }
                    td { @if let Some(digest) = report.digest { code .digest { (digest) } } }
                }
            }
        }
    }
}

fn diagnostics(report: &Report) -> Markup {
    let count = report.diagnostics.len();
    html! {
        @if count > 0 {
            details .diagnostics open[count <= 3] {
                summary { "Diagnostics (" (count) ")" }
                pre { (report.rendered_diagnostics(false).trim_end()) }
            }
        }
    }
}

/// What the rechecked certificate holds. There is nothing to show of one that was refused, or of a
/// file that has changed since.
fn reopen(file: &Path, report: &Report) -> Option<(Contents, Spec)> {
    let is_refused = matches!(report.verdict, Verdict::Rejected | Verdict::Limit | Verdict::Io);
    let certificate = host::certificates::open(file).ok().filter(|_| !is_refused)?;
    (Some(certificate.digest()) == report.digest).then_some(())?;
    Some((certificate.contents().ok()?, checker::spec_of(&certificate)?))
}

fn section(anchor: &str, file: &Path, report: &Report) -> Markup {
    html! {
        section id=(anchor) {
            h2 { (file.display()) " " (badge(report.verdict)) }
            @if let Some((contents, spec)) = reopen(file, report) {
                (claim(report))
                (diagnostics(report))
                @if let Some(config) = &contents.config {
                    @if let Some(trace) = &report.trace { (trace::table(trace)) }
                    @if let Some(states) = report.states {
                        (graph::figure(anchor, states, spec, config))
                    }
                } @else {
                    (proof::module(anchor, &spec, report))
                }
                h3 { "Sources" }
                @for embedded in contents.iter() { (source(embedded)) }
            } @else {
                p { "This certificate establishes nothing, so its claim is not shown." }
                @if let Some(digest) = report.digest { code .digest { (digest) } }
                (diagnostics(report))
            }
        }
    }
}

fn claim(report: &Report) -> Markup {
    let facts = report.theorems.iter().flat_map(|theorem| &theorem.assumes);
    let assumed: BTreeMap<_, _> = facts.map(|f| ((f.to_string(), f.statement), f)).collect();
    let claim = Vec::from_iter(report.claim.iter().map(ToString::to_string));
    let rests_on = Vec::from_iter(report.rests_on.iter().map(ToString::to_string));
    html! {
        dl {
            @for (heading, items) in [("Claim", &claim), ("Rests on", &rests_on)] {
                @if !items.is_empty() {
                    dt { (heading) }
                    @for item in items { dd { code { (item) } } }
                }
            }
            @if !assumed.is_empty() {
                dt { "Assumes" }
                @for fact in assumed.values() {
                    dd {
                        code { (fact) } " " (standing(fact)) ", in the source "
                        code .digest { (fact.source) }
                    }
                }
            }
            @if let Some(size) = report.size() { dt { "Size" } dd { (size) } }
            @if let Some(digest) = report.digest {
                dt { "Digest" } dd { code .digest { (digest) } }
            }
        }
    }
}

fn standing(fact: &Assumed) -> &'static str {
    match fact.kind {
        _ if fact.hypothesis => "is a hypothesis",
        FactKind::Theorem => "is a theorem taken on trust",
        FactKind::Axiom | FactKind::Assumption => "is an axiom taken on trust",
    }
}

fn source(source: &Source) -> Markup {
    html! {
        details .source {
            summary { (source.name) " " code .digest { (Digest::of(source.text.as_bytes())) } }
            div .listing { (Listing::of(source).lines(0..source.text.len(), None)) }
        }
    }
}
