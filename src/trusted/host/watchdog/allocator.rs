//! Trusted. Ends a program with `limit`, and not with an abort, when an allocation fails.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{GRACE, WATCHDOG};
use checker::Verdict;

/// The system's allocator, for a program's `#[global_allocator]`.
pub struct Allocator;

// SAFETY: every call goes to the system's allocator, and its answer comes back unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { refused() } else { block }
}

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub(super) fn has_failed() -> bool {
    HAS_FAILED.load(Relaxed)
}

/// This thread may hold any lock, so it leaves the report to the watchdog's. It cannot unwind, as
/// no allocator may.
#[cold]
extern "C" fn refused() -> ! {
    let is_first = !HAS_FAILED.swap(true, Relaxed);
    if WATCHDOG.get().is_some_and(|watchdog| !is_first || watchdog.wake()) {
        std::thread::sleep(GRACE);
    }
    // Even the report found no room.
    let _ = std::io::stderr().write_all(b"limit: the system gives this process no more memory\n");
    std::process::exit(Verdict::Limit.status().into())
}
