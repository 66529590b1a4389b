//! A certificate checker for TLA+.
//!
//! A [`Specification`] is proved, explored or checked by induction, which gives a [`Report`] and a
//! [`Certificate`]. [`check`] derives a verdict from a certificate alone. Without the default feature
//! `search`, only the trusted code is built.
//!
//! ```
//! use tlacert::{Limits, Specification, Verdict};
//!
//! let text = "---- MODULE M ----\nTHEOREM \\A x : x = x OBVIOUS\n====";
//! let finding = Specification::from_texts(("M", text), &[])?.prove(&Default::default());
//! let bytes = finding.certificate.expect("a proof has a certificate").to_bytes();
//! assert_eq!(tlacert::check(&bytes, Limits::default())?.report().verdict(), Verdict::Ok);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

#[path = "tool/api/mod.rs"]
mod api;
#[cfg(feature = "search")]
#[doc(hidden)]
#[path = "tool/cli/mod.rs"]
pub mod cli;
#[cfg(fuzzing)]
#[doc(hidden)]
#[path = "tool/fuzz.rs"]
pub mod fuzz;

pub use api::{
    Certificate, Certified, Diagnostic, Fault, Position, Report, Specification, check, parse,
    recheck, recheck_archive,
};
#[cfg(feature = "search")]
pub use api::{ExploreOptions, Finding, InductOptions, ProveOptions, Simulation, explore, prove};
pub use checker::{
    Assumed, Caveat, Claim, Step, StepStatus, Theorem, TheoremStatus, Trace, TraceState, Value,
    Verdict,
};
pub use format::model::Violation;
pub use format::{Digest, Limits};
pub use language::model::Premise;
pub use language::proof::FactKind;
pub use language::{Monitor, Progress, Severity};
#[cfg(feature = "search")]
#[doc(hidden)]
pub use lsp;

/// The files of `docs/diagnostics`, joined by the build script.
#[cfg(feature = "search")]
const MANUAL: audit::Manual =
    audit::Manual(include_str!(concat!(env!("OUT_DIR"), "/diagnostics.md")));
