//! Trusted. What a finding about a model says to its reader.

use std::sync::atomic::Ordering::Relaxed;

use super::{decode, vacuity};
use crate::reference::check::{Table, census};
use crate::reference::{Machine, readable_trace};
use crate::{Caveat, Claim, Conclusion, Verdict};
use format::model::{Finding, ModelEvidence, Violation};
use language::model::Model;
use language::{Diagnostic, Severity};

/// The caller vouches for the finding. This adds what makes a success worth less than it seems.
pub fn report(model: &Model, finding: &Finding, evidence: &ModelEvidence) -> Conclusion {
    let mut report = claim(model, finding);
    report.diagnostics.extend(model.warnings.iter().cloned());
    report.diagnostics.extend(vacuity::instance_warnings(model));
    match finding {
        Finding::Holds => {
            report.states = Some(evidence.states.as_ref().map_or(0, |states| states.rows.count));
            if let (Some(behavior), Some(0)) = (&model.behavior, report.states) {
                report.diagnostics.push(
                    Diagnostic::warning("tlacert::model::no_initial_state", "the model has no initial state")
                        .label(behavior.init.span, "nothing within the constraints satisfies this")
                        .help("every property holds of a model without behaviors; check the constants"),
                );
            }
            report.diagnostics.extend(model.run.took_boolean.load(Relaxed).then(assumed_boolean));
            vacuity::note_unfairness(model, report.states.unwrap_or(0) as usize, &mut report);
            let states = evidence.states.as_ref().filter(|_| !model.postconditions.is_empty());
            let census = states.and_then(|states| census(model, states).ok()?);
            if let Err(error) = Machine::new(model).false_postcondition(census) {
                report.mark_sampled();
                report.only_sampled &= error.verdict() == Verdict::Incomplete;
                let message = "the postcondition asks about the search, which no certificate shows".into();
                report.diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..error.diagnostic() });
            }
        }
        Finding::Violated(violations) => {
            report.diagnostics.extend(violations.iter().map(|violation| diagnostic_of(*violation, model)));
            report.trace = evidence.traces.iter().find(|trace| !trace.states.is_empty()).and_then(|trace| {
                let states = decode(trace, model, &Table::new(model, &evidence.values).ok()?).ok()?;
                Some(readable_trace(&Machine::new(model).with_oracle(0), &states, trace.back_to))
            });
        }
        Finding::Inconclusive => report.diagnostics.push(
            Diagnostic::warning("tlacert::model::inconclusive", "no violation was found, but nothing is certified")
                .help("a simulation, or a search that uses an operator such as `RandomElement` or `TLCGet`, shows nothing about the other behaviors; `--allow-sampled` accepts it"),
        ),
    }
    report
}

/// Only the verdict, the claim and what it rests on.
pub(super) fn claim(model: &Model, finding: &Finding) -> Conclusion {
    let violated = |&violation: &Violation| {
        let formula = violation.formula(model).map(|formula| formula.name.to_string());
        Claim::Violated { violation, formula, is_witness: false }
    };
    let (verdict, claim) = match finding {
        Finding::Holds => (Verdict::Ok, model.claims.iter().cloned().map(Claim::Holds).collect()),
        Finding::Violated(violations) => (
            violations
                .iter()
                .map(|violation| verdict_of(*violation))
                .fold(Verdict::Incomplete, Verdict::and),
            violations.iter().map(violated).collect(),
        ),
        Finding::Inconclusive => (Verdict::Ok, Vec::new()),
    };
    let premises = model.premises.iter().cloned().map(Caveat::Configured);
    let rests_on = premises.chain(model.caveats.iter().cloned().map(Caveat::Subscript));
    let is_traced = matches!(finding, Finding::Violated(all) if all.iter().any(has_behavior));
    let own_levels = (is_traced && model.reads_level()).then_some(Caveat::LevelsOfTrace);
    let rests_on =
        rests_on.chain(own_levels).chain(Caveat::of_inputs(model.spec.inputs.readings())).collect();
    let mut conclusion =
        Conclusion { claim, rests_on, ..Conclusion::new(verdict, model.spec.sources.clone()) };
    if *finding == Finding::Inconclusive {
        conclusion.mark_sampled();
    }
    conclusion
}

pub fn verdict_of(violation: Violation) -> Verdict {
    match violation {
        Violation::Assumption(_) | Violation::Postcondition(_) | Violation::Possible(_) => {
            Verdict::Assumption
        }
        Violation::Deadlock => Verdict::Deadlock,
        Violation::Invariant(_) => Verdict::Safety,
        Violation::InitialProperty(_)
        | Violation::StepProperty(_)
        | Violation::LivenessProperty(_) => Verdict::Property,
    }
}

pub(crate) fn diagnostic_of(violation: Violation, model: &Model) -> Diagnostic {
    let formula = violation.formula(model);
    let (code, message, label, help) = wording(violation, formula.map_or("", |one| &one.name));
    let span = formula.map(|one| one.span).or(model.behavior.as_ref().map(|one| one.next.span));
    let diagnostic = Diagnostic::error(code, message).help(help);
    span.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.label(span, label))
}

pub(crate) fn sentence(violation: Violation, name: &str) -> String {
    wording(violation, name).1
}

/// The code, the message, the label and the help.
fn wording(violation: Violation, name: &str) -> (&'static str, String, &'static str, &'static str) {
    match violation {
        Violation::Assumption(_) => (
            "tlacert::model::assumption",
            format!(
                "the assumption {} is false",
                if name.contains(' ') { format!("on {name}") } else { format!("`{name}`") }
            ),
            "false of the model's constants",
            "change the constants in the configuration",
        ),
        Violation::Postcondition(_) => (
            "tlacert::model::postcondition",
            format!("the postcondition `{name}` is false"),
            "false after the search",
            "a postcondition is evaluated once, when every state has passed",
        ),
        Violation::Possible(_) => (
            "tlacert::model::impossible",
            format!("the possibility `{name}` has no witness"),
            "never true within the constraints",
            "the model may be too small for it, or a guard too strong; `--coverage` counts the guards",
        ),
        Violation::Invariant(_) => (
            "tlacert::model::invariant",
            format!("the invariant `{name}` is violated"),
            "false in the last state of the trace",
            "the trace starts in an initial state, and marks what each step changes",
        ),
        Violation::InitialProperty(_) => (
            "tlacert::model::property",
            format!("the property `{name}` is violated by an initial state"),
            "false in that state",
            "a property without `[]` is about the initial states alone",
        ),
        Violation::StepProperty(_) => (
            "tlacert::model::property",
            format!("the property `{name}` is violated by a step"),
            "false of the last step of the trace",
            "each step must satisfy the action, or leave its subscript unchanged",
        ),
        Violation::LivenessProperty(_) => (
            "tlacert::model::liveness",
            format!("the property `{name}` is violated by an infinite behavior"),
            "false when the trace's loop repeats for ever",
            "if the loop should not be allowed to go on, the specification needs more fairness",
        ),
        Violation::Deadlock => (
            "tlacert::model::deadlock",
            "a reachable state has no successor".to_owned(),
            "not enabled in the last state of the trace",
            "if the system is meant to stop, add `CHECK_DEADLOCK FALSE` to the configuration",
        ),
    }
}

fn has_behavior(violation: &Violation) -> bool {
    !matches!(
        violation,
        Violation::Assumption(_) | Violation::Postcondition(_) | Violation::Possible(_)
    )
}

pub fn assumed_boolean() -> Diagnostic {
    Diagnostic::warning("tlacert::model::assumed_boolean", "a negated variable is taken to be a Boolean")
        .help("TLA+ does not say that `~x'` makes `x'` equal to `FALSE`, and this verdict takes it to; write `x' = FALSE`")
}
