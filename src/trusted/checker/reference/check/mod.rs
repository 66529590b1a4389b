//! Trusted. Checks the evidence about a model.

mod depths;
mod matrix;
mod ranks;
mod states;
mod store;
mod trace;
mod values;

pub(crate) use self::depths::census;
pub(crate) use self::states::check_states;
pub(crate) use self::trace::{check_trace, check_witness};
pub use self::values::{Decoder, Table};
use super::error::{Cause, Error, Result};
use super::scope::Slots;

fn unfounded(why: impl Into<String>) -> Error {
    Error::new(Cause::Unfounded, why)
}

fn require(holds: bool, why: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(unfounded(why)) }
}

fn show(state: &Slots) -> String {
    super::Value::tuple(state.to_vec().into()).brief()
}
