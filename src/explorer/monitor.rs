//! Untrusted. Shows the progress of a long run on a terminal.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const REFRESH: Duration = Duration::from_millis(500);
const ERASE_LINE: &str = "\r\x1b[K";

pub(super) struct Monitor {
    start: Instant,
    /// When progress was last shown. Absent without a terminal.
    shown: Option<Mutex<Instant>>,
}

impl Monitor {
    pub(super) fn new() -> Self {
        let start = Instant::now();
        Self { start, shown: std::io::stderr().is_terminal().then(|| Mutex::new(start)) }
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
