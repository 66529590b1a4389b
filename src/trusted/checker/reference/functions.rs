//! Trusted. Building and applying functions. One that is infinite, or recursive, is evaluated only
//! where it is applied.

use std::cell::RefCell;
use std::rc::Rc;

use super::Machine;
use super::code::{Node, Op, Pattern};
use super::error::{Cause, Error, Result};
use super::eval::Spare;
use super::scope::{Binding, Recursion, Scope, World};
use super::sets::Usage;
use super::value::{Set, Value, Values};
use language::expr::{Binder, Operator};

/// What to do with the expression that another stands for.
pub(super) type Then<'t, T> = &'t mut dyn FnMut(&Node, &Scope, &World) -> Result<T>;

impl Machine<'_> {
    /// Runs `then` on an expression that has the value of an indirect node.
    pub(super) fn see_through<T>(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
        then: Then<T>,
    ) -> Result<T> {
        let operands = &node.operands[..];
        match node.op {
            Op::Operator(Operator::Prime) => then(&operands[0], scope, &self.next_world(world)),
            Op::Operator(Operator::Domain) => self.with_domain(&operands[0], scope, world, then),
            Op::Operator(Operator::Application) => self.select(
                &operands[0],
                &self.eval(&operands[1], scope, world)?,
                scope,
                world,
                then,
            ),
            _ => self.unfold(node, scope, world, |node, scope| then(node, scope, world)),
        }
        .map_err(|error| error.at(node.span))
    }

    /// An argument outside the domain changes nothing.
    pub(super) fn except(&self, operands: &[Node], scope: &Scope, world: &World) -> Result<Value> {
        let function = match self.built(self.eval(&operands[0], scope, world)?) {
            Value::Function(function) => function,
            other => return Err(Error::expected("a function", &other)),
        };
        let Some(position) =
            function.domain().position(self.get(&operands[1], scope, world, &mut None)?)
        else {
            return Ok(Value::Function(function));
        };
        let old = [Binding::Value(function.result(position))];
        let result = self.eval(&operands[2], &scope.child(&old), world)?;
        Ok(Value::Function(function.with_result(position, result)))
    }

    #[inline]
    pub(super) fn application<'v>(
        &self,
        node: &'v Node,
        scope: &'v Scope,
        world: &World<'v>,
        spare: &'v mut Spare,
    ) -> Result<&'v Value> {
        let (function, argument) = (&node.operands[0], &node.operands[1]);
        let key = &mut None;
        let argument = self.get(argument, scope, world, key)?;
        if let (Op::Variable(slot), Value::Function(_)) = (&function.op, argument)
            && let Some(result) = self.probe(*slot, argument, world)
        {
            return Ok(spare.insert(result));
        }
        if let Some(function) = self.at_hand(function, scope, world) {
            return apply(function, argument);
        }
        if let Some((recursion, holder)) = recursion_of(function, scope) {
            return Ok(spare.insert(self.recurse(recursion, holder, argument, world)?));
        }
        let written =
            if let Op::Constant(_) = function.op { &function.operands[0] } else { function };
        if let Op::Record(fields) = &written.op
            && let Some(wanted) = fields.position(argument)
        {
            // A constant one is kept, if it can be built at the first try.
            if let Op::Constant(memo) = &function.op
                && memo.tried.replace(u64::MAX) == 0
                && let Ok(whole) = self.constant(function, memo)
            {
                return Ok(spare.insert(apply(&whole, argument)?.clone()));
            }
            return Ok(spare.insert(self.written_part(&written.operands, wanted, scope, world)?));
        }
        let result = match self.whole(function, Usage::Apply, scope, world, &mut None)? {
            Some(function) => apply(function, argument)?.clone(),
            None => self.result(function, argument, scope, world)?,
        };
        Ok(spare.insert(result))
    }

    /// Of a record or a tuple that is applied where it is written. The other parts are evaluated only for
    /// their effects, and none twice, so one without a value is passed over at any depth.
    fn written_part(
        &self,
        parts: &[Node],
        wanted: usize,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let have_values = |parts| match self.eval_all(parts, scope, world) {
            Err(error) if error.is_alarm() || error.is_fatal() => Err(error),
            result => Ok(result.is_ok()),
        };
        let goes_on = have_values(&parts[..wanted])?;
        let value = self.eval(&parts[wanted], scope, world)?;
        if goes_on {
            have_values(&parts[wanted + 1..])?;
        }
        Ok(value)
    }

    /// `function[argument]`, without building the function.
    pub(super) fn result(
        &self,
        function: &Node,
        argument: &Value,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let mut eval = |node: &Node, scope: &Scope, world: &World| self.eval(node, scope, world);
        self.look_up(function, argument, scope, world, &mut eval).map_err(Error::retried)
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
                then(&Node::literal(apply(whole, argument)?.clone(), function.span), scope, world)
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
        if let Some((recursion, holder)) = recursion_of(function, scope) {
            return self.look_up_recursive(recursion, holder, argument, world, then);
        }
        match &function.op {
            Op::Binder(Binder::Function, patterns) => {
                if !self.is_member(argument, &operands[0], scope, world)? {
                    return Err(outside(argument));
                }
                scope.bind(&patterns[0], argument, |scope| then(&operands[1], scope, world))
            }
            Op::Binder(Binder::RecursiveFunction(_), _) => {
                self.with_recursion(function, scope, world, |recursion, holder| {
                    self.look_up_recursive(recursion, holder, argument, world, then)
                })
            }
            Op::Except if self.eval(&operands[1], scope, world)? != *argument => {
                self.select(&operands[0], argument, scope, world, then)
            }
            Op::Except => {
                self.select(&operands[0], argument, scope, world, &mut |old, at, when| {
                    // The old result may be infinite, or have no value.
                    let mut then = |scope: &Scope| then(&operands[2], scope, world);
                    match when.primed == world.primed {
                        true => at.pass(std::slice::from_ref(old), scope, then),
                        false => then(&scope.child(&[Binding::Value(&self.eval(old, at, when)?)])),
                    }
                })
            }
            Op::Record(fields) => then(&operands[field(fields)?], scope, world),
            _ if function.is_indirect() => {
                self.see_through(function, scope, world, &mut |function, scope, world| {
                    self.select(function, argument, scope, world, then)
                })
            }
            _ => {
                let whole = self.eval(function, scope, world)?;
                then(&literal(apply(&whole, argument)?.clone()), scope, world)
            }
        }
    }

    /// A result may be a function that is defined by its own results, as in `f[i][j - 1]`.
    fn look_up_recursive<T>(
        &self,
        recursion: &Recursion,
        holder: &Scope,
        argument: &Value,
        world: &World,
        then: Then<T>,
    ) -> Result<T> {
        let (pattern, [domain, body]) = recursion.node.function_parts();
        match self.recurse(recursion, holder, argument, world) {
            Err(error) if error.is_avoidable() => {
                if !self.is_member(argument, domain, recursion.scope, world)? {
                    return Err(outside(argument));
                }
                holder
                    .bind(pattern, argument, |scope| then(body, scope, world))
                    .map_err(Error::retried)
            }
            result => then(&Node::literal(result?, body.span), holder, world),
        }
    }

    /// Runs `then` on an expression for the domain, without building the function.
    pub(super) fn with_domain<T>(
        &self,
        function: &Node,
        scope: &Scope,
        world: &World,
        then: Then<T>,
    ) -> Result<T> {
        let operands = &function.operands[..];
        let literal = |domain: &Rc<Set>| Node::literal(Value::Set(domain.clone()), function.span);
        match &function.op {
            Op::Binder(Binder::Function | Binder::RecursiveFunction(_), _) => {
                then(&operands[0], scope, world)
            }
            Op::Record(fields) => then(&literal(fields), scope, world),
            Op::Except => self.with_domain(&operands[0], scope, world, then),
            _ if function.is_indirect() => {
                self.see_through(function, scope, world, &mut |function, scope, world| {
                    self.with_domain(function, scope, world, then)
                })
            }
            _ => then(
                &literal(self.eval(function, scope, world)?.to_function()?.domain()),
                scope,
                world,
            ),
        }
    }

    #[inline(never)]
    pub(super) fn domain(&self, function: &Node, scope: &Scope, world: &World) -> Result<Value> {
        match self.whole(function, Usage::Apply, scope, world, &mut None)? {
            Some(whole) => Ok(Value::Set(whole.to_function()?.domain().clone())),
            None => self
                .with_domain(function, scope, world, &mut |set, scope, world| {
                    self.eval(set, scope, world)
                })
                .map_err(Error::retried),
        }
    }

    #[inline(never)]
    pub(super) fn whole_function(
        &self,
        node: &Node,
        scope: &Scope,
        world: &World,
    ) -> Result<Value> {
        let (pattern, [domain, body]) = node.function_parts();
        let domain = self.eval(domain, scope, world)?.to_set()?.clone();
        let mut results = Values::with_capacity(domain.len());
        if let Op::Binder(Binder::Function, _) = node.op {
            for argument in domain.elements() {
                self.heed()?;
                let result = |scope: &Scope| self.eval(body, scope, world);
                results.push(scope.bind(pattern, argument, result).map_err(Error::in_result)?);
            }
        } else {
            self.with_recursion(node, scope, world, |recursion, holder| {
                domain.elements().iter().try_for_each(|argument| {
                    self.recurse(recursion, holder, argument, world)
                        .map(|result| results.push(result))
                })
            })
            .map_err(Error::in_result)?;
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
        let (pattern, [domain, body]) = recursion.node.function_parts();
        let is_current = recursion.stamp == self.stamp(world);
        if is_current && let Some(result) = recursion.results.borrow().get(argument) {
            // It may have read the next state.
            self.note_volatile();
            return result.clone().ok_or_else(|| {
                let message = format!("the result for {} is defined by itself", argument.brief());
                Error::new(Cause::Infinite, message)
            });
        }
        self.check_depth()?;
        if !self.is_member(argument, domain, recursion.scope, world)? {
            return Err(outside(argument));
        }
        let note = |result| {
            if is_current {
                recursion.results.borrow_mut().insert(argument.clone(), result);
            }
        };
        note(None);
        let result = holder.bind(pattern, argument, |scope| self.eval(body, scope, world));
        match &result {
            Ok(result) => note(Some(result.clone())),
            Err(_) => drop(recursion.results.borrow_mut().remove(argument)),
        }
        result
    }
}

impl Node {
    /// The pattern of a function's constructor, with its domain and its body.
    fn function_parts(&self) -> (&Pattern, [&Node; 2]) {
        let Op::Binder(_, patterns) = &self.op else { unreachable!("a constructor is a binder") };
        (&patterns[0], [&self.operands[0], &self.operands[1]])
    }
}

/// Inside a recursive function's definition, the function that `node` names.
fn recursion_of<'s>(node: &Node, scope: &'s Scope) -> Option<(&'s Recursion<'s>, &'s Scope<'s>)> {
    let Op::Local(address) = node.op else { return None };
    let (Binding::Recursion(recursion), holder) = scope.find(address) else { return None };
    Some((recursion, holder))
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
