//! Untrusted. Holds one copy of each value, for all workers.
//!
//! Sets are stored in canonical order, so nothing that is computed from them depends on which worker
//! met a value first.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::index::{Index, hash};
use super::region::Words;
use super::value::{Tag, Val};
use language::Monitor;
use language::model::Model;

/// An object is its length and then its parts, and starts at a multiple of this many words.
const ALIGN: usize = 2;
const LEASE_WORDS: usize = 4096;
/// Up to this size, scanning a set is faster than comparing values to bisect it.
const SCAN: usize = 96;

pub(crate) struct Heap {
    words: Words,
    index: Index,
    strings: RwLock<Strings>,
    /// Each model value, with its type.
    models: Vec<(Val, Option<u8>)>,
    used: Box<AtomicUsize>,
    pub budget: Budget,
    monitor: Monitor,
    is_over_budget: AtomicBool,
    is_full: AtomicBool,
}

#[derive(Default)]
struct Strings {
    values: FxHashMap<Arc<str>, Val>,
    texts: Vec<Arc<str>>,
    bytes: usize,
}

/// The words that one worker may fill without asking.
#[derive(Default)]
pub(crate) struct Lease(Range<usize>);

impl Strings {
    fn add(&mut self, tag: Tag, text: &str) -> Val {
        if let Some(&known) = self.values.get(text) {
            return known;
        }
        let (value, text) = (Val::new(tag, self.texts.len() as u32), Arc::<str>::from(text));
        self.bytes += text.len() + 64;
        self.texts.push(text.clone());
        self.values.insert(text, value);
        value
    }
}

impl Heap {
    pub(crate) fn new(model: &Model, budget: Budget) -> std::io::Result<Self> {
        let mut ranked: Vec<_> =
            model.string_ranks.iter().map(|(text, rank)| (rank, text)).collect();
        ranked.sort_unstable();
        let mut strings = Strings::default();
        for (_, text) in ranked {
            strings.add(Tag::String, text);
        }
        let models = model.model_values.iter().enumerate().map(|(index, &symbol)| {
            let kind = match model.spec[symbol].name.as_bytes() {
                [kind, b'_', _, ..] => Some(*kind),
                _ => None,
            };
            (Val::model(index, kind.is_some()), kind)
        });
        Ok(Self {
            words: Words::reserve(Val::PAYLOADS * ALIGN)?,
            index: Index::new()?,
            strings: RwLock::new(strings),
            models: models.collect(),
            used: Box::default(),
            budget,
            monitor: model.spec.monitor.clone(),
            is_over_budget: AtomicBool::new(false),
            is_full: AtomicBool::new(false),
        })
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub(crate) fn bytes(&self) -> usize {
        self.used.load(Relaxed) * size_of::<Val>() + self.index.bytes() + self.strings.read().bytes
    }

    /// Whether the budget allows for the heap and this much besides. A refusal is final.
    /// A cancelled run has no budget left.
    pub(crate) fn has_room_for(&self, bytes: usize) -> bool {
        if !self.budget.allows(self.bytes() + bytes) || self.monitor.is_cancelled() {
            self.is_over_budget.store(true, Relaxed);
        }
        !self.is_over_budget()
    }

    /// As `!has_room_for`, without measuring anything.
    #[inline]
    pub(crate) fn must_stop(&self) -> bool {
        if self.monitor.is_cancelled() {
            self.is_over_budget.store(true, Relaxed);
        }
        self.is_over_budget()
    }

    pub(crate) fn is_over_budget(&self) -> bool {
        self.is_over_budget.load(Relaxed)
    }

    /// A bound on the payloads of the values that are stored here.
    pub(crate) fn positions(&self) -> usize {
        self.used.load(Relaxed) / ALIGN
    }

    /// Frees the index. Nothing more can be interned, but every value can still be read.
    pub(crate) fn seal(&mut self) {
        self.index.release();
    }

    /// The value with these parts. `None` if the heap is full.
    #[inline]
    pub(crate) fn intern(&self, tag: Tag, parts: &[Val], lease: &mut Lease) -> Option<Val> {
        let hash = hash(parts);
        let matches = |entry| Val(entry).is(tag) && same(self.parts(Val(entry)), parts);
        match self.index.find(hash, matches) {
            Ok(entry) => Some(Val(entry)),
            Err(_) => {
                let entry = self.index.insert(hash, matches, || self.store(tag, parts, lease));
                entry.map(Val).or_else(|| self.run_out())
            }
        }
    }

    /// A table is full, which ends the search as its budget would.
    #[cold]
    pub(crate) fn run_out<T>(&self) -> Option<T> {
        self.is_full.fetch_or(!self.is_over_budget.swap(true, Relaxed), Relaxed);
        None
    }

    pub(crate) fn is_full(&self) -> bool {
        self.is_full.load(Relaxed)
    }

    fn store(&self, tag: Tag, parts: &[Val], Lease(free): &mut Lease) -> Option<u32> {
        let size = (1 + parts.len()).next_multiple_of(ALIGN);
        if free.len() < size {
            let wanted = size.max(LEASE_WORDS);
            let start = self.used.fetch_add(wanted, Relaxed);
            *free = (start + wanted <= self.words.len() && self.has_room_for(0))
                .then_some(start..start + wanted)?;
        }
        let at = free.start;
        free.start += size;
        self.words.fill(at, &[Val(parts.len() as u32)]);
        self.words.fill(at + 1, parts);
        Some(Val::new(tag, (at / ALIGN) as u32).0)
    }

    /// A set's elements; a function's domain and then its results.
    #[inline(always)]
    pub(crate) fn parts(&self, value: Val) -> &[Val] {
        let at = value.payload() as usize * ALIGN;
        self.words.get(at + 1, self.words.get(at, 1)[0].0 as usize)
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, value: Val) {
        if value.is_compound() {
            self.words.prefetch(value.payload() as usize * ALIGN);
        }
    }

    pub(crate) fn large(&self, number: i64, lease: &mut Lease) -> Option<Val> {
        self.intern(Tag::Large, &[Val(number as u32), Val((number >> 32) as u32)], lease)
    }

    #[inline(always)]
    pub(crate) fn number(&self, value: Val) -> Option<i64> {
        value.as_small().or_else(|| {
            let halves = value.is(Tag::Large).then(|| self.parts(value))?;
            Some(i64::from(halves[0].0) | i64::from(halves[1].0) << 32)
        })
    }

    pub(crate) fn string(&self, text: &str) -> Val {
        let known = self.strings.read().values.get(text).copied();
        known.unwrap_or_else(|| self.strings.write().add(Tag::Text, text))
    }

    pub(crate) fn text(&self, string: Val) -> Arc<str> {
        self.strings.read().texts[string.payload() as usize].clone()
    }

    pub(crate) fn model_value(&self, index: usize) -> Val {
        self.models[index].0
    }

    /// The canonical order.
    #[inline(always)]
    pub(crate) fn compare(&self, left: Val, right: Val) -> Ordering {
        if left == right || left.max(right).is_ordered() {
            return left.cmp(&right);
        }
        self.compare_stored(left, right)
    }

    fn compare_stored(&self, left: Val, right: Val) -> Ordering {
        left.kind().cmp(&right.kind()).then_with(|| match left.kind() {
            Tag::Integer => self.number(left).cmp(&self.number(right)),
            Tag::String if left.tag() == right.tag() => self.text(left).cmp(&self.text(right)),
            Tag::String => left.cmp(&right),
            _ => self.compare_rows(self.parts(left), self.parts(right)),
        })
    }

    /// By length, and then part by part.
    #[inline]
    pub(crate) fn compare_rows(&self, left: &[Val], right: &[Val]) -> Ordering {
        left.len().cmp(&right.len()).then_with(|| {
            let difference = left.iter().zip(right).find(|(left, right)| left != right);
            difference.map_or(Ordering::Equal, |(&left, &right)| self.compare(left, right))
        })
    }

    /// Whether TLA+ says that two distinct values differ, which it does not of `1` and `"a"`.
    pub(crate) fn are_comparable(&self, mut left: Val, mut right: Val) -> bool {
        while left.tag() == right.tag() && left.is_compound() {
            let (these, those) = (self.parts(left), self.parts(right));
            if these.len() != those.len() || (left.is(Tag::Function) && these[0] != those[0]) {
                return true;
            }
            let Some(difference) = these.iter().zip(those).find(|(this, that)| this != that) else {
                return true;
            };
            (left, right) = (*difference.0, *difference.1);
        }
        let kind = |value: Val| self.models[value.model_index()].1;
        let alike =
            left.kind() == right.kind() && (!left.is(Tag::Model) || kind(left) == kind(right));
        alike || left.is_untyped() || right.is_untyped()
    }

    #[inline(always)]
    pub(crate) fn position(&self, set: Val, element: Val) -> Option<usize> {
        let elements = self.parts(set);
        // In an interval, the position is the distance from the first element.
        let guess = element.0.wrapping_sub(elements.first()?.0) as usize;
        if elements.get(guess) == Some(&element) {
            return Some(guess);
        }
        if elements.len() <= SCAN {
            return elements.iter().position(|&other| other == element);
        }
        self.bisect(elements, element).ok()
    }

    #[inline]
    pub(crate) fn has(&self, elements: &[Val], element: Val) -> bool {
        if elements.len() <= SCAN {
            // Without an early exit, this compiles to vector instructions.
            return elements.iter().fold(false, |found, &other| found | (other == element));
        }
        self.bisect(elements, element).is_ok()
    }

    pub(crate) fn bisect(&self, elements: &[Val], element: Val) -> Result<usize, usize> {
        elements.binary_search_by(|&other| self.compare(other, element))
    }
}

/// Slices this short are compared faster in line than by a call to `memcmp`.
#[inline(always)]
pub(crate) fn same(left: &[Val], right: &[Val]) -> bool {
    left.len() == right.len()
        && left.iter().zip(right).fold(0, |bits, (a, b)| bits | (a.0 ^ b.0)) == 0
}
