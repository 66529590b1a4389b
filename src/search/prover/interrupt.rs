//! Untrusted. Lets another thread end a search early, as if its budget were spent.

use std::cell::RefCell;

use language::Monitor;

thread_local! {
    static MONITOR: RefCell<Option<Monitor>> = const { RefCell::new(None) };
}

/// Once `monitor` is cancelled, the searches that `work` makes on this thread fail promptly.
pub fn interruptible<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    let outer = MONITOR.replace(Some(monitor.clone()));
    let result = work();
    MONITOR.set(outer);
    result
}

/// What interrupts this thread's searches.
pub(super) fn monitor() -> Option<Monitor> {
    MONITOR.with_borrow(Clone::clone)
}

pub(super) fn is_raised() -> bool {
    MONITOR.with_borrow(|monitor| monitor.as_ref().is_some_and(Monitor::is_cancelled))
}
