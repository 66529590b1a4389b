//! Untrusted. The head of the page: what is open, what holds, for which constants, resting on what.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::{Entry, Page, Standing, counted};
use checker::obligation::Outline;
use checker::{Assumed, Caveat, Claim, Theorem, TheoremStatus, Verdict};
use format::Digest;
use host::report::Report;
use language::Severity;
use language::model::Premise;
use language::proof::FactKind;
use language::spec::Spec;

/// The rest of a table's rows are folded.
const ROWS_SHOWN: usize = 25;

/// The same for the lines of a cell.
const LINES_SHOWN: usize = 4;

#[derive(Default)]
pub(super) struct Answer {
    open: Vec<Markup>,
    holding: Vec<Markup>,
    expected: Vec<Markup>,
    /// How many results pass only by `--allow-omitted` or `--allow-sampled`.
    excused: usize,
    /// The theorems and axioms that what holds takes on trust.
    trusted: BTreeSet<Digest>,
}

impl Answer {
    /// `spec` is absent if the certificate establishes nothing.
    pub(super) fn add(&mut self, anchor: &str, entry: &Entry, spec: Option<&Spec>) {
        let report = &entry.report;
        let is_excused = entry.standing == Standing::Holds && report.rests_on.iter().any(is_excuse);
        self.excused += usize::from(is_excused);
        let link = html! { a .name href={ "#" (anchor) } { (entry.name) } };
        let failure = || {
            let finding = html! {
                (link) " " @if !is_excused { (entry.badge()) } (lines(shortfalls(report)))
            };
            row([finding, lines(constants(report))])
        };
        match entry.standing {
            Standing::FailsAsExpected => self.expected.push(failure()),
            Standing::Holds if !is_excused => {}
            _ => self.open.push(failure()),
        }

        let Some(spec) = spec.filter(|_| report.rechecked == Some(true)) else { return };
        // A question is mere text in a certificate, unless the original was translated again.
        let question = question(report).filter(|_| entry.is_compared);
        let holds = entry.standing == Standing::Holds && !is_excused;
        let claims = match (report.verdict, question) {
            (_, Some(question)) if holds => vec![html! { code { (question) } }],
            _ if holds && !report.claim.is_empty() => {
                report.claim.iter().map(|claim| html! { code { (claim) } }).collect()
            }
            // A module's proved theorems hold, whatever became of its others.
            (Verdict::Ok | Verdict::Incomplete, _) => statements(report, spec),
            _ => return,
        };
        if claims.is_empty() {
            return;
        }
        let facts = assumed(report.theorems.iter().filter(is_proved));
        let (hypotheses, trusted): (Vec<_>, Vec<_>) = facts.into_iter().partition(|f| f.hypothesis);
        self.trusted.extend(trusted.iter().map(|fact| fact.statement));
        let trusted = trusted.iter().map(|fact| html! { code { (fact) } " " (standing(fact)) });
        let caveats = report.rests_on.iter().filter_map(|it| caveat(it, question.is_some()));
        self.holding.push(row([
            html! { (link) (lines(claims)) },
            lines(range(report, &hypotheses, spec)),
            lines(trusted.chain(caveats).collect()),
        ]));
    }

    /// The answer in a sentence or two.
    pub(super) fn tally(&self, page: &Page) -> String {
        let count = |standing| page.entries.iter().filter(|it| it.standing == standing).count();
        let parts = [
            (count(Standing::Open), "is open", "are open"),
            (count(Standing::Holds) - self.excused, "holds", "hold"),
            (self.excused, "is open but excused", "are open but excused"),
            (count(Standing::FailsAsExpected), "fails as expected", "fail as expected"),
        ];
        let parts = parts.iter().filter(|(count, ..)| *count > 0);
        let parts = Vec::from_iter(parts.map(|&(count, one, many)| counted(count, one, many)));
        let mut text = counted(page.entries.len(), "result", "results");
        text += &if parts.is_empty() { ".".into() } else { format!(": {}.", parts.join(", ")) };
        if self.open.is_empty() && page.overall.verdict == Verdict::Ok {
            text += " Nothing is open.";
        }
        if !self.trusted.is_empty() {
            let facts =
                counted(self.trusted.len(), "theorem or axiom is", "theorems or axioms are");
            text += &format!(" {facts} taken on trust.");
        }
        text
    }

    pub(super) fn sections(&self, overall: &Report) -> Markup {
        html! {
            @if !overall.diagnostics.is_empty() {
                div .diagnostics { pre { (overall.rendered_diagnostics(false).trim_end()) } }
            }
            (section("open", "What is open", &["Finding", "For"], &self.open))
            (section("holds", "What holds", &["Claim", "For", "Resting on"], &self.holding))
            (section("expected", "What fails as expected", &["Finding", "For"], &self.expected))
        }
    }
}

fn section(id: &str, title: &str, headings: &[&str], rows: &[Markup]) -> Markup {
    let table = |rows: &[Markup]| {
        html! {
            table .answer {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody { @for row in rows { (row) } }
            }
        }
    };
    let (shown, folded) = rows.split_at(rows.len().min(ROWS_SHOWN));
    html! {
        @if !rows.is_empty() {
            section id=(id) {
                h2 { (title) }
                (table(shown))
                @if !folded.is_empty() {
                    details .more { summary { (folded.len()) " more" } (table(folded)) }
                }
            }
        }
    }
}

fn row<const N: usize>(cells: [Markup; N]) -> Markup {
    html! { tr { @for cell in cells { td { (cell) } } } }
}

fn lines(lines: Vec<Markup>) -> Markup {
    // Folding a single line would save no room.
    let shown = if lines.len() > LINES_SHOWN + 1 { LINES_SHOWN } else { lines.len() };
    let (shown, folded) = lines.split_at(shown);
    html! {
        @for line in shown { div { (line) } }
        @if !folded.is_empty() {
            details .more {
                summary { (folded.len()) " more" }
                @for line in folded { div { (line) } }
            }
        }
    }
}

/// What only `--allow-omitted` or `--allow-sampled` lets pass.
fn is_excuse(caveat: &Caveat) -> bool {
    matches!(caveat, Caveat::OmittedProofs | Caveat::Sampled)
}

fn shortfalls(report: &Report) -> Vec<Markup> {
    let excuses = report.rests_on.iter().filter(|it| is_excuse(it));
    let mut found = Vec::from_iter(excuses.map(|excuse| html! { "it rests on " (excuse) }));
    // The theorems say more than the sentence that each open step repeats.
    let is_of_step = |code: &str| code.starts_with("tlacert::proof::");
    let open = Vec::from_iter(report.theorems.iter().filter(|theorem| !is_proved(theorem)));
    let errors = report.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    let errors = errors.filter(|error| open.is_empty() || !is_of_step(error.code));
    found.extend(errors.map(|error| quoted(&error.message)));
    found.extend(open.iter().map(|theorem| html! { code { (theorem.name) } " is not proved" }));
    if found.is_empty() {
        found.extend(report.diagnostics.iter().map(|warning| quoted(&warning.message)));
    }
    found.extend(question(report).map(|question| html! { "asked: " code { (question) } }));
    found
}

/// A message, with what it has in backquotes as code.
fn quoted(message: &str) -> Markup {
    html! {
        @for (index, part) in message.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

fn question(report: &Report) -> Option<&String> {
    report.rests_on.iter().find_map(|it| if let Caveat::Question(q) = it { Some(q) } else { None })
}

fn is_proved(theorem: &&Theorem) -> bool {
    theorem.status == TheoremStatus::Proved
}

/// The proved theorems, from the last, since a module builds up to its main result.
fn statements(report: &Report, spec: &Spec) -> Vec<Markup> {
    if report.theorems.is_empty() {
        return Vec::new();
    }
    let outline = Outline::of(spec);
    let spans = outline.theorems.iter().map(|theorem| spec[theorem.fact].span);
    let proved = spans.zip(&report.theorems).filter(|(_, theorem)| is_proved(theorem));
    proved.rev().map(|(span, _)| html! { code { (spec.sources.text(span)) } }).collect()
}

pub(super) fn assumed<'a>(theorems: impl IntoIterator<Item = &'a Theorem>) -> Vec<&'a Assumed> {
    let facts = theorems.into_iter().flat_map(|theorem| &theorem.assumes);
    let distinct: BTreeMap<_, _> = facts.map(|f| ((f.to_string(), f.statement), f)).collect();
    distinct.into_values().collect()
}

pub(super) fn standing(fact: &Assumed) -> &'static str {
    match fact.kind {
        _ if fact.hypothesis => "is a hypothesis",
        FactKind::Theorem => "is a theorem taken on trust",
        FactKind::Axiom | FactKind::Assumption => "is an axiom taken on trust",
    }
}

/// Its text, unless linking brought it from another certificate.
fn hypothesis(assumed: &Assumed, spec: &Spec) -> Markup {
    let stated = spec.facts.iter().find(|fact| {
        let line = || format!("line {}", spec.sources.position(fact.span).0);
        *spec[fact.module].name == *assumed.module
            && fact.name.as_deref().map_or_else(line, str::to_owned) == assumed.name
            && Digest::of(spec.sources.get(fact.span.source).text.as_bytes()) == assumed.source
    });
    html! { code { @if let Some(it) = stated { (spec.sources.text(it.span)) } @else { (assumed) } } }
}

fn constants(report: &Report) -> Vec<Markup> {
    let is_constant = |it: &&Caveat| matches!(it, Caveat::Configured(Premise::Constant(_)));
    report.rests_on.iter().filter(is_constant).map(|it| html! { code { (it) } }).collect()
}

/// The constants for which a claim holds.
fn range(report: &Report, hypotheses: &[&Assumed], spec: &Spec) -> Vec<Markup> {
    let stated = report.rests_on.iter().filter(|it| matches!(it, Caveat::Assumption(_)));
    let mut conditions = Vec::from_iter(stated.map(|it| html! { code { (it) } }));
    conditions.extend(hypotheses.iter().map(|fact| hypothesis(fact, spec)));
    let is_inductive = report.claim.iter().any(|claim| matches!(claim, Claim::Inductive { .. }));
    let is_configured = report.rests_on.iter().any(|it| matches!(it, Caveat::Configured(_)));
    let mut range = constants(report);
    if (is_inductive || !report.theorems.is_empty()) && !is_configured {
        range.push(html! { "all constants" @if !conditions.is_empty() { " that satisfy" } });
    }
    range.extend(conditions);
    range
}

/// Unless another cell shows it.
fn caveat(caveat: &Caveat, shows_question: bool) -> Option<Markup> {
    match caveat {
        Caveat::Configured(Premise::Constant(_)) | Caveat::Assumption(_) => None,
        // No proved theorem rests on these.
        Caveat::OmittedProofs => None,
        Caveat::Question(_) if shows_question => None,
        Caveat::Translation { file, .. } if shows_question => {
            Some(html! { "the translation of " (file) })
        }
        _ => Some(html! { (caveat) }),
    }
}
