//! Trusted. The value of an expression.

use std::rc::Rc;

use super::Machine;
use super::code::{Memo, Node, Op};
use super::error::{Cause, Error, Result};
use super::mapping::Function;
use super::scope::{Binding, Purpose, Scope, World};
use super::value::{Set, Value, Values};
use language::expr::{Binder, Operator};
use language::model::Native;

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
            Op::Variable(slot) => world.fixed(*slot),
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
        self.burn(1);
        let operands = &node.operands[..];
        match &node.op {
            Op::Literal(value) => Ok(value.clone()),
            Op::Constant(memo) => self.constant(node, memo),
            Op::Recalled(part) if self.may_recall(part) => {
                self.recall(part, &operands[0], scope, world)
            }
            Op::Recalled(_) => self.eval(&operands[0], scope, world),
            Op::Variable(slot) => self.read(*slot, world),
            Op::Narrowed(how) => self.narrowed(how, scope, world),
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
            Op::Operator(Prime) => self.eval(&operands[0], scope, &self.next_world(world)),
            Op::Operator(Application) => self.application(node, scope, world, &mut None).cloned(),
            Op::Operator(Domain) => self.domain(&operands[0], scope, world),
            Op::Record(fields) => self.record(fields, operands, scope, world),
            Op::Except => self.except(operands, scope, world),
            Op::Binder(Binder::Function | Binder::RecursiveFunction(_), _) => {
                self.whole_function(node, scope, world)
            }
            Op::Binder(Binder::Choose, _) => self.choose(node, scope, world),
            Op::Binder(Binder::Filter | Binder::Image, _)
            | Op::RecordSet(_)
            | Op::Operator(
                Cup | Cap | SetMinus | PowerSet | BigUnion | Enumeration | Product | Booleans
                | Strings | FunctionSet,
            ) => self.build_set(node, scope, world).map(|set| self.built(set)),
            Op::Binder(Binder::Forall | Binder::Exists, _)
            | Op::Keep(_)
            | Op::Unrefuted
            | Op::Operator(
                Not | And | Or | Implies | Equivalent | Equal | NotEqual | In | NotIn | Subseteq
                | Unchanged | Enabled | Compose | Square | Angle,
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
        let what = match (world.now.purpose, world.primed) {
            (Purpose::Enabled, true) => return self.read(slot, world),
            // This state may hold the variable, or be one that another module's `ENABLED` binds.
            (Purpose::Enabled, false) => "a primed `ENABLED` inside `ENABLED`",
            (Purpose::Middle, _) | (_, true) => "`\\cdot`",
            (_, false) => return self.eval(substituted, scope, world),
        };
        let message = format!(
            "{what} is not supported in an instance that does more than rename variables, or \
             whose operator is given a variable"
        );
        Err(Error::new(Cause::Unsupported, message))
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
        self.burn(1);
        let operands = &node.operands[..];
        let test = |index: usize| self.test(&operands[index], scope, world);
        match &node.op {
            Op::Recalled(part) if !self.may_recall(part) => test(0),
            Op::Recalled(part) => self.recall(part, &operands[0], scope, world)?.boolean(),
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
                let are_equal = self
                    .get(&operands[0], scope, world, left)
                    .and_then(|left| left.equals(self.get(&operands[1], scope, world, right)?))
                    .or_else(|error| self.are_equal_unbuilt(operands, scope, world, error));
                Ok(are_equal? == (*operator == Equal))
            }
            Op::Operator(operator @ (In | NotIn)) => {
                let spare = &mut None;
                let element = self.get(&operands[0], scope, world, spare)?;
                let is_member = self.is_member(element, &operands[1], scope, world);
                Ok(is_member.map_err(Error::retried)? == (*operator == In))
            }
            Op::Native(
                order @ (Native::Less | Native::Greater | Native::AtMost | Native::AtLeast),
            ) => {
                let left = self.integer(&operands[0], scope, world)?;
                Ok(super::native::compare(*order, left, self.integer(&operands[1], scope, world)?))
            }
            Op::Operator(Subseteq) => {
                self.is_subset(&operands[0], &operands[1], scope, world).map_err(Error::retried)
            }
            Op::Binder(binder @ (Binder::Forall | Binder::Exists), patterns) => {
                let (decisive, body) = (*binder == Binder::Exists, node.body().0);
                let found = self.any_binding(patterns, operands, scope, world, &mut |scope| {
                    Ok(self.test(body, scope, world)? == decisive)
                })?;
                Ok(found == decisive)
            }
            Op::Keep(slots) => super::sets::all(slots, |&slot| self.is_kept(slot, world)),
            Op::Operator(Unchanged) => self.is_unchanged(&operands[0], scope, world),
            // The subscript is cheaper, so it comes first. But it need have no value if the action
            // decides.
            Op::Operator(operator @ (Square | Angle)) => match (test(1), *operator == Square) {
                (Ok(true), decisive) => Ok(decisive),
                (stutters, true) => {
                    if test(0)? {
                        Ok(true)
                    } else {
                        stutters
                    }
                }
                (stutters, false) => Ok(self.takes(&operands[0], scope, world)? && !stutters?),
            },
            Op::Unrefuted => {
                test(0).or_else(|error| if error.is_fatal() { Err(error) } else { Ok(true) })
            }
            Op::Operator(Enabled) => self.enabled(&operands[0], scope, world),
            Op::Operator(Compose) => self.compose(node, scope, world, None, &mut || Ok(true)),
            Op::Call(_) | Op::Let | Op::Case | Op::Operator(If) => {
                self.test_unfolded(node, scope, world)
            }
            _ => self.get(node, scope, world, &mut None)?.boolean(),
        }
    }

    /// A tuple that has no value has changed all the same if an earlier part has.
    fn is_unchanged(&self, node: &Node, scope: &Scope, world: &World) -> Result<bool> {
        let is_unchanged = |node: &Node, scope: &Scope| self.is_unchanged(node, scope, world);
        match node.bare().op {
            Op::Variable(slot) => return self.is_kept(slot, world).map_err(|it| it.at(node.span)),
            Op::Record(_) => return super::sets::all(&node.operands, |it| is_unchanged(it, scope)),
            Op::Call(id) if matches!(self.body(id).op, Op::Record(_)) => {
                return self.unfold(node.bare(), scope, world, is_unchanged);
            }
            _ => {}
        }
        let next = self.eval(node, scope, &self.next_world(world));
        match next.and_then(|next| next.equals(&self.eval(node, scope, world)?)) {
            Err(error) if !error.is_fatal() && node.is_steady() => {
                self.unfold(node, scope, world, is_unchanged)
            }
            result => result,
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
        let result = |index: usize| self.eval(&operands[index], scope, world);
        Function::try_new(fields.clone(), result).map(Value::Function)
    }

    #[inline(never)]
    fn choose(&self, node: &Node, scope: &Scope, world: &World) -> Result<Value> {
        let Op::Binder(_, patterns) = &node.op else { unreachable!("a `CHOOSE` is a binder") };
        let (set, body) = (&node.operands[0], &node.operands[1]);
        for element in self.elements(set, scope, world)? {
            self.heed()?;
            if scope.bind(&patterns[0], &element, |scope| self.test(body, scope, world))? {
                return Ok(element);
            }
        }
        let set = self.eval(set, scope, world).map_or("the set".into(), |set| set.brief());
        Err(Error::new(Cause::NoChoice, format!("no element of {set} satisfies this `CHOOSE`")))
    }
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
