//! Trusted. A share of the work of a recheck.

/// Part `index` of `count`, from 0.
///
/// The evidence falls into numbered units, such as derivations or chunks of states. A recheck under
/// a shard skips the units that it does not own, and reports as though they had passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 0, count: 1 };

    pub(crate) fn owns(self, unit: usize) -> bool {
        unit % self.count == self.index
    }
}
