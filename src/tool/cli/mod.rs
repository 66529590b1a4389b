//! Untrusted. The command line of `tlacert`.

mod certify;
mod check;
mod commands;
pub(crate) mod edit;
mod eval;
mod explain;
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
