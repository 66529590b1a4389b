//! Untrusted. Writes TLA+ text.

pub mod formula;
