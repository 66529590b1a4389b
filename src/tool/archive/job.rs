//! Untrusted. Brings one certificate up to date. Every verdict comes from the rechecker.

use std::path::PathBuf;

use super::Access;
use super::expectation::{Expectation, Expected};
use super::idle;
use super::settings::Settings;
use super::store::{self, Clash};
use crate::subject::{self, Finding, Subject};
use audit::Policy;
use checker::{Caveat, Claim, StepStatus, Verdict};
use evidence::output::{self, Kind};
use format::model::Violation;
use format::{Certificate, Contents};
use host::report::Report;
use import::{Imported, Notation, Question};
use language::source::Source;
use language::{Diagnostic, Monitor};

/// The proofs of a module, or with a configuration, a model.
#[derive(Clone, Debug)]
pub struct Job {
    pub module: PathBuf,
    pub config: Option<PathBuf>,
    /// Which property of a Promela or UPPAAL model.
    pub property: Option<String>,
    pub certificate: PathBuf,
    pub settings: Settings,
    pub expect: Expectation,
    /// The folder that the archive mirrors, for this job.
    pub(super) home: PathBuf,
    pub(super) search_path: Vec<PathBuf>,
}

/// Where the evidence for a verdict came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    /// Nothing was searched.
    Reused,
    /// Some steps were reused, and others searched.
    Updated,
    New,
    /// There is none.
    Missing,
    /// It is about other sources.
    Stale,
}

impl Job {
    /// Searches and writes nothing.
    pub(super) fn verify(
        &self,
        access: &Access,
        monitor: &Monitor,
    ) -> Result<(Report, Origin), Report> {
        let (subject, config) = self.load(access, monitor)?;
        if !self.certificate.exists() {
            let message = format!("{} is missing", self.certificate.display());
            let diagnostic = Diagnostic::error("tlacert::archive::missing", message)
                .help("run `tlacert check` without `--frozen`, and commit the archive");
            return Ok((Report::failure(Verdict::Rejected, diagnostic), Origin::Missing));
        }
        let certificate = host::certificates::open(&self.certificate)?;
        let then = certificate.contents()?;
        let mut diagnostics = differences(&sources(&subject, &config), &then);
        diagnostics.extend(subject.changed_inputs(&then).into_iter().map(audit::stale));
        if !diagnostics.is_empty() {
            let rejected = Report::new(Verdict::Rejected, Default::default());
            return Ok((rejected.with(diagnostics), Origin::Stale));
        }
        let report = host::certificates::recheck_watched(&certificate, monitor);
        let report = report.with(idle::warnings(&certificate));
        Ok((subject.adopt(&config, report), Origin::Reused))
    }

    pub(super) fn update(
        &self,
        effort: u32,
        policy: &Policy,
        access: &Access,
        monitor: &Monitor,
    ) -> Result<(Report, Origin), Report> {
        let (subject, config) = self.load(access, monitor)?;
        let mut warnings = Vec::new();
        let earlier =
            match self.certificate.exists().then(|| host::certificates::open(&self.certificate)) {
                Some(Ok(earlier)) => Some(earlier),
                Some(Err(fault)) => {
                    warnings.push(self.unusable(&fault));
                    warnings.extend(self.clear_place()?);
                    None
                }
                None => None,
            };
        let reused =
            earlier.as_ref().and_then(|old| self.reuse(old, &subject, &config, &mut warnings));
        let is_searched = reused.is_none();
        let (finding, origin) = match reused {
            Some(finding) => (finding, Origin::Reused),
            None => {
                // A certificate that is in place may well stay there.
                if earlier.is_none() {
                    subject.admit(&[(&self.certificate, Kind::Certificate)], config.as_ref())?;
                }
                search(subject, config, earlier.as_ref(), effort, self.expect.verdict)
            }
        };
        let current = finding.certificate.as_ref().or(earlier.as_ref().filter(|_| !is_searched));
        let idle = current.map(idle::warnings).unwrap_or_default();
        let found = &finding.report;
        let passes = self.expect.is_met_by(found)
            || (policy.allow_omitted && found.only_omissions)
            || (policy.allow_sampled && found.only_sampled);
        let clash = if passes { Clash::Replace } else { Clash::Keep };
        let recheck =
            |finding: Finding| if is_searched { finding.rechecked(monitor) } else { finding };
        let mut report = store::save_and_recheck(finding, &self.certificate, clash, recheck).report;
        report.diagnostics.splice(..0, warnings);
        Ok((report.with(idle), origin))
    }

    /// What is no certificate at all may be someone's work, so it is kept.
    fn clear_place(&self) -> Result<Option<Diagnostic>, Report> {
        let file = &self.certificate;
        if !file.is_file() || Kind::Certificate.describes(file).unwrap_or(true) {
            return Ok(None);
        }
        let moved = store::move_aside(file)
            .map_err(|error| Report::failure(Verdict::Io, output::unwritable(file, error)))?;
        let message = format!("what was in {} is now in {}", file.display(), moved.display());
        let warning = Diagnostic::warning("tlacert::archive::kept", message);
        Ok(Some(warning.help("delete it if it is not wanted")))
    }

    /// What the earlier evidence shows without any search. The finding has a certificate only if
    /// that differs from the earlier one.
    fn reuse(
        &self,
        earlier: &Certificate,
        subject: &Subject,
        config: &Option<Source>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Finding> {
        let (now, then) = (sources(subject, config), earlier.contents().ok()?);
        if !subject.changed_inputs(&then).is_empty() {
            return None;
        }
        let certificate = if differences(&now, &then).is_empty() {
            None
        } else if config.is_some() && differ_only_in_comments(&now, &then) {
            Some(evidence::with_sources(earlier, &subject.spec, config.as_ref()))
        } else {
            return None;
        };
        let monitor = &subject.spec.monitor;
        let report =
            host::certificates::recheck_watched(certificate.as_ref().unwrap_or(earlier), monitor);
        if monitor.is_cancelled() {
            return Some(report.into());
        }
        if report.verdict == Verdict::Rejected {
            let why = report.diagnostics.first().filter(|_| certificate.is_none());
            warnings.extend(why.map(|why| self.unusable(&why.message)));
            return None;
        }
        // No evidence shows what a sample found.
        if report.rests_on.contains(&Caveat::Sampled) {
            return None;
        }
        let is_lasso = |claim: &Claim| {
            matches!(claim, Claim::Violated { violation: Violation::LivenessProperty(_), .. })
        };
        if self.expect.verdict.precedes_liveness()
            && !self.expect.is_met_by(&report)
            && report.claim.iter().any(is_lasso)
        {
            return None;
        }
        // Only the prover can say why a step is open, and with more effort it may close it.
        let open =
            report.count(StepStatus::Failed) > 0 && self.expect.verdict != Expected::Incomplete;
        (!open).then(|| Finding { report: subject.adopt(config, report), certificate })
    }

    fn load(
        &self,
        access: &Access,
        monitor: &Monitor,
    ) -> Result<(Subject, Option<Source>), Report> {
        if Notation::of(&self.module).is_some() {
            let question = Question { property: self.property.clone(), query: None };
            let (subject, config) = Subject::translated(&Imported::read(&self.module, &question)?)?;
            return Ok((subject.watched_by(monitor), Some(config)));
        }
        let subject =
            Subject::load(&self.module, &self.search_path)?.watched_by(monitor).with_access(access);
        let config = self.config.as_deref().map(subject::read_config).transpose()?;
        Ok((subject, config.map(|config| self.settings.applied_to(config))))
    }

    fn unusable(&self, why: &dyn std::fmt::Display) -> Diagnostic {
        let message = format!("{} cannot be reused: {why}", self.certificate.display());
        Diagnostic::warning("tlacert::archive::unusable", message).help("it is being made again")
    }
}

fn search(
    subject: Subject,
    config: Option<Source>,
    earlier: Option<&Certificate>,
    effort: u32,
    expected: Expected,
) -> (Finding, Origin) {
    let safety_first = expected.precedes_liveness();
    let finding = match config {
        Some(config) => {
            subject.explore(config, &explorer::Options { safety_first, ..Default::default() })
        }
        None => subject.prove(&prover::Options { effort, earlier, ..Default::default() }),
    };
    let count = |name| finding.report.details.get(name).and_then(serde_json::Value::as_u64);
    let origin = match (count("reused"), count("searched")) {
        _ if finding.certificate.is_none() => Origin::Missing,
        (Some(1..), Some(0)) => Origin::Reused,
        (Some(1..), _) => Origin::Updated,
        _ => Origin::New,
    };
    (finding, origin)
}

/// What a certificate made now would embed.
fn sources(subject: &Subject, config: &Option<Source>) -> Contents {
    let mut contents = evidence::contents(&subject.spec, config.as_ref());
    if let Some(provenance) = &subject.provenance {
        contents.origin = Some(provenance.origin.clone());
        contents.originals = provenance.originals();
    }
    contents
}

fn differences(now: &Contents, then: &Contents) -> Vec<Diagnostic> {
    if now.root.name != then.root.name {
        return vec![audit::stale(format!("it is about {}", then.root.name))];
    }
    if now.origin != then.origin {
        return vec![audit::stale("it answers another question".into())];
    }
    let difference = |source: &Source| match then.named(&source.name) {
        Some(embedded) if embedded.text == source.text => None,
        Some(embedded) => Some(audit::changed(source, embedded)),
        None => Some(audit::stale(format!("it does not hold {}", source.name))),
    };
    let dropped = then.iter().filter(|source| now.named(&source.name).is_none());
    let dropped = dropped.map(|source| audit::stale(format!("{} is no longer used", source.name)));
    now.iter().filter_map(difference).chain(dropped).collect()
}

/// After any other edit the old states might still pass, yet be more than the reachable ones.
fn differ_only_in_comments(now: &Contents, then: &Contents) -> bool {
    let alike = |(now, then): (&Source, &Source)| {
        let is_module = now.name.ends_with(".tla");
        let same_tokens =
            if is_module { import::likeness::same_module } else { import::likeness::same_config };
        now.name == then.name && (now.text == then.text || same_tokens(now, then))
    };
    let is_plain = now.origin.is_none() && then.origin.is_none();
    is_plain && now.iter().count() == then.iter().count() && now.iter().zip(then.iter()).all(alike)
}
