//! Trusted. Checks the evidence about a model.

mod depths;
mod edits;
mod layout;
mod ledger;
mod matrix;
mod numbers;
mod ranks;
mod sharing;
mod states;
mod steps;
mod store;
mod survey;
mod trace;
mod values;

pub(crate) use self::depths::census;
pub(super) use self::layout::{Layout, Split};
pub use self::numbers::Numbers;
pub(crate) use self::states::check_states;
pub(crate) use self::trace::{check_trace, check_witness};
pub(super) use self::values::Parts;
pub use self::values::Table;
use super::Machine;
use super::error::{Cause, Error, Result};
use super::scope::Slots;

fn unfounded(why: impl Into<String>) -> Error {
    Error::new(Cause::Unfounded, why)
}

fn require(holds: bool, why: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(unfounded(why)) }
}

fn show(machine: &Machine, state: &Slots) -> String {
    super::Value::tuple(machine.read_all(state).unwrap_or_default().into()).brief()
}
