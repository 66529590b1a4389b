//! Trusted. What names mean during evaluation: locals in scopes, and variables in slots.
//!
//! An argument or a `LET` definition means its text, so it is evaluated only when used, and may be
//! primed. Its value is kept for as long as nothing that it read can have changed.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::code::{Address, Node, Op, Pattern};
use super::error::{Cause, Error, Result};
use super::reads::{CellId, Origin};
use super::value::Value;
use language::expr::{Level, Operator};

pub(super) struct Scope<'s> {
    bindings: &'s [Binding<'s>],
    parent: Option<&'s Scope<'s>>,
    /// At least the level of every argument in sight.
    pub(super) level: Level,
}

pub(super) enum Binding<'s> {
    Value(&'s Value),
    Deferred(Deferred<'s>),
    /// A parameter passed on as an argument: its binding, and the scope that holds it.
    Alias(&'s Binding<'s>, &'s Scope<'s>),
    Recursion(&'s Recursion<'s>),
}

type Bindings<'s> = SmallVec<[Binding<'s>; 4]>;

pub(super) struct Deferred<'s> {
    pub(super) node: &'s Node,
    /// Absent for a `LET` definition, which sees the scope that holds it.
    pub(super) scope: Option<&'s Scope<'s>>,
    /// The first value, which can be lent out, and the latest one after it.
    first: OnceCell<(Stamp, Value)>,
    latest: Cell<Option<Box<(Stamp, Value)>>>,
    /// Whether building the whole value has failed.
    pub(super) tried: Cell<bool>,
}

/// A recursive function, inside its own definition.
pub(super) struct Recursion<'s> {
    pub(super) node: &'s Node,
    pub(super) scope: &'s Scope<'s>,
    /// When `results` hold.
    pub(super) stamp: Stamp,
    /// A result is absent while it is being computed.
    pub(super) results: RefCell<FxHashMap<Value, Option<Value>>>,
}

/// What a value was computed from: the current state, and unless it read nothing else and that state
/// is complete, the `Machine::version`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    now: *const Slots,
    version: u64,
}

/// In place of a version.
const ANY_VERSION: u64 = u64::MAX;

/// A state, or one that is being built. Only one of the two lists is in use.
pub(super) struct Slots {
    /// Where there is an `origin`, each is filled when it is first read.
    fixed: Vec<OnceCell<Value>>,
    /// The cell of the first variable, if the state is in the machine's memory.
    pub(super) origin: Option<Origin>,
    open: RefCell<Vec<Option<Assigned>>>,
    /// Without an `origin`: names its present content, or is 0 until that is needed.
    pub(super) serial: Cell<u64>,
    /// How many variables have no value yet.
    pub(super) missing: Cell<usize>,
    pub(super) purpose: Purpose,
}

#[derive(Clone)]
pub(super) struct Assigned {
    pub(super) value: Value,
    /// To keep a variable as it is does not count as reading it. To look at what was kept does.
    pub(super) kept_from: Option<Origin>,
    /// The same holds of a set that was kept but for what `sets::amend` does with these.
    pub(super) amendment: Option<Rc<[Value; 2]>>,
}

impl From<Value> for Assigned {
    fn from(value: Value) -> Self {
        Self { value, kept_from: None, amendment: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Behavior,
    /// An initial state that is being listed.
    Initial,
    /// The next state under `ENABLED`, which also has slots for shadows.
    Enabled,
    /// The state between the actions of `\cdot`.
    Middle,
}

#[derive(Clone, Copy)]
pub(super) struct World<'w> {
    pub(super) now: &'w Slots,
    pub(super) next: Option<&'w Slots>,
    /// Whether `now` is the next state of the enclosing action.
    pub(super) primed: bool,
}

impl<'s> Scope<'s> {
    pub(super) fn root() -> Self {
        Self { bindings: &[], parent: None, level: Level::Constant }
    }

    pub(super) fn child(&'s self, bindings: &'s [Binding<'s>]) -> Self {
        Self { bindings, parent: Some(self), level: self.level }
    }

    /// The binding, never an alias, and the scope that holds it.
    #[inline]
    pub(super) fn find(&'s self, address: Address) -> (&'s Binding<'s>, &'s Scope<'s>) {
        let mut scope = self;
        for _ in 0..address.up {
            scope = scope.parent.expect("addresses come from the compiler");
        }
        match &scope.bindings[address.index as usize] {
            Binding::Alias(binding, holder) => (binding, holder),
            binding => (binding, scope),
        }
    }

    /// Runs `then` in a scope that binds the names of `pattern` to the parts of `value`.
    #[inline]
    pub(super) fn bind<T>(
        &self,
        pattern: &Pattern,
        value: &Value,
        then: impl FnOnce(&Scope) -> Result<T>,
    ) -> Result<T> {
        if let Pattern::Name = pattern {
            return then(&self.child(&[Binding::Value(value)]));
        }
        let mut bindings = Bindings::new();
        destructure(pattern, value, &mut bindings)?;
        then(&self.child(&bindings))
    }

    /// Runs `then` in a child of `closure` that binds `arguments`, which are in this scope.
    #[inline]
    pub(super) fn pass<T>(
        &self,
        arguments: &[Node],
        closure: &Scope,
        then: impl FnOnce(&Scope) -> T,
    ) -> T {
        let mut level = closure.level;
        let mut bindings = Bindings::new();
        for node in arguments {
            level = level.max(node.level).max(self.level);
            bindings.push(match &node.op {
                Op::Literal(value) => Binding::Value(value),
                Op::Local(address) if node.operands.is_empty() => match self.find(*address) {
                    (Binding::Value(value), _) => Binding::Value(value),
                    (binding, holder) => Binding::Alias(binding, holder),
                },
                _ => Binding::defer(node, Some(self)),
            });
        }
        then(&Scope { bindings: &bindings, parent: Some(closure), level })
    }
}

fn destructure<'s>(pattern: &Pattern, value: &'s Value, bindings: &mut Bindings<'s>) -> Result<()> {
    match (pattern, value.as_sequence()) {
        (Pattern::Name, _) => bindings.push(Binding::Value(value)),
        (Pattern::Tuple(patterns), Some(items)) if patterns.len() == items.len() => {
            for (pattern, item) in patterns.iter().zip(items) {
                match pattern {
                    Pattern::Name => bindings.push(Binding::Value(item)),
                    Pattern::Tuple(_) => destructure(pattern, item, bindings)?,
                }
            }
        }
        (Pattern::Tuple(patterns), _) => {
            return Err(Error::expected(&format!("a tuple of {}", patterns.len()), value));
        }
    }
    Ok(())
}

impl<'s> Binding<'s> {
    fn defer(node: &'s Node, scope: Option<&'s Scope<'s>>) -> Self {
        Self::Deferred(Deferred {
            node,
            scope,
            first: OnceCell::new(),
            latest: Cell::new(None),
            tried: Cell::new(false),
        })
    }
}

impl Slots {
    pub(super) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let fixed = values.into_iter().map(OnceCell::from).collect();
        Self { fixed, ..Self::unassigned(0, Purpose::Behavior) }
    }

    pub(super) fn in_memory(variables: usize, origin: Origin) -> Self {
        Self { fixed: vec![OnceCell::new(); variables], origin: Some(origin), ..Self::of([]) }
    }

    /// For when the memory has been given another state.
    #[inline]
    pub(super) fn forget(&mut self) {
        self.fixed.iter_mut().for_each(|value| drop(value.take()));
    }

    pub(super) fn unassigned(variables: usize, purpose: Purpose) -> Self {
        let missing = Cell::new(if purpose == Purpose::Enabled { usize::MAX } else { variables });
        let open = RefCell::new(vec![None; variables]);
        Self { fixed: Vec::new(), origin: None, open, serial: Cell::new(0), missing, purpose }
    }

    /// Of a state that is being built.
    #[inline]
    pub(super) fn inspect<T>(&self, slot: usize, read: impl FnOnce(&Value) -> T) -> Option<T> {
        let assigned = Ref::filter_map(self.open.borrow(), |open| open.get(slot)?.as_ref()).ok()?;
        assigned.kept_from.iter().for_each(Origin::note);
        Some(read(&assigned.value))
    }

    /// If a variable of a state that is being built was kept from this cell, how it was amended.
    pub(super) fn kept_from(&self, slot: usize, cell: CellId) -> Option<Option<Rc<[Value; 2]>>> {
        let open = self.open.borrow();
        let Assigned { value, kept_from, amendment } = open.get(slot)?.as_ref()?;
        let watched = value.watch().filter(|watch| watch.edited == 0).map(|watch| &watch.origin);
        (kept_from.as_ref().or(watched)?.cell == cell).then(|| amendment.clone())
    }

    #[inline]
    pub(super) fn is_open(&self) -> bool {
        self.fixed.is_empty()
    }

    #[inline]
    pub(super) fn has(&self, slot: usize) -> bool {
        slot < self.fixed.len() || self.open.borrow().get(slot).is_some_and(Option::is_some)
    }

    /// The slot must be empty.
    #[inline]
    pub(super) fn fill(&self, slot: usize, value: Assigned) {
        let mut values = self.open.borrow_mut();
        if values.len() <= slot {
            values.resize(slot + 1, None);
        }
        values[slot] = Some(value);
        self.serial.set(0);
        self.missing.set(self.missing.get() - 1);
    }

    #[inline]
    pub(super) fn clear(&self, slot: usize) {
        self.open.borrow_mut()[slot] = None;
        self.serial.set(0);
        self.missing.set(self.missing.get() + 1);
    }

    /// The values that are there, of a state that is not in the memory.
    pub(super) fn to_vec(&self) -> Vec<Value> {
        let open =
            (0..self.open.borrow().len()).filter_map(|slot| self.inspect(slot, Value::clone));
        self.fixed.iter().filter_map(OnceCell::get).cloned().chain(open).collect()
    }
}

impl<'w> World<'w> {
    pub(super) fn state(now: &'w Slots) -> Self {
        Self { now, next: None, primed: false }
    }

    pub(super) fn step(now: &'w Slots, next: &'w Slots) -> Self {
        Self { now, next: Some(next), primed: false }
    }

    /// A variable whose value here depends on nothing but `now`.
    #[inline]
    pub(super) fn fixed(&self, slot: usize) -> Option<&'w Value> {
        let value = self.now.fixed.get(slot)?.get().filter(|_| !self.primed)?;
        if let Some(origin) = self.now.origin.as_ref().filter(|_| value.watch().is_none()) {
            origin.reads.note(origin.cell + slot);
        }
        Some(value)
    }

    #[inline]
    pub(super) fn prime(&self) -> Result<Self> {
        match self.next {
            Some(now) => Ok(Self { now, next: None, primed: true }),
            None => Err(Error::new(Cause::Unassigned, "there is no next state here")),
        }
    }
}

impl Machine<'_> {
    /// Where a primed expression is evaluated. An override can put one where there is no next state, and
    /// then it has a value only if it reads no variable.
    #[inline]
    pub(super) fn next_world<'w>(&'w self, world: &World<'w>) -> World<'w> {
        World { now: world.next.unwrap_or(&self.nowhere), next: None, primed: true }
    }

    #[inline]
    pub(super) fn read(&self, slot: usize, world: &World) -> Result<Value> {
        if let Some(value) = world.now.inspect(slot, Value::clone) {
            self.note_volatile();
            return Ok(value);
        }
        let assigned = self.peek(slot, world)?;
        assigned.kept_from.iter().for_each(Origin::note);
        Ok(assigned.value)
    }

    /// Every variable of a complete state.
    pub(super) fn read_all(&self, state: &Slots) -> Result<Vec<Value>> {
        (0..self.model.variables.len()).map(|slot| self.read(slot, &World::state(state))).collect()
    }

    /// A variable's value, with the read that is still to be noted if anything looks at it.
    #[inline]
    pub(super) fn peek(&self, slot: usize, world: &World) -> Result<Assigned> {
        let fixed = world.now.fixed.get(slot);
        if fixed.is_none() || world.primed {
            self.note_volatile();
        }
        if let (Some(fixed), Some(origin)) = (fixed, &world.now.origin) {
            let cell = origin.cell + slot;
            let value = fixed.get().cloned().map_or_else(|| self.memory.view(cell), Ok)?;
            fixed.get_or_init(|| value.clone());
            let kept_from = value.watch().is_none().then(|| Origin { cell, ..origin.clone() });
            return Ok(Assigned { kept_from, ..value.into() });
        }
        let value = fixed.and_then(OnceCell::get).cloned();
        let value = value.or_else(|| world.now.inspect(slot, Value::clone));
        value.map(Assigned::from).ok_or_else(|| {
            let prime = if world.primed { "'" } else { "" };
            let message = format!("`{}{prime}` has no value here", self.slot_name(slot));
            Error::new(Cause::Unassigned, message)
        })
    }

    #[inline]
    pub(super) fn note_volatile(&self) {
        self.volatile_reads.set(self.volatile_reads.get() + 1);
    }

    /// Runs `then` after the next state has changed, or become another one.
    #[inline]
    pub(super) fn changed<T>(&self, then: impl FnOnce() -> T) -> T {
        self.versions.set(self.versions.get() + 1);
        let before = self.version.replace(self.versions.get());
        let result = then();
        self.version.set(before);
        result
    }

    pub(super) fn stamp(&self, world: &World) -> Stamp {
        Stamp { now: world.now, version: self.version.get() }
    }

    #[inline]
    fn is_current(&self, stamp: &Stamp, world: &World) -> bool {
        if stamp.version != ANY_VERSION {
            self.note_volatile();
            return *stamp == self.stamp(world);
        }
        std::ptr::eq(stamp.now, world.now)
    }

    #[inline]
    pub(super) fn kept<'v>(&self, deferred: &'v Deferred, world: &World) -> Option<&'v Value> {
        deferred
            .first
            .get()
            .filter(|(stamp, _)| self.is_current(stamp, world))
            .map(|(_, value)| value)
    }

    /// For when `kept` has nothing.
    pub(super) fn force(
        &self,
        deferred: &Deferred,
        holder: &Scope,
        world: &World,
    ) -> Result<Value> {
        if let Some(latest) =
            deferred.latest.take().filter(|latest| self.is_current(&latest.0, world))
        {
            let value = latest.1.clone();
            deferred.latest.set(Some(latest));
            return Ok(value);
        }
        self.check_depth()?;
        let reads = self.volatile_reads.get();
        let value = self.eval(deferred.node, deferred.scope.unwrap_or(holder), world)?;
        let version =
            if reads == self.volatile_reads.get() { ANY_VERSION } else { self.version.get() };
        if let Err(latest) = deferred.first.set((Stamp { now: world.now, version }, value.clone()))
        {
            deferred.latest.set(Some(Box::new(latest)));
        }
        Ok(value)
    }

    /// Runs `then` on what a transparent node stands for.
    pub(super) fn unfold<T>(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
        then: impl FnOnce(&Node, &Scope) -> Result<T>,
    ) -> Result<T> {
        self.check_depth().map_err(|error| error.at(node.span))?;
        let operands = &node.operands[..];
        match &node.op {
            Op::Constant(_) | Op::Recalled(_) => then(&operands[0], scope),
            Op::Call(id) => scope
                .pass(operands, &Scope::root(), |inner| then(self.body(*id), inner))
                .map_err(|error| error.called_from(node.span)),
            Op::Local(address) => match scope.find(*address) {
                (Binding::Deferred(deferred), holder) => {
                    let closure = deferred.scope.unwrap_or(holder);
                    if operands.is_empty() {
                        return then(deferred.node, closure);
                    }
                    scope.pass(operands, closure, |inner| then(deferred.node.body().0, inner))
                }
                (Binding::Recursion(recursion), _) => then(recursion.node, recursion.scope),
                (Binding::Value(value), _) => {
                    then(&Node::literal((*value).clone(), node.span), scope)
                }
                (Binding::Alias(..), _) => unreachable!("`find` follows aliases"),
            },
            Op::Let => {
                let (body, definitions) = node.body();
                let mut bindings = Bindings::new();
                for node in definitions {
                    bindings.push(Binding::defer(node, None));
                }
                then(body, &scope.child(&bindings))
            }
            Op::Operator(Operator::If) => {
                let holds = self.test(&operands[0], scope, world)?;
                then(&operands[if holds { 1 } else { 2 }], scope)
            }
            Op::Case => {
                for arm in operands.chunks(2) {
                    match arm {
                        [guard, _] if !self.test(guard, scope, world)? => {}
                        _ => return then(&arm[arm.len() - 1], scope),
                    }
                }
                Err(Error::new(Cause::NoChoice, "no arm of this `CASE` applies").at(node.span))
            }
            _ => unreachable!("only a transparent node unfolds"),
        }
    }

    /// Applies an operator argument to values.
    pub(super) fn invoke<const N: usize>(
        &self,
        lambda: &Node,
        arguments: [Value; N],
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        self.heed()?;
        self.eval(lambda.body().0, &scope.child(&arguments.each_ref().map(Binding::Value)), world)
    }
}
