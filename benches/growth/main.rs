//! Shows how time and memory grow when one dimension of the input grows ten times.
//!
//! `docs/performance.md` says how to run it and what it measures.

mod inputs;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;
use wait4::Wait4;

use inputs::{DIMENSIONS, Dimension};

const FACTOR: usize = 10;
/// Linear growth, with room for sorting and for caches.
const MOST_GROWTH: f64 = 15.0;

#[derive(Parser)]
struct Arguments {
    /// Measure only the rows whose names contain this
    #[arg(default_value = "")]
    only: String,
    /// Run each command this often, and take the least time
    #[arg(long, value_name = "N", default_value_t = 3)]
    runs: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Of the processor, so that other programs disturb it less.
    seconds: f64,
    megabytes: f64,
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn run(dimension: &Dimension, folder: &Path) -> Outcome<Cost> {
    let mut cost = Cost::default();
    for &(arguments, status) in dimension.commands {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tlacert"));
        command.args(arguments.split(' ')).args(["--workers", "1"]).current_dir(folder);
        let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        if ended.status.code() != Some(status) {
            return Err(format!("`tlacert {arguments}`: {}", ended.status).into());
        }
        cost.seconds += (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        cost.megabytes = cost.megabytes.max(ended.rusage.maxrss as f64 / f64::from(1 << 20));
    }
    Ok(cost)
}

fn measure(dimension: &Dimension, size: usize, runs: usize) -> Outcome<Cost> {
    let fresh = |_| {
        let folder = tempfile::tempdir()?;
        for (name, text) in (dimension.files)(size) {
            std::fs::write(folder.path().join(name), text)?;
        }
        run(dimension, folder.path())
    };
    let costs = (0..runs.max(1)).map(fresh).collect::<Outcome<Vec<_>>>()?;
    Ok(costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or_default())
}

/// Prints the row, and says whether it keeps the bound.
fn row(dimension: &Dimension, runs: usize) -> Outcome<bool> {
    let Dimension { name, size, .. } = dimension;
    let (small, large) =
        (measure(dimension, *size, runs)?, measure(dimension, size * FACTOR, runs)?);
    let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
    let cost = |cost: Cost| format!("{:.0} ms, {:.0} MB", cost.seconds * 1e3, cost.megabytes);
    println!("| {name} | {size} | {} | {} | {time:.1} | {memory:.1} |", cost(small), cost(large));
    Ok(time.max(memory) <= MOST_GROWTH)
}

fn main() -> ExitCode {
    let (Arguments { only, runs, .. }, mut status) = (Arguments::parse(), ExitCode::SUCCESS);
    println!("| what grows | size | at that size | at ten times that | time | memory |");
    println!("|{}", " --- |".repeat(6));
    for dimension in DIMENSIONS.iter().filter(|dimension| dimension.name.contains(&only)) {
        match row(dimension, runs) {
            Ok(true) => continue,
            Ok(false) => eprintln!("{}: it grows more than {MOST_GROWTH} times", dimension.name),
            Err(error) => eprintln!("{}: {error}", dimension.name),
        }
        status = ExitCode::FAILURE;
    }
    status
}
