//! Untrusted. Lets another thread end a search early, as if its budget were spent.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static STOP: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Once `stop` is raised, the searches that `work` makes on this thread fail promptly.
pub(crate) fn interruptible<T>(stop: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let outer = STOP.replace(Some(stop.clone()));
    let result = work();
    STOP.set(outer);
    result
}

pub(super) fn is_raised() -> bool {
    STOP.with_borrow(|stop| stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed)))
}
