//! Untrusted. The command `tlacert tlc`: TLC's command line, messages and exit statuses, around the
//! search and the recheck of `explore`.
//!
//! A `session` listens to the search, and `ending` turns the rechecked report into messages.

mod arguments;
mod behavior;
mod console;
mod dump;
mod ending;
mod findings;
mod model_files;
mod parsing;
mod place;
mod session;
mod statistics;
mod trace_file;
mod values;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use archive::store::{self, Clash};
use archive::subject::{Finding, Subject};
use checker::Verdict;
use evidence::output::Kind;
use host::report::Report;
use host::watchdog::{self, Watch};
use host::workers;
use language::source::Source;
use language::{Monitor, Progress};

use arguments::Arguments;
use console::{Code, Console, Style, now};
use findings::OTHER_ERROR;
use parsing::explained;
use session::{ProgressLines, Session};
use statistics::plural;

/// TLC's status for a wrong command line.
const WRONG_USAGE: i32 = 1;
/// TLC's default for `-depth`.
const STEPS: u32 = 100;

/// Runs the command on the words after `tlc`.
pub fn main(words: Vec<OsString>) -> ! {
    let is_marked = words.iter().any(|word| word == "-tool");
    let console = Console::new(Style { is_marked, ..Style::default() });
    let arguments = Arguments::parse(words).unwrap_or_else(|why| {
        console.say(version());
        console.say(
            Code::CommandLine
                .error(format!("{why}\nUsage: tlacert tlc [-help] [-option] inputfile")),
        );
        std::process::exit(WRONG_USAGE)
    });
    if arguments.wants_help {
        console.line(include_str!("usage.txt").trim_end());
        std::process::exit(0);
    }

    let session = Arc::new(Session::new(arguments));
    let (last, printer) = (session.clone(), session.clone());
    watchdog::install(session.arguments.bounds, move |report| {
        last.end(report.clone(), Progress::Starting);
        last.say_finished();
    });
    watchdog::set_gauge(ProgressLines(session.clone()));
    explorer::set_printer(move |line| printer.print(line));
    session.console.say(version());
    let mut status = match workers::pool(session.arguments.workers).build_global() {
        Ok(()) => rayon::scope(|_| run(&session)),
        Err(error) => session.end(workers::refusal(error), Progress::Starting),
    };
    session.say_finished();
    if let Some(error) = session.console.failure.get() {
        eprintln!("cannot write the report: {error}");
        status = status.max(Verdict::Io.status());
    }
    if watchdog::is_interrupted() {
        watchdog::exit(Verdict::Limit);
    }
    std::process::exit(status.into())
}

fn version() -> console::Message {
    let version = env!("CARGO_PKG_VERSION");
    Code::Version.plain(format!("tlacert {version}, with the command line and the messages of TLC"))
}

/// Gives the exit status.
fn run(session: &Arc<Session>) -> u8 {
    let Session { arguments, console, .. } = &**session;
    session.say_mode();
    let watch = Watch::foreground();
    let (subject, config) = match (session.load(), arguments.read_config()) {
        (Some(subject), Ok(config)) => {
            (subject.watched_by(&watch.monitor).with_access(&archive::Access::like_tlc()), config)
        }
        (None, Ok(_)) => return Verdict::InvalidModule.status(),
        (_, Err(refusal)) => {
            refusal
                .diagnostics
                .iter()
                .for_each(|it| console.say(Code::ConfigUnreadable.error(explained(it))));
            return OTHER_ERROR;
        }
    };
    if let Err(refusal) = session.admit(&subject, &config) {
        refusal.diagnostics.iter().for_each(|it| console.say(Code::General.error(explained(it))));
        return refusal.verdict.status();
    }
    if arguments.recovers {
        console.say(Code::General.warning("-recover has no effect: the search starts afresh."));
    }
    let finding = subject.explore(config, &options(session));
    let reached = watch.monitor.progress();
    let is_cut_short = watch.monitor.is_cancelled();
    let report = recheck(finding, arguments.certificate.as_deref(), &watch.monitor);
    drop(watch);
    session.end(report, if is_cut_short { reached } else { Progress::Starting })
}

fn options(session: &Arc<Session>) -> explorer::Options {
    let Arguments { simulation, depth, keep_going, .. } = &session.arguments;
    let count = simulation.as_ref().map(|simulation| {
        let workers = rayon::current_num_threads() as u64;
        let all = simulation.behaviors.map_or(u64::MAX, |each| each.get().saturating_mul(workers));
        u32::try_from(all).unwrap_or(u32::MAX)
    });
    explorer::Options {
        keep_going: *keep_going,
        safety_first: session.arguments.safety_first,
        simulate: simulation.is_some(),
        depth: Some(depth.unwrap_or(STEPS).saturating_add(1)),
        count,
        seed: session.adjusted_seed(),
        listener: Some(session.clone()),
        ..explorer::Options::default()
    }
}

fn recheck(finding: Finding, file: Option<&Path>, monitor: &Monitor) -> Report {
    let recheck = |finding: Finding| finding.rechecked(monitor);
    let clash =
        if finding.report.verdict == Verdict::Ok { Clash::Replace } else { Clash::SetAside };
    match file {
        Some(file) => store::save_and_recheck(finding, file, clash, recheck).report,
        None => recheck(finding).report,
    }
}

impl Session {
    fn say_mode(&self) {
        let (code, mode) = match self.arguments.simulation {
            Some(_) => (Code::Simulating, "Random Simulation"),
            None => (Code::ModelChecking, "breadth-first search Model-Checking"),
        };
        let (seed, workers) = (self.seed, rayon::current_num_threads() as u64);
        let (s, process) = (plural(workers), std::process::id());
        self.console.say(code.plain(format!(
            "Running {mode} with seed {seed} with {workers} worker{s} [pid: {process}]."
        )));
    }

    fn say_finished(&self) {
        self.console.say(statistics::finished(self.start.elapsed(), self.console.style.is_marked));
    }

    fn load(&self) -> Option<Subject> {
        // Editors know the parser's output by these two lines.
        let mark = |message| self.console.style.is_marked.then(|| self.console.say(message));
        mark(Code::ParsingStart.plain("Starting SANY..."));
        let (mut report, spec) = self.arguments.load();
        parsing::transcript(&report).iter().for_each(|line| self.console.line(line));
        mark(Code::ParsingEnd.plain("SANY finished."));
        self.console.say(Code::Starting.plain(format!("Starting... ({})", now())));
        report.diagnostics.clear();
        if spec.is_none() {
            self.console.say(Code::ParsingFailed.error("Parsing or semantic analysis failed."));
        }
        Subject::new((report, spec)).ok()
    }

    fn admit(&self, subject: &Subject, config: &Source) -> Result<(), Report> {
        let Arguments { dump, trace_files, user_file, certificate, .. } = &self.arguments;
        let first_behavior = self.simulation_file(0);
        let states =
            trace_files.iter().map(|(_, file)| file).chain(dump.iter().map(|dump| &dump.file));
        let mut outputs =
            Vec::from_iter(states.chain(&first_behavior).map(|file| (&**file, Kind::States)));
        outputs.extend(user_file.as_deref().map(|file| (file, Kind::Log)));
        outputs.extend(certificate.as_deref().map(|file| (file, Kind::Certificate)));
        subject.admit(&outputs, Some(config))
    }
}
