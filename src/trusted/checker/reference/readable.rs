//! Trusted. A trace as people read it: each step's action, and each state through the `ALIAS`.

use super::code::{Node, Op};
use super::error::Result;
use super::scope::{Scope, Slots, World};
use super::{MOST_PARTS, Machine, State, Value};
use crate::{Call, Trace, TraceState};
use language::expr::{Binder, Level, Operator};
use language::source::Span;

/// The parts that one variable may show in a whole trace, and at least in each state.
const PARTS_IN_TRACE: usize = 1 << 24;
const PARTS_IN_STATE: usize = 1 << 12;

/// Where the alias has no value, or is no record, a state shows its variables.
pub fn readable_trace(machine: &Machine, states: &[State], back_to: Option<u32>) -> Trace {
    let model = machine.model;
    let loops_to = back_to.map(|index| index as usize);
    let most = (PARTS_IN_TRACE / states.len().max(1)).clamp(PARTS_IN_STATE, MOST_PARTS);
    let readable = |(index, state): (usize, &State)| {
        machine.set_level(index as u64);
        let taken = index.checked_sub(1).map(|before| machine.taken(&states[before], state));
        machine.set_level(index as u64 + 1);
        let next =
            states.get(index + 1).or(loops_to.and_then(|to| states.get(to))).unwrap_or(state);
        let aliased = model.alias.as_ref().and_then(|alias| {
            let record = machine.evaluate(&alias.expr, state, next).ok()?;
            let fields = record.as_function()?.pairs();
            fields
                .map(|(name, value)| Some((name.as_field()?.to_owned(), value.shown(most))))
                .collect()
        });
        let names = model.variables.iter().map(|&symbol| model.spec[symbol].name.to_string());
        let variables = aliased
            .unwrap_or_else(|| names.zip(state.iter().map(|value| value.shown(most))).collect());
        TraceState {
            action: taken.as_ref().map(Taken::text),
            call: taken.map(Taken::call),
            variables,
        }
    };
    let states = states.iter().take_while(|_| machine.heed().is_ok());
    Trace { states: states.enumerate().map(readable).collect(), loops_to }
}

/// A definition, with those of its arguments that have a value, and the disjunct in it.
struct Taken(String, Vec<Option<Value>>, Option<Span>);

impl Taken {
    fn text(&self) -> String {
        let show = |argument: &Option<Value>| argument.as_ref().map_or("_".into(), Value::brief);
        match &self.1[..] {
            [] => self.0.clone(),
            all => format!("{}({})", self.0, Vec::from_iter(all.iter().map(show)).join(", ")),
        }
    }

    fn call(self) -> Call {
        let arguments = self.1.iter().map(|argument| argument.as_ref().map(Into::into)).collect();
        Call { name: self.0, arguments, span: self.2 }
    }
}

impl Machine<'_> {
    /// The innermost definition that the next-state action takes this step by.
    fn taken(&self, state: &State, next: &State) -> Taken {
        let (now, next) = (Slots::of(state.iter().cloned()), Slots::of(next.iter().cloned()));
        let plain = |name: &str| Taken(name.into(), Vec::new(), None);
        let found = self.model.behavior.as_ref().and_then(|behavior| {
            let action = self.code(&behavior.next);
            self.name_in(&action, &Scope::root(), &now, &next, &plain("Next")).ok()?
        });
        found.unwrap_or_else(|| plain(if *state == next.to_vec() { "stuttering" } else { "Next" }))
    }

    fn name_in(
        &self,
        node: &Node,
        scope: &Scope,
        now: &Slots,
        next: &Slots,
        name: &Taken,
    ) -> Result<Option<Taken>> {
        let (node, world) = (node.bare(), &World::step(now, next));
        let mut found = None;
        let mut search = |node: &Node, scope: &Scope, name: &Taken| {
            found = self.name_in(node, scope, now, next, name)?;
            Ok(found.is_some())
        };
        match &node.op {
            Op::Operator(Operator::Or | Operator::Square) => {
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
                let value = |argument: &Node| {
                    self.eval(argument, scope, world)
                        .ok()
                        .filter(|_| argument.level < Level::Action)
                };
                let arguments = node.operands.iter().map(value).collect();
                let name = Taken(self.model.spec[*id].name.to_string(), arguments, None);
                self.unfold(node, scope, world, |node, scope| search(node, scope, &name))?
            }
            Op::Let => self.unfold(node, scope, world, |node, scope| search(node, scope, name))?,
            _ => {
                let taken = || Taken(name.0.clone(), name.1.clone(), Some(node.span));
                return Ok(self.is_satisfied(node, scope, Some(now), next)?.then(taken));
            }
        };
        Ok(found)
    }
}
