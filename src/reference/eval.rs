//! Trusted. The value of an expression.

use std::cell::RefCell;
use std::rc::Rc;

use super::Machine;
use super::code::{Memo, Node, Op};
use super::error::{Cause, Error, Result};
use super::scope::{Binding, Purpose, Recursion, Scope, World};
use super::sets::Usage;
use super::value::{Set, Value, Values};
use crate::language::expr::{Binder, Operator};
use crate::language::model::Native;

/// What to do with an expression that is a function's result.
pub(super) type Then<'t, T> = &'t mut dyn FnMut(&Node, &Scope) -> Result<T>;

/// Holds a value that had to be computed, for as long as it is borrowed.
pub(super) type Spare = Option<Value>;

impl Machine<'_> {
    /// Borrows the value from where it already is, if it is anywhere.
    #[inline(always)]
    pub(super) fn get<'v>(
        &self,
        node: &'v Node,
        scope: &'v Scope,
        world: &World<'v>,
        spare: &'v mut Spare,
    ) -> Result<&'v Value> {
        match self.at_hand(node, scope, world) {
            Some(value) => Ok(value),
            None => self.fetch(node, scope, world, spare),
        }
    }

    #[inline(always)]
    pub(super) fn at_hand<'v>(
        &self,
        node: &'v Node,
        scope: &'v Scope,
        world: &World<'v>,
    ) -> Option<&'v Value> {
        match &node.op {
            Op::Literal(value) => Some(value),
            Op::Constant(memo) => memo.value.get(),
            Op::Variable(slot) => {
                self.note_read(*slot);
                world.fixed(*slot)
            }
            Op::Local(address) => match scope.find(*address).0 {
                Binding::Value(value) => Some(value),
                Binding::Deferred(deferred) => self.kept(deferred, world),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn fetch<'v>(
        &self,
        node: &'v Node,
        scope: &'v Scope,
        world: &World<'v>,
        spare: &'v mut Spare,
    ) -> Result<&'v Value> {
        let result = match node.op {
            Op::Operator(Operator::Application) => self.application(node, scope, world, spare),
            _ => self.compute(node, scope, world).map(|value| &*spare.insert(value)),
        };
        result.map_err(|error| error.at(node.span))
    }

    #[inline]
    pub(super) fn eval(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        if let Some(value) = self.at_hand(node, scope, world) {
            return Ok(value.clone());
        }
        let mut result = self.compute(node, scope, world);
        if let Err(error) = &mut result {
            error.blame(node.span);
        }
        result
    }

    #[inline(always)]
    pub(super) fn integer(&self, node: &Node, scope: &Scope, world: &World) -> Result<i64> {
        self.get(node, scope, world, &mut None)?.integer()
    }

    pub(super) fn eval_all(&self, nodes: &[Node], scope: &Scope, world: &World) -> Result<Values> {
        let mut values = Values::with_capacity(nodes.len());
        for node in nodes {
            values.push(self.eval(node, scope, world)?);
        }
        Ok(values)
    }

    #[inline(never)]
    fn compute(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        use Operator::*;
        let operands = &node.operands[..];
        match &node.op {
            Op::Literal(value) => Ok(value.clone()),
            Op::Constant(memo) => self.constant(node, memo),
            Op::Recalled(recall) if recall.is_useful() => {
                self.recall(recall, &operands[0], scope, world)
            }
            Op::Recalled(_) => self.eval(&operands[0], scope, world),
            Op::Variable(slot) => self.read(*slot, world),
            Op::Shadow(slot) => self.shadow(*slot, &operands[0], scope, world),
            Op::Local(address) => match scope.find(*address) {
                (Binding::Deferred(deferred), holder) if operands.is_empty() => {
                    self.force(deferred, holder, world)
                }
                _ => self.eval_unfolded(node, scope, world),
            },
            Op::Call(_) | Op::Let | Op::Case | Op::Operator(If) => {
                self.eval_unfolded(node, scope, world)
            }
            Op::Native(native) => self.native(*native, node, scope, world),
            Op::Operator(Prime) => self.eval(&operands[0], scope, &world.prime()?),
            Op::Operator(Application) => self.application(node, scope, world, &mut None).cloned(),
            Op::Operator(Domain) => Ok(Value::Set(
                self.get(&operands[0], scope, world, &mut None)?.to_function()?.domain().clone(),
            )),
            Op::Record(fields) => self.record(fields, operands, scope, world),
            Op::Except => {
                let function = self.eval(&operands[0], scope, world)?;
                self.except(function, &operands[1..], scope, world)
            }
            Op::Binder(Binder::Function | Binder::RecursiveFunction(_), _) => {
                self.whole_function(node, scope, world)
            }
            Op::Binder(Binder::Choose, _) => self.choose(node, scope, world),
            Op::Binder(Binder::Filter | Binder::Image, _)
            | Op::RecordSet(_)
            | Op::Operator(
                Cup | Cap | SetMinus | PowerSet | BigUnion | Enumeration | Product | Booleans
                | Strings | FunctionSet,
            ) => self.build_set(node, scope, world),
            Op::Binder(Binder::Forall | Binder::Exists, _)
            | Op::Keep(_)
            | Op::Operator(
                Not | And | Or | Implies | Equivalent | Equal | NotEqual | In | NotIn | Subseteq
                | Unchanged | Enabled | Compose | Angle,
            ) => self.test(node, scope, world).map(Value::Boolean),
            _ => Err(refusal(node)),
        }
    }

    #[inline(never)]
    fn eval_unfolded(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        self.unfold(node, scope, world, |node, scope| self.eval(node, scope, world))
    }

    #[inline(never)]
    fn test_unfolded(&self, node: &Node, scope: &Scope, world: &World) -> Result<bool> {
        self.unfold(node, scope, world, |node, scope| self.test(node, scope, world))
    }

    fn shadow(
        &self,
        slot: usize,
        substituted: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        self.note_untracked();
        if world.now.purpose == Purpose::Middle {
            let message =
                "`\\cdot` is not supported in an instance that does more than rename variables";
            return Err(Error::new(Cause::Unsupported, message));
        }
        if world.primed { self.read(slot, world) } else { self.eval(substituted, scope, world) }
    }

    /// Evaluates where there are no variables, so a wrong level could cause only an error.
    pub(super) fn constant(&self, node: &Node, memo: &Memo) -> Result<Value> {
        let nowhere = World::step(&self.nowhere, &self.nowhere);
        let value = self.eval(&node.operands[0], &Scope::root(), &nowhere)?;
        Ok(memo.value.get_or_init(|| value).clone())
    }

    /// The truth of a formula, from left to right and only as far as needed.
    #[inline]
    pub(super) fn test(&self, node: &Node, scope: &Scope, world: &World) -> Result<bool> {
        self.decide(node, scope, world).map_err(|error| error.at(node.span))
    }

    fn decide(&self, node: &Node, scope: &Scope, world: &World) -> Result<bool> {
        use Operator::*;
        let operands = &node.operands[..];
        let test = |index: usize| self.test(&operands[index], scope, world);
        let eval = |index: usize| self.eval(&operands[index], scope, world);
        match &node.op {
            Op::Recalled(recall) if !recall.is_useful() => test(0),
            Op::Operator(Not) => Ok(!test(0)?),
            Op::Operator(operator @ (And | Or)) => {
                let decisive = *operator == Or;
                for operand in operands {
                    if self.test(operand, scope, world)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Op::Operator(Implies) => Ok(!test(0)? || test(1)?),
            Op::Operator(Equivalent) => Ok(test(0)? == test(1)?),
            Op::Operator(operator @ (Equal | NotEqual)) => {
                let (left, right) = (&mut None, &mut None);
                let left = self.get(&operands[0], scope, world, left)?;
                Ok(left.equals(self.get(&operands[1], scope, world, right)?)?
                    == (*operator == Equal))
            }
            Op::Operator(operator @ (In | NotIn)) => {
                let spare = &mut None;
                let element = self.get(&operands[0], scope, world, spare)?;
                Ok(self.is_member(element, &operands[1], scope, world)? == (*operator == In))
            }
            Op::Native(
                order @ (Native::Less | Native::Greater | Native::AtMost | Native::AtLeast),
            ) => {
                let left = self.integer(&operands[0], scope, world)?;
                Ok(super::native::compare(*order, left, self.integer(&operands[1], scope, world)?))
            }
            Op::Operator(Subseteq) => {
                self.are_members(eval(0)?.to_set()?.elements(), &operands[1], scope, world)
            }
            Op::Binder(binder @ (Binder::Forall | Binder::Exists), patterns) => {
                let (decisive, body) = (*binder == Binder::Exists, node.body().0);
                let found = self.any_binding(patterns, operands, scope, world, &mut |scope| {
                    Ok(self.test(body, scope, world)? == decisive)
                })?;
                Ok(found == decisive)
            }
            Op::Keep(slots) => {
                let next = world.prime()?;
                for &slot in slots {
                    if !self.read(slot, &next)?.equals(&self.read(slot, world)?)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Op::Operator(Unchanged) => {
                self.eval(&operands[0], scope, &world.prime()?)?.equals(&eval(0)?)
            }
            Op::Operator(Angle) => Ok(!test(1)? && test(0)?),
            Op::Operator(Enabled) => self.enabled(&operands[0], scope, world),
            Op::Operator(Compose) => self.compose(node, scope, world, None, &mut || Ok(true)),
            Op::Call(_) | Op::Let | Op::Case | Op::Operator(If) => {
                self.test_unfolded(node, scope, world)
            }
            _ => self.get(node, scope, world, &mut None)?.boolean(),
        }
    }

    #[inline(never)]
    fn record(
        &self,
        fields: &Rc<Set>,
        operands: &[Node],
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        Value::try_function(fields.clone(), |index| self.eval(&operands[index], scope, world))
    }

    #[inline(never)]
    fn choose(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let Op::Binder(_, patterns) = &node.op else { unreachable!("a `CHOOSE` is a binder") };
        let (set, body) = (&node.operands[0], &node.operands[1]);
        for element in self.elements(set, scope, world)? {
            if scope.bind(&patterns[0], &element, |scope| self.test(body, scope, world))? {
                return Ok(element);
            }
        }
        let set = self.eval(set, scope, world).map_or("the set".into(), |set| set.brief());
        Err(Error::new(Cause::NoChoice, format!("no element of {set} satisfies this `CHOOSE`")))
    }

    /// `rest` is the path and then the new result. A path outside the domain changes nothing.
    fn except(&self, old: Value, rest: &[Node], scope: &Scope, world: &World) -> Result<Value> {
        if let [result] = rest {
            return self.eval(result, &scope.child(&[Binding::Value(&old)]), world);
        }
        let Value::Function(function) = old else {
            return Err(Error::expected("a function", &old));
        };
        let Some(position) =
            function.domain().position(self.get(&rest[0], scope, world, &mut None)?)
        else {
            return Ok(Value::Function(function));
        };
        let result = self.except(function.results()[position].clone(), &rest[1..], scope, world)?;
        Ok(Value::with_result(function, position, result))
    }

    #[inline]
    fn application<'v>(
        &self,
        node: &'v Node,
        scope: &'v Scope,
        world: &World<'v>,
        spare: &'v mut Spare,
    ) -> Result<&'v Value> {
        let (function, argument) = (&node.operands[0], &node.operands[1]);
        let key = &mut None;
        let argument = self.get(argument, scope, world, key)?;
        if let Some(function) = self.at_hand(function, scope, world) {
            return apply(function, argument);
        }
        let result = match self.whole(function, Usage::Apply, scope, world, &mut None)? {
            Some(function) => apply(function, argument)?.clone(),
            None => self.look_up(function, argument, scope, world, &mut |node, scope| {
                self.eval(node, scope, world)
            })?,
        };
        Ok(spare.insert(result))
    }

    /// Runs `then` on an expression for `function[argument]`.
    pub(super) fn select<T>(
        &self,
        function: &Node,
        argument: &Value,
        scope: &Scope,
        world: &World,
        then: Then<T>,
    ) -> Result<T> {
        match self.whole(function, Usage::Apply, scope, world, &mut None)? {
            Some(whole) => {
                then(&Node::literal(apply(whole, argument)?.clone(), function.span), scope)
            }
            None => self.look_up(function, argument, scope, world, then),
        }
    }

    /// As `select`, without building the function.
    fn look_up<T>(
        &self,
        function: &Node,
        argument: &Value,
        scope: &Scope,
        world: &World,
        then: Then<T>,
    ) -> Result<T> {
        let operands = &function.operands[..];
        let literal = |value| Node::literal(value, function.span);
        let field = |domain: &Set| domain.position(argument).ok_or_else(|| outside(argument));
        if let Op::Local(address) = function.op
            && let (Binding::Recursion(recursion), holder) = scope.find(address)
        {
            return then(&literal(self.recurse(recursion, holder, argument, world)?), scope);
        }
        match &function.op {
            Op::Binder(Binder::Function, patterns) => {
                if !self.is_member(argument, &operands[0], scope, world)? {
                    return Err(outside(argument));
                }
                scope.bind(&patterns[0], argument, |scope| then(&operands[1], scope))
            }
            Op::Binder(Binder::RecursiveFunction(_), _) => {
                let result = self.with_recursion(function, scope, world, |recursion, holder| {
                    self.recurse(recursion, holder, argument, world)
                });
                then(&literal(result?), scope)
            }
            Op::Record(fields) => then(&operands[field(fields)?], scope),

            Op::Operator(Operator::Application) => {
                let inner = self.eval(&operands[1], scope, world)?;
                self.select(&operands[0], &inner, scope, world, &mut |function, scope| {
                    self.select(function, argument, scope, world, then)
                })
            }
            _ if function.is_transparent() => {
                self.unfold(function, scope, world, |function, scope| {
                    self.select(function, argument, scope, world, then)
                })
            }
            _ => {
                let whole = self.eval(function, scope, world).map_err(Error::unavoidable)?;
                then(&literal(apply(&whole, argument)?.clone()), scope)
            }
        }
    }

    #[inline(never)]
    fn whole_function(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let Op::Binder(binder, patterns) = &node.op else { unreachable!("a function is a binder") };
        let domain = self.eval(&node.operands[0], scope, world)?.to_set()?.clone();
        let mut results = Values::with_capacity(domain.len());
        if *binder == Binder::Function {
            for argument in domain.elements() {
                let result = |scope: &Scope| self.eval(&node.operands[1], scope, world);
                results.push(scope.bind(&patterns[0], argument, result)?);
            }
        } else {
            self.with_recursion(node, scope, world, |recursion, holder| {
                domain.elements().iter().try_for_each(|argument| {
                    self.recurse(recursion, holder, argument, world)
                        .map(|result| results.push(result))
                })
            })?;
        }
        Ok(Value::function(domain, results))
    }

    fn with_recursion<T>(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
        then: impl FnOnce(&Recursion, &Scope) -> T,
    ) -> T {
        let (stamp, results) = (self.stamp(world), RefCell::default());
        let recursion = &Recursion { node, scope, stamp, results };
        then(recursion, &scope.child(&[Binding::Recursion(recursion)]))
    }

    /// One result of a recursive function, computed once.
    fn recurse(
        &self,
        recursion: &Recursion,
        holder: &Scope,
        argument: &Value,
        world: &World,
    ) -> Result<Value> {
        let Node { op: Op::Binder(_, patterns), operands, .. } = recursion.node else {
            unreachable!("a function is a binder")
        };
        let is_current = recursion.stamp == self.stamp(world);
        if is_current && let Some(result) = recursion.results.borrow().get(argument) {
            // It may have read the next state.
            self.note_volatile();
            return Ok(result.clone());
        }
        self.check_depth()?;
        if !self.is_member(argument, &operands[0], recursion.scope, world)? {
            return Err(outside(argument));
        }
        let result =
            holder.bind(&patterns[0], argument, |scope| self.eval(&operands[1], scope, world))?;
        if is_current {
            recursion.results.borrow_mut().insert(argument.clone(), result.clone());
        }
        Ok(result)
    }
}

#[inline]
pub(super) fn apply<'v>(function: &'v Value, argument: &Value) -> Result<&'v Value> {
    function.to_function()?.get(argument).ok_or_else(|| {
        let message = format!("{} is outside the domain of {}", argument.brief(), function.brief());
        Error::new(Cause::OutsideDomain, message)
    })
}

fn outside(argument: &Value) -> Error {
    Error::new(
        Cause::OutsideDomain,
        format!("{} is outside the function's domain", argument.brief()),
    )
}

#[cold]
fn refusal(node: &Node) -> Error {
    let what = match node.op {
        Op::Unbounded => {
            return Error::new(Cause::Infinite, "an unbounded quantifier or `CHOOSE` has no value");
        }
        Op::Unsupported(what) => what,
        Op::Lambda => "an operator in place of a value",
        _ => return Error::new(Cause::WrongKind, "a temporal formula has no value in a state"),
    };
    Error::new(Cause::Unsupported, format!("a model cannot use {what}"))
}
