//! Trusted. Text to resolved, level-checked modules.

pub(crate) mod expr;
pub(crate) mod proof;
pub(crate) mod source;
pub(crate) mod spec;
