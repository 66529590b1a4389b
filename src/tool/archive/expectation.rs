//! Untrusted. What `tlacert.toml` expects of a job.

use serde::Deserialize;

use checker::{Claim, Verdict};
use host::report::Report;
use language::Diagnostic;

/// The name of a verdict that a run may be meant to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Expected {
    #[default]
    Ok,
    Incomplete,
    Assumption,
    Deadlock,
    Safety,
    Property,
    Unreachable,
    Error,
    Invalid,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    pub verdict: Expected,
    /// The formula that the first violation must break.
    pub(super) violates: Option<String>,
    pub(super) min_states: Option<u64>,
}

impl Expected {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a fair cycle that is found before the end would hide it.
    pub(super) fn precedes_liveness(self) -> bool {
        matches!(self, Self::Safety | Self::Deadlock | Self::Error)
    }

    fn is_met_by(self, verdict: Verdict) -> bool {
        self.name() == verdict.name()
    }
}

impl From<Expected> for Expectation {
    fn from(verdict: Expected) -> Self {
        Self { verdict, ..Self::default() }
    }
}

impl Expectation {
    pub fn is_met_by(&self, report: &Report) -> bool {
        self.verdict.is_met_by(report.verdict) && self.miss(report).is_none()
    }

    /// Why this can never be met.
    pub(super) fn contradiction(&self) -> Option<&'static str> {
        use Expected::*;
        if self.violates.is_some() && !matches!(self.verdict, Safety | Property | Assumption) {
            return Some("`violates` needs `expect` to be `safety`, `property` or `assumption`");
        }
        (self.min_states.is_some() && self.verdict != Ok)
            .then_some("`min-states` needs `expect` to be `ok`, since a failure ends the search")
    }

    /// How a report with the expected verdict falls short.
    fn miss(&self, report: &Report) -> Option<String> {
        if let Some(expected) = &self.violates {
            let found = report.claim.iter().find_map(|claim| match claim {
                Claim::Violated { formula, .. } => Some(formula.as_deref().unwrap_or("deadlock")),
                _ => None,
            });
            let found = found.unwrap_or("nothing");
            return (found != expected).then(|| {
                format!("tlacert.toml expects `{expected}` to be violated, and `{found}` is")
            });
        }
        let (least, states) = (self.min_states?, report.states.unwrap_or(0));
        (states < least).then(|| {
            format!("tlacert.toml has `min-states = {least}`, and there are {states} states")
        })
    }

    /// A model that is too small is not `ok`, even by itself.
    pub(super) fn hold(&self, report: &mut Report) {
        if let Some(miss) = self.miss(report).filter(|_| self.verdict.is_met_by(report.verdict)) {
            let help = "correct the specification or its constants, or else the table";
            report.fail(Verdict::Incomplete, unexpected(miss).help(help));
        }
    }

    /// A verdict that was expected counts as `ok`, and `ok` where another was expected does not.
    pub(super) fn judge(&self, report: &mut Report) -> Verdict {
        if self.verdict.is_met_by(report.verdict) {
            return if self.miss(report).is_none() { Verdict::Ok } else { Verdict::Incomplete };
        }
        if self.verdict != Expected::Ok {
            let (expected, found) = (self.verdict.name(), report.verdict);
            let message =
                format!("tlacert.toml expects `{expected}`, and the verdict is `{found}`");
            report
                .diagnostics
                .push(unexpected(message).help("correct the specification, or its `expect`"));
        }
        report.verdict.and(Verdict::Incomplete)
    }
}

fn unexpected(message: String) -> Diagnostic {
    Diagnostic::error("tlacert::archive::unexpected", message)
}
