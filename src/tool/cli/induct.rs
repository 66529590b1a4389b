//! Untrusted. The `induct` command.

use std::io;
use std::path::{Path, PathBuf};

use super::Output;
use super::certify::Certify;
use archive::settings::{Constant, Settings};
use archive::subject::{Finding, Subject, read_config};
use audit::Policy;
use checker::Verdict;
use evidence::output::{self, Kind};
use host::report::Report;
use host::watchdog::Watch;
use induct::Outcome;
use language::source::Source;

/// The name of a configuration that has only what `--constant` gives.
pub(super) const UNWRITTEN: &str = "constants.cfg";

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// A conjunct of the invariant
    #[arg(long = "inv", value_name = "NAME", required = true)]
    invariants: Vec<String>,
    /// A state predicate that the invariant should imply
    #[arg(long = "implies", value_name = "NAME")]
    implied: Vec<String>,
    /// Fix the constants as this configuration does [default: they stay symbolic]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set or replace a constant of the configuration
    #[arg(long = "constant", value_name = "NAME=EXPR")]
    constants: Vec<Constant>,
    /// Write the proof as a TLAPS module
    #[arg(long, value_name = "FILE.tla")]
    emit_proof: Option<PathBuf>,
    /// Multiply the work that each obligation may take
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    #[command(flatten)]
    certify: Certify,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.module);
        let watch = Watch::foreground();
        let config = self.config.as_deref().map(read_config).transpose();
        let finding = match (Subject::load(&self.module, search_path), config) {
            (Ok(subject), Ok(config)) => {
                self.search(subject.watched_by(&watch.monitor), self.configured(config).as_ref())
            }
            (Err(refusal), _) | (_, Err(refusal)) => refusal.into(),
        };
        self.certify.conclude(finding, watch, &Policy::default(), output)
    }

    fn configured(&self, config: Option<Source>) -> Option<Source> {
        let settings = Settings { constants: self.constants.clone(), check_deadlock: None };
        let blank = || (!settings.is_empty()).then(|| Source::new(UNWRITTEN, None, ""));
        config.or_else(blank).map(|config| settings.applied_to(config))
    }

    fn search(&self, subject: Subject, config: Option<&Source>) -> Finding {
        let files = [(&self.emit_proof, Kind::Proof)];
        if let Err(refusal) = self.certify.admit(&subject, config, &files) {
            return refusal.into();
        }
        let options = induct::Options {
            invariants: self.invariants.clone(),
            implied: self.implied.clone(),
            effort: self.effort,
            proof_module: module_name(&self.emit_proof),
        };
        let Outcome { mut report, certificate, proof } =
            induct::induct(&subject.spec, config, &options);
        if certificate.is_some() {
            emit(&self.emit_proof, Kind::Proof, proof, &mut report);
        }
        subject.finding((report, certificate))
    }
}

/// The name of the module that belongs in this file.
pub(super) fn module_name(file: &Option<PathBuf>) -> Option<String> {
    file.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned())
}

/// Writes a module, if a file is named for it. A failure goes into the report.
pub(super) fn emit(file: &Option<PathBuf>, kind: Kind, text: Option<String>, report: &mut Report) {
    let Some(file) = file else { return };
    let text = text.ok_or_else(|| io::Error::other("there is no proof to write as TLA+"));
    if let Err(error) = text.and_then(|text| output::write(file, kind, text.as_bytes())) {
        report.fail(Verdict::Io, output::unwritable(file, error));
    }
}
