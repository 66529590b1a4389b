//! Trusted. Shows that long work is alive, on standard error.

use std::fmt;
use std::io::Write;
use std::mem::discriminant;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::Duration;

use bytesize::ByteSize;

use language::Progress;

/// Shorter work shows nothing on a terminal.
const FIRST_DRAWING: Duration = Duration::from_millis(500);
const REDRAWING: Duration = Duration::from_millis(200);
/// In a log, the lines grow rarer from the one to the other.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

/// Draws progress in place, on a terminal. Without one, there is a line at intervals.
pub trait Gauge: Send + Sync {
    fn draw(&self, reading: &Reading);
    fn erase(&self);
}

static GAUGE: OnceLock<Box<dyn Gauge>> = OnceLock::new();
static IS_HIDDEN: AtomicBool = AtomicBool::new(false);
/// Shared by all who print, and exclusive for showing progress.
static SCREEN: RwLock<()> = RwLock::new(());

pub fn set_gauge(gauge: impl Gauge + 'static) {
    GAUGE.get_or_init(|| Box::new(gauge));
}

/// For a process whose progress another one shows.
pub fn hide_progress() {
    IS_HIDDEN.store(true, Relaxed);
}

/// Runs what prints, with the gauge out of its way.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    let _screen = SCREEN.read().unwrap_or_else(PoisonError::into_inner);
    GAUGE.get().inspect(|gauge| gauge.erase());
    print()
}

pub struct Reading {
    pub elapsed: Duration,
    pub progress: Progress,
    /// Of whatever the progress counts, since it began to count that.
    per_second: Option<f64>,
    resident: ByteSize,
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} s: {}", self.elapsed.as_secs(), self.progress)?;
        self.per_second.iter().try_for_each(|rate| write!(out, ", {rate:.0} a second"))?;
        write!(out, ", {}", self.resident)
    }
}

/// What has been shown of one piece of work.
#[derive(Default)]
pub(super) struct Display {
    shown_at: Duration,
    /// The first progress of the present kind, and when it was seen.
    phase: (Progress, Duration),
}

impl Display {
    pub(super) fn update(&mut self, elapsed: Duration, progress: Progress, resident: u64) {
        if discriminant(&progress) != discriminant(&self.phase.0) {
            self.phase = (progress, elapsed);
        }
        let due = match GAUGE.get() {
            Some(_) => FIRST_DRAWING.max(self.shown_at + REDRAWING),
            None => self.shown_at + self.shown_at.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL),
        };
        // Output that waits for a slow reader must not hold up the watchdog.
        let is_due = elapsed >= due && !IS_HIDDEN.load(Relaxed);
        let Some(_screen) = is_due.then(|| SCREEN.try_write().ok()).flatten() else {
            return;
        };
        self.shown_at = elapsed;
        let (first, since) = self.phase;
        let counted = progress.count().zip(first.count()).filter(|_| elapsed > since);
        let per_second = counted.map(|((now, _), (then, _))| {
            now.saturating_sub(then) as f64 / (elapsed - since).as_secs_f64()
        });
        let reading = Reading { elapsed, progress, per_second, resident: ByteSize(resident) };
        match GAUGE.get() {
            Some(gauge) => gauge.draw(&reading),
            None => _ = std::io::stderr().write_all(format!("{reading}\n").as_bytes()),
        }
    }
}
