//! Untrusted. The `report` command.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Output;
use archive::{Access, Check, Expected, Mirrored, Row, normal};
use audit::{Audit, Checkout, Policy, Work};
use checker::Verdict;
use evidence::output::{self, Kind};
use host::folders;
use host::report::Report;
use render::html::{self, Entry, Page, Standing};

#[derive(clap::Args)]
pub(super) struct Args {
    /// What `check` was given, or its archive, or certificates [default: the archive]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    #[arg(value_parser = PathBufValueParser::new().try_map(page))]
    output: PathBuf,
    /// The folder in which `check` keeps its certificates
    #[arg(long, value_name = "DIR", default_value = "certificates")]
    archive: PathBuf,
    /// Require the sources to be those under this folder
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    access: Access,
}

/// So that `-o *.tlacert` cannot overwrite a certificate.
fn page(file: PathBuf) -> Result<PathBuf, &'static str> {
    let is_page = file.extension().is_some_and(|found| found == "html" || found == "htm");
    is_page.then_some(file).ok_or("its name must end in `.html`")
}

/// What the paths of the command line stand for.
#[derive(Default)]
struct Inputs {
    /// For each archive, the paths whose certificates it should hold.
    checked: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Every certificate that was named, or lies in a folder that was.
    certificates: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.paths()[0]);
        let page = match self.inputs().and_then(|inputs| self.gather(inputs, search_path)) {
            Ok(page) => page,
            Err(refusal) => return output.report(&refusal),
        };
        let written = output::write(&self.output, Kind::Page, html::write(&page).as_bytes());
        let Page { mut entries, mut overall, .. } = page;
        match written {
            Ok(()) => overall.notes.push(format!("wrote {}", self.output.display())),
            Err(error) => overall.fail(Verdict::Io, output::unwritable(&self.output, error)),
        }
        let is_expected = |entry: &Entry| entry.standing == Standing::FailsAsExpected;
        if output.annotates() {
            entries.retain(|entry| !is_expected(entry));
        }
        for Entry { file, report, .. } in &mut entries {
            report.details.insert("certificate", file.to_string_lossy().into());
        }
        let reports = entries.iter().map(|entry| &entry.report);
        if output.is_json() {
            output.json_of_many(&overall, reports);
        } else {
            for entry in entries.iter().filter(|entry| !is_expected(entry)) {
                output.diagnostics_of(&entry.file.to_string_lossy(), &entry.report);
            }
            output.summary(&table(&entries), &overall, reports);
        }
        overall.verdict
    }

    fn paths(&self) -> &[PathBuf] {
        if self.paths.is_empty() { std::slice::from_ref(&self.archive) } else { &self.paths }
    }

    fn inputs(&self) -> Result<Inputs, Report> {
        let mut inputs = Inputs::default();
        for path in self.paths() {
            // A mistyped path must not replace a good page.
            let unreadable = |e| Report::failure(Verdict::Io, folders::unreadable(path, e));
            path.metadata().map_err(unreadable)?;
            let mirrored = Mirrored::of(path, &self.archive);
            inputs.certificates.extend(match mirrored {
                None => audit::certificates_in(std::slice::from_ref(path))?,
                Some(_) => folders::files_under(path, audit::is_certificate)
                    .map_err(|error| Report::failure(Verdict::Io, error))?,
            });
            if let Some(Mirrored { archive, paths }) = mirrored {
                inputs.checked.entry(archive).or_default().extend(paths);
            }
        }
        output::admit(&[(&self.output, Kind::Page)], &inputs.certificates)
            .map_err(|refusal| Report::failure(Verdict::Io, refusal))?;
        Ok(inputs)
    }

    /// The verdict is that of `check --frozen`, and no better than that of any other certificate.
    fn gather(&self, inputs: Inputs, search_path: &[PathBuf]) -> Result<Page, Report> {
        let mut page =
            Page { entries: Vec::new(), overall: Report::together(&[]), checked: Vec::new() };
        for (archive, paths) in inputs.checked {
            page.checked.extend(paths.iter().cloned());
            let check = Check::frozen(Vec::from_iter(paths), archive, &self.policy, &self.access);
            let checked = check.run(search_path, |_| {}, |_| {})?;
            page.overall.verdict = page.overall.verdict.and(checked.overall.verdict);
            page.overall.diagnostics.extend(checked.overall.conclusion.diagnostics);
            page.entries.extend(checked.each.into_iter().map(|(row, it)| of_job(&row, it)));
        }
        self.audit(inputs.certificates, &mut page, search_path)?;
        Ok(page)
    }

    /// Adds the certificates that belong to no job, and holds them all to `--against`.
    fn audit(
        &self,
        mut files: Vec<PathBuf>,
        page: &mut Page,
        search_path: &[PathBuf],
    ) -> Result<(), Report> {
        let jobs: BTreeMap<_, _> =
            page.entries.iter().zip(0..).map(|(entry, at)| (normal(&entry.file), at)).collect();
        let job_of = |file: &Path| jobs.get(&normal(file)).copied();
        files.retain(|file| job_of(file).is_none());
        // A job's theorems may discharge what another certificate assumes.
        let has_others = !files.is_empty();
        let is_needed = |entry: &&Entry| match self.against {
            Some(_) => entry.report.digest.is_some(),
            None => has_others && !entry.report.theorems.is_empty(),
        };
        files.extend(page.entries.iter().filter(is_needed).map(|entry| entry.file.clone()));

        let checkout = self.against.as_ref().map(|folder| Checkout::scan(folder, search_path));
        let checkout = checkout.transpose().map_err(|error| Report::failure(Verdict::Io, error))?;
        let audit = Audit { work: Work::Whole, checkout, expected: &[], policy: &self.policy };
        for (file, report) in audit.run(files).each {
            let verdict = report.verdict;
            match job_of(&file) {
                None => page.entries.push(alone(file, report)),
                Some(at) if matches!(verdict, Verdict::Rejected | Verdict::Limit | Verdict::Io) => {
                    let entry: &mut Entry = &mut page.entries[at];
                    (entry.report, entry.standing) = (report, Standing::Open);
                }
                Some(_) => continue,
            }
            page.overall.verdict = page.overall.verdict.and(verdict);
        }
        Ok(())
    }
}

fn of_job(row: &Row, report: Report) -> Entry {
    let expected = row.job.as_ref().map_or(Expected::Ok, |job| job.expect.verdict);
    let standing = match report.verdict {
        _ if row.fails_as_expected(&report) && report.digest.is_some() => Standing::FailsAsExpected,
        Verdict::Ok if expected == Expected::Ok => Standing::Holds,
        _ => Standing::Open,
    };
    let file = row.job.as_ref().map_or(&row.file, |job| &job.certificate).clone();
    Entry { name: row.name(), file, report, standing, is_compared: true }
}

fn alone(file: PathBuf, report: Report) -> Entry {
    let standing = if report.verdict == Verdict::Ok { Standing::Holds } else { Standing::Open };
    Entry { name: file.display().to_string(), file, report, standing, is_compared: false }
}

fn table(entries: &[Entry]) -> Vec<Vec<String>> {
    let row = |entry: &Entry| {
        let digest = entry.report.digest.map(|digest| digest.to_string()).unwrap_or_default();
        let size = entry.report.size().unwrap_or_default();
        vec![entry.file.display().to_string(), entry.verdict(), size, digest]
    };
    let heading = ["certificate", "verdict", "size", "digest"].map(String::from).into();
    [heading].into_iter().chain(entries.iter().map(row)).collect()
}
