//! A certificate checker for TLA+. `docs/architecture.md` says what is trusted.

mod certificate;
mod language;
mod reference;
mod report;

pub use certificate::Certificate;
pub use report::{Digest, Report, Verdict};
