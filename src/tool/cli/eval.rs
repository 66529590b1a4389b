//! Untrusted. The `eval` command.

use std::path::PathBuf;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::Output;
use archive::expression::Scope;
use archive::settings::{Constant, Settings};
use archive::subject::{default_config, read_config};
use checker::Verdict;
use host::report::{Report, printable};
use host::watchdog::{self, Watch};
use language::source::{Source, SourceId};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A constant expression [default: read expressions and definitions, one to a line]
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: Option<String>,
    /// Use the definitions of this module too
    #[arg(long, value_name = "M.tla")]
    module: Option<PathBuf>,
    /// The values of its constants [default: M.cfg, if there is one]
    #[arg(long, value_name = "FILE", requires = "module")]
    config: Option<PathBuf>,
    /// Set or replace a constant of the configuration
    #[arg(long = "constant", value_name = "NAME=EXPR", requires = "module")]
    constants: Vec<Constant>,
    /// Seeds operators such as RandomElement
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        match (self.scope(search_path), &self.expression) {
            (Err(refusal), _) => output.report(&refusal),
            (Ok(scope), Some(expression)) => self.evaluate(&scope, expression, output),
            (Ok(scope), None) => self.prompt(scope, output).unwrap_or_else(|error| {
                let unreadable = host::folders::unreadable("standard input".as_ref(), error);
                output.report(&Report::failure(Verdict::Io, unreadable))
            }),
        }
    }

    fn scope<'a>(&'a self, search_path: &'a [PathBuf]) -> Result<Scope<'a>, Report> {
        let namesake = self.module.as_ref().map(|module| default_config(module));
        let config = self.config.clone().or(namesake.filter(|file| file.exists()));
        let config = config.as_deref().map(read_config).transpose()?;
        let settings = Settings { constants: self.constants.clone(), check_deadlock: None };
        Scope::new(self.module.as_deref(), config, settings, search_path)
    }

    fn evaluate(&self, scope: &Scope, expression: &str, output: &Output) -> Verdict {
        let value = scope.evaluate(expression, self.seed, &Watch::foreground().monitor);
        let text = match value {
            Ok(value) => value.to_string(),
            Err(failure) => return output.report(&failure),
        };
        if output.is_json() {
            let mut report = Report::together(&[]);
            report.details.insert("value", text.into());
            return output.report(&report);
        }
        output.write(&(printable(&text) + "\n"));
        Verdict::Ok
    }

    /// The verdict is the worst of all lines, for the sake of a script that pipes them in.
    fn prompt(&self, mut scope: Scope, output: &Output) -> Result<Verdict, ReadlineError> {
        let (mut editor, mut verdict) = (DefaultEditor::new()?, Verdict::Ok);
        loop {
            let line = match editor.readline("tla> ") {
                Err(ReadlineError::Eof) => return Ok(verdict),
                Err(ReadlineError::Interrupted) => continue,
                line => line?,
            };
            if line.trim().is_empty() {
                continue;
            }
            editor.add_history_entry(&line)?;
            verdict = verdict.and(match is_unit(&line).then(|| scope.define(&line)) {
                Some(Ok(())) => Verdict::Ok,
                Some(Err(refusal)) => output.report(&refusal),
                None => self.evaluate(&scope, &line, output),
            });
            if watchdog::is_interrupted() {
                return Ok(verdict);
            }
        }
    }
}

/// Whether the line could stand in a module by itself, as no expression can.
fn is_unit(line: &str) -> bool {
    let module = Source::new("M.tla", None, &format!("---- MODULE M ----\n{line}\n===="));
    language::syntax::parse(SourceId(0), &module.text, 0).errors.is_empty()
}
