//! Untrusted. The `prove` command, and what every command that certifies ends with.

use std::path::{Path, PathBuf};

use super::Output;
use archive::store::{self, Clash};
use archive::subject::{Finding, Subject};
use audit::Policy;
use checker::{Caveat, Verdict};
use complete::Mended;
use evidence::output::{Kind, unwritable};
use format::Certificate;
use host::report::Report;
use host::watchdog::Watch;
use language::source::Source;
use language::spec::Spec;

#[derive(clap::Args)]
pub(super) struct Prove {
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// Prove only the step on this line
    #[arg(long, value_name = "N")]
    line: Option<u32>,
    /// Multiply the work that each step may take
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    /// Repair or write the proof of each failed step in the module, then prove it again
    #[arg(long)]
    fix: bool,
    /// Also write the proofs that are omitted or missing
    #[arg(long, requires = "fix")]
    missing: bool,
    /// Write a proof that cannot be finished too, with its open leaves marked
    #[arg(long, requires = "fix")]
    outline: bool,
    /// List the cited facts and definitions that a step does not need
    #[arg(long)]
    unused: bool,
    /// Print the work of each technique of the prover
    #[arg(long)]
    stats: bool,
    /// Excuse omitted and missing proofs
    #[arg(long)]
    allow_omitted: bool,
    #[command(flatten)]
    certify: Certify,
}

impl Prove {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        let options = prover::Options {
            budget: None,
            line: self.line,
            effort: self.effort,
            earlier: None,
            help_all: self.fix,
            unused: self.unused,
            statistics: self.stats,
        };
        let watch = Watch::foreground();
        let load = || {
            let subject = Subject::load(&self.module, search_path)?;
            self.certify.admit(&subject, None, &[])?;
            Ok::<_, Report>(subject.watched_by(&watch.monitor))
        };
        output.about(&self.module);
        let finding = load().and_then(|subject| {
            let spec = self.fix.then(|| subject.spec.clone());
            let mut finding = subject.prove(&options);
            let Some(spec) = spec else { return Ok(finding) };
            let mended = self.mend(&spec, &finding.report, output)?;
            if !mended.fixes.is_empty() {
                let subject = load()?;
                let line = self.line.map(|line| mended.line_of_first_leaf(&spec).unwrap_or(line));
                let earlier = finding.certificate.as_ref();
                // The open leaves of an outline have just been searched at length.
                let help_all = mended.outlines == 0;
                finding = subject.prove(&prover::Options { earlier, line, help_all, ..options });
            } else if finding.certificate.is_none() && !mended.diagnostics.is_empty() {
                // `--line` names a step with no proof, and it still has none.
                let report = Report::new(Verdict::Incomplete, spec.sources);
                return Ok(report.with(mended.diagnostics).into());
            }
            if finding.certificate.is_some() {
                finding.report.diagnostics.extend(mended.diagnostics);
            }
            Ok(finding)
        });
        let policy = Policy { allow_omitted: self.allow_omitted, ..Policy::default() };
        self.certify.conclude(finding.unwrap_or_else(Finding::from), watch, &policy, output)
    }

    /// Writes what `--fix` finds into the module.
    fn mend(&self, spec: &Spec, found: &Report, output: &Output) -> Result<Mended, Report> {
        let wanted = complete::Wanted { line: self.line, missing: self.missing };
        let options = complete::Options { effort: self.effort, outline: self.outline };
        let mended = complete::mend(spec, found, wanted, options);
        if let Some(reason) = spec.monitor.cancellation() {
            return Err(Report::failure(Verdict::Limit, reason));
        }
        let mended = mended.unwrap_or_default();
        if let Some(first) = mended.fixes.first() {
            super::edit::fix(&self.module, spec.sources.get(first.span.source), &mended.fixes)
                .map_err(|error| Report::failure(Verdict::Io, unwritable(&self.module, error)))?;
            let (repaired, outlined) = (mended.proofs, mended.outlines);
            let more =
                if outlined > 0 { format!(", and outlined {outlined}") } else { String::new() };
            output.remark(&format!("repaired {repaired} of the steps{more}\n"));
        }
        Ok(mended)
    }
}

#[derive(clap::Args)]
pub(super) struct Certify {
    /// Write the certificate to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report the search's own finding, without rechecking it
    #[arg(long)]
    no_recheck: bool,
}

impl Certify {
    /// Refuses the certificate's file, or one of the others, before the search starts.
    pub(super) fn admit(
        &self,
        subject: &Subject,
        config: Option<&Source>,
        others: &[(&Option<PathBuf>, Kind)],
    ) -> Result<(), Report> {
        let all = [(&self.output, Kind::Certificate)].into_iter().chain(others.iter().copied());
        let named: Vec<(&Path, _)> =
            all.filter_map(|(file, kind)| Some((file.as_deref()?, kind))).collect();
        subject.admit(&named, config)
    }

    /// Shows the finding at once, then writes it, rechecks it and gives the verdict.
    pub(super) fn conclude(
        &self,
        finding: Finding,
        watch: Watch,
        policy: &Policy,
        output: &Output,
    ) -> Verdict {
        let monitor = watch.monitor.clone();
        let recheck = |it: &Certificate| host::certificates::recheck_watched(it, &monitor);
        self.conclude_by(finding, watch, policy, output, recheck)
    }

    /// The same, with another way to the rechecker's report.
    pub(super) fn conclude_by(
        &self,
        finding: Finding,
        watch: Watch,
        policy: &Policy,
        output: &Output,
        report_on: impl FnOnce(&Certificate) -> Report,
    ) -> Verdict {
        let (found, shown) = (finding.report.verdict, finding.report.diagnostics.len());
        if !output.is_json() {
            output.findings(&finding.report);
        }
        let recheck = |finding: Finding| {
            if self.no_recheck || finding.certificate.is_none() {
                return finding;
            }
            if !output.is_json() {
                output.write(&format!("found       {}\n", finding.report.summary()));
            }
            // A certificate of `infer` has no configuration, so its recheck knows of no subscript.
            let is_subscript = |it: &Caveat| matches!(it, Caveat::Subscript(_));
            let mut omitted = finding.report.rests_on.clone();
            omitted.retain(is_subscript);
            let mut finding = finding.rechecked_by(report_on);
            let report = &mut finding.report;
            if report.verdict == found && !report.rests_on.iter().any(is_subscript) {
                report.rests_on.extend(omitted);
            }
            finding
        };
        let clash = if found == Verdict::Ok { Clash::Replace } else { Clash::SetAside };
        let Finding { mut report, .. } = match &self.output {
            Some(file) => store::save_and_recheck(finding, file, clash, recheck),
            None => recheck(finding),
        };
        drop(watch);
        let is_unchanged = report.verdict == found || report.verdict == Verdict::Io;
        let shown = if is_unchanged { shown.min(report.diagnostics.len()) } else { 0 };
        policy.apply(std::slice::from_mut(&mut report));
        if output.is_json() {
            return output.report(&report);
        }
        report.diagnostics.drain(..shown);
        output.diagnostics(&report);
        output.conclusion(&report);
        report.verdict
    }
}
