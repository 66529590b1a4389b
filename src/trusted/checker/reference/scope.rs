//! Trusted. What names mean during evaluation: locals in scopes, and variables in slots.
//!
//! An argument or a `LET` definition means its text, so it is evaluated only when used, and may be
//! primed. Its value is kept for as long as nothing that it read can have changed.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::code::{Address, Node, Op, Pattern};
use super::error::{Cause, Error, Result};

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
    scope: Option<&'s Scope<'s>>,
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
    fixed: Vec<Value>,
    open: RefCell<Vec<Option<Value>>>,
    /// How many variables have no value yet.
    pub(super) missing: Cell<usize>,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Behavior,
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
        Self { fixed: values.into_iter().collect(), ..Self::unassigned(0, Purpose::Behavior) }
    }

    pub(super) fn unassigned(variables: usize, purpose: Purpose) -> Self {
        let missing = Cell::new(if purpose == Purpose::Enabled { usize::MAX } else { variables });
        let open = RefCell::new(vec![None; variables]);
        Self { fixed: Vec::new(), open, missing, purpose }
    }

    #[inline]
    pub(super) fn inspect<T>(&self, slot: usize, read: impl FnOnce(&Value) -> T) -> Option<T> {
        match self.fixed.get(slot) {
            Some(value) => Some(read(value)),
            None => self.open.borrow().get(slot)?.as_ref().map(read),
        }
    }

    #[inline]
    pub(super) fn has(&self, slot: usize) -> bool {
        self.inspect(slot, |_| ()).is_some()
    }

    /// The slot must be empty.
    #[inline]
    pub(super) fn fill(&self, slot: usize, value: Value) {
        let mut values = self.open.borrow_mut();
        if values.len() <= slot {
            values.resize(slot + 1, None);
        }
        values[slot] = Some(value);
        self.missing.set(self.missing.get() - 1);
    }

    #[inline]
    pub(super) fn clear(&self, slot: usize) {
        self.open.borrow_mut()[slot] = None;
        self.missing.set(self.missing.get() + 1);
    }

    /// The values that are there.
    pub(super) fn to_vec(&self) -> Vec<Value> {
        self.fixed.iter().chain(self.open.borrow().iter().flatten()).cloned().collect()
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
        self.now.fixed.get(slot).filter(|_| !self.primed)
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
    #[inline]
    pub(super) fn read(&self, slot: usize, world: &World) -> Result<Value> {
        self.note_read(slot);
        if world.fixed(slot).is_none() {
            self.note_volatile();
        }
        world.now.inspect(slot, Value::clone).ok_or_else(|| {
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
