//! Trusted. Derives the verdict on a model from a certificate.

mod conclusion;
mod vacuity;

pub(crate) use conclusion::sentence;
pub use conclusion::{assumed_boolean, report, verdict_of};
pub(crate) use vacuity::instance_warnings;

use crate::origin;
use crate::reference::check::{Numbers, Table, census, check_states, check_trace, check_witness};
use crate::reference::{self, Cause, Error, Machine, State, mixed};
use crate::{Conclusion, Method, Verdict};
use format::model::{Finding, ModelClaim, ModelEvidence, Rows, Shelf, StateSet, Trace, Violation};
use format::{Certificate, Fault, Kind, Shard};
use language::model::{Formula, Model};
use language::source::Source;
use language::spec::Spec;

/// More rows than this are shelved even if they fit: a look-up among them waits too long for memory.
const MOST_HELD: u64 = 1 << 25;

pub fn recheck(
    spec: Spec,
    config: Source,
    certificate: &Certificate,
    method: Method,
) -> Result<Conclusion, Fault> {
    let (model, finding) = read_claim(spec, config, certificate)?;
    if certificate.has(Kind::Notes) {
        // Only their hash matters, since the digest covers it.
        certificate.only(Kind::Notes)?.bytes()?;
    }
    let is_shelved = |evidence: &ModelEvidence| {
        evidence.states.as_ref().is_some_and(|it| is_shelved(&model, it, certificate, method))
    };
    let (evidence, shelf) = ModelEvidence::read_shelving(certificate, is_shelved)?;
    let (checked, mixture) =
        mixed::watch(|| check(&model, &finding, &evidence, shelf.as_ref(), method));
    checked.map_err(|error| {
        let place = error.span().map_or(String::new(), |span| {
            let (line, column) = model.spec.sources.position(span);
            format!(" ({}:{line}:{column})", model.spec.sources.get(span.source).name)
        });
        let why = format!("{}{place}", error.message());
        if error.verdict() == Verdict::Limit {
            Fault::Exhausted(why)
        } else {
            Fault::Unfounded(why)
        }
    })?;
    let mut report = report(&model, &finding, &evidence);
    // The check of a trace also compares whole states, which no formula does.
    let mixture = mixture.filter(|_| finding == Finding::Holds);
    report.diagnostics.extend(mixture.map(|mixture| mixture.warning()));
    origin::interpret(certificate, &model, &finding, report)
}

/// The claim and what it rests on, unchecked.
pub fn describe(
    spec: Spec,
    config: Source,
    certificate: &Certificate,
) -> Result<Conclusion, Fault> {
    let (model, finding) = read_claim(spec, config, certificate)?;
    origin::interpret(certificate, &model, &finding, conclusion::claim(&model, &finding))
}

fn read_claim(
    spec: Spec,
    config: Source,
    certificate: &Certificate,
) -> Result<(Model, Finding), Fault> {
    let claim: ModelClaim = certificate.only(Kind::ModelClaim)?.decode()?;
    let model = Model::new(spec, config).map_err(|report| {
        let why = report.diagnostics.first().map_or("", |error| &error.message);
        Fault::unfounded(format!("its configuration is not valid: {why}"))
    })?;
    if claim.premises != model.premises {
        return Err(Fault::unfounded("it does not state what its configuration assumes"));
    }
    Ok((model, claim.finding))
}

/// Whether the states are to be checked a chunk at a time. Ranks and depths are found by the number
/// of a successor's row, so they need all rows at hand.
fn is_shelved(model: &Model, states: &StateSet, certificate: &Certificate, method: Method) -> bool {
    let Rows { width, count, .. } = states.rows;
    // A row's cells and its place in the index, besides its chunk.
    let bytes = count.saturating_mul(4 * u64::from(width) + 10);
    let is_large = bytes.saturating_add(certificate.content_bytes()) > method.room;
    (is_large || count > MOST_HELD || method.shard != Shard::WHOLE)
        && (states.depths.is_none() && states.ranks.is_empty())
        && (count > 0 && width > 0 && width as usize == model.variables.len())
}

fn check(
    model: &Model,
    finding: &Finding,
    evidence: &ModelEvidence,
    shelf: Option<&Shelf>,
    method: Method,
) -> reference::Result<()> {
    let unfounded = |why: &str| Err(Error::new(Cause::Unfounded, why));
    let machine = Machine::new(model);
    let table = Table::new(model, &evidence.values)?;
    let violations =
        if let Finding::Violated(violations) = finding { &violations[..] } else { &[] };
    if *finding == Finding::Holds && model.possibilities.len() != evidence.traces.len() {
        return unfounded("it does not have one trace for each possibility");
    }
    if *finding != Finding::Holds && violations.len() != evidence.traces.len() {
        return unfounded("it does not have one trace for each violation");
    }
    let needs_assumptions = match finding {
        Finding::Holds => true,
        Finding::Violated(_) => {
            violations.iter().any(|one| !matches!(one, Violation::Assumption(_)))
        }
        Finding::Inconclusive => false,
    };
    if needs_assumptions && method.shard.owns(0) && machine.false_assumption()?.is_some() {
        return unfounded("an assumption is false");
    }
    let census =
        evidence.states.as_ref().map(|states| census(model, states)).transpose()?.flatten();
    match (finding, &model.behavior, &evidence.states) {
        (Finding::Violated(_), Some(behavior), Some(states))
            if matches!(violations, [Violation::Possible(_), ..]) =>
        {
            let Some(impossible) = impossible(model, violations, &evidence.traces) else {
                return unfounded("its set of states is about something other than possibilities");
            };
            check_states(model, behavior, &table, states, shelf, &impossible, method)?
        }
        // The states show what the postcondition asks of the search.
        (Finding::Violated(_), Some(behavior), Some(states)) if census.is_some() => {
            let (&[Violation::Postcondition(index)], [trace]) = (violations, &evidence.traces[..])
            else {
                return unfounded("only a postcondition is broken by a set of states");
            };
            check_states(model, behavior, &table, states, shelf, &[], method)?;
            let is_broken = machine.false_postcondition(census)? == Some(index);
            if !is_broken || !trace.states.is_empty() || trace.back_to.is_some() {
                return unfounded("the postcondition is not broken");
            }
        }
        (Finding::Holds, Some(behavior), Some(states)) => {
            for (formula, trace) in model.possibilities.iter().zip(&evidence.traces) {
                if trace.back_to.is_some() {
                    return unfounded("a witness is no lasso");
                }
                check_witness(&machine, formula, &decode(trace, model, &table)?)?;
            }
            check_states(model, behavior, &table, states, shelf, &[], method)?
        }
        (Finding::Holds, None, None) | (Finding::Inconclusive, _, None) => {}
        (Finding::Violated(_), _, None) if !violations.is_empty() => {
            for (&violation, trace) in violations.iter().zip(&evidence.traces) {
                check_trace(&machine, violation, &decode(trace, model, &table)?, trace.back_to)?;
            }
        }
        _ => return unfounded("its evidence is not of the kind that its claim needs"),
    }
    match (finding == &Finding::Holds).then(|| machine.false_postcondition(census)) {
        Some(Ok(Some(_))) => unfounded("a postcondition is false"),
        // The report then says why the verdict is incomplete.
        Some(Err(error)) if error.cause() != Cause::Unrepeatable => Err(error),
        _ => Ok(()),
    }
}

/// Absent unless each violation is a possibility of the model, with an empty trace.
fn impossible(model: &Model, violations: &[Violation], traces: &[Trace]) -> Option<Vec<Formula>> {
    let formula = |(violation, trace): (&Violation, &Trace)| {
        let is_bare = trace.states.is_empty() && trace.back_to.is_none();
        violation
            .formula(model)
            .filter(|_| is_bare && matches!(violation, Violation::Possible(_)))
            .cloned()
    };
    violations.iter().zip(traces).map(formula).collect()
}

pub fn decode(trace: &Trace, model: &Model, table: &Table) -> reference::Result<Vec<State>> {
    if trace.states.iter().any(|state| state.len() != model.variables.len()) {
        return Err(Error::new(Cause::Unfounded, "a state does not have the model's variables"));
    }
    let numbers = Numbers::new(model, table);
    trace
        .states
        .iter()
        .map(|state| state.iter().map(|&number| numbers.value(number)).collect())
        .collect()
}
