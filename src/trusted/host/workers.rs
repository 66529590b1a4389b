//! Trusted. The threads that all work runs on.

use std::num::NonZeroUsize;

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::report::Report;
use checker::Verdict;
use language::Diagnostic;
use language::limits::STACK_BYTES;

/// By default, a worker for every core.
pub fn pool(workers: Option<NonZeroUsize>) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new()
        .num_threads(workers.map_or(0, NonZeroUsize::get))
        .stack_size(STACK_BYTES)
}

pub fn refusal(error: ThreadPoolBuildError) -> Report {
    let message = format!("the workers cannot be started: {error}");
    let help = format!(
        "each reserves {} MiB of address space; ask for fewer with `--workers`",
        STACK_BYTES >> 20
    );
    Report::failure(
        Verdict::Limit,
        Diagnostic::error("tlacert::limit::workers", message).help(help),
    )
}
