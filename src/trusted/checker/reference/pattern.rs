//! Trusted. The rarer ways to give a variable its value: through a tuple or a record, as in
//! `<<x, y>>' = e` and `<<x, y>>' \in S`, and as a Boolean, in `x'` and `~x'`.

use std::sync::atomic::Ordering::Relaxed;

use super::action::{Found, Solver};
use super::code::{Node, Op};
use super::error::Result;
use super::scope::{Scope, World};
use super::value::Value;
use language::expr::Operator;

impl Solver<'_, '_> {
    /// As `solve`, or nothing if `node` has none of these forms.
    #[cold]
    pub(super) fn solve_pattern(
        &self,
        node: &Node,
        scope: &Scope,
        found: Found,
    ) -> Result<Option<bool>> {
        let (machine, world, operands) = (self.machine, &self.world, &node.operands[..]);
        let mut matches = |value: &Value| self.unify(&operands[0], value, scope, world, found);
        let (variable, truth) = match node.op {
            Op::Operator(Operator::Equal) => {
                return matches(&machine.eval(&operands[1], scope, world)?).map(Some);
            }
            Op::Operator(Operator::In) => {
                return machine.any_element(&operands[1], scope, world, matches).map(Some);
            }
            Op::Operator(Operator::Not) => (&operands[0], false),
            _ => (node, true),
        };
        let slot = self.open_slot(variable, scope, world)?;
        machine.model.run.took_boolean.fetch_or(slot.is_some() && !truth, Relaxed);
        slot.map(|slot| self.assign(slot, Value::Boolean(truth), found)).transpose()
    }

    /// Solves `node = value`.
    fn unify(
        &self,
        node: &Node,
        value: &Value,
        scope: &Scope,
        world: &World,
        found: Found,
    ) -> Result<bool> {
        let machine = self.machine;
        if let Some(slot) = self.open_slot(node, scope, world)? {
            return self.assign(slot, value.clone(), found);
        }
        match &node.op {
            Op::Record(_) if value.is_untyped() => Ok(false),
            Op::Record(fields) => {
                let whole = value.to_function().map_err(|error| error.at(node.span))?;
                Ok(whole.domain() == fields
                    && self.unify_all(&node.operands, whole.results(), scope, world, found)?)
            }
            Op::Operator(Operator::Prime) => {
                self.unify(&node.operands[0], value, scope, &world.prime()?, found)
            }
            _ if node.is_transparent() => machine.unfold(node, scope, world, |node, scope| {
                self.unify(node, value, scope, world, found)
            }),
            _ => Ok(machine.eval(node, scope, world)?.equals(value)? && found()?),
        }
    }

    fn unify_all(
        &self,
        nodes: &[Node],
        values: &[Value],
        scope: &Scope,
        world: &World,
        found: Found,
    ) -> Result<bool> {
        let ([node, nodes @ ..], [value, values @ ..]) = (nodes, values) else { return found() };
        self.machine.check_depth()?;
        let mut others = || self.unify_all(nodes, values, scope, world, found);
        self.unify(node, value, scope, world, &mut others)
    }
}
