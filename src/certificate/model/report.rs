//! Trusted. What a finding about a model says to its reader.

use std::fmt;

use super::{Finding, ModelEvidence, Premise, Violation, vacuity};
use crate::language::model::{Formula, Model};
use crate::reference::check::Table;
use crate::reference::{Machine, readable_trace};
use crate::report::{Diagnostic, Report, Severity, Verdict};

/// The caller vouches for the finding. This adds what makes a success worth less than it seems.
pub(crate) fn report(model: &Model, finding: &Finding, evidence: &ModelEvidence) -> Report {
    let mut report = claim(model, finding);
    report.diagnostics.extend(model.warnings.iter().cloned());
    report.diagnostics.extend(vacuity::instance_warnings(model));
    match finding {
        Finding::Holds => {
            report.states = Some(evidence.states.as_ref().map_or(0, |states| states.rows.count.into()));
            if let (Some(behavior), Some(0)) = (&model.behavior, report.states) {
                report.diagnostics.push(
                    Diagnostic::warning("tlacert::model::no_initial_state", "the model has no initial state")
                        .label(behavior.init.span, "nothing within the constraints satisfies this")
                        .help("every property holds of a model without behaviors; check the constants"),
                );
            }
            vacuity::note_unfairness(model, report.states.unwrap_or(0) as usize, &mut report);
            if let Err(error) = Machine::new(model).false_postcondition(None) {
                report.verdict = Verdict::Incomplete;
                let message = "the postcondition asks about the search, which no certificate shows".into();
                report.diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..error.diagnostic() });
            }
        }
        Finding::Violated(violations) => {
            report.diagnostics.extend(violations.iter().map(|violation| violation.diagnostic(model)));
            report.trace = evidence.traces.iter().find(|trace| !trace.states.is_empty()).and_then(|trace| {
                let states = trace.decode(model, &Table::new(model, &evidence.values).ok()?).ok()?;
                Some(readable_trace(&Machine::new(model).with_oracle(0), &states, trace.back_to))
            });
        }
        Finding::Inconclusive => report.diagnostics.push(
            Diagnostic::warning("tlacert::model::inconclusive", "no violation was found, but nothing is certified")
                .help("a simulation, or a search that uses an operator such as `RandomElement` or `TLCGet`, shows nothing about the other behaviors"),
        ),
    }
    report
}

/// Only the verdict, the claim and what it rests on.
pub(super) fn claim(model: &Model, finding: &Finding) -> Report {
    let (verdict, claim) = match finding {
        Finding::Holds => (Verdict::Ok, model.claims.clone()),
        Finding::Violated(violations) => (
            violations
                .iter()
                .map(|violation| violation.verdict())
                .fold(Verdict::Incomplete, Verdict::and),
            violations.iter().map(|violation| violation.diagnostic(model).message).collect(),
        ),
        Finding::Inconclusive => (Verdict::Incomplete, Vec::new()),
    };
    let rests_on =
        model.premises.iter().map(Premise::to_string).chain(model.caveats.clone()).collect();
    Report { claim, rests_on, ..Report::new(verdict, model.spec.sources.clone()) }
}

impl fmt::Display for Premise {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(words) => out.write_str(words),
            Self::Override(words) => write!(out, "the override {words}"),
            Self::Constraint(name) => write!(out, "CONSTRAINT {name}"),
            Self::ActionConstraint(name) => write!(out, "ACTION_CONSTRAINT {name}"),
            Self::Symmetry(name) => {
                write!(out, "SYMMETRY {name}, taken to preserve the model and its properties")
            }
            Self::View(name) => {
                write!(out, "VIEW {name}, taken to merge only states that behave alike")
            }
            Self::DeadlockAllowed => out.write_str("CHECK_DEADLOCK FALSE"),
        }
    }
}

impl Violation {
    pub(crate) fn formula(self, model: &Model) -> Option<&Formula> {
        let (formulas, index) = match self {
            Self::Assumption(index) => (&model.assumptions, index),
            Self::Invariant(index) => (&model.invariants, index),
            Self::InitialProperty(index) => (&model.initial_properties, index),
            Self::StepProperty(index) => (&model.step_properties, index),
            Self::LivenessProperty(index) => (&model.liveness_properties, index),
            Self::Postcondition(index) => (&model.postconditions, index),
            Self::Deadlock => return None,
        };
        formulas.get(index as usize)
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Assumption(_) | Self::Postcondition(_) => Verdict::Assumption,
            Self::Deadlock => Verdict::Deadlock,
            Self::Invariant(_) => Verdict::Safety,
            Self::InitialProperty(_) | Self::StepProperty(_) | Self::LivenessProperty(_) => {
                Verdict::Property
            }
        }
    }

    pub(crate) fn diagnostic(self, model: &Model) -> Diagnostic {
        let formula = self.formula(model);
        let name = formula.map_or("", |formula| &formula.name);
        let (code, message, label, help) = match self {
            Self::Assumption(_) => (
                "tlacert::model::assumption",
                format!(
                    "the assumption {} is false",
                    if name.contains(' ') { format!("on {name}") } else { format!("`{name}`") }
                ),
                "false of the model's constants",
                "change the constants in the configuration",
            ),
            Self::Postcondition(_) => (
                "tlacert::model::postcondition",
                format!("the postcondition `{name}` is false"),
                "false after the search",
                "a postcondition is evaluated once, when every state has passed",
            ),
            Self::Invariant(_) => (
                "tlacert::model::invariant",
                format!("the invariant `{name}` is violated"),
                "false in the last state of the trace",
                "the trace starts in an initial state, and marks what each step changes",
            ),
            Self::InitialProperty(_) => (
                "tlacert::model::property",
                format!("the property `{name}` is violated by an initial state"),
                "false in that state",
                "a property without `[]` is about the initial states alone",
            ),
            Self::StepProperty(_) => (
                "tlacert::model::property",
                format!("the property `{name}` is violated by a step"),
                "false of the last step of the trace",
                "each step must satisfy the action, or leave its subscript unchanged",
            ),
            Self::LivenessProperty(_) => (
                "tlacert::model::liveness",
                format!("the property `{name}` is violated by an infinite behavior"),
                "false when the trace's loop repeats for ever",
                "if the loop should not be allowed to go on, the specification needs more fairness",
            ),
            Self::Deadlock => (
                "tlacert::model::deadlock",
                "a reachable state has no successor".to_owned(),
                "not enabled in the last state of the trace",
                "if the system is meant to stop, add `CHECK_DEADLOCK FALSE` to the configuration",
            ),
        };
        let span = formula.map(|one| one.span).or(model.behavior.as_ref().map(|one| one.next.span));
        let diagnostic = Diagnostic::error(code, message).help(help);
        span.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.label(span, label))
    }
}
