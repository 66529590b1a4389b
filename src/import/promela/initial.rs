//! Untrusted. The initial state: the global variables, and the processes that are active.

use rustc_hash::FxHashMap;

use super::model::*;
use super::refusal::{INSTANCES, Result, SCALARS, misused, within};
use super::syntax::tree::Probe;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Value {
    Number(i32),
    /// The elements of an array, or the fields of a structure.
    Parts(Vec<Value>),
}

pub(super) type Values = FxHashMap<VariableId, Value>;

#[derive(Default)]
pub(super) struct Start {
    pub(super) globals: Values,
    /// By pid.
    pub(super) processes: Vec<(ProctypeId, Values)>,
    /// By number, which starts at 1.
    pub(super) channels: Vec<ShapeId>,
    /// In Spin, the `ltl` block that is being checked counts as a process in `_nr_pr`.
    pub(super) has_claim: bool,
}

struct Builder<'a> {
    model: &'a Model,
    start: Start,
    scalars: usize,
}

impl Start {
    pub(super) fn new(model: &Model, has_claim: bool) -> Result<Self> {
        let mut builder =
            Builder { model, start: Self { has_claim, ..Self::default() }, scalars: 0 };
        for id in model.globals() {
            let value = builder.variable(id)?;
            builder.start.globals.insert(id, value);
        }
        for proctype in model.proctype_ids() {
            for _ in 0..model.proctype(proctype).active {
                let pid = builder.start.processes.len();
                builder.start.processes.push((proctype, Values::default()));
                for &id in &model.proctype(proctype).locals {
                    let value = builder.variable(id)?;
                    builder.start.processes[pid].1.insert(id, value);
                }
            }
        }
        Ok(builder.start)
    }
}

impl Builder<'_> {
    fn variable(&mut self, id: VariableId) -> Result<Value> {
        let (storage, span) = (&self.model.variable(id).storage, self.model.span_of(id));
        self.scalars += storage.ty.size();
        within(self.scalars, SCALARS, span, "the number of values in the initial state")?;
        let value = self.value(&storage.ty, &storage.initial, 0).ok_or_else(|| {
            let message =
                format!("the initial value of `{}` cannot be computed", storage.name.text);
            misused(
                span,
                message,
                "it divides by zero, indexes outside an array, or names a process",
            )
        })?;
        within(self.start.channels.len(), INSTANCES, span, "the number of channels")?;
        Ok(value)
    }

    fn value(&mut self, ty: &Type, initial: &Initial, index: usize) -> Option<Value> {
        let parts: Option<_> = match (ty, initial) {
            (Type::Array(element, length), _) => {
                (0..*length).map(|index| self.value(element, initial, index)).collect()
            }
            (Type::Struct(inner), _) => {
                inner.fields.iter().map(|field| self.value(&field.ty, &field.initial, 0)).collect()
            }
            (Type::Scalar(_), Initial::Default) => return Some(Value::Number(0)),
            (Type::Scalar(scalar), Initial::Values(values)) => {
                let number = self.number(values.get(index).or(values.last())?)?;
                return Some(Value::Number(scalar.truncate(number)));
            }
            (Type::Scalar(_), Initial::Channel(shape)) => {
                self.start.channels.push(*shape);
                return Some(Value::Number(self.start.channels.len() as i32));
            }
        };
        parts.map(Value::Parts)
    }

    fn number(&self, expr: &Expr) -> Option<i32> {
        let processes = self.start.processes.len() as i32;
        match expr {
            Expr::Number(number) => Some(*number),
            Expr::Symbol(symbol) => Some(self.model.symbols[*symbol].value),
            Expr::Read(place) => self.read(place),
            Expr::Unary(operator, operand) => operator.apply(self.number(operand)?),
            Expr::Binary(operator, operands) => {
                operator.apply(self.number(&operands[0])?, || self.number(&operands[1]))
            }
            Expr::Conditional(operands) => {
                self.number(&operands[if self.number(&operands[0])? != 0 { 1 } else { 2 }])
            }
            Expr::Probe(Probe::Empty | Probe::NotFull, _) => Some(1),
            Expr::Probe(..) | Expr::Poll(_) | Expr::Timeout | Expr::Last => Some(0),
            Expr::Pid => Some(processes - 1),
            Expr::ProcessCount => {
                Some(processes + i32::from(self.start.has_claim && processes > 0))
            }
            Expr::At(..) | Expr::Remote(..) => None,
        }
    }

    /// A variable is zero until its turn comes.
    fn read(&self, place: &Place) -> Option<i32> {
        let local = self.start.processes.last().and_then(|(_, locals)| locals.get(&place.variable));
        let mut value =
            local.or(self.start.globals.get(&place.variable)).unwrap_or(&Value::Number(0));
        for selector in &place.path {
            let index = match selector {
                Selector::Index(index, _) => usize::try_from(self.number(index)?).ok()?,
                Selector::Field(_, index) => *index,
            };
            if let Value::Parts(parts) = value {
                value = parts.get(index)?;
            }
        }
        match value {
            Value::Number(number) => Some(*number),
            Value::Parts(_) => None,
        }
    }
}
