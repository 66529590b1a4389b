//! Trusted. The choices that a recheck leaves to its caller. None of them changes what passes.

use format::{Passed, Shard};

#[derive(Clone, Copy)]
pub struct Method<'m> {
    pub shard: Shard,
    /// If not, every formula of a model is evaluated afresh in each state, which is slower.
    pub recalls: bool,
    /// The bytes that a set of states may take. A larger one is checked a chunk at a time.
    pub room: u64,
    pub tracker: Option<&'m dyn Tracker>,
}

impl Method<'_> {
    pub const USUAL: Self =
        Self { shard: Shard::WHOLE, recalls: true, room: u64::MAX, tracker: None };
}

/// Lets the check of a set of states go on from where an earlier one stopped.
pub trait Tracker: Sync {
    /// It is believed, so it must be about the same certificate and the same shard.
    fn earlier(&self) -> Passed;
    /// Whether the check should pause for [`Self::save`].
    fn is_due(&self) -> bool;
    fn save(&self, passed: Passed);
}
