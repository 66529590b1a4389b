//! Untrusted. Which rank owns a state, and how states get from one rank to another.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::sized;
use crate::parcel::{Exporter, Importer, Parcel};
use crate::store::{Heap, Lease, Tag, Val};
use crate::team::{self, Team};
use crate::worker::{Checked, Failure};
use format::codec;

const PARCEL_ROWS: usize = sized(1 << 10, 4);
/// About what a rank sends in one exchange.
const ROUND_BYTES: usize = sized(4 << 20, 64);

pub(super) struct Post<'p> {
    team: &'p Team,
    heap: &'p Heap,
    lease: Lease,
    /// One for each rank.
    peers: Vec<(Exporter, Importer)>,
    /// By position in the heap, the hash of a value's content, or 0.
    hashes: Vec<u32>,
}

impl<'p> Post<'p> {
    pub(super) fn new(team: &'p Team, heap: &'p Heap) -> Self {
        let peers = (0..team.size()).map(|_| Default::default()).collect();
        Self { team, heap, lease: Lease::default(), peers, hashes: Vec::new() }
    }

    /// Sends each state to its owner. Gives those that this rank owns, wherever they were.
    pub(super) fn route(&mut self, cells: Vec<u32>, width: usize) -> Checked<Vec<u32>> {
        if self.peers.len() == 1 {
            return Ok(cells);
        }
        self.hashes.resize(self.heap.positions(), 0);
        let mut piles = vec![Vec::new(); self.peers.len()];
        for row in cells.chunks_exact(width) {
            let hash = row.iter().fold(0, |hash, &cell| mix(hash, self.hash(Val(cell))));
            let owner = ((hash >> 32) * piles.len() as u64) >> 32;
            piles[owner as usize].extend(row.iter().copied());
        }
        drop(cells);
        Ok(self.deliver(piles, width)?.concat())
    }

    /// The rows of every rank.
    pub(super) fn pool(&mut self, cells: Vec<u32>, width: usize) -> Checked<Vec<u32>> {
        Ok(self.deliver(vec![cells; self.peers.len()], width)?.concat())
    }

    /// Sends a pile of rows to each rank, and gives the one from each, in its order.
    pub(super) fn deliver(
        &mut self,
        mut piles: Vec<Vec<u32>>,
        width: usize,
    ) -> Checked<Vec<Vec<u32>>> {
        let mut received = vec![Vec::new(); piles.len()];
        std::mem::swap(&mut received[self.team.rank()], &mut piles[self.team.rank()]);
        let mut unsent = Vec::from_iter(piles.iter().map(|it| it.chunks(PARCEL_ROWS * width)));
        let mut has_more = piles.len() > 1;
        while has_more {
            let mut rounds = Vec::new();
            for (unsent, (exporter, _)) in unsent.iter_mut().zip(&mut self.peers) {
                let (mut parcels, mut bytes) = (Vec::new(), 0);
                while bytes <= ROUND_BYTES / piles.len()
                    && let Some(cells) = unsent.next()
                {
                    parcels.push(exporter.parcel(cells, width, self.heap));
                    bytes += parcels[parcels.len() - 1].bytes();
                }
                rounds.push(parcels);
            }
            has_more = unsent.iter().any(|rest| rest.len() > 0);
            let messages = rounds.iter().map(|parcels| codec::encode(&(has_more, parcels)));
            for (rank, message) in self.team.exchange(messages.collect())?.iter().enumerate() {
                let (goes_on, parcels): (bool, Vec<Parcel>) = team::decode(message)?;
                has_more |= goes_on;
                for parcel in parcels {
                    let cells = self.peers[rank].1.open(&parcel, width, self.heap, &mut self.lease);
                    if self.heap.must_stop() {
                        return Err(Failure::over_budget(self.heap));
                    }
                    received[rank].extend(cells.ok_or_else(team::garbled)?);
                }
            }
        }
        Ok(received)
    }

    /// The same on every rank.
    #[inline]
    fn hash(&mut self, value: Val) -> u32 {
        match value.tag() {
            Tag::Model | Tag::Boolean | Tag::Integer | Tag::String => value.0,
            Tag::Text => FxBuildHasher.hash_one(self.heap.text(value)) as u32,
            _ => match self.hashes[value.payload() as usize] {
                0 => self.hash_parts(value),
                known => known,
            },
        }
    }

    fn hash_parts(&mut self, value: Val) -> u32 {
        let hash = self.heap.parts(value).iter().fold(value.tag() as u64, |hash, &part| {
            mix(hash, if value.is_compound() { self.hash(part) } else { part.0 })
        });
        self.hashes[value.payload() as usize] = (hash >> 32) as u32 | 1;
        self.hashes[value.payload() as usize]
    }
}

#[inline]
fn mix(hash: u64, word: u32) -> u64 {
    (hash.rotate_left(32) ^ (u64::from(word) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
