//! Trusted. Ends a program with `limit`, and not with an abort, when an allocation fails. It
//! also asks for huge pages, without which a large table spends its time translating addresses.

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
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) }, 0)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline(always)]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        refused();
    }
    if size >= 2 * HUGE_PAGE {
        ask_for_huge_pages(block, size);
    }
    block
}

const HUGE_PAGE: usize = 2 << 20;

#[cold]
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn ask_for_huge_pages(block: *mut u8, size: usize) {
    #[cfg(target_os = "linux")]
    {
        let skipped = block.addr().next_multiple_of(HUGE_PAGE) - block.addr();
        let whole = (size - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is within the block, and this advice changes no byte of it.
        unsafe { libc::madvise(block.wrapping_add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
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
