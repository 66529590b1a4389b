//! Untrusted. The actions that a search never took. A certificate keeps their names in its notes, which
//! no recheck confirms, so that `check` can warn of them without searching again.

use format::{Certificate, Kind};
use host::report::Report;
use language::Diagnostic;

/// Adds the notes that the search's report calls for.
pub(crate) fn noted(mut certificate: Certificate, report: &Report) -> Certificate {
    if let Some(names) = report.details.get("never_taken") {
        certificate.sections.push(evidence::raw_section(Kind::Notes, names.to_string().as_bytes()));
        certificate.sections.sort_by_key(|section| section.kind);
    }
    certificate
}

pub(crate) fn warnings(certificate: &Certificate) -> Vec<Diagnostic> {
    let notes = certificate.only(Kind::Notes).ok().filter(|_| certificate.has(Kind::ModelClaim));
    let names: Option<Vec<String>> =
        notes.and_then(|notes| serde_json::from_slice(&notes.bytes().ok()?).ok());
    let warning = |name: String| {
        let message = format!("the action `{name}` is never taken");
        Diagnostic::warning("tlacert::archive::never_taken", message)
            .help("`tlacert explore --coverage` shows which of its guards never holds")
    };
    names.into_iter().flatten().map(warning).collect()
}
