//! The command lines of the two programs. What `tlacert-recheck` runs of it is trusted.

#[cfg(feature = "search")]
mod check;
#[cfg(feature = "search")]
mod commands;
#[cfg(feature = "search")]
mod explain;
#[cfg(feature = "search")]
mod fix;
#[cfg(feature = "search")]
mod induct;
#[cfg(feature = "search")]
mod lsp;
mod output;
mod recheck;
#[cfg(feature = "search")]
mod report;
#[cfg(feature = "search")]
mod search;
#[cfg(feature = "search")]
mod show;
#[cfg(feature = "search")]
mod translate;
#[cfg(feature = "search")]
mod typeset;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Parser;

#[cfg(feature = "search")]
pub use commands::main;
use output::Output;

use crate::report::Verdict;
use crate::workers;

/// Rechecks tlacert certificates, with none of the code that searched for them
#[derive(Parser)]
#[command(name = "tlacert-recheck", version)]
struct Rechecker {
    #[command(flatten)]
    args: recheck::Args,
    #[command(flatten)]
    global: Global,
}

/// The program `tlacert-recheck`.
pub fn recheck_main() -> ! {
    let Rechecker { args, global } = Rechecker::parse();
    global.run(|output, search_path| args.run(output, search_path))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Global {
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
    fn run(self, command: impl FnOnce(&Output, &[PathBuf]) -> Verdict + Send) -> ! {
        let output = Output::new(self.format);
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
