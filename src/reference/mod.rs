//! Trusted. The plain evaluator, and the checker of state sets, ranks and traces.
//!
//! `code` gives each name a position, `eval` and `sets` give expressions their values, and `action`
//! lists the solutions of a formula. `temporal` and `liveness` turn properties into automata, and
//! `check` tests a certificate's evidence with all of these.

mod action;
pub(crate) mod check;
mod code;
mod elements;
mod error;
mod eval;
mod fair;
mod functions;
mod library;
pub(crate) mod liveness;
mod machine;
pub(crate) mod mixed;
mod narrate;
mod native;
mod oracle;
mod print;
mod recall;
mod scope;
mod sets;
mod symmetry;
mod temporal;
#[cfg(all(test, feature = "search"))]
mod tests;
mod value;

pub(crate) use error::{Cause, Error, Result};
pub(crate) use fair::{Fairness, fairness};
pub(crate) use machine::{Machine, State};
pub(crate) use narrate::readable_trace;
#[cfg(feature = "search")]
pub(crate) use oracle::Statistics;
#[cfg(feature = "search")]
pub(crate) use temporal::literal;
pub(crate) use value::Value;
#[cfg(feature = "search")]
pub(crate) use value::Values;
