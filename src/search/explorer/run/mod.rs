//! Untrusted. What compiled code runs on: one worker's slots, scratch space and caches.

mod bridge;
mod cache;
mod code;
mod functions;
mod natives;
mod sets;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub(super) use self::bridge::Exported;
pub(super) use self::cache::Cache;
pub(super) use self::code::{Code, Step};
pub(super) use self::sets::Source;
use super::store::{Heap, Lease, Tag, Val};
use checker::reference;
use language::Monitor;
use language::model::Model;

/// A place in a machine. The variables come first, then their next values, then the bound names.
pub(crate) type Slot = u32;

/// A set that is too large to list, as a test of membership.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Natural,
    Integer,
    String,
    Set,
    Sequence,
    /// The test only makes sure that there is a value.
    Anything,
}

/// Evaluation failed. No reason is kept: the reference evaluator is asked for it, or for the answer
/// if the failure was only a limit of compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fault;

pub(super) type Res<T = Val> = Result<T, Fault>;

/// Why an enumeration ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    Fault,
    Found,
}

impl From<Fault> for Halt {
    fn from(Fault: Fault) -> Self {
        Self::Fault
    }
}

pub(super) type Flow = Result<(), Halt>;

#[inline(always)]
pub(super) fn found(flow: Flow) -> Res<bool> {
    match flow {
        Ok(()) => Ok(false),
        Err(Halt::Found) => Ok(true),
        Err(Halt::Fault) => Err(Fault),
    }
}

impl Val {
    #[inline(always)]
    pub(super) fn defined(self) -> Res {
        if self == Self::NONE { Err(Fault) } else { Ok(self) }
    }
}

/// The most elements that a set or a sequence built in full may have.
const LARGEST: usize = 1 << 22;

/// Recursion may use this much of a thread's stack.
const STACK_BYTES: usize = 64 << 20;

pub(super) struct Machine<'m> {
    pub(super) model: &'m Model,
    pub(super) heap: &'m Heap,
    monitor: Monitor,
    pub(super) lease: Lease,
    /// How many variables there are, shadows included.
    pub(super) width: usize,
    pub(super) slots: Vec<Val>,
    /// Whether each variable got its next value from `UNCHANGED`.
    pub(super) kept: Vec<bool>,
    /// The parts of the values that are being built.
    pub(super) stack: Vec<Val>,
    /// The rows that actions have produced.
    pub(super) rows: Vec<Val>,
    /// How long `rows` may get while an action's results are being recorded.
    pub(super) record_limit: usize,
    /// The number of the action that is running.
    pub(super) action: u32,
    pub(super) caches: Vec<Cache>,
    /// How often each probe of `--coverage` has been passed.
    pub(super) probes: Vec<u64>,
    /// Each is wrapped afresh for each worker, so that calls do not contend for a reference count.
    pub(super) procedures: Vec<Option<Rc<Code>>>,
    cache_bytes: usize,
    /// Of all the caches together.
    misses: u32,
    /// How many times the kinds of values could have been looked at. See [`Machine::notice_kinds`].
    chances: Cell<u64>,
    /// The sets `1..n` that have been made, by `n`.
    indices: Vec<Val>,
    /// How many more elements may be visited.
    fuel: u64,
    stack_base: usize,
    seed: u64,
    pub(super) reference: OnceCell<Rc<reference::Machine<'m>>>,
    /// For `TLCGet("level")`.
    pub(super) level: u32,
    /// For `TLCGet("queue")`, where a recheck knows it too.
    pub(super) queue: Option<u64>,
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl<'m> Machine<'m> {
    pub(super) fn new(model: &'m Model, heap: &'m Heap, width: usize, seed: u64) -> Self {
        Self {
            model,
            heap,
            monitor: model.spec.monitor.clone(),
            lease: Lease::default(),
            width,
            slots: vec![Val::NONE; 2 * width],
            kept: vec![false; width],
            stack: Vec::new(),
            rows: Vec::new(),
            record_limit: 0,
            action: 0,
            caches: Vec::new(),
            probes: Vec::new(),
            procedures: Vec::new(),
            cache_bytes: 0,
            misses: 0,
            chances: Cell::new(0),
            indices: Vec::new(),
            fuel: u64::MAX,
            stack_base: stack_address(),
            seed,
            reference: OnceCell::new(),
            level: 0,
            queue: None,
        }
    }

    pub(super) fn add_slot(&mut self) -> Slot {
        self.slots.push(Val::NONE);
        self.slots.len() as Slot - 1
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: Slot) -> Val {
        self.slots[slot as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: Val) {
        self.slots[slot as usize] = value;
    }

    /// Runs `body` and then restores the slot, which a recursive caller may still need.
    #[inline(always)]
    pub(super) fn scoped<T>(&mut self, slot: Slot, body: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.get(slot);
        let result = body(self);
        self.set(slot, saved);
        result
    }

    /// Runs `body` and then restores the variables and their next values.
    pub(super) fn aside<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (base, len) = (self.stack.len(), 2 * self.width);
        self.stack.extend_from_slice(&self.slots[..len]);
        let kept = smallvec::SmallVec::<[bool; 32]>::from_slice(&self.kept);
        let result = body(self);
        self.slots[..len].copy_from_slice(&self.stack[base..base + len]);
        self.kept.copy_from_slice(&kept);
        self.stack.truncate(base);
        result
    }

    #[inline(always)]
    pub(super) fn next_mut(&mut self) -> &mut [Val] {
        &mut self.slots[self.width..2 * self.width]
    }

    /// Makes sure that `rows` can take one more without passing the memory budget.
    #[inline(always)]
    pub(super) fn make_room(&mut self) -> Res<()> {
        if self.rows.capacity() - self.rows.len() <= self.width {
            let more = self.rows.len() + self.width + 1;
            if !self.heap.has_room_for((self.rows.len() + more) * size_of::<Val>()) {
                return Err(Fault);
            }
            self.rows.reserve(more);
        }
        Ok(())
    }

    /// Makes the next state the current one.
    pub(super) fn advance(&mut self) {
        self.slots.copy_within(self.width..2 * self.width, 0);
        self.next_mut().fill(Val::NONE);
    }

    /// Fails once the run is cancelled. Every loop that a model can lengthen comes here.
    #[inline(always)]
    pub(super) fn heed(&self) -> Res<()> {
        if self.monitor.is_cancelled() { Err(Fault) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, elements: u64) -> Res<()> {
        self.fuel = self.fuel.saturating_sub(elements);
        if self.fuel == 0 { Err(Fault) } else { self.heed() }
    }

    /// Accounts for a recursive call. Once one is too deep all fail, lest each be tried in turn.
    #[inline(always)]
    pub(super) fn descend(&mut self) -> Res<()> {
        if self.is_deep() {
            self.fuel = 0;
        }
        self.spend(1)
    }

    #[inline(always)]
    pub(super) fn is_deep(&self) -> bool {
        self.stack_base.saturating_sub(stack_address()) > STACK_BYTES
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    pub(super) fn with_fuel(&mut self, fuel: u64, code: &Code) -> Res {
        self.fuel = fuel;
        code.attempt(self).defined()
    }

    /// Gets ready to run again after a fault.
    pub(super) fn recover(&mut self) {
        self.fuel = u64::MAX;
        self.stack.clear();
    }

    /// Takes the parts from `base` up off the stack.
    #[inline]
    pub(super) fn intern(&mut self, tag: Tag, base: usize) -> Res {
        let value = self.heap.intern(tag, &self.stack[base..], &mut self.lease);
        self.stack.truncate(base);
        value.ok_or(Fault)
    }

    #[inline(always)]
    pub(super) fn integer(&mut self, number: i64) -> Res {
        Val::small(number).or_else(|| self.heap.large(number, &mut self.lease)).ok_or(Fault)
    }

    #[inline(always)]
    pub(super) fn equal(&self, left: Val, right: Val) -> Res<bool> {
        if !(left.has_tag_of(right) && left.is_plain()) {
            self.confirm_comparable(left, right)?;
        }
        Ok(left == right)
    }

    #[inline(always)]
    fn confirm_comparable(&self, left: Val, right: Val) -> Res<()> {
        let is_fine = left == right || right.is_untyped() || self.heap.are_comparable(left, right);
        if is_fine { Ok(()) } else { Err(Fault) }
    }
}
