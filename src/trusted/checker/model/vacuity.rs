//! Trusted. The ways in which a model can pass while it says less than it seems to.

use crate::Conclusion;
use crate::Verdict;
use crate::reference::{Fairness, Machine, Value, fairness};
use language::Diagnostic;
use language::model::{InstanceAssumption, Model};

/// The largest set that is listed for an instance's assumption, which no verdict needs.
const LARGEST_SET: u64 = 1 << 12;

/// Says so if the liveness properties hold of no fair behavior. The model has `states` states.
///
/// A constraint is a premise of the claim, so the verdict stays if that is what excludes them.
pub(super) fn note_unfairness(model: &Model, states: usize, report: &mut Conclusion) {
    let (Some(property), Some(behavior)) = (model.liveness_properties.first(), &model.behavior)
    else {
        return;
    };
    let fair_actions =
        "each fair action must be a step of the next-state action, and give every variable a value";
    let (why, verdict, help) = match fairness(model, behavior, states) {
        Ok(Fairness::Possible) => return,
        Ok(Fairness::OnlyOutside) => (
            "no fair behavior stays within the constraints".into(),
            Verdict::Ok,
            "bound the model in its next-state action, and not by a constraint",
        ),
        Ok(Fairness::Impossible) => {
            ("no behavior of the model is fair".into(), Verdict::Incomplete, fair_actions)
        }
        // This search knows no levels.
        Err(error) if error.verdict() == Verdict::Incomplete => {
            report.mark_sampled();
            let help = "bound the model by its variables, and not by `TLCGet`";
            (format!("no fair behavior was found ({})", error.message()), Verdict::Ok, help)
        }
        Err(error) => (
            format!("no fair behavior was found ({})", error.message()),
            Verdict::Incomplete,
            fair_actions,
        ),
    };
    let message = format!("{why}, so `{}` holds only vacuously", property.name);
    let mut warning = Diagnostic::warning("tlacert::model::no_fair_behavior", message).help(help);
    for conjunct in &behavior.fairness {
        warning = warning.label(conjunct.span, "required of every behavior");
    }
    report.fail(verdict, warning);
}

/// Names each assumption of an instance that is false, or that is used and cannot be evaluated.
pub(crate) fn instance_warnings(model: &Model) -> Vec<Diagnostic> {
    let machine = Machine::new(model).listing_at_most(LARGEST_SET);
    let mut warnings: Vec<Diagnostic> = Vec::new();
    for InstanceAssumption { formula, is_closed, is_used } in &model.instance_assumptions {
        let name = &formula.name;
        let warning = match is_closed.then(|| machine.evaluate(&formula.expr, &[], &[])) {
            Some(Ok(Value::Boolean(true))) => continue,
            Some(Ok(Value::Boolean(false))) => Diagnostic::warning(
                "tlacert::model::instance_assumption",
                format!("the assumption `{name}` is false in an instance"),
            )
            .label(formula.span, "false with the instance's substitution")
            .help(
                "the module was not written for these values; correct the `WITH` or the constants",
            ),
            _ if !is_used => continue,
            _ => Diagnostic::warning(
                "tlacert::model::unchecked_assumption",
                format!("the assumption `{name}` of an instance is not checked"),
            )
            .label(formula.span, "this could not be evaluated")
            .help("to check it, state it in the root module for the values that the model uses"),
        };
        if !warnings.iter().any(|other| other.message == warning.message) {
            warnings.push(warning);
        }
    }
    warnings
}
