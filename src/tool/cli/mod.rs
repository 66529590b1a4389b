//! Untrusted. The command line of `tlacert`.

mod certify;
mod check;
#[cfg_attr(not(feature = "mpi"), path = "no_cluster.rs")]
mod cluster;
mod commands;
pub(crate) mod edit;
mod eval;
mod explain;
mod explore;
mod export;
mod help;
mod induct;
mod infer;
mod lsp;
mod progress_bar;
mod report;
mod show;
mod translate;
mod typeset;

use audit::output::Output;
pub use commands::main;

/// The program `tlacert-recheck`.
pub fn recheck_main() -> ! {
    audit::main(crate::MANUAL)
}
