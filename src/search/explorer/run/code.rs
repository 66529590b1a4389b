//! Untrusted. Compiled expressions and actions.
//!
//! An indirect call costs more than most operations do, so the commonest forms are data that their
//! user runs in line: a constant, a path such as `pc[1]`, its comparison with a constant, and the
//! guards of an action.

use std::sync::Arc;

use super::{Fault, Flow, Machine, Res, Slot};
use crate::store::Val;

type Closure<T> = Arc<dyn Fn(&mut Machine) -> T + Send + Sync>;

const SUBSCRIPTS: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Code {
    /// If present, the other fields are unused.
    closure: Option<Closure<Res>>,
    /// Where the path starts. Without one, the result is `value`.
    slot: Option<Slot>,
    depth: u8,
    /// Each with the slot of its hint.
    subscripts: [(Val, Slot); SUBSCRIPTS],
    /// If present, the result says whether it is so that the path leads to `value`.
    is_equal: Option<bool>,
    /// Whether `value` is comparable with every other value that has its tag.
    is_flat: bool,
    value: Val,
}

impl Code {
    pub(crate) fn new(run: impl Fn(&mut Machine) -> Res + Send + Sync + 'static) -> Self {
        Self { closure: Some(Arc::new(run)), ..Self::default() }
    }

    pub(crate) fn constant(value: Val) -> Self {
        Self { value, ..Self::default() }
    }

    pub(crate) fn slot(slot: Slot) -> Self {
        Self { slot: Some(slot), ..Self::default() }
    }

    pub(crate) fn as_constant(&self) -> Option<Val> {
        (self.closure.is_none() && self.slot.is_none()).then_some(self.value)
    }

    pub(crate) fn as_slot(&self) -> Option<Slot> {
        self.slot.filter(|_| self.is_path() && self.depth == 0)
    }

    fn is_path(&self) -> bool {
        self.slot.is_some() && self.is_equal.is_none()
    }

    /// This function, at a constant. See [`Machine::field`] for the hint.
    pub(crate) fn at(mut self, key: Val, hint: Slot) -> Self {
        if !self.is_path() || usize::from(self.depth) == SUBSCRIPTS {
            return Self::new(move |m| {
                let function = self.eval(m)?;
                m.field(function, key, hint)
            });
        }
        self.subscripts[usize::from(self.depth)] = (key, hint);
        Self { depth: self.depth + 1, ..self }
    }

    /// Whether this equals a constant, or else whether it differs from it.
    pub(crate) fn compared(self, value: Val, is_equal: bool, is_flat: bool) -> Self {
        let test = Self { is_equal: Some(is_equal), is_flat, value, ..self.clone() };
        if self.is_path() {
            return test;
        }
        Self::new(move |m| {
            let left = self.eval(m)?;
            test.compare(left, is_equal, m)
        })
    }

    #[inline(always)]
    fn compare(&self, left: Val, is_equal: bool, machine: &Machine) -> Res {
        if !(self.is_flat && left.has_tag_of(self.value)) {
            machine.confirm_comparable(left, self.value)?;
        }
        Ok(Val::boolean((left == self.value) == is_equal))
    }

    #[inline(always)]
    pub(crate) fn eval(&self, machine: &mut Machine) -> Res {
        if let Some(run) = &self.closure {
            return run(machine);
        }
        let Some(slot) = self.slot else { return Ok(self.value) };
        let mut value = machine.get(slot).defined()?;
        for &(key, hint) in self.subscripts.iter().take(self.depth.into()) {
            value = machine.field(value, key, hint)?;
        }
        match self.is_equal {
            None => Ok(value),
            Some(is_equal) => self.compare(value, is_equal, machine),
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, machine: &mut Machine) -> Res<bool> {
        match self.eval(machine)? {
            Val::TRUE => Ok(true),
            Val::FALSE => Ok(false),
            _ => Err(Fault),
        }
    }

    #[inline(always)]
    pub(crate) fn holds_of(&self, machine: &mut Machine, slot: Slot, value: Val) -> Res<bool> {
        machine.set(slot, value);
        self.holds(machine)
    }

    #[inline(always)]
    pub(crate) fn number(&self, machine: &mut Machine) -> Res<i64> {
        let value = self.eval(machine)?;
        machine.heap.number(value).ok_or(Fault)
    }

    /// The value, or none, for something that may turn out not to be needed.
    #[inline(always)]
    pub(crate) fn attempt(&self, machine: &mut Machine) -> Val {
        let height = machine.stack.len();
        self.eval(machine).unwrap_or_else(|Fault| {
            machine.stack.truncate(height);
            Val::NONE
        })
    }
}

/// An action, which runs what follows it once for each way to satisfy it.
#[derive(Clone)]
pub(crate) struct Step {
    guards: Vec<Code>,
    closure: Closure<Flow>,
}

impl Step {
    pub(crate) fn new(run: impl Fn(&mut Machine) -> Flow + Send + Sync + 'static) -> Self {
        Self { guards: Vec::new(), closure: Arc::new(run) }
    }

    pub(crate) fn guarded(mut self, guards: Vec<Code>) -> Self {
        self.guards.splice(..0, guards);
        self
    }

    /// The same action, with its steps counted under this number.
    pub(crate) fn numbered(self, number: u32) -> Self {
        let Self { guards, closure } = self;
        let count = move |m: &mut Machine| {
            let outer = std::mem::replace(&mut m.action, number);
            let flow = closure(m);
            m.action = outer;
            flow
        };
        Self::new(count).guarded(guards)
    }

    #[inline(always)]
    pub(crate) fn run(&self, machine: &mut Machine) -> Flow {
        for guard in &self.guards {
            if !guard.holds(machine)? {
                return Ok(());
            }
        }
        (self.closure)(machine)
    }
}
