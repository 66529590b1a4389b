//! Untrusted. Bytes that are only ever added to, in memory while that lasts and then in a scratch file.
//!
//! A scratch file has no name, so it is gone when the process ends, however that happens.

use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError};

use super::sized;
use crate::worker::{Checked, Failure};
use format::Medium;
use format::model::decode_chunk;
use host::certificates::SharedFile;

/// Fewer bytes than this are not worth a write.
const PAGE_BYTES: usize = sized(1 << 18, 64);

/// What some tapes share.
#[derive(Debug, Default)]
pub(super) struct Space {
    folder: Option<PathBuf>,
    /// Past this many bytes in memory, a tape that grows moves to the folder.
    allowance: usize,
    held: AtomicUsize,
    on_disk: AtomicU64,
    most_on_disk: AtomicU64,
}

impl Space {
    pub(super) fn new(folder: Option<PathBuf>, allowance: usize) -> Checked<Arc<Self>> {
        if let Some(folder) = &folder {
            let tried =
                std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            tried.map_err(|error| Failure::of_scratch(folder, &error))?;
        }
        Ok(Arc::new(Self { folder, allowance: sized(allowance, 256), ..Self::default() }))
    }

    /// The bytes in memory.
    pub(super) fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(super) fn most_on_disk(&self) -> u64 {
        self.most_on_disk.load(Relaxed)
    }

    fn unusable(&self, error: &io::Error) -> Box<Failure> {
        Failure::of_scratch(self.folder.as_deref().unwrap_or(Path::new(".")), error)
    }
}

#[derive(Debug)]
pub(super) struct Tape {
    space: Arc<Space>,
    file: Option<SharedFile>,
    /// How many of the bytes are in the file. The rest are in `tail`.
    flushed: u64,
    tail: Vec<u8>,
}

/// Rows on a tape.
#[derive(Clone, Copy)]
pub(super) struct Block {
    start: u64,
    bytes: u32,
    pub(super) rows: u32,
}

impl Tape {
    pub(super) fn new(space: &Arc<Space>) -> Self {
        Self { space: space.clone(), file: None, flushed: 0, tail: Vec::new() }
    }

    pub(super) fn add_rows(&mut self, cells: &[u32], width: usize) -> Checked<Block> {
        let Range { start, end } = self.add(&evidence::rows::chunk(cells, width))?;
        Ok(Block { start, bytes: (end - start) as u32, rows: (cells.len() / width) as u32 })
    }

    /// End to end.
    pub(super) fn rows(
        &self,
        Block { start, bytes, rows }: Block,
        width: usize,
    ) -> Checked<Vec<u32>> {
        let cells = self.read(start..start + u64::from(bytes)).and_then(|bytes| {
            decode_chunk(&bytes, width, rows as usize).ok_or(io::ErrorKind::InvalidData.into())
        });
        cells.map_err(|error| self.space.unusable(&error))
    }

    pub(super) fn add(&mut self, bytes: &[u8]) -> Checked<Range<u64>> {
        let start = self.flushed + self.tail.len() as u64;
        self.tail.extend_from_slice(bytes);
        let held = self.space.held.fetch_add(bytes.len(), Relaxed);
        if self.tail.len() >= PAGE_BYTES && (self.file.is_some() || held > self.space.allowance) {
            self.flush().map_err(|error| self.space.unusable(&error))?;
        }
        Ok(start..start + bytes.len() as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(folder) = &self.space.folder else { return Ok(()) };
        let SharedFile(file) = match &mut self.file {
            Some(file) => file,
            absent => absent.insert(SharedFile(tempfile::tempfile_in(folder)?.into())),
        };
        let file = file.get_mut().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.flushed))?;
        file.write_all(&self.tail)?;
        let bytes = std::mem::take(&mut self.tail).len();
        self.flushed += bytes as u64;
        self.space.held.fetch_sub(bytes, Relaxed);
        let on_disk = self.space.on_disk.fetch_add(bytes as u64, Relaxed) + bytes as u64;
        self.space.most_on_disk.fetch_max(on_disk, Relaxed);
        Ok(())
    }
}

impl Medium for Tape {
    /// The range must be one that `add` gave.
    fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Vec<u8>> {
        match self.file.as_ref().filter(|_| start < self.flushed) {
            Some(file) => file.read(start..end),
            None => {
                Ok(self.tail[(start - self.flushed) as usize..(end - self.flushed) as usize].into())
            }
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.space.held.fetch_sub(self.tail.len(), Relaxed);
        self.space.on_disk.fetch_sub(self.flushed, Relaxed);
    }
}
