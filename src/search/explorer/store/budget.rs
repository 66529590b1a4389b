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
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { usize::MAX } else { (total / 3 * 2) as usize }
}
