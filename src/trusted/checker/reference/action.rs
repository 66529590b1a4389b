//! Trusted. Every way to satisfy an initial predicate or an action.
//!
//! A formula is read from left to right. `x = e`, `x \in S`, `x \subseteq S` and `UNCHANGED x` give a
//! value to a variable that has none yet, as do the forms of `pattern.rs`. Anything else is a test,
//! and reading a variable that has no value is an error. So no solution is missed in silence.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Machine;
use super::code::{Form, Node, Op, Pattern};
use super::elements::Elements;
use super::error::{Cause, Error, Result};
use super::reads::MODAL;
use super::scope::{Assigned, Binding, Purpose, Scope, Slots, World};
use super::value::Value;
use language::expr::{Binder, Level, Operator};

/// Called on each solution. `true` ends the enumeration, and is then its result.
pub(super) type Found<'f> = &'f mut dyn FnMut() -> Result<bool>;

/// An enumeration, which fills the slots of `target`: one of the two states of `world`.
#[derive(Clone, Copy)]
pub(super) struct Solver<'a, 'm> {
    pub(super) machine: &'a Machine<'m>,
    pub(super) world: World<'a>,
    pub(super) target: &'a Slots,
}

impl<'a> Solver<'a, '_> {
    #[inline]
    pub(super) fn solve(&self, node: &Node, scope: &Scope, found: Found) -> Result<bool> {
        if self.is_test(node, scope) {
            return Ok(self.machine.test(node, scope, &self.world)? && found()?);
        }
        self.branch(node, scope, found)
    }

    #[inline]
    fn is_test(&self, node: &Node, scope: &Scope) -> bool {
        let assigning = if self.fills_now(&self.world) { Level::State } else { Level::Action };
        node.level.max(scope.level) < assigning || self.target.missing.get() == 0
    }

    fn fills_now(&self, world: &World) -> bool {
        std::ptr::eq(world.now, self.target)
    }

    fn branch(&self, node: &Node, scope: &Scope, found: Found) -> Result<bool> {
        use Operator::*;
        let (machine, world, operands) = (self.machine, &self.world, &node.operands[..]);
        match &node.op {
            Op::Operator(And) => return self.conjoin(operands, scope, found),
            Op::Operator(Or | Square) => {
                let mut has_ended = false;
                for operand in operands {
                    if self.is_last_alternative(operand, scope, found, &mut has_ended)? {
                        break;
                    }
                }
                return Ok(has_ended);
            }
            Op::Operator(Implies) => {
                return match machine.test(&operands[0], scope, world)? {
                    true => self.solve(&operands[1], scope, found),
                    false => found(),
                };
            }
            Op::Binder(Binder::Exists, patterns) => {
                let mut has_ended = false;
                machine.any_binding(patterns, operands, scope, world, &mut |scope| {
                    self.is_last_alternative(node.body().0, scope, found, &mut has_ended)
                })?;
                return Ok(has_ended);
            }
            Op::Binder(Binder::Forall, patterns) => {
                return self.for_all(patterns, operands, scope, found);
            }
            Op::Operator(operator @ (Equal | In | Subseteq)) => {
                if let Some(slot) = self.open_slot(&operands[0], scope, world)? {
                    return self.choose(slot, *operator, &operands[1], scope, found);
                }
            }
            Op::Keep(slots) if self.fills_next() => return self.keep(slots, node, found),
            Op::Operator(Unchanged) if self.fills_next() => {
                return self.unchanged(operands, scope, found);
            }
            Op::Operator(Angle) => {
                let mut changes = || Ok(!machine.test(&operands[1], scope, world)? && found()?);
                return self.solve(&operands[0], scope, &mut changes);
            }
            Op::Operator(Prime) if self.fills_next() => {
                return Self { world: world.prime()?, ..*self }.solve(&operands[0], scope, found);
            }
            Op::Operator(Compose) => {
                return machine.compose(node, scope, world, Some(self.target), found);
            }
            _ if node.is_transparent() => {
                return machine
                    .unfold(node, scope, world, |node, scope| self.solve(node, scope, found));
            }
            Op::Operator(Application) => {
                return machine.see_through(node, scope, world, &mut |node, scope, &world| {
                    Solver { machine, world, target: self.target }.solve(node, scope, found)
                });
            }
            _ => {}
        }
        match machine.test(node, scope, world) {
            Err(error) if error.cause() == Cause::Unassigned => {
                self.solve_pattern(node, scope, found)?.ok_or(error)
            }
            holds => Ok(holds? && found()?),
        }
    }

    /// Solves a disjunct. No other is needed if that ends the enumeration, or if it is true without
    /// giving any variable a value: then so is the disjunction.
    #[inline]
    fn is_last_alternative(
        &self,
        node: &Node,
        scope: &Scope,
        found: Found,
        has_ended: &mut bool,
    ) -> Result<bool> {
        let (missing, mut is_true) = (self.target.missing.get(), false);
        *has_ended = self.solve(node, scope, &mut || {
            is_true |= self.target.missing.get() == missing;
            found()
        })?;
        Ok(*has_ended || is_true)
    }

    fn is_first_initial_choice(&self) -> bool {
        !self.world.primed
            && self.fills_now(&self.world)
            && self.target.missing.get() == self.machine.model.variables.len()
    }

    fn fills_next(&self) -> bool {
        self.world.next.is_some_and(|next| std::ptr::eq(next, self.target))
    }

    pub(super) fn conjoin(
        &self,
        mut conjuncts: &[Node],
        scope: &Scope,
        found: Found,
    ) -> Result<bool> {
        while let [first, rest @ ..] = conjuncts {
            if !self.is_test(first, scope) {
                return match rest {
                    [] => self.branch(first, scope, found),
                    _ => self.branch(first, scope, &mut || self.conjoin(rest, scope, found)),
                };
            }
            if !self.machine.test(first, scope, &self.world)? {
                return Ok(false);
            }
            conjuncts = rest;
        }
        found()
    }

    /// `nodes` has a set for each pattern, then the body.
    fn for_all(
        &self,
        patterns: &[Pattern],
        nodes: &[Node],
        scope: &Scope,
        found: Found,
    ) -> Result<bool> {
        if patterns.is_empty() {
            return self.solve(&nodes[0], scope, found);
        }
        let set = self.machine.eval(&nodes[0], scope, &self.world)?;
        self.for_each(set.to_set()?.elements(), patterns, nodes, scope, found)
    }

    fn for_each(
        &self,
        elements: &[Value],
        patterns: &[Pattern],
        nodes: &[Node],
        scope: &Scope,
        found: Found,
    ) -> Result<bool> {
        let [first, rest @ ..] = elements else { return found() };
        self.machine.check_depth()?;
        scope.bind(&patterns[0], first, |inner| {
            let mut others = || self.for_each(rest, patterns, nodes, scope, found);
            self.for_all(&patterns[1..], &nodes[1..], inner, &mut others)
        })
    }

    /// The slot of the target that `node` names, if that has no value yet.
    pub(super) fn open_slot(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Option<usize>> {
        let open = |slot: usize| (self.fills_now(world) && !self.target.has(slot)).then_some(slot);
        match &node.op {
            Op::Variable(slot) => Ok(open(*slot)),
            Op::Narrowed(how) => Ok(open(how.slot)),
            Op::Shadow(slot) if world.primed && world.now.purpose == Purpose::Enabled => {
                Ok(open(*slot))
            }
            Op::Operator(Operator::Prime) if world.next.is_some() => {
                self.open_slot(&node.operands[0], scope, &world.prime()?)
            }
            Op::Local(address) if matches!(scope.find(*address).0, Binding::Value(_)) => Ok(None),
            Op::Constant(_) | Op::Operator(Operator::Prime) => Ok(None),
            _ if node.is_indirect() => {
                self.machine.see_through(node, scope, world, &mut |node, scope, world| {
                    self.open_slot(node, scope, world)
                })
            }
            _ => Ok(None),
        }
    }

    fn choose(
        &self,
        slot: usize,
        how: Operator,
        right: &Node,
        scope: &Scope,
        found: Found,
    ) -> Result<bool> {
        let (machine, world) = (self.machine, &self.world);
        let candidates = match how {
            Operator::Equal => {
                let evaluated = || machine.eval(right, scope, world).map(Assigned::from);
                let value = self.amended(slot, right, scope).map_or_else(evaluated, Ok)?;
                return self.assign(slot, value, found);
            }
            Operator::In if self.is_first_initial_choice() => {
                let mut assign = |value: &Value| self.assign(slot, value.clone(), found);
                return machine.any_streamed(right, scope, world, &mut assign);
            }
            Operator::In => machine.elements(right, scope, world)?,
            _ => Elements::subsets(
                machine.eval(right, scope, world)?.to_set()?.clone(),
                0..=usize::MAX,
            ),
        };
        for value in candidates {
            if self.assign(slot, value, found)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The value of `(x \ A) \cup B`, or of either half, without reading the variable `x` in this slot.
    fn amended(&self, slot: usize, node: &Node, scope: &Scope) -> Option<Assigned> {
        fn split(node: &Node, operator: Operator) -> (&Node, Option<&Node>) {
            let is_it = matches!(node.op, Op::Operator(own) if own == operator);
            if is_it { (&node.operands[0], Some(&node.operands[1])) } else { (node, None) }
        }
        let (machine, world, (rest, added)) =
            (self.machine, &self.world, split(node, Operator::Cup));
        let (base, removed) = split(rest, Operator::SetMinus);
        let is_own = matches!(base.op, Op::Variable(own) if own == slot);
        if !is_own || removed.or(added)?.form != Form::Plain || !machine.memory.recalls {
            return None;
        }
        let old = machine.peek(slot, world).ok().filter(|old| old.kept_from.is_some())?;
        let set = |node: Option<&Node>| {
            node.map_or(Ok(Value::set([])), |node| machine.eval(node, scope, world)).ok()
        };
        let sets = [set(removed)?, set(added)?];
        let value = super::sets::amend(&old.value, &sets).ok()?;
        Some(Assigned { value, amendment: Some(sets.into()), ..old })
    }

    #[inline]
    pub(super) fn assign(
        &self,
        slot: usize,
        value: impl Into<Assigned>,
        found: Found,
    ) -> Result<bool> {
        self.machine.heed()?;
        self.target.fill(slot, value.into());
        let result = if self.is_for_another() { Ok(false) } else { self.machine.changed(found) };
        self.target.clear(slot);
        result
    }

    /// Each initial state passes a point where half of its variables have a value. Those values say
    /// whose share it is in.
    #[inline]
    fn is_for_another(&self) -> bool {
        let (Self { machine, target, .. }, (own, shares)) = (self, self.machine.share.get());
        shares > 1
            && target.purpose == Purpose::Initial
            && target.missing.get() == machine.model.variables.len() / 2
            && FxBuildHasher.hash_one(target.to_vec()) % 251 % shares != own
    }

    fn keep(&self, slots: &[usize], node: &Node, found: Found) -> Result<bool> {
        let mut filled = SmallVec::<[usize; 16]>::new();
        let agrees = super::sets::all(slots, |&slot| {
            if self.target.has(slot) {
                return self.machine.is_kept(slot, &self.world);
            }
            self.target.fill(slot, self.machine.peek(slot, &self.world)?);
            filled.push(slot);
            Ok(true)
        });
        let result = match agrees {
            Ok(true) => self.machine.changed(found),
            _ => agrees.map_err(|error| error.at(node.span)),
        };
        filled.iter().for_each(|&slot| self.target.clear(slot));
        result
    }

    /// `UNCHANGED` of each node, looking through definitions and tuples for variables.
    fn unchanged(&self, nodes: &[Node], scope: &Scope, found: Found) -> Result<bool> {
        let [node, rest @ ..] = nodes else { return found() };
        let (machine, world, next) = (self.machine, &self.world, &self.world.prime()?);
        machine.check_depth()?;
        let mut others = || self.unchanged(rest, scope, found);
        match &node.op {
            Op::Record(_) => self.unchanged(&node.operands, scope, &mut others),
            _ if node.is_steady() => machine.unfold(node, scope, world, |node, scope| {
                self.unchanged(std::slice::from_ref(node), scope, &mut others)
            }),
            _ => {
                let value = machine.eval(node, scope, world)?;
                match self.open_slot(node, scope, next)? {
                    Some(slot) => self.assign(slot, value, &mut others),
                    None => Ok(machine.eval(node, scope, next)?.equals(&value)? && others()?),
                }
            }
        }
    }

    fn has_solution(&self, action: &Node, scope: &Scope) -> Result<bool> {
        match &action.op {
            Op::Operator(Operator::Angle) => {
                let mut changes = || self.can_change(&action.operands[1], scope);
                self.solve(&action.operands[0], scope, &mut changes)
            }
            _ if action.is_transparent() && !self.is_test(action, scope) => {
                self.machine.unfold(action, scope, &self.world, |action, scope| {
                    self.has_solution(action, scope)
                })
            }
            _ => self.solve(action, scope, &mut || Ok(true)),
        }
    }

    /// Whether a step can change the subscript `node`: a variable without a value may take any.
    fn can_change(&self, node: &Node, scope: &Scope) -> Result<bool> {
        let (machine, world, next) = (self.machine, &self.world, &self.world.prime()?);
        match &node.op {
            Op::Keep(slots) if slots.iter().any(|&slot| !self.target.has(slot)) => Ok(true),
            Op::Keep(_) => Ok(!machine.test(node, scope, world)?),
            Op::Operator(Operator::Unchanged) | Op::Record(_) => {
                Ok(!super::sets::all(&node.operands, |node| Ok(!self.can_change(node, scope)?))?)
            }
            _ if node.is_steady() => {
                machine.unfold(node, scope, world, |node, scope| self.can_change(node, scope))
            }
            _ if self.open_slot(node, scope, next)?.is_some() => Ok(true),
            _ => {
                Ok(!machine.eval(node, scope, next)?.equals(&machine.eval(node, scope, world)?)?)
            }
        }
    }
}

impl Machine<'_> {
    pub(super) fn enabled(&self, action: &Node, scope: &Scope, world: &World) -> Result<bool> {
        self.note(MODAL);
        let target = &Slots::unassigned(self.model.variables.len(), Purpose::Enabled);
        let solver = Solver { machine: self, world: World::step(world.now, target), target };
        self.at_next_level(world.primed, || self.changed(|| solver.has_solution(action, scope)))
    }

    /// Whether a step leaves a variable as it is. That is told without reading it, if it can be.
    pub(super) fn is_kept(&self, slot: usize, world: &World) -> Result<bool> {
        let next = world.prime()?;
        if self.memory.is_kept(slot, world.now, next.now) {
            self.note_volatile();
            return Ok(true);
        }
        self.read(slot, &next)?.equals(&self.read(slot, world)?)
    }

    /// `A \cdot B`, where `B` fills `target` if there is one.
    pub(super) fn compose(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
        target: Option<&Slots>,
        found: Found,
    ) -> Result<bool> {
        let middle = &Slots::unassigned(self.model.variables.len(), Purpose::Middle);
        let first = Solver { machine: self, world: World::step(world.now, middle), target: middle };
        let after = World::step(middle, self.next_world(world).now);
        let second = Solver { machine: self, world: after, target: target.unwrap_or(middle) };
        let mut finish = || {
            self.require_complete(middle, "the first action of `\\cdot`", node)?;
            second.solve(&node.operands[1], scope, &mut || self.changed(&mut *found))
        };
        self.changed(|| first.solve(&node.operands[0], scope, &mut finish))
    }

    /// Whether `state` satisfies an initial predicate, or an action taken from `before`.
    ///
    /// Testing a formula can compare values of different kinds, where solving it only assigns them.
    pub(super) fn is_satisfied(
        &self,
        node: &Node,
        scope: &Scope,
        before: Option<&Slots>,
        state: &Slots,
    ) -> Result<bool> {
        let world = before.map_or(World::state(state), |before| World::step(before, state));
        self.changed(|| self.test(node, scope, &world))
            .or_else(|_| self.is_solution(node, scope, before, state))
    }

    /// As `is_satisfied`, for an action and the step of `world`.
    pub(super) fn takes(&self, action: &Node, scope: &Scope, world: &World) -> Result<bool> {
        self.test(action, scope, world).or_else(|error| match world.next {
            Some(next) if next.missing.get() == 0 && next.has(0) && error.is_avoidable() => {
                self.is_solution(action, scope, Some(world.now), next).map_err(Error::retried)
            }
            _ => Err(error),
        })
    }

    /// A variable to which a solution gives no value may have any.
    fn is_solution(
        &self,
        node: &Node,
        scope: &Scope,
        before: Option<&Slots>,
        state: &Slots,
    ) -> Result<bool> {
        self.note_volatile();
        let target = &Slots::unassigned(self.model.variables.len(), Purpose::Behavior);
        let world = before.map_or(World::state(target), |before| World::step(before, target));
        let wanted = self.read_all(state)?;
        let agrees = |(slot, wanted)| target.inspect(slot, |value| value == wanted) != Some(false);
        let mut found = || Ok(wanted.iter().enumerate().all(agrees));
        self.changed(|| Solver { machine: self, world, target }.solve(node, scope, &mut found))
    }

    pub(super) fn require_complete(&self, state: &Slots, what: &str, node: &Node) -> Result<()> {
        if state.missing.get() == 0 {
            return Ok(());
        }
        let open = (0..self.model.variables.len()).filter(|&slot| !state.has(slot));
        let names: Vec<_> = open.map(|slot| format!("`{}`", self.slot_name(slot))).collect();
        let message = format!("{what} gives no value to {}", names.join(", "));
        Err(Error::new(Cause::Unassigned, message).at(node.span))
    }
}
