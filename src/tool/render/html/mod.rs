//! Untrusted. Rechecked certificates as one HTML page, which needs no script and no other file.
//!
//! All text goes through maud, which escapes it.

mod answer;
mod graph;
mod listing;
mod proof;
mod results;
mod sources;
mod trace;

use std::path::PathBuf;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::answer::Answer;
use self::results::Results;
use checker::Verdict;
use format::Contents;
use host::report::{Report, printable};
use language::spec::Spec;

/// Even markup that got in by mistake could load and run nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub struct Page {
    pub entries: Vec<Entry>,
    /// The verdict that heads the page, and the diagnostics that belong to no entry.
    pub overall: Report,
    /// The paths whose every proof and model has an entry.
    pub checked: Vec<PathBuf>,
}

/// One proof or model, or a file that should have been one.
pub struct Entry {
    pub name: String,
    /// Its certificate, or else the file that gives none.
    pub file: PathBuf,
    pub report: Report,
    pub standing: Standing,
    /// Whether it was held to its sources and to `tlacert.toml`.
    pub is_compared: bool,
}

/// What an entry counts as. The page lists them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Open,
    Holds,
    FailsAsExpected,
}

impl Entry {
    /// Such as `safety (expected)`.
    pub fn verdict(&self) -> String {
        let remark = match (self.standing, self.report.verdict) {
            (Standing::FailsAsExpected, _) => " (expected)",
            (Standing::Open, Verdict::Ok) => " (not expected)",
            _ => "",
        };
        format!("{}{remark}", self.report.verdict)
    }

    fn badge(&self) -> Markup {
        let tone = match (self.standing, self.report.verdict) {
            (Standing::FailsAsExpected, _) => "expected",
            (Standing::Open, Verdict::Ok) => tone(Verdict::Incomplete),
            (_, verdict) => tone(verdict),
        };
        html! { span .badge .(tone) { (self.verdict()) } }
    }

    /// What the rechecked certificate holds. There is nothing to show of one that was refused, or
    /// of a file that has changed since.
    fn reopen(&self) -> Option<(Contents, Spec)> {
        let is_refused =
            matches!(self.report.verdict, Verdict::Rejected | Verdict::Limit | Verdict::Io);
        let digest = self.report.digest.filter(|_| !is_refused)?;
        let certificate = host::certificates::open(&self.file).ok()?;
        (certificate.digest() == digest).then_some(())?;
        Some((certificate.contents().ok()?, checker::spec_of(&certificate)?))
    }
}

pub fn write(page: &Page) -> String {
    let mut entries = Vec::from_iter(&page.entries);
    entries.sort_by_key(|entry| entry.standing);
    let (mut answer, mut results) = (Answer::default(), Results::default());
    for (entry, number) in entries.into_iter().zip(1..) {
        let (anchor, opened) = (format!("c{number}"), entry.reopen());
        answer.add(&anchor, entry, opened.as_ref().map(|(_, spec)| spec));
        results.add(&anchor, entry, opened);
    }
    let verdict = page.overall.verdict;
    let whole = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "tlacert report: " (verdict) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { "tlacert report " span .badge .(tone(verdict)) { (verdict) } }
                    p .tally { (answer.tally(page)) }
                    p .quiet { (scope(page)) }
                }
                main { (answer.sections(&page.overall)) (results.sections()) }
                footer .quiet {
                    "Each verdict is that of a recheck by tlacert " (env!("CARGO_PKG_VERSION"))
                    ". This page is not evidence: to confirm one, give the certificate to "
                    code { "tlacert-recheck" } " and compare the digest."
                }
            }
        }
    };
    // Control codes and overrides of direction could make a source read as something else.
    printable(&whole.into_string())
}

/// What the verdict is about.
fn scope(page: &Page) -> Markup {
    let alone = page.entries.iter().filter(|entry| !entry.is_compared).count();
    html! {
        @if !page.checked.is_empty() {
            "The page covers all that " code { "tlacert check" } " finds in "
            @for (index, path) in page.checked.iter().enumerate() {
                @if index > 0 { ", " }
                @if path.as_os_str() == "." { "the project's folder" } @else { code { (path.display()) } }
            }
            ". "
        }
        @if alone > 0 {
            (counted(alone, "certificate was", "certificates were"))
            " rechecked alone, which does not show that the project passes "
            code { "tlacert check" } "."
        }
    }
}

fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "proved",
        Verdict::Incomplete => "omitted",
        _ => "failed",
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
