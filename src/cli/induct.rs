//! Untrusted. The `induct` command.

use std::path::PathBuf;

use super::Output;
use super::search::Certify;
use crate::audit::Policy;
use crate::induct::{self, Outcome};
use crate::report::{Diagnostic, Verdict};
use crate::search::{self, Finding, Subject};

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
    pub(super) fn run(self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        let proof_module = self
            .emit_proof
            .as_ref()
            .and_then(|file| Some(file.file_stem()?.to_string_lossy().into_owned()));
        let options = induct::Options {
            invariants: self.invariants,
            implied: self.implied,
            effort: self.effort,
            proof_module,
        };
        let finding = Subject::load(&self.module, search_path).and_then(|subject| {
            let config = self.config.as_deref().map(search::read_config).transpose()?;
            let Outcome { mut report, certificate, proof } =
                induct::induct(&subject.spec, config.as_ref(), &options);
            if let Some(file) = self.emit_proof.as_ref().filter(|_| certificate.is_some()) {
                // A proof that someone has since finished by hand must not be lost.
                let text =
                    proof.ok_or_else(|| std::io::Error::other("an action has no TLA+ notation"));
                let written = text.and_then(|text| {
                    std::io::Write::write_all(
                        &mut std::fs::File::create_new(file)?,
                        text.as_bytes(),
                    )
                });
                if let Err(error) = written {
                    let diagnostic = Diagnostic::error(
                        "tlacert::io::write",
                        format!("{} cannot be written: {error}", file.display()),
                    );
                    report.diagnostics.push(
                        diagnostic
                            .help("name a file that does not exist yet, in a folder that does"),
                    );
                    report.verdict = report.verdict.and(Verdict::Io);
                }
            }
            Ok(subject.finding((report, certificate)))
        });
        self.certify.conclude(finding.unwrap_or_else(Finding::from), &Policy::default(), output)
    }
}
