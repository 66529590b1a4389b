//! Trusted. The sizes past which a certificate is refused, before anything is decompressed.

const MIB: u64 = 1 << 20;

pub(crate) const FILE_BYTES: u64 = 16 * 1024 * MIB;
pub(crate) const SECTIONS: u64 = 1 << 20;
/// Of one section, stored or decompressed.
pub(crate) const SECTION_BYTES: u64 = 256 * MIB;
/// Of all sections together, decompressed.
pub(crate) const CONTENT_BYTES: u64 = 256 * 1024 * MIB;
/// Of the modules and the configuration together, decompressed.
pub(crate) const SOURCE_BYTES: u64 = 64 * MIB;
