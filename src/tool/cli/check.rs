//! Untrusted. The `check` command.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::Output;
use archive::{Check, Checked, Expected, Finished, Origin, Row};
use checker::Verdict;
use host::report::{Report, printable};

pub(super) fn run(check: &Check, output: &Output, search_path: &[PathBuf]) -> Verdict {
    output.about(check.first_path());
    let starting = |file: &Path| {
        if std::io::stderr().is_terminal() {
            output.remark(&format!("checking {}\n", printable(&file.to_string_lossy())));
        }
    };
    // How many diagnostics of each job are shown already.
    let mut shown = Vec::new();
    let finished = |job: Finished| {
        shown.push(job.report.diagnostics.len());
        show(&job, output);
    };
    let Checked { mut each, overall } = match check.run(search_path, starting, finished) {
        Ok(checked) => checked,
        Err(refusal) => return output.report(&refusal),
    };
    if output.annotates() {
        each.retain(|(row, report)| !row.fails_as_expected(report));
    }
    if output.is_json() {
        each.iter_mut().for_each(|(row, report)| add_details(row, report));
        output.json_of_many(&overall, each.iter().map(|(_, report)| report));
        return overall.verdict;
    }
    for ((row, report), shown) in each.iter_mut().zip(shown) {
        report.diagnostics.drain(..shown);
        if !row.fails_as_expected(report) {
            output.diagnostics_of(&row.file.to_string_lossy(), report);
        }
    }
    let heading = ["file", "verdict", "size", "certificate", "time"].map(String::from).into();
    let rows: Vec<_> = [heading].into_iter().chain(each.iter().map(cells)).collect();
    output.summary(&rows, &overall, each.iter().map(|(_, report)| report));
    overall.verdict
}

/// A line on standard error in every format. As text, what is wrong comes before it.
fn show(&Finished { number, total, row, report, verdict }: &Finished, output: &Output) {
    let is_expected = row.fails_as_expected(report);
    if !output.is_json() && !is_expected {
        output.diagnostics_of(&row.file.to_string_lossy(), report);
        if report.trace.is_some() && report.verdict != Verdict::Ok {
            let mut quiet = report.clone();
            quiet.diagnostics.clear();
            output.findings(&quiet);
        }
    }
    let expect = row.job.as_ref().map(|job| job.expect.verdict).filter(|&it| it != Expected::Ok);
    let verdict = match (verdict, expect) {
        (None, _) => "waits for linking".to_owned(),
        (Some(verdict), None) => verdict.to_string(),
        (Some(verdict), Some(_)) if is_expected => format!("{verdict} (expected)"),
        (Some(verdict), Some(expect)) if expect.name() == verdict.name() => {
            format!("{verdict} (not the expected one)")
        }
        (Some(verdict), Some(expect)) => format!("{verdict} (`{}` is expected)", expect.name()),
    };
    let size = report.size().map_or(String::new(), |size| format!(", {size}"));
    let line = format!("[{number}/{total}] {}: {verdict}{size}", row.name());
    output.remark(&(printable(&line).replace('\n', "?") + "\n"));
}

fn cells((row, report): &(Row, Report)) -> Vec<String> {
    let excuse = if row.fails_as_expected(report) { " (expected)" } else { "" };
    let origin = match report.details.get("searched") {
        Some(count) if row.origin == Origin::Updated => {
            format!("{} ({count} searched)", row.origin)
        }
        _ => row.origin.to_string(),
    };
    vec![
        row.name(),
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
        details.insert("expected", job.expect.verdict.name().into());
        let settings = Some(&job.settings).filter(|settings| !settings.is_empty());
        details.extend(settings.map(|settings| ("settings", settings.to_string().into())));
    }
}
