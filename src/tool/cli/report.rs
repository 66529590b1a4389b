//! Untrusted. The `report` command.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Output;
use audit::{Audit, Audited, Checkout, Policy, Work};
use checker::Verdict;
use evidence::output::{self, Kind};
use host::report::Report;
use render::html;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Certificates, or folders of them
    #[arg(value_name = "CERT", default_value = "certificates")]
    certificates: Vec<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    #[arg(value_parser = PathBufValueParser::new().try_map(page))]
    output: PathBuf,
    /// Require the sources to be those under this folder
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    #[command(flatten)]
    policy: Policy,
}

/// So that `-o *.tlacert` cannot overwrite a certificate.
fn page(file: PathBuf) -> Result<PathBuf, &'static str> {
    let is_page = file.extension().is_some_and(|found| found == "html" || found == "htm");
    is_page.then_some(file).ok_or("its name must end in `.html`")
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.certificates[0]);
        let Audited { mut each, mut overall, .. } = match self.audit(search_path) {
            Ok(audited) => audited,
            Err(refusal) => return output.report(&refusal),
        };
        match output::write(&self.output, Kind::Page, html::write(&each, &overall).as_bytes()) {
            Ok(()) => overall.notes.push(format!("wrote {}", self.output.display())),
            Err(error) => overall.fail(Verdict::Io, output::unwritable(&self.output, error)),
        }
        for (file, report) in &mut each {
            report.details.insert("certificate", file.to_string_lossy().into());
        }
        let reports = each.iter().map(|(_, report)| report);
        if output.is_json() {
            output.json_of_many(&overall, reports);
        } else {
            for (file, report) in &each {
                output.diagnostics_of(&file.to_string_lossy(), report);
            }
            output.summary(&audit::command::table(&each), &overall, reports);
        }
        overall.verdict
    }

    fn audit(&self, search_path: &[PathBuf]) -> Result<Audited, Report> {
        // A mistyped path must not replace a good page.
        for path in &self.certificates {
            let unreadable = |e| Report::failure(Verdict::Io, host::folders::unreadable(path, e));
            path.metadata().map_err(unreadable)?;
        }
        let files = audit::certificates_in(&self.certificates)?;
        output::admit(&[(&self.output, Kind::Page)], &files)
            .map_err(|refusal| Report::failure(Verdict::Io, refusal))?;
        let checkout = self.against.as_ref().map(|folder| Checkout::scan(folder, search_path));
        let checkout = checkout.transpose().map_err(|error| Report::failure(Verdict::Io, error))?;
        Ok(Audit { work: Work::Whole, checkout, expected: &[], policy: &self.policy }.run(files))
    }
}
