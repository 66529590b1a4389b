//! Untrusted. Results and specifications in formats that other programs read.

mod annotation;
pub(crate) mod dot;
pub(crate) mod formula;
pub(crate) mod github;
pub(crate) mod html;
pub(crate) mod itf;
pub(crate) mod latex;
mod pieces;
pub(crate) mod sarif;
pub(crate) mod short;
