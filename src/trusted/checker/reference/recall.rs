//! Trusted. Evaluates a part of a formula once for each tuple of numbers that it reads.
//!
//! Evaluation is deterministic. So a part has the result that it had before if its free locals, and
//! the cells that it read then, have the numbers that they had then.

use std::cell::{Cell, OnceCell};

use smallvec::{SmallVec, smallvec};

use super::Machine;
use super::code::{Address, Form, Node, Op};
use super::error::Result;
use super::memory::Memory;
use super::reads::{CellId, KEY, MODAL, STATES, UNTRACKED};
use super::scope::{Binding, Scope, Slots, World};
use super::value::Value;
use language::expr::Level;

// These decide only what is remembered, never a result. Costs are in units of fuel.

/// What a part may lose before it is left alone, and for how many uses it then is.
const STAKE: i64 = 1 << 17;
const REST: i64 = 1 << 18;
/// The cost of asking a node of the trie, and of adding an entry.
const ASKING: i64 = 2;
const ADDING: i64 = 24;
/// The most that an argument may cost, since the part might not have needed it.
const ARGUMENT_FUEL: i64 = 1 << 12;
/// A larger set or function is not given a number.
const MOST_PARTS: usize = 1 << 14;

/// A piece of a formula, with what it has gained by being remembered.
#[derive(Default)]
pub(super) struct Part {
    locals: Vec<Address>,
    root: OnceCell<usize>,
    /// While this is below `-STAKE`, each use is evaluated and adds one.
    credit: Cell<i64>,
    /// That of its last evaluation.
    cost: Cell<i64>,
}

impl Part {
    pub(super) fn new(locals: Vec<Address>) -> Self {
        Self { locals, ..Self::default() }
    }

    #[inline]
    fn is_awake(&self) -> bool {
        let credit = self.credit.get();
        if credit < -STAKE {
            self.credit.set(if credit == -STAKE - 1 { 0 } else { credit + 1 });
        }
        credit >= -STAKE
    }

    #[inline]
    pub(super) fn earn(&self, gain: i64) {
        let credit = (self.credit.get() + gain).min(3 * STAKE);
        self.credit.set(if credit < -STAKE { -STAKE - REST } else { credit });
    }
}

pub(super) type Key = SmallVec<[u32; 8]>;

/// What came of asking for a part.
pub(super) enum Outcome<T> {
    Recalled(u32),
    Computed(T),
}

impl Machine<'_> {
    #[inline]
    pub(super) fn note(&self, cell: CellId) {
        self.memory.reads.note(cell);
    }

    #[inline]
    pub(super) fn may_recall(&self, part: &Part) -> bool {
        self.memory.recalls && !self.memory.is_full.get() && part.is_awake()
    }

    /// The number that `keep` gave to what `compute` gave before, or else what it gives now.
    ///
    /// `key` must fix all that `compute` depends on, but for cells.
    #[inline]
    pub(super) fn once<T>(
        &self,
        part: &Part,
        key: &[u32],
        compute: impl FnOnce() -> Result<T>,
        keep: impl FnOnce(&T) -> Option<u32>,
        is_modal_allowed: bool,
    ) -> Result<Outcome<T>> {
        let memory = &self.memory;
        let root = *part.root.get_or_init(|| memory.trie.borrow_mut().root());
        let mut steps = 0;
        let asked = |cells: &[CellId]| {
            memory.reads.note_all(cells);
            steps += 1;
        };
        let found = memory.trie.borrow().find(root, with_key(&memory.registers, key), asked);
        self.burn((ASKING * steps) as u64);
        match found {
            Some(result) => {
                part.earn(part.cost.get() - ASKING * steps);
                Ok(Outcome::Recalled(result))
            }
            None => {
                part.earn(-ADDING - 2 * ASKING * steps);
                self.learn(part, root, key, compute, keep, is_modal_allowed).map(Outcome::Computed)
            }
        }
    }

    #[inline(never)]
    fn learn<T>(
        &self,
        part: &Part,
        root: usize,
        key: &[u32],
        compute: impl FnOnce() -> Result<T>,
        keep: impl FnOnce(&T) -> Option<u32>,
        is_modal_allowed: bool,
    ) -> Result<T> {
        let memory = &self.memory;
        let before = self.fuel.get();
        let ((result, number), mut cells) = memory.reads.record(|| {
            let result = compute();
            part.cost.set(before - self.fuel.get());
            let number = result.as_ref().ok().filter(|_| !memory.measure()).and_then(keep);
            (result, number)
        });
        let is_tracked = |&cell: &CellId| cell != UNTRACKED && (cell != MODAL || is_modal_allowed);
        if let Some(number) = number.filter(|_| cells.iter().all(is_tracked)) {
            part.earn(-2 * cells.len() as i64);
            cells.extend(KEY..KEY + key.len());
            memory.trie.borrow_mut().insert(root, with_key(&memory.registers, key), cells, number);
        }
        result
    }

    /// What `test` says of a value and a set that is constant.
    #[inline]
    pub(super) fn recall_member(
        &self,
        part: &Part,
        value: &Value,
        test: impl FnOnce() -> Result<bool>,
    ) -> Result<bool> {
        let number = self.memory.numbers.known(value);
        let Some(number) = number.filter(|_| self.may_recall(part)) else { return test() };
        Ok(match self.once(part, &[number], test, |&holds| Some(holds.into()), true)? {
            Outcome::Recalled(number) => number == 1,
            Outcome::Computed(holds) => holds,
        })
    }

    /// The value of an `Op::Recalled`.
    #[inline(never)]
    pub(super) fn recall(
        &self,
        part: &Part,
        node: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let numbers = &self.memory.numbers;
        // Without a next state, a wrong level could cause only an error.
        let next = world.next.filter(|_| node.level == Level::Action);
        let own = &World { next, ..*world };
        let before = numbers.work();
        let Some((key, has_text)) = self.key(part, node.level, scope, own) else {
            part.earn(-4 * ASKING);
            return self.eval(node, scope, world);
        };
        // A function that is watched keeps its reads apart only as it is.
        let keep = |value: &Value| is_plain(value).then(|| numbers.number(value));
        let outcome = self.once(part, &key, || self.eval(node, scope, own), keep, !has_text)?;
        part.earn(before - numbers.work() - 2 * ASKING);
        match outcome {
            Outcome::Computed(value) => Ok(value),
            Outcome::Recalled(number) => {
                if own.primed || own.next.is_some() || own.now.is_open() {
                    self.note_volatile();
                }
                numbers.value(number)
            }
        }
    }

    /// The states and the locals that a part sees, and whether a local is an expression that the part
    /// must not prime.
    #[inline]
    pub(super) fn key(
        &self,
        part: &Part,
        level: Level,
        scope: &Scope,
        world: &World,
    ) -> Option<(Key, bool)> {
        // The first word has two bits for each of the states, and for the kind of each local.
        let (numbers, mut key): (_, Key) = (&self.memory.numbers, smallvec![0]);
        let next = match world.next {
            Some(next) if next.is_open() => return None,
            next => next.map_or(0, |next| self.side(next, &mut key)),
        };
        key[0] = u32::from(world.primed) << 4 | self.side(world.now, &mut key) << 2 | next;
        let mut has_text = false;
        for &address in Some(&part.locals).filter(|locals| locals.len() <= 13)? {
            let spare;
            let (value, is_text) = match scope.find(address) {
                (Binding::Value(value), _) => (*value, false),
                (Binding::Deferred(deferred), holder) => {
                    let text = deferred.node;
                    let own = text.level.max(deferred.scope.unwrap_or(holder).level);
                    let highest =
                        if level == Level::Action { Level::Constant } else { Level::State };
                    if own > highest || text.form != Form::Plain || matches!(text.op, Op::Lambda) {
                        return None;
                    }
                    let value = match self.kept(deferred, world) {
                        Some(value) => value,
                        // To evaluate it now could print, draw or set a register.
                        None if self.oracle.is_some() || self.printer.get().is_some() => {
                            return None;
                        }
                        None => {
                            let forced =
                                self.briefly(ARGUMENT_FUEL, || self.force(deferred, holder, world));
                            spare = forced.inspect_err(|_| part.earn(-ARGUMENT_FUEL)).ok()?;
                            &spare
                        }
                    };
                    (value, own > Level::Constant)
                }
                _ => return None,
            };
            has_text |= is_text;
            let (kind, number) = match value.watch() {
                Some(watch) if watch.edited == 0 => (2, watch.origin.cell as u32),
                _ => (0, is_plain(value).then(|| numbers.number(value))?),
            };
            key[0] = key[0] << 2 | kind | u32::from(is_text);
            key.push(number);
        }
        Some((key, has_text))
    }

    /// Which of the memory's two states this is. Any other is told by its serial, which joins the key.
    #[inline]
    fn side(&self, state: &Slots, key: &mut Key) -> u32 {
        if let Some(origin) = &state.origin {
            return 1 + u32::from(origin.cell != Memory::NOW);
        }
        if state.serial.get() == 0 {
            state.serial.set(self.changed(|| self.version.get()));
        }
        key.extend([state.serial.get() as u32, (state.serial.get() >> 32) as u32]);
        3
    }

    /// Runs `work` with at most this much fuel. A failure there is none of the formula's, which might
    /// never have evaluated it.
    pub(super) fn briefly<T>(&self, fuel: i64, work: impl FnOnce() -> T) -> T {
        let reserve = (self.fuel.get() - fuel).max(0);
        self.fuel.set(self.fuel.get() - reserve);
        let result = work();
        self.fuel.set(self.fuel.get() + reserve);
        result
    }
}

#[inline(always)]
fn with_key<'r>(registers: &'r [Cell<u32>], key: &[u32]) -> &'r [Cell<u32>] {
    registers[..STATES][KEY..KEY + key.len()].iter().zip(key).for_each(|(cell, &it)| cell.set(it));
    registers
}

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Set(set) => set.len() <= MOST_PARTS,
        Value::Function(it) => it.watch().is_none() && it.domain().len() <= MOST_PARTS,
        _ => true,
    }
}
