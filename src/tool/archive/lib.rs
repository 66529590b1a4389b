//! Untrusted. A folder of certificates that mirrors the folders of their sources.

mod access;
mod expectation;
pub mod expression;
mod homes;
mod idle;
mod init;
mod inventory;
mod job;
pub mod manifest;
mod mirror;
mod orphans;
pub mod settings;
pub mod store;
pub mod subject;
mod survey;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use access::Access;
pub use expectation::Expected;
pub use init::init;
pub use job::{Job, Origin};
pub use mirror::Mirrored;
use survey::{Obstacle, Survey};

use audit::Policy;
use checker::Verdict;
use host::report::Report;
use host::watchdog::{self, Watch};
use language::Diagnostic;

#[derive(clap::Args)]
pub struct Check {
    /// Modules, configurations, or folders of them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// The folder of certificates
    #[arg(long, value_name = "DIR", default_value = "certificates")]
    archive: PathBuf,
    /// Search and write nothing; reject a certificate that is missing or stale
    #[arg(long)]
    frozen: bool,
    /// Remove the certificates whose sources are gone
    #[arg(long, conflicts_with = "frozen")]
    prune: bool,
    /// Multiply the work that each proof step may take
    #[arg(long, value_name = "FACTOR", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    effort: u32,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    access: Access,
}

/// A line of the summary.
pub struct Row {
    /// The module of a proof, or the configuration of a model.
    pub file: PathBuf,
    /// Absent when the file gives no job.
    pub job: Option<Job>,
    pub origin: Origin,
    pub time: Duration,
}

impl Row {
    /// The file, with the property or the settings that tell its jobs apart.
    pub fn name(&self) -> String {
        let variant = |job: &Job| job.property.clone().unwrap_or_else(|| job.settings.to_string());
        match self.job.as_ref().map(variant).filter(|variant| !variant.is_empty()) {
            Some(variant) => format!("{} ({variant})", self.file.display()),
            None => self.file.display().to_string(),
        }
    }

    pub fn fails_as_expected(&self, report: &Report) -> bool {
        let expected = self.job.as_ref().is_some_and(|job| job.expect.is_met_by(report));
        expected && report.verdict != Verdict::Ok
    }
}

/// The result of one job, before the next starts.
pub struct Finished<'a> {
    /// From 1.
    pub number: usize,
    pub total: usize,
    pub row: &'a Row,
    pub report: &'a Report,
    /// What the result counts as. Absent if that depends on what the other jobs prove.
    pub verdict: Option<Verdict>,
}

pub struct Checked {
    pub each: Vec<(Row, Report)>,
    pub overall: Report,
}

impl Check {
    /// As `check --frozen`.
    pub fn frozen(paths: Vec<PathBuf>, archive: PathBuf, policy: &Policy, access: &Access) -> Self {
        let policy = Policy { allow_assumed: policy.allow_assumed.clone(), ..*policy };
        Self {
            paths,
            archive,
            frozen: true,
            prune: false,
            effort: 1,
            policy,
            access: access.clone(),
        }
    }

    pub fn first_path(&self) -> &Path {
        &self.paths[0]
    }

    /// Calls `starting` with each file before the work on it, and `finished` after.
    pub fn run(
        &self,
        search_path: &[PathBuf],
        starting: impl Fn(&Path),
        mut finished: impl FnMut(Finished),
    ) -> Result<Checked, Report> {
        let archive = normal(&self.archive);
        let survey = |path: &PathBuf| Survey::new(normal(path), &archive, search_path);
        let surveys = self.paths.iter().map(survey).collect::<Result<Vec<_>, _>>()?;
        let jobs = distinct_jobs(&surveys)?;

        let mut overall = Report::together(&[]);
        overall.diagnostics.extend(surveys.iter().flat_map(|survey| survey.inventory.warnings()));
        let pruned = self.tidy(&archive, &surveys, &jobs, &mut overall);
        if jobs.is_empty() && !pruned {
            let diagnostic =
                Diagnostic::error("tlacert::usage::nothing", "there is nothing to check")
                    .help("`check` looks for modules with a proof, `.cfg` files, and Promela and UPPAAL models");
            overall.fail(Verdict::Usage, diagnostic);
        }

        let (total, mut rows, mut reports) = (jobs.len(), Vec::new(), Vec::new());
        for (job, number) in jobs.into_iter().zip(1..) {
            if watchdog::is_interrupted() {
                let message =
                    format!("the run was interrupted after {} of {total} jobs", number - 1);
                overall.fail(Verdict::Limit, Diagnostic { message, ..watchdog::interruption() });
                break;
            }
            let (row, report) = match job {
                Ok(job) => self.perform(job, &starting),
                Err((file, report)) => {
                    (Row { file, job: None, origin: Origin::Missing, time: Duration::ZERO }, report)
                }
            };
            let verdict = self.policy.verdict_alone(&report);
            finished(Finished { number, total, row: &row, report: &report, verdict });
            rows.push(row);
            reports.push(report);
        }
        self.policy.apply(&mut reports);
        for (row, report) in rows.iter().zip(&mut reports) {
            // Sources that no longer load are not those of any certificate.
            let invalid = matches!(report.verdict, Verdict::InvalidModule | Verdict::InvalidConfig);
            let verdict = match &row.job {
                _ if self.frozen && invalid => Verdict::Rejected,
                Some(job) => job.expect.judge(report),
                None => report.verdict,
            };
            overall.verdict = overall.verdict.and(verdict);
        }
        Ok(Checked { each: rows.into_iter().zip(reports).collect(), overall })
    }

    fn perform(&self, job: Job, starting: impl Fn(&Path)) -> (Row, Report) {
        let file = job.config.as_ref().unwrap_or(&job.module).clone();
        starting(&file);
        let (start, watch) = (Instant::now(), Watch::foreground());
        let done = if self.frozen {
            job.verify(&self.access, &watch.monitor)
        } else {
            job.update(self.effort, &self.policy, &self.access, &watch.monitor)
        };
        let (mut report, origin) = done.unwrap_or_else(|refusal| (refusal, Origin::Missing));
        job.expect.hold(&mut report);
        (Row { file, job: Some(job), origin, time: start.elapsed() }, report)
    }
}

/// Paths may overlap, but two different jobs may not share a certificate, and one job may not have
/// two expected verdicts.
fn distinct_jobs(surveys: &[Survey]) -> Result<Vec<Result<Job, Obstacle>>, Report> {
    let (mut owners, mut expectations) = (BTreeMap::new(), BTreeMap::new());
    let mut jobs = Vec::new();
    for survey in surveys {
        for job in survey.jobs() {
            let (place, owner) = match &job {
                Ok(job) => {
                    let work = (job.module.clone(), job.config.clone(), job.property.clone());
                    let work = (work, job.settings.clone());
                    if let Some(other) = expectations.insert(work, job.expect.clone())
                        && other != job.expect
                    {
                        return Err(manifest::conflict(
                            &job.module,
                            other.verdict,
                            job.expect.verdict,
                        ));
                    }
                    (
                        job.certificate.clone(),
                        (job.module.clone(), Some((job.config.clone(), job.settings.clone()))),
                    )
                }
                Err((file, report)) => {
                    // One file may be in the way for several reasons.
                    let why = report.diagnostics.first().map_or("", |first| first.code);
                    (file.join(why), (file.clone(), None))
                }
            };
            match owners.insert(place.clone(), owner.clone()) {
                None => jobs.push(job),
                Some(other) if other == owner => {}
                Some((other, _)) => {
                    let (place, one, other) = (place.display(), owner.0.display(), other.display());
                    let message = format!("{one} and {other} would both be archived in {place}");
                    let diagnostic = Diagnostic::error("tlacert::archive::collision", message)
                        .help("put the archive in a folder that holds all the paths");
                    return Err(Report::failure(Verdict::Usage, diagnostic));
                }
            }
        }
    }
    Ok(jobs)
}

/// Absolute, and without `.` or `..`.
pub fn normal(path: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// As the user would write it: from the current folder, if it is under that.
fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().ok();
    let inner = here.and_then(|here| path.strip_prefix(here).ok().map(Path::to_owned));
    inner.filter(|inner| !inner.as_os_str().is_empty()).unwrap_or_else(|| path.to_owned())
}
