//! The library: a small, stable face over the crates of the workspace.

mod certificate;
mod report;
#[cfg(feature = "search")]
mod search;
mod specification;

pub use certificate::{Certificate, Certified, Fault, check, recheck, recheck_archive};
use host::workers;
pub use report::{Diagnostic, Position, Report};
#[cfg(feature = "search")]
pub use search::{
    ExploreOptions, Finding, InductOptions, ProveOptions, Simulation, explore, prove,
};
pub use specification::{Specification, parse};

/// The caller's own threads may not have the stack that the stated limits need.
fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Report> {
    let pool = workers::pool(None).build().map_err(|error| Report(workers::refusal(error)))?;
    Ok(pool.install(work))
}
