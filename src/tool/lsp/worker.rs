//! Untrusted. A process that does one long job for the server.
//!
//! A job may take all the memory and never end, so it is kept apart. The worker gets the job and the
//! open buffers on its standard input, and exits when that closes, so it cannot outlive the server.
//! It writes its news as lines of JSON.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::evaluation::Selection;
use super::files::Files;
use super::models::{self, Model};
use super::server::Event;
use super::{exploration, rewrites, rewriting};
use checker::Verdict;
use host::report::Report;
use host::watchdog::{self, Bounds, Watch};
use language::{Monitor, Progress, Severity};

/// How often a worker says how far it is.
const HEARTBEAT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Explore(Model),
    /// Finds the models that these configurations and manifests make.
    Survey(Vec<PathBuf>),
    Rewrite(rewrites::Request),
    Evaluate(Selection),
}

#[derive(Serialize, Deserialize)]
pub(super) enum News {
    Progress(String),
    /// The job's result, or why it has none.
    Ended(Result<Value, String>),
}

/// Dropping it stops the process.
pub(super) struct Worker {
    _pipe: ChildStdin,
}

impl Worker {
    /// Its news comes as events with this `number`.
    pub(super) fn start(
        program: &Path,
        work: (&Files, &Job),
        number: u32,
        events: Sender<Event>,
    ) -> io::Result<Self> {
        let work = serde_json::to_string(&work)?;
        let mut command = Command::new(program);
        command.args(["lsp", "--run-model"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let Bounds { time, memory } = watchdog::bounds();
        command.args(time.map(|time| format!("--time={}", time.as_secs_f64())));
        command.args(memory.map(|memory| format!("--memory={}", memory.as_u64())));
        let mut child = command.spawn()?;
        let mut pipe = child.stdin.take().expect("it was asked for");
        let tell = move |news| _ = events.send(Event::Worker(number, news));
        std::thread::spawn(move || listen(child, tell));
        writeln!(pipe, "{work}")?;
        Ok(Self { _pipe: pipe })
    }
}

fn listen(mut child: Child, tell: impl Fn(News)) {
    let lines = BufReader::new(child.stdout.take().expect("it was asked for")).lines();
    let mut result = None;
    for news in lines.map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok()) {
        match news {
            News::Ended(outcome) => result = Some(outcome),
            progress => tell(progress),
        }
    }
    // A worker that had to be ended at a bound leaves only its status.
    let why = match child.wait().ok().and_then(|status| status.code()) {
        Some(code) if code == i32::from(Verdict::Limit.status()) => {
            "limit: the run passed its bound on time or memory"
        }
        _ => "the run ended without a verdict",
    };
    tell(News::Ended(result.unwrap_or_else(|| Err(why.to_owned()))));
}

/// The other end of [`Worker::start`].
pub fn run_for_server() -> io::Result<()> {
    let mut work = String::new();
    io::stdin().lock().read_line(&mut work)?;
    let (files, job): (Files, Job) = serde_json::from_str(&work)?;
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(Verdict::Incomplete.status().into());
    });
    let (watch, (remarks, heard)) = (Watch::foreground(), crossbeam_channel::unbounded());
    let (monitor, watched) = (&watch.monitor, watch.monitor.clone());
    std::thread::spawn(move || report_progress(&watched, &heard));
    let remark = |text: String| _ = remarks.send(text);
    let result = match job {
        Job::Explore(model) => Ok(json!(exploration::explore(&files, &model, monitor))),
        Job::Survey(paths) => Ok(models::survey(&files, &paths)),
        Job::Rewrite(it) => rewriting::perform(&files, &it, monitor, &remark).map(|it| json!(it)),
        Job::Evaluate(selection) => selection.evaluate(&files, monitor),
    };
    drop(watch);
    write(&News::Ended(result))
}

/// A remark stands in place of the monitor's count until that moves on.
fn report_progress(monitor: &Monitor, remarks: &Receiver<String>) -> io::Result<()> {
    let mut told = Progress::Starting;
    loop {
        let message = match remarks.recv_timeout(HEARTBEAT) {
            Ok(remark) => remark,
            Err(RecvTimeoutError::Timeout) if monitor.progress() == told => continue,
            Err(RecvTimeoutError::Timeout) => monitor.progress().to_string(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        told = monitor.progress();
        write(&News::Progress(message))?;
    }
}

fn write(news: &News) -> io::Result<()> {
    let (line, mut output) = (serde_json::to_string(news)?, io::stdout().lock());
    writeln!(output, "{line}")?;
    output.flush()
}

/// Why a job failed, for a message: the first error and its help.
pub(super) fn complaint(report: &Report) -> String {
    let error = report.diagnostics.iter().find(|it| it.severity == Severity::Error);
    match error.map(|error| (&error.message, &error.help)) {
        Some((message, Some(help))) => format!("{message}: {help}"),
        Some((message, None)) => message.clone(),
        None => report.summary(),
    }
}
