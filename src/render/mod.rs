//! Untrusted. Results in formats that other programs read.

pub(crate) mod dot;
pub(crate) mod itf;
