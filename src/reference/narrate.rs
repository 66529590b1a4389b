//! Trusted. A trace as people read it: each step's action, and each state through the `ALIAS`.

use super::action::Solver;
use super::code::{Node, Op};
use super::error::Result;
use super::scope::{Purpose, Scope, Slots, World};
use super::{Machine, State};
use crate::language::expr::{Binder, Level, Operator};
use crate::report::{Trace, TraceState};

/// Where the alias has no value, or is no record, a state shows its variables.
pub(crate) fn readable_trace(machine: &Machine, states: &[State], back_to: Option<u32>) -> Trace {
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
            fields
                .map(|(name, value)| Some((name.as_field()?.to_owned(), value.to_string())))
                .collect()
        });
        let names = model.variables.iter().map(|&symbol| model.spec[symbol].name.to_string());
        let variables =
            aliased.unwrap_or_else(|| names.zip(state.iter().map(|v| v.to_string())).collect());
        TraceState { action, variables }
    };
    Trace { states: states.iter().enumerate().map(readable).collect(), loops_to }
}

impl Machine<'_> {
    /// The innermost definition, with its arguments, that the next-state action takes this step by.
    pub(crate) fn action_name(&self, state: &State, next: &State) -> String {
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
        let world = |state| before.map_or(World::state(state), |before| World::step(before, state));
        let target = &Slots::unassigned(self.model.variables.len(), Purpose::Behavior);
        self.changed(|| self.test(node, scope, &world(state))).or_else(|_| {
            let (solver, wanted) =
                (Solver { machine: self, world: world(target), target }, state.to_vec());
            self.changed(|| solver.solve(node, scope, &mut || Ok(target.to_vec() == wanted)))
        })
    }
}
