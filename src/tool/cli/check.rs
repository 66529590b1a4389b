//! Untrusted. The `check` command.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::Output;
use archive::{Check, Checked, Origin, Row};
use checker::Verdict;
use host::report::{Report, printable};

pub(super) fn run(check: &Check, output: &Output, search_path: &[PathBuf]) -> Verdict {
    let starting = |file: &Path| {
        if std::io::stderr().is_terminal() {
            output.remark(&format!("checking {}\n", printable(&file.to_string_lossy())));
        }
    };
    let Checked { mut each, overall } = match check.run(search_path, starting) {
        Ok(checked) => checked,
        Err(refusal) => return output.report(&refusal),
    };
    if output.annotates() {
        each.retain(|(row, report)| !fails_as_expected(row, report));
    }
    if output.is_json() {
        each.iter_mut().for_each(|(row, report)| add_details(row, report));
        output.json_of_many(&overall, each.iter().map(|(_, report)| report));
        return overall.verdict;
    }
    for (row, report) in each.iter().filter(|(row, report)| !fails_as_expected(row, report)) {
        output.diagnostics_of(&row.file.to_string_lossy(), report);
        if report.trace.is_some() && report.verdict != Verdict::Ok {
            let mut quiet = report.clone();
            quiet.diagnostics.clear();
            output.findings(&quiet);
        }
    }
    let heading = ["file", "verdict", "size", "certificate", "time"].map(String::from).into();
    let rows: Vec<_> = [heading].into_iter().chain(each.iter().map(cells)).collect();
    output.summary(&rows, &overall, each.iter().map(|(_, report)| report));
    overall.verdict
}

fn fails_as_expected(row: &Row, report: &Report) -> bool {
    let expected = row.job.as_ref().is_some_and(|job| job.expect.is_met_by(report.verdict));
    expected && report.verdict != Verdict::Ok
}

fn cells((row, report): &(Row, Report)) -> Vec<String> {
    let excuse = if fails_as_expected(row, report) { " (expected)" } else { "" };
    let origin = match report.details.get("searched") {
        Some(count) if row.origin == Origin::Updated => {
            format!("{} ({count} searched)", row.origin)
        }
        _ => row.origin.to_string(),
    };
    let property = row.job.as_ref().and_then(|job| job.property.as_ref());
    let property = property.map_or(String::new(), |name| format!(" ({name})"));
    vec![
        format!("{}{property}", row.file.display()),
        format!("{}{excuse}", report.verdict),
        report.size().unwrap_or_default(),
        origin,
        format!("{:.2} s", row.time.as_secs_f64()),
    ]
}

fn add_details(row: &Row, report: &mut Report) {
    let path = |path: &Path| serde_json::Value::from(path.to_string_lossy());
    let details = &mut report.details;
    details.insert("file", path(&row.file));
    details.insert("origin", row.origin.to_string().into());
    details.insert("seconds", row.time.as_secs_f64().into());
    if let Some(job) = &row.job {
        details.insert("module", path(&job.module));
        details.insert("certificate", path(&job.certificate));
        details.extend(job.property.clone().map(|name| ("property", name.into())));
        details.insert("expected", job.expect.name().into());
    }
}
