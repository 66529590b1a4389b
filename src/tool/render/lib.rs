//! Untrusted. Results and specifications as HTML and LaTeX.

pub mod html;
pub mod latex;
mod pieces;
