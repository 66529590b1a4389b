//! Untrusted. Holds a run to its memory budget, and shows its progress on a terminal.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use parking_lot::Mutex;

use super::worker::{Checked, Failure};
use crate::report::{Diagnostic, Verdict};

/// Below this, the machine is not asked how much memory it has.
const SURELY_AVAILABLE: usize = 128 << 20;
const REFRESH: Duration = Duration::from_millis(500);
const ERASE_LINE: &str = "\r\x1b[K";

pub(super) struct Monitor {
    budget: OnceLock<usize>,
    start: Instant,
    /// When progress was last shown. Absent without a terminal.
    shown: Option<Mutex<Instant>>,
}

impl Monitor {
    pub(super) fn new(budget: Option<ByteSize>) -> Self {
        let start = Instant::now();
        Self {
            budget: budget.map(|size| OnceLock::from(size.as_u64() as usize)).unwrap_or_default(),
            start,
            shown: std::io::stderr().is_terminal().then(|| Mutex::new(start)),
        }
    }

    pub(super) fn admit(&self, bytes: usize) -> Checked<()> {
        if self.budget.get().is_none() && bytes < SURELY_AVAILABLE {
            return Ok(());
        }
        let budget = *self.budget.get_or_init(default_budget);
        if bytes <= budget {
            return Ok(());
        }
        let message = format!("the memory budget of {} is used up", ByteSize(budget as u64));
        let help =
            "raise it with `--memory`, shrink the model, or look for violations with `--simulate`";
        let diagnostic = Diagnostic::error("tlacert::limit::memory", message).help(help);
        Err(Box::new(Failure { verdict: Verdict::Limit, diagnostic }))
    }

    pub(super) fn show(&self, progress: impl FnOnce() -> String) {
        if let Some(mut shown) = self.shown.as_ref().and_then(Mutex::try_lock)
            && shown.elapsed() >= REFRESH
        {
            *shown = Instant::now();
            eprint!("{ERASE_LINE}{} s: {}", self.start.elapsed().as_secs(), progress());
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        if self.shown.as_ref().is_some_and(|shown| *shown.lock() != self.start) {
            eprint!("{ERASE_LINE}");
        }
    }
}

/// Two thirds of the memory, which leaves room to write the certificate.
fn default_budget() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    if total == 0 { usize::MAX } else { (total / 3 * 2) as usize }
}
