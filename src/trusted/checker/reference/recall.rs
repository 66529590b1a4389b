//! Trusted. Remembers the values of expressions about one state.
//!
//! Evaluation is deterministic. So such an expression has the value that it had before if its free
//! locals, and every variable that it has ever read, have the values that they had then.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::code::{Address, Node};
use super::error::Result;
use super::scope::{Binding, Scope, World};
use super::value::{Identity, Value};

/// A set of variables, by slot.
pub(super) type Reads = u128;

/// Stands for a read that no key can describe: a shadow, the oracle, or a slot past the others.
pub(super) const UNTRACKED: Reads = 1 << (Reads::BITS - 1);

const CAPACITY: usize = 1 << 14;

type Key = SmallVec<[Identity; 3]>;

#[derive(Default)]
pub(super) struct Recall {
    locals: Vec<Address>,
    reads: Cell<Reads>,
    values: RefCell<FxHashMap<Key, Value>>,
    /// Uses that found a value, less those that did not.
    credit: Cell<i64>,
}

impl Recall {
    pub(super) fn new(locals: Vec<Address>) -> Self {
        Self { locals, ..Self::default() }
    }

    #[inline]
    pub(super) fn is_useful(&self) -> bool {
        self.credit.get() > -2 * CAPACITY as i64
    }

    fn key(&self, scope: &Scope, world: &World) -> Option<Key> {
        let mut key = Key::new();
        for &address in &self.locals {
            // An argument that is still text may mean something else when it is primed.
            let Binding::Value(value) = scope.find(address).0 else { return None };
            key.push(value.identity()?);
        }
        let mut reads = Some(self.reads.get()).filter(|reads| reads & UNTRACKED == 0)?;
        while reads != 0 {
            key.push(world.now.inspect(reads.trailing_zeros() as usize, Value::identity)??);
            reads &= reads - 1;
        }
        Some(key)
    }
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn note_read(&self, slot: usize) {
        self.reads.set(self.reads.get() | 1 << slot.min(Reads::BITS as usize - 1));
    }

    pub(super) fn note_untracked(&self) {
        self.reads.set(self.reads.get() | UNTRACKED);
    }

    #[inline(never)]
    pub(super) fn recall(
        &self,
        recall: &Recall,
        node: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let key = recall.key(scope, world);
        if let Some(value) = key.as_ref().and_then(|key| recall.values.borrow().get(key).cloned()) {
            recall.credit.set(recall.credit.get() + 1);
            self.reads.set(self.reads.get() | recall.reads.get());
            if world.fixed(0).is_none() {
                self.note_volatile();
            }
            return Ok(value);
        }
        recall.credit.set(recall.credit.get() - 1);
        let Some(key) = key else { return self.eval(node, scope, world) };

        // Without a next state, a wrong level could cause only an error.
        let (keyed, outer) = (recall.reads.get(), self.reads.take());
        let result = self.eval(node, scope, &World { next: None, ..*world });
        let reads = self.reads.replace(self.reads.get() | outer) | recall.reads.get();
        let mut values = recall.values.borrow_mut();
        if reads != keyed || values.len() == CAPACITY || !recall.is_useful() {
            recall.reads.set(reads);
            *values = FxHashMap::default();
        } else if let Ok(value) = &result {
            values.insert(key, value.clone());
        }
        result
    }
}
