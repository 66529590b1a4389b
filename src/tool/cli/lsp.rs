//! Untrusted. The `lsp` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Output;
use checker::Verdict;
use lsp::Settings;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Talk over standard input and output, which is the default
    #[arg(long)]
    stdio: bool,
    /// Do one long task for a server, such as running a model
    #[arg(long, hide = true)]
    run_model: bool,
}

impl Args {
    pub(super) fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        let outcome = match self.run_model {
            true => lsp::run_for_server().map_err(|error| error.to_string()),
            false => lsp::serve_standard_streams(Settings {
                search_path: search_path.to_vec(),
                workers: NonZeroUsize::new(rayon::current_num_threads())
                    .unwrap_or(NonZeroUsize::MIN),
                program: std::env::current_exe().unwrap_or_else(|_| "tlacert".into()),
            }),
        };
        // The protocol asks for status 1 after a session that did not end in order.
        outcome.map(|()| Verdict::Ok).unwrap_or_else(|why| {
            output.remark(&format!("{why}\n"));
            Verdict::Incomplete
        })
    }
}
