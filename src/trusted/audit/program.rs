//! Trusted. The program `tlacert-recheck`, and the options that it shares with `tlacert`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;

use crate::command;
use crate::output::manual::Manual;
use crate::output::{self, Output};
use checker::Verdict;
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
}

impl Global {
    /// Runs a command on the workers, and exits with its verdict.
    pub fn run(
        self,
        manual: Manual,
        command: impl FnOnce(&Output, &[PathBuf]) -> Verdict + Send,
    ) -> ! {
        let output = Output::new(self.format, manual);
        let mut search_path = self.include;
        if let Some(folders) = std::env::var_os("TLA_LIBRARY") {
            search_path
                .extend(std::env::split_paths(&folders).filter(|f| f != std::path::Path::new("")));
        }
        let verdict = match workers::pool(self.workers).build_global() {
            Ok(()) => rayon::scope(|_| command(&output, &search_path)),
            Err(error) => output.report(&workers::refusal(error)),
        };
        std::process::exit(output.finish(verdict).status().into())
    }
}
