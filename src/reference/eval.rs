//! Trusted. The value of an expression.

use std::cell::RefCell;

use super::Machine;
use super::code::{Memo, Node, Op};
use super::error::{Cause, Error, Result};
use super::scope::{Binding, Purpose, Recursion, Scope, World};
use super::sets::Usage;
use super::value::{Set, Value, Values};
use crate::language::expr::{Binder, Operator};

/// What to do with an expression that is a function's result.
pub(super) type Then<'t, T> = &'t mut dyn FnMut(&Node, &Scope) -> Result<T>;

impl Machine<'_> {
    /// The leaves, which most nodes are, cost no call.
    #[inline]
    pub(super) fn eval(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        match &node.op {
            Op::Literal(value) => return Ok(value.clone()),
            Op::Constant(memo) => {
                if let Some(value) = memo.value.get() {
                    return Ok(value.clone());
                }
            }
            Op::Local(address) => {
                if let (Binding::Value(value), _) = scope.find(*address) {
                    return Ok(value.clone());
                }
            }
            _ => {}
        }
        self.compute(node, scope, world).map_err(|error| error.at(node.span))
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
            Op::Variable(slot) => self.read(*slot, world),
            Op::Shadow(_) if world.now.purpose == Purpose::Middle => {
                let message =
                    "`\\cdot` is not supported in an instance that does more than rename variables";
                Err(Error::new(Cause::Unsupported, message))
            }
            Op::Shadow(slot) if world.primed => self.read(*slot, world),
            Op::Shadow(_) => self.eval(&operands[0], scope, world),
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
            Op::Operator(Application) => self.application(node, scope, world),
            Op::Operator(Domain) => Ok(Value::Set(
                self.eval(&operands[0], scope, world)?.to_function()?.domain().clone(),
            )),
            Op::Operator(Tuple) | Op::Record(_) => self.tuple_or_record(node, scope, world),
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

    fn eval_unfolded(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        self.unfold(node, scope, world, &mut |node, scope| self.eval(node, scope, world))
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
            Op::Operator(Equal) => eval(0)?.equals(&eval(1)?),
            Op::Operator(NotEqual) => Ok(!eval(0)?.equals(&eval(1)?)?),
            Op::Operator(In) => self.is_member(&eval(0)?, &operands[1], scope, world),
            Op::Operator(NotIn) => Ok(!self.is_member(&eval(0)?, &operands[1], scope, world)?),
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
                self.unfold(node, scope, world, &mut |node, scope| self.test(node, scope, world))
            }
            _ => self.eval(node, scope, world)?.boolean(),
        }
    }

    fn tuple_or_record(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let results = self.eval_all(&node.operands, scope, world)?;
        Ok(match &node.op {
            Op::Record(fields) => Value::function(fields.clone(), results),
            _ => Value::tuple(results),
        })
    }

    fn choose(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let Op::Binder(_, patterns) = &node.op else { unreachable!("a `CHOOSE` is a binder") };
        let (set, body) = (&node.operands[0], &node.operands[1]);
        for element in self.elements(set, scope, world)? {
            if scope.bind(&patterns[0], element.clone(), |scope| self.test(body, scope, world))? {
                return Ok(element);
            }
        }
        let set = self.eval(set, scope, world).map_or("the set".into(), |set| set.brief());
        Err(Error::new(Cause::NoChoice, format!("no element of {set} satisfies this `CHOOSE`")))
    }

    /// `rest` is the path and then the new result. A path outside the domain changes nothing.
    fn except(&self, old: Value, rest: &[Node], scope: &Scope, world: &World) -> Result<Value> {
        if let [result] = rest {
            return self.eval(result, &scope.child(&[Binding::Value(old)]), world);
        }
        let Value::Function(function) = old else {
            return Err(Error::expected("a function", &old));
        };
        let Some(position) = function.domain().position(&self.eval(&rest[0], scope, world)?) else {
            return Ok(Value::Function(function));
        };
        let result = self.except(function.results()[position].clone(), &rest[1..], scope, world)?;
        Ok(Value::with_result(function, position, result))
    }

    fn application(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let (function, argument) = (&node.operands[0], &node.operands[1]);
        let whole = self.whole(function, Usage::Apply, scope, world)?;
        let argument = self.eval(argument, scope, world)?;
        match whole {
            Some(function) => apply(&function, &argument),
            None => self.look_up(function, &argument, scope, world, &mut |node, scope| {
                self.eval(node, scope, world)
            }),
        }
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
        match self.whole(function, Usage::Apply, scope, world)? {
            Some(whole) => then(&Node::literal(apply(&whole, argument)?, function.span), scope),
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
                scope.bind(&patterns[0], argument.clone(), |scope| then(&operands[1], scope))
            }
            Op::Binder(Binder::RecursiveFunction(_), _) => {
                let result = self.with_recursion(function, scope, world, |recursion, holder| {
                    self.recurse(recursion, holder, argument, world)
                });
                then(&literal(result?), scope)
            }
            Op::Record(fields) => then(&operands[field(fields)?], scope),
            Op::Operator(Operator::Tuple) => {
                then(&operands[field(&Set::indices(operands.len()))?], scope)
            }
            Op::Operator(Operator::Application) => {
                let inner = self.eval(&operands[1], scope, world)?;
                self.select(&operands[0], &inner, scope, world, &mut |function, scope| {
                    self.select(function, argument, scope, world, then)
                })
            }
            _ if function.is_transparent() => {
                self.unfold(function, scope, world, &mut |function, scope| {
                    self.select(function, argument, scope, world, then)
                })
            }
            _ => {
                let whole = self.eval(function, scope, world).map_err(Error::unavoidable)?;
                then(&literal(apply(&whole, argument)?), scope)
            }
        }
    }

    fn whole_function(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let Op::Binder(binder, patterns) = &node.op else { unreachable!("a function is a binder") };
        let domain = self.eval(&node.operands[0], scope, world)?.to_set()?.clone();
        let mut results = Values::with_capacity(domain.len());
        if *binder == Binder::Function {
            for argument in domain.elements() {
                let result = |scope: &Scope| self.eval(&node.operands[1], scope, world);
                results.push(scope.bind(&patterns[0], argument.clone(), result)?);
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
        let itself = [Binding::Recursion(Recursion { node, scope, stamp, results })];
        let Binding::Recursion(recursion) = &itself[0] else { unreachable!("it was just built") };
        then(recursion, &scope.child(&itself))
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
        let result = holder
            .bind(&patterns[0], argument.clone(), |scope| self.eval(&operands[1], scope, world))?;
        if is_current {
            recursion.results.borrow_mut().insert(argument.clone(), result.clone());
        }
        Ok(result)
    }
}

#[inline]
pub(super) fn apply(function: &Value, argument: &Value) -> Result<Value> {
    function.to_function()?.get(argument).cloned().ok_or_else(|| {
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
