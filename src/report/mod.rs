//! Trusted. Verdicts and diagnostics.

mod diagnostic;
mod digest;
mod findings;
mod json;
mod text;
mod verdict;

use std::collections::BTreeMap;

pub(crate) use diagnostic::{Diagnostic, Fix, Severity};
pub use digest::Digest;
pub(crate) use findings::{Assumed, Step, StepStatus, Theorem, TheoremStatus, Trace, TraceState};
pub(crate) use text::{file_name, printable};
pub use verdict::Verdict;

use crate::language::source::Sources;

/// What a search or a recheck found. It serialises to the JSON of `--format json`.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) verdict: Verdict,
    /// What the spans of the diagnostics point into.
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) digest: Option<Digest>,
    /// Whether the rechecker derived the verdict. Absent when there is no certificate.
    pub(crate) rechecked: Option<bool>,
    /// What is claimed, in TLA+, such as `Spec => []Safe`.
    pub(crate) claim: Vec<String>,
    /// What narrows the claim, such as `N = 3` or `CONSTRAINT Small`.
    pub(crate) rests_on: Vec<String>,
    /// The module and the digest of the translation that the claim is about, if it is about one.
    pub(crate) translation: Option<(String, Digest)>,
    pub(crate) steps: Vec<Step>,
    pub(crate) theorems: Vec<Theorem>,
    /// Only omitted and missing proofs make the verdict `Incomplete`.
    pub(crate) only_omissions: bool,
    pub(crate) states: Option<u64>,
    pub(crate) trace: Option<Trace>,
    /// Further fields of the JSON. The text shows those that are numbers, such as `depth`.
    pub(crate) details: BTreeMap<&'static str, serde_json::Value>,
    /// Further paragraphs of the text, such as a table of actions.
    pub(crate) notes: Vec<String>,
}

impl Report {
    pub(crate) fn new(verdict: Verdict, sources: Sources) -> Self {
        Self {
            verdict,
            sources,
            diagnostics: Vec::new(),
            digest: None,
            rechecked: None,
            claim: Vec::new(),
            rests_on: Vec::new(),
            translation: None,
            steps: Vec::new(),
            theorems: Vec::new(),
            only_omissions: false,
            states: None,
            trace: None,
            details: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    /// A failure whose diagnostic has no label.
    pub(crate) fn failure(verdict: Verdict, diagnostic: Diagnostic) -> Self {
        Self::new(verdict, Sources::default()).with(diagnostic)
    }

    pub(crate) fn with(mut self, diagnostic: Diagnostic) -> Self {
        self.diagnostics.push(diagnostic);
        self
    }

    /// Worsens the verdict, and says why.
    pub(crate) fn fail(&mut self, verdict: Verdict, diagnostic: Diagnostic) {
        self.verdict = self.verdict.and(verdict);
        self.diagnostics.push(diagnostic);
    }

    /// A report with nothing but the verdict on all these inputs.
    pub(crate) fn together(reports: &[Self]) -> Self {
        let verdict = reports.iter().map(Self::verdict).fold(Verdict::Ok, Verdict::and);
        Self::new(verdict, Sources::default())
    }

    /// The outcome.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The digest of the certificate, if there is one.
    pub fn digest(&self) -> Option<Digest> {
        self.digest
    }

    /// The number of distinct states, for a model.
    pub fn states(&self) -> Option<u64> {
        self.states
    }

    pub(crate) fn count(&self, status: StepStatus) -> usize {
        self.steps.iter().filter(|step| step.status == status).count()
    }
}
