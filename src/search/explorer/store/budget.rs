//! Untrusted. How much memory a run may use.

use std::sync::OnceLock;

/// Below this, the machine is not asked how much memory it has.
const SURELY_AVAILABLE: usize = 128 << 20;

pub(crate) struct Budget(OnceLock<usize>);

impl Budget {
    pub(crate) fn new(bytes: Option<usize>) -> Self {
        Self(bytes.map(OnceLock::from).unwrap_or_default())
    }

    pub(crate) fn bytes(&self) -> usize {
        *self.0.get_or_init(most_of_the_machine)
    }

    pub(crate) fn allows(&self, bytes: usize) -> bool {
        (self.0.get().is_none() && bytes < SURELY_AVAILABLE) || bytes <= self.bytes()
    }
}

/// Two thirds of the memory, which leaves room to write the certificate.
fn most_of_the_machine() -> usize {
    usize::try_from(host::memory::available() / 3 * 2).unwrap_or(usize::MAX)
}
