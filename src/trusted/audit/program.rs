//! Trusted. The program `tlacert-recheck`, and the options that it shares with `tlacert`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Parser;

use crate::command;
use crate::output::manual::Manual;
use crate::output::{self, Output};
use checker::Verdict;
use host::watchdog::{self, Bounds};
use host::workers;

/// Rechecks tlacert certificates, with none of the code that searched for them
#[derive(Parser)]
#[command(name = "tlacert-recheck", version)]
struct Rechecker {
    #[command(flatten)]
    args: command::Args,
    #[command(flatten)]
    global: Global,
}

/// The program `tlacert-recheck`.
pub fn main(manual: Manual) -> ! {
    let Rechecker { args, global } = Rechecker::parse();
    global.run(manual, |output, search_path| args.run(output, search_path))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Global {
    /// Look for modules in this folder too, before those in TLA_LIBRARY
    #[arg(short = 'I', value_name = "DIR", global = true)]
    include: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t, global = true)]
    format: output::Format,
    /// The number of threads [default: every core]
    #[arg(long, value_name = "N", global = true)]
    workers: Option<NonZeroUsize>,
    /// End a search or a recheck, or each job of `check`, with `limit` after this time
    #[arg(long, value_name = "SECONDS", global = true, value_parser = seconds)]
    time: Option<Duration>,
    /// The same at this much memory, such as 4GiB [default: most of what the process may have]
    #[arg(long, value_name = "SIZE", global = true)]
    memory: Option<ByteSize>,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a positive number of seconds")
}

impl Global {
    /// Runs a command on the workers, and exits with its verdict.
    pub fn run(
        self,
        manual: Manual,
        command: impl FnOnce(&Output, &[PathBuf]) -> Verdict + Send,
    ) -> ! {
        let output = Output::new(self.format, manual);
        let last_output = Output::new(self.format, manual);
        let bounds = Bounds { time: self.time, memory: self.memory };
        watchdog::install(bounds, move |report| _ = last_output.report(report));
        let mut search_path = self.include;
        if let Some(folders) = std::env::var_os("TLA_LIBRARY") {
            search_path
                .extend(std::env::split_paths(&folders).filter(|f| f != std::path::Path::new("")));
        }
        let verdict = match workers::pool(self.workers).build_global() {
            Ok(()) => rayon::scope(|_| command(&output, &search_path)),
            Err(error) => output.report(&workers::refusal(error)),
        };
        watchdog::exit(output.finish(verdict))
    }
}
