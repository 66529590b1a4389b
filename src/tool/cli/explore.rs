//! Untrusted. The `explore` command.

use std::path::PathBuf;

use super::certify::Certify;
use super::{Output, cluster};
use archive::Access;
use archive::settings::{Constant, Settings};
use archive::subject::{self, Finding, Subject};
use audit::Policy;
use checker::Verdict;
use evidence::output::Kind;
use host::report::Report;
use host::watchdog::Watch;
use import::{Imported, Notation, Question, misuse, pluscal};
use language::source::Source;
use language::{Diagnostic, Monitor, Severity};

#[derive(clap::Args)]
pub(super) struct Explore {
    /// A module, a Promela model (.pml) or an UPPAAL model (.xml)
    #[arg(value_name = "M.tla")]
    module: PathBuf,
    /// The configuration [default: M.cfg]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set or replace a constant of the configuration
    #[arg(long = "constant", value_name = "NAME=EXPR")]
    constants: Vec<Constant>,
    /// Allow states without a successor, as `CHECK_DEADLOCK FALSE` does
    #[arg(long)]
    no_deadlock: bool,
    /// Accept a simulation or a random run that finds nothing
    #[arg(long)]
    allow_sampled: bool,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    certify: Certify,
    #[command(flatten)]
    options: explorer::Options,
}

/// A model that is ready to be searched.
struct Loaded {
    subject: Subject,
    config: Source,
    /// Present if it is a translation.
    imported: Option<Imported>,
}

impl Explore {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.module);
        let (options, team) = (&self.options, &self.options.team);
        let _membership = cluster::join(team, output);
        let watch = Watch::foreground();
        let monitor = watch.monitor.clone();
        if team.rank() > 0 {
            let load = || self.load(search_path, &monitor);
            team.follow(options, &monitor, || load().map(|it| it.subject.for_assisting(it.config)));
            // The launcher takes the status of rank 0.
            return Verdict::Ok;
        }
        let finding = self.search(search_path, &monitor).unwrap_or_else(Finding::from);
        let policy = Policy { allow_sampled: self.allow_sampled, ..Policy::default() };
        let recheck = |certificate: &_| team.recheck(certificate, options, &monitor);
        let verdict = self.certify.conclude_by(finding, watch, &policy, output, recheck);
        team.leave();
        verdict
    }

    fn search(&self, search_path: &[PathBuf], monitor: &Monitor) -> Result<Finding, Report> {
        let Loaded { subject, config, imported } = self.load(search_path, monitor)?;
        let files = [(&self.options.trace, Kind::Trace), (&self.options.dot, Kind::Graph)];
        self.certify.admit(&subject, imported.is_none().then_some(&config), &files)?;
        let mut finding = subject.explore(config, &self.options);
        match imported {
            Some(imported) => imported.mention_unchecked(&mut finding.report),
            // The verdict is still true of the translation, so this only warns.
            None => {
                if let Ok(Some(stale)) = pluscal::staleness(&finding.report.sources) {
                    let warning = Diagnostic { severity: Severity::Warning, ..stale };
                    finding.report.diagnostics.insert(0, warning);
                }
            }
        }
        Ok(finding)
    }

    fn load(&self, search_path: &[PathBuf], monitor: &Monitor) -> Result<Loaded, Report> {
        let check_deadlock = self.no_deadlock.then_some(false);
        let settings = Settings { constants: self.constants.clone(), check_deadlock };
        if Notation::of(&self.module).is_none() {
            self.question.suit(None)?;
            let config =
                self.config.clone().unwrap_or_else(|| subject::default_config(&self.module));
            let subject = Subject::load(&self.module, search_path)?.watched_by(monitor);
            let config = settings.applied_to(subject::read_config(&config)?);
            return Ok(Loaded {
                subject: subject.with_access(&self.access),
                config,
                imported: None,
            });
        }
        if self.config.is_some() || !settings.is_empty() {
            return Err(misuse(
                "`--config`, `--constant` and `--no-deadlock` are for TLA+ modules",
            ));
        }
        let imported = Imported::read(&self.module, &self.question)?;
        let (subject, config) = Subject::translated(&imported)?;
        Ok(Loaded { subject: subject.watched_by(monitor), config, imported: Some(imported) })
    }
}
