//! Trusted. A trace as people read it: each step's action, and each state through the `ALIAS`.

use super::code::{Node, Op};
use super::error::Result;
use super::scope::{Scope, Slots, World};
use super::{Machine, State};
use crate::{Trace, TraceState};
use language::expr::{Binder, Level, Operator};

/// Where the alias has no value, or is no record, a state shows its variables.
pub fn readable_trace(machine: &Machine, states: &[State], back_to: Option<u32>) -> Trace {
    let model = machine.model;
    let loops_to = back_to.map(|index| index as usize);
    let readable = |(index, state): (usize, &State)| {
        machine.set_level(index as u64);
        let action = index.checked_sub(1).map(|before| machine.action_name(&states[before], state));
        machine.set_level(index as u64 + 1);
        let next =
            states.get(index + 1).or(loops_to.and_then(|to| states.get(to))).unwrap_or(state);
        let aliased = model.alias.as_ref().and_then(|alias| {
            let record = machine.evaluate(&alias.expr, state, next).ok()?;
            let fields = record.as_function()?.pairs();
            fields.map(|(name, value)| Some((name.as_field()?.to_owned(), value.into()))).collect()
        });
        let names = model.variables.iter().map(|&symbol| model.spec[symbol].name.to_string());
        let variables =
            aliased.unwrap_or_else(|| names.zip(state.iter().map(Into::into)).collect());
        TraceState { action, variables }
    };
    Trace { states: states.iter().enumerate().map(readable).collect(), loops_to }
}

impl Machine<'_> {
    /// The innermost definition, with its arguments, that the next-state action takes this step by.
    pub fn action_name(&self, state: &State, next: &State) -> String {
        let (now, next) = (Slots::of(state.iter().cloned()), Slots::of(next.iter().cloned()));
        let name = self.model.behavior.as_ref().and_then(|behavior| {
            self.name_in(&self.code(&behavior.next), &Scope::root(), &now, &next, "Next").ok()?
        });
        name.unwrap_or_else(|| {
            if *state == next.to_vec() { "stuttering" } else { "Next" }.to_owned()
        })
    }

    fn name_in(
        &self,
        node: &Node,
        scope: &Scope,
        now: &Slots,
        next: &Slots,
        name: &str,
    ) -> Result<Option<String>> {
        let world = &World::step(now, next);
        let mut found = None;
        let mut search = |node: &Node, scope: &Scope, name: &str| {
            found = self.name_in(node, scope, now, next, name)?;
            Ok(found.is_some())
        };
        match &node.op {
            Op::Operator(Operator::Or) => {
                super::sets::all(&node.operands, |operand| Ok(!search(operand, scope, name)?))?
            }
            Op::Operator(Operator::And) if node.operands.len() == 1 => {
                search(&node.operands[0], scope, name)?
            }
            Op::Binder(Binder::Exists, patterns) => {
                let mut body = |scope: &Scope| search(node.body().0, scope, name);
                self.any_binding(patterns, &node.operands, scope, world, &mut body)?
            }
            Op::Call(id) if node.level >= Level::Action => {
                let show = |argument: &Node| match self.eval(argument, scope, world) {
                    Ok(value) if argument.level < Level::Action => value.brief(),
                    _ => "_".to_owned(),
                };
                let arguments: Vec<_> = node.operands.iter().map(show).collect();
                let mut name = self.model.spec[*id].name.to_string();
                if !arguments.is_empty() {
                    name = format!("{name}({})", arguments.join(", "));
                }
                self.unfold(node, scope, world, |node, scope| search(node, scope, &name))?
            }
            Op::Let => self.unfold(node, scope, world, |node, scope| search(node, scope, name))?,
            _ => {
                return Ok(self
                    .is_satisfied(node, scope, Some(now), next)?
                    .then(|| name.to_owned()));
            }
        };
        Ok(found)
    }
}
