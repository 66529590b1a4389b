//! Untrusted. Remembers the results of one expression or action, by the values that it reads.
//!
//! A cache starts tiny and tries larger sizes while that could pay. Then it settles on the size that
//! was fastest, or frees its memory and sleeps if none beat computing afresh. It tries again later,
//! at ever longer intervals. None of this can change a result.

use std::time::Instant;

use super::{Machine, Res};
use crate::store::Val;

/// For each size, the entries and the nanoseconds that a look-up is taken to cost. The cost is that
/// of reaching memory, given that hundreds of caches compete for the processor's own.
const SIZES: [(usize, f32); 7] = [
    (1 << 4, 5.0),
    (1 << 6, 7.0),
    (1 << 8, 14.0),
    (1 << 10, 32.0),
    (1 << 12, 80.0),
    (1 << 14, 160.0),
    (1 << 16, 240.0),
];
/// Nanoseconds for each part of a key, and for reading the clock.
const KEY: f32 = 2.0;
const CLOCK: f32 = 40.0;
/// One miss in this many is timed.
const SAMPLE: u32 = 31;
/// For all the caches of one worker.
const BUDGET_BYTES: usize = 24 << 20;
/// The most words that one cache keeps of an action's results.
const MAX_RECORDS: usize = 1 << 18;
/// Stored for an action that has no result.
const NO_RECORDS: Val = Val(u32::MAX);

#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(crate) struct Cache {
    /// An entry is a key and then a result, which is none if the entry is free. A key may be in
    /// either of two neighbouring entries, of which the first is the newer.
    table: Box<[Val]>,
    mask: u32,
    /// How many more uses to skip.
    asleep: u32,
    look_ups: u64,
    misses: u32,
    /// The results of an action, to which the entries point.
    records: Vec<Val>,
    trial: Trial,
}

#[derive(Clone, Default)]
struct Trial {
    /// An index into [`SIZES`].
    size: usize,
    /// The share of look-ups that missed, at each size so far.
    rates: [f32; SIZES.len()],
    /// How many more reviews to skip.
    patience: u32,
    rounds: u32,
    uses: u64,
    samples: f32,
    nanoseconds: f32,
}

impl Cache {
    #[inline(always)]
    pub(crate) fn sleeps(&mut self) -> bool {
        let asleep = self.asleep;
        self.asleep = asleep.saturating_sub(1);
        asleep > 0
    }

    /// Skips the cache for a while.
    pub(crate) fn nap(&mut self) {
        self.asleep = 16 << self.trial.rounds.min(16);
        self.trial.rounds += 1;
    }

    #[inline(always)]
    fn bucket(&self, key: &[Val]) -> std::ops::Range<usize> {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix =
            |hash: u64, part: &Val| (hash.rotate_left(26) ^ u64::from(part.0)).wrapping_mul(ODD);
        let start =
            ((key.iter().fold(0, mix) >> 40) as u32 & self.mask & !1) as usize * (key.len() + 1);
        start..start + 2 * (key.len() + 1)
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, key: &[Val]) -> Option<Val> {
        self.look_ups += 1;
        let (newer, older) = self.table.get(self.bucket(key))?.split_at(key.len() + 1);
        let result = |entry: &[Val]| {
            let differences = entry.iter().zip(key).fold(0, |bits, (a, b)| bits | (a.0 ^ b.0));
            std::hint::select_unpredictable(differences == 0, entry[key.len()].0, 0)
        };
        Val(result(newer).max(result(older))).defined().ok()
    }

    #[inline]
    fn put(&mut self, key: &[Val], result: Val) {
        let bucket = self.bucket(key);
        if let Some(entries) = self.table.get_mut(bucket) {
            let (newer, older) = entries.split_at_mut(key.len() + 1);
            for ((newer, older), &word) in
                newer.iter_mut().zip(older).zip(key.iter().chain([&result]))
            {
                *older = std::mem::replace(newer, word);
            }
        }
    }

    /// Keeps an action's results, and gives what to store for them.
    pub(crate) fn record(&mut self, words: &[Val]) -> Val {
        if words.is_empty() {
            return NO_RECORDS;
        }
        // Those of entries that were overwritten pile up.
        if self.records.len() > MAX_RECORDS.min(16 * self.table.len()) {
            self.records.clear();
            self.table.fill(Val::NONE);
        }
        self.records.push(Val(words.len() as u32));
        let entry = Val(self.records.len() as u32);
        self.records.extend_from_slice(words);
        entry
    }

    #[inline(always)]
    pub(crate) fn records(&self, entry: Val) -> &[Val] {
        let start = entry.0 as usize;
        if entry == NO_RECORDS {
            &[]
        } else {
            &self.records[start..start + self.records[start - 1].0 as usize]
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.table)
    }

    fn resize(&mut self, size: usize, keys: usize) {
        let entries = SIZES[size].0;
        let old = std::mem::replace(&mut self.table, vec![Val::NONE; entries * (keys + 1)].into());
        (self.mask, self.trial.size) = (entries as u32 - 1, size);
        for entry in old.chunks_exact(keys + 1).filter(|entry| entry[keys] != Val::NONE) {
            self.put(&entry[..keys], entry[keys]);
        }
    }

    /// Decides the cache's future, when it has missed as often as it has entries.
    #[cold]
    fn review(&mut self, keys: usize, may_grow: bool) {
        let rate = self.misses as f32 / self.look_ups.max(1) as f32;
        self.trial.uses += self.look_ups;
        (self.look_ups, self.misses) = (0, 0);
        let trial = &mut self.trial;
        if self.table.is_empty() {
            trial.patience = 1;
            return self.resize(0, keys);
        }
        if trial.patience > 0 {
            trial.patience -= 1;
            return;
        }
        let miss = trial.nanoseconds / trial.samples.max(1.0) - CLOCK;
        (trial.samples, trial.nanoseconds) = (trial.samples / 4.0, trial.nanoseconds / 4.0);
        // Following an entry to its records is a second trip to memory.
        let trips = if self.records.is_empty() { 1.0 } else { 1.5 };
        let look_up = |size: usize| SIZES[size].1 * trips + KEY * keys as f32;
        let size = trial.size;
        trial.rates[size] = rate;
        // A larger size must have room to save, and trying it must cost little beside the work so far.
        let is_promising = |larger: usize| {
            let extra = look_up(larger) - look_up(size);
            rate * miss > 2.0 * extra
                && trial.uses as f32 * miss > 40.0 * SIZES[larger].0 as f32 * extra
        };
        if may_grow && size + 1 < SIZES.len() && is_promising(size + 1) {
            // The first round at a new size only fills the table.
            trial.patience = 1;
            return self.resize(size + 1, keys);
        }
        let time = |size: usize| look_up(size) + trial.rates[size] * (miss + 2.0 * look_up(0));
        let best = (0..=size).min_by(|&a, &b| time(a).total_cmp(&time(b))).unwrap_or(size);
        let (pays, pause) =
            (time(best) < miss, (SIZES[size].0 as u32) << (2 + trial.rounds.min(12)));
        trial.rounds += 1;
        if pays {
            trial.patience = pause / SIZES[best].0 as u32;
            if best < size {
                self.resize(best, keys);
            }
        } else {
            trial.uses += u64::from(pause);
            (self.table, self.records, self.mask, self.asleep) =
                (Box::default(), Vec::new(), 0, pause);
        }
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
        if cache.misses >= cache.mask {
            self.cache_bytes -= cache.bytes();
            cache.review(key.len(), self.cache_bytes + 4 * cache.bytes() < BUDGET_BYTES);
            self.cache_bytes += cache.bytes();
        }
        cache.misses += 1;
        self.misses = self.misses.wrapping_add(1);
        let is_timed = cache.trial.samples < 2.0 || self.misses.is_multiple_of(SAMPLE);
        let start = is_timed.then(Instant::now);
        let result = compute(self)?;
        let cache = &mut self.caches[site];
        if let Some(start) = start {
            // A longer wait probably means that the thread lost its core.
            cache.trial.nanoseconds += start.elapsed().as_nanos().min(20_000) as f32;
            cache.trial.samples += 1.0;
        }
        cache.put(key, result);
        Ok(result)
    }
}
