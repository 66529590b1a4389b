//! Trusted. The plain evaluator, and the checker of state sets, ranks and traces.

pub(crate) mod liveness;
mod print;
mod value;

pub(crate) use value::{Function, Set, Value, Values};
