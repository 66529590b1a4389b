//! Trusted. Verdicts and diagnostics.

mod diagnostic;

pub(crate) use diagnostic::{Diagnostic, Severity};
