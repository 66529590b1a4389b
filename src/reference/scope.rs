//! Trusted. What names mean during evaluation: locals in scopes, and variables in slots.
//!
//! An argument or a `LET` definition means its text, so it is evaluated only when used, and may be
//! primed. Its value is kept for as long as nothing that it read can have changed.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::code::{Address, Node, Op, Pattern};
use super::error::{Cause, Error, Result};
use super::value::Value;
use crate::language::expr::{Level, Operator};

pub(super) struct Scope<'s> {
    bindings: &'s [Binding<'s>],
    parent: Option<&'s Scope<'s>>,
    /// At least the level of every argument in sight.
    pub(super) level: Level,
}

pub(super) enum Binding<'s> {
    Value(Value),
    Deferred(Deferred<'s>),
    /// A parameter passed on as an argument: its binding, and the scope that holds it.
    Alias(&'s Binding<'s>, &'s Scope<'s>),
    Recursion(Recursion<'s>),
}

type Bindings<'s> = SmallVec<[Binding<'s>; 4]>;

pub(super) struct Deferred<'s> {
    pub(super) node: &'s Node,
    /// Absent for a `LET` definition, which sees the scope that holds it.
    scope: Option<&'s Scope<'s>>,
    kept: RefCell<Option<(Stamp, Value)>>,
    /// Whether building the whole value has failed.
    pub(super) tried: Cell<bool>,
}

/// A recursive function, inside its own definition.
pub(super) struct Recursion<'s> {
    pub(super) node: &'s Node,
    pub(super) scope: &'s Scope<'s>,
    /// When `results` hold.
    pub(super) stamp: Stamp,
    pub(super) results: RefCell<FxHashMap<Value, Value>>,
}

/// What a value was computed from: the current state, and unless it read nothing else and that state
/// is complete, the `Machine::version`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    now: *const Slots,
    version: Option<u64>,
}

/// A state, or one that is being built.
pub(super) struct Slots {
    values: RefCell<Vec<Option<Value>>>,
    /// How many variables have no value yet.
    pub(super) missing: Cell<usize>,
    /// Whether it will never change.
    is_fixed: bool,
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
        value: Value,
        then: impl FnOnce(&Scope) -> Result<T>,
    ) -> Result<T> {
        let (one, mut many);
        let bindings: &[Binding] = if let Pattern::Name = pattern {
            one = [Binding::Value(value)];
            &one
        } else {
            many = Bindings::new();
            destructure(pattern, &value, &mut many)?;
            &many
        };
        then(&self.child(bindings))
    }

    /// Runs `then` in a child of `closure` that binds `arguments`, which are in this scope.
    #[inline]
    fn pass<T>(&self, arguments: &[Node], closure: &Scope, then: impl FnOnce(&Scope) -> T) -> T {
        let mut level = closure.level;
        let mut bindings = Bindings::new();
        for node in arguments {
            level = level.max(node.level).max(self.level);
            bindings.push(match &node.op {
                Op::Literal(value) => Binding::Value(value.clone()),
                Op::Local(address) if node.operands.is_empty() => {
                    let (binding, holder) = self.find(*address);
                    Binding::Alias(binding, holder)
                }
                _ => Binding::defer(node, Some(self)),
            });
        }
        then(&Scope { bindings: &bindings, parent: Some(closure), level })
    }
}

fn destructure(pattern: &Pattern, value: &Value, bindings: &mut Bindings) -> Result<()> {
    match (pattern, value.as_sequence()) {
        (Pattern::Name, _) => bindings.push(Binding::Value(value.clone())),
        (Pattern::Tuple(patterns), Some(items)) if patterns.len() == items.len() => {
            for (pattern, item) in patterns.iter().zip(items) {
                destructure(pattern, item, bindings)?;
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
        Self::Deferred(Deferred { node, scope, kept: RefCell::new(None), tried: Cell::new(false) })
    }
}

impl Slots {
    pub(super) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let values = RefCell::new(values.into_iter().map(Some).collect());
        Self { values, missing: Cell::new(0), is_fixed: true, purpose: Purpose::Behavior }
    }

    pub(super) fn unassigned(variables: usize, purpose: Purpose) -> Self {
        let missing = Cell::new(if purpose == Purpose::Enabled { usize::MAX } else { variables });
        Self { values: RefCell::new(vec![None; variables]), missing, is_fixed: false, purpose }
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> Option<Value> {
        self.values.borrow().get(slot)?.clone()
    }

    #[inline]
    pub(super) fn has(&self, slot: usize) -> bool {
        matches!(self.values.borrow().get(slot), Some(Some(_)))
    }

    /// The slot must be empty.
    #[inline]
    pub(super) fn fill(&self, slot: usize, value: Value) {
        let mut values = self.values.borrow_mut();
        if values.len() <= slot {
            values.resize(slot + 1, None);
        }
        values[slot] = Some(value);
        self.missing.set(self.missing.get() - 1);
    }

    #[inline]
    pub(super) fn clear(&self, slot: usize) {
        self.values.borrow_mut()[slot] = None;
        self.missing.set(self.missing.get() + 1);
    }

    #[inline]
    pub(super) fn inspect<T>(&self, slot: usize, read: impl FnOnce(&Value) -> T) -> Option<T> {
        self.values.borrow()[slot].as_ref().map(read)
    }

    /// The values that are there.
    pub(super) fn to_vec(&self) -> Vec<Value> {
        self.values.borrow().iter().flatten().cloned().collect()
    }
}

impl<'w> World<'w> {
    pub(super) fn state(now: &'w Slots) -> Self {
        Self { now, next: None, primed: false }
    }

    pub(super) fn step(now: &'w Slots, next: &'w Slots) -> Self {
        Self { now, next: Some(next), primed: false }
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
        if world.primed || !world.now.is_fixed {
            self.note_volatile();
        }
        world.now.get(slot).ok_or_else(|| {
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
        Stamp { now: world.now, version: Some(self.version.get()) }
    }

    #[inline]
    pub(super) fn kept(&self, deferred: &Deferred, world: &World) -> Option<Value> {
        let kept = deferred.kept.borrow();
        let (stamp, value) = kept.as_ref()?;
        if stamp.version.is_some() {
            self.note_volatile();
            return (*stamp == self.stamp(world)).then(|| value.clone());
        }
        std::ptr::eq(stamp.now, world.now).then(|| value.clone())
    }

    pub(super) fn force(
        &self,
        deferred: &Deferred,
        holder: &Scope,
        world: &World,
    ) -> Result<Value> {
        if let Some(value) = self.kept(deferred, world) {
            return Ok(value);
        }
        self.check_depth()?;
        let reads = self.volatile_reads.get();
        let value = self.eval(deferred.node, deferred.scope.unwrap_or(holder), world)?;
        let version = (reads != self.volatile_reads.get()).then(|| self.version.get());
        deferred.kept.replace(Some((Stamp { now: world.now, version }, value.clone())));
        Ok(value)
    }

    /// Runs `then` on what a transparent node stands for.
    pub(super) fn unfold<T>(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
        then: &mut dyn FnMut(&Node, &Scope) -> Result<T>,
    ) -> Result<T> {
        self.check_depth().map_err(|error| error.at(node.span))?;
        let operands = &node.operands[..];
        match &node.op {
            Op::Constant(_) => then(&operands[0], scope),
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
                (Binding::Value(value), _) => then(&Node::literal(value.clone(), node.span), scope),
                (Binding::Alias(..), _) => unreachable!("`find` follows aliases"),
            },
            Op::Let => {
                let (body, definitions) = node.body();
                let mut bindings = Bindings::new();
                bindings.extend(definitions.iter().map(|node| Binding::defer(node, None)));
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
        self.eval(lambda.body().0, &scope.child(&arguments.map(Binding::Value)), world)
    }
}
