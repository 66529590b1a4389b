//! What a run found, as typed values.

use std::fmt;

use checker::{Caveat, Claim, Step, Theorem, Trace, Verdict};
use format::Digest;
use language::Severity;

/// What a search or a recheck found. It serialises to the JSON of `--format json`.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(transparent)]
pub struct Report(pub(super) host::report::Report);

/// An error, a warning or a piece of advice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Only an error changes the verdict.
    pub severity: Severity,
    /// Stable, such as `tlacert::name::unknown`. `tlacert explain` describes each.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Where it is, if it is about one place.
    pub position: Option<Position>,
}

/// A place in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// With its folder, if it is on disk.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

impl Report {
    /// The outcome.
    pub fn verdict(&self) -> Verdict {
        self.0.verdict
    }

    /// The digest of the certificate, if there is one.
    pub fn digest(&self) -> Option<Digest> {
        self.0.digest
    }

    /// Whether the verdict is the rechecker's. It is not when there is no certificate, as after an
    /// error, or when the recheck was cut short.
    pub fn is_rechecked(&self) -> bool {
        self.0.rechecked == Some(true)
    }

    /// The number of distinct states, for a model.
    pub fn states(&self) -> Option<u64> {
        self.0.states
    }

    /// What holds of a model or an invariant, or what is violated. For proofs, see [`Self::theorems`].
    pub fn claims(&self) -> &[Claim] {
        &self.0.claim
    }

    /// What narrows the claims.
    pub fn rests_on(&self) -> &[Caveat] {
        &self.0.rests_on
    }

    /// Each step that needs proof, in the order of the text.
    pub fn steps(&self) -> &[Step] {
        &self.0.steps
    }

    /// The theorems of the root module, each with what it assumes.
    pub fn theorems(&self) -> &[Theorem] {
        &self.0.theorems
    }

    /// The counterexample, or the witness that was sought.
    pub fn trace(&self) -> Option<&Trace> {
        self.0.trace.as_ref()
    }

    /// The errors and warnings, in the order in which they are printed.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let sources = &self.0.sources;
        let diagnostic = |found: &language::Diagnostic| Diagnostic {
            severity: found.severity,
            code: found.code,
            message: found.message.clone(),
            help: found.help.clone(),
            position: found.labels.first().map(|&(span, _)| {
                let (line, column) = sources.position(span);
                Position { file: host::report::file_name(sources.get(span.source)), line, column }
            }),
        };
        self.0.diagnostics.iter().map(diagnostic).collect()
    }
}

/// The diagnostics, the findings and the verdict, without colour.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A function that cannot start its work gives the report as its error.
impl std::error::Error for Report {}
