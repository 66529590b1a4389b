//! Trusted. How lenient or strict a run is. None of it is stored in a certificate.

use std::collections::BTreeMap;
use std::str::FromStr;

use checker::link::Links;
use checker::{Assumed, Caveat, Verdict};
use format::Digest;
use host::report::Report;
use language::{Diagnostic, standard};

#[derive(Debug, Default, clap::Args)]
pub struct Policy {
    /// Excuse omitted and missing proofs
    #[arg(long)]
    pub allow_omitted: bool,
    /// Accept a simulation or a random run that found nothing
    #[arg(long, conflicts_with = "deny_assumed")]
    pub allow_sampled: bool,
    /// Take no theorem, axiom or translation on trust
    #[arg(long, conflicts_with = "allow_omitted")]
    pub deny_assumed: bool,
    /// Trust the theorems and axioms of the module whose text has this digest
    #[arg(long, value_name = "MODULE@DIGEST")]
    pub allow_assumed: Vec<Admitted>,
}

#[derive(Clone, Debug)]
pub struct Admitted {
    module: String,
    source: Digest,
}

impl FromStr for Admitted {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (module, source) = text.split_once('@').ok_or("write it as MODULE@DIGEST")?;
        Ok(Self { module: module.to_owned(), source: source.parse()? })
    }
}

impl Policy {
    /// Links the reports, then judges what is left open in each.
    pub fn apply(&self, reports: &mut [Report]) {
        let confirmed = reports.iter().filter(|report| report.rechecked == Some(true));
        let links = Links::among(confirmed.map(|report| &report.conclusion));
        for report in reports {
            links.apply(report);
            if self.allow_omitted && report.only_omissions && report.verdict == Verdict::Incomplete
            {
                report.verdict = Verdict::Ok;
                report.rests_on.push(Caveat::OmittedProofs);
            }
            if self.allow_sampled && report.only_sampled && report.verdict == Verdict::Incomplete {
                report.verdict = Verdict::Ok;
            }
            if self.deny_assumed {
                self.deny(report);
            }
        }
    }

    /// The verdict that a report will have, unless that waits for the linking.
    pub fn verdict_alone(&self, report: &Report) -> Option<Verdict> {
        let mut alone = [report.clone()];
        self.apply(&mut alone);
        (alone[0].diagnostics.len() == report.diagnostics.len()).then_some(alone[0].verdict)
    }

    pub(super) fn admits(&self, module: &str, source: Digest) -> bool {
        self.allow_assumed
            .iter()
            .any(|admitted| admitted.module == module && admitted.source == source)
    }

    fn deny(&self, report: &mut Report) {
        let translation = report.translation.clone();
        if let Some((module, digest)) = translation.filter(|(name, of)| !self.admits(name, *of)) {
            let message = format!("the translation into {module} is taken on trust");
            let diagnostic = Diagnostic::error("tlacert::audit::assumed", message)
                .help(format!("review it, and add `--allow-assumed {module}@{digest}`"));
            report.fail(Verdict::Incomplete, diagnostic);
        }
        for caveat in report.rests_on.clone() {
            if let Caveat::Settings { file, digest, .. } = &caveat
                && !self.admits(file, *digest)
            {
                let help =
                    format!("move that into {file}, or add `--allow-assumed {file}@{digest}`");
                let diagnostic = Diagnostic::error("tlacert::audit::assumed", caveat.to_string());
                report.fail(Verdict::Incomplete, diagnostic.help(help));
            }
        }
        let mut denied = BTreeMap::<_, Vec<_>>::new();
        for fact in report.theorems.iter().flat_map(|theorem| &theorem.assumes) {
            if !(fact.hypothesis || is_built_in(fact) || self.admits(&fact.module, fact.source)) {
                denied
                    .entry((fact.module.clone(), fact.source))
                    .or_default()
                    .push(fact.name.clone());
            }
        }
        for ((module, source), mut names) in denied {
            names.sort();
            names.dedup();
            let message = format!("taken on trust from {module}: {}", names.join(", "));
            let diagnostic = Diagnostic::error("tlacert::audit::assumed", message).help(format!(
                "add a certificate that proves this, or `--allow-assumed {module}@{source}`"
            ));
            report.fail(Verdict::Incomplete, diagnostic);
        }
    }
}

/// The built-in modules are part of the checker.
fn is_built_in(fact: &Assumed) -> bool {
    standard::text(&fact.module).is_some_and(|text| Digest::of(text.as_bytes()) == fact.source)
}
