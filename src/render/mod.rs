//! Untrusted. Results in formats that other programs read.

pub(crate) mod itf;
