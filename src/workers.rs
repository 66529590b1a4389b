//! Trusted. The threads that all work runs on.

use std::num::NonZeroUsize;

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::report::{Diagnostic, Report, Verdict};

/// Recursion follows the nesting of the input, which is limited so that this is enough.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// By default, a worker for every core.
pub(crate) fn pool(workers: Option<NonZeroUsize>) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new()
        .num_threads(workers.map_or(0, NonZeroUsize::get))
        .stack_size(STACK_BYTES)
}

pub(crate) fn refusal(error: ThreadPoolBuildError) -> Report {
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
