//! Trusted. What the finding on a translated model means in the original.
//!
//! Nothing here knows the original's notation. So the claim is about the translation, and says so.

use crate::{Caveat, Claim, Conclusion, Verdict, model};
use format::model::{Finding, Violation};
use format::origin::{Origin, Query, Role};
use format::{Certificate, Digest, Fault, Kind};
use language::model::{Formula, Model};
use language::{Diagnostic, Severity};

/// Rereads the report on a model, if the certificate says that the model is a translation.
pub(super) fn interpret(
    certificate: &Certificate,
    model: &Model,
    finding: &Finding,
    mut report: Conclusion,
) -> Result<Conclusion, Fault> {
    let contents = certificate.contents()?;
    let (Some(origin), Some(original)) = (&contents.origin, contents.originals.first()) else {
        return Ok(report);
    };
    fit(origin, model)?;
    match finding {
        Finding::Violated(violations) => {
            let verdicts = violations.iter().map(|&violation| verdict(origin, violation, model));
            report.verdict = verdicts.reduce(Verdict::and).unwrap_or(report.verdict);
            if report.verdict == Verdict::Ok {
                report.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Error);
                for claim in &mut report.claim {
                    if let Claim::Violated { is_witness, .. } = claim {
                        *is_witness = true;
                    }
                }
            }
        }
        Finding::Holds if seeks_witness(origin) => {
            let is_path = model.invariants.is_empty();
            let message = format!("`{}` has no witness", origin.question);
            report.fail(
                if is_path { Verdict::Property } else { Verdict::Unreachable },
                Diagnostic::error("tlacert::model::no_witness", message)
                    .help("the certificate holds every reachable state"),
            );
        }
        // To have met no violation is to have met no witness.
        Finding::Inconclusive if seeks_witness(origin) => report.only_sampled = false,
        Finding::Holds | Finding::Inconclusive => {}
    }
    let module = model.spec[model.spec.root].name.to_string();
    report
        .rests_on
        .push(Caveat::Translation { file: original.name.clone(), module: module.clone() });
    report.rests_on.push(Caveat::Question(origin.question.clone()));

    let translated = [Kind::Module, Kind::Config, Kind::Origin];
    let hashes = translated.into_iter().flat_map(|kind| certificate.sections(kind));
    let hashes: String = hashes.map(|section| section.hash.to_string()).collect();
    report.translation = Some((module, Digest::of(hashes.as_bytes())));
    Ok(report)
}

fn seeks_witness(origin: &Origin) -> bool {
    origin.queries.iter().any(|query| query.role == Role::Witness)
}

fn fit(origin: &Origin, model: &Model) -> Result<(), Fault> {
    let lists = [
        &model.invariants,
        &model.liveness_properties,
        &model.initial_properties,
        &model.step_properties,
    ];
    let formulas: Vec<&Formula> = lists.into_iter().flatten().collect();
    let is_checked = |query: &Query| formulas.iter().any(|one| *one.name == query.formula);
    if !origin.queries.iter().all(is_checked) {
        return Err(Fault::unfounded("a query names no formula of its configuration"));
    }
    if seeks_witness(origin) && (formulas.len(), origin.queries.len()) != (1, 1) {
        return Err(Fault::unfounded("it seeks a witness, and checks other formulas too"));
    }
    Ok(())
}

fn verdict(origin: &Origin, violation: Violation, model: &Model) -> Verdict {
    let is_behavioral = matches!(model::verdict_of(violation), Verdict::Safety | Verdict::Property);
    let name = violation.formula(model).filter(|_| is_behavioral).map(|formula| &*formula.name);
    match origin.queries.iter().find(|query| Some(&*query.formula) == name).map(|q| q.role) {
        Some(Role::Witness) => Verdict::Ok,
        Some(Role::Deadlock) => Verdict::Deadlock,
        Some(Role::Property) => Verdict::Property,
        None => model::verdict_of(violation),
    }
}
