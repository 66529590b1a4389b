//! Trusted. Prints reports: results to standard output, and diagnostics to standard error.

mod annotation;
mod github;
pub mod manual;
mod sarif;
mod short;

use std::fmt::Write as _;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::Value;

use annotation::{Style, annotations};
use checker::Verdict;
use host::report::{Report, printable};
use host::watchdog::aside;
use manual::Manual;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object on standard output
    Json,
    /// A line for each diagnostic: `file:line:column: message`
    Short,
    /// A SARIF 2.1.0 log
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub struct Output {
    format: Format,
    manual: Manual,
    colour: bool,
    /// The first failure to write a result.
    failure: OnceLock<std::io::Error>,
    /// What the command was given.
    input: OnceLock<PathBuf>,
}

impl Output {
    pub fn new(format: Format, manual: Manual) -> Self {
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self {
            format,
            manual,
            colour: !plain && !dumb && std::io::stderr().is_terminal(),
            failure: OnceLock::new(),
            input: OnceLock::new(),
        }
    }

    /// Names the place of a diagnostic that has no other, for a format that needs one.
    pub fn about(&self, input: &Path) {
        self.input.get_or_init(|| input.into());
    }

    /// Whether the report is one piece of output for a program, and so is written only at the end.
    pub fn is_json(&self) -> bool {
        self.format != Format::Text
    }

    /// Whether the format holds the diagnostics alone.
    pub fn annotates(&self) -> bool {
        !matches!(self.format, Format::Text | Format::Json)
    }

    /// The diagnostics of each input and of the whole, in a format that [annotates](Self::annotates).
    fn annotate<'a>(&self, overall: &'a Report, each: impl Iterator<Item = &'a Report>) {
        let reports: Vec<_> = each.chain([overall]).collect();
        let all = |style| Vec::from_iter(annotations(&reports, style));
        let input = self.input.get().map_or(Path::new("."), PathBuf::as_path);
        match self.format {
            Format::Text | Format::Json => {}
            Format::Short => self.write(&short::write(all(Style::Terminal))),
            Format::Sarif => {
                self.json(&sarif::write(all(Style::Review), input, overall.verdict, self.manual));
            }
            Format::Github => self.write(&github::write(all(Style::Review))),
        }
        self.remark(&verdict_line(overall));
    }

    /// A reader that has seen enough and closed the pipe does not change the verdict.
    pub fn write(&self, text: &str) {
        let mut stdout = std::io::stdout().lock();
        if let Err(error) =
            aside(|| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.failure.get_or_init(|| error);
        }
    }

    /// Writes to standard error, where a failure has nowhere to be reported.
    pub fn remark(&self, text: &str) {
        let _ = aside(|| std::io::stderr().write_all(text.as_bytes()));
    }

    pub fn json(&self, value: &impl serde::Serialize) {
        let text = serde_json::to_string(value).expect("a report has only strings as keys");
        // JSON allows some control codes unescaped, and it too may be read on a terminal.
        let mut escaped = String::with_capacity(text.len() + 1);
        for c in text.chars() {
            match c.is_control() {
                true => escaped += &format!("\\u{:04x}", u32::from(c)),
                false => escaped.push(c),
            }
        }
        self.write(&(escaped + "\n"));
    }

    pub fn diagnostics(&self, report: &Report) {
        self.remark(&report.rendered_diagnostics(self.colour));
    }

    /// The diagnostics and the findings, without the verdict.
    pub fn findings(&self, report: &Report) {
        self.diagnostics(report);
        let mut text = String::new();
        let _ = report.write_findings(&mut text);
        self.write(&text);
    }

    /// The digest and the verdict.
    pub fn conclusion(&self, report: &Report) {
        let mut text = String::new();
        if let Some(digest) = report.digest {
            let _ = writeln!(text, "digest      {digest}");
        }
        self.write(&(text + &verdict_line(report)));
    }

    pub fn report(&self, report: &Report) -> Verdict {
        if self.annotates() {
            self.annotate(report, std::iter::empty());
        } else if self.is_json() {
            self.json(report);
        } else {
            self.findings(report);
            self.conclusion(report);
        }
        report.verdict
    }

    /// Names the input that the diagnostics are about, if there are any.
    pub fn diagnostics_of(&self, name: &str, report: &Report) {
        if !report.diagnostics.is_empty() {
            self.remark(&format!("{}:\n", printable(name)));
            self.diagnostics(report);
        }
    }

    /// One object for several inputs. It lists each under `results`, and all their steps, theorems
    /// and diagnostics where the object for one input has them.
    pub fn json_of_many<'a>(&self, overall: &'a Report, each: impl Iterator<Item = &'a Report>) {
        if self.annotates() {
            return self.annotate(overall, each);
        }
        let object = |report| serde_json::to_value(report).expect("a report is an object");
        let (mut whole, results) = (object(overall), Vec::from_iter(each.map(object)));
        for field in ["steps", "theorems", "diagnostics"] {
            let lists = results.iter().chain([&whole]).filter_map(|part| part[field].as_array());
            whole[field] = lists.flatten().cloned().collect::<Value>();
        }
        whole["results"] = results.into();
        self.json(&whole);
    }

    /// A table with aligned columns, what is still taken on trust, and the verdict on all.
    pub fn summary<'a>(
        &self,
        rows: &[Vec<String>],
        overall: &Report,
        each: impl Iterator<Item = &'a Report>,
    ) {
        let width = |column| {
            rows.iter()
                .map(|row: &Vec<String>| {
                    row.get(column).map_or(0, |cell: &String| cell.chars().count())
                })
                .max()
        };
        let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).filter_map(width).collect();
        let mut text = String::new();
        for row in rows {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            let line = printable(&cells.collect::<String>()).replace(['\n', '\t'], "?");
            let _ = writeln!(text, "{}", line.trim_end());
        }
        self.write(&(text + "\n"));
        let theorems = each.flat_map(|report| report.theorems.iter().cloned());
        let mut overall = overall.clone();
        overall.theorems = theorems.collect();
        self.report(&overall);
    }

    /// The verdict of the run, given that its results had to be written.
    pub fn finish(&self, verdict: Verdict) -> Verdict {
        let Some(error) = self.failure.get() else { return verdict };
        self.remark(&format!("cannot write the report: {error}\n"));
        verdict.and(Verdict::Io)
    }
}

fn verdict_line(report: &Report) -> String {
    let standing = match (report.rechecked, report.verdict) {
        (None, _) | (_, Verdict::Rejected) => "",
        (Some(true), _) => " (rechecked)",
        (Some(false), _) => " (not rechecked)",
    };
    format!("{}{standing}\n", report.summary())
}
