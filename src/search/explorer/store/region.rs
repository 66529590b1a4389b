//! Untrusted. Address space that is reserved once and never moves, so that threads can read it
//! while others append. All of the explorer's `unsafe` code is here.

use std::sync::atomic::AtomicU64;

use memmap2::{MmapOptions, MmapRaw};

use super::value::Val;
use host::memory::{self, Probe};

/// Under `ulimit -v`, a region takes one part in this many of what is left, so that the later
/// regions and the allocator have room too.
const SHARE_OF_ADDRESS_SPACE: u64 = 5;
const SMALLEST: usize = 4 << 20;

/// Huge pages are asked for only past this point, so that small models stay small.
#[cfg(target_os = "linux")]
const SMALL: usize = 2 << 20;

/// Zeroed memory, of which only the pages that are touched cost anything.
fn reserve(mut bytes: usize) -> std::io::Result<MmapRaw> {
    if let Some(limit) = memory::address_space_limit() {
        let left = limit.saturating_sub(Probe::default().usage().address_space);
        bytes = bytes.min(((left / SHARE_OF_ADDRESS_SPACE) as usize).max(SMALLEST));
    }
    // Windows commits a whole map at once, so the first region would leave nothing for the others.
    if cfg!(windows) {
        bytes = bytes.min(((memory::available() / SHARE_OF_ADDRESS_SPACE) as usize).max(SMALLEST));
    }
    loop {
        match MmapOptions::new().len(bytes).no_reserve_swap().map_anon() {
            Ok(map) => {
                // Without huge pages the search is slower, and no less right.
                #[cfg(target_os = "linux")]
                let _ = map.advise_range(memmap2::Advice::HugePage, SMALL, bytes - SMALL);
                return Ok(map.into());
            }
            Err(error) if bytes <= SMALLEST => return Err(error),
            Err(_) => bytes = SMALLEST.max(bytes / 4),
        }
    }
}

/// Starts to bring memory into the processor's cache, where there is a stable way to.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Words that are each written once, before any thread learns of their position.
///
/// Its two users, the heap and the visited set, write only to positions that a counter has just
/// handed out, and publish them through an [`Index`](super::index::Index). The counter starts again only
/// under an exclusive borrow.
pub(super) struct Words {
    map: MmapRaw,
    len: usize,
}

impl Words {
    pub(super) fn reserve(words: usize) -> std::io::Result<Self> {
        let map = reserve(words * size_of::<Val>())?;
        Ok(Self { len: map.len() / size_of::<Val>(), map })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn get(&self, at: usize, len: usize) -> &[Val] {
        assert!(at + len <= self.len);
        // SAFETY: the range is inside the mapping, any bits are a `Val`, and published words are
        // not written again.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast::<Val>().add(at), len) }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, at: usize) {
        prefetch(self.map.as_ptr().cast::<Val>().wrapping_add(at));
    }

    #[inline]
    pub(super) fn fill(&self, at: usize, words: &[Val]) {
        assert!(at + words.len() <= self.len);
        // SAFETY: the range is inside the mapping, and unpublished, so no other thread uses it.
        unsafe {
            let target = self.map.as_mut_ptr().cast::<Val>().add(at);
            target.copy_from_nonoverlapping(words.as_ptr(), words.len());
        }
    }
}

pub(super) struct Cells(Option<MmapRaw>);

impl Cells {
    pub(super) fn reserve(cells: usize) -> std::io::Result<Self> {
        reserve(cells * size_of::<AtomicU64>()).map(Some).map(Self)
    }

    pub(super) fn release(&mut self) {
        self.0 = None;
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[AtomicU64] {
        let Some(map) = &self.0 else { return &[] };
        // SAFETY: the mapping is aligned and zeroed, and is only ever used as atomics.
        unsafe {
            std::slice::from_raw_parts(map.as_ptr().cast(), map.len() / size_of::<AtomicU64>())
        }
    }
}
