//! Untrusted. Remembers the results of one expression or action, by the values that it reads.
//!
//! A cache starts tiny and grows while it misses. Once it may grow no further it must save more time
//! than it takes, or it frees its memory and sleeps, for longer each time.

use std::time::Instant;

use super::{Machine, Res};
use crate::explorer::store::Val;

const FIRST_ENTRIES: usize = 16;
/// For all the caches of one worker.
const BUDGET_BYTES: usize = 24 << 20;
/// The most words that one cache keeps of an action's results.
const MAX_RECORDS: usize = 1 << 18;
/// One miss in this many is timed.
const SAMPLE: u32 = 32;
/// Estimates, in nanoseconds.
const LOOK_UP: u64 = 8;
const KEY: u64 = 2;
const CLOCK: u64 = 25;

#[derive(Clone, Default)]
pub(crate) struct Cache {
    /// Direct mapped. An entry is a key and then a result, which is none if the entry is free.
    table: Vec<Val>,
    mask: u32,
    /// How many more uses to skip.
    asleep: u32,
    naps: u32,
    look_ups: u32,
    misses: u32,
    samples: u32,
    sampled_nanoseconds: u64,
    /// The results of an action, to which the entries point.
    records: Vec<Val>,
}

impl Cache {
    #[inline(always)]
    pub(crate) fn sleeps(&mut self) -> bool {
        let asleep = self.asleep;
        self.asleep = asleep.saturating_sub(1);
        asleep > 0
    }

    #[inline(always)]
    fn place(&self, key: &[Val]) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix =
            |hash: u64, part: &Val| (hash.rotate_left(26) ^ u64::from(part.0)).wrapping_mul(ODD);
        ((key.iter().fold(0, mix) >> 40) as u32 & self.mask) as usize * (key.len() + 1)
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, key: &[Val]) -> Option<Val> {
        self.look_ups = self.look_ups.saturating_add(1);
        let place = self.place(key);
        let (result, stored) = self.table.get(place..place + key.len() + 1)?.split_last()?;
        (stored.iter().zip(key).all(|(a, b)| a == b) && *result != Val::NONE).then_some(*result)
    }

    #[inline]
    fn put(&mut self, key: &[Val], result: Val) {
        let place = self.place(key);
        if let Some(entry) = self.table.get_mut(place..place + key.len() + 1) {
            entry[..key.len()].copy_from_slice(key);
            entry[key.len()] = result;
        }
    }

    /// Keeps an action's results, and gives what to store for them.
    pub(crate) fn record(&mut self, words: &[Val]) -> Val {
        self.records.push(Val(words.len() as u32));
        let entry = Val(self.records.len() as u32);
        self.records.extend_from_slice(words);
        entry
    }

    #[inline(always)]
    pub(crate) fn records(&self, entry: Val) -> &[Val] {
        let start = entry.0 as usize;
        &self.records[start..start + self.records[start - 1].0 as usize]
    }

    /// Skips the cache for a while.
    pub(crate) fn nap(&mut self) {
        self.asleep = 16 << self.naps.min(16);
        self.naps += 1;
    }

    fn bytes(&self) -> usize {
        self.table.len() * size_of::<Val>()
    }

    /// Decides the cache's future, when it has missed as often as it has entries.
    #[cold]
    fn review(&mut self, keys: usize, may_grow: bool) {
        let entries = self.table.len() / (keys + 1);
        let miss =
            (self.sampled_nanoseconds / u64::from(self.samples.max(1))).saturating_sub(CLOCK);
        let (look_ups, misses) = (u64::from(self.look_ups), u64::from(self.misses));
        let largest = match miss {
            0..100 => 1 << 12,
            100..1000 => 1 << 14,
            _ => 1 << 16,
        };
        let saved = look_ups.saturating_sub(misses) * miss;
        let spent = (look_ups + misses) * (LOOK_UP + KEY * keys as u64);
        if entries == 0 || (may_grow && entries < largest) {
            let entries = FIRST_ENTRIES.max(4 * entries);
            let old = std::mem::replace(&mut self.table, vec![Val::NONE; entries * (keys + 1)]);
            self.mask = entries as u32 - 1;
            for entry in old.chunks_exact(keys + 1).filter(|entry| entry[keys] != Val::NONE) {
                self.put(&entry[..keys], entry[keys]);
            }
        } else if saved < spent {
            let asleep = (look_ups << (4 + 2 * self.naps.min(8))).min(u32::MAX.into()) as u32;
            *self = Self { asleep, naps: self.naps + 1, ..Self::default() };
        }
        // Records are never reused, so those of entries that were overwritten pile up.
        if self.records.len() > MAX_RECORDS.min(8 * self.table.len() + 4096) {
            self.records.clear();
            self.table.fill(Val::NONE);
        }
        (self.look_ups, self.misses, self.samples, self.sampled_nanoseconds) = (0, 0, 0, 0);
    }
}

impl Machine<'_> {
    /// Computes and stores a result that the cache does not have.
    #[inline(never)]
    pub(crate) fn miss(
        &mut self,
        site: usize,
        key: &[Val],
        compute: impl FnOnce(&mut Self) -> Res,
    ) -> Res {
        let cache = &mut self.caches[site];
        if cache.misses >= cache.mask || cache.records.len() > MAX_RECORDS {
            self.cache_bytes -= cache.bytes();
            cache.review(key.len(), self.cache_bytes + 4 * cache.bytes() < BUDGET_BYTES);
            self.cache_bytes += cache.bytes();
        }
        cache.misses += 1;
        let start = (cache.misses % SAMPLE == 1).then(Instant::now);
        let result = compute(self)?;
        let cache = &mut self.caches[site];
        if let Some(start) = start {
            // A longer wait probably means that the thread lost its core.
            cache.sampled_nanoseconds += start.elapsed().as_nanos().min(20_000) as u64;
            cache.samples += 1;
        }
        cache.put(key, result);
        Ok(result)
    }
}
