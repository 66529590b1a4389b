//! Untrusted. A file to which one process adds what it finds.
//!
//! A record is its length, a hash, and its content. The hash covers the one before, so a record is
//! known to be in its place before it is decoded.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{lock, refusal, unwritable};
use crate::liveness::Block;
use crate::parcel::{Exporter, Importer, Parcel};
use crate::store::{Heap, Lease};
use crate::worker::{Checked, Failure};
use audit::checkpoint::damaged;
use format::{Digest, codec};

#[derive(Serialize, Deserialize)]
pub(crate) enum Record<B = Block> {
    /// Their depth counts from 0.
    States(u32, Parcel),
    Parents(Vec<u32>),
    Initial(Vec<u32>),
    Steps(B),
}

/// The part of a journal that belongs to a checkpoint.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Extent {
    /// Each run that saves something is a generation.
    pub(super) generation: u32,
    pub(super) rank: usize,
    /// Stands before the first hash.
    pub(super) seed: Digest,
    pub(crate) records: usize,
    /// The states of the later records wait for their successors.
    pub(crate) expanded: usize,
}

impl Extent {
    pub(super) fn file(&self, folder: &Path) -> PathBuf {
        folder.join(format!("tlacert-journal-{}-{}", self.generation, self.rank))
    }
}

fn chained(earlier: Digest, content: &[u8]) -> Digest {
    Digest::of([earlier.0, Digest::of(content).0].as_flattened())
}

pub(crate) struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
    pub(super) extent: Extent,
    hash: Digest,
    exporter: Exporter,
    /// If not, the file is removed in the end.
    pub(super) is_needed: bool,
    /// After a failed write, the file may lack any of its last records.
    failure: Option<Box<Failure>>,
}

impl Writer {
    pub(super) fn create(folder: &Path, generation: u32, rank: usize) -> Checked<Self> {
        let seed = Digest::of(&fastrand::u128(..).to_le_bytes());
        let extent = Extent { generation, rank, seed, records: 0, expanded: 0 };
        let path = extent.file(folder);
        let file = lock(&path)?;
        // A run that was killed before it saved anything may have left one.
        file.set_len(0).map_err(|error| unwritable(&path, error))?;
        let (file, exporter) = (BufWriter::with_capacity(1 << 18, file), Exporter::default());
        Ok(Self { path, file, extent, hash: seed, exporter, is_needed: false, failure: None })
    }

    pub(crate) fn add_states(
        &mut self,
        depth: u32,
        cells: &[u32],
        width: usize,
        heap: &Heap,
    ) -> Checked<()> {
        let parcel = self.exporter.parcel(cells, width, heap);
        self.add(&Record::States(depth, parcel))
    }

    pub(crate) fn add(&mut self, record: &Record<&Block>) -> Checked<()> {
        let content = codec::encode(record);
        self.hash = chained(self.hash, &content);
        self.extent.records += 1;
        let parts = [&(content.len() as u64).to_le_bytes()[..], &self.hash.0, &content];
        let written = parts.iter().try_for_each(|part| self.file.write_all(part));
        self.note(written)
    }

    pub(super) fn sync(&mut self) -> Checked<()> {
        let synced = self.file.flush().and_then(|()| self.file.get_ref().sync_data());
        self.note(synced)
    }

    fn note(&mut self, outcome: io::Result<()>) -> Checked<()> {
        if let Err(error) = outcome {
            self.failure.get_or_insert_with(|| unwritable(&self.path, error));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if !self.is_needed {
            // If it stays, the next run empties it.
            let _ = fs::remove_file(&self.path);
        }
    }
}

pub(crate) struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    extent: Extent,
    /// How many records have been read.
    done: usize,
    hash: Digest,
    importer: Importer,
    lease: Lease,
}

impl Reader {
    pub(super) fn open(folder: &Path, extent: Extent) -> Checked<Self> {
        let path = extent.file(folder);
        let file = BufReader::new(File::open(&path).map_err(|error| unreadable(&path, error))?);
        let (importer, lease) = Default::default();
        Ok(Self { path, file, extent, done: 0, hash: extent.seed, importer, lease })
    }

    /// Whether the states of the last record that was read wait for their successors.
    pub(crate) fn is_waiting(&self) -> bool {
        self.done > self.extent.expanded
    }

    pub(crate) fn next(&mut self) -> Checked<Option<Record>> {
        if self.done == self.extent.records {
            return Ok(None);
        }
        let (mut length, mut hash, mut content) = ([0; 8], [0; 32], Vec::new());
        let mut read = || {
            self.file.read_exact(&mut length)?;
            self.file.read_exact(&mut hash)?;
            // A damaged length must not bring the rest of the file into memory.
            let length = u64::from_le_bytes(length).min(1 << 28);
            (&mut self.file).take(length).read_to_end(&mut content)
        };
        read().map_err(|error| unreadable(&self.path, error))?;
        self.done += 1;
        self.hash = chained(self.hash, &content);
        if self.hash != Digest(hash) || content.len() as u64 != u64::from_le_bytes(length) {
            return Err(self.damaged(&format!("record {} does not match its hash", self.done)));
        }
        codec::decode(&content).map(Some).map_err(|_| self.damaged("a record cannot be decoded"))
    }

    /// The rows of a parcel, end to end. Each parcel must be opened, in order.
    pub(crate) fn open_parcel(
        &mut self,
        parcel: &Parcel,
        width: usize,
        heap: &Heap,
    ) -> Checked<Vec<u32>> {
        let cells = self.importer.open(parcel, width, heap, &mut self.lease);
        if heap.must_stop() {
            return Err(Failure::over_budget(heap));
        }
        cells.ok_or_else(|| self.damaged("its states do not fit the model"))
    }

    pub(crate) fn damaged(&self, why: &str) -> Box<Failure> {
        refusal(damaged(&self.path, why))
    }
}

fn unreadable(path: &Path, error: io::Error) -> Box<Failure> {
    refusal(match error.kind() {
        ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
        ErrorKind::NotFound => damaged(path, "it is missing"),
        _ => host::folders::unreadable(path, error),
    })
}
