//! Untrusted. Gives the progress of a run to its monitor, and shows it on a terminal.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use language::{Monitor, Progress};
use parking_lot::Mutex;

const REFRESH: Duration = Duration::from_millis(500);
const ERASE_LINE: &str = "\r\x1b[K";

pub(super) struct Meter {
    monitor: Monitor,
    start: Instant,
    /// When progress was last shown. Absent without a terminal.
    shown: Option<Mutex<Instant>>,
}

impl Meter {
    pub(super) fn new(monitor: Monitor) -> Self {
        let start = Instant::now();
        Self { monitor, start, shown: std::io::stderr().is_terminal().then(|| Mutex::new(start)) }
    }

    pub(super) fn show(&self, progress: Progress) {
        self.monitor.report(progress);
        if let Some(mut shown) = self.shown.as_ref().and_then(Mutex::try_lock)
            && shown.elapsed() >= REFRESH
        {
            *shown = Instant::now();
            eprint!("{ERASE_LINE}{} s: {progress}", self.start.elapsed().as_secs());
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.shown.as_ref().is_some_and(|shown| *shown.lock() != self.start) {
            eprint!("{ERASE_LINE}");
        }
    }
}

/// A line from `Print`. A closed standard error is no reason to stop.
pub(crate) fn print(line: std::fmt::Arguments) {
    let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{line}\n"));
}
