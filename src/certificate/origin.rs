//! Trusted. What a translated model came from, and what its finding means there.
//!
//! Nothing here knows the original's notation. So the claim is about the translation, and says so.

use serde::{Deserialize, Serialize};

use super::model::{Finding, Violation};
use super::{Certificate, Fault, Kind};
use crate::language::model::{Formula, Model};
use crate::report::{Diagnostic, Digest, Report, Severity, Verdict};

/// The content of the `origin` section. The files themselves are in the `original` sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// What was asked, in the original's words.
    pub(crate) question: String,
    pub(crate) queries: Vec<Query>,
}

/// An `INVARIANT` or a `PROPERTY` of the configuration that stands for a question of the original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Query {
    pub(crate) formula: String,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// The formula denies what is asked for, so its violation is `ok`. It must be the only one.
    Witness,
    /// The formula says that the original can move, so its violation is `deadlock`.
    Deadlock,
    /// The formula is a temporal property of the original, even if it is checked as an invariant.
    Property,
}

/// Rereads the report on a model, if the certificate says that the model is a translation.
pub(super) fn interpret(
    certificate: &Certificate,
    model: &Model,
    finding: &Finding,
    mut report: Report,
) -> Result<Report, Fault> {
    let contents = certificate.contents()?;
    let (Some(origin), Some(original)) = (&contents.origin, contents.originals.first()) else {
        return Ok(report);
    };
    origin.fit(model)?;
    match finding {
        Finding::Violated(violations) => {
            let verdicts = violations.iter().map(|&violation| origin.verdict(violation, model));
            report.verdict = verdicts.reduce(Verdict::and).unwrap_or(report.verdict);
            if report.verdict == Verdict::Ok {
                report.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Error);
                report.claim.iter_mut().for_each(|claim| *claim += ", which is the witness sought");
            }
        }
        Finding::Holds if origin.seeks_witness() => {
            let is_path = model.invariants.is_empty();
            let message = format!("`{}` has no witness", origin.question);
            report.fail(
                if is_path { Verdict::Property } else { Verdict::Unreachable },
                Diagnostic::error("tlacert::model::no_witness", message)
                    .help("the certificate holds every reachable state"),
            );
        }
        Finding::Holds | Finding::Inconclusive => {}
    }
    let (module, file) = (model.spec[model.spec.root].name.to_string(), &original.name);
    report
        .rests_on
        .push(format!("the translation of {file} into {module}, which the claim is about"));
    report.rests_on.push(format!("that it stands for: {}", origin.question));

    let translated = [Kind::Module, Kind::Config, Kind::Origin];
    let hashes = translated.into_iter().flat_map(|kind| certificate.sections(kind));
    let hashes: String = hashes.map(|section| section.hash.to_string()).collect();
    report.translation = Some((module, Digest::of(hashes.as_bytes())));
    Ok(report)
}

impl Origin {
    fn seeks_witness(&self) -> bool {
        self.queries.iter().any(|query| query.role == Role::Witness)
    }

    fn fit(&self, model: &Model) -> Result<(), Fault> {
        let lists = [
            &model.invariants,
            &model.liveness_properties,
            &model.initial_properties,
            &model.step_properties,
        ];
        let formulas: Vec<&Formula> = lists.into_iter().flatten().collect();
        let is_checked = |query: &Query| formulas.iter().any(|one| *one.name == query.formula);
        if !self.queries.iter().all(is_checked) {
            return Err(Fault::unfounded("a query names no formula of its configuration"));
        }
        if self.seeks_witness() && (formulas.len(), self.queries.len()) != (1, 1) {
            return Err(Fault::unfounded("it seeks a witness, and checks other formulas too"));
        }
        Ok(())
    }

    fn verdict(&self, violation: Violation, model: &Model) -> Verdict {
        let is_behavioral = matches!(violation.verdict(), Verdict::Safety | Verdict::Property);
        let name = violation.formula(model).filter(|_| is_behavioral).map(|formula| &*formula.name);
        match self.queries.iter().find(|query| Some(&*query.formula) == name).map(|q| q.role) {
            Some(Role::Witness) => Verdict::Ok,
            Some(Role::Deadlock) => Verdict::Deadlock,
            Some(Role::Property) => Verdict::Property,
            None => violation.verdict(),
        }
    }
}
