//! Speaks the protocol to `tlacert lsp`: times its answers to edits, watches its memory, and opens
//! modules that have been cut short.
//!
//! `docs/editor.md` says how to run it and what it measures.

#[path = "../tests/lsp/client.rs"]
mod client;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::time::Instant;

use clap::Parser;
use client::Client;
use serde_json::{Value, json};
use sysinfo::{Pid, ProcessesToUpdate, System};

const DIAGNOSTICS: &str = "textDocument/publishDiagnostics";

#[derive(Parser)]
struct Arguments {
    /// Edit the proofs of this module
    #[arg(value_name = "M.tla", default_value = "proofs/DetectionProof.tla")]
    module: PathBuf,
    /// Instead, open each module under this folder, cut off at ten seeded places
    #[arg(long, value_name = "DIR")]
    cut: Option<PathBuf>,
    /// Also look for modules in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let met = match &arguments.cut {
        Some(folder) => cut_modules(&arguments, folder),
        None => {
            let met =
                [diagnostics, statuses, memory].map(|it| it(&mut Session::settled(&arguments)));
            met.iter().all(|&met| met)
        }
    };
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Server {
    process: Child,
    client: Client,
}

impl Server {
    fn start(arguments: &Arguments) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tlacert"));
        command.arg("lsp").args(arguments.include.iter().flat_map(|it| [Path::new("-I"), it]));
        let (process, connection) = client::spawn(&mut command);
        let options =
            json!({ "capabilities": {}, "initializationOptions": { "proofSteps": true } });
        Self { process, client: Client::new(connection, options) }
    }

    fn megabytes(&self) -> f64 {
        let (pid, mut system) = (Pid::from_u32(self.process.id()), System::new());
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
        system.process(pid).expect("the server is running").memory() as f64 / 1e6
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.client.shut_down();
            assert!(self.process.wait().unwrap().success());
        }
    }
}

fn read(path: &Path) -> (String, String) {
    let text = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    (client::uri(&path.canonicalize().unwrap()), String::from_utf8_lossy(&text).into_owned())
}

/// A server that has a module open, and has nothing left to prove.
struct Session {
    server: Server,
    uri: String,
    text: String,
    steps: Vec<Step>,
}

/// A step that is proved by a `BY` or an `OBVIOUS`.
#[derive(Clone)]
struct Step {
    /// Its place among the markers.
    index: usize,
    /// The bytes of that keyword.
    keyword: std::ops::Range<usize>,
}

impl Session {
    fn settled(arguments: &Arguments) -> Self {
        let (mut server, (uri, text)) = (Server::start(arguments), read(&arguments.module));
        let version = server.client.open(&uri, &text);
        let markers = server.client.settled(&uri, version);
        let line = |position: &Value| position["line"].as_u64().unwrap() as usize;
        let offset = |lines| text.split_inclusive('\n').take(lines).map(str::len).sum::<usize>();
        let step = |(index, marker): (usize, &Value)| {
            let (start, end) = (line(&marker["range"]["start"]), line(&marker["range"]["end"]) + 1);
            let own = &text[offset(start)..offset(end)];
            let keyword =
                ["BY ONLY", "BY", "OBVIOUS"].iter().find_map(|it| Some((own.find(it)?, it.len())));
            keyword.map(|(at, length)| Step {
                index,
                keyword: offset(start) + at..offset(start) + at + length,
            })
        };
        let steps: Vec<_> = markers.iter().enumerate().filter_map(step).collect();
        assert!(!steps.is_empty(), "the module has no proof to edit");
        Self { server, uri, text, steps }
    }

    /// Sends the module with one more fact cited in one step.
    fn cite(&mut self, step: &Step, fact: &str) -> i32 {
        let (before, after) = (&self.text[..step.keyword.start], &self.text[step.keyword.end..]);
        let keyword = &self.text[step.keyword.clone()];
        let proof = match keyword {
            "OBVIOUS" => format!("BY {fact}"),
            _ if after.trim_start().starts_with("DEF") => format!("{keyword} {fact}"),
            _ => format!("{keyword} {fact},"),
        };
        self.server.client.heard.clear();
        self.server.client.change(&self.uri, &[before, &proof, after].concat())
    }

    /// Gives a step an obligation that the server has never seen, and waits for its status.
    fn reprove(&mut self, step: &Step, serial: usize) -> (i32, bool) {
        let version = self.cite(step, &format!("{serial} = {serial}"));
        let status = |it: &Value| it["steps"][step.index]["status"].clone();
        let is_decided = |it: &Value| {
            it["version"] == version
                && (it["busy"] == false || status(it) == "proved" || status(it) == "failed")
        };
        let decided = self.server.client.latest("tlacert/proofSteps", |_| true, is_decided);
        assert_ne!(status(&decided), "pending", "the edit made the module invalid");
        (version, status(&decided) == "proved")
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Prints the times, and gives the median and the longest.
fn summarise(what: &str, mut times: Vec<f64>) -> (f64, f64) {
    times.sort_by(f64::total_cmp);
    let [median, most, longest] =
        [50, 95, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{what}: median {median:.0} ms, 95th percentile {most:.0} ms, longest {longest:.0} ms, over {} edits",
        times.len()
    );
    (median, longest)
}

fn diagnostics(session: &mut Session) -> bool {
    let faults = [("syntax", ")", "tlacert::syntax::"), ("name", "noSuchName", "tlacert::name::")];
    let steps = session.steps.clone();
    let longest = faults.map(|(kind, fact, code)| {
        let time = |step: &Step| {
            milliseconds(|| {
                let version = session.cite(step, fact);
                let sent = session.server.client.on_version(DIAGNOSTICS, &session.uri, version);
                let codes = sent["diagnostics"].as_array().unwrap().iter().map(|it| &it["code"]);
                assert!(codes.flat_map(Value::as_str).any(|it| it.starts_with(code)), "{sent}");
            })
        };
        summarise(&format!("{kind} diagnostics"), steps.iter().map(time).collect()).1
    });
    longest.iter().all(|&longest| longest <= 100.0)
}

fn statuses(session: &mut Session) -> bool {
    let (steps, mut proved) = (session.steps.clone(), 0);
    let time = |step: &Step| {
        milliseconds(|| proved += usize::from(session.reprove(step, 1000 + step.index).1))
    };
    let (median, _) = summarise("status of the edited step", steps.iter().map(time).collect());
    println!("  of which {proved} were proved");
    median <= 500.0
}

fn memory(session: &mut Session) -> bool {
    let (steps, mut random, mut edits) = (session.steps.clone(), fastrand::Rng::with_seed(1), 0);
    let [early, late] = [10, 1000].map(|total| {
        let mut version = 0;
        while edits < total {
            edits += 1;
            version = session.reprove(&steps[random.usize(..steps.len())], 1000 + edits).0;
        }
        session.server.client.settled(&session.uri, version);
        session.server.megabytes()
    });
    println!("resident memory: {early:.0} MB after 10 edits, {late:.0} MB after 1,000");
    late <= 2.0 * early
}

/// A fault that the server contains counts as a crash too.
fn cut_modules(arguments: &Arguments, folder: &Path) -> bool {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let modules = files.filter(|file| file.path().extension().is_some_and(|it| it == "tla"));
    let (mut server, mut random) = (Server::start(arguments), fastrand::Rng::with_seed(1));
    let (client, mut cuts, mut crashes) = (&mut server.client, 0, 0);
    for module in modules {
        let (uri, text) = read(module.path());
        for _ in 0..10 {
            let cut: String = text.chars().take(random.usize(..=text.chars().count())).collect();
            let version = client.open(&uri, &cut);
            client.on_version("tlacert/proofSteps", &uri, version);
            let end = json!({ "line": cut.matches('\n').count(), "character": u16::MAX });
            let place = json!({ "textDocument": { "uri": uri }, "position": end, "range": { "start": end, "end": end } });
            let requests = [
                "documentSymbol",
                "foldingRange",
                "hover",
                "definition",
                "completion",
                "codeAction",
            ];
            let answers =
                requests.map(|it| client.ask(&format!("textDocument/{it}"), place.clone()));
            let complained = client.heard.drain(..).any(|it| it.method == "window/showMessage");
            if complained || answers.iter().any(Result::is_err) {
                println!("crash: {} cut after {} bytes", module.path().display(), cut.len());
                crashes += 1;
            }
            client.close(&uri);
            cuts += 1;
        }
    }
    println!("{crashes} crashes in {cuts} cuts of {} modules", cuts / 10);
    cuts > 0 && crashes == 0
}
