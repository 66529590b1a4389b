//! Untrusted. The `explain` command.

use serde_json::json;

use super::Output;
use crate::explain::Page;
use crate::report::{Diagnostic, Report, Verdict};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Such as tlacert::name::unknown, or name::unknown [default: list them all]
    code: Option<String>,
}

impl Args {
    pub(super) fn run(&self, output: &Output) -> Verdict {
        let pages: Vec<_> = match &self.code {
            None => Page::all().collect(),
            Some(code) => match Page::named(code) {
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
    let help = match Page::nearest(code) {
        Some(page) => format!("did you mean `{}`?", page.code),
        None => "`tlacert explain` lists the codes".into(),
    };
    Diagnostic::error("tlacert::usage::code", format!("there is no code `{code}`")).help(help)
}
