//! Untrusted. What workers share: interned values, and the states that have been seen.

mod budget;
mod heap;
mod index;
mod region;
mod value;
mod visited;

pub(super) use budget::Budget;
pub(super) use heap::{Heap, Lease, same};
pub(super) use index::hash;
pub(super) use value::{Tag, Val};
pub(super) use visited::{Packing, Visited};
