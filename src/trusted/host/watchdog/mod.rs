//! Trusted. Holds the work of a program to its bounds on time and memory, and hears Ctrl-C.
//!
//! A thread looks at the clock and the memory many times a second, and cancels the [`Monitor`] of
//! work that is past a bound. The work then ends in `limit` by itself. If it does not, the program
//! is ended with the same report. Only a program installs the watchdog: in a library, a [`Watch`]
//! does nothing.

mod allocator;
mod bounds;
mod gauge;
mod signals;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::Thread;
use std::time::{Duration, Instant};

pub use allocator::Allocator;
pub use bounds::Bounds;
pub use gauge::{Gauge, Reading, aside, hide_progress, set_gauge};
pub use signals::{interruption, is_interrupted};

use crate::memory::{self, Probe};
use crate::report::Report;
use bounds::Ceilings;
use checker::Verdict;
use gauge::Display;
use language::{Diagnostic, Monitor};

/// Memory can grow by some tens of MiB in this time.
const TICK: Duration = Duration::from_millis(15);
/// How long cancelled work may take to end.
const GRACE: Duration = Duration::from_secs(4);

struct Watchdog {
    bounds: Bounds,
    last_words: Box<dyn Fn(&Report) + Send + Sync>,
    watched: Mutex<Vec<Watched>>,
    /// It starts with the first watch. Absent if the system refused it.
    thread: OnceLock<Option<Thread>>,
}

struct Watched {
    monitor: Monitor,
    start: Instant,
    /// Present if the user waits for this work.
    display: Option<Display>,
    /// When it was first seen to be cancelled, and the resident bytes then.
    cancelled: Option<(Instant, u64)>,
}

static WATCHDOG: OnceLock<Watchdog> = OnceLock::new();

/// `last_words` prints the report of a program that has to be ended.
pub fn install(bounds: Bounds, last_words: impl Fn(&Report) + Send + Sync + 'static) {
    signals::survive_file_size_limit();
    let (watched, thread) = Default::default();
    WATCHDOG.get_or_init(|| Watchdog { bounds, last_words: Box::new(last_words), watched, thread });
}

/// What the command line asked for.
pub fn bounds() -> Bounds {
    WATCHDOG.get().map(|watchdog| watchdog.bounds).unwrap_or_default()
}

/// How long the work of this monitor may yet take, if it is watched and its time is bounded.
pub fn time_left(monitor: &Monitor) -> Option<Duration> {
    let watchdog = WATCHDOG.get()?;
    let start = watchdog.watched().iter().find(|it| it.monitor.is_same(monitor))?.start;
    Some(watchdog.bounds.time?.saturating_sub(start.elapsed()))
}

/// Ends the program, by the signal that interrupted it if one did, so that a script stops too.
pub fn exit(verdict: Verdict) -> ! {
    signals::raise_again();
    std::process::exit(verdict.status().into())
}

/// The bounds apply to its monitor until this is dropped, which must be before the result is printed.
#[derive(Default)]
pub struct Watch {
    pub monitor: Monitor,
}

impl Watch {
    /// For the work that the user waits for. It shows its progress, and Ctrl-C cancels it.
    pub fn foreground() -> Self {
        Self::start(Some(Display::default()))
    }

    /// For one of many small tasks of a server, which is not ended for a task's sake.
    pub fn background() -> Self {
        Self::start(None)
    }

    fn start(display: Option<Display>) -> Self {
        let monitor = Monitor::default();
        if let Some(watchdog) = WATCHDOG.get() {
            let (is_foreground, start) = (display.is_some(), Instant::now());
            let watched = Watched { monitor: monitor.clone(), start, display, cancelled: None };
            watchdog.watched().push(watched);
            if !watchdog.wake() {
                monitor.cancel_because(bounds::refused_allocation());
            } else if is_foreground {
                signals::listen();
            }
        }
        Self { monitor }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let Some(watchdog) = WATCHDOG.get() else { return };
        let mut watched = watchdog.watched();
        let own = watched.iter().position(|it| it.monitor.is_same(&self.monitor));
        let own = own.map(|index| watched.swap_remove(index));
        drop(watched);
        if own.is_some_and(|own| own.display.is_some() && own.start.elapsed() > 10 * TICK) {
            aside(memory::release_unused);
        }
    }
}

impl Watchdog {
    fn watched(&self) -> MutexGuard<'_, Vec<Watched>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether the thread runs.
    fn wake(&'static self) -> bool {
        let start = || std::thread::Builder::new().spawn(|| self.patrol()).ok();
        let thread = self.thread.get_or_init(|| start().map(|handle| handle.thread().clone()));
        thread.as_ref().inspect(|thread| thread.unpark()).is_some()
    }

    fn patrol(&self) {
        std::thread::sleep(TICK);
        let (ceilings, mut probe) = (Ceilings::of(self.bounds), Probe::default());
        let mut interrupted = None;
        loop {
            let usage = probe.usage();
            let mut all = self.watched();
            if allocator::has_failed() {
                let foreground = all.iter().find(|it| it.display.is_some());
                let monitor = foreground.map(|it| it.monitor.clone()).unwrap_or_default();
                monitor.cancel_because(bounds::refused_allocation());
                self.end(monitor.cancellation().unwrap_or_else(bounds::refused_allocation));
            }
            if is_interrupted() {
                interrupted.get_or_insert_with(Instant::now);
            }
            for Watched { monitor, start, display, cancelled } in all.iter_mut() {
                let passed = ceilings.passed(start.elapsed(), usage);
                if let Some(reason) = passed.or_else(|| interrupted.map(|_| interruption())) {
                    monitor.cancel_because(reason);
                }
                let Some(display) = display else { continue };
                display.update(start.elapsed(), monitor.progress(), usage.resident);
                if let Some(reason) = monitor.cancellation() {
                    let (since, then) = cancelled.get_or_insert((Instant::now(), usage.resident));
                    if since.elapsed() > GRACE || ceilings.is_runaway(*then, usage.resident) {
                        // The lock stays held, so the work cannot print a second report.
                        self.end(reason);
                    }
                }
            }
            let is_idle = all.is_empty();
            drop(all);
            if is_idle && interrupted.is_some_and(|since| since.elapsed() > GRACE) {
                exit(Verdict::Limit);
            }
            if is_idle && !signals::is_listening() {
                std::thread::park_timeout(GRACE);
            }
            std::thread::sleep(TICK);
        }
    }

    fn end(&self, reason: Diagnostic) -> ! {
        (self.last_words)(&Report::failure(Verdict::Limit, reason));
        exit(Verdict::Limit)
    }
}
