//! Untrusted. The `explain` command.

use serde_json::json;

use super::Output;
use crate::MANUAL;
use audit::output::manual::{Page, short};
use checker::Verdict;
use host::report::Report;
use language::Diagnostic;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Such as tlacert::name::unknown, or name::unknown [default: list them all]
    code: Option<String>,
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        let pages: Vec<_> = match &self.code {
            None => MANUAL.pages().collect(),
            Some(code) => match MANUAL.page(code) {
                Some(page) => vec![page],
                None => return output.report(&Report::failure(Verdict::Usage, unknown(code))),
            },
        };
        if output.is_json() {
            let entry = |page: &Page| json!({ "code": page.code, "markdown": page.markdown });
            let mut report = Report::together(&[]);
            report.details.insert("pages", pages.iter().map(entry).collect());
            output.json(&report);
        } else if self.code.is_some() {
            output.write(&pages[0].to_string());
        } else {
            let width = pages.iter().map(|page| page.code.len()).max().unwrap_or(0);
            let line = |page: &Page| format!("{:width$}  {}\n", page.code, page.first_sentence());
            output.write(&pages.iter().map(line).collect::<String>());
        }
        Verdict::Ok
    }
}

fn unknown(code: &str) -> Diagnostic {
    let help = match nearest(code) {
        Some(page) => format!("did you mean `{}`?", page.code),
        None => "`tlacert explain` lists the codes".into(),
    };
    Diagnostic::error("tlacert::usage::code", format!("there is no code `{code}`")).help(help)
}

/// The page that a code is most likely a misspelling or a part of.
fn nearest(code: &str) -> Option<Page> {
    let code = short(code);
    let distance = |page: &Page| {
        let spellings = [short(page.code), page.code.rsplit("::").next().unwrap_or_default()];
        spellings.map(|spelling| strsim::osa_distance(spelling, code)).into_iter().min()
    };
    MANUAL.pages().min_by_key(distance).filter(|page| distance(page) <= Some(code.len() / 3))
}
