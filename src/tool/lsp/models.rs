//! Untrusted. Runs a model for a code lens.
//!
//! A run is a process of its own, since it may take all the memory and never end. It gets the open
//! buffers on its standard input, and exits when that closes, so it cannot outlive the server.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};

use crossbeam_channel::Sender;
use gen_lsp_types::{self as lsp, CodeLens};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::analysis::Analysis;
use super::diagnostics::{self, Placed};
use super::files::{Files, Inputs, Reader, file_name, is_config};
use super::server::Event;
use archive::subject::Subject;
use checker::Verdict;
use host::folders;
use host::report::Report;
use host::watchdog::{self, Bounds, Watch};
use language::source::SourceId;

pub(super) const RUN: &str = "tlacert.runModel";
pub(super) const STOP: &str = "tlacert.stopModel";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Model {
    pub(super) module: PathBuf,
    pub(super) config: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Conclusion {
    pub(super) holds: bool,
    pub(super) summary: String,
    /// As `tlacert explore` prints it.
    pub(super) report: String,
    diagnostics: Vec<Placed>,
}

impl Conclusion {
    /// A run that had to be ended at a bound prints only the verdict.
    fn of(output: std::process::Output) -> Option<Self> {
        if output.status.code() == Some(Verdict::Limit.status().into()) {
            return Some(Self::failure("limit: the run passed its bound on time or memory"));
        }
        serde_json::from_slice(&output.stdout).ok()
    }

    fn failure(summary: &str) -> Self {
        let (summary, report) = (summary.to_owned(), String::new());
        Self { holds: false, summary, report, diagnostics: Vec::new() }
    }
}

enum State {
    /// Dropping the pipe stops the process.
    Running {
        process: u32,
        _pipe: ChildStdin,
    },
    Done(Conclusion),
}

pub(super) struct Models {
    program: PathBuf,
    events: Sender<Event>,
    runs: BTreeMap<Model, (State, Inputs)>,
}

impl Models {
    pub(super) fn new(program: PathBuf, events: Sender<Event>) -> Self {
        Self { program, events, runs: BTreeMap::new() }
    }

    pub(super) fn start(&mut self, files: &Files, model: Model) -> io::Result<()> {
        let inputs = Analysis::of(files, &model.config, Some(&model.module)).inputs;
        let job = serde_json::to_string(&(files, &model))?;
        let mut command = Command::new(&self.program);
        command.args(["lsp", "--run-model"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let Bounds { time, memory } = watchdog::bounds();
        command.args(time.map(|time| format!("--time={}", time.as_secs_f64())));
        command.args(memory.map(|memory| format!("--memory={}", memory.as_u64())));
        let mut child = command.spawn()?;
        let (process, events) = (child.id(), self.events.clone());
        let mut pipe = child.stdin.take().expect("it was asked for");
        std::thread::spawn(move || {
            let output = child.wait_with_output().ok();
            let conclusion = output.and_then(Conclusion::of);
            let _ = events.send(Event::Model(process, conclusion));
        });
        writeln!(pipe, "{job}")?;
        self.runs.insert(model, (State::Running { process, _pipe: pipe }, inputs));
        Ok(())
    }

    pub(super) fn stop(&mut self, model: &Model) {
        self.runs.remove(model);
    }

    /// Nothing for a run that has been stopped.
    pub(super) fn finish(
        &mut self,
        ended: u32,
        conclusion: Option<Conclusion>,
    ) -> Option<&Conclusion> {
        let is_it =
            |state: &State| matches!(state, State::Running { process, .. } if *process == ended);
        let (model, (state, _)) = self.runs.iter_mut().find(|(_, (state, _))| is_it(state))?;
        let mut conclusion =
            conclusion.unwrap_or_else(|| Conclusion::failure("the run ended without a verdict"));
        conclusion.summary = format!("{}: {}", file_name(&model.config), conclusion.summary);
        *state = State::Done(conclusion);
        state.conclusion()
    }

    /// Forgets the verdicts on texts that have changed since, and tells whether there were any.
    pub(super) fn forget_stale(&mut self, files: &Files) -> bool {
        let before = self.runs.len();
        self.runs
            .retain(|_, (state, inputs)| state.conclusion().is_none() || inputs.are_current(files));
        self.runs.len() < before
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = &Placed> {
        let done = self.runs.values().filter_map(|(state, _)| state.conclusion());
        done.flat_map(|conclusion| &conclusion.diagnostics)
    }

    /// One for each model that a file is part of. `open` has the open files.
    pub(super) fn lenses<'a>(
        &self,
        files: &Files,
        analysis: &'a Analysis,
        open: impl Iterator<Item = &'a Analysis>,
    ) -> Vec<CodeLens> {
        let path = &analysis.path;
        let pair =
            |it: &Analysis| Some(Model { module: it.module.clone()?, config: it.path.clone() });
        let mut models: BTreeSet<_> = open.chain([analysis]).filter_map(pair).collect();
        let reader = Reader::new(files, path);
        let listed = reader.manifest.models.iter();
        models.extend(listed.map(|it| Model { module: it.module.clone(), config: it.config() }));
        let namesake = path.with_extension("cfg");
        if !is_config(path)
            && reader.exists(&namesake)
            && models.iter().all(|it| it.config != namesake)
        {
            models.insert(Model { module: path.clone(), config: namesake });
        }
        let header = analysis.parts.first().map_or(analysis.span(0, 0), |module| module.name);
        let own = models.iter().filter(|model| model.module == *path || model.config == *path);
        let lens = |model: &Model| {
            let name = file_name(&model.config);
            let (title, command) = match self.runs.get(model) {
                None => (format!("Run {name}"), RUN),
                Some((State::Running { .. }, _)) => (format!("Stop {name}"), STOP),
                Some((State::Done(conclusion), _)) => (format!("Run {}", conclusion.summary), RUN),
            };
            let arguments = [&model.module, &model.config].map(|path| json!(files.uri(path)));
            let (command, arguments) = (command.to_owned(), Some(arguments.into()));
            CodeLens {
                range: files.encoding.range(&analysis.sources, header),
                command: Some(lsp::Command { title, tooltip: None, command, arguments }),
                data: None,
            }
        };
        own.map(lens).collect()
    }
}

impl State {
    fn conclusion(&self) -> Option<&Conclusion> {
        match self {
            Self::Running { .. } => None,
            Self::Done(conclusion) => Some(conclusion),
        }
    }
}

/// The other end of [`Models::start`].
pub fn run_for_server() -> io::Result<()> {
    let mut job = String::new();
    io::stdin().lock().read_line(&mut job)?;
    let (files, model): (Files, Model) = serde_json::from_str(&job)?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Verdict::Incomplete.status().into());
    });
    let report = explore(&files, &model.module, &model.config).unwrap_or_else(|refusal| refusal);
    let mut findings = String::new();
    let _ = report.write_findings(&mut findings);
    let has_sources = report.sources.iter().next().is_some();
    let placed = report.diagnostics.iter().filter(|_| has_sources).filter_map(|diagnostic| {
        let mut diagnostic = diagnostic.clone();
        if report.trace.is_some() {
            diagnostic.help =
                Some(diagnostic.help.unwrap_or_default() + "\n\n" + findings.trim_end());
        }
        diagnostics::place(&files, &report.sources, SourceId(0), &diagnostic)
    });
    let standing = if report.rechecked == Some(true) { " (rechecked)" } else { "" };
    let conclusion = Conclusion {
        holds: report.verdict == Verdict::Ok,
        summary: report.summary() + standing,
        report: report.to_string(),
        diagnostics: placed.collect(),
    };
    serde_json::to_writer(io::stdout(), &conclusion)?;
    io::stdout().flush()
}

fn explore(files: &Files, module: &Path, config: &Path) -> Result<Report, Report> {
    let (reader, watch) = (Reader::new(files, config), Watch::foreground());
    let read = |path, invalid| reader.read(path).map_err(|error| folders::failure(error, invalid));
    let loaded = language::load(read(module, Verdict::InvalidModule)?, &reader.imports_of(module));
    let subject = Subject::new(folders::report_on(loaded))?.watched_by(&watch.monitor);
    let mut text = read(config, Verdict::InvalidConfig)?;
    if config == module {
        text = language::config::inside(&text).unwrap_or(text);
    }
    // A lens runs one model, so of several values for a constant it takes the first.
    let listed =
        reader.manifest.models.iter().find(|it| it.module == module && it.config() == config);
    if let Some(settings) = listed.and_then(|listed| listed.variants.first()) {
        text = settings.applied_to(text);
    }
    let finding = subject.explore(text, &explorer::Options::default());
    Ok(finding.rechecked(&watch.monitor).report)
}
