//! Trusted. The threads that all work runs on.

use std::num::NonZeroUsize;

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::report::Report;
use checker::Verdict;
use language::Diagnostic;
use language::limits::STACK_BYTES;

/// Under `ulimit -v`, a worker's two stacks take at most a third of its share of the address space.
const ADDRESS_SPACE_PER_WORKER: u64 = 6 * STACK_BYTES as u64;

/// By default, a worker for every core, or as many as the address space has room for.
pub fn pool(workers: Option<NonZeroUsize>) -> ThreadPoolBuilder {
    let fitting = || {
        let room = crate::memory::address_space_limit()? / ADDRESS_SPACE_PER_WORKER;
        Some((room as usize).clamp(1, std::thread::available_parallelism().ok()?.get()))
    };
    let count = workers.map(NonZeroUsize::get).or_else(fitting);
    ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(STACK_BYTES)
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
