//! Times tlacert beside the commands that `TLC` and `TLAPM` name, on the files that it is given.
//!
//! `docs/performance.md` says how to run it and what it measures.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use clap::Parser;
use wait4::Wait4;

const TLACERT: &str = env!("CARGO_BIN_EXE_tlacert");
const RECHECK: &str = env!("CARGO_BIN_EXE_tlacert-recheck");

#[derive(Parser)]
struct Arguments {
    /// `M.cfg` or `M.tla:Other.cfg` is a model to explore, and `M.tla` a module to prove
    #[arg(value_name = "CASE", default_values = ["benches/Counters.tla:Small.cfg", "proofs/Even.tla"])]
    cases: Vec<String>,
    /// Also look for modules in this folder
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// For tlacert and for TLC [default: every core]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
    /// Run each command this often, and take the median time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The cost of the whole process, and what it wrote. It must succeed.
fn measure(words: &[OsString], folder: &Path, runs: u16) -> Outcome<(Cost, Vec<u8>)> {
    let (output, mut costs) = (tempfile::NamedTempFile::new()?, Vec::new());
    for _ in 0..runs {
        // An argument `{}` is a folder that is empty on each run.
        let scratch = tempfile::tempdir()?;
        let arguments = words[1..]
            .iter()
            .map(|word| if word == "{}" { scratch.path().as_os_str() } else { word });
        let mut command = Command::new(&words[0]);
        command.args(arguments).current_dir(folder).stdin(Stdio::null()).stderr(Stdio::null());
        command.stdout(std::fs::File::create(output.path())?);
        let start = Instant::now();
        let usage = command.spawn().map_err(|error| format!("{command:?}: {error}"))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        if !usage.status.success() {
            return Err(format!("{command:?}: {}", usage.status).into());
        }
        costs.push(Cost { seconds, megabytes: usage.rusage.maxrss as f64 / f64::from(1 << 20) });
    }
    costs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    Ok((costs[costs.len() / 2], std::fs::read(output.path())?))
}

fn words<const N: usize>(parts: [&dyn AsRef<std::ffi::OsStr>; N]) -> Vec<OsString> {
    parts.iter().map(Into::into).collect()
}

/// Prints one row. Gives the peer's costs over tlacert's, if there is a peer.
fn compare(case: &str, arguments: &Arguments) -> Outcome<Option<[f64; 4]>> {
    let (module, config) =
        match case.rsplit_once(':').filter(|(module, _)| module.ends_with(".tla")) {
            Some((module, config)) => (Path::new(module).to_owned(), Some(config.as_ref())),
            None => (
                Path::new(case).with_extension("tla"),
                Path::new(case).file_name().filter(|_| case.ends_with(".cfg")),
            ),
        };
    let module = module.canonicalize().map_err(|error| format!("{}: {error}", module.display()))?;
    let (folder, name) = module.parent().zip(module.file_name()).ok_or("that is not a file")?;
    let mut include = Vec::new();
    for library in &arguments.include {
        include.extend(words([&"-I", &library.canonicalize()?]));
    }
    let count = arguments.workers.map(|count| count.to_string());
    let workers = count.as_ref().map(|count| words([&"--workers", count])).unwrap_or_default();
    let (verb, variable, flags) = match config {
        Some(config) => {
            let count = count.as_deref().unwrap_or("auto");
            let flags = words([
                &"-workers",
                &count,
                &"-lncheck",
                &"final",
                &"-noGenerateSpecTE",
                &"-metadir",
                &"{}",
                &"-config",
                &config,
            ]);
            (words([&"explore", &"--config", &config]), "TLC", flags)
        }
        None => {
            let flags = words([&"--strict", &"--nofp", &"--cache-dir", &"{}"]);
            (words([&"prove"]), "TLAPM", [flags, include.clone()].concat())
        }
    };

    let scratch = tempfile::tempdir()?;
    let certificate = scratch.path().join("case.tlacert");
    let output = words([&name, &"--no-recheck", &"--format", &"json", &"-o", &certificate]);
    let search = [words([&TLACERT]), verb, output, include, workers.clone()].concat();
    let (search, report) = measure(&search, folder, arguments.runs)?;
    let recheck = [words([&RECHECK, &certificate]), workers].concat();
    let (recheck, _) = measure(&recheck, scratch.path(), arguments.runs)?;
    let states = serde_json::from_slice::<serde_json::Value>(&report)?["states"].as_u64();
    let bytes = certificate.metadata()?.len();

    let peer = match std::env::var(variable) {
        Ok(command) => {
            let command = shlex::split(&command).filter(|words| !words.is_empty());
            let command = command.ok_or_else(|| format!("{variable} is not a command"))?;
            let command =
                [command.into_iter().map(Into::into).collect(), flags, words([&name])].concat();
            Some(measure(&command, folder, arguments.runs)?.0)
        }
        Err(_) => None,
    };
    let cost = |cost: Cost| format!("{:.3} s, {:.0} MB", cost.seconds, cost.megabytes);
    let (states, peers) =
        (states.map_or("-".into(), |count| count.to_string()), peer.map_or("-".into(), cost));
    println!("| {case} | {states} | {} | {} | {bytes} | {peers} |", cost(search), cost(recheck));
    Ok(peer.map(|peer| {
        let times = [search.seconds + recheck.seconds, search.seconds, recheck.seconds];
        let [both, searching, rechecking] = times.map(|seconds| peer.seconds / seconds);
        [both, searching, rechecking, peer.megabytes / search.megabytes]
    }))
}

fn main() -> ExitCode {
    let (arguments, mut ratios, mut status) = (Arguments::parse(), Vec::new(), ExitCode::SUCCESS);
    println!(
        "| case | states | search | recheck | certificate bytes | peer |\n|{}",
        " --- |".repeat(6)
    );
    for case in &arguments.cases {
        match compare(case, &arguments) {
            Ok(ratio) => ratios.extend(ratio),
            Err(error) => {
                eprintln!("{case}: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if !ratios.is_empty() {
        let mean = |index: usize| {
            (ratios.iter().map(|row| row[index].ln()).sum::<f64>() / ratios.len() as f64).exp()
        };
        let [both, search, recheck, memory] = [0, 1, 2, 3].map(mean);
        println!(
            "\nGeometric means beside the peer: both {both:.1}x, search {search:.1}x, \
             recheck {recheck:.1}x, memory 1/{memory:.1}"
        );
    }
    status
}
