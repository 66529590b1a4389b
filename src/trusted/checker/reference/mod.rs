//! Trusted. The plain evaluator, and the checker of state sets, ranks and traces.
//!
//! `code` gives each name a position, `eval` and `sets` give expressions their values, and `action`
//! lists the solutions of a formula. `temporal` and `liveness` turn properties into automata, and
//! `check` tests a certificate's evidence with all of these.

mod action;
pub mod check;
mod code;
mod departures;
mod elements;
mod error;
mod eval;
mod fair;
mod files;
mod functions;
mod library;
pub mod liveness;
mod machine;
mod mapping;
mod memory;
pub mod mixed;
mod narrowing;
mod native;
mod oracle;
mod pattern;
mod population;
mod print;
mod probes;
mod readable;
mod reads;
mod recall;
mod scope;
mod sets;
mod symmetry;
mod temporal;
#[cfg(test)]
mod tests;
mod trie;
mod value;

pub use error::{Cause, Error, Result};
pub use fair::{Fairness, fairness};
pub use files::json_lines;
pub use machine::{Machine, State};
pub use oracle::Census;
pub use population::Population;
pub(crate) use print::MOST_PARTS;
pub use readable::readable_trace;
pub use temporal::literal;
pub use value::Value;
pub use value::Values;
