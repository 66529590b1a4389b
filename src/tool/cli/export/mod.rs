//! Untrusted. The `export` command: a certificate's sequents and derivations as text, for a second
//! checker. `docs/export.md` specifies the text.

mod mutants;
mod text;
mod trial;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::trial::Trial;
use super::Output;
use checker::Verdict;
use checker::induction::Setting;
use checker::obligation::{Needs, Outline};
use format::proof::OBLIGATIONS_PER_SECTION;
use format::{Certificate, Fault, Kind};
use host::report::Report;
use kernel::{Derivation, RuleError, Sequent};
use language::Diagnostic;
use language::spec::Spec;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "CERT")]
    certificate: PathBuf,
    /// After each derivation, write the kernel's clauses and this many randomly altered copies
    #[arg(long, value_name = "N", default_value_t = 0)]
    mutants: u32,
    /// The seed of those alterations
    #[arg(long, value_name = "N", default_value_t = 0, requires = "mutants")]
    seed: u64,
    /// Say how long the kernel took, on standard error
    #[arg(long)]
    stats: bool,
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        output.about(&self.certificate);
        if output.is_json() {
            output.remark("`export` has a format of its own, and writes no JSON\n");
            return Verdict::Usage;
        }
        match self.export(output) {
            Ok(()) => Verdict::Ok,
            Err(refusal) => output.report(&refusal),
        }
    }

    fn export(&self, output: &Output) -> Result<(), Report> {
        let certificate = host::certificates::open(&self.certificate)?;
        let spec = checker::spec_of(&certificate)
            .ok_or_else(|| Fault::malformed("its sources do not load"))?;
        if certificate.has(Kind::ProofClaim) {
            return Ok(self.write(&certificate, &spec, &Outline::of(&spec), output)?);
        }
        if !certificate.has(Kind::InductionClaim) || certificate.has(Kind::Evidence) {
            let nothing =
                Diagnostic::error("tlacert::usage::nothing", "it has no derivations to export")
                    .help("only certificates of proofs and of inductive invariants have them");
            return Err(Report::failure(Verdict::Usage, nothing));
        }
        let claim = certificate.only(Kind::InductionClaim)?.decode()?;
        let misfit = || Fault::unfounded("its claim does not fit its sources");
        let config = certificate.contents()?.config;
        let setting = Setting::new(spec, config.as_ref(), &claim).map_err(|_| misfit())?;
        let question = setting.question(&claim).ok_or_else(misfit)?;
        Ok(self.write(&certificate, setting.spec(), &question.obligations().outline, output)?)
    }

    fn write(
        &self,
        certificate: &Certificate,
        spec: &Spec,
        outline: &Outline,
        output: &Output,
    ) -> Result<(), Fault> {
        let sections = certificate.sections(Kind::Derivations);
        let groups = outline.obligations.chunks(OBLIGATIONS_PER_SECTION);
        let miscounted = || Fault::unfounded("it does not have one entry for each obligation");
        if sections.len() != groups.len() {
            return Err(miscounted());
        }
        output.write(&format!("tlacert-export 1\n\\* {}\n", certificate.digest()));
        let (mut random, mut spent) = (fastrand::Rng::with_seed(self.seed), Duration::ZERO);
        for (obligations, section) in groups.zip(sections) {
            let derivations: Vec<Option<Derivation>> = section.decode()?;
            if derivations.len() != obligations.len() {
                return Err(miscounted());
            }
            for (obligation, derivation) in obligations.iter().zip(derivations) {
                let (line, _) = spec.sources.position(obligation.goal.span);
                let Some(derivation) = derivation else {
                    output.write(&format!("\nunproved {line}\n"));
                    continue;
                };
                let sequent = outline.sequent(obligation).map_err(|why| {
                    Fault::unfounded(format!("line {line} has no sequent: {}", why.what))
                })?;
                output.write(&text::sequent(&sequent, obligation.goal.span, line));
                let mut write = |derivation: &Derivation, clauses: Option<String>| {
                    let outcome = outcome(sequent.clone(), derivation, &mut spent);
                    output.write(&text::derivation(
                        derivation,
                        &clauses.unwrap_or_default(),
                        outcome,
                    ));
                };
                let trial = (self.mutants > 0).then(|| Trial::of(&sequent, &derivation));
                write(&derivation, trial.flatten().map(Trial::all_clauses));
                for _ in 0..self.mutants {
                    let mutant = mutants::of(&derivation, &sequent, &mut random);
                    write(&mutant, Trial::of(&sequent, &mutant).map(Trial::latest_clauses));
                }
            }
        }
        for step in outline.steps.iter().filter(|it| !matches!(it.needs, Needs::Obligations(_))) {
            output.write(&format!("\nunproved {}\n", spec.sources.position(step.span).0));
        }
        output.write("\nfinish\n");
        if self.stats {
            output.remark(&format!("the kernel took {} microseconds\n", spent.as_micros()));
        }
        Ok(())
    }
}

/// What the kernel makes of a derivation, in the words of the format.
fn outcome(sequent: Sequent, derivation: &Derivation, spent: &mut Duration) -> &'static str {
    let start = Instant::now();
    let checked = kernel::check(sequent, derivation);
    *spent += start.elapsed();
    match checked {
        Ok(_) => "accepted",
        Err(RuleError::Unfinished) => "unfinished",
        Err(_) => "refused",
    }
}
