//! Trusted. A verdict with its details, whoever reached it.

use crate::{Caveat, Claim, Step, StepStatus, Theorem, Trace, Verdict};
use format::{Digest, Fault};
use language::source::Sources;
use language::{Diagnostic, Refusal};

/// A search has one too. Only one inside a [`Certified`](crate::Certified) has been confirmed.
#[derive(Clone, Debug)]
pub struct Conclusion {
    pub verdict: Verdict,
    /// What the spans of the diagnostics point into.
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub claim: Vec<Claim>,
    pub rests_on: Vec<Caveat>,
    /// The module and the digest of the translation that the claim is about, if it is about one.
    pub translation: Option<(String, Digest)>,
    pub steps: Vec<Step>,
    pub theorems: Vec<Theorem>,
    /// Only omitted and missing proofs make the verdict `Incomplete`.
    pub only_omissions: bool,
    /// The verdict is `Incomplete` only because the run is a sample.
    pub only_sampled: bool,
    pub states: Option<u64>,
    pub trace: Option<Trace>,
}

impl Conclusion {
    pub fn new(verdict: Verdict, sources: Sources) -> Self {
        Self {
            verdict,
            sources,
            diagnostics: Vec::new(),
            claim: Vec::new(),
            rests_on: Vec::new(),
            translation: None,
            steps: Vec::new(),
            theorems: Vec::new(),
            only_omissions: false,
            only_sampled: false,
            states: None,
            trace: None,
        }
    }

    pub fn invalid_config(Refusal { sources, diagnostics }: Refusal) -> Self {
        Self { diagnostics, ..Self::new(Verdict::InvalidConfig, sources) }
    }

    pub fn with(mut self, diagnostic: Diagnostic) -> Self {
        self.diagnostics.push(diagnostic);
        self
    }

    /// Worsens the verdict, and says why.
    pub fn fail(&mut self, verdict: Verdict, diagnostic: Diagnostic) {
        self.verdict = self.verdict.and(verdict);
        self.only_sampled &= verdict == Verdict::Ok;
        self.diagnostics.push(diagnostic);
    }

    /// Says that a success rests on something that only the run itself has seen.
    pub(crate) fn mark_sampled(&mut self) {
        self.only_sampled |= self.verdict == Verdict::Ok;
        self.verdict = self.verdict.and(Verdict::Incomplete);
        if !self.rests_on.contains(&Caveat::Sampled) {
            self.rests_on.push(Caveat::Sampled);
        }
    }

    pub fn count(&self, status: StepStatus) -> usize {
        self.steps.iter().filter(|step| step.status == status).count()
    }
}

impl From<Fault> for Conclusion {
    fn from(fault: Fault) -> Self {
        let again = "make it again from its sources, or restore it from version control";
        let (verdict, code, help) = match fault {
            Fault::NotACertificate => (
                Verdict::Rejected,
                "tlacert::certificate::magic",
                "`tlacert prove` and `tlacert explore` write a certificate to `-o FILE`",
            ),
            Fault::Version { .. } => (
                Verdict::Rejected,
                "tlacert::certificate::version",
                "recheck it with the release that wrote it, or a later one",
            ),
            Fault::Damaged(_) => (Verdict::Rejected, "tlacert::certificate::damaged", again),
            Fault::Malformed(_) => (Verdict::Rejected, "tlacert::certificate::malformed", again),
            Fault::Unfounded(_) | Fault::Invalid(_) => {
                (Verdict::Rejected, "tlacert::certificate::unfounded", again)
            }
            Fault::Limit { .. } | Fault::Exhausted(_) => {
                (Verdict::Limit, "tlacert::certificate::limit", "split the module or the model")
            }
            Fault::Cancelled => {
                (Verdict::Limit, "tlacert::limit::cancelled", "nothing is certified")
            }
            Fault::Io(_) => {
                (Verdict::Io, "tlacert::io::read", "check the path and its permissions")
            }
        };
        let error = Diagnostic::error(code, fault.to_string()).help(help);
        let mut conclusion = Self::new(verdict, Sources::default()).with(error);
        if let Fault::Invalid(refusal) = fault {
            conclusion.sources = refusal.sources;
            conclusion.diagnostics.extend(refusal.diagnostics);
        }
        conclusion
    }
}
