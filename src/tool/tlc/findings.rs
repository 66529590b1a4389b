//! Untrusted. TLC's message and exit status for each violation and each error.

use checker::Verdict;
use checker::reference::{Machine, Value};
use explorer::listener::{Example, Stage};
use format::model::Violation;
use language::Diagnostic;
use language::expr::{Head, Kind, Operator};
use language::model::{Formula, Model};
use language::source::Sources;
use language::spec::Definition;

use crate::behavior::Behavior;
use crate::console::{Code, Message};
use crate::parsing::explained;
use crate::place::Place;
use crate::values::formula;

/// TLC's status for an error that has no other.
pub(crate) const OTHER_ERROR: u8 = 255;
/// TLC's statuses for an invariant that has no value after a step, and for a liveness check that
/// could not fail.
const INVARIANT_FAILED: u8 = 76;
const LIVENESS_VACUOUS: u8 = 77;

pub(crate) const NO_FAIR_BEHAVIOR: &str = "tlacert::model::no_fair_behavior";

/// A violation as the search found it. It is shown only if the final report has it too.
pub(crate) struct Violated {
    pub(crate) headline: Message,
    pub(crate) behavior: Behavior,
}

/// Where the search was when it could not go on.
#[derive(Default)]
pub(crate) struct Failed {
    /// What was being evaluated, as the code of the message and its first line.
    culprit: Option<(Code, String)>,
    pub(crate) behavior: Behavior,
}

/// Whether the diagnostic reports a [`Violation`].
pub(crate) fn is_violation(diagnostic: &Diagnostic) -> bool {
    let kinds = [
        "assumption",
        "postcondition",
        "impossible",
        "invariant",
        "property",
        "liveness",
        "deadlock",
    ];
    matches!(diagnostic.code.rsplit_once("::"), Some((area, kind)) if area.ends_with("::model") && kinds.contains(&kind))
}

/// The definition that the formula is, if it is nothing more.
fn definition_of<'m>(formula: &Formula, model: &'m Model) -> Option<&'m Definition> {
    match &formula.expr.kind {
        Kind::Apply(Head::Definition(id), arguments) if arguments.is_empty() => {
            Some(&model.spec[*id])
        }
        _ => None,
    }
}

/// Where it is written. For a name in the configuration, that is the body of its definition.
fn place_of(formula: &Formula, model: &Model) -> Place {
    let named = definition_of(formula, model).filter(|it| it.span == formula.expr.span);
    let expr = named.and_then(|it| it.body.as_ref()).unwrap_or(&formula.expr);
    Place::of(expr.span, &model.spec.sources)
}

/// TLC calls a part `[]F` of a `PROPERTY` by the name of `F`, or else by its own, if it has one.
fn name_of<'m>(formula: &'m Formula, model: &'m Model) -> &'m str {
    let is_always = |definition: &&Definition| {
        matches!(definition.body.as_ref().map(|body| &body.kind),
            Some(Kind::Operator(Operator::Always, parts)) if parts[0].span == formula.span)
    };
    let own = definition_of(formula, model).filter(|it| it.span != formula.span);
    let around = || model.spec.definitions.iter().find(is_always);
    own.or_else(around).map_or(&formula.name, |it| &it.name)
}

impl Violated {
    pub(crate) fn new(violation: Violation, model: &Model, behavior: Behavior) -> Self {
        let broken = violation.formula(model);
        let name = broken.map_or("", |formula| match violation {
            Violation::Invariant(_) | Violation::StepProperty(_) => name_of(formula, model),
            _ => &formula.name,
        });
        let place = broken.map_or(String::new(), |formula| place_of(formula, model).to_string());
        let initially = |kind: &str| {
            let state = behavior.states.first().map(|state| formula(state, None));
            format!(
                "{kind} {name} is violated by the initial state:\n{}",
                state.unwrap_or_default()
            )
        };
        let headline = match violation {
            Violation::Assumption(_) => {
                Code::AssumptionFalse.error(format!("Assumption {place} is false."))
            }
            Violation::Postcondition(_) | Violation::Possible(_) => {
                Code::PostconditionFalse.error(format!("Postcondition {name} at {place} is false."))
            }
            Violation::Invariant(_) if behavior.states.len() == 1 => {
                Code::InvariantFalseInitially.error(initially("Invariant"))
            }
            Violation::Invariant(_) => {
                Code::InvariantFalse.error(format!("Invariant {name} is violated."))
            }
            Violation::InitialProperty(_) => {
                Code::PropertyFalseInitially.error(initially("Property"))
            }
            Violation::StepProperty(_) => {
                Code::ActionPropertyFalse.error(format!("Action property {name} is violated."))
            }
            Violation::LivenessProperty(_) => Code::TemporalPropertyFalse
                .error(format!("Temporal property {name} was violated.\n")),
            Violation::Deadlock => Code::Deadlock.error("Deadlock reached."),
        };
        Self { headline, behavior }
    }

    /// Whether the headline has the only state.
    pub(crate) fn is_initial(&self) -> bool {
        matches!(self.headline.code, Code::InvariantFalseInitially | Code::PropertyFalseInitially)
    }
}

impl Failed {
    /// Finds the formula by evaluating the candidates again.
    pub(crate) fn new(
        example: &Example,
        stage: Stage,
        machine: &Machine,
        behavior: Behavior,
    ) -> Self {
        let model = machine.model;
        let failing = |formulas: &'_ [Formula], state: &[Value], next: &[Value]| {
            let fails = |formula: &&Formula| {
                !matches!(machine.evaluate(&formula.expr, state, next), Ok(Value::Boolean(_)))
            };
            formulas.iter().find(fails).cloned()
        };
        let evaluating = |code, what: String| (code, format!("Evaluating {what} failed."));
        let culprit = match (example.states, stage) {
            ([], Stage::Assumptions) => failing(&model.assumptions, &[], &[]).map(|it| {
                evaluating(Code::AssumptionFailed, format!("assumption {}", place_of(&it, model)))
            }),
            ([], Stage::Postconditions) => failing(&model.postconditions, &[], &[]).map(|it| {
                let what = format!("postcondition {} at {}", it.name, place_of(&it, model));
                evaluating(Code::PostconditionFailed, what)
            }),
            ([], Stage::Behaviors) => None,
            ([earlier @ .., last], _) => {
                machine.set_level(example.states.len() as u64);
                let invariant = failing(&model.invariants, last, &[]);
                let invariant = invariant
                    .map(|it| evaluating(Code::InvariantFailed, format!("invariant {}", it.name)));
                invariant.or_else(|| {
                    let property = failing(&model.step_properties, earlier.last()?, last)?;
                    Some(evaluating(
                        Code::ActionPropertyFailed,
                        format!("action property {}", property.name),
                    ))
                })
            }
        };
        Self { culprit, behavior }
    }

    /// What is said before the behavior, and after it.
    pub(crate) fn messages(
        &self,
        error: &Diagnostic,
        sources: &Sources,
    ) -> (Message, Option<Message>) {
        if error.code.split("::").nth(1) != Some("evaluate") {
            return (Code::of_diagnostic(error).error(located(error, sources)), None);
        }
        let (code, text) = match error.message.strip_prefix(ASSERTION) {
            Some(argument) if error.code == "tlacert::evaluate::assertion" => (
                Code::AssertFailed,
                format!(
                    "The first argument of Assert evaluated to FALSE; the second argument was:\n{argument}"
                ),
            ),
            _ => (Code::of_diagnostic(error), explained(error)),
        };
        let headline = match &self.culprit {
            Some((code, first_line)) => code.error(format!("{first_line}\n{text}")),
            None => code.error(text),
        };
        let places = error.labels.iter().rev().enumerate();
        let list =
            String::from_iter(places.map(|(index, &(span, _))| {
                format!("{index}. {}\n", Place::of(span, sources).link())
            }));
        let heading = "The error occurred when tlacert was evaluating the nested\nexpressions at the following positions:";
        (
            headline,
            (!list.is_empty()).then(|| Code::NestedExpression.error(format!("{heading}\n{list}"))),
        )
    }

    /// TLC's, which is the verdict's unless this says otherwise.
    pub(crate) fn status(&self, verdict: Verdict, error: Option<&Diagnostic>) -> u8 {
        let code = self.culprit.as_ref().map(|&(code, _)| code);
        match (verdict, code.or(error.map(Code::of_diagnostic))) {
            (
                Verdict::Error | Verdict::AssertFailed,
                Some(Code::AssumptionFailed | Code::PostconditionFailed),
            ) => Verdict::Assumption.status(),
            (Verdict::Error | Verdict::AssertFailed, Some(Code::InvariantFailed))
                if self.behavior.states.len() > 1 =>
            {
                INVARIANT_FAILED
            }
            (Verdict::Incomplete, _) if error.is_some_and(|it| it.code == NO_FAIR_BEHAVIOR) => {
                LIVENESS_VACUOUS
            }
            (Verdict::Incomplete | Verdict::Rejected, _) | (_, Some(Code::ConfigSyntax)) => {
                OTHER_ERROR
            }
            _ => verdict.status(),
        }
    }
}

/// How the evaluator starts the message of a failed `Assert`.
const ASSERTION: &str = "assertion failed: ";

impl Code {
    pub(crate) fn of_diagnostic(diagnostic: &Diagnostic) -> Self {
        match diagnostic.code {
            "tlacert::limit::memory" => Self::OutOfMemory,
            "tlacert::evaluate::too_deep" => Self::StackOverflow,
            "tlacert::model::vacuous_liveness" => Self::ConstrainedLiveness,
            "tlacert::config::unset_constant" => Self::UnsetConstant,
            "tlacert::config::unknown_name" => Self::NotDefined,
            "tlacert::config::syntax" => Self::ConfigSyntax,
            code if code.split("::").nth(1) == Some("config") => Self::ConfigWrong,
            _ => Self::General,
        }
    }
}

/// With a line for each label.
pub(crate) fn located(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let label =
        |(span, text): &(_, String)| format!("\n{}: {text}", Place::of(*span, sources).link());
    explained(diagnostic) + &String::from_iter(diagnostic.labels.iter().map(label))
}
