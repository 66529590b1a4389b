//! Trusted. Cells for single results of a variable whose domain varies, such as a bag of messages.
//!
//! A *probe* is made when `x[a]` is first evaluated. From then on it has the number of that result in
//! the current state, or no number if `a` is outside the domain.

use rustc_hash::FxHashMap;

use super::Machine;
use super::check::Parts;
use super::memory::{EMPTY, Memory};
use super::reads::CellId;
use super::scope::World;
use super::value::Value;
use format::model::Shape;

pub(super) const MOST_PROBES: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Probes {
    /// By the variable and the number of the argument.
    cells: FxHashMap<(usize, u32), CellId>,
    /// For each variable that has probes, those that have a number.
    filled: FxHashMap<usize, Vec<CellId>>,
}

impl Memory<'_> {
    /// For when a variable of the current state has been given this number.
    pub(super) fn load_probes(&self, variable: usize, number: u32) {
        let Probes { cells, filled } = &mut *self.probes.borrow_mut();
        let Some(filled) = filled.get_mut(&variable) else { return };
        filled.drain(..).for_each(|cell| self.registers[cell].set(EMPTY));
        let (arguments, results) = (&mut Parts::new(), &mut Parts::new());
        if let Some(Shape::Function { domain }) = self.numbers.parts(number, results) {
            self.numbers.parts(domain, arguments);
        }
        for (&argument, &result) in arguments.iter().zip(&*results) {
            filled.extend(
                cells.get(&(variable, argument)).inspect(|&&it| self.registers[it].set(result)),
            );
        }
    }
}

impl Machine<'_> {
    /// `x[argument]` for the variable in this slot, if it can be had without reading the rest of `x`.
    #[inline]
    pub(super) fn probe(&self, slot: usize, argument: &Value, world: &World) -> Option<Value> {
        let memory = &self.memory;
        let is_current = world.now.origin.as_ref()?.cell == Memory::NOW;
        if !is_current || memory.reads.is_idle() || memory.layout.splits[slot].is_some() {
            return None;
        }
        let key = (slot, memory.numbers.known(argument)?);
        let result = self.peek(slot, world).ok()?.value.as_function()?.get(argument)?.clone();
        let Probes { cells, filled } = &mut *memory.probes.borrow_mut();
        if !cells.contains_key(&key) && cells.len() < MOST_PROBES {
            let cell = memory.registers.len() - 1 - cells.len();
            memory.registers[cell].set(memory.numbers.number(&result));
            cells.insert(key, cell);
            filled.entry(slot).or_default().push(cell);
        }
        memory.reads.note(*cells.get(&key)?);
        Some(result)
    }
}
