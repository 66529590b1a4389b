//! Untrusted. The `infer` command.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::Output;
use super::certify::Certify;
use super::induct::{UNWRITTEN, emit, module_name};
use archive::settings::{Constant, Settings};
use archive::subject::{Finding, Subject, default_config, read_config};
use audit::Policy;
use checker::Verdict;
use evidence::output::Kind;
use host::report::{Report, printable};
use host::watchdog::Watch;
use infer::{Event, Outcome};
use language::Monitor;
use language::source::Source;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// A property to prove, or a lemma of your own
    #[arg(long = "inv", value_name = "NAME", required = true)]
    invariants: Vec<String>,
    /// Small constants to learn from [default: M.cfg]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set or replace a constant of the configuration
    #[arg(long = "constant", value_name = "NAME=EXPR")]
    constants: Vec<Constant>,
    /// Write a module that extends M and defines the result as `Inferred`
    #[arg(long, value_name = "FILE.tla")]
    emit: Option<PathBuf>,
    /// Write the result and its proof as a TLAPS module
    #[arg(long, value_name = "FILE.tla")]
    emit_proof: Option<PathBuf>,
    /// Multiply the work that the search may take
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    #[command(flatten)]
    certify: Certify,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.module);
        let watch = Watch::foreground();
        let finding =
            self.search(output, search_path, &watch.monitor).unwrap_or_else(Finding::from);
        self.certify.conclude(finding, watch, &Policy::default(), output)
    }

    fn config(&self) -> Result<Source, Report> {
        let usual = || Some(default_config(&self.module)).filter(|file| file.exists());
        let config = self.config.clone().or_else(usual).as_deref().map(read_config).transpose()?;
        let settings = Settings { constants: self.constants.clone(), check_deadlock: None };
        Ok(settings.applied_to(config.unwrap_or_else(|| Source::new(UNWRITTEN, None, ""))))
    }

    fn search(
        &self,
        output: &Output,
        search_path: &[PathBuf],
        monitor: &Monitor,
    ) -> Result<Finding, Report> {
        let subject = Subject::load(&self.module, search_path)?.watched_by(monitor);
        let config = self.config()?;
        let files = [(&self.emit, Kind::Proof), (&self.emit_proof, Kind::Proof)];
        self.certify.admit(&subject, Some(&config), &files)?;
        let listener = |event: Event| {
            let (verb, lemma) = match event {
                Event::Added(lemma) => ("trying  ", lemma),
                Event::Dropped(lemma) => ("dropped ", lemma),
            };
            if std::io::stderr().is_terminal() {
                let line = Vec::from_iter(lemma.lines().map(str::trim)).join(" ");
                output.remark(&format!("{verb}{}\n", printable(&line)));
            }
        };
        let options = infer::Options {
            invariants: self.invariants.clone(),
            effort: self.effort,
            module: module_name(&self.emit),
            proof_module: module_name(&self.emit_proof),
            listener: &listener,
        };
        let Outcome { mut report, certificate, module, proof, .. } =
            infer::infer(&subject.spec, &config, &options);
        if report.verdict == Verdict::Ok {
            for ((file, kind), text) in files.into_iter().zip([module, proof]) {
                emit(file, kind, text, &mut report);
            }
        }
        Ok(subject.finding((report, certificate)))
    }
}
