//! Trusted. The sizes past which a certificate is refused, before anything is decompressed.

use language::Monitor;

const MIB: u64 = 1 << 20;

pub(crate) const SECTIONS: u64 = 1 << 20;
/// Of one section, stored or decompressed.
pub(crate) const SECTION_BYTES: u64 = 256 * MIB;

/// How large a certificate may be, and what can end its recheck early.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Of the file.
    pub file_bytes: u64,
    /// Of all sections together, decompressed.
    pub content_bytes: u64,
    /// Of the modules and the configuration together, decompressed.
    pub source_bytes: u64,
    /// Cancelling it ends the recheck.
    pub monitor: Monitor,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 16 * 1024 * MIB,
            content_bytes: 256 * 1024 * MIB,
            source_bytes: 64 * MIB,
            monitor: Monitor::default(),
        }
    }
}
