//! A certificate checker for TLA+.
//!
//! `prove` and `explore` search, and give a [`Certificate`]. [`recheck`] derives a verdict from a
//! certificate alone. Without the default feature `search`, only the trusted code is built.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let module = folder.path().join("Empty.tla");
//! std::fs::write(&module, "---- MODULE Empty ----\n====")?;
//! assert_eq!(tlacert::parse(&module, &[]).verdict(), tlacert::Verdict::Ok);
//! # Ok::<(), std::io::Error>(())
//! ```

#![warn(missing_docs)]

mod api;
#[doc(hidden)]
pub mod cli;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzz;

// Trusted.
mod audit;
mod certificate;
mod folders;
mod kernel;
mod language;
mod obligation;
mod reference;
mod report;
mod workers;

// Untrusted.
#[cfg(feature = "search")]
mod archive;
#[cfg(feature = "search")]
mod explain;
#[cfg(feature = "search")]
mod explorer;
#[cfg(feature = "search")]
mod induct;
#[cfg(feature = "search")]
#[doc(hidden)]
pub mod lsp;
#[cfg(feature = "search")]
mod prover;
#[cfg(feature = "search")]
mod render;
#[cfg(feature = "search")]
mod search;
#[cfg(feature = "search")]
mod translate;

#[cfg(all(test, feature = "search"))]
mod soundness;

#[cfg(feature = "search")]
pub use api::{explore, prove};
pub use api::{parse, recheck};
pub use certificate::Certificate;
pub use report::{Digest, Report, Verdict};
#[cfg(feature = "search")]
pub use search::Finding;
