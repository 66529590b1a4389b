//! Untrusted. The table of results, with each one's proof, trace or states folded under its row.

use maud::{Markup, html};

use super::answer::{assumed, standing};
use super::sources::Sources;
use super::{Entry, Standing, graph, proof, trace};
use format::Contents;
use host::report::Report;
use language::spec::Spec;

/// So many open results start unfolded.
const MOST_UNFOLDED: usize = 3;

/// So many models are drawn. Each is explored again, and adds hundreds of elements to the page.
const MOST_FIGURES: usize = 50;

#[derive(Default)]
pub(super) struct Results {
    rows: Vec<Markup>,
    sources: Sources,
    figures: usize,
}

impl Results {
    /// The open results come first.
    pub(super) fn add(&mut self, anchor: &str, entry: &Entry, opened: Option<(Contents, Spec)>) {
        let report = &entry.report;
        let is_unfolded = entry.standing == Standing::Open && self.rows.len() < MOST_UNFOLDED;
        let body = match opened {
            Some((contents, spec)) => self.evidence(anchor, entry, &contents, spec),
            None => html! {
                p { "This establishes nothing, so no claim is shown." }
                @if let Some(digest) = report.digest { code .digest { (digest) } }
                (diagnostics(report))
            },
        };
        self.rows.push(html! {
            details .result open[is_unfolded] {
                summary .row {
                    span { (entry.name) }
                    span { (entry.badge()) }
                    span { (report.size().unwrap_or_default()) }
                }
                // A browser unfolds what holds the target of a link.
                div .evidence id=(anchor) { (body) }
            }
        });
    }

    pub(super) fn sections(&self) -> Markup {
        html! {
            section #results {
                h2 { "Results" }
                div .row .heading { span { "Proof or model" } span { "Verdict" } span { "Size" } }
                @for row in &self.rows { (row) }
            }
            (self.sources.section())
        }
    }

    fn evidence(&mut self, anchor: &str, entry: &Entry, contents: &Contents, spec: Spec) -> Markup {
        let report = &entry.report;
        let claim = Vec::from_iter(report.claim.iter().map(ToString::to_string));
        let rests_on = Vec::from_iter(report.rests_on.iter().map(ToString::to_string));
        let assumed = assumed(&report.theorems);
        html! {
            dl {
                @for (heading, items) in [("Claim", &claim), ("Rests on", &rests_on)] {
                    @if !items.is_empty() {
                        dt { (heading) }
                        @for item in items { dd { code { (item) } } }
                    }
                }
                @if !assumed.is_empty() { dt { "Assumes" } }
                @for fact in assumed {
                    dd {
                        code { (fact) } " " (standing(fact)) ", in the source "
                        code .digest { (fact.source) }
                    }
                }
                dt { "Sources" }
                dd { @for source in contents.iter() { (self.sources.link(source)) " " } }
                dt { "Certificate" }
                dd {
                    (entry.file.display()) " "
                    @if let Some(digest) = report.digest { code .digest { (digest) } }
                }
            }
            (diagnostics(report))
            @if let Some(config) = &contents.config {
                @if let Some(trace) = &report.trace { (trace::table(trace)) }
                @if let Some(states) = report.states.filter(|_| self.figures < MOST_FIGURES) {
                    @let figure = graph::figure(anchor, states, spec, config);
                    @let () = self.figures += usize::from(!figure.0.is_empty());
                    (figure)
                }
            } @else {
                (proof::module(anchor, &spec, report))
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
